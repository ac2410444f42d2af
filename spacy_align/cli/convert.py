"""`spacy-align convert`"""

from pathlib import Path
from typing import Literal

from typer import Argument, Option

from ..errors import AlignError, tell
from . import options as o

Convention = Literal["balanced", "sparing", "dense"]


def convert(
    gold: Path = Argument(
        help="Jacana JSON, MSR text, MultiMWA TSV, results of `align`, or tokenised pairs."
    ),
    output: Path = Argument(help="The DocBin to write, such as train.spacy."),
    links: Path | None = Option(None, help="Pharaoh links, one line for each pair of GOLD."),
    target_file: Path | None = Option(None, help="The targets, if GOLD holds only the sources."),
    possible_from: Path | None = Option(
        None, help="Denser gold for the same pairs. Its further links become possible links."
    ),
    convention: Convention = Option("balanced", help="How freely this corpus links."),
    exclude: list[Path] | None = Option(
        None, help="Drop the pairs that are also in this gold file. Repeatable."
    ),
    *,
    layout: o.Layout,
) -> None:
    """Turn gold links into a DocBin for `spacy train`."""
    from spacy.vocab import Vocab

    from ..files.gold.gold_files import add_possible, read_gold, without
    from ..files.output import check_output, writing
    from ..files.pairs.docbin import docs_to_bytes, gold_doc

    check_output(output, [gold, links, target_file, possible_from, *(exclude or ())])
    if output.suffix != ".spacy":
        raise AlignError(f"{output}: `spacy train` reads only files that end in .spacy. Rename it.")
    pairs = read_gold(gold, target=target_file, links=links, layout=layout)
    if possible_from is not None:
        add_possible(pairs, possible_from)
    kept = without(pairs, (pair for path in exclude or () for pair in read_gold(path)))
    vocab = Vocab()
    with writing(output) as stream:
        stream.write(docs_to_bytes(gold_doc(pair, vocab, convention) for pair in kept))
    excluded = f", without {len(pairs) - len(kept):,} excluded" if exclude else ""
    tell(f"Wrote {len(kept):,} pairs to {output}{excluded}.")
