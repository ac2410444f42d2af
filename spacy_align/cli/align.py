"""`spacy-align align`"""

from pathlib import Path
from typing import Literal, get_args

from typer import Argument, Option

from ..errors import AlignError
from . import options as o

Format = Literal["jsonl", "pharaoh", "tsv", "csv", "json", "docbin", "parquet", "m2"]


Engine = Literal["local", "ray"]


def align(
    inputs: list[Path] = Argument(
        help="A file of pairs, two files of parallel lines, a folder, or - for standard input."
    ),
    output: Path | None = o.output(
        "A file, or a folder for folder input or Ray. [default: standard output]"
    ),
    format: Format | None = o.format("[default: by the output's name, else jsonl]"),
    tokenized: o.Tokenized = False,
    possible: bool = Option(False, "--possible", help="Pharaoh: also the weaker links, as ipj."),
    probs: bool = Option(False, "--probs", help="Pharaoh: each link's probability, as i-j:0.9."),
    words: bool = Option(
        False, "--words", help="Pharaoh: words in place of numbers, as dog<sep>hound."
    ),
    edits: bool = Option(False, "--edits", help="JSON Lines and Parquet: also the edits."),
    differences: bool = Option(
        False, "--differences", help="Also same_meaning, the differences and the revisions."
    ),
    on_error: o.ErrorPolicy = None,
    n_process: o.Processes = None,
    resume: o.Resume = False,
    engine: Engine = Option("local", help="Where the work is done."),
    address: str | None = Option(None, help="A Ray cluster to join. [default: start a local Ray]"),
    part_size: int = Option(1000, min=1, help="Pairs in each file of an output folder."),
    *,
    settings: "o.Settings",
    layout: o.Layout,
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
    name: str | None = format
    if not (is_folder or engine == "ray") or (output and suffix_of(output) == ".parquet"):
        name = output_format(output, get_args(Format), name)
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
    if address and engine != "ray":
        raise AlignError("--address names a Ray cluster. Add --engine ray.")
    if not (is_folder or engine == "ray" or name == "parquet"):
        check_output(output, [*inputs, *settings.files])
        writer, skip = Writer(name or "jsonl", extras), on_error == "skip"
        job = FileJob(inputs, output, settings, writer, layout, tokenized, skip, n_process or 1)
        job.run(resume)
        return
    is_piped = "-" in map(str, (output, *inputs))
    if output is None or is_piped or name not in (None, "jsonl", "parquet"):
        raise AlignError(
            "A folder, Parquet output and Ray each read files, and write a folder of JSON Lines or "
            "Parquet. Name it with -o, and use --format jsonl or parquet."
        )
    if is_folder and inputs[0].resolve() in (output.resolve(), *output.resolve().parents):
        raise AlignError(f"{output}: is within the input folder. Choose a place outside it.")
    groups = [[path] for path in files_in(inputs[0])] if is_folder else [inputs]
    groups = [[path.resolve() for path in paths] for paths in groups]
    name = name or ("parquet" if all(is_parquet(paths[0]) for paths in groups) else "jsonl")
    folder, skip = output.resolve(), on_error != "stop"
    workers = None if n_process == -1 else n_process
    runner = ray_engine(address, workers) if engine == "ray" else local_engine(n_process or 1)
    parts = FolderJob(groups, folder, settings, name, layout, tokenized, extras, skip, part_size)
    parts.run(runner, resume)
