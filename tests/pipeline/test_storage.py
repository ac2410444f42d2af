import copy
import io
import json
import pickle
import subprocess
import sys
import zipfile

import numpy as np
import pytest
import spacy
from conftest import FIXTURES, NAME, new_pipeline, pipeline
from samples import DOG, PAIRS, UNSURE, linked_words, summary
from spacy.tokens import Doc, DocBin
from spacy.vocab import Vocab

from spacy_align import AlignError, align, align_pairs, pair
from spacy_align.pipeline.model import find_model, load_model, model_to_bytes
from spacy_align.registry import RECORD_KEY


def through_docbin(doc):
    data = DocBin(docs=[doc], store_user_data=True).to_bytes()
    return next(DocBin().from_bytes(data).get_docs(Vocab()))


def through_json(doc):
    return Doc(Vocab()).from_json(json.loads(json.dumps(doc.to_json(["alignment_data"]))))


@pytest.mark.parametrize(
    "store",
    [
        lambda doc: Doc(Vocab()).from_bytes(doc.to_bytes()),
        through_docbin,
        through_json,
        lambda doc: pickle.loads(pickle.dumps(doc)),
        Doc.copy,
        copy.deepcopy,
    ],
)
def test_a_result_survives(nlp, store):
    doc = nlp(pair(nlp, *PAIRS[2]))
    back = store(doc)
    assert summary(back._.alignment) == summary(doc._.alignment)
    assert repr(back._.alignment.edits) == repr(doc._.alignment.edits)
    assert [ent.text for ent in back._.partner.ents] == [ent.text for ent in doc._.partner.ents]


def test_merged_tokens_have_the_union_of_links_and_split_ones_inherit(nlp):
    doc = nlp(pair(nlp, *DOG))
    highest = doc._.alignment_probs[3:5].max(axis=0)
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[3:5])
    assert [token.text for token in doc[3]._.aligned] == ["The", "mailman"]
    assert np.array_equal(doc._.alignment_probs[3], highest)
    with doc.retokenize() as retokenizer:
        retokenizer.split(doc[1], ["d", "og"], heads=[(doc[1], 1), doc[2]])
    assert {("d", "dog"), ("og", "dog")} <= linked_words(doc._.alignment)


def test_a_newer_record_is_refused(nlp):
    doc = nlp(pair(nlp, *DOG))
    doc.user_data[RECORD_KEY] = {**doc.user_data[RECORD_KEY], "version": 99}
    with pytest.raises(AlignError, match="Upgrade"):
        doc._.alignment  # noqa: B018


def test_the_component_survives_bytes(each):
    other = new_pipeline("rules")
    other.get_pipe(NAME).from_bytes(each.get_pipe(NAME).to_bytes())
    assert summary(align(other, *DOG)) == summary(align(each, *DOG))


def test_a_saved_pipeline_holds_its_weights(tmp_path):
    (tmp_path / "own.model").write_bytes(find_model("paper").read_bytes())
    new_pipeline(tmp_path / "own.model").to_disk(tmp_path / "saved")
    (tmp_path / "own.model").unlink()
    (tmp_path / "out").mkdir()
    subprocess.run(
        [
            sys.executable,
            "-m",
            "spacy",
            "package",
            "saved",
            "out",
            "--name",
            "own",
            "--build",
            "none",
        ],
        cwd=tmp_path,
        check=True,
        capture_output=True,
    )
    (folder,) = tmp_path.glob("out/en_own-*/en_own/en_own-*")
    code = (
        f"import spacy; nlp = spacy.load({str(folder)!r}); d = nlp.make_doc({DOG[0]!r});"
        f" d._.partner = {DOG[1]!r}; print(nlp(d)._.alignment.probs)"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == str(
        align(pipeline("paper"), *DOG).probs
    )


def edited(change):
    """The bundled `paper`, with its members changed."""
    with zipfile.ZipFile(io.BytesIO(model_to_bytes(load_model("paper")))) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    header = json.loads(members["header.json"])
    change(header, members)
    members["header.json"] = json.dumps(header)
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return buffer.getvalue()


def saved(array):
    np.save(buffer := io.BytesIO(), array)
    return buffer.getvalue()


W = "weights/stage1/W.npy"


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda header, _: header.update(version=99), "Upgrade"),
        (lambda header, _: header.update(tables=99), "tables 99.*Upgrade"),
        (lambda header, _: header["aligner"].update({"@misc": "os.system"}), "not among the parts"),
        (lambda header, _: header["aligner"].update(threshold="high"), "damaged"),
        (lambda header, _: header["scorers"][0].update(similarity_weights=[1, 2, 3, 4]), "damaged"),
        (lambda _, members: members.pop(W), "damaged"),
        (lambda _, members: members.update({W: saved(np.zeros((2, 2), np.float32))}), "damaged"),
        (lambda _, members: members.update({W: saved(np.array([print], object))}), "damaged"),
        (lambda _, members: members.update({W: members[W][:200]}), "damaged"),
    ],
)
def test_a_bad_model_file(change, message):
    with pytest.raises(AlignError, match=message):
        spacy.blank("en").add_pipe(NAME).from_bytes(edited(change))


