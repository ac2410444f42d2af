"""What the places on a PDF's page say: which words are struck, raised, or in which column."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from .document import LOWERED, RAISED, STRUCK, UNSEEN, Box, digest
from .pdf_pages import DESCENT, Drawing, Page

_CELL_GAP = 1.3  # heights of a line; a wider gap on a line parts two cells
_TALLEST_ROW = 10  # lines; text that goes on further up starts another column of the page
_MIDDLE = (0.3, 0.72)  # of a character's height from its top, where a line strikes it
_SHIFT = (0.05, 0.7)  # of a character's height, by which the next is raised or lowered
_LABEL = re.compile(r"\W*(?:\d[\d.]*|[a-zA-Z]|[ivx]+)?[.)]?\s*")
# In heights of a line: the step down from which text is on another line, and past the next one
_OTHER_LINE, _PAST_NEXT_LINE = 0.6, 1.3
_NO_LARGER = 1.05  # times the last character's height; a raised one is no larger than that
_THICKEST_STRIKE = 6  # points
_FIRST_LINE = 6  # points below a box's top, within which a character is beside it
_GRID = 4  # points, to which places are rounded so that a slight shift changes nothing


def telling_styles(page: Page, is_visible: np.ndarray) -> dict[str, np.ndarray]:
    """Flag the characters that have each style which can alter what they say."""
    left, top, right, bottom = page.boxes.T
    height, centre = (bottom - top).clip(1), (left + right) / 2
    is_struck = np.zeros(len(left), bool)
    for (x0, y0, x1, y1), what, *_ in page.drawings:
        is_line = what in ("rule", "drawing") and y1 - y0 < min(x1 - x0, _THICKEST_STRIKE)
        if is_line or what == "StrikeOut annotation":
            depth = ((y0 + y1) / 2 - top) / height
            is_across = (_MIDDLE[0] < depth) & (depth < _MIDDLE[1])
            is_struck |= is_across & (x0 <= centre) & (centre <= x1)
    shown = np.flatnonzero(is_visible)
    this, last = shown[1:], shown[:-1]
    shift = np.zeros(len(left))
    is_next = abs(left[this] - right[last]) < height[last] / 4
    is_no_larger = height[this] < _NO_LARGER * height[last]
    baseline = bottom - DESCENT * height
    shift[this] = (baseline[last] - baseline[this]) / height[last] * is_next * is_no_larger
    is_shifted = (_SHIFT[0] < abs(shift)) & (abs(shift) < _SHIFT[1])
    is_raised, is_lowered = is_shifted & (shift > 0), is_shifted & (shift < 0)
    styles = {STRUCK: is_struck, RAISED: is_raised, LOWERED: is_lowered, UNSEEN: ~page.is_inked}
    return styles | _columns(page, shown)


def _columns(page: Page, shown: np.ndarray) -> dict[str, np.ndarray]:
    """Flag the characters in each column of a table but the first."""
    left, top, right, bottom = page.boxes[shown].T
    height = (bottom - top).clip(1)[:-1]
    drop, gap = np.diff(bottom) / height, (left[1:] - right[:-1]) / height
    starts = [0, *(np.flatnonzero((abs(drop) > _OTHER_LINE) | (gap > _CELL_GAP)) + 1).tolist()]
    rows: list[list[list[int]]] = []  # the cells of each row, each with its first and last place
    for start, end in zip(starts, [*starts[1:], len(shown)], strict=True) if len(shown) else ():
        cell = rows[-1][-1] if rows else []
        is_beside = cell and -_TALLEST_ROW < drop[start - 1] < _OTHER_LINE and gap[start - 1] > 0
        is_label = is_beside and _LABEL.fullmatch(page.text[shown[cell[0]] : shown[start]])
        is_below = cell and len(rows[-1]) > 1 and abs(left[start] - left[cell[0]]) < 2
        if (is_label and len(rows[-1]) == 1) or (
            is_below and 0 < drop[start - 1] < _PAST_NEXT_LINE
        ):
            cell[1] = end - 1
        elif is_beside:
            rows[-1].append([start, end - 1])
        else:
            rows.append([[start, end - 1]])
    columns: dict[str, np.ndarray] = defaultdict(lambda: np.zeros(len(page.boxes), bool))
    heads: list[tuple[float, float]] = []  # the left and right ends of the table's columns
    for row in rows:
        spans = [(left[first], right[first : last + 1].max()) for first, last in row]
        above = {(x0, x1): sum(a < x1 and x0 < b for a, b in heads) for x0, x1 in spans}
        if max(above.values()) > 1:  # running text, or another table
            heads = spans if len(row) > 1 else []
        elif len(row) > 1:
            heads = sorted(heads + [span for span in spans if not above[span]])
        for (first, last), (start, _) in zip(row, spans, strict=True):
            if column := sum(b <= start for _, b in heads):
                columns[f"in column {column + 1}"][shown[first] : shown[last] + 1] = True
    return columns


def place_of(box: Box, page: Page, is_visible: np.ndarray) -> int:
    """Return the offset after the nearest character that is beside a box on its left, or above."""
    left, top, right, bottom = page.boxes.T
    middle = (top + bottom) / 2
    is_beside = (
        is_visible & (box[1] < bottom) & (top < box[1] + _FIRST_LINE) & (right <= box[0] + 1)
    )
    is_above = is_visible & (middle < box[1])
    for flags, nearness in ((is_beside, right), (is_above, np.rint(bottom / _GRID) * 1e4 + left)):
        if flags.any():
            return int(np.where(flags, nearness, -np.inf).argmax()) + 1
    return 0


def placed_drawings(page: Page, is_visible: np.ndarray) -> Iterator[tuple[int, Drawing]]:
    """Yield the links, pictures and annotations with their places, and one drawing for each place.

    Rules, and the frames and shading of text, follow the text and are only its look.
    """
    centres = (page.boxes[is_visible, :2] + page.boxes[is_visible, 2:]) / 2
    figures: dict[int, list[Drawing]] = defaultdict(list)
    for drawing in (drawing for drawing in page.drawings if drawing.what != "rule"):
        box = drawing.box
        if drawing.what == "area" and ((box[:2] < centres) & (centres < box[2:])).all(axis=1).any():
            continue
        if drawing.what in ("area", "drawing"):
            figures[place_of(box, page, is_visible)].append(drawing)
        else:
            yield place_of(box, page, is_visible), drawing
    for place, paths in figures.items():
        yield place, _as_one(paths)


def _as_one(paths: Sequence[Drawing]) -> Drawing:
    boxes = np.array([path.box for path in paths])
    (left, top), (right, bottom) = boxes[:, :2].min(axis=0), boxes[:, 2:].max(axis=0)
    shapes = [(round(path.box[0] / _GRID), round(path.box[1] - top), path.value) for path in paths]
    return Drawing((left, top, right, bottom), "drawing", digest(repr(sorted(shapes)).encode()))
