"""A model owns its inputs: its tables, its columns and its vectors."""

import json
import subprocess
import sys
from dataclasses import dataclass, replace

import numpy as np
import pytest
import spacy
from conftest import FIXTURES, NAME, new_pipeline, pipeline
from samples import DOG, summary

from spacy_align import AlignError, align, registry
from spacy_align.aligners import TwoStage
from spacy_align.pipeline.model import load_model, model_to_bytes
from spacy_align.text.english import tables

OLD = FIXTURES / "release1" / "fast.model"
MEANING = "spacy_align.Meaning.v1"


def test_two_versions_of_the_tables_side_by_side(monkeypatch, tmp_path):
    (tmp_path / "countries.json").write_text(
        json.dumps([{"names": ["narnia"], "people": ["faun"]}])
    )
    monkeypatch.setitem(
        tables.VERSIONS, 77, tables.VERSIONS[2] | {"countries": tmp_path / "countries.json"}
    )
    model = load_model("fast")
    (tmp_path / "own.model").write_bytes(
        model_to_bytes(replace(model, lexicon=replace(model.lexicon, version=77)))
    )
    texts = "Sweden won the match .", "It ended in a Swedish victory ."
    before = align(pipeline(), *texts).matrix
    assert align(new_pipeline(tmp_path / "own.model"), *texts).matrix[0, 4] != before[0, 4]
    assert np.array_equal(align(pipeline(), *texts).matrix, before)


def test_a_group_may_gain_a_column_and_not_lose_one(monkeypatch):
    before, group = summary(align(new_pipeline(OLD), *DOG)), registry.features.get(MEANING)
    key = (*registry.features.namespace, MEANING)
    monkeypatch.setitem(registry.catalogue.REGISTRY, key, lambda g: {"new": g.mask, **group(g)})
    assert summary(align(new_pipeline(OLD), *DOG)) == before
    monkeypatch.setitem(registry.catalogue.REGISTRY, key, lambda g: {"new": g.mask})
    with pytest.raises(AlignError, match="gives no column 'cosine'"):
        align(new_pipeline(OLD), *DOG)


def test_a_new_setting_keeps_an_old_checksum(monkeypatch):
    @dataclass(frozen=True)
    class Later(TwoStage):
        novelty: float = 1.0

    before = load_model(str(OLD)).checksum
    monkeypatch.setitem(
        registry.catalogue.REGISTRY, (*registry.parts.namespace, TwoStage.registered_as), Later
    )
    model = load_model(str(OLD))
    assert model.aligner.novelty == 1 and model.checksum == before


def test_a_feature_from_an_entry_point(tmp_path):
    (tmp_path / "own-1.dist-info").mkdir()
    (tmp_path / "own-1.dist-info" / "METADATA").write_text("Name: own\nVersion: 1\n")
    (tmp_path / "own-1.dist-info" / "entry_points.txt").write_text(
        "[spacy_align_features]\nown.Length.v1 = own:length\n"
    )
    (tmp_path / "own.py").write_text(
        "def length(grid):\n    sizes = grid.source.words['length'], grid.target.words['length']\n"
        "    return {'same': sizes[0][:, :, None] == sizes[1][:, None, :]}\n"
    )
    code = """
import spacy
from spacy.training import Example
from spacy_align import align
from spacy_align.files.pairs.docbin import gold_doc
from spacy_align.files.gold_pair import GoldPair
nlp = spacy.blank("en")
learner = {"@misc": "spacy_align.Network.v1"}
model = {"@misc": "spacy_align.TwoStage.v1", "first": ["own.Length.v1"], "second": []}
pipe = nlp.add_pipe("monolingual_aligner", config={"model": {**model, "learner": learner}})
doc = gold_doc(GoldPair("", ["a", "bb"], ["cc", "d"], {(0, 1), (1, 0)}), nlp.vocab)
pipe.initialize(lambda: [Example(doc, doc)], parse=False)
print(align(nlp.from_bytes(nlp.to_bytes()), "xxx yyyy", "zzzz vvv").pairs)
"""
    assert (
        subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path, text=True)
        == "[(0, 1), (1, 0)]\n"
    )


def test_a_pipelines_own_vectors():
    texts = "It has a zorp inside", "A blick was found"
    with pytest.raises(AlignError, match="full word vectors"):
        align(new_pipeline("paper", pipeline_vectors=True), *texts)
    nlp = spacy.load("en_core_web_sm")
    for word, row in zip(
        ["zorp", "blick", "it", "a", "was"], np.eye(4, dtype="f")[[0, 0, 1, 2, 3]], strict=True
    ):
        nlp.vocab.set_vector(word, row)
    nlp.add_pipe(NAME, config={"model": "paper", "pipeline_vectors": True})
    assert align(nlp, *texts).matrix[3, 1] > 0.1 + align(pipeline("paper"), *texts).matrix[3, 1]