def test_a_cut_off_model_file_is_named(tmp_path):
    (tmp_path / "cut.model").write_bytes(find_model("fast").read_bytes()[:5000])
    with pytest.raises(AlignError, match=r"cut\.model: damaged"):
        align(new_pipeline(tmp_path / "cut.model"), *DOG)


# Files of released versions. They are never made again: a new format adds a new folder.
V1 = FIXTURES / "v1"


def test_stored_docs_of_version_1():
    expected = json.loads((V1 / "expected.json").read_text())
    docs = [
        Doc(Vocab()).from_bytes((V1 / "doc.bin").read_bytes()),
        *DocBin().from_disk(V1 / "docs.spacy").get_docs(Vocab()),
    ]
    assert json.loads(json.dumps([summary(doc._.alignment) for doc in docs])) == expected["docs"]


@pytest.mark.parametrize("name", ["paper", "fast"])
def test_trained_models_of_version_1(name):
    expected = json.loads((V1 / "expected.json").read_text())[name]
    nlp = new_pipeline(V1 / f"{name}.model")
    result = align(nlp, *UNSURE)
    assert result.matrix == pytest.approx(np.array(expected), abs=0.02)
    assert {(i, j) for i, j in np.argwhere(np.array(expected) > 0.55)} <= set(result.pairs)
    assert all(expected[i][j] > 0.4 for i, j in result.pairs)


def test_a_doc_and_a_model_of_version_2():
    folder, nlp = FIXTURES / "v2", spacy.blank("en")
    expected = json.loads((folder / "expected.json").read_text())
    stored = Doc(Vocab()).from_bytes((folder / "doc.bin").read_bytes())._.alignment
    assert json.loads(json.dumps(summary(stored))) == expected["doc"]
    nlp.add_pipe(NAME, config={"model": str(folder / "lite.model")})
    result = align(nlp, *UNSURE)
    assert result.matrix == pytest.approx(np.array(expected["matrix"]), abs=0.005)
    assert result.record["result"]["calibration"] == stored.record["result"]["calibration"]


def test_a_model_of_version_3():
    folder, nlp = FIXTURES / "v3", spacy.blank("en")
    expected = json.loads((folder / "expected.json").read_text())
    nlp.add_pipe(NAME, config={"model": str(folder / "lite.model")})
    assert align(nlp, *UNSURE).matrix == pytest.approx(np.array(expected["matrix"]), abs=0.005)
    assert align(nlp, "Cats nad dogs", "Cats and dogs").origins[1] == "swapped letters"


def test_results_of_version_1_are_read_as_gold(run):
    for name in ("results.jsonl", "results.tsv"):
        assert run("evaluate", V1 / name, "--predictions", V1 / "docs.spacy").startswith(
            "P 100.0  R 100.0"
        )


def test_a_result_from_a_worker_follows_merges_and_is_pickled(nlp):
    first, second = align_pairs(nlp, [DOG, DOG], n_process=2)
    local = align(nlp, *DOG)
    assert first.pairs == local.pairs
    assert summary(pickle.loads(pickle.dumps(second))) == summary(local)
    for result in (first, local):
        with result.target.retokenize() as retokenizer:
            retokenizer.merge(result.target[:2])
    assert first.pairs == local.pairs != second.pairs


def test_a_model_of_version_4():
    folder, nlp = FIXTURES / "v4", spacy.blank("en")
    expected = json.loads((folder / "expected.json").read_text())
    nlp.add_pipe(NAME, config={"model": str(folder / "lite.model")})
    assert align(nlp, *UNSURE).matrix == pytest.approx(np.array(expected["matrix"]), abs=0.005)
    assert set(align(nlp, "Tylenol, RCT", "paracetamol, random clinical trial").origins) >= {
        "glossary",
        "acronym",
    }
