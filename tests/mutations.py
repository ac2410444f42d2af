"""Change one character of Markdown, one element or attribute of Word, or one operator of a PDF.

Whether a change can matter is decided here, without the readers' code or lists.
"""

import io
import re
import zipfile

import generated
from generated import INLINE, as_markdown, document, field, run

MORE_MARKDOWN = """
> A quoted line that
> goes on, with `code` and a \\* star &amp; more.

- [ ] Keys are *kept*
  - in the <b>hall</b>, 10<sup>2</sup> of them
- See [the plan][plan] and ![a map](map.png "North")

[plan]: https://example.com/plan
[Deadline]: 2026-03-01

```python
if late:
    pay(5)
```

<!-- a note -->
***
"""
_PICTURE = """<w:r><w:drawing><wp:inline xmlns:wp="urn:wp"><wp:extent cx="9000" cy="9000"/>
<a:blip xmlns:a="urn:a" r:embed="image"/></wp:inline></w:drawing></w:r>"""
MORE_WORD = f"""<w:p><w:pPr><w:jc w:val="center"/><w:spacing w:after="120"/></w:pPr>
<w:bookmarkStart w:id="1" w:name="fees"/>{run("Fees of 10", '<w:color w:val="336699"/>')}
{run("2", '<w:vertAlign w:val="superscript"/>')}<w:bookmarkEnd w:id="1"/><w:r><w:tab/></w:r>
<w:hyperlink w:anchor="fees">{run("are due")}</w:hyperlink>{field("PAGEREF fees", "2")}{_PICTURE}
</w:p><w:p/><w:p><w:pPr><w:sectPr><w:pgSz w:w="11906" w:h="16838"/></w:sectPr></w:pPr></w:p>"""


def markdown(chance):
    """Return a file and its changed copy, or None if only its wrapping or line ends differ."""
    old = as_markdown(document(chance, INLINE["markdown"])[:2]).decode() + MORE_MARKDOWN
    at, letter = chance.randrange(len(old)), chance.choice("ax7 .,*_-+#|[]()<>`\\~:!\n")
    new = old[:at] + chance.choice(["", letter]) + old[at + chance.randrange(2) :]
    unwrapped = [re.sub(r"(?<=[^\s>])\s*\n>(?= *\w)", " ", text).split() for text in (old, new)]
    return None if unwrapped[0] == unwrapped[1] else (old.encode(), new.encode())


def _edit_xml(root, chance):
    """Change one element or attribute. Return False if that cannot matter."""
    element = chance.choice(list(root.iter())[1:])
    name, parent = element.tag.rpartition("}")[2], element.getparent()
    if element.attrib and chance.random() < 0.6:
        key = chance.choice(sorted(element.attrib))
        value = element.get(key)
        element.set(key, str(int(value) + 1) if value.isdecimal() else value + "x")
        return key.rpartition("}")[2] not in ("id", "space")
    is_empty = not (element.attrib or len(element) or element.text)
    if name == "body" or name == "bookmarkEnd" or (is_empty and name in ("rPr", "pPr")):
        return False
    if chance.random() < 0.5:
        parent.remove(element)
    else:
        new = parent.makeelement(element.tag.replace(name, chance.choice(["i", "br", "novel"])))
        parent.insert(parent.index(element), new)
    return True


def word(chance):
    from lxml import etree

    notes, blocks = [], document(chance, INLINE["word"])[:3]
    body = "".join(generated.word_block(block, notes) for block in blocks) + MORE_WORD
    header = f"<w:p>{run('Draft')}</w:p>"
    old = generated.word_of_xml(body, notes, header=header, image=b"picture")
    with (
        zipfile.ZipFile(io.BytesIO(old)) as given,
        zipfile.ZipFile(new := io.BytesIO(), "w") as out,
    ):
        parts = [name for name in given.namelist() if re.fullmatch(r"word/\w+\.xml", name)]
        chosen = chance.choice([*parts, *["word/document.xml"] * 9])
        root = etree.fromstring(given.read(chosen))
        can_matter = _edit_xml(root, chance)
        for name in given.namelist():
            out.writestr(name, etree.tostring(root) if name == chosen else given.read(name))
    return (old, new.getvalue()) if can_matter else None


