"""`compare` on documents with a structure. The expected verdicts are model-labelled."""

import json
import random

import pytest
from conftest import needs, pipeline
from generated import FORMATS, word_of_xml, write_versions
from generated import run as word_run

from spacy_align import AlignError, compare

TERMS = """# Terms

1. Fees

   The Buyer pays 40 euros each month.

2. Liability

   Neither party is liable for storms.

3. Notices

   A claim under Section 2 needs a letter to the Buyer.
"""
NEW_CLAUSE = "2. Parking\n\n   Cars stand behind the mill.\n\n3. Liability"


@pytest.fixture
def changes(nlp, tmp_path):
    def found(old, new, suffix=".md", **options):
        paths = [tmp_path / f"{name}{suffix}" for name in ("old", "new")]
        for path, data in zip(paths, (old, new), strict=True):
            path.write_bytes(data if isinstance(data, bytes) else data.encode())
        return compare(nlp, *paths, **options)

    return found


def beyond_form(comparison):
    return [change for change in comparison.changes if change.kind != "form"]


@needs("docx", "pypdfium2", "reportlab")
@pytest.mark.parametrize("format", FORMATS)
def test_a_visible_edit_is_never_no_change(format, tmp_path):
    for seed in range(40):
        paths = write_versions(tmp_path, seed, random.Random(seed), format)
        assert compare(pipeline("lite"), *paths).changes, seed
        assert not compare(pipeline("lite"), paths[0], paths[0]).changes, seed


def test_a_change_names_its_clause(changes):
    found = changes(TERMS, TERMS.replace("40", "50"))
    (change,) = found.changes
    assert (change.kind, change.verdict, change.new.text) == ("value", "changed", "50")
    assert "1" in change.place and "Fees" in change.place
    assert found.clauses["changed"] == [change.place] and found.verdict == "changed"


def test_a_reference_that_follows_its_clause_is_form(changes):
    renumbered = TERMS.replace("3. Notices", "4. Notices").replace("2. Liability", NEW_CLAUSE)
    followed = changes(TERMS, renumbered.replace("Section 2", "Section 3"))
    assert {one.op for one in beyond_form(followed)} == {"insert"}
    assert "Parking" in followed.clauses["added"][0] and not followed.clauses["changed"]
    (stale,) = (one for one in beyond_form(changes(TERMS, renumbered)) if "Notices" in one.place)
    assert stale.verdict == "changed" and "Liability" in stale.reason


def test_markup_and_quotation_marks_are_form(changes):
    found = changes('The "Mill" is shut.', "The **“Mill”** is shut.")
    assert found.changes and not beyond_form(found) and found.verdict == "same"


def test_a_link_that_leads_elsewhere(changes):
    found = changes("See [the fees](https://a.example/1).", "See [the fees](https://a.example/2).")
    assert found.verdict != "same" and found.changes[0].new.text.endswith("/2")


def test_cells_are_compared_under_their_headers(changes):
    table = "| Item | Buyer | Seller |\n|---|---|---|\n| Tax | {} | {} |\n"
    found = changes(table.format("pays", ""), table.format("", "pays"))
    assert found.verdict != "same" and any("Seller" in change.place for change in found.changes)


def test_a_term_that_is_replaced_throughout_is_one_change(changes):
    text = (
        '"{0}" means the firm that buys the mill.\n\n{0} pays the tax.\n\nWe write to {0} yearly.'
    )
    (change,) = changes(text.format("Customer"), text.format("Client")).changes
    assert (change.count, change.kind) == (3, "wording")


@needs("docx")
def test_what_cannot_be_read_is_a_change(changes):
    body = "<w:p>" + word_run("The rate is ") + '<x:rate xmlns:x="urn:x" value="{}"/></w:p>'
    found = changes(*(word_of_xml(body.format(rate)) for rate in (2, 3)), suffix=".docx")
    assert [(change.kind, change.verdict) for change in found.changes] == [
        ("not compared", "unsure")
    ]


def test_latex_inputs_are_followed(nlp, tmp_path):
    for name, days in (("old", 14), ("new", 30)):
        (tmp_path / name).mkdir()
        (tmp_path / name / "main.tex").write_text("\\section{Terms}\n\\input{part}\n")
        (tmp_path / name / "part.tex").write_text(f"We reply within {days} days.\n")
    found = compare(nlp, tmp_path / "old/main.tex", tmp_path / "new/main.tex")
    assert [change.kind for change in found.changes] == ["value"]


