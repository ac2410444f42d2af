"""`spacy-align project`"""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from ..errors import AlignError, printable
from . import options as o

if TYPE_CHECKING:
    from ..jobs.rows import Settings


def project(
    annotated: Annotated[Path, Argument(help="A DocBin with entities or span groups.")],
    paraphrases: Annotated[
        Path, Argument(help="One line, or one Doc of a DocBin, for each annotated Doc.")
    ],
    output: Annotated[Path, Option("--output", "-o", help="The DocBin to write.")],
    report: Annotated[
        Path | None, Option(help="Write the spans that were not carried to this JSON Lines file.")
    ] = None,
    drop_incomplete: Annotated[
        bool, Option("--drop-incomplete", help="Leave out a Doc that lost any span.")
    ] = False,
    tokenized: o.Tokenized = False,
    encoding: o.Encoding = None,
    *,
    settings: "Settings",
) -> None:
    """Carry entities and span groups onto paraphrases of their texts."""
    from spacy.tokens import DocBin

    from ..io.output import check_output, writing
    from ..io.results import json_text
    from ..jobs.projection import project_files

    check_output(output, [annotated, paraphrases])
    check_output(report, [annotated, paraphrases])
    if output.suffix != ".spacy" or (report and report.resolve() == output.resolve()):
        raise AlignError(
            f"{output}: `spacy train` reads only files that end in .spacy. Name one, apart from the"
            " report."
        )
    nlp = settings.load()
    docs, losses, carried = DocBin(), [], 0
    for doc, lost in project_files(nlp, annotated, paraphrases, tokenized, encoding):
        if not (lost and drop_incomplete):
            docs.add(doc)
            carried += len(doc.ents) + sum(map(len, doc.spans.values()))
        losses += lost
    with writing(output) as stream:
        stream.write(docs.to_bytes())
        if report is not None:
            with writing(report) as lines:
                lines.write("".join(json_text(loss._asdict()) + "\n" for loss in losses).encode())
    for loss in losses if report is None else ():
        print(
            printable(
                f"{annotated}, Doc {loss.doc}: {loss.label} {loss.text!r} in {loss.group} was not"
                f" carried: {loss.reason}."
            ),
            file=sys.stderr,
        )
    print(
        f"Wrote {len(docs):,} Docs with {carried:,} spans to {printable(str(output))}."
        f" {len(losses):,} were not carried.",
        file=sys.stderr,
    )
