"""Pairs from Parquet files, and results as Arrow tables. Needs the extra `parquet`."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from ..errors import AlignError, require
from .columns import choose_columns
from .json_pairs import json_row
from .results import json_text
from .rows import Layout, Row


def is_parquet(path: Path) -> bool:
    return path.suffix.lower() in (".parquet", ".pq")


def _open(path: Path) -> Any:
    return require("pyarrow.parquet", "parquet").ParquetFile(path)


def read_parquet(path: Path, layout: Layout) -> Iterator[Row]:
    require("pyarrow.parquet", "parquet")
    try:
        file, number = _open(path), 0
        names = file.schema_arrow.names
        source, target = choose_columns(
            names, range(len(names)), layout.source, layout.target, str(path)
        )
        layout = replace(layout, source=names[source], target=names[target])
        for batch in file.iter_batches(batch_size=1024):
            for item in batch.to_pylist():
                number += 1
                yield json_row(item, f"{path}, row {number}", layout)
    except AlignError:
        raise
    except Exception as error:  # Arrow's errors derive from several of Python's
        raise AlignError(
            f"{path}: cannot be read as Parquet ({error}). Check the path, or copy it again."
        ) from None


def column_types(path: Path) -> dict[str, Any]:
    return {field.name: field.type for field in _open(path).schema_arrow}


def result_types(edits: bool) -> dict[str, Any]:
    pa = require("pyarrow", "parquet")
    text, numbers = pa.string(), pa.list_(pa.int32())
    edit = {
        "op": text,
        "kind": text,
        "source": numbers,
        "target": numbers,
        "source_text": text,
        "target_text": text,
    }
    return {
        **dict.fromkeys(["source", "target"], text),
        **dict.fromkeys(["source_tokens", "target_tokens"], pa.list_(text)),
        **dict.fromkeys(["source_offsets", "target_offsets", "links"], pa.list_(numbers)),
        "probs": pa.list_(pa.float64()),
        "possible": pa.list_(numbers),
        "similarity": pa.float64(),
        "is_paraphrase": pa.bool_(),
        **(
            {"edits": pa.list_(pa.struct({**edit, "changes": pa.list_(pa.struct(edit))}))}
            if edits
            else {}
        ),
        "format_version": pa.int32(),
    }


def as_table(items: Sequence[Mapping[str, Any]], types: Mapping[str, Any]) -> Any:
    """A column without a type is inferred, or written as JSON if its values are of several."""
    pa = require("pyarrow", "parquet")
    columns = {}
    for name in {**{name: None for item in items for name in item}, **types}:
        values = [item.get(name) for item in items]
        try:
            columns[name] = pa.array(values, types.get(name))
        except (pa.ArrowException, OverflowError, UnicodeError):
            columns[name] = pa.array(
                [None if v is None else json_text(v) for v in values], pa.string()
            )
    return pa.table(columns)


def table_bytes(table: Any) -> bytes:
    sink = require("pyarrow", "parquet").BufferOutputStream()
    require("pyarrow.parquet", "parquet").write_table(table, sink)
    return sink.getvalue().to_pybytes()
