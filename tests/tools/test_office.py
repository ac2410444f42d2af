"""Word and PDF files, and tracked changes."""

import io
import json
import random
import tempfile
import zipfile
from pathlib import Path

import libreoffice
import pytest
from conftest import pipeline
from generated import write_versions
from hypothesis import given
from hypothesis import strategies as st
from samples import STORY

from spacy_align import compare
from spacy_align.files.documents import pdf, word_package
from spacy_align.files.documents.any_format import read_document
from spacy_align.files.documents.word_package import W
from spacy_align.tools.diff.redline import redline

docx = pytest.importorskip("docx")
SENTENCES = [source for source, _ in STORY]
NOTES = f"""<w:footnotes xmlns:w="{W.strip("{}")}"><w:footnote w:id="1"><w:p>
<w:r><w:footnoteRef/></w:r><w:r><w:t>%s</w:t></w:r></w:p></w:footnote></w:footnotes>"""


def word_file(blocks, header=None, footnote=None):
    """A block is a paragraph, in which stars enclose bold text, or a table's rows."""
    file = docx.Document()
    for block in blocks:
        if isinstance(block, str):
            paragraph = file.add_paragraph(style="Heading 1" if block.istitle() else None)
            for at, text in enumerate(block.split("*")):
                paragraph.add_run(text).bold = at % 2 == 1 or None
        else:
            for row, texts in zip(file.add_table(len(block), 2).rows, block, strict=True):
                row.cells[0].text, row.cells[1].text = texts
    if header:
        file.sections[0].header.paragraphs[0].text = header
    if footnote:
        kinds = docx.opc.constants
        name, xml = docx.opc.packuri.PackURI("/word/footnotes.xml"), (NOTES % footnote).encode()
        part = docx.opc.part.Part(name, kinds.CONTENT_TYPE.WML_FOOTNOTES, xml, file.part.package)
        file.part.relate_to(part, kinds.RELATIONSHIP_TYPE.FOOTNOTES)
        mark = docx.oxml.OxmlElement("w:footnoteReference", {W + "id": "1"})
        file.paragraphs[0].add_run()._r.append(mark)
    file.save(buffer := io.BytesIO())
    return buffer.getvalue()


OLD = word_file(
    [
        "The Lease",
        "The *tenant shall* pay for big repairs.",
        *SENTENCES[:4],
        [("Rent", "500 euros"), ("Garden shed with tools", "Free in summer"), ("Deposit", "None")],
        f"{SENTENCES[4]} {SENTENCES[5]}",
        SENTENCES[6],
    ],
    header="Draft of 3 June",
    footnote="Repairs are due within 14 days.",
)
NEW = word_file(
    [
        "The Lease",
        "The *tenant may* pay for repairs.",
        *SENTENCES[2:4],
        SENTENCES[0],
        [("Rent", "600 euros"), ("Deposit", "None"), ("Parking space outside", "Ask our agent")],
        *SENTENCES[4:6],
    ],
    header="Draft of 9 June",
    footnote="Repairs are due within 30 days.",
)


def text_of(data, reject=False):
    """Rejecting is accepting, with the two marks exchanged."""
    if reject:
        with (
            zipfile.ZipFile(io.BytesIO(data)) as old,
            zipfile.ZipFile(new := io.BytesIO(), "w") as out,
        ):
            for name in old.namelist():
                xml = old.read(name).replace(b"w:delText", b"w:t")
                for end in (b" ", b">"):
                    for a, b in ((b"w:ins", b"w:?"), (b"w:del", b"w:ins"), (b"w:?", b"w:del")):
                        xml = xml.replace(a + end, b + end)
                out.writestr(name, xml)
        data = new.getvalue()
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder) / "file.docx").write_bytes(data)
        document = read_document(path)
    return document.text


@pytest.fixture
def files(tmp_path):
    (tmp_path / "old.docx").write_bytes(OLD)
    (tmp_path / "new.docx").write_bytes(NEW)


def test_body_tables_footnotes_and_headers_are_compared(run, files):
    found = json.loads(
        run("diff", "old.docx", "new.docx", "-f", "json", "--only", "value,modality")
    )
    texts = [one["new"]["text"].split()[0] for one in found["changes"]]
    assert texts == ["may", "600", "30", "9"] and found["new"]["unit"] == "paragraph"


def test_a_redline_holds_both_texts_and_the_new_formatting(run, files, tmp_path):
    run("diff", "old.docx", "new.docx", "-o", "redline.docx")
    data = (tmp_path / "redline.docx").read_bytes()
    assert text_of(data) == text_of(NEW) and text_of(data, reject=True) == text_of(OLD)
    file = docx.Document(io.BytesIO(data))
    bold = file.paragraphs[1]._p.xpath(".//w:r[w:rPr/w:b]/w:t/text()")
    assert file.paragraphs[0].style.name == "Heading 1" and "".join(bold) == "tenant may"
    assert any("degree of certainty" in comment.text for comment in file.comments)
    for mark in file.element.xpath("//*[starts-with(local-name(), 'comment')]"):
        mark.getparent().remove(mark)
    file.save("without-comments.docx")
    # The file itself still differs, by the tracked changes and the part for comments.
    assert run("diff", "without-comments.docx", "new.docx").splitlines() == [
        "1 change. None was found to alter the meaning.",
        "Form: 1 (styles and settings 1).",
    ]
    assert "not compared: earlier tracked changes" in run.stderr


