"""Made-up documents, edits to them, and the same as Word, Markdown and PDF files."""

import io
import zipfile
from copy import deepcopy
from xml.sax.saxutils import escape

from samples import STORY

SENTENCES = [source for source, _ in STORY]
WORDS = ["rent", "garden", "north", "400", "yearly", "not", "tenant", "café"]
_MAIN = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
_RELATIONS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
_PACKAGE = "http://schemas.openxmlformats.org/package/2006"
_NAMESPACES = f'xmlns:w="{_MAIN}" xmlns:r="{_RELATIONS}"'
_REVIEWER = 'w:id="7" w:author="Reviewer" w:date="2026-01-05T09:00:00Z"'
INLINE = {
    "word": ["bold", "link", "note", "field", "control", "box", "hidden", "struck", "tracked"],
    "markdown": ["bold", "link", "struck"],
    "pdf": ["bold", "link", "form", "annotation"],
}
# LibreOffice never tracks the insertion of an old-style check box, so it cannot judge one.
INLINE["redline"] = [kind for kind in INLINE["word"] if kind != "box"]

# A document is a list of blocks. A block is a table, which is a list of rows of strings, or a dict
# with a `style` and `parts`. A part is a list of its kind, its text and a detail.


def _part(chance, kinds):
    return [chance.choice(kinds), " ".join(chance.sample(WORDS, 2)), chance.randrange(2)]


def paragraph(chance, kinds):
    parts = [["text", chance.choice(SENTENCES), 0]]
    for _ in range(chance.randrange(3)):
        parts += [_part(chance, kinds), ["text", chance.choice(SENTENCES), 0]][
            : chance.randint(1, 2)
        ]
    return {"style": chance.choice(["", "", "item", "heading"]), "parts": parts}


def table(chance):
    columns = chance.randint(2, 3)
    head = chance.sample(["Item", "Buyer", "Seller", "Price"], columns)
    names = chance.sample(["Chair", "Desk", "Lamp", "Shelf"], chance.randint(1, 3))
    return [head, *([name, *chance.sample(["", *WORDS], columns - 1)] for name in names)]


def document(chance, kinds):
    blocks = []
    for _ in range(chance.randint(2, 5)):
        blocks += [paragraph(chance, kinds)] + [table(chance)] * (chance.random() < 0.3)
    return [*blocks, paragraph(chance, kinds)]


def _edit_table(rows, chance):
    row, column = chance.randrange(1, len(rows)), chance.randrange(1, len(rows[0]))
    choice = chance.choice(["cell", "swap", "add row", "drop row", "add column", "drop column"])
    if choice == "cell":
        rows[row][column] += " extra"
    elif choice == "swap" and column > 1:
        rows[row][column - 1 : column + 1] = rows[row][column - 1 : column + 1][::-1]
    elif choice == "add row":
        rows.insert(row, ["Stool", *["7"] * (len(rows[0]) - 1)])
    elif choice == "drop row" and len(rows) > 2:
        del rows[row]
    elif choice == "drop column" and len(rows[0]) > 2:
        for cells in rows:
            del cells[column]
    else:
        for at, cells in enumerate(rows):
            cells.insert(column, f"new{at}")


def _edit_paragraph(blocks, at, chance, kinds):
    parts = blocks[at]["parts"]
    part = chance.choice(parts)
    words, choice = (
        part[1].split(),
        chance.choice(["word", "word", "detail", "kind", "part", "split"]),
    )
    if choice == "detail" and part[0] in ("link", "box", "field"):
        part[2] = 1 - part[2]
    elif choice == "kind" and part[0] == "text" and len(parts) > 1:
        part[0] = chance.choice([kind for kind in ("bold", "struck", "hidden") if kind in kinds])
    elif choice == "part":
        parts.insert(
            chance.randint(1, len(parts)), _part(chance, [k for k in kinds if k != "hidden"])
        )
    elif choice == "split" and len(parts) > 1 and parts[-1][0] == "text" and "form" not in kinds:
        blocks.insert(at + 1, {"style": "", "parts": [parts.pop()]})
    elif part[0] == "box":
        part[2] = 1 - part[2]
    else:
        place = chance.randrange(len(words))
        words[place : place + chance.randrange(2)] = ["purple"] * (
            chance.random() < 0.7 or len(words) < 3
        )
        part[1] = " ".join(words) if " ".join(words) != part[1] else f"{part[1]} purple"