def test_ignored_patterns_are_counted(changes):
    found = changes(
        "Printed 2026-01-05. Pay now.", "Printed 2026-02-07. Pay now.", ignore=[r"\d+-\d+-\d+"]
    )
    assert (found.changes, found.ignored) == ([], 1)
    with pytest.raises(AlignError, match="no regular expression"):
        changes("a", "b", ignore=["("])


def test_python_gives_what_the_command_gives(changes, run):
    found = changes(TERMS, TERMS.replace("storms", "storms or floods")).to_dict()
    written = json.loads(run("diff", "old.md", "new.md", "-f", "json"))
    assert written["changes"] == found["changes"] != []
    assert run("diff", "old.md", "new.md", "--only", "meaning", "--exit-code", fails=True) == "1"


def table(*rows):
    return "# Prices\n\n| Item | Price | Day |\n|---|---|---|\n" + "".join(
        f"| {row} |\n" for row in rows
    )


def test_a_row_that_comes_goes_or_moves_is_one_change(changes):
    bolts, nuts, pins = "Bolts | $2 | Monday", "Nuts | $3 | Tuesday", "Pins | $7 | Sunday"
    screws, rivets = "Screws | $4 | Friday", "Rivets | $5 | Monday"
    new = table(nuts.replace("3", "8"), pins, rivets, "Clamps | $9 | Friday", bolts)
    found = changes(table(bolts, nuts, pins, screws, rivets), new).changes
    assert [(one.op, one.place.removeprefix("Prices, Table 1, ")) for one in found] == [
        ("substitute", "Nuts, Price"),
        ("delete", "Screws"),
        ("insert", "Clamps"),
        ("move", "Bolts"),
    ]
    found = changes(table(bolts, nuts, pins), table(nuts, pins, bolts.replace("2", "6"))).changes
    assert [(one.op, one.kind) for one in found] == [("move", "order"), ("substitute", "value")]


def test_a_passage_that_changes_case_is_one_change(changes):
    text = (
        "The service is provided as is, and (a) we give no warranty of any kind. Our liability is "
        "limited to the fees paid, and in no event will we pay for lost profits or lost data."
    )
    capitals = text.upper().replace("(A)", "(a)")
    for both in ((capitals, text), (text, capitals)):
        assert [(change.kind, change.reason) for change in changes(*both).changes] == [
            ("form", "capitals")
        ]
    found = changes(capitals, text.replace("lost data", "lost time")).changes
    assert [(one.old.text, one.new.text) for one in found if one.kind != "form"] == [
        ("DATA", "time")
    ]
    power = "The laser must never be run above 5 mW in this room."
    assert changes(power, power.upper()).verdict != "same"


def test_a_lone_small_word_joins_the_change_beside_it(changes):
    old = "We store the files in Dublin for customers. You may leave the premises."
    found = changes(old, "We store files in Oslo for customers. You must leave premises.").changes
    assert [one.new.text for one in found] == ["files in Oslo", "must leave"][: len(found)]
    assert [one.verdict for one in found] == ["changed"] * 2
    found = changes("You may not copy the maps.", "You may copy the books.").changes
    assert found[0].kind == "negation" and len(found) == 2


def test_a_heading_without_a_number_is_a_clause(changes):
    body = "To use this licence in a document that you have written, put this notice in it."
    old = f"1. Terms\n\nYou may copy it.\n\nADDENDUM: How to use it\n\n{body}"
    new = old.replace("ADDENDUM", "2. Relicensing\n\nA site may publish it.\n\nADDENDUM")
    found = beyond_form(changes(old, new.replace("this notice", "no notice")))
    assert [one.place for one in found] == ["2 Relicensing", "ADDENDUM: How to use it"]


def test_a_link_goes_with_its_new_sentence(changes):
    new = "Fees are due monthly.\n\nRead the [refund policy](https://example.org) before you pay."
    assert [change.kind for change in changes("Fees are due monthly.", new).changes] == ["added"]


def test_a_full_stop_that_comes_with_a_rewording_is_not_changed_itself(changes):
    old = "The work is a derivative of the library, and the usual licence treats it as such."
    new = "The work is a derivative of the library. The usual licence therefore forbids linking."
    for change in changes(old, new).changes:
        letters = {side["text"].strip(" .,").lower() for side in (change.old, change.new)}
        assert len(letters) > 1 or change.verdict != "changed"
