"""The canonical form of a Word file's XML: all of it, less what cannot matter.

That is revision ids, proofing marks, how runs are split, ids that only join parts, and metadata.
"""

import re
import zipfile
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from .document import Block, Source, digest
from .word_package import R, W, WordPackage, local_name

_UNSEEN_ATTRIBUTES = re.compile(
    r"(?:^|\})(?:rsid\w*|id|(?:para|text|anchor|edit|durable)Id|space|gfxdata|hint|Ignorable)$"
)
_UNSEEN_ELEMENTS = frozenset(
    """proofErr proofState lang noProof lastRenderedPageBreak bookmarkEnd rsid rsids zoom docId id
    nsid tmpl latentStyles""".split()  # noqa: SIM905
)
_PROPERTIES = [W + name for name in ("pPr", "rPr", "tblPr", "trPr", "tcPr", "sectPr", "sdtPr")]
# Of Word's own properties, these are neither the look, nor resolved by `telling_styles`.
_NOT_LOOKS = ("hidden", "specVanish", "dataBinding")
# Of the properties in other namespaces, these are known to be the look.
_FOREIGN_LOOKS = frozenset(
    """ligatures numForm numSpacing cntxtAlts stylisticSets glow shadow reflection textOutline
    collapsed footnoteColumns appearance color checkbox""".split()  # noqa: SIM905
)
# What a picture shows, beside its file: its description, its cropping and its turning
_OF_A_PICTURE = re.compile(r"(?:descr|alt|crop\w+|rot|flip[HV])$")
_DRAWN = ("wgp", "wpc", "group", "custGeom")  # groups of shapes, and free shapes
_OF_AN_EQUATION = ("t", "chr", "begChr", "endChr", "sepChr", "type", "pos", "scr")
_USUAL_IN_EQUATIONS = {"begChr": "(", "endChr": ")", "type": "bar", "scr": "roman"}
MATH = "{http://schemas.openxmlformats.org/officeDocument/2006/math}"
_READ_PARTS = re.compile(
    r"/(?:styles\w*|numbering|(?:webS|s)ettings|fontTable|theme|header|footer|\w+notes|comments\w*"
    r"|people|image|hyperlink|chart|oleObject|package|diagram\w+|glossaryDocument|aFChunk|hdphoto"
    r"|customXml)$"
)


def _short_name(element: Any) -> str:
    return str(element.tag).rpartition("}")[2]


def target_of(part: Any, relation: str) -> str:
    """Return the address that a relation leads to, or a digest of its part."""
    if part is None or (relationship := part.rels.get(relation)) is None:
        return ""
    if relationship.is_external:
        return str(relationship.target_ref)
    is_margin = relationship.reltype.endswith(("/header", "/footer"))
    return "" if is_margin else digest(relationship.target_part.blob)


def _shell(element: Any, part: Any) -> str:
    attributes = [
        (name, target_of(part, value) if name.startswith(R) else value)
        for name, value in sorted(element.attrib.items())
        if name.startswith(R) or name == W + "space" or not _UNSEEN_ATTRIBUTES.search(name)
    ]
    return f"<{element.tag}{attributes}>"


def signature(element: Any, part: Any, with_boxes: bool = True) -> str:
    """Describe an element without its ids, and with a digest of each part that it refers to."""
    if element is None or not isinstance(element.tag, str):
        return ""
    name = _short_name(element)
    is_inner_id = name == "bookmarkStart" and element.get(W + "name", "").startswith("_")
    if name in _UNSEEN_ELEMENTS or is_inner_id or (name == "txbxContent" and not with_boxes):
        return ""
    inner, last = [], ""  # the properties of the last run
    for child in element:
        if child.tag != W + "r":
            inner.append(signature(child, part, with_boxes))
            continue
        properties = signature(child.find(W + "rPr"), part)
        for leaf in (leaf for leaf in child if leaf.tag != W + "rPr"):
            is_text = leaf.tag in (W + "t", W + "instrText")
            if content := (leaf.text or "") if is_text else signature(leaf, part, with_boxes):
                inner += ([f"<r {properties}>"] if properties != last else []) + [content]
                last = properties
    content = "".join(inner) if len(element) else element.text or ""
    is_empty = name in ("rPr", "pPr", "trPr", "tcPr") and not content
    return "" if is_empty else f"{_shell(element, part)}{content}</>"


