"""Where each corpus lies in the data folder, and its training pairs without any test pair."""

import json
from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from spacy.vocab import Vocab

from spacy_align.files.answer_files import Labelled, read_labelled_answers
from spacy_align.files.gold.gold_files import add_possible, read_gold
from spacy_align.files.gold.marked import ChunkedPair, EditedPair, read_chunks, read_edits
from spacy_align.files.gold.rated import RatedPair, RatedSet, read_rated
from spacy_align.files.gold_pair import GoldPair, overlap_key
from spacy_align.files.pairs.docbin import docs_to_bytes, gold_doc
from spacy_align.files.pairs.rows import Layout
from spacy_align.text.lines import read_lines

PPDB = "ppdb/ppdb-1.0-xxxl-lexical.extended.synonyms.uniquepairs"
TEST = {
    "MSR": "msr-rte/RTE2_test_M.align.json",
    "Edinburgh++": "edinburgh/gold.test.sure.json",
    "MTRef": "multimwa/mtref-test.tsv",
    "Wiki": "multimwa/wiki-test.tsv",
}
# The sure links, the file with the possible links if that is another, and the convention
TRAIN = {
    "MSR": ("msr-rte/RTE2_dev_M.align.txt", None, "sparing"),
    "Edinburgh++": (
        "edinburgh/gold.train.sure.json",
        "edinburgh/gold.train.sure+poss.json",
        "balanced",
    ),
    "MTRef": ("multimwa/mtref-dev.tsv", None, "balanced"),
    "MTRef train": ("multimwa/mtref-train.tsv", None, "dense"),
    "Wiki": ("multimwa/wiki-dev.tsv", None, "balanced"),
    "Wiki train": ("multimwa/wiki-train.tsv", None, "balanced"),
}
GENRES = "headlines", "images"  # of iSTS
STS_TRAIN = "sts/2012", "sts/2013", "sts/2014"
MSRP_TRAIN, MSRP_TEST = "msrp/msr_paraphrase_train.txt", "msrp/msr_paraphrase_test.txt"
# Wiki is nearly solved by identical words, so more of it costs time and teaches little.
_EVERY = {"Wiki train": 3}
_LONGEST = 300  # characters of an unlabelled text


class TextPair(NamedTuple):
    source: str
    target: str
    differs: float  # in meaning, from 0 to 1
    origin: str  # pairs of one origin stay in one fold


class Story(NamedTuple):
    source: list[str]  # sentences
    target: list[str]
    links: set[tuple[int, int]]


