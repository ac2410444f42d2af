"""The component behaves as spaCy's own do, under spaCy's commands and beside its other pipes."""

import json
import subprocess
import sys

import pytest
import spacy
from conftest import NAME, ROOT, new_pipeline
from samples import DOG, PAIRS, STORY, made_up_gold
from spacy.language import Language
from spacy.tokens import Doc, DocBin, Token

from spacy_align import AlignError, align, apply_edits, pair, render

CITY = "She moved to New York City."
NAMES = [
    (CITY, "She moved to New York City in May 2020."),
    ("Ann Lee paid five million dollars.", "Ann Lee paid $5 million."),
    ("It lasts two weeks in South Africa.", "In South Africa it lasts 14 days."),
    ("The United Nations met on 3 March.", "The UN met on 4 March."),
]


@pytest.fixture
def spacy_command(run, tmp_path):
    """Run one of spaCy's commands in a folder with gold links and a saved pipeline."""
    (tmp_path / "gold.tsv").write_text(made_up_gold(60))
    run("convert", "gold.tsv", "gold.spacy")
    new_pipeline("lite").to_disk("saved")

    def command(*arguments):
        arguments = [sys.executable, "-m", "spacy", *map(str, arguments)]
        return subprocess.run(arguments, capture_output=True, text=True, check=False)

    return command


@pytest.mark.parametrize("merging", ["merge_entities", "merge_noun_chunks"])
def test_merging_after_the_aligner_changes_no_verdict(nlp, merging):
    merged = new_pipeline()
    merged.add_pipe(merging)
    for result in (align(merged, CITY, CITY), merged(pair(merged, CITY, CITY))._.alignment):
        assert len(result.source) < len(result.target)
        assert [edit.op for edit in result.edits] == ["keep"]
        assert (result.revisions, result.verdict) == ([], "same")
    for texts in NAMES + STORY + PAIRS:
        expected, result = align(nlp, *texts), merged(pair(merged, *texts))._.alignment
        assert (result.verdict, result.same_meaning) == (expected.verdict, expected.same_meaning)
        assert result.target._.alignment.verdict == expected.verdict
        assert all(difference.source.doc is result.source for difference in result.differences)
        assert apply_edits(result.edits) == texts[1]
        assert len(result.token_differences[0]) == len(result.source)
        assert render(result, "diff")


@Language.component("test_additions")
def add_to(doc):
    doc._.size, doc[0]._.mark = len(doc), {"first": [doc[0].text]}
    doc.cats["long"], doc.spans["start"] = len(doc) / 10, [doc.char_span(0, len(doc[0]), "FIRST")]
    return doc


@pytest.mark.parametrize("model", ["fast", "lite"])
def test_the_partner_keeps_what_earlier_pipes_add(model):
    Doc.set_extension("size", default=None, force=True)
    Token.set_extension("mark", default=None, force=True)
    nlp = new_pipeline(model)
    nlp.add_pipe("test_additions", before=NAME)
    doc = nlp(pair(nlp, *DOG))
    stored = DocBin().from_bytes(DocBin(docs=[doc], store_user_data=True).to_bytes())
    for target in (
        align(nlp, *DOG).target,
        doc._.partner,
        next(stored.get_docs(nlp.vocab))._.partner,
    ):
        assert (target._.size, list(target[0]._.mark["first"])) == (8, ["The"])
        assert target.cats == {"long": 0.8}
        assert [(span.text, span.label_) for span in target.spans["start"]] == [("The", "FIRST")]


def test_find_threshold(spacy_command):
    done = spacy_command(
        "find-threshold", "saved", "gold.spacy", NAME, "threshold", "align_f", "-n", 3
    )
    rows = [line.split() for line in done.stdout.splitlines()]
    scores = {row[0]: float(row[1]) for row in rows if row and row[0] in ("0.0", "0.5", "1.0")}
    assert scores["0.0"] < scores["0.5"] > scores["1.0"]
    assert "Best threshold: 0.5" in done.stdout


def test_benchmark_speed_says_that_nothing_is_aligned(spacy_command):
    done = spacy_command("benchmark", "speed", "saved", "gold.spacy", "-w", 1)
    assert done.stderr.count("nothing is aligned") == 1


def test_debug_data_counts_pairs_and_links(spacy_command):
    paths = "--paths.train", "gold.spacy", "--paths.dev", "gold.spacy"
    done = spacy_command("debug", "data", ROOT / "configs" / "fast.cfg", *paths)
    docs = DocBin().from_disk("gold.spacy").get_docs(spacy.blank("en").vocab)
    assert "60 training pairs (60 balanced)" in done.stdout
    assert f"{sum(len(doc._.alignment.pairs) for doc in docs)} sure links" in done.stdout
    assert "spacy_align" not in done.stderr


def test_apply_aligns_pairs_and_warns_of_rows(spacy_command, run, tmp_path):
    (tmp_path / "rows.jsonl").write_text(json.dumps({"text": DOG[0], "target": DOG[1]}))
    assert (
        "spacy-align align ROWS" in spacy_command("apply", "saved", "rows.jsonl", "a.spacy").stderr
    )
    run("align", "rows.jsonl", "-o", "pairs.spacy", "--model", "saved")
    nlp = spacy.blank("en")
    DocBin(docs=[pair(nlp, *DOG)], store_user_data=True).to_disk("unaligned.spacy")
    assert "aligned" not in spacy_command("apply", "saved", "unaligned.spacy", "b.spacy").stderr
    first, second = (
        next(DocBin().from_disk(f"{n}.spacy").get_docs(nlp.vocab)) for n in ("pairs", "b")
    )
    assert (4, 1) in first._.alignment.pairs == second._.alignment.pairs


def test_evaluate_writes_a_page_of_links(spacy_command, tmp_path):
    (tmp_path / "pages").mkdir()
    done = spacy_command("evaluate", "saved", "gold.spacy", "--displacy-path", "pages", "-dl", 3)
    assert "ALIGN DIFFERENT F" in done.stdout
    assert (tmp_path / "pages/links.html").read_text(encoding="utf-8").count("<figure") == 3


def test_package_requires_us_once(spacy_command, tmp_path):
    spacy_command("package", "saved", ".", "--build", "none")
    meta = json.loads(next(tmp_path.glob("en_*/meta.json")).read_text())
    assert [name for name in meta["requirements"] if "align" in name] == ["spacy-align>=0.4.0"]


def test_render_takes_docs(nlp):
    doc = nlp(pair(nlp, *DOG))
    assert render(doc) == render([doc]) == render(doc._.alignment)
    with pytest.raises(AlignError, match="holds no alignment"):
        render(nlp("Alone."))
