"""What a text's script says about its spacing and its direction."""

import regex

UNSPACED = r"[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]"
_UNSPACED = regex.compile(UNSPACED)
_RIGHT_TO_LEFT = regex.compile(r"[\p{bc=R}\p{bc=AL}]")
_LETTER = regex.compile(r"\pL")
_POINTS = regex.compile(r"[\u064b-\u0652\u0670\u0591-\u05bd\u05bf\u05c1\u05c2\u05c7]")


def is_unspaced(character: str) -> bool:
    """Tell whether a character's script has no spaces between words."""
    return character > "\u0e00" and bool(_UNSPACED.match(character))


def is_mostly_unspaced(text: str) -> bool:
    """Tell whether most letters are of a script that has no spaces between words."""
    return 2 * len(_UNSPACED.findall(text)) > len(_LETTER.findall(text))


def is_right_to_left(text: str) -> bool:
    """Tell whether most letters are of a script that runs from right to left."""
    return not text.isascii() and 2 * len(_RIGHT_TO_LEFT.findall(text)) > len(_LETTER.findall(text))


def without_vowel_points(word: str) -> str:
    """Drop the vowel points, without which Arabic and Hebrew are mostly written."""
    return _POINTS.sub("", word) or word