class Corpora:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def test(self, name: str) -> list[GoldPair]:
        return read_gold(self.folder / TEST[name])

    def rated(self, path: str) -> list[RatedSet]:
        return read_rated(self.folder / path)

    @cached_property
    def _held_out(self) -> set[frozenset[str]]:
        rated = (
            pair
            for path in (MSRP_TEST, "sts/2015")
            for rated_set in self.rated(path)
            for pair in rated_set.scored
        )
        keys = {pair.key for name in TEST for pair in self.test(name)}
        return keys | {overlap_key(pair.source, pair.target) for pair in rated}

    def train(self, name: str) -> list[GoldPair]:
        path, denser, _ = TRAIN[name]
        pairs = read_gold(self.folder / path)
        if denser is not None:
            add_possible(pairs, self.folder / denser)
        return [pair for pair in pairs[:: _EVERY.get(name, 1)] if pair.key not in self._held_out]

    def rated_train(self, *paths: str) -> list[list[RatedPair]]:
        """File by file, with ratings from 0 to 1."""
        return [
            [
                replace(pair, rating=(pair.rating or 0) / (1 if rated.is_binary else 5))
                for pair in rated.scored
                if overlap_key(pair.source, pair.target) not in self._held_out
            ]
            for path in paths
            for rated in self.rated(path)
        ]

    def edited(self, part: str) -> list[EditedPair]:
        return read_edits(self.folder / f"arxivedits/{part}.json")

    def chunked(self, part: str, genre: str) -> list[ChunkedPair]:
        return read_chunks(self.folder / f"ists/{part}.{genre}.wa")

    def chunked_train(self) -> list[ChunkedPair]:
        pairs = [pair for genre in GENRES for pair in self.chunked("train", genre)]
        return [p for p in pairs if overlap_key(*map(" ".join, p[1:3])) not in self._held_out]

    def stories(self) -> list[Story]:
        rows = map(json.loads, read_lines(self.folder / "aesop/stories.jsonl"))
        return [Story(row["source"], row["target"], set(map(tuple, row["links"]))) for row in rows]

    def qags(self, part: str) -> list[Labelled]:
        return read_labelled_answers(self.folder / f"qags/{part}.jsonl", Layout())

    def paws(self, part: str) -> list[RatedPair]:
        return self.rated(f"paws/{part}.tsv")[0].scored

    def paws_train(self) -> list[RatedPair]:
        test = {overlap_key(pair.source, pair.target) for pair in self.paws("test")}
        return [p for p in self.paws("dev") if overlap_key(p.source, p.target) not in test]

    def rows(self, path: str) -> list[dict[str, Any]]:
        return list(map(json.loads, read_lines(self.folder / f"{path}.jsonl")))

    def summary_edits(self, name: str) -> list[TextPair]:
        """Read `bump` or `summedits`. A consistent edit counts as the same meaning."""
        return [
            TextPair(row["summary"], edit["text"], not edit["consistent"], row["document"])
            for row in self.rows(f"edits/{name}")
            for edit in row["edits"]
        ]

    def authors_edits(self) -> list[TextPair]:
        """Read the edits of IteraTeR that are either for fluency or change the meaning."""
        return [
            TextPair(row["before"], row["after"], row["intention"] != "fluency", row["id"])
            for row in self.rows("edits/iterater")
            if row["intention"] in ("fluency", "meaning-changed")
        ]

    def free_paraphrases(self) -> list[TextPair]:
        """Take from STS 2012 to 2014 the pairs rated from 4.6, and those from 2.5 to 3.6."""
        return [
            TextPair(pair.source, pair.target, pair.rating < 0.92, pair.source)
            for rated in self.rated_train("sts/2012", "sts/2013", "sts/2014")
            for pair in rated
            if pair.rating >= 0.92 or 0.5 <= pair.rating <= 0.72
            if max(len(pair.source), len(pair.target)) < 200
        ]

    def translations(self) -> list[tuple[str, str]]:
        """Two people's translations of one sentence."""
        files = list(map(_lines, sorted(self.folder.glob("unlabelled/wmt22.*"))))
        sides = zip(files[::2], files[1::2], strict=True)
        return [pair for first, second in sides for pair in zip(first, second, strict=True)]

    def unlabelled(self) -> list[tuple[str, str]]:
        """Pairs for a teacher to label: two translations, reading levels, and split sentences."""
        folder, pairs = self.folder / "unlabelled", self.translations()
        for levels in map(_lines, sorted(folder.glob("onestop-*"))):
            pairs += zip(levels[::3], levels[1::3], strict=True)
        for line in list(read_lines(folder / "wikisplit-validation.tsv"))[::4]:
            whole, split = line.replace(" <::::>", "").split("\t")
            pairs.append((whole, split))
        unique = {overlap_key(*pair): pair for pair in pairs if max(map(len, pair)) <= _LONGEST}
        return [pair for key, pair in unique.items() if len(key) > 1 and key not in self._held_out]

    def write_train(self, names: Iterable[str], folder: Path) -> Path:
        """A folder of DocBins for `spacy train`."""
        for index, name in enumerate(names):
            write_docbin(self.train(name), folder / f"{index}.spacy", TRAIN[name][2])
        return folder


def _lines(path: Path) -> list[str]:
    return [" ".join(line.split()) for line in read_lines(path)]


def write_docbin(pairs: Iterable[GoldPair], path: Path, convention: str = "balanced") -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    vocab = Vocab()
    path.write_bytes(docs_to_bytes(gold_doc(pair, vocab, convention) for pair in pairs))
    return path
