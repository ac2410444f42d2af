"""Fit the judge's networks for revisions, differences and relations. `build.py` runs this."""

import random
import zlib
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
from changes import changed_texts
from corpora import Corpora, TextPair
from fit_networks import fit_noisy_or, fit_relations, fit_revisions, fit_term_differences
from taught_edits import taught_edits
from workspace import Workspace

from spacy_align import Alignment
from spacy_align.files.gold.marked import ChunkedPair, EditedPair
from spacy_align.learning.feature_network import FeatureNetwork, Features
from spacy_align.meaning.judge.candidates import Candidate
from spacy_align.meaning.judge.judged_pair import JudgedPair
from spacy_align.meaning.judge.passage_entailment import Entail, both_ways, passage_features
from spacy_align.meaning.judge.relations import plain_relation, relation_features, term_features
from spacy_align.meaning.judge.settings import judge_folder
from spacy_align.meaning.judge.verdicts import by_passage
from spacy_align.meaning.revisions.grouping import Reviser
from spacy_align.tools.evaluate.meaning_report import gold_differences

FOLDS = 4
_BY_RULE = 4500  # sentences
_UNRELATED = 0.15  # pairs of chunks that are not aligned, for each that is
# arXivEdits' other intentions lie between content and language.
_INTENTIONS = {"Content": 1, "Improve-grammar-Typo": 0, "Lang-professional-Improve-style": 0}
_INTENTIONS |= {"Lang-other": 0}
# The weight of each corpus's groups, where that is not 1
WEIGHTS = {"iSTS": 0.3, "BUMP": 4.0, "STS": 1.3, "IteraTeR": 2.0, "taught": 0.5, "by rule": 0.7}
# The encoder is slow, so it reads every such pair of these corpora.
READ_EVERY = {"BUMP": 1, "SummEdits": 1, "IteraTeR": 1, "PAWS": 5, "STS": 3, "by rule": 5}


class Group(NamedTuple):
    """Candidates, of which at least one matters if `differs`."""

    candidates: Sequence[Candidate]
    differs: float
    corpus: str
    fold: int
    entailments: dict[int, Features] | None = None  # of the passages, if the encoder read them
    pair: JudgedPair | None = None  # if these are all of its candidates


def fold_of(origin: str) -> int:
    return zlib.crc32(origin.encode()) % FOLDS


def judged(result: Alignment, entail: Entail | None = None) -> JudgedPair:
    return JudgedPair((result.source, result.target), result.cells, entail=entail)


def touching(pair: JudgedPair, source: Sequence[int], target: Sequence[int]) -> list[int]:
    """Return the indices of the candidates that reword some of these tokens."""
    phrases = pair.phrases(source, target)
    return [
        index
        for index, candidate in enumerate(pair.candidates)
        if not candidate.is_reordering
        and any(set(a) & set(b) for a, b in zip(candidate.phrases, phrases, strict=True))
    ]


def _touching(pair: JudgedPair, source: Sequence[int], target: Sequence[int]) -> list[Candidate]:
    return [pair.candidates[index] for index in touching(pair, source, target)]


