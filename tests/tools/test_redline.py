"""A redline can be sent on: it is valid, whole, and holds nothing private of the old file."""

import io
import random
import re
import zipfile

import libreoffice
import pytest
from conftest import pipeline
from generated import write_versions
from test_office import text_of

from spacy_align import compare
from spacy_align.files.documents.word_package import W
from spacy_align.tools.diff.redline import redline

docx = pytest.importorskip("docx")
etree = pytest.importorskip("lxml.etree")
MC = "http://schemas.openxmlformats.org/markup-compatibility/2006"
NAMESPACES = f"""xmlns:w="{W.strip("{}")}" xmlns:mc="{MC}" xmlns:v="urn:schemas-microsoft-com:vml"
xmlns:m="http://schemas.openxmlformats.org/officeDocument/2006/math" """


def run_of(text, properties=""):
    return f'<w:r><w:rPr>{properties}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def paragraph(*content, properties=""):
    runs = (one if one.startswith("<") else run_of(one) for one in content)
    return f"<w:p><w:pPr>{properties}</w:pPr>{''.join(runs)}</w:p>"


def mark(kind):
    return f'<w:r><w:fldChar w:fldCharType="{kind}"/></w:r>'


def contents(*titles, switch="h"):
    head = f"{mark('begin')}<w:r><w:instrText>TOC \\{switch}</w:instrText></w:r>{mark('separate')}"
    entries = (paragraph(*[head] * (not at), title) for at, title in enumerate(titles))
    return "".join(entries) + paragraph(mark("end"))


def text_box(text):
    box = f"<w:txbxContent>{paragraph(text)}</w:txbxContent>"
    return f"<w:r><w:pict><v:shape><v:textbox>{box}</v:textbox></v:shape></w:pict></w:r>"


FIRST, LAST = paragraph("The tenant pays the rent monthly."), paragraph("English law governs.")
LANDSCAPE = '<w:sectPr><w:pgSz w:w="16838" w:h="11906" w:orient="landscape"/></w:sectPr>'
CONTROL = f"<w:sdt><w:sdtPr/><w:sdtContent>{run_of('Ann Example')}</w:sdtContent></w:sdt>"
SIMPLE = '<w:fldSimple w:instr="DOCPROPERTY {}">' + run_of("{}") + "</w:fldSimple>"
BOOKMARK = '<w:bookmarkStart w:id="1" w:name="garden"/>{}<w:bookmarkEnd w:id="1"/>'
CHOICE = """<w:r><mc:AlternateContent><mc:Choice Requires="cx1"><w:drawing/></mc:Choice>
</mc:AlternateContent></w:r>"""
CASES = {
    "first entry": (contents("Terms", "Fees", "Ending"), contents("Fees", "Ending")),
    "no contents": (contents("Terms", "Fees"), ""),
    "other contents": (contents("Terms", "Fees"), contents("Terms", "Fees", switch="z")),
    "equation": (paragraph("<m:oMath><m:r><m:t>x=2y</m:t></m:r></m:oMath>"), ""),
    "simple field": tuple(paragraph("See clause ", SIMPLE.format(*one)) for one in ("a4", "b7")),
    "control": (paragraph("Signed by ", CONTROL), paragraph("Signed by ")),
    "section": (paragraph("An annex in landscape.", properties=LANDSCAPE), ""),
    "break alone": (paragraph("An annex.", properties=LANDSCAPE), paragraph("An annex.")),
    "namespace": (paragraph("A chart", CHOICE), ""),
}


def save(path, body, edit=lambda file: None):
    file = docx.Document()
    file.element.body[:0] = docx.oxml.parse_xml(f"<w:body {NAMESPACES}>{body}</w:body>")
    if "cx1" in body:
        etree.cleanup_namespaces(file.element, {"cx1": "urn:charts"}, [*file.element.nsmap, "cx1"])
    edit(file)
    file.save(path)
    return path


def redline_of(paths):
    return redline(compare(pipeline("lite"), *paths), paths)


def parts(data):
    archive = zipfile.ZipFile(io.BytesIO(data))
    return {name: archive.read(name) for name in archive.namelist()}


def resolved(data, undone):
    """Return the main part once the changes of one kind, `ins` or `del`, are undone."""
    root = etree.fromstring(parts(data)["word/document.xml"])
    for start in list(root.iter(f"{W}customXml{undone.title()}RangeStart")):
        if start.getnext() is not None and start.getnext().tag == W + "sdt":
            start.getnext().tag = "gone"
    for change in list(root.iter(W + undone)):
        if change.getparent().tag == W + "rPr":  # a paragraph's end, with any section's
            etree.strip_elements(change.getparent().getparent(), W + "sectPr")
        change.getparent().remove(change)
    return root


def structure(root):
    """Count the fields, equations, controls and sections."""
    kinds = "fldSimple", "sdt", "sectPr", "oMath"
    counts = [len(root.xpath(f"//*[local-name()='{kind}']")) for kind in kinds]
    return counts[0] + len(root.findall(f".//{W}fldChar[@{W}fldCharType='begin']")), *counts[1:]


def assert_valid(data):
    for root in (resolved(data, undone) for undone in ("neither", "ins", "del")):
        marks = "".join(one.get(W + "fldCharType")[0] for one in root.iter(W + "fldChar"))
        while marks != (shorter := re.sub("bs?e", "", marks)):
            marks = shorter
        assert not marks
    for name, xml in parts(data).items():
        for element in etree.fromstring(xml).iter("*") if name.endswith(".xml") else ():
            named = f"{element.get('Requires', '')} {element.get(f'{{{MC}}}Ignorable', '')}"
            assert set(named.split()) <= set(element.nsmap), name
            is_deleted = next(element.iterancestors(W + "del"), None) is not None
            assert is_deleted or element.tag not in (W + "delText", W + "delInstrText")


