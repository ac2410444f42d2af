"""Rebuild spacy_align/data/meaning.npz, on the links of `fast` and of `lite`."""

import argparse
import random
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from changes import changed_texts
from corpora import Corpora
from spacy.tokens import Doc, DocBin

from spacy_align import Alignment, align_pairs
from spacy_align.evaluation.meaning import gold_differences
from spacy_align.formats.docbin import docs_to_bytes
from spacy_align.formats.marked import ChunkedPair, EditedPair
from spacy_align.judge.comparison import JudgedPair
from spacy_align.judge.entailment import Entail, of_phrases
from spacy_align.judge.relations import (
    fit_relations,
    fit_term_differences,
    plain_relation,
    relation_features,
    term_features,
)
from spacy_align.judge.verdicts import fit_differences
from spacy_align.judge.weights import FILE, Fits
from spacy_align.learning import under
from spacy_align.learning.network import FeatureNetwork, Features
from spacy_align.pipeline.loading import load_pipeline
from spacy_align.revisions.grouping import Reviser
from spacy_align.revisions.runs import fit_revisions

_CHANGED = 7000  # sentences
_UNRELATED = 0.15  # pairs of chunks that are not aligned, for each that is
# arXivEdits' other intentions lie between content and language.
_INTENTIONS = {"Content": 1, "Improve-grammar-Typo": 0, "Lang-professional-Improve-style": 0}
_INTENTIONS |= {"Lang-other": 0}


class Group(NamedTuple):
    """Candidates, of which at least one matters if `differs`."""

    rows: list[Features]
    differs: float
    corpus: str
    meaning: JudgedPair | None = None  # if the rows are all its candidates


def aligned(work: Path, name: str, model: str, pairs: Callable[[], Iterable]) -> list[Alignment]:
    """Results that are in the folder already are reused."""
    path, nlp = work / f"{name}-{model}.spacy", load_pipeline(model=model)
    if not path.exists():
        work.mkdir(parents=True, exist_ok=True)
        path.write_bytes(docs_to_bytes(result.source for result in align_pairs(nlp, pairs())))
    return [doc._.alignment for doc in DocBin().from_disk(path).get_docs(nlp.vocab)]


def meaning_of(result: Alignment) -> JudgedPair:
    return JudgedPair((result.source, result.target), result.cells)


def whole(result: Alignment, differs: float, corpus: str) -> Group:
    meaning = meaning_of(result)
    return Group([one.features for one in meaning.candidates], differs, corpus, meaning)


def _covering(meaning: JudgedPair, source: Sequence[int], target: Sequence[int]) -> list[Features]:
    return [meaning.candidates[at].features for at in meaning.touching(source, target)]


