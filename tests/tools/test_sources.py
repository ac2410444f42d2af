"""`diff` misses nothing that a file holds, and raises no alarm where only the look differs."""

import io
import random
import textwrap
import zipfile

import libreoffice
import pytest
from conftest import ROOT, needs, pipeline
from generated import INLINE, as_word, document, field, run, word_of_xml
from mutations import MUTATIONS, mutated, pdf_of

from spacy_align import AlignError, compare
from spacy_align.tools.diff.summary import summary

pytestmark = [needs("docx", "pypdfium2"), pytest.mark.filterwarnings("ignore:.*not compared")]


@pytest.fixture
def changes(tmp_path):
    def compared(old, new, suffix):
        paths = [tmp_path / f"{name}{suffix}" for name in ("old", "new")]
        for path, data in zip(paths, (old, new), strict=True):
            path.write_bytes(data if isinstance(data, bytes) else data.encode())
        return compare(pipeline("lite"), *paths)

    return compared


@pytest.mark.parametrize("suffix", MUTATIONS)
@pytest.mark.parametrize("start", [0, 334])
def test_no_single_change_gets_no_changes(suffix, start, tmp_path):
    missed = []
    for seed in range(start, start + 334):
        paths = mutated(tmp_path, suffix, random.Random(seed))
        try:
            missed += [seed] * ("No changes" in summary(compare(pipeline("lite"), *paths))[0])
        except AlignError as error:
            assert "holds no text" in str(error)
    assert missed == []


def paragraph(*parts, properties=""):
    return f"<w:p><w:pPr>{properties}</w:pPr>{''.join(parts)}</w:p>"


def line(text, x=50, y=700):
    return f"BT /F1 11 Tf {x} {y} Td ({text}) Tj ET\n"


# Each file also has a synonym changed, which must not account for the rest.
HIDDEN = {
    ".txt": [
        ("Article 6 of the big law applies.", "Article 9 of the large law applies."),
        ("Duty\tAnn\tBen\nA big roof\t\tX", "Duty\tAnn\tBen\nA large roof\tX\t"),
        (
            "1. Shut the tap.\n2. Lift the lid.\n3. Go.",
            "1. Lift the lid.\n2. Shut the tap.\n3. Go.",
        ),
    ],
    ".tex": [("A big fee % is\nnot due.", "A large fee % is not\ndue.")],
    ".md": [
        ("1987. A big mill.", "1997. A large mill."),
        ("A big 10<sup>3</sup> sum.", "A large 103 sum."),
        ("A big sum:\n\n+ 70 euros", "A large sum:\n\n- 70 euros"),
        ("A big fee.\n\n[Due]: May", "A large fee.\n\n[Due]: June"),
        ("| a |\n|---|\n| big | daily |", "| a |\n|---|\n| large | yearly |"),
        ("- Never\n  - smoke\n- sing", "- Never\n  - smoke\n  - sing"),
        ("```\nif a:\n    b\nc\n```", "```\nif a:\n    b\n    c\n```"),
        ("A big <span>fee</span>.", 'A large <span style="color:white">fee</span>.'),
    ],
    ".docx": [
        (
            paragraph(run("A big 5 m"), run("W")),
            paragraph(run("A large 5 "), run("mW", "<w:caps/>")),
        ),
        (
            paragraph(run("A big 103")),
            paragraph(run("A large 10"), run("3", '<w:position w:val="8"/>')),
        ),
        (
            paragraph(run("A big m")),
            paragraph(run("A large "), run("m", '<w:rFonts w:ascii="Symbol"/>')),
        ),
        (paragraph(run("A big fee")), paragraph(run("A large "), run("fee", '<w:sz w:val="2"/>'))),
        (paragraph(run("A big fee")), paragraph(run("A large fee", '<x:ink xmlns:x="urn:x"/>'))),
        *(
            tuple(
                paragraph(run(f"A {word} "), field(f"{name} {to}", "fee"))
                for word, to in (("big", "a"), ("large", "b"))
            )
            for name in ("HYPERLINK", "REF", "MERGEFIELD")
        ),
    ],
    ".pdf": [
        (line("A big dog is not kept.") + old, line("A large dog is not kept.") + new)
        for old, new in [
            ("", "118 703 m 136 703 l S"),
            ("", "1 g 116 695 22 16 re f"),
            ("60 500 m 90 470 l 150 560 l S", "60 500 m 90 470 l 150 470 l S"),
            ("60 500 30 40 re f", "60 500 30 70 re f"),
            tuple(
                line("Ann", 150, 650)
                + line("Ben", 250, 650)
                + line("Roof", 50, 630)
                + line("X", x, 630)
                for x in (150, 250)
            ),
        ]
    ],
}
PACK = {".docx": word_of_xml, ".pdf": pdf_of}


@pytest.mark.parametrize(
    ("suffix", "versions"), [(suffix, both) for suffix in HIDDEN for both in HIDDEN[suffix]]
)
def test_a_harmless_change_hides_no_other(changes, suffix, versions):
    assert changes(*map(PACK.get(suffix, str), versions), suffix).verdict != "same"


