"""Each word's likeliest lemma, part of speech, tag and entity label, for text without a parse."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import cache

import numpy as np
import spacy

from spacy_align.text.english import read_parsed
from spacy_align.text.english.numbers import number_value

from .wordnet import WordNet
from .words import spacy_table

SEEN_ENOUGH = 2  # times, for the tagger's choice to count for more than the dictionary's
_LABELS = {14: "ORG", 15: "GPE", 17: "LOC", 18: "PERSON"}  # by WordNet's lexicographer file
_BASE_FORMS = {"n": ("NOUN", "NN"), "v": ("VERB", "VB"), "a": ("ADJ", "JJ"), "r": ("ADV", "RB")}
_ENDINGS = {"ing": ("VERB", "VBG"), "est": ("ADJ", "JJS"), "er": ("ADJ", "JJR")}

Annotation = tuple[str, str, str, str]  # lemma, part of speech, tag, entity label


@cache
def _irregular(part: str) -> dict[str, list[str]]:
    return spacy_table("lemma_exc")[part]


def _tagged(texts: Iterable[str]) -> dict[str, Counter[Annotation]]:
    counts: dict[str, Counter[Annotation]] = defaultdict(Counter)
    for doc in spacy.load("en_core_web_sm", disable=["parser"]).pipe(texts):
        words = read_parsed(doc)
        columns = words.lemmas, words.pos, words.tags, words.labels
        for form, annotation in zip(words.forms, zip(*columns, strict=True), strict=True):
            counts[form][annotation] += 1
    return counts


def _commonest(seen: Counter[Annotation]) -> Annotation:
    """The commonest part of speech; then, within that, the commonest of each other column."""

    def top(column: int, among: Counter[Annotation]) -> str:
        return Counter(reading[column] for reading in among.elements()).most_common(1)[0][0]

    pos = top(1, seen)
    within = Counter({reading: count for reading, count in seen.items() if reading[1] == pos})
    return top(0, within), pos, top(2, within), top(3, within)


def _from_dictionaries(word: str, lemma: str, wordnet: WordNet) -> Annotation | None:
    if lemma != word and not (word in wordnet.first_sense and word.endswith(("er", "est"))):
        if word.endswith("s") or word in _irregular("noun"):
            is_verb = wordnet.first_sense.get(lemma, "n")[0] == "v"
            return lemma, *(("VERB", "VBZ") if is_verb else ("NOUN", "NNS")), ""
        ending = next((end for end in _ENDINGS if word.endswith(end)), "")
        return lemma, *_ENDINGS.get(ending, ("VERB", "VBN")), ""
    if (sense := wordnet.first_sense.get(word)) is None:
        return None
    synset = wordnet.synsets[sense]
    if any(symbol == "@i" for symbol, *_ in synset.pointers):  # an instance, so a name
        return word, "PROPN", "NNP", _LABELS.get(synset.category, "")
    return word, *_BASE_FORMS[sense[0]], ""


def annotation_table(
    words: Sequence[str], texts: Iterable[str], wordnet: WordNet
) -> dict[str, np.ndarray]:
    """The arrays of `annotations.npz`. A word that no source knows has the code 0."""
    tagged, listed = _tagged(texts), spacy_table("lemma_lookup")
    ids = {word: index for index, word in enumerate(words)}
    names = {("", "", ""): 0}
    codes, lemmas = np.zeros(len(words), np.uint16), np.zeros(len(words), np.int32)
    for index, word in enumerate(words):
        seen = tagged.get(word, Counter())
        annotation = None
        if seen.total() < SEEN_ENOUGH and " " not in word and number_value(word) is None:
            annotation = _from_dictionaries(word, listed.get(word, word).lower(), wordnet)
        if annotation := annotation or (seen and _commonest(seen)):
            lemma = annotation[0]
            # "bit" and "rose" match their like by form, so the lemma can stand for the verb.
            if (
                lemma == word
                and annotation[1] in ("NOUN", "ADJ")
                and not word.endswith(("ing", "ed", "s"))
            ):
                lemma = _irregular("verb").get(word, [word])[0]
            codes[index] = names.setdefault(annotation[1:], len(names))
            lemmas[index] = ids.get(lemma, 0) * (lemma != word)
    return {"names": np.array(list(names)), "codes": codes, "lemmas": lemmas}
