"""Word's fields in a redline. Each must stay whole, whichever changes are accepted."""

from collections.abc import Iterator
from copy import deepcopy
from typing import Any, NamedTuple

from ...files.documents.word_package import SPACE, W, WordPackage
from ...text.shared_runs import equal_runs, links_in

_KIND = W + "fldCharType"
_CODE = (W + "fldChar", W + "instrText")


class LongField(NamedTuple):
    """A field that spans paragraphs, such as a table of contents."""

    instruction: str
    leaves: list[Any]  # its own marks and instructions


def as_complex_field(field: Any) -> None:
    """Replace a `w:fldSimple`, which cannot be tracked, by runs that say the same."""

    def run(name: str, attributes: dict[str, str], text: str | None = None) -> Any:
        (made := field.makeelement(W + "r")).append(field.makeelement(W + name, attributes))
        made[0].text = text
        return made

    begin, separate, end = (run("fldChar", {_KIND: kind}) for kind in ("begin", "separate", "end"))
    instruction = run("instrText", {SPACE: "preserve"}, field.get(W + "instr"))
    parent, result = field.getparent(), [child for child in field if child.tag != W + "fldData"]
    index = parent.index(field)
    parent[index : index + 1] = [begin, instruction, separate, *result, end]


def long_fields(package: WordPackage) -> Iterator[LongField]:
    """Find the fields of a Word file, however many runs and paragraphs they span."""
    opened: list[list[Any]] = []
    for leaf in (leaf for story in package.stories() for leaf in story.iter(*_CODE)):
        if leaf.get(_KIND) == "begin":
            opened.append([])
        for leaves in opened[-1:]:
            leaves.append(leaf)
        if leaf.get(_KIND) == "end" and opened:
            leaves = opened.pop()
            if next(leaves[0].iterancestors(W + "p")) is not next(leaf.iterancestors(W + "p")):
                instruction = "".join(code.text or "" for code in leaves)
                yield LongField(" ".join(instruction.split()), leaves)


def _own_run(leaf: Any) -> Any:
    """Cut a leaf's run into one for each of its children, and return the leaf's."""
    run = leaf.getparent()
    for child in reversed([child for child in run if child.tag != W + "rPr"][1:]):
        run.addnext(made := run.makeelement(W + "r"))
        made.extend([*map(deepcopy, run.findall(W + "rPr")), child])
    return leaf.getparent()


def _has_text_before(run: Any) -> bool:
    return any(other.tag != W + "pPr" and len(other) for other in run.itersiblings(preceding=True))


class SharedFields:
    """Takes the marks of the long fields that both versions have out of the comparison.

    The old file loses them. In the new one a bookmark's end stands in for each, until `restore`.
    """

    def __init__(self, old: WordPackage, new: WordPackage) -> None:
        self.new = new
        self.runs: dict[str, Any] = {}  # by the id of what stands in for each
        self.heads: list[tuple[Any, list[Any]]] = []  # an old first paragraph, and the new marks
        fields = list(long_fields(old)), list(long_fields(new))
        instructions = ([field.instruction for field in side] for side in fields)
        for i, j in links_in(equal_runs(*instructions)):
            self._set_aside(fields[0][i], fields[1][j])
        # The marks of any other long field equal nothing, and so are all tracked.
        self.keys = {
            leaf: f"field of side {side}"
            for side in (0, 1)
            for field in fields[side]
            for leaf in field.leaves
        }

    def _set_aside(self, before: LongField, now: LongField) -> None:
        old_runs, runs = ([_own_run(leaf) for leaf in field.leaves] for field in (before, now))
        if not any(_has_text_before(side_runs[0]) for side_runs in (old_runs, runs)):
            self.heads.append((old_runs[0].getparent(), runs[:-1]))
        for run in old_runs:
            run.getparent().remove(run)
        for run in runs:
            self.runs[name := f"field {len(self.runs)}"] = run
            run.getparent().replace(run, run.makeelement(W + "bookmarkEnd", {W + "id": name}))

    def restore(self, copies: dict[Any, Any]) -> None:
        """Put the marks back. A field whose first paragraph is deleted starts in its copy."""
        for story in self.new.stories():
            for marker in list(story.iter(W + "bookmarkEnd")):
                if (run := self.runs.get(marker.get(W + "id"))) is not None:
                    marker.getparent().replace(marker, run)
        for paragraph, runs in self.heads:
            copy = copies.get(paragraph)
            if copy is not None and runs[0].getparent() in copy.itersiblings():
                copy[1:1] = runs  # after the properties, which a tracked paragraph has


def after_field(run: Any) -> Any:
    """Return the run that ends the field which this run is in, or else the run itself."""
    opened: list[Any] = []
    paragraph = next(run.iterancestors(W + "p"))
    runs = {sibling: i for i, sibling in enumerate(paragraph.iter(W + "r"))}
    for mark in (mark for run in runs for mark in run.iterchildren(W + "fldChar")):
        if mark.get(_KIND) == "begin":
            opened.append(mark.getparent())
        elif mark.get(_KIND) == "end" and opened:
            is_inside = runs[opened.pop()] <= runs.get(run, -1) <= runs[mark.getparent()]
            run = mark.getparent() if is_inside else run
    return run
