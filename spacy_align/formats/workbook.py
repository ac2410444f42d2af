"""The rows of a sheet in an Excel workbook."""

import warnings
import zipfile
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from ..errors import AlignError, quote
from ..text.files import check_unpacked
from .delimited import TableRow


def is_workbook(path: Path) -> bool:
    return path.suffix.lower() in (".xlsx", ".xlsm")


def sheet_rows(path: Path, sheet: str | None) -> Iterator[TableRow]:
    """Of the first sheet, or of one by name or by number from 1. A formula gives its last value."""
    from openpyxl import load_workbook
    from openpyxl.utils.escape import unescape

    try:
        with zipfile.ZipFile(path) as archive:
            check_unpacked(path, path.stat().st_size, sum(m.file_size for m in archive.infolist()))
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # of styles and other parts that hold no text
            book = load_workbook(path, read_only=True, data_only=True)
        with closing(book):
            sheets = {str(at): one for at, one in enumerate(book.worksheets, 1)}
            chosen = (sheets | {one.title: one for one in book.worksheets}).get(sheet or "")
            if sheet and chosen is None:
                raise AlignError(
                    f"{path}: has no sheet {quote(sheet)}. Give --sheet one of "
                    f"{', '.join(map(quote, book.sheetnames))}."
                )
            chosen = chosen or sheets["1"]
            chosen.reset_dimensions()  # some programs state too few rows
            for number, values in enumerate(chosen.iter_rows(values_only=True), 1):
                yield TableRow(number, ["" if v is None else unescape(str(v)) for v in values])
    except AlignError:
        raise
    except Exception as error:  # zipfile, the XML parser and openpyxl each fail in several ways
        raise AlignError(
            f"{path}: cannot be read as a workbook ({error}). Check the path, and save it as .xlsx "
            "without a password."
        ) from None
