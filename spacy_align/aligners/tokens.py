"""Between links of words, which aligners make, and links of tokens, which users see."""

from itertools import product

import numpy as np

from ..text import Sentence
from ..text.english.words import stem
from .cells import Cells, Range
from .prediction import Prediction

WordTokens = list[tuple[int, str]]


def _is_plain(sentence: Sentence) -> bool:
    """Tell whether each word is the token at its own position."""
    return sentence.first_tokens[-1] == len(sentence) - 1 and not sentence.runs[-1]


def to_tokens(prediction: Prediction, source: Sentence, target: Sentence) -> Prediction:
    """Convert a prediction from the indices of words to those of the Docs' tokens."""
    sentences = prediction.sentences and [
        (token_range(source, a), token_range(target, b)) for a, b in prediction.sentences
    ]
    cells = _token_cells(prediction.cells, source, target)
    return Prediction(cells, prediction.similarity, prediction.is_paraphrase, sentences)


def _token_cells(cells: Cells, source: Sentence, target: Sentence) -> Cells:
    if not len(cells) or (_is_plain(source) and _is_plain(target)):
        return cells
    rows: list[int] = []
    for cell, (i, j) in enumerate(cells.places):
        if source.runs[i] or target.runs[j]:
            for link in _link_tokens(source.tokens(i), target.tokens(j)):
                rows += cell, *link
        else:
            rows += cell, source.first_tokens[i], target.first_tokens[j]
    which, sources, targets = np.array(rows).reshape(-1, 3).T
    return cells[which].at(sources, targets).merged()


def _link_tokens(source: WordTokens, target: WordTokens) -> list[tuple[int, int]]:
    """Return the links within two linked words: part to part where parts are alike."""
    if [form for _, form in source] == [form for _, form in target]:
        return [(i, j) for (i, _), (j, _) in zip(source, target, strict=True)]
    in_source, in_target = ({i: stem(form) for i, form in side[::2]} for side in (source, target))
    links = []
    for i, form in list(in_source.items()):
        j = next((j for j in in_target if in_target[j] == form), None)
        if j is not None:
            links.append((i, j))
            del in_source[i], in_target[j]
    links += product(in_source, in_target)
    linked = set(links)
    return links + [(i + 1, j + 1) for i, j in links if (i + 2, j + 2) in linked]  # the hyphens


def token_range(sentence: Sentence, words: Range) -> Range:
    """Convert a range of words to the range of their tokens."""
    return sentence.first_tokens[words[0]], sentence.tokens(words[1] - 1)[-1][0] + 1


def word_of(sentence: Sentence) -> dict[int, int]:
    """Return the word of each token that is in one."""
    return {token: word for word in range(len(sentence)) for token, _ in sentence.tokens(word)}


def to_words(cells: Cells, source: Sentence, target: Sentence) -> Cells:
    """Turn links of tokens into links of words. Those of whitespace are dropped."""
    rows, columns = (
        np.array([words.get(token, -1) for token in tokens.tolist()], np.intp)
        for words, tokens in ((word_of(source), cells.source), (word_of(target), cells.target))
    )
    return cells.at(rows, columns)[(rows >= 0) & (columns >= 0)].merged()
