"""An output is what its name says, and replaces nothing that the user would miss."""

import csv
import gzip
import json
import lzma
import os
from pathlib import Path

import pytest

LITE = ("-m", "lite")
PAIRS = [("A big dog, too.", "A large dog; too."), ("We left.", "We went.")]


@pytest.fixture(autouse=True)
def files(run):
    Path("pairs.tsv").write_text("".join(f"{source}\t{target}\n" for source, target in PAIRS))
    Path("a.txt").write_text("A dog barks.")
    Path("in.conll").write_text("A O\ndog B-PET\nbarks O\n. O\n")


def texts(rows):
    return [(row["source"], row["target"]) for row in rows]


def test_each_suffix_gives_its_format(run):
    for name in ("out.csv", "out.json", "out.jsonl.gz", "out.tsv.xz"):
        run("align", "pairs.tsv", "-o", name, *LITE)
    assert texts(csv.DictReader(Path("out.csv").read_text().splitlines())) == PAIRS
    assert texts(json.loads(Path("out.json").read_text())) == PAIRS
    lines = gzip.decompress(Path("out.jsonl.gz").read_bytes()).splitlines()
    assert texts(map(json.loads, lines)) == PAIRS
    lines = lzma.decompress(Path("out.tsv.xz").read_bytes()).decode().splitlines()
    assert texts(csv.DictReader(lines, delimiter="\t")) == PAIRS
    assert run("align", "out.csv", *LITE) == run("align", "pairs.tsv", *LITE)
    assert not [name for name in os.listdir() if name.startswith(".")]


COMMANDS = [
    (["align", "pairs.tsv"], "out.jsonl"),
    (["show", "pairs.tsv"], "out.html"),
    (["phrases", "pairs.tsv"], "out.tsv"),
    (["diff", "a.txt", "a.txt"], "out.html"),
    (["support", "a.txt", "a.txt"], "out.json"),
    (["project", "in.conll", "a.txt"], "out.conll"),
    (["adapt", "pairs.tsv"], "out.model"),
    (["refit", "pairs.tsv"], "out.model"),
]


@pytest.mark.parametrize(("command", "output"), COMMANDS)
def test_a_name_that_would_be_wrong_is_refused(run, command, output):
    for name in ("out.xlsx", "out.jsonl.zst"):
        assert Path(output).suffix in run(*command, "-o", name, *LITE, fails=True)
        assert not Path(name).exists()


def test_the_format_must_fit_the_name(run):
    assert "End the name in .tsv" in run(
        "align", "pairs.tsv", "-f", "tsv", "-o", "o.jsonl", fails=True
    )
    assert "Leave .gz out" in run("align", "pairs.tsv", "-o", "out.spacy.gz", fails=True)
    assert "a folder" in run("align", ".", "-o", "../out.jsonl", fails=True)
    run("align", "pairs.tsv", "-f", "pharaoh", "-o", "out.links", *LITE)
    assert Path("out.links").read_text().startswith("0-0 ")


@pytest.mark.parametrize(("command", "output"), COMMANDS)
def test_a_read_only_output_is_kept(run, command, output):
    (path := Path(output)).write_text("mine")
    path.chmod(0o444)
    assert "is read-only" in run(*command, "-o", output, *LITE, fails=True)
    assert path.read_text() == "mine"


def test_the_glossary_is_no_output(run):
    Path("terms.tsv").write_text("dog\thound\n")
    said = run("align", "pairs.tsv", "--glossary", "terms.tsv", "-o", "terms.tsv", fails=True)
    assert "also an input" in said
