"""`spacy-align adapt`"""

from dataclasses import replace
from pathlib import Path

from typer import Argument, Option

from ..errors import AlignError, tell
from . import options as o


def adapt(
    corrected: list[Path] = Argument(
        help="Gold links, such as the file that the report page exports."
    ),
    output: Path = o.output("The model file to write.", required=True),
    hold_back: float | None = Option(
        None, min=0, max=0.9, help="The share of pairs that is only scored. [default: 0.2]"
    ),
    dev: Path | None = Option(None, help="Gold links to score on, in place of those."),
    unchecked: bool = Option(
        False, "--unchecked", help="Also learn from pairs that nobody marked as checked."
    ),
    *,
    settings: "o.Settings",
    layout: o.Layout,
) -> None:
    """Teach a model your corrected links, and score it before and after."""
    from ..files.gold.gold_files import read_gold, without
    from ..files.output import check_output, writing
    from ..files.suffixes import output_format
    from ..pipeline.model import model_to_bytes
    from ..tools import adapt
    from ..tools.evaluate import link_report
    from ..tools.evaluate.terminal import before_and_after

    check_output(output, [*corrected, dev, *settings.files])
    output_format(output, ["model"])
    if str(output) == "-":
        raise AlignError("A model needs a file. Name one, as in -o mine.model.")
    if dev and hold_back:
        raise AlignError("--dev and --hold-back both say which pairs to score. Give one of them.")
    given = replace(layout, unchecked=unchecked)
    pairs = [pair for path in corrected for pair in read_gold(path, layout=given)]
    if dev is None:
        train, held = adapt.hold_back(pairs, 0.2 if hold_back is None else hold_back)
    else:
        held = read_gold(dev, layout=layout)
        train = without(pairs, held)
    place = ", ".join(map(str, corrected))
    nlp = settings.load_for(place, pairs)
    adapt.check_adaptable(nlp, train, place)
    docs = link_report.parse_gold(nlp, held)
    before = link_report.predict(nlp, docs)
    tell(f"Training on {len(train):,} pairs, with {len(held):,} held back.")
    model = adapt.adapt_model(nlp, train)
    with writing(output) as stream:
        stream.write(model_to_bytes(model))
    if held:
        report = link_report.report(link_report.predict(nlp, docs), held, docs, against=before)
        print(before_and_after(report))
    flags = (f" --{n} {settings.config[n]}" for n in ("lang", "style") if settings.config[n])
    tell(f"Wrote {output}. Use it with --model {output}{''.join(flags)}.")