OPERATORS = """q|0.2 0.4 0.9 rg|300 600 40 90 re|f|0.9 0.1 0.1 RG|2 w|[4 2] 0 d|60 500 m|90 470 l|
150 560 l|S|Q|q|0.9 g|45 690 300 22 re|f|Q|0.5 w|45 688 m|345 688 l|S|BT|/F1 11 Tf|50 696 Td|
(Duty) Tj|120 0 Td|(Tenant) Tj|120 0 Td|(Owner) Tj|-240 -22 Td|(Roof) Tj|240 0 Td|(X) Tj|ET|BT|
/F2 10 Tf|14 TL|0.1 Tc|50 760 Td|(Pets are not allowed in the mill.) Tj|T*|0.3 g|(Rent is 40) Tj|
4 Ts|( euros.) Tj|ET|q|30 0 0 30 400 400 cm|BI /W 2 /H 2 /BPC 8 /CS /G ID a0z9 EI|Q"""


def pdf_of(*pages):
    """Pack the content stream of each page as a PDF, with Helvetica and Times as F1 and F2."""
    fonts = "".join(
        f"/F{number} <</Type/Font /Subtype/Type1 /BaseFont/{name}>>"
        for number, name in ((1, "Helvetica"), (2, "Times-Roman"))
    )
    kids = " ".join(f"{3 + 2 * at} 0 R" for at in range(len(pages)))
    objects = [
        "<</Type/Catalog /Pages 2 0 R>>",
        f"<</Type/Pages /Kids[{kids}] /Count {len(pages)}>>",
    ]
    for content in pages:
        resources = f"/Resources <</Font <<{fonts}>> >> /Contents {len(objects) + 2} 0 R"
        objects.append(f"<</Type/Page /Parent 2 0 R /MediaBox[0 0 595 842] {resources}>>")
        objects.append(f"<</Length {len(content)}>>\nstream\n{content}\nendstream")
    text, table = "%PDF-1.4\n", "0000000000 65535 f \n"
    for number, content in enumerate(objects, 1):
        table += f"{len(text):010} 00000 n \n"
        text += f"{number} 0 obj\n{content}\nendobj\n"
    size = len(objects) + 1
    end = f"trailer <</Size {size} /Root 1 0 R>>\nstartxref\n{len(text)}\n%%EOF"
    return f"{text}xref\n0 {size}\n{table}{end}".encode()


def pdf(chance):
    """A change can matter if the page is then drawn otherwise, at twice the reader's resolution."""
    import pypdfium2

    operators = OPERATORS.replace("\n", "").split("|")
    changed, at = list(operators), chance.randrange(len(operators))
    if (
        places := list(re.finditer(r"\d+(?:\.\d+)?|(?<=\()\w", changed[at]))
    ) and chance.random() < 0.8:
        place = chance.choice(places)
        step = chance.choice([-20, -1, 0.3, 1, 7, 120])
        new = "Z" if place[0].isalpha() else f"{float(place[0]) + step:g}"
        changed[at] = changed[at][: place.start()] + new + changed[at][place.end() :]
    else:
        changed[at] = chance.choice(["", "3 Tr", "1 g", "50 763 m 200 763 l S", changed[at - 1]])
    files = [pdf_of("\n".join(some)) for some in (operators, changed)]
    old, new = (bytes(pypdfium2.PdfDocument(file)[0].render(scale=2).buffer) for file in files)
    return None if old == new else files


MUTATIONS = {".md": markdown, ".docx": word, ".pdf": pdf}


def mutated(folder, suffix, chance):
    """Write a file and a copy with one change that can matter. Return their paths."""
    while not (files := MUTATIONS[suffix](chance)):
        pass
    paths = [folder / f"{name}{suffix}" for name in ("old", "new")]
    for path, data in zip(paths, files, strict=True):
        path.write_bytes(data)
    return paths
