"""Other programs, pipes and libraries come to no harm."""

import subprocess
import sys

import pytest
from conftest import NAME, needs, new_pipeline
from samples import DOG, STORY
from spacy.language import Language

from spacy_align import AlignError, align, align_pairs, pair
from spacy_align.pipeline import parsing


def python(code, **options):
    return subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, **options)


def test_a_program_with_extensions_of_the_same_names():
    done = python("""
import spacy
from spacy.tokens import Doc, Token
Doc.set_extension("alignment", default="mine")
print(spacy.blank("en")("a")._.alignment)
Token.set_extension("aligned", default=0)
import spacy_align
""")
    assert done.stdout == "mine\n" and "already set by other code" in done.stderr


def test_links_cannot_be_assigned(nlp):
    doc = nlp(pair(nlp, *DOG))
    with pytest.raises(AlignError, match="cannot be assigned"):
        doc._.alignment = None
    with pytest.raises(AlignError, match="cannot be assigned"):
        doc[0]._.aligned = []


def test_a_partner_first_read_in_a_memory_zone():
    nlp = new_pipeline("lite")
    doc = nlp.make_doc("A dog")
    doc._.partner = "A quizzaciously zorpish hound"
    with nlp.memory_zone():
        assert len(doc._.partner) == 4
    assert doc._.partner.text == "A quizzaciously zorpish hound"


def test_a_stored_partner_keeps_its_norms(nlp):
    assert nlp(pair(nlp, "We will not", "We won't"))._.partner[1].norm_ == "will"


def test_pipes_after_the_aligner_run_for_docs_too():
    nlp = new_pipeline()
    docs = nlp("New York is big."), nlp("New York is large.")
    nlp.add_pipe("merge_entities")
    assert len(align(nlp, *docs).source) == len(align(nlp, *(doc.text for doc in docs)).source) == 4
    Language.component("copying", func=lambda doc: doc.copy())
    nlp.add_pipe("copying")
    assert align(nlp, docs[0], "York").source is not docs[0]


def test_an_error_handler_drops_the_bad_doc_alone():
    nlp = new_pipeline("lite", max_tokens=5)
    nlp.get_pipe(NAME).set_error_handler(lambda *arguments: None)
    docs = [nlp.make_doc("A dog") for _ in range(3)]
    for doc, partner in zip(docs, ("a dog", "a b c d e f", "dog"), strict=True):
        doc._.partner = partner
    assert [doc._.partner.text for doc in nlp.pipe(docs)] == ["a dog", "dog"]


@needs("pandas")
def test_pandas(nlp):
    import pandas

    edits = align(nlp, *DOG).edits
    assert list(pandas.DataFrame(edits)["op"]) == [edit.op for edit in edits]
    with pytest.raises(AlignError, match="Item 1 of the pairs has nan"):
        list(align_pairs(nlp, [DOG, ("A dog", float("nan"))]))


def test_a_very_long_text_is_parsed_in_pieces(nlp, monkeypatch):
    texts = [" ".join(side) for side in zip(*STORY, strict=True)]
    whole = align(nlp, *texts)
    monkeypatch.setattr(parsing, "_AT_ONCE", len(whole.source) // 2)
    cut = align(nlp, *texts)
    assert cut.source.text == texts[0] and cut.source.has_annotation("DEP", require_complete=True)
    assert len(set(cut.pairs) & set(whole.pairs)) > 0.95 * len(whole.pairs)


def test_no_model_opens_a_connection_or_starts_telemetry(each, tmp_path):
    model = align(each, *DOG).signature.split("|")[1].removeprefix("model:").partition("-")[0]
    done = python(f"""
import os, sys
os.environ["XDG_CACHE_HOME"], os.environ["HF_HOME"] = {str(tmp_path)!r}, os.environ.get(
    "HF_HOME", os.path.join(os.environ.get("XDG_CACHE_HOME", "~/.cache"), "huggingface"))
os.environ.pop("ORT_DISABLE_TELEMETRY", None)
calls = ("socket.connect", "socket.getaddrinfo", "socket.sendto")
sys.addaudithook(lambda event, arguments: event in calls and print("network", arguments))
from spacy_align import align
from spacy_align.pipeline.loading import load_pipeline
print(align(load_pipeline(model={model!r}), "A dog ran", "Dog").pairs)
print("onnxruntime" not in sys.modules or os.environ["ORT_DISABLE_TELEMETRY"] == "1")
""")
    assert done.stdout == "[(1, 0)]\nTrue\n", done.stderr
    assert not (tmp_path / "Microsoft").exists()


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
@pytest.mark.parametrize("command", [["align", "a.tsv"], ["show", "a.tsv"]])
def test_a_full_disk(run, tmp_path, command):
    (tmp_path / "a.tsv").write_text("A dog.\tA hound.\n")
    assert "Make room" in run(*command, "-o", "/dev/full", "--model", "lite", fails=True)


def test_a_long_job_forgets_its_rare_words(run, tmp_path, monkeypatch):
    (tmp_path / "a.tsv").write_text(
        "".join(f"A zq{at} ran.\tThe zq{at} left.\n" for at in range(600))
    )
    expected = run("align", "a.tsv", "--model", "lite")
    monkeypatch.setattr("spacy_align.files.jobs.row_aligner._WORDS_KEPT", 0)
    nlp = new_pipeline("lite")
    monkeypatch.setattr("spacy_align.files.jobs.row_aligner.Settings.load", lambda _: nlp)
    assert run("align", "a.tsv", "--model", "lite") == expected and "zq500" not in nlp.vocab
