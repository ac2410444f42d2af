"""The corpora on which `support` is fitted and scored, as answers with their faulty characters."""

import zlib
from collections.abc import Iterator
from typing import Any, NamedTuple

from corpora import Corpora

from spacy_align.files.answer_files import ragtruth_sources

FOLDS = 5
TASKS = "qa", "summary", "data2txt"


class Answer(NamedTuple):
    text: str
    unsupported: list[tuple[int, int]]


class Item(NamedTuple):
    part: str  # of its corpus
    sources: Any
    answers: list[Answer]
    question: str | None = None

    @property
    def fold(self) -> int:
        return zlib.crc32(str(self.sources).encode()) % FOLDS

    @property
    def is_read(self) -> bool:
        """Whether it is in the fixed third of RAGTruth that the slow entailment model reads."""
        return zlib.crc32(str(self.sources).encode()) % 3 == 0


def _whole(text: str, is_supported: bool) -> Answer:
    return Answer(text, [] if is_supported else [(0, len(text))])


def ragtruth(corpora: Corpora) -> Iterator[Item]:
    for task in TASKS:
        for row in corpora.rows(f"ragtruth/{task}"):
            answers = [
                Answer(
                    answer["answer"],
                    [(span["start"], span["end"]) for span in answer["unsupported"]],
                )
                for answer in row["answers"]
            ]
            sources, question = ragtruth_sources(row["source"])
            yield Item(task, sources, answers, question)


def wice(corpora: Corpora) -> Iterator[Item]:
    """A claim that is partly supported counts as unsupported."""
    for row in corpora.rows("wice/claims"):
        answer = _whole(row["claim"], row["label"] == "supported")
        yield Item("", "\n\n".join(row["evidence"]), [answer])


def qags(corpora: Corpora) -> Iterator[Item]:
    for part in ("cnndm", "xsum"):
        for article in corpora.qags(part):
            yield Item(part, article.sources, [_whole(*answer[:2]) for answer in article.answers])
