"""Align the pairs of a Ray Dataset. Needs the extra `ray`."""

from typing import Any

from .files.jobs.cluster import import_ray, start_local
from .files.jobs.row_aligner import RowAligner, Settings, chunks
from .files.jobs.writers import as_item
from .files.pairs import parquet
from .files.pairs.json_pairs import json_row
from .files.pairs.rows import Layout
from .files.result_lines import Extras, kept_fields

__all__ = ["align_dataset", "start_local"]


def align_dataset(
    dataset: Any,
    *,
    source: str | None = None,
    target: str | None = None,
    model: str | None = None,
    pipeline: str | None = None,
    edits: bool = False,
    differences: bool = False,
    workers: int | None = None,
    **config: Any,
) -> Any:
    """Align each row of a Ray Dataset. Each worker loads the pipeline once.

    dataset (ray.data.Dataset): Rows with two texts, each a string or a list of tokens.
    source, target (str or None): Their columns, where the names are not usual ones.
    model (str or None): A bundled model, or a path.
    pipeline (str or None): The spaCy pipeline that parses.
    edits, differences (bool): Also write those fields.
    workers (int or None): The most actors. None leaves one core free.
    **config: Further settings of the component, such as `threshold`.
    RETURNS (ray.data.Dataset): Lazily, each row with its result, or with an `error`.
    """
    ray = import_ray()
    if not ray.is_initialized():
        start_local()
    # One core is left to the Dataset's other steps, which would otherwise never run.
    most = workers or max(1, int(ray.cluster_resources().get("CPU", 1)) - 1)
    extras = Extras(edits=edits, differences=differences)
    return dataset.map_batches(
        _Mapper,
        fn_constructor_args=(Settings(pipeline, model, config), Layout(source, target), extras),
        batch_format="pyarrow",
        batch_size=512,
        num_cpus=1,
        compute=ray.data.ActorPoolStrategy(min_size=1, max_size=most),
    )


class _Mapper:
    def __init__(self, settings: Settings, layout: Layout, extras: Extras) -> None:
        self.aligner, self.layout, self.extras = RowAligner(settings.load()), layout, extras

    def __call__(self, table: Any) -> Any:
        names, extras = table.column_names, self.extras
        chosen = parquet.text_columns(table.schema, self.layout, "The Dataset")
        rows = [json_row(item, "This row", chosen) for item in table.select(chosen).to_pylist()]
        batches = map(self.aligner, chunks(enumerate(rows)))
        items = [as_item(done, extras) for batch in batches for done in batch]
        types = parquet.result_types(self.extras)
        types["error"] = types["source"]
        results = parquet.as_table(items, types).select(list(types))
        others = kept_fields({n: table[n] for n in names if n not in chosen}, extras.keys)
        for index, (name, column) in enumerate(others.items()):
            results = results.add_column(index, name, column)
        return results