def edited(blocks, chance, kinds, blanks=False):
    """Return a copy with one visible edit. With `blanks`, that may be a new blank paragraph."""
    blocks = deepcopy(blocks)
    at, choice = chance.randrange(len(blocks)), chance.random()
    is_between_tables = any(isinstance(block, list) for block in blocks[max(at - 1, 0) : at + 2])
    if isinstance(blocks[at], list):
        _edit_table(blocks[at], chance) if choice < 0.85 else blocks.pop(at)
    elif choice < 0.1:
        blocks.insert(at + chance.randrange(2), paragraph(chance, kinds))
    elif choice < 0.2 and len(blocks) > 1 and not is_between_tables:
        del blocks[at]
    elif choice < 0.25 and not is_between_tables:
        blocks.insert(at, table(chance))
    elif (choice < 0.35 and blanks) or not blocks[at]["parts"]:
        blocks.insert(at + chance.randrange(2), {"style": "", "parts": []})
    else:
        _edit_paragraph(blocks, at, chance, kinds)
    return blocks


def run(text, properties=""):
    return f'<w:r><w:rPr>{properties}</w:rPr><w:t xml:space="preserve">{escape(text)}</w:t></w:r>'


def field(instruction, result="", data=""):
    marks = [f'<w:r><w:fldChar w:fldCharType="{name}">' for name in ("begin", "separate", "end")]
    end = "</w:fldChar></w:r>"
    code = f'<w:r><w:instrText xml:space="preserve"> {instruction} </w:instrText></w:r>'
    return (
        marks[0]
        + data
        + end
        + code
        + (marks[1] + end + run(result)) * bool(result)
        + marks[2]
        + end
    )


def _word_part(kind, text, detail, notes):
    properties = {"bold": "<w:b/>", "hidden": "<w:vanish/>", "struck": "<w:strike/>"}
    if kind == "note":
        notes.append(text)
        return f'<w:r><w:rPr><w:vertAlign w:val="superscript"/></w:rPr><w:footnoteReference w:id="{len(notes)}"/></w:r>'
    box = (
        f'<w:ffData><w:checkBox><w:sizeAuto/><w:checked w:val="{detail}"/></w:checkBox></w:ffData>'
    )
    control = f"<w:sdt><w:sdtPr><w:text/></w:sdtPr><w:sdtContent>{run(text)}</w:sdtContent></w:sdt>"
    deleted = f"<w:del {_REVIEWER}><w:r><w:delText>once</w:delText></w:r></w:del>"
    return {
        "link": f'<w:hyperlink r:id="link{detail}">{run(text)}</w:hyperlink>',
        "field": field(f"REF mark{detail}", f"{text} {detail}"),
        "box": field("FORMCHECKBOX", data=box),
        "control": control,
        "tracked": f"{deleted}<w:ins {_REVIEWER}>{run(text)}</w:ins>",
    }.get(kind, run(text, properties.get(kind, "")))


def word_block(block, notes):
    if isinstance(block, list):
        cells = [
            [
                f'<w:tc><w:tcPr><w:tcW w:w="2000" w:type="dxa"/></w:tcPr><w:p>{run(text) * bool(text)}</w:p></w:tc>'
                for text in row
            ]
            for row in block
        ]
        grid = '<w:gridCol w:w="2000"/>' * len(block[0])
        rows = "".join(f"<w:tr>{''.join(row)}</w:tr>" for row in cells)
        return f"<w:tbl><w:tblPr/><w:tblGrid>{grid}</w:tblGrid>{rows}</w:tbl>"
    style = {
        "item": '<w:numPr><w:ilvl w:val="0"/><w:numId w:val="1"/></w:numPr>',
        "heading": '<w:outlineLvl w:val="0"/>',
    }
    parts = [
        run(" ") * (at > 0 and part[0] != "note") + _word_part(*part, notes)
        for at, part in enumerate(block["parts"])
    ]
    return f"<w:p><w:pPr>{style.get(block['style'], '')}</w:pPr>{''.join(parts)}</w:p>"


