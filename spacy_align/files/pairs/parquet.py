"""Pairs from Parquet files, and results as Arrow tables. Needs the extra `parquet`."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import takewhile
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from ...errors import AlignError, require
from ..output import writing
from ..result_lines import MEANING_FIELDS, Extras, json_text
from ..suffixes import has_suffix_of
from .columns import choose_columns
from .json_pairs import json_row
from .rows import Layout, Row

_HIVE_NULL = "__HIVE_DEFAULT_PARTITION__"


def is_parquet(path: Path) -> bool:
    """Tell by its suffix whether a file is Parquet."""
    return has_suffix_of(path, "parquet")


def _open(path: Path) -> Any:
    return require("pyarrow.parquet", "parquet").ParquetFile(path)


def text_columns(schema: Any, layout: Layout, place: str) -> list[str]:
    """Return the names of the columns that hold the two texts."""
    is_number = require("pyarrow", "parquet").types.is_primitive
    columns = {i: [0] if is_number(kind) else [] for i, kind in enumerate(schema.types)}
    chosen = choose_columns(schema.names, columns, layout.source, layout.target, place)
    return [schema.names[column] for column in chosen]


def read_parquet(path: Path, layout: Layout) -> Iterator[Row]:
    """Stream the rows of a Parquet file."""
    require("pyarrow.parquet", "parquet")
    try:
        file, number = _open(path), 0
        names = file.schema_arrow.names
        chosen = text_columns(file.schema_arrow, layout, str(path))
        for batch in file.iter_batches(batch_size=1024):
            for values in zip(*map(_values, batch.columns), strict=True):
                number, item = number + 1, dict(zip(names, values, strict=True))
                yield json_row(item, f"{path}, row {number}", chosen)
    except AlignError:
        raise
    except Exception as error:  # Arrow's errors derive from several of Python's
        raise AlignError(
            f"{path}: cannot be read as Parquet ({error}). Check the path, or copy it again."
        ) from None


def _values(column: Any) -> list[Any]:
    try:
        return column.to_pylist()
    except ValueError:  # Python's own times have no nanoseconds
        return column.cast("string").to_pylist()


def partitions(path: Path) -> dict[str, str | None]:
    """The columns that Hive keeps in the names of a file's folders, such as `split=train`."""
    folders = takewhile(lambda folder: "=" in folder.name, path.parents)
    settings = (unquote(folder.name).split("=", 1) for folder in reversed(list(folders)))
    return {key: None if value == _HIVE_NULL else value for key, value in settings}


def give_one_schema(paths: Sequence[Path]) -> None:
    """Rewrite the parts whose columns or types are not those that suit all."""
    pa, schemas = require("pyarrow", "parquet"), [_open(path).schema_arrow for path in paths]
    types = {}
    for name in dict.fromkeys(name for schema in schemas for name in schema.names):
        field_schemas = [pa.schema([s.field(name)]) for s in schemas if name in s.names]
        try:
            types[name] = pa.unify_schemas(field_schemas, promote_options="permissive").types[0]
        except pa.ArrowException:
            types[name] = pa.string()
    for path, schema in zip(paths, schemas, strict=True):
        if schema != pa.schema(types):
            table = require("pyarrow.parquet", "parquet").read_table(path, partitioning=None)
            rows = zip(*map(_values, table.columns), strict=True)
            items = [dict(zip(schema.names, row, strict=True)) for row in rows]
            with writing(path) as stream:
                stream.write(table_bytes(as_table(items, types).select(list(types))))


def column_types(path: Path) -> dict[str, Any]:
    """Return the Arrow type of each column of a Parquet file."""
    return {field.name: field.type for field in _open(path).schema_arrow}


def result_types(extras: Extras) -> dict[str, Any]:
    """Return the Arrow type of each field of a result."""
    pa = require("pyarrow", "parquet")
    text, numbers = pa.string(), pa.list_(pa.int32())
    change = {"kind": text, "source": numbers, "target": numbers}
    change |= {"source_text": text, "target_text": text}
    edit = {"op": text, **change}
    splits = pa.list_(pa.struct({"whole": numbers, "parts": pa.list_(numbers)}))
    edits = pa.list_(pa.struct({**edit, "changes": pa.list_(pa.struct(edit))}))
    difference = {**change, "prob": pa.float64(), "verdict": text, "reason": text}
    meaning = pa.float64(), pa.list_(pa.struct(difference)), text, edits
    return {
        **dict.fromkeys(["source", "target"], text),
        **dict.fromkeys(["source_tokens", "target_tokens"], pa.list_(text)),
        **dict.fromkeys(["source_offsets", "target_offsets", "links"], pa.list_(numbers)),
        "probs": pa.list_(pa.float64()),
        "possible": pa.list_(numbers),
        "similarity": pa.float64(),
        "is_paraphrase": pa.bool_(),
        "splits": splits,
        "merges": splits,
        **({"edits": edits} if extras.edits else {}),
        **(dict(zip(MEANING_FIELDS, meaning, strict=True)) if extras.differences else {}),
        "format_version": pa.int32(),
    }


def _array(values: list[Any], wanted: Any) -> Any:
    """Make an Arrow column.

    A column without a type is inferred, or written as JSON if its values are of several.
    """
    pa = require("pyarrow", "parquet")
    try:
        is_temporal = wanted is not None and pa.types.is_temporal(wanted)
        if is_temporal and any(isinstance(value, str) for value in values):
            return pa.array([value and str(value) for value in values]).cast(wanted)
        return pa.array(values, wanted)
    except (pa.ArrowException, OverflowError, UnicodeError):
        return pa.array([None if v is None else json_text(v) for v in values], pa.string())


def as_table(items: Sequence[Mapping[str, Any]], types: Mapping[str, Any]) -> Any:
    """Make an Arrow table of rows, with these types for the columns that have one."""
    names = {**{name: None for item in items for name in item}, **types}
    columns = {name: _array([item.get(name) for item in items], types.get(name)) for name in names}
    return require("pyarrow", "parquet").table(columns)


def table_bytes(table: Any) -> bytes:
    """Write an Arrow table as Parquet."""
    sink = require("pyarrow", "parquet").BufferOutputStream()
    require("pyarrow.parquet", "parquet").write_table(table, sink)
    return sink.getvalue().to_pybytes()
