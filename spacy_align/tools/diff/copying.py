"""Copy what a redline shows as deleted from the old file, with all that it needs and no more."""

from collections.abc import Iterable, Iterator
from copy import deepcopy
from itertools import count
from typing import Any

from ...files.documents.word import is_note_reference
from ...files.documents.word_package import R, W, WordPackage, local_name
from ...files.documents.word_source import signature
from ...files.documents.word_styles import HIDDEN, WordStyles
from .inline_items import is_marker

_DRAWING_ID = "{http://schemas.openxmlformats.org/drawingml/2006/wordprocessingDrawing}docPr"
_COMPATIBILITY = "{http://schemas.openxmlformats.org/markup-compatibility/2006}"
_STYLE_REFERENCES = [W + name for name in ("pStyle", "rStyle", "tblStyle", "basedOn")]
MARGIN_REFERENCES = (W + "headerReference", W + "footerReference")


def remove(elements: Iterable[Any]) -> None:
    """Take elements out of their trees."""
    for element in list(elements):
        element.getparent().remove(element)


def _hidden_runs(package: WordPackage) -> Iterator[Any]:
    styles = WordStyles(package)
    for run in (run for story in package.stories() for run in story.iter(W + "r")):
        if HIDDEN in styles.telling_styles(run, next(run.iterancestors(W + "p"), None)):
            yield run


def drop_hidden_text(old: WordPackage, new: WordPackage) -> None:
    """Empty the old file's hidden runs, but for those that the new file has too."""
    shared = {signature(leaf, None) for run in _hidden_runs(new) for leaf in run}
    for run in list(_hidden_runs(old)):
        content = (leaf for leaf in run if leaf.tag not in (W + "rPr", W + "fldChar"))
        remove(leaf for leaf in content if signature(leaf, None) not in shared)


