"""Pairs that differ in one real edit each, labelled by the entailment encoder. Model-labelled."""

import random
from collections.abc import Iterator
from itertools import groupby

import numpy as np
from changes import apply
from corpora import Corpora, TextPair
from workspace import Workspace

from spacy_align import Alignment

_PAIRS = 2600  # of unlabelled texts; each gives up to two edits
_LONGEST = 22  # words
_LONGEST_EDIT = 5  # tokens on a side


def _single_edits(result: Alignment) -> Iterator[str]:
    """Yield the source with each run of changes applied alone."""
    for is_kept, run in groupby(result.edits, lambda edit: edit.op == "keep"):
        edits = list(run)
        if is_kept or any(edit.op == "move" for edit in edits):
            continue
        start, end = min(edit.source.start for edit in edits), max(e.source.end for e in edits)
        new = result.target[edits[0].target.start : edits[-1].target.end]
        if max(end - start, len(new)) <= _LONGEST_EDIT and start < len(result.source):
            yield apply(result.source, {(start, end): new.text})


def taught_edits(corpora: Corpora, workspace: Workspace) -> list[TextPair]:
    chance = random.Random(0)
    pairs = [pair for pair in corpora.unlabelled() if 4 <= pair[0].count(" ") <= _LONGEST]
    taught = []
    for result in workspace.aligned("unlabelled", "lite", chance.sample(pairs, _PAIRS)):
        source, texts = result.source.text, list(_single_edits(result))
        for text in chance.sample(texts, min(len(texts), 2)):
            entailed = min(workspace.entail(source, text)[0], workspace.entail(text, source)[0])
            taught.append(TextPair(source, text, 1 - float(np.exp(entailed)), source))
    return taught