def word_of_xml(body, notes=(), header=None, footer=None, image=None):
    """Pack the XML of a body, a header and a footer, and the texts of footnotes, as a .docx."""
    levels = "".join(
        f'<w:lvl w:ilvl="{at}"><w:start w:val="1"/><w:numFmt w:val="{style}"/><w:lvlText w:val="{text}"/></w:lvl>'
        for at, (style, text) in enumerate(
            [("decimal", "%1."), ("decimal", "%1.%2"), ("lowerLetter", "(%3)")]
        )
    )
    parts = {
        "numbering": (
            "numbering",
            f'<w:abstractNum w:abstractNumId="0">{levels}</w:abstractNum><w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num>',
        )
    }
    if notes:
        xml = '<w:footnote w:type="separator" w:id="-1"><w:p/></w:footnote><w:footnote w:type="continuationSeparator" w:id="0"><w:p/></w:footnote>'
        for at, text in enumerate(notes, 1):
            xml += f'<w:footnote w:id="{at}"><w:p><w:r><w:footnoteRef/></w:r>{run(text)}</w:p></w:footnote>'
        parts["footnotes"] = "footnotes", xml
    margins = {"header": ("hdr", header), "footer": ("ftr", footer)}
    margins = {name: part for name, part in margins.items() if part[1]}
    parts |= margins
    references = "".join(f'<w:{name}Reference w:type="default" r:id="{name}"/>' for name in margins)
    relations = [f'Id="{name}" Type="{_RELATIONS}/{name}" Target="{name}.xml"' for name in parts]
    relations += [
        f'Id="link{at}" Type="{_RELATIONS}/hyperlink" Target="https://example.com/{at}" TargetMode="External"'
        for at in (0, 1)
    ]
    relations += [f'Id="image" Type="{_RELATIONS}/image" Target="image.png"'] * bool(image)
    parts["document"] = "document", f"<w:body>{body}<w:sectPr>{references}</w:sectPr></w:body>"
    types = '<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
    types += '<Default Extension="png" ContentType="image/png"/>'
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for name, (tag, xml) in parts.items():
            archive.writestr(f"word/{name}.xml", f"<w:{tag} {_NAMESPACES}>{xml}</w:{tag}>")
            kind = name + ".main" * (name == "document")
            types += f'<Override PartName="/word/{name}.xml" ContentType="application/vnd.openxmlformats-officedocument.wordprocessingml.{kind}+xml"/>'
        main = [f'Id="main" Type="{_RELATIONS}/officeDocument" Target="word/document.xml"']
        for name, some in (("_rels/.rels", main), ("word/_rels/document.xml.rels", relations)):
            listed = "".join(f"<Relationship {one}/>" for one in some)
            archive.writestr(
                name, f'<Relationships xmlns="{_PACKAGE}/relationships">{listed}</Relationships>'
            )
        archive.writestr(
            "[Content_Types].xml", f'<Types xmlns="{_PACKAGE}/content-types">{types}</Types>'
        )
        if image:
            archive.writestr("word/image.png", image)
    return buffer.getvalue()


def as_word(blocks, **others):
    notes = []
    return word_of_xml("".join(word_block(block, notes) for block in blocks), notes, **others)


def as_markdown(blocks):
    forms = {"bold": "**{}**", "struck": "~~{}~~", "link": "[{}](https://example.com/{})"}
    lines = []
    for block in blocks:
        if isinstance(block, list):
            rows = [block[0], ["---"] * len(block[0]), *block[1:]]
            lines.append("\n".join(f"| {' | '.join(row)} |" for row in rows))
        else:
            text = " ".join(forms.get(kind, "{}").format(*rest) for kind, *rest in block["parts"])
            lines.append({"item": "1. ", "heading": "## "}.get(block["style"], "") + text)
    return ("\n\n".join(lines) + "\n").encode()


def as_pdf(blocks):
    from reportlab.pdfgen.canvas import Canvas

    canvas, top = Canvas(buffer := io.BytesIO()), 800
    for block in blocks:
        lines = block if isinstance(block, list) else block["parts"]
        for line in lines:
            if (top := top - 24) < 60:
                canvas.showPage()
                top = 776
            kind, area = line[0], (50, top, 250, top + 14)
            canvas.setFont("Helvetica-Bold" if kind == "bold" else "Helvetica", 9)
            if isinstance(block, list):
                for column, text in enumerate(line):
                    canvas.drawString(50 + 100 * column, top, text)
            elif kind == "form":
                canvas.acroForm.textfield(
                    name="value", value=line[1].replace("é", "e"), x=50, y=top, height=14
                )
            elif kind == "annotation":
                canvas.freeTextAnnotation(line[1], "/Helv 9 Tf", area)
            else:
                canvas.drawString(50, top, line[1])
                if kind == "link":
                    canvas.linkURL(f"https://example.com/{line[2]}", area)
    canvas.save()
    return buffer.getvalue()


FORMATS = {"word": (".docx", as_word), "markdown": (".md", as_markdown), "pdf": (".pdf", as_pdf)}


def write_versions(folder, name, chance, format, edits=1):
    """Write a document and an edited copy. Return their paths."""
    kinds, (suffix, write) = INLINE[format], FORMATS.get(format, FORMATS["word"])
    versions = [document(chance, kinds)] * 2
    for _ in range(edits):
        versions[1] = edited(versions[1], chance, kinds, blanks=edits > 1)
    paths = [folder / f"{name}.{side}{suffix}" for side in ("old", "new")]
    for path, blocks in zip(paths, versions, strict=True):
        path.write_bytes(write(blocks))
    return paths