@pytest.mark.parametrize(
    ("suffix", "old", "new"),
    [
        (".md", "* one _mill_\n* two", "- one *mill*\n- two"),
        (
            ".md",
            "Fees\n====\n\nA & B [pay](https://a.example).",
            "# Fees\n\nA &amp; B [pay][1].\n\n[1]: https://a.example",
        ),
        (".md", "A. Fees\n\nB. Tax\n\nSee Section B.", "I. Fees\n\nII. Tax\n\nSee Section II."),
        (".docx", paragraph(run("Fees")), paragraph(run("Fees"), properties='<w:jc w:val="end"/>')),
        (
            ".docx",
            paragraph(run("Fees"), field("PAGEREF a", "2")),
            paragraph(run("Fees"), field("PAGEREF a", "3")),
        ),
        (
            ".pdf",
            line("Fees are due."),
            "1 0 0 rg " + line("Fees are due.", 70) + "70 697 m 140 697 l S",
        ),
    ],
)
def test_the_look_is_form(changes, suffix, old, new):
    found = changes(*map(PACK.get(suffix, str), (old, new)), suffix)
    assert {change.kind for change in found.changes} == {"form"}


def test_what_cannot_matter_in_word(changes):
    split = run("Fees ") + '<w:proofErr w:type="spellStart"/>' + run("are due.")
    new = f'<w:p w:rsidR="00A1">{split}</w:p>'
    assert not changes(*map(word_of_xml, (paragraph(run("Fees are due.")), new)), ".docx").changes


def test_a_numbered_clause_that_moves_whole_is_a_move(changes):
    clauses = ["Fees. The buyer pays monthly.", "Law. Dutch law applies.", "Term. It ends in May."]
    old, new = (
        "\n\n".join(f"{number}. {clauses[at]}" for number, at in enumerate(order, 1))
        for order in ((0, 1, 2), (1, 2, 0))
    )
    assert {change.kind for change in changes(old, new, ".txt").changes} == {"move", "form"}


def test_a_picture_whose_name_has_an_accent(tmp_path):
    for name in ("old", "new"):
        (tmp_path / name).mkdir()
        (tmp_path / name / "plän.png").write_text(name)
        (tmp_path / name / "a.md").write_text("The plan: ![plan](plän.png)", "utf-8")
    assert (
        compare(pipeline("lite"), tmp_path / "old/a.md", tmp_path / "new/a.md").verdict == "unsure"
    )


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        (
            "",
            b"schemas.openxmlformats.org/wordprocessingml/2006",
            b"purl.oclc.org/ooxml/wordprocessingml",
        ),
        (
            "word/_rels/document.xml.rels",
            b'Target="https://example.com/0" TargetMode="External"',
            b'Target="../NULL"',
        ),
    ],
)
def test_word_files_as_other_programs_save_them(changes, name, old, new):
    file = word_of_xml(paragraph(run("Fees are due.")))
    with (
        zipfile.ZipFile(io.BytesIO(file)) as given,
        zipfile.ZipFile(other := io.BytesIO(), "w") as out,
    ):
        for part in given.namelist():
            data = given.read(part)
            out.writestr(part, data.replace(old, new) if part.startswith(name) else data)
    assert other.getvalue() != file and not changes(file, other.getvalue(), ".docx").changes


@pytest.mark.parametrize("name", ["LICENSE", "docs/diff.md", "docs/method.md", "README.md"])
def test_wrapping_is_no_change_in_meaning(changes, name):
    text = (ROOT / name).read_text("utf-8")
    parts = text.split("\n\n")
    is_prose = [name == "LICENSE" or (part[:1].isupper() and "\n" not in part) for part in parts]
    wrapped = [
        textwrap.fill(part, 57, break_long_words=False, break_on_hyphens=False) if flag else part
        for part, flag in zip(parts, is_prose, strict=True)
    ]
    suffix = ".txt" if name == "LICENSE" else ".md"
    assert not changes(text, text, suffix).changes
    assert changes(text, "\n\n".join(wrapped), suffix).verdict == "same"


@pytest.mark.skipif(not libreoffice.is_installed(), reason="needs LibreOffice and python3-uno")
def test_a_copy_that_libreoffice_saved_has_no_change_in_meaning(tmp_path):
    paths = [tmp_path / f"{seed}.docx" for seed in range(20)]
    for seed, path in enumerate(paths):
        blocks = document(random.Random(seed), INLINE["word"])
        path.write_bytes(as_word(blocks, header=paragraph(run("Draft")) * (seed % 2)))
    libreoffice.convert(paths, "docx", tmp_path / "again")
    found = [compare(pipeline("lite"), path, tmp_path / "again" / path.name) for path in paths]
    assert [[change for change in some.changes if change.verdict != "same"] for some in found] == [
        []
    ] * 20