class Training:
    """The training pairs, as one model aligns them."""

    def __init__(self, corpora: Corpora, model: str, workspace: Workspace) -> None:
        self.corpora, self.model, self.workspace = corpora, model, workspace

    def _aligned(self, name: str, pairs: Sequence) -> list[Alignment]:
        return self.workspace.aligned(name, self.model, [(p.source, p.target) for p in pairs])

    @cached_property
    def edited(self) -> list[tuple[Alignment, EditedPair]]:
        pairs = self.corpora.edited("train")
        return list(zip(self._aligned("arxiv", pairs), pairs, strict=True))

    @cached_property
    def chunked(self) -> list[tuple[JudgedPair, ChunkedPair]]:
        pairs = self.corpora.chunked_train()
        return list(zip(map(judged, self._aligned("ists", pairs)), pairs, strict=True))

    def _by_rule(self) -> list[TextPair]:
        """Make the kinds of change that the corpora hardly hold, such as negations and passives."""
        texts = sorted(
            {pair[0] for pair in self.corpora.unlabelled() if 4 <= pair[0].count(" ") <= 20}
        )
        texts = random.Random(0).sample(texts, _BY_RULE)
        docs = self.workspace.parsed("by rule", texts)
        made = changed_texts([docs[text] for text in texts])
        return [TextPair(texts[index], text, not same, texts[index]) for index, text, same in made]

    @cached_property
    def labelled_pairs(self) -> dict[str, list[TextPair]]:
        corpora, paws = self.corpora, self.corpora.paws_train()
        return {
            "BUMP": corpora.summary_edits("bump"),
            "SummEdits": corpora.summary_edits("summedits"),
            "IteraTeR": corpora.authors_edits(),
            "PAWS": [TextPair(p.source, p.target, not p.rating, p.source) for p in paws],
            "STS": corpora.free_paraphrases(),
            "by rule": self._by_rule(),
            "taught": taught_edits(corpora, self.workspace),
        }

    def whole_pairs(self, corpus: str) -> Iterable[Group]:
        pairs, every = self.labelled_pairs[corpus], READ_EVERY.get(corpus)
        for index, (result, pair) in enumerate(
            zip(self._aligned(corpus, pairs), pairs, strict=True)
        ):
            is_read = self.model == "fast" and every and not index % every
            both = judged(result, self.workspace.entail if is_read else None)
            read = both.entailments if is_read else None
            yield Group(both.candidates, pair.differs, corpus, fold_of(pair.origin), read, both)

    @cached_property
    def groups(self) -> list[Group]:
        groups = [group for corpus in self.labelled_pairs for group in self.whole_pairs(corpus)]
        for index, (result, edited) in enumerate(self.edited):
            pair = judged(result)
            for edit in (edit for edit in edited.alternatives[0] if edit.intention in _INTENTIONS):
                touched = _touching(pair, *(range(*span or (0, 0)) for span in edit[:2]))
                groups.append(
                    Group(touched, _INTENTIONS[edit.intention], "arXivEdits", index % FOLDS)
                )
        for index, (pair, chunked) in enumerate(self.chunked):
            for chunks in chunked.chunks:
                touched = _touching(pair, chunks.source, chunks.target)
                groups.append(Group(touched, chunks.relation != "same", "iSTS", index % FOLDS))
        return groups

    def revisions(self) -> tuple[list[Features], np.ndarray]:
        rows, labels = [], []
        for result, pair in self.edited:
            links = judged(result).with_values_in_place(result.pairs)
            reviser = Reviser(result.source, result.target, links, result.cells)
            gold = {edit[:2] for edit in pair.alternatives[0]}
            for steps in (*reviser.rows, *map(reviser.move_steps, reviser.moves)):
                for run in reviser.runs(steps):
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
        for pair, chunked in self.chunked:
            chunks = chunked.chunks
            linked = [chunk[:3] for chunk in chunks if chunk.source and chunk.target]
            apart = [(a.source, b.target, "none") for a in chunks for b in chunks if a is not b]
            count = sum(chance.random() < _UNRELATED for _ in linked)
            for source, target, label in linked + chance.sample(apart, min(count, len(apart))):
                if all(phrases := pair.phrases(source, target)):
                    row = relation_features(pair.matching, phrases)
                    if entail and plain_relation(row):  # the network is never asked
                        continue
                    rows.append(
                        row | (both_ways(entail, *pair.phrase_texts(phrases)) if entail else {})
                    )
                    labels.append(pair.named(label))
        return rows, labels

    def terms(self) -> tuple[list[Features], np.ndarray]:
        rows, values = [], []
        for pair, chunked in self.chunked:
            for side, gold in enumerate(pair.reordered(gold_differences(chunked))):
                features = term_features(pair.matching, side)
                for index, term in pair.terms[side].items():
                    if index in gold and term in features:
                        rows.append(features[term])
                        values.append(gold[index])
        return rows, np.array(values)


def _labels(groups: Sequence[Group]) -> tuple[np.ndarray, np.ndarray]:
    differs = np.array([group.differs for group in groups], float)
    return differs, np.array([WEIGHTS.get(group.corpus, 1) for group in groups])


def fit_differences(groups: Iterable[Group]) -> FeatureNetwork:
    usable = [group for group in groups if group.candidates]
    rows = [[candidate.features for candidate in group.candidates] for group in usable]
    return fit_noisy_or(rows, *_labels(usable), width=48, epochs=6)


def log_odds_of_group(network: FeatureNetwork, group: Group) -> np.ndarray:
    return network([candidate.features for candidate in group.candidates])[:, 0]


def held_out_log_odds(groups: Sequence[Group]) -> list[np.ndarray]:
    """Score each group by a network that was fitted without its fold."""
    networks = [fit_differences(g for g in groups if g.fold != fold) for fold in range(FOLDS)]
    return [log_odds_of_group(networks[group.fold], group) for group in groups]


def fit_entailed(scored: Iterable[tuple[Group, np.ndarray]]) -> FeatureNetwork:
    """Fit how `large` weighs its encoder against the links, on log-odds that were held out."""
    rows, usable = [], []
    for group, log_odds in scored:
        passages, read = by_passage(group.candidates), group.entailments or {}
        if passages and read.keys() == passages.keys():
            usable.append(group)
            rows.append(
                [
                    passage_features(
                        read[key], [group.candidates[index] for index in indices], log_odds[indices]
                    )
                    for key, indices in passages.items()
                ]
            )
    return fit_noisy_or(rows, *_labels(usable), width=24, epochs=20, decay=0.1)


def build_judge(corpora: Corpora, workspace: Workspace, model: str) -> None:
    """Fit on the links of `fast`, which serves all models that parse, or of `lite`."""
    training, inputs = (
        Training(corpora, model, workspace),
        "parsed" if model == "fast" else "unparsed",
    )
    networks = {
        f"revisions-{inputs}": fit_revisions(*training.revisions()),
        f"differences-{inputs}": fit_differences(training.groups),
        f"relations-{inputs}": fit_relations(*training.relations()),
        f"terms-{inputs}": fit_term_differences(*training.terms()),
    }
    if model == "fast":
        scored = zip(training.groups, held_out_log_odds(training.groups), strict=True)
        networks["differences-entailed"] = fit_entailed(scored)
        networks["relations-entailed"] = fit_relations(*training.relations(workspace.entail))
    for name, network in networks.items():
        network.save(judge_folder() / f"{name}.npz")