def both_ways(folder):
    for at, bodies in enumerate(CASES.values()):
        paths = [
            save(folder / f"{at}-{n}.docx", FIRST + one + LAST) for n, one in enumerate(bodies)
        ]
        yield from (paths, paths[::-1])


def test_fields_equations_and_sections_survive_both_ways(tmp_path):
    for paths in both_ways(tmp_path):
        assert_valid(data := redline_of(paths))
        for path, undone in zip(paths, ("ins", "del"), strict=True):
            assert structure(resolved(data, undone)) == structure(
                resolved(path.read_bytes(), "none")
            )
            assert text_of(data, reject=undone == "ins") == text_of(path.read_bytes()), paths


@pytest.mark.parametrize("seed", range(20))
def test_generated_redlines_are_valid(tmp_path, seed):
    assert_valid(redline_of(write_versions(tmp_path, seed, random.Random(seed), "redline", 3)))


@pytest.mark.skipif(not libreoffice.is_installed(), reason="needs LibreOffice and python3-uno")
def test_libreoffice_gives_both_versions_words(tmp_path):
    jobs = []
    for at, paths in enumerate(both_ways(tmp_path)):
        (path := tmp_path / f"redline{at}.docx").write_bytes(redline_of(paths))
        jobs += [(path, "Reject"), (paths[0], "Accept"), (path, "Accept"), (paths[1], "Accept")]
    words = [" ".join(blocks).split() for blocks in libreoffice.shown(jobs, tmp_path)]
    assert words[::2] == words[1::2]


def test_a_deleted_item_keeps_its_list_its_style_and_its_bookmark(tmp_path):
    def define(file):
        file.styles.add_style("Duty", docx.enum.style.WD_STYLE_TYPE.PARAGRAPH)
        numbering = file.part.numbering_part.element
        numbering.find(f"{W}num[@{W}numId='5']").set(W + "numId", "77")

    properties = '<w:pStyle w:val="Duty"/><w:numPr><w:numId w:val="77"/></w:numPr>'
    item = paragraph(BOOKMARK.format(run_of("Keep the garden tidy.")), properties=properties)
    old = save(tmp_path / "old.docx", FIRST + item + LAST, define)
    data = redline_of([old, save(tmp_path / "new.docx", FIRST + LAST)])
    assert "1. Keep the garden" in text_of(data, reject=True) == text_of(old.read_bytes())
    assert b'w:name="garden"' in parts(data)["word/document.xml"]
    assert b'w:styleId="Duty"' in parts(data)["word/styles.xml"]


def test_a_comment_on_a_text_box_is_at_the_box(tmp_path):
    boxes = (paragraph("Note", text_box(f"It is due in {days} days.")) for days in (14, 30))
    paths = [save(tmp_path / f"{at}.docx", FIRST + box + LAST) for at, box in enumerate(boxes)]
    (reference,) = resolved(redline_of(paths), "del").iter(W + "commentReference")
    assert next(next(reference.iterancestors(W + "p")).iter(W + "t")).text == "Note"


def assert_keeps_secrets(data):
    assert not [name for name, xml in parts(data).items() if b"SECRET" in xml]
    return " ".join(comment.text for comment in docx.Document(io.BytesIO(data)).comments)


def test_old_comments_and_hidden_text_stay_private(run, tmp_path):
    def comment(file):
        file.add_comment(file.paragraphs[0].runs[0], "SECRET we can go to 700", "SECRET author")
        file.add_comment(file.paragraphs[1].runs[0], "SECRET drop this")
        file.styles["Strong"].font.hidden = True

    hidden, styled = (
        run_of(" SECRET 650", "<w:vanish/>"),
        run_of("SECRET", '<w:rStyle w:val="Strong"/>'),
    )
    body = paragraph("The price is 900 pounds.", hidden) + paragraph("Delivery is free.", styled)
    save(tmp_path / "old.docx", body + LAST, comment)
    save(tmp_path / "new.docx", paragraph("The price is 950 pounds.") + LAST)
    run("diff", "old.docx", "new.docx", "-o", "out.docx", "-m", "lite", "--author", "Legal team")
    comments = assert_keeps_secrets(data := (tmp_path / "out.docx").read_bytes())
    assert "the comment is gone" in comments and "the hidden text is gone" in comments
    assert set(re.findall(rb'w:author="(.*?)"', b"".join(parts(data).values()))) == {b"Legal team"}
    assert "Only a redline" in run("diff", "old.docx", "new.docx", "--author", "A", fails=True)


def test_nor_do_those_of_a_pdf_or_of_markdown_get_out(tmp_path):
    canvas = pytest.importorskip("reportlab.pdfgen.canvas")
    pdf = canvas.Canvas(str(tmp_path / "old.pdf"))
    pdf.drawString(60, 700, "The price is 900 pounds.")
    pdf.textAnnotation("SECRET we can go to 700", (60, 600, 80, 620))
    pdf.setFillColorRGB(1, 1, 1)
    pdf.drawString(60, 680, "SECRET")
    pdf.save()
    (tmp_path / "old.md").write_text("The price is 900 pounds. <!-- SECRET -->\n\n<!-- SECRET -->")
    (tmp_path / "new.md").write_text("The price is 950 pounds.")
    for old in ("old.pdf", "old.md"):
        assert "900" in assert_keeps_secrets(redline_of([tmp_path / old, tmp_path / "new.md"]))
