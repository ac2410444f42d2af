"""What PDFium finds on a page: characters with their boxes, drawings, annotations and pixels."""

import ctypes
import itertools
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np

from ...errors import require
from .document import Box, digest

_MOST_PIXELS = 4_000_000  # of a page or a picture as it is drawn
_THIN = 2.5  # points; a line up to this thickness is a rule
DESCENT = 0.2  # the share of a character's box that lies below its baseline
_SILENT_ANNOTATIONS = ("Popup", "Link", "Widget")
_SAME_BASELINE, _STRAIGHT = 0.01, 0.1  # points, which leave room for rounding
_FAINTEST = 8  # of 255 shades: a smaller step between two pixels shows no character
_THUMBNAIL = 256  # pixels a side


class Drawing(NamedTuple):
    """Something on a page that is no text, such as a picture, a line or a link."""

    box: Box
    what: str  # "image", "drawing", "link", an annotation, or "rule" or "area" for straight paths
    value: str
    leads_to: tuple[int, float] | None = None  # the page and the height, of a link within the file


class Page(NamedTuple):
    """A page's text with the box of each character, and all else that it shows."""

    text: str  # with a line break after each line
    boxes: np.ndarray  # of each character
    is_inked: np.ndarray  # whether each character's box shows anything
    drawings: list[Drawing]
    fields: list[tuple[str, str, Box]]  # the name, text and box of each form field and annotation
    look: str  # a digest of where and in which colour everything is drawn
    pixels: str  # a digest


def _string(function: Callable[..., int], *arguments: Any, encoding: str = "utf-16-le") -> str:
    """Call a function of PDFium that gives a string's size first, and then fills a buffer."""
    buffer = ctypes.create_string_buffer(size := function(*arguments, None, 0))
    function(*arguments, ctypes.cast(buffer, function.argtypes[-2]), size)  # type: ignore[attr-defined]
    return buffer.raw.decode(encoding, "replace").rstrip("\0")


def _numbers(function: Callable[..., int], handle: Any, count: int, kind: Any) -> list[float]:
    """Call a function of PDFium that gives its results through pointers."""
    results = [kind() for _ in range(count)]
    function(handle, *results)
    return [result.value for result in results]


def _for_characters(function: Any, text_page: Any, indices: Any, *results: np.ndarray) -> None:
    """Let a function of PDFium fill one row of each array for each of these characters.

    It is given plain addresses, since ctypes' checks of pointers take most of a call's time.
    """
    address = ctypes.c_void_p
    prototype = ctypes.PYFUNCTYPE(ctypes.c_int, address, ctypes.c_int, *[address] * len(results))
    rows = (itertools.count(array.ctypes.data, array.strides[0]) for array in results)
    handles = itertools.repeat(ctypes.cast(text_page, address).value)
    list(map(ctypes.cast(function, prototype), handles, indices, *rows))


def render(page: Any, scale: float = 1) -> np.ndarray:
    """Draw a page with its annotations and forms. Return rows of pixels, in RGB."""
    width, height = page.get_size()
    scale = min(scale, (_MOST_PIXELS / max(width * height, 1)) ** 0.5)
    return page.render(scale=scale, rev_byteorder=True).to_numpy()[:, :, :3]


