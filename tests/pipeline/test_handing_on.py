"""Results for other programs: dicts, DataFrames and M2."""

import json
from pathlib import Path

import pytest
from conftest import needs, pipeline
from hypothesis import given
from hypothesis import strategies as st
from samples import DOG

from spacy_align import align
from spacy_align.files.m2 import m2_block


def test_to_dict_is_the_row_of_json_lines(nlp, run):
    Path("in.tsv").write_text("\t".join(DOG))
    result = align(nlp, *DOG)
    assert result.to_dict() == json.loads(run("align", "in.tsv"))
    whole = json.loads(run("align", "in.tsv", "--edits", "--differences"))
    assert result.to_dict(edits=True, differences=True) == whole


def test_edits_and_differences_make_data_frames(nlp):
    pandas = pytest.importorskip("pandas")
    result = align(nlp, "They bought 4 houses.", "They purchased 5 houses.")
    edits, differences = map(pandas.DataFrame, (result.edits, result.differences))
    assert edits[edits.kind == "synonym"].target_text.tolist() == ["purchased"]
    assert differences[["kind", "source_text"]].values.tolist() == [["value", "4"]]
    assert len(pandas.DataFrame(result.revisions)) == len(result.revisions) > 0


def edits_of(block):
    return [line[2:].split("|||")[:3] for line in block.splitlines()[1:]]


@pytest.mark.parametrize(
    ("source", "target", "edits"),
    [
        ("He bought car .", "He bought a car .", [["2 2", "M:DET", "a"]]),
        ("We discussed about it .", "We discussed it .", [["2 3", "U:PREP", ""]]),
        (
            "i recieved it .",
            "I received it .",
            [["0 1", "R:ORTH", "I"], ["1 2", "R:SPELL", "received"]],
        ),
        ("She has a car red .", "She has a red car .", [["3 5", "R:WO", "red car"]]),
        ("All  is well .", "All is well .", [["-1 -1", "noop", "-NONE-"]]),
    ],
)
def test_m2_edits(nlp, source, target, edits):
    assert edits_of(m2_block(align(nlp, source, target))) == edits


WORDS = st.lists(
    st.sampled_from(["the", "The", "dog", "dogs", "ran", "home", ",", "\n", "|"]), max_size=9
)


@given(WORDS, WORDS)
def test_m2_edits_make_the_target(source, target):
    block = m2_block(align(pipeline("lite"), source, target))
    words = block.splitlines()[0].split()[1:]
    for span, kind, correction in reversed(edits_of(block)):
        if kind != "noop":
            words[slice(*map(int, span.split()))] = correction.split()
    assert words == [word.replace("|", r"\u007c") for word in target if word != "\n"]


@needs("errant")
def test_errant_compares_two_files(run, monkeypatch, capfd):
    from errant.commands.compare_m2 import main

    for name, fixed in (("ours", "He go to the school ."), ("theirs", "He goes to the school .")):
        Path("in.tsv").write_text(
            f"source\ttarget\nHe go to school .\t{fixed}\n\tNew\nFine .\tFine .\n"
        )
        run("align", "in.tsv", "--tokenized", "-o", f"{name}.m2")
    monkeypatch.setattr("sys.argv", ["errant_compare", "-hyp", "ours.m2", "-ref", "theirs.m2"])
    main()
    assert "\n2\t0\t1\t" in capfd.readouterr().out