class Copier:
    """Copies elements of `old` for `new`, which gains their parts, notes, lists and styles."""

    def __init__(self, old: WordPackage, new: WordPackage) -> None:
        self.old, self.new, self.styles = old, new, (WordStyles(old), WordStyles(new))
        every = [element for story in new.stories() for element in story.iter(W + "*")]
        taken = [element.get(W + "id", "") for element in every]
        taken += [*self.styles[1].lists, *self.styles[1].abstract_lists]
        largest = max((int(number) for number in taken if number.isdecimal()), default=0)
        self.ids = map(str, count(largest + 1000))
        self.bookmarks = {mark.get(W + "name") for mark in every if mark.tag == W + "bookmarkStart"}
        self.notes: list[Any] = []  # the copies of old notes
        self._adopted: set[Any] = set()
        self._lists: dict[str, str] = {}  # the new id of each old list
        self._abstract_lists: dict[str, str] = {}

    def copy(self, element: Any, part: Any) -> Any:
        """Copy an element for a part of the new file, without its comments."""
        copy, origin = deepcopy(element), self.old.part_of(element)
        bookmarks = self._renumber_bookmarks(copy)
        markers = filter(is_marker, copy.iterdescendants())
        remove(marker for marker in markers if marker not in bookmarks)
        remove(copy.iterdescendants(*MARGIN_REFERENCES))
        for descendant in copy.iter():
            if is_note_reference(descendant):
                self._copy_note(descendant)
            elif descendant.tag == _DRAWING_ID:
                descendant.set("id", next(self.ids))
            elif descendant.tag == W + "id" and descendant.getparent().tag == W + "sdtPr":
                descendant.set(W + "val", next(self.ids))
            for name, value in descendant.attrib.items():
                if name.startswith(R) and value in origin.rels:
                    descendant.set(name, self._relate(part, origin.rels[value]))
                elif name.endswith("}paraId"):
                    del descendant.attrib[name]
        return self.with_definitions(copy)

    def _renumber_bookmarks(self, copy: Any) -> set[Any]:
        """Give new ids to the bookmarks that the new file lacks. Return their starts and ends."""
        ends, kept = {end.get(W + "id"): end for end in copy.iter(W + "bookmarkEnd")}, set()
        for start in list(copy.iterdescendants(W + "bookmarkStart")):
            if start.get(W + "name") not in self.bookmarks:
                if (end := ends.get(start.get(W + "id"))) is None:
                    start.addnext(end := start.makeelement(W + "bookmarkEnd"))
                start.attrib[W + "id"] = end.attrib[W + "id"] = next(self.ids)
                kept |= {start, end}
        return kept

    def with_definitions(self, copy: Any) -> Any:
        """Add to the new file the styles and lists that a copy names, and return the copy."""
        old, new = self.styles
        for reference in copy.iter(W + "numId"):
            if (list_id := reference.get(W + "val")) in old.lists:
                reference.set(W + "val", self._lists.get(list_id) or self._copy_list(list_id))
        for style_id in [reference.get(W + "val") for reference in copy.iter(*_STYLE_REFERENCES)]:
            if style_id in old.styles and style_id not in new.styles:
                new.styles[style_id] = style = deepcopy(old.styles[style_id])
                self._root("styles").append(self.with_definitions(style))
        return copy

    def _copy_list(self, list_id: str) -> str:
        """Return the id that an old list has in the new file, which may have it already."""
        old, new = self.styles
        definitions: list[Any] = [
            (styles.lists[list_id], styles.abstract_lists.get(styles.abstract_id(list_id)))
            for styles in self.styles
            if list_id in styles.lists
        ]
        described = {"".join(signature(element, None) for element in both) for both in definitions}
        if definitions[0][1] is None or (list_id in new.lists and len(described) == 1):
            return self._lists.setdefault(list_id, list_id)
        instance, abstract = map(deepcopy, definitions[0])
        root, abstract_id = self._root("numbering"), old.abstract_id(list_id)
        if abstract_id not in self._abstract_lists:
            self._abstract_lists[abstract_id] = next(self.ids)
            abstract.set(W + "abstractNumId", self._abstract_lists[abstract_id])
            remove(abstract.iter(W + "nsid", W + "styleLink", W + "lvlPicBulletId"))
            root.insert(len(root.findall(W + "numPicBullet")), abstract)
        instance.find(W + "abstractNumId").set(W + "val", self._abstract_lists[abstract_id])
        instance.set(W + "numId", next(self.ids))
        root.insert(len(root) - len(root.findall(W + "numIdMacAtCleanup")), instance)
        return self._lists.setdefault(list_id, instance.get(W + "numId"))

    def _relate(self, part: Any, relation: Any) -> str:
        if relation.is_external:
            return str(part.relate_to(relation.target_ref, relation.reltype, is_external=True))
        self._adopt(relation.target_part)
        return str(part.relate_to(relation.target_part, relation.reltype))

    def _free_name(self, name: Any) -> Any:
        return type(name)(f"{name.baseURI.rstrip('/')}/old{next(self.ids)}-{name.filename}")

    def _adopt(self, part: Any) -> None:
        """Give a part of the old file, and its own parts, names that the new file lacks."""
        if part not in self._adopted:
            self._adopted.add(part)
            part.partname = self._free_name(part.partname)
            for inner in part.related_parts.values():
                self._adopt(inner)

    def empty_twin(self, part: Any, kept: Iterable[Any] = ()) -> tuple[Any, str]:
        """Add to the new file a part like this one of the old, with only the `kept` children.

        Return it with the id of its relation.
        """
        relations = (r for r in self.old.document.part.rels.values() if not r.is_external)
        kind = next(relation.reltype for relation in relations if relation.target_part is part)
        root, main, opc = deepcopy(self.old.root(part)), self.new.document.part, self.new.docx.opc
        root[:] = map(deepcopy, kept)
        is_taken = part.partname in {other.partname for other in main.package.iter_parts()}
        name = self._free_name(part.partname) if is_taken else part.partname
        blob = opc.oxml.serialize_part_xml(root)
        twin = opc.part.Part(name, part.content_type, blob, main.package)
        return twin, main.relate_to(twin, kind)

    def _root(self, name: str, kept: Iterable[Any] = ()) -> Any:
        """Return the root of a part of the new file, which is made if it is missing."""
        if self.new.part(name) is None:
            self.empty_twin(self.old.part(name), kept)
        return self.new.related(name)

    def _copy_note(self, reference: Any) -> None:
        kind = local_name(reference).removesuffix("Reference")
        notes = self.old.notes(kind)
        if (note := notes.get(reference.get(W + "id"))) is not None:
            separators = (sibling for sibling in note.getparent() if sibling not in notes.values())
            root = self._root(kind + "s", separators)
            root.append(copy := self.copy(note, self.new.part(kind + "s")))
            copy.attrib[W + "id"] = reference.attrib[W + "id"] = next(self.ids)
            self.notes.append(copy)

    def declare_prefixes(self) -> None:
        """Declare the prefixes that copies name only in a value, as `mc:Choice` does."""
        from lxml.etree import cleanup_namespaces

        known: dict[str, str] = {}
        ignorable = []
        for story in self.old.stories():
            root = story.getroottree().getroot()
            ignorable += root.get(_COMPATIBILITY + "Ignorable", "").split()
            for element in (root, *root.iter(_COMPATIBILITY + "Choice")):
                known |= {prefix: uri for prefix, uri in element.nsmap.items() if prefix}
        for root in self.new.roots():
            declared = {prefix for element in root.iter("*") for prefix in element.nsmap if prefix}
            missing = {prefix: uri for prefix, uri in known.items() if prefix not in root.nsmap}
            cleanup_namespaces(root, missing, sorted(declared | set(known)))
            names = [*root.get(_COMPATIBILITY + "Ignorable", "").split(), *ignorable]
            if names := [name for name in dict.fromkeys(names) if name in root.nsmap]:
                root.set(_COMPATIBILITY + "Ignorable", " ".join(names))