class _PageReader:
    def __init__(self, pdf: Any, page: Any) -> None:
        self.pdf, self.page, self.pdfium = pdf, page, require("pypdfium2", "documents")
        self.raw = self.pdfium.raw
        self.looks: list[Any] = []
        left, bottom, right, top = page.get_bbox()
        # From the page's own space to the page as it is shown
        by_rotation = {
            0: [[1, 0], [0, -1], [-left, top]],
            90: [[0, 1], [1, 0], [-bottom, -left]],
            180: [[-1, 0], [0, 1], [right, -bottom]],
            270: [[0, -1], [-1, 0], [top, right]],
        }
        self.matrix = np.array(by_rotation[page.get_rotation()], np.float32)

    def shown(self, corners: Any) -> np.ndarray:
        """Convert rows of two opposite corners to boxes."""
        points = np.asarray(corners, np.float32).reshape(-1, 2) @ self.matrix[:2] + self.matrix[2]
        first, second = points[::2], points[1::2]
        return np.hstack([np.minimum(first, second), np.maximum(first, second)])

    def characters(self) -> tuple[str, np.ndarray]:
        raw, text_page = self.raw, self.page.get_textpage()
        handle, count = text_page.raw, max(text_page.count_chars(), 0)
        text = text_page.get_text_range() if count else ""
        if len(text) != count:  # PDFium has left control characters out, or joined surrogates
            codes = (raw.FPDFText_GetUnicode(handle, i) for i in range(count))
            text = "".join(chr(code) if 0 < code < 0x110000 else " " for code in codes)
        corners = self._corners(handle, count)
        text_page.close()
        return text, self.shown(corners)

    def _corners(self, text_page: Any, count: int) -> np.ndarray:
        """Return the characters' boxes, each as tall as its font: PDFium's follow the glyph."""
        raw, corners = self.raw, np.zeros((count, 4), np.float32)
        _for_characters(raw.FPDFText_GetLooseCharBox, text_page, range(count), corners)
        drawn = np.flatnonzero(corners[:, 2] > corners[:, 0])
        # A character with the same top and bottom as the one before it has the same baseline.
        starts = np.flatnonzero(np.diff(corners[drawn, 1::2], axis=0, prepend=np.inf).any(axis=1))
        origins = np.zeros((2, len(starts)))
        _for_characters(raw.FPDFText_GetCharOrigin, text_page, drawn[starts].tolist(), *origins)
        breaks = np.flatnonzero(abs(np.diff(origins[1], prepend=np.inf)) > _SAME_BASELINE)
        for run, baseline in zip(
            np.split(drawn, starts[breaks])[1:], origins[1, breaks], strict=True
        ):
            raw.FPDFText_GetMatrix(text_page, int(run[0]), matrix := raw.FS_MATRIX())
            size = raw.FPDFText_GetFontSize(text_page, int(run[0])) * matrix.d
            height = np.sort(corners[run, 1] - corners[run, 3])[len(run) // 2]
            if not matrix.b and height / 2 < size < 3 * height:  # upright, in a font of usual units
                corners[run, 1::2] = baseline + size * (1 - DESCENT), baseline - size * DESCENT
        return corners

    def objects(self, form: Any = None, outer: Any = None) -> Iterator[Drawing]:
        raw, matrix_of = self.raw, self.pdfium.PdfMatrix
        outer = outer or matrix_of()
        for item in self.page.get_objects(max_depth=1, form=form):
            colours = [_numbers(raw.FPDFPageObj_GetFillColor, item, 4, ctypes.c_uint)]
            if item.type != raw.FPDF_PAGEOBJ_TEXT:
                colours.append(_numbers(raw.FPDFPageObj_GetStrokeColor, item, 4, ctypes.c_uint))
            self.looks.append(colours)
            if item.type == raw.FPDF_PAGEOBJ_FORM:
                yield from self.objects(item, item.get_matrix().multiply(outer))
            elif item.type != raw.FPDF_PAGEOBJ_TEXT:
                box: Any = tuple(self.shown(outer.on_rect(*item.get_bounds()))[0].tolist())
                self.looks.append(box)
                if item.type == raw.FPDF_PAGEOBJ_IMAGE:
                    yield Drawing(box, "image", self._image(item))
                else:
                    yield self._path(item, item.get_matrix().multiply(outer), box, colours)

    def _image(self, item: Any) -> str:
        """Digest a picture's data, and a small copy as it is drawn, which shows its mask."""
        matrix, matrix_of = item.get_matrix(), self.pdfium.PdfMatrix
        item.set_matrix(matrix_of(*(_THUMBNAIL * np.sign(matrix.get()[:4])).tolist(), 0, 0))
        bitmap = self.raw.FPDFImageObj_GetRenderedBitmap(self.pdf, self.page, item)
        item.set_matrix(matrix)
        drawn = self.pdfium.PdfBitmap.from_raw(bitmap) if bitmap else None
        data = bytes(item.get_data(decode_simple=True))
        return digest(data + (bytes(drawn.buffer) if drawn else b""))

    def _path(self, item: Any, matrix: Any, box: Box, colours: list[Any]) -> Drawing:
        raw, count = self.raw, max(self.raw.FPDFPath_CountSegments(item), 0)
        segments = [raw.FPDFPath_GetPathSegment(item, i) for i in range(count)]
        given = (_numbers(raw.FPDFPathSegment_GetPoint, s, 2, ctypes.c_float) for s in segments)
        points = np.array([matrix.on_point(*point) for point in given]).reshape(-1, 2)
        kinds = [raw.FPDFPathSegment_GetType(segment) for segment in segments]
        fill, stroke = _numbers(raw.FPDFPath_GetDrawMode, item, 2, ctypes.c_int)
        steps = np.diff(points, axis=0)
        is_drawn = np.array(kinds[1:]) != raw.FPDF_SEGMENT_MOVETO
        is_straight = count and (abs(steps).min(axis=1)[is_drawn] < _STRAIGHT).all()
        is_thin = min(box[2] - box[0], box[3] - box[1]) <= _THIN + 2 * stroke
        what = "drawing" if not is_straight else "rule" if is_thin else "area"
        self.looks.append(_numbers(raw.FPDFPageObj_GetStrokeWidth, item, 1, ctypes.c_float))
        used = [colour for colour, is_used in zip(colours, (fill, stroke), strict=True) if is_used]
        if what == "area" and used == [[255] * 4]:  # white on white
            what = "rule"
        size = np.subtract(box[2:], box[:2])
        shape = [np.rint(array).astype(int).tolist() for array in (steps, size)]
        return Drawing(box, what, repr((kinds, shape, used)))

    def annotations(self) -> Iterator[Drawing | tuple[str, str, Box]]:
        raw = self.raw
        for index in range(raw.FPDFPage_GetAnnotCount(self.page)):
            if not (annotation := raw.FPDFPage_GetAnnot(self.page, index)):
                continue
            kind, contents, name = self._values(annotation, b"Subtype", b"Contents", b"Name")
            raw.FPDFAnnot_GetRect(annotation, corners := raw.FS_RECTF())
            box: Any = tuple(self.shown(np.frombuffer(corners, np.float32))[0].tolist())
            self.looks.append((kind, box))
            if kind == "Link":
                yield self._link(raw.FPDFAnnot_GetLink(annotation), box)
            elif kind == "Widget":
                yield *self._field(annotation), box
            elif kind not in _SILENT_ANNOTATIONS:
                if contents.strip():
                    yield "Annotation", contents.strip(), box
                if kind not in ("FreeText", "Text"):
                    drawn = _string(raw.FPDFAnnot_GetAP, annotation, 0)
                    yield Drawing(box, f"{kind} annotation", digest(f"{name} {drawn}".encode()))
            raw.FPDFPage_CloseAnnot(annotation)

    def _values(self, annotation: Any, *keys: bytes) -> list[str]:
        return [_string(self.raw.FPDFAnnot_GetStringValue, annotation, key) for key in keys]

    def _link(self, link: Any, box: Box) -> Drawing:
        raw, pdf = self.raw, self.pdf
        action = raw.FPDFLink_GetAction(link)
        address = _string(raw.FPDFAction_GetURIPath, pdf, action, encoding="utf-8")
        address += _string(raw.FPDFAction_GetFilePath, action, encoding="utf-8")
        if not (place := raw.FPDFLink_GetDest(pdf, link)):
            return Drawing(box, "link", address)
        page = raw.FPDFDest_GetDestPageIndex(pdf, place)
        if address or not 0 <= page < len(pdf):
            return Drawing(box, "link", f"{address}#page={page + 1}")
        flags, numbers = ([kind() for _ in range(3)] for kind in (ctypes.c_int, ctypes.c_float))
        raw.FPDFDest_GetLocationInPage(place, *flags, *numbers)
        height = pdf.get_page_size(page)[1] - numbers[1].value if flags[1].value else 0
        return Drawing(box, "link", f"to page {page + 1}", (page, height))

    def _field(self, widget: Any) -> tuple[str, str]:
        raw, form = self.raw, self.pdf.formenv
        if not form:  # the file has widgets, and no form that they belong to
            name, value = self._values(widget, b"T", b"V")
            return f"Field {name}".strip(), value.strip()
        name = _string(raw.FPDFAnnot_GetFormFieldName, form, widget)
        value = _string(raw.FPDFAnnot_GetFormFieldValue, form, widget)
        kind = raw.FPDFAnnot_GetFormFieldType(form, widget)
        if kind in (raw.FPDF_FORMFIELD_CHECKBOX, raw.FPDF_FORMFIELD_RADIOBUTTON):
            value = "☒" if raw.FPDFAnnot_IsChecked(form, widget) else "☐"
        elif kind == raw.FPDF_FORMFIELD_SIGNATURE:
            value = "signed" if raw.FPDFAnnot_HasKey(widget, b"V") else ""
        elif kind == raw.FPDF_FORMFIELD_LISTBOX:
            options = range(raw.FPDFAnnot_GetOptionCount(form, widget))
            chosen = (i for i in options if raw.FPDFAnnot_IsOptionSelected(form, widget, i))
            labels = (_string(raw.FPDFAnnot_GetOptionLabel, form, widget, i) for i in chosen)
            value = ", ".join(labels) or value
        return f"Field {name}".strip(), value.strip()


def _inked(pixels: np.ndarray, boxes: np.ndarray, scale: float) -> np.ndarray:
    """Tell for each box whether the pixels in it differ. White or covered text leaves none."""
    height, width = pixels.shape[:2]
    left, right = np.rint(boxes[:, ::2] * scale + [-1, 0]).clip(0, width - 1).astype(int).T
    top, bottom = np.rint(boxes[:, 1::2] * scale).clip(0, height).astype(int).T
    is_edge = abs(np.diff(pixels[:, :, 1].astype(np.int16), prepend=np.int16(0))) > _FAINTEST
    bands, which = np.unique(top * (height + 1) + bottom, return_inverse=True)  # mostly lines
    by_band = [is_edge[slice(*divmod(band, height + 1))].any(axis=0) for band in bands.tolist()]
    edges = np.reshape(by_band, (-1, width)).cumsum(axis=1)
    return edges[which, right] > edges[which, left]


def read_page(pdf: Any, number: int) -> Page:
    """Read one page of an open PDF."""
    page = pdf[number]
    reader, pixels = _PageReader(pdf, page), render(page)
    text, boxes = reader.characters()
    is_inked = _inked(pixels, boxes, pixels.shape[1] / max(page.get_width(), 1))
    items = [*reader.objects(), *reader.annotations()]
    page.close()
    drawings = [item for item in items if isinstance(item, Drawing)]
    fields = [item for item in items if not isinstance(item, Drawing)]
    look = digest(boxes.tobytes() + repr((pixels.shape, reader.looks)).encode())
    return Page(text, boxes, is_inked, drawings, fields, look, digest(np.ravel(pixels).data))