def content_of(element: Any, part: Any) -> str:
    """Describe what a picture, an equation or an unknown element shows, without its look."""
    every = [descendant for descendant in element.iter() if isinstance(descendant.tag, str)]
    names = set(map(_short_name, every))
    if element.tag.startswith(MATH):
        return "".join(_equation(element))
    if local_name(element) not in ("drawing", "pict") or not names.isdisjoint(_DRAWN):
        return signature(element, part, False)
    if not names & {"blip", "imagedata"}:
        shapes = {e.get("prst") for e in every if _short_name(e) == "prstGeom"} - {"rect"}
        return "" if "txbxContent" in names and not shapes else signature(element, part, False)
    shown = {
        target_of(part, value) if name.startswith(R) else f"{name}={value}"
        for descendant in every
        for name, value in descendant.attrib.items()
        if name.startswith(R) or _OF_A_PICTURE.match(name) or _short_name(descendant) == "srcRect"
        if value not in ("", "0")
        and _short_name(descendant) != "cNvPr"  # Word shows `docPr`'s description
    }
    return " ".join(sorted(shown))


def _equation(element: Any) -> Iterator[str]:
    for child in (child for child in element if str(child.tag).startswith(MATH)):
        name, value = _short_name(child), child.get(MATH + "val", child.text or "")
        if name in _OF_AN_EQUATION:
            yield "" if value == _USUAL_IN_EQUATIONS.get(name) else "".join(value.split())
        elif name in ("r", "oMath") or name.endswith("Pr"):
            yield from _equation(child)
        elif len(child):
            yield from (f"<{name}>", *_equation(child), "</>")


def _unread(element: Any) -> Iterator[str]:
    """Yield the properties in an element that are not known to be its look."""
    for holder in element.iter(*_PROPERTIES, W + "bdo"):
        if holder.tag == W + "bdo":
            yield f"direction {holder.get(W + 'val')}"
            continue
        for child in (child for child in holder if isinstance(child.tag, str)):
            name = _short_name(child)
            is_look = name not in _NOT_LOOKS if child.tag.startswith(W) else name in _FOREIGN_LOOKS
            if not is_look and child.get(W + "val") not in ("0", "false"):
                yield f"{name} {digest(signature(child, None).encode())[:6]}"


def block_sources(
    package: WordPackage, stories: Sequence[Any], places: Mapping[Any, tuple[Block, str]]
) -> list[Source]:
    """Give each paragraph that is a block its source, with all that stands before it.

    `places` has each such paragraph's block, and what the reader has found unread in it.
    """
    sources: list[Source] = []
    whole: list[str] = []
    unread: list[str] = []

    def walk(element: Any, part: Any) -> None:
        if element.tag != W + "p" and next(element.iter(W + "p"), None) is not None:
            whole.append(_shell(element, part))
            for child in element:
                walk(child, part)
            return
        whole.append(signature(element, part, with_boxes=False))
        unread.extend(_unread(element) if isinstance(element.tag, str) else ())
        if element in places:
            block, known = places[element]
            listed = ", ".join(filter(None, [known, *dict.fromkeys(unread)]))
            sources.append(Source(block.start, block.end, digest("".join(whole).encode()), listed))
            del whole[:], unread[:]

    for story in stories:
        walk(story, package.part_of(story))
        del whole[:]  # what follows the last block is in the rest
    main = package.document.part
    is_bound = next(package.body.iter(W + "dataBinding"), None) is not None
    unread += sorted(
        f"the part {relation.reltype.rpartition('/')[2]} {target_of(main, name)[:6]}"
        for name, relation in main.rels.items()
        if not _READ_PARTS.search(relation.reltype)
        or (is_bound and "customXml" in relation.reltype)
    )
    last = sources.pop() if sources else Source(0, 0, "")
    return [*sources, last._replace(unread=", ".join(filter(None, [last.unread, *unread])))]


def rest_of(package: WordPackage) -> str:
    """Describe every part of the file as it was saved, with its styles and tracked changes."""
    parts = {str(part.partname)[1:]: part for part in package.document.part.package.iter_parts()}
    archive, parse = zipfile.ZipFile(package.file), package.docx.oxml.parse_xml
    described = (
        signature(parse(archive.read(name)), part) if name.endswith(".xml") else digest(part.blob)
        for name, part in parts.items()
        if not name.startswith("docProps/")
    )
    return " ".join(sorted(digest(text.encode()) for text in described))
