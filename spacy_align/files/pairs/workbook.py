"""The rows of a sheet in an Excel workbook."""

import warnings
import zipfile
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import Any

from ...errors import AlignError, quote
from ...text.lines import check_unpacked
from .delimited import TableRow


def is_workbook(path: Path) -> bool:
    """Tell by its suffix whether a file is an Excel workbook."""
    return path.suffix.lower() in (".xlsx", ".xlsm")


def _choose_sheet(book: Any, wanted: str | None, path: Path) -> Any:
    names = ", ".join(map(quote, book.sheetnames))
    for worksheet in book.worksheets:
        worksheet.reset_dimensions()  # some programs state too few rows
    if wanted:
        sheets = {str(number): worksheet for number, worksheet in enumerate(book.worksheets, 1)}
        sheets |= {worksheet.title: worksheet for worksheet in book.worksheets}
        if chosen := sheets.get(wanted):
            return chosen
        raise AlignError(f"{path}: has no sheet {quote(wanted)}. Give --sheet one of {names}.")
    filled = [s for s in book.worksheets if any(map(any, s.iter_rows(values_only=True)))]
    visible = [worksheet for worksheet in filled if worksheet.sheet_state == "visible"]
    if filled and not visible:
        raise AlignError(f"{path}: only hidden sheets hold anything. Give --sheet one of {names}.")
    if len(visible) > 1:
        warnings.warn(
            f"{path}: of the sheets {names}, only {quote(visible[0].title)} is read. Choose with "
            "--sheet.",
            stacklevel=2,
        )
    return (visible or book.worksheets)[0]


def sheet_rows(path: Path, sheet: str | None) -> Iterator[TableRow]:
    """Read the first sheet that shows anything, or one by name or by number from 1."""
    from openpyxl import load_workbook
    from openpyxl.utils.escape import unescape

    try:
        with zipfile.ZipFile(path) as archive:
            check_unpacked(path, path.stat().st_size, sum(m.file_size for m in archive.infolist()))
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # of styles and other parts that hold no text
            book = load_workbook(path, read_only=True, data_only=True)
            written = load_workbook(path, read_only=True)  # with formulas in place of their values
        with closing(book), closing(written):
            chosen = _choose_sheet(book, sheet, path)
            as_written = _choose_sheet(written, chosen.title, path)
            for number, (cells, given) in enumerate(zip(chosen, as_written, strict=True), 1):
                unknown = (i for i, c in enumerate(cells) if c.value is None and c.data_type == "n")
                formulas = {i: given[i].coordinate for i in unknown if given[i].data_type == "f"}
                values = ["" if cell.value is None else unescape(str(cell.value)) for cell in cells]
                yield TableRow(number, values, formulas=formulas)
    except AlignError:
        raise
    except Exception as error:  # zipfile, the XML parser and openpyxl each fail in several ways
        raise AlignError(
            f"{path}: cannot be read as a workbook ({error}). Check the path, and save it as .xlsx "
            "without a password."
        ) from None
