"""`spacy-align align`"""

from enum import Enum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from ..errors import AlignError
from ..files.pairs.rows import Layout
from . import options as o

if TYPE_CHECKING:
    from ..files.jobs.row_aligner import Settings


class Format(str, Enum):
    jsonl = "jsonl"
    pharaoh = "pharaoh"
    tsv = "tsv"
    csv = "csv"
    json = "json"
    docbin = "docbin"
    parquet = "parquet"
    m2 = "m2"


class Engine(str, Enum):
    local = "local"
    ray = "ray"


def align(
    inputs: Annotated[
        list[Path],
        Argument(
            help="A file of pairs, two files of parallel lines, a folder, or - for standard input."
        ),
    ],
    output: Annotated[
        Path | None,
        Option(
            "--output",
            "-o",
            help="A file, or a folder for folder input or Ray. [default: standard output]",
        ),
    ] = None,
    format: Annotated[
        Format | None, Option("--format", "-f", help="[default: by the output's name, else jsonl]")
    ] = None,
    tokenized: o.Tokenized = False,
    possible: Annotated[
        bool, Option("--possible", help="Pharaoh: also the weaker links, as ipj.")
    ] = False,
    probs: Annotated[
        bool, Option("--probs", help="Pharaoh: each link's probability, as i-j:0.9.")
    ] = False,
    words: Annotated[
        bool, Option("--words", help="Pharaoh: words in place of numbers, as dog<sep>hound.")
    ] = False,
    edits: Annotated[
        bool, Option("--edits", help="JSON Lines and Parquet: also the edits.")
    ] = False,
    differences: Annotated[
        bool, Option("--differences", help="Also same_meaning, the differences and the revisions.")
    ] = False,
    on_error: o.ErrorPolicy = None,
    n_process: o.Processes = None,
    resume: o.Resume = False,
    engine: Annotated[Engine, Option(help="Where the work is done.")] = Engine.local,
    address: Annotated[
        str | None, Option(help="A Ray cluster to join. [default: start a local Ray]")
    ] = None,
    part_size: Annotated[int, Option(min=1, help="Pairs in each file of an output folder.")] = 1000,
    *,
    settings: "Settings",
    layout: Layout,
) -> None:
    """Align each pair of a file."""
    from ..files.jobs.cluster import ray_engine
    from ..files.jobs.file_job import FileJob
    from ..files.jobs.folder_job import FolderJob, files_in, local_engine
    from ..files.jobs.writers import Writer
    from ..files.output import check_output
    from ..files.pairs.parquet import is_parquet
    from ..files.result_lines import Extras
    from ..files.suffixes import compression_of, names_a_format, output_format, suffix_of

    is_folder = len(inputs) == 1 and inputs[0].is_dir()
    name = format and format.value
    if not (is_folder or engine == Engine.ray) or (output and suffix_of(output) == ".parquet"):
        name = output_format(output, [choice.value for choice in Format], name)
    elif output and (names_a_format(suffix_of(output)) or compression_of(output)):
        raise AlignError(f"{output}: will be a folder of parts. Leave its suffix out.")
    # --probs and --possible need no check: the other formats always hold them.
    if words and name != "pharaoh":
        raise AlignError("--words is for Pharaoh links. Add --format pharaoh.")
    if edits and name not in (None, "jsonl", "json", "parquet"):
        raise AlignError(f"The format {name} has no place for edits. Use --format jsonl.")
    if differences and name in ("pharaoh", "docbin", "m2"):
        raise AlignError(f"The format {name} has no place for differences. Use jsonl or tsv.")
    extras = Extras(possible, probs, words, edits, differences)
    if address and engine != Engine.ray:
        raise AlignError("--address names a Ray cluster. Add --engine ray.")
    if not (is_folder or engine == Engine.ray or name == "parquet"):
        check_output(output, [*inputs, *settings.files])
        writer = Writer(name or "jsonl", extras)
        FileJob(
            inputs,
            output,
            settings,
            writer,
            layout,
            tokenized,
            on_error == o.OnError.skip,
            n_process or 1,
        ).run(resume)
        return
    if (
        output is None
        or "-" in map(str, (output, *inputs))
        or name not in (None, "jsonl", "parquet")
    ):
        raise AlignError(
            "A folder, Parquet output and Ray each read files, and write a folder of JSON Lines or "
            "Parquet. Name it with -o, and use --format jsonl or parquet."
        )
    if is_folder and inputs[0].resolve() in (output.resolve(), *output.resolve().parents):
        raise AlignError(f"{output}: is within the input folder. Choose a place outside it.")
    groups = (
        [[path.resolve()] for path in files_in(inputs[0])]
        if is_folder
        else [[path.resolve() for path in inputs]]
    )
    name = name or ("parquet" if all(is_parquet(paths[0]) for paths in groups) else "jsonl")
    job = FolderJob(
        groups,
        output.resolve(),
        settings,
        name,
        layout,
        tokenized,
        extras,
        on_error != o.OnError.stop,
        part_size,
    )
    workers = None if n_process == -1 else n_process
    job.run(
        ray_engine(address, workers) if engine == Engine.ray else local_engine(n_process or 1),
        resume,
    )
