"""The corpora that teach `support`, as answers with their unsupported characters."""

import random
import re
import zlib
from collections.abc import Iterator
from difflib import SequenceMatcher
from typing import Any, NamedTuple

from changes import changed_texts, omission
from corpora import Corpora
from workspace import Workspace

from spacy_align.claims.retrieval import CONTENT_WEIGHT, key_and_weight, search_words
from spacy_align.claims.rows import ragtruth_sources
from spacy_align.text.layout import all_sentence_spans

FOLDS = 5
_BY_RULE = 500  # sources of four sentences

Range = tuple[int, int]


class Answer(NamedTuple):
    text: str
    unsupported: list[Range]
    is_marked: bool = True  # people marked the characters; else they are guessed from one label


class Item(NamedTuple):
    corpus: str
    part: str
    sources: Any
    answers: list[Answer]
    question: str | None = None

    @property
    def fold(self) -> int:
        return zlib.crc32(str(self.sources).encode()) % FOLDS


def _ragtruth(corpora: Corpora) -> Iterator[Item]:
    for task in ("qa", "summary", "data2txt"):
        for row in corpora.rows(f"ragtruth/{task}"):
            answers = [
                Answer(one["answer"], [(span["start"], span["end"]) for span in one["unsupported"]])
                for one in row["answers"]
            ]
            sources, question = ragtruth_sources(row["source"])
            yield Item("RAGTruth", task, sources, answers, question)


def _guessed(text: str, source: str, ranges: list[Range] | None = None) -> Answer:
    """Blame the content words that the source lacks, within `ranges`; or else all of those."""
    known = {key_and_weight(word)[0] for word in search_words(source)}
    ranges = ranges or [(0, len(text))]
    new = [
        word.span()
        for start, end in ranges
        for word in re.compile(r"\w+").finditer(text, start, end)
        if key_and_weight(word[0])[1] > CONTENT_WEIGHT and key_and_weight(word[0])[0] not in known
    ]
    return Answer(text, new or ranges, False)


def _wice(corpora: Corpora) -> Iterator[Item]:
    for row in corpora.rows("wice/claims"):
        if row["label"] != "partially_supported":
            source, claim = "\n\n".join(row["evidence"]), row["claim"]
            is_sound = row["label"] == "supported"
            yield Item("WiCE", "", source, [Answer(claim, [] if is_sound else [(0, len(claim))])])
    for row in corpora.rows("wice/tokens"):
        ranges, end = [], 0
        for token, is_unsupported in zip(
            row["claim_tokens"], row["non_supported_spans"], strict=True
        ):
            if (start := row["claim"].find(token, end)) >= 0:
                end = start + len(token)
                ranges += [(start, end)] * is_unsupported
        if ranges:
            yield Item("WiCE", "", "\n\n".join(row["evidence"]), [Answer(row["claim"], ranges)])


def _qags(corpora: Corpora) -> Iterator[Item]:
    for part in ("cnndm", "xsum"):
        for one in corpora.qags(part):
            answers = [
                Answer(answer.text, [])
                if answer.is_supported
                else _guessed(answer.text, one.sources)
                for answer in one.answers
            ]
            yield Item("QAGS", part, one.sources, answers)


def _changed_ranges(old: str, new: str) -> list[Range]:
    """Return the words of `new` that an edit brought. A deletion blames the word after it."""
    before, after = (list(re.finditer(r"\w+|\S", text)) for text in (old, new))
    matcher = SequenceMatcher(
        None, *([w[0].lower() for w in side] for side in (before, after)), False
    )
    spans = (
        (min(c, len(after) - 1), d) for op, _, _, c, d in matcher.get_opcodes() if op != "equal"
    )
    return [(after[c].start(), after[max(d - 1, c)].end()) for c, d in spans]


def _edited_summaries(corpora: Corpora, name: str, corpus: str, every: int) -> Iterator[Item]:
    """Take each summary's sentences, and those of its edits whose label is clear."""
    for row in corpora.rows(f"edits/{name}"):
        summary, document = row["summary"], row["document"]
        sound = [summary[a:b] for a, b in all_sentence_spans(summary)]
        answers = {text: Answer(text, []) for text in sound}
        for edit in row["edits"][::every]:
            sentences = [edit["text"][a:b] for a, b in all_sentence_spans(edit["text"])]
            new = [text for text in sentences if text not in sound]
            if edit["consistent"]:
                answers |= {text: Answer(text, []) for text in new}
            elif len(new) == 1:
                old = max(sound, key=lambda text: len(set(text.split()) & set(new[0].split())))
                if ranges := _changed_ranges(old, new[0]):
                    is_exact = len(ranges) == 1
                    answers[new[0]] = (
                        Answer(new[0], ranges) if is_exact else _guessed(new[0], document, ranges)
                    )
        yield Item(corpus, "", document, list(answers.values()))


def _by_rule(corpora: Corpora, workspace: Workspace) -> Iterator[Item]:
    """Change sentences of a source by rule. People's labels hold few plain contradictions."""
    texts = sorted({pair[0] for pair in corpora.unlabelled() if 4 <= pair[0].count(" ") <= 16})
    texts = random.Random(1).sample([text for text in texts if text.endswith(".")], 4 * _BY_RULE)
    docs = workspace.parsed("by rule", texts)
    answers: dict[int, list[Answer]] = {}
    for at, text, is_same in changed_texts([docs[text] for text in texts], leave_out=[omission]):
        answers.setdefault(at // 4, []).append(
            Answer(text, [] if is_same else _changed_ranges(texts[at], text))
        )
    for at, some in answers.items():
        yield Item("by rule", "", " ".join(texts[4 * at : 4 * at + 4]), some)


def support_items(corpora: Corpora, workspace: Workspace) -> list[Item]:
    return [
        *_ragtruth(corpora),
        *_wice(corpora),
        *_qags(corpora),
        *_edited_summaries(corpora, "bump", "BUMP", 1),
        *_edited_summaries(corpora, "summedits", "SummEdits", 2),
        *_by_rule(corpora, workspace),
    ]
