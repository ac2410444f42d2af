"""`spacy-align convert`"""

import sys
from enum import Enum
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ..files.pairs.rows import Layout


class Convention(str, Enum):
    balanced = "balanced"
    sparing = "sparing"
    dense = "dense"


def convert(
    gold: Annotated[
        Path,
        Argument(
            help="Jacana JSON, MSR text, MultiMWA TSV, results of `align`, or tokenised pairs."
        ),
    ],
    output: Annotated[Path, Argument(help="The DocBin to write, such as train.spacy.")],
    links: Annotated[
        Path | None, Option(help="Pharaoh links, one line for each pair of GOLD.")
    ] = None,
    target_file: Annotated[
        Path | None, Option(help="The targets, if GOLD holds only the sources.")
    ] = None,
    possible_from: Annotated[
        Path | None,
        Option(help="Denser gold for the same pairs. Its further links become possible links."),
    ] = None,
    convention: Annotated[
        Convention, Option(help="How freely this corpus links.")
    ] = Convention.balanced,
    exclude: Annotated[
        list[Path] | None,
        Option(help="Drop the pairs that are also in this gold file. Repeatable."),
    ] = None,
    *,
    layout: Layout,
) -> None:
    """Turn gold links into a DocBin for `spacy train`."""
    from spacy.vocab import Vocab

    from ..errors import AlignError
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
        stream.write(docs_to_bytes(gold_doc(pair, vocab, convention.value) for pair in kept))
    excluded = f", without {len(pairs) - len(kept):,} excluded" if exclude else ""
    print(f"Wrote {len(kept):,} pairs to {output}{excluded}.", file=sys.stderr)
