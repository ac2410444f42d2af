"""The four models of release 1 give the results that they gave then, on the parses of then.

The files in fixtures/release1 were written by `write_expected` at `ea40ede`, and are never made
again.
"""

import gzip
import json
import re

import pytest
from conftest import ACCURATE, FIXTURES, new_pipeline
from spacy.tokens import DocBin

from spacy_align import align_pairs

FOLDER = FIXTURES / "release1"


def texts():
    lines = (FOLDER / "pairs.txt").read_text(encoding="utf-8").splitlines()
    pairs = [[side.strip() for side in line.split("|||")] for line in lines if line[0] != "#"]
    for start in range(0, 175, 35):  # long texts, with sentences moved, dropped and merged
        old, new = (list(side) for side in zip(*pairs[start : start + 35], strict=True))
        new[4:6] = [f"{new[4][:-1]}, and {new[5]}"]
        new = new[20:24] + new[:12] + new[14:20] + ["\n\n"] + new[24:]
        pairs.append([" ".join(old), " ".join(new)][:: 1 if start % 2 else -1])
    return pairs


def results(model):
    nlp = new_pipeline(FOLDER / f"{model}.model")
    docs = list(DocBin().from_disk(FOLDER / "parsed.spacy").get_docs(nlp.vocab))
    return align_pairs(nlp, zip(docs[::2], docs[1::2], strict=True))


def pinned(result):
    cells = result.cells
    columns = (column.tolist() for column in (cells.source, cells.target, cells.prob, cells.kind))
    return {
        "cells": {f"{i}-{j}": [prob, kind] for i, j, prob, kind in zip(*columns, strict=True)},
        "similarity": result.similarity,
        "is_paraphrase": result.is_paraphrase,
        "sentences": [[a.start, a.end, b.start, b.end] for a, b in result.sentences],
        "model": result.signature.split("|")[1],
    }


def write_expected():
    docs = new_pipeline().pipe(text for pair in texts() for text in pair)
    DocBin(docs=docs).to_disk(FOLDER / "parsed.spacy")
    found = {m: list(map(pinned, results(m))) for m in ("fast", "accurate", "paper", "rules")}
    (FOLDER / "expected.json.gz").write_bytes(gzip.compress(json.dumps(found).encode(), mtime=0))


@pytest.mark.parametrize("model", ["fast", ACCURATE, "paper", "rules"])
def test_results_have_not_moved(model):
    expected = json.loads(gzip.decompress((FOLDER / "expected.json.gz").read_bytes()))[model]
    assert_unmoved(texts(), expected, results(model), model == "accurate")


def assert_unmoved(pairs, expected, found, has_encoder):
    # The encoder's 8-bit products round differently from one processor to the next.
    slack, flips = (0.05, 5) if has_encoder else (0.002, 0)
    flipped = []
    for pair, then, now in zip(pairs, expected, map(pinned, found), strict=True):
        for cell in then["cells"].keys() | now["cells"].keys():
            (old, old_kind), (new, new_kind) = (
                one["cells"].get(cell, (0.01, 0)) for one in (then, now)
            )
            assert new == pytest.approx(old, abs=slack), (pair, cell)
            flipped += [(pair, cell)] * (old_kind != new_kind)
        assert now["similarity"] == pytest.approx(then["similarity"], abs=slack), pair
        assert now["model"] == then["model"]
        # Release 1 gave a short text of several sentences as one stretch.
        was_lump = len(then["sentences"]) == 1 and re.search(
            r"[a-z]{2}[.!?] [A-Z]|\n", " | ".join(pair)
        )
        assert was_lump or now["sentences"] == then["sentences"], pair
        flipped += [pair] * (now["is_paraphrase"] != then["is_paraphrase"])
    assert len(flipped) <= flips, flipped