class Training:
    """The training pairs, as one model aligns them."""

    def __init__(self, corpora: Corpora, model: str, work: Path) -> None:
        self.corpora, self.model, self.work = corpora, model, work

    def _aligned(self, name: str, pairs: Sequence[Any]) -> list[tuple[Alignment, Any]]:
        results = aligned(
            self.work, name, self.model, lambda: ((p.source, p.target) for p in pairs)
        )
        return list(zip(results, pairs, strict=True))

    @cached_property
    def edited(self) -> list[tuple[Alignment, EditedPair]]:
        return self._aligned("arxiv-train", self.corpora.edited("train"))

    @cached_property
    def chunked(self) -> list[tuple[JudgedPair, ChunkedPair]]:
        pairs = self._aligned("ists-train", self.corpora.chunked_train())
        return [(meaning_of(result), pair) for result, pair in pairs]

    @cached_property
    def paws(self) -> list[tuple[Alignment, Any]]:
        return self._aligned("paws-dev", self.corpora.paws_train())

    @cached_property
    def changed(self) -> list[tuple[Alignment, bool]]:
        """A third of the changes are made to one side of a pair that meant the same."""
        if self.model != "fast":
            made = Training(self.corpora, "fast", self.work).changed
            texts = [(result.source.text, result.target.text) for result, _ in made]
            results = aligned(self.work, "changed", self.model, lambda: texts)
            return [(result, same) for result, (_, same) in zip(results, made, strict=True)]
        results = aligned(self.work, "changed", "fast", self._changed_pairs)
        return [(result, result.source.user_data["same"]) for result in results]

    def _changed_pairs(self) -> Iterator[tuple[Doc, str]]:
        chance = random.Random(0)
        texts = sorted({text for pair in self.corpora.unlabelled() for text in pair[:1]})
        texts = [text for text in texts if 4 <= text.count(" ") <= 20]
        plain = load_pipeline().pipe(chance.sample(texts, 2 * _CHANGED // 3))
        alike = [(result.source, result.target) for result, pair in self.paws if pair.rating]
        pairs = [(doc, doc) for doc in plain] + chance.sample(alike, _CHANGED // 3)
        for at, text, same in changed_texts([target for _, target in pairs]):
            source = pairs[at][0][:].as_doc()
            source.user_data["same"] = same
            yield source, text

    @cached_property
    def groups(self) -> list[Group]:
        groups = [whole(result, 1 - pair.rating, "PAWS") for result, pair in self.paws]
        groups += (whole(result, 1 - same, "changed") for result, same in self.changed)
        for result, pair in self.edited:
            meaning = meaning_of(result)
            for edit in (one for one in pair.alternatives[0] if one.intention in _INTENTIONS):
                rows = _covering(meaning, *(range(*span or (0, 0)) for span in edit[:2]))
                groups.append(Group(rows, _INTENTIONS[edit.intention], "arXivEdits"))
        for meaning, chunked in self.chunked:
            for one in chunked.chunks:
                rows = _covering(meaning, one.source, one.target)
                groups.append(Group(rows, one.relation != "same", "iSTS"))
        return [group for group in groups if group.rows]

    def revisions(self) -> tuple[list[Features], np.ndarray]:
        rows, labels = [], []
        for result, pair in self.edited:
            links = meaning_of(result).with_values_in_place(result.pairs)
            revising = Reviser(result.source, result.target, links, result.cells)
            gold = {edit[:2] for edit in pair.alternatives[0]}
            for steps in (*revising.rows, *map(revising.move_steps, revising.moves)):
                for run in revising.runs(steps):
                    first, last = steps[run.first], steps[run.end - 1]
                    spans = [(first[side][0], last[side][1]) for side in (0, 1)]
                    words = [
                        [word.lower() for word in side[a:b]]
                        for side, (a, b) in zip(pair[1:3], spans, strict=True)
                    ]
                    rows.append(run.features)
                    marked = tuple((a, b) if b > a else None for a, b in spans)
                    labels.append(marked in gold or words[0] == words[1])
        return rows, np.array(labels, float)

    def relations(self, entail: Entail | None = None) -> tuple[list[Features], list[str]]:
        chance, rows, labels = random.Random(0), [], []
        for meaning, pair in self.chunked:
            found = [one[:3] for one in pair.chunks if one.source and one.target]
            apart = [
                (a.source, b.target, "none") for a in pair.chunks for b in pair.chunks if a is not b
            ]
            count = sum(chance.random() < _UNRELATED for _ in found)
            for source, target, label in found + chance.sample(apart, min(count, len(apart))):
                if all(phrases := meaning.phrases(source, target)):
                    rows.append(relation_features(meaning.matching, phrases))
                    labels.append(meaning.named(label))
                    if entail and plain_relation(rows[-1]):  # the network is never asked
                        del rows[-1], labels[-1]
                    elif entail:
                        rows[-1] |= of_phrases(entail, meaning.matching, phrases)
        return rows, labels

    def terms(self) -> tuple[list[Features], np.ndarray]:
        rows, values = [], []
        for meaning, pair in self.chunked:
            for side, gold in enumerate(gold_differences(pair)[:: meaning.way]):
                features = term_features(meaning.matching, side)
                for at, term in meaning.terms[side].items():
                    if at in gold and term in features:
                        rows.append(features[term])
                        values.append(gold[at])
        return rows, np.array(values)

    def fits(self) -> Fits:
        return Fits(
            fit_revisions(*self.revisions()),
            fit_groups(self.groups),
            fit_relations(*self.relations()),
            fit_term_differences(*self.terms()),
        )


def fit_groups(groups: Sequence[Group]) -> FeatureNetwork:
    differs = np.array([group.differs for group in groups], float)
    weights = np.array([0.4 if group.corpus == "iSTS" else 1 for group in groups])
    return fit_differences([group.rows for group in groups], differs, weights)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of corpora")
    parser.add_argument("--work", type=Path, default=Path("training/meaning"), help="a cache")
    args = parser.parse_args()
    arrays: dict[str, Any] = {}
    for prefix, model in (("parsed", "fast"), ("unparsed", "lite")):
        fits = Training(Corpora(args.data), model, args.work).fits()
        for name, network in fits._asdict().items():
            arrays |= under(network.to_arrays(), f"{prefix}/{name}")
    np.savez_compressed(FILE, **arrays)


if __name__ == "__main__":
    main()
