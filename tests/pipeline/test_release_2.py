"""What release 2 made still opens, and its models and commands still give what they gave.

The files in fixtures/release2 were written by `write_expected` at `2e750d9`, and are never made
again. Verdicts may improve, so of those only the form is pinned.
"""

import gzip
import json
import subprocess
import sys

import pytest
from conftest import ACCURATE, FIXTURES, LARGE, MULTILINGUAL, new_pipeline
from spacy.tokens import DocBin
from spacy.vocab import Vocab
from test_release_1 import assert_unmoved, pinned, texts

from spacy_align import align, align_pairs

FOLDER = FIXTURES / "release2"
ENCODERS = ("accurate", "large", "multilingual")
COMMANDS = {
    "align": ["align", FOLDER / "pairs.tsv", "--differences"],
    "diff": ["diff", FOLDER / "old.txt", FOLDER / "new.txt", "-f", "json"],
    "support": ["support", FOLDER / "answers.jsonl", "-f", "json"],
}
WINTER = "The inn is open.", "The inn is open in winter."


def chosen(model, items):
    """The encoders are slow, so they get a sample and one long text."""
    return items[:175:12] + items[-1:] if model in ENCODERS else items


def results(model):
    nlp = new_pipeline(FOLDER / f"{model}.model")
    docs = list(DocBin().from_disk(FIXTURES / "release1/parsed.spacy").get_docs(nlp.vocab))
    return align_pairs(nlp, chosen(model, list(zip(docs[::2], docs[1::2], strict=True))))


def write_expected():
    def command(*arguments):
        return subprocess.check_output([sys.executable, "-m", "spacy_align", *arguments])

    found = {m: list(map(pinned, results(m))) for m in ("fast", "lite", *ENCODERS)}
    for name, arguments in COMMANDS.items():
        (FOLDER / f"{name}.jsonl").write_bytes(command(*arguments))
    things = ["door", "gate", "shop", "park", "school", "bank", "road", "pool"]
    rows = [f"The {x} is open.\tThe {x} is open in winter.\t1" for x in things]
    rows += [f"The {x} is open in winter.\tThe {x} is open.\t0" for x in things]
    (FOLDER / "labels.tsv").write_text("\n".join(["source\ttarget\tlabel", *rows]) + "\n")
    refitted = FOLDER / "refitted.model"
    command("refit", FOLDER / "labels.tsv", "--same-meaning", "-m", "lite", "-o", refitted)
    stored = [align(new_pipeline(model), *WINTER) for model in ("fast", "large", refitted)]
    DocBin(docs=[one.source for one in stored], store_user_data=True).to_disk(FOLDER / "docs.spacy")
    found["docs"] = list(map(pinned, stored))
    (FOLDER / "expected.json.gz").write_bytes(gzip.compress(json.dumps(found).encode(), mtime=0))


def expected(name):
    return json.loads(gzip.decompress((FOLDER / "expected.json.gz").read_bytes()))[name]


def stored_results():
    return [doc._.alignment for doc in DocBin().from_disk(FOLDER / "docs.spacy").get_docs(Vocab())]


@pytest.mark.parametrize("model", ["fast", "lite", ACCURATE, LARGE, MULTILINGUAL])
def test_links_have_not_moved(model):
    assert_unmoved(chosen(model, texts()), expected(model), results(model), model in ENCODERS)


def test_stored_docs_open_whole():
    assert list(map(pinned, stored_results())) == expected("docs")
    assert [difference.kind for difference in stored_results()[0].differences] == ["added"]


def assert_has_all_of(now, then, path=""):
    """Later releases may add keys. Probabilities may change, and all else stays."""
    if isinstance(then, dict):
        for key, value in then.items():
            assert_has_all_of(now[key], value, f"{path}/{key}")
    elif isinstance(then, list):
        assert len(now) == len(then), path
        for at, value in enumerate(then):
            assert_has_all_of(now[at], value, f"{path}/{at}")
    elif isinstance(then, float):
        assert isinstance(now, float), path
    else:
        assert now == then, path


@pytest.mark.parametrize("name", COMMANDS)
@pytest.mark.usefixtures("credulous")
def test_json_keeps_its_fields(run, name):
    then, now = (FOLDER / f"{name}.jsonl").read_text(), run(*COMMANDS[name])
    assert_has_all_of(*(list(map(json.loads, text.splitlines())) for text in (now, then)))