BLOCKS = st.lists(
    st.lists(st.sampled_from([*SENTENCES[:4], "*Yes*", "no\tmore", " ", "5"]), max_size=3).map(
        " ".join
    ),
    max_size=4,
)


@given(BLOCKS, BLOCKS)
def test_any_redline_gives_both_texts_back(old, new):
    both = word_file(old), word_file(new)
    with tempfile.TemporaryDirectory() as folder:
        paths = [Path(folder) / name for name in ("old.docx", "new.docx")]
        for path, data in zip(paths, both, strict=True):
            path.write_bytes(data)
        data = redline(compare(pipeline("lite"), *paths), paths)
    assert [text_of(data, reject=True), text_of(data)] == list(map(text_of, both))


@pytest.mark.skipif(not libreoffice.is_installed(), reason="needs LibreOffice and python3-uno")
def test_libreoffice_accepts_and_rejects(files, tmp_path):
    pairs = [[tmp_path / "old.docx", tmp_path / "new.docx"]]
    pairs += [write_versions(tmp_path, n, random.Random(n), "redline", 3) for n in range(10)]
    jobs = []
    for at, paths in enumerate(pairs):
        path = tmp_path / f"redline{at}.docx"
        path.write_bytes(redline(compare(pipeline("lite"), *paths), paths))
        jobs += [(path, "Reject"), (paths[0], "Accept"), (path, "Accept"), (paths[1], "Accept")]
    found = libreoffice.shown(jobs, tmp_path)
    assert found[::2] == found[1::2] and found[0] != found[2]


def test_a_redline_of_plain_texts(run, tmp_path):
    (tmp_path / "old.md").write_text("# Fees\n\nThe fee is\n5 euros.")
    (tmp_path / "new.md").write_text("# Fees\n\nThe fee\nis 6 euros.")
    run("diff", "old.md", "new.md", "-o", "redline.docx", "-m", "lite")
    data = (tmp_path / "redline.docx").read_bytes()
    assert text_of(data, reject=True) == "# Fees\u2029The fee is 5 euros."
    assert len(list(docx.Document(io.BytesIO(data)).element.iter(W + "ins"))) == 1


def write_pdf(path, lines, each, **options):
    canvas = pytest.importorskip("reportlab.pdfgen.canvas").Canvas(str(path), **options)
    for number, start in enumerate(range(0, len(lines), each), 1):
        for at, line in enumerate(["Town report", *lines[start : start + each], f"Page {number}"]):
            canvas.drawString(50, 800 - 20 * at, line)
        canvas.showPage()
    canvas.rect(0, 0, 9, 9)
    canvas.save()


def test_page_breaks_of_a_pdf_are_no_changes(run, tmp_path):
    write_pdf(tmp_path / "old.pdf", SENTENCES, 6)
    write_pdf(
        tmp_path / "new.pdf", [sentence.replace("swans", "ducks") for sentence in SENTENCES], 7
    )
    (change,) = json.loads(run("diff", "old.pdf", "new.pdf", "-f", "json"))["changes"]
    assert (change["new"]["text"], change["new"]["at"]) == ("ducks", 3)
    assert not run.stderr


def test_files_that_cannot_be_read(run, tmp_path, files, monkeypatch):
    write_pdf(tmp_path / "scan.pdf", [], 1)
    write_pdf(tmp_path / "locked.pdf", SENTENCES, 9, encrypt="secret")
    write_pdf(tmp_path / "big.pdf", SENTENCES, 9)
    (tmp_path / "cut.pdf").write_bytes((tmp_path / "big.pdf").read_bytes()[:300])
    (tmp_path / "cut.docx").write_bytes(OLD[:3000])
    (tmp_path / "locked.docx").write_bytes(b"\xd0\xcf\x11\xe0" + bytes(600))
    monkeypatch.setattr(pdf, "MAX_ITEMS", 1000)
    monkeypatch.setattr(word_package, "MAX_UNPACKED", 1000)
    causes = {"scan.pdf": "OCR", "big.pdf": "limit", "old.docx": "limit", "old.rtf": "Save it as"}
    for kind in ("pdf", "docx"):
        causes |= {f"locked.{kind}": "encrypted", f"cut.{kind}": "damaged", f"no.{kind}": "path"}
    for name, cause in causes.items():
        error = run("diff", name, name, fails=True)
        assert error.startswith(f"Error: {name}: ") and cause in error
