"""The models of release 3 that have since been trained anew still give what they gave.

The files in fixtures/release3 were written by `write_expected` at `64ce79c`, and are never made
again.
"""

import gzip
import json

import pytest
from conftest import FIXTURES, new_pipeline
from spacy.tokens import DocBin
from test_release_1 import assert_unmoved, pinned, texts

from spacy_align import align_pairs

FOLDER = FIXTURES / "release3"
MODELS = ("fast", "lite", "paper")


def results(model):
    nlp = new_pipeline(FOLDER / f"{model}.model")
    docs = list(DocBin().from_disk(FIXTURES / "release1/parsed.spacy").get_docs(nlp.vocab))
    return align_pairs(nlp, zip(docs[::2], docs[1::2], strict=True))


def write_expected():
    expected = {model: list(map(pinned, results(model))) for model in MODELS}
    (FOLDER / "expected.json.gz").write_bytes(gzip.compress(json.dumps(expected).encode(), mtime=0))


@pytest.mark.parametrize("model", MODELS)
def test_links_have_not_moved(model):
    expected = json.loads(gzip.decompress((FOLDER / "expected.json.gz").read_bytes()))[model]
    assert_unmoved(texts(), expected, results(model), False)
