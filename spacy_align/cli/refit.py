"""`spacy-align refit`"""

import sys
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from ..files.pairs.rows import Layout
from . import options as o

if TYPE_CHECKING:
    from ..files.jobs.row_aligner import Settings

FEWEST_PAIRS = 10


def refit(
    labelled: Annotated[
        list[Path],
        Argument(help="Tables of pairs with labels or ratings, MSRP, STS, or labelled answers."),
    ],
    output: Annotated[Path, Option("--output", "-o", help="The model file to write.")],
    max_rating: Annotated[
        float | None,
        Option(help="The rating of a perfect match. [default: 1 or 5, whichever fits]"),
    ] = None,
    paraphrase_from: Annotated[
        float | None,
        Option(help="Also fit is_paraphrase, taking ratings from this one up as paraphrases."),
    ] = None,
    label_column: o.LabelColumn = None,
    same_meaning: o.SameMeaning = False,
    *,
    settings: "Settings",
    layout: Layout,
) -> None:
    """Fit `similarity` to ratings, and `is_paraphrase`, `same_meaning` or `support` to labels."""
    import numpy as np

    from ..errors import AlignError
    from ..files.answer_files import has_labelled_answers
    from ..files.gold.rated import read_rated
    from ..files.output import check_output, writing
    from ..files.suffixes import output_format
    from ..meaning.judge.judged_pair import calibrate
    from ..pipeline.aligning import align_pairs, read_sentences
    from ..pipeline.component import find_aligner
    from ..pipeline.model import model_to_bytes

    check_output(output, [*labelled, *settings.files])
    output_format(output, ["model"])
    if all(map(has_labelled_answers, labelled)):
        _refit_support(labelled, output, settings, layout)
        return
    sets = [rated_set for path in labelled for rated_set in read_rated(path, layout, label_column)]
    binary, graded = (
        [p for rated_set in sets if rated_set.is_binary == kind for p in rated_set.scored]
        for kind in (True, False)
    )
    top = max_rating or (1 if all((pair.rating or 0) <= 1 for pair in graded) else 5)
    for pair in graded:
        if not 0 <= (pair.rating or 0) <= top:
            raise AlignError(
                f"{pair.place}: the rating {pair.rating:g} is not between 0 and {top:g}. Give the"
                " scale's top with --max-rating."
            )
    ratings = np.array([pair.rating for pair in graded], float)
    labels = [bool(pair.rating) for pair in binary]
    if paraphrase_from is not None:
        binary, labels = binary + graded, labels + (ratings >= paraphrase_from).tolist()
    fits = {
        "similarity": (graded, ratings / top),
        "same_meaning" if same_meaning else "is_paraphrase": (binary, np.array(labels, bool)),
    }
    if same_meaning and not binary:
        raise AlignError(
            f"{labelled[0]}: holds ratings, and --same-meaning needs labels of 0 and 1. Say with "
            "--paraphrase-from which ratings count as the same."
        )
    fits = {name: fit for name, fit in fits.items() if fit[0]}
    for name, (pairs, values) in fits.items():
        if len(pairs) < FEWEST_PAIRS or len(set(values)) < 2:
            raise AlignError(
                f"{', '.join(map(str, labelled))}: {len(pairs)} pairs with {len(set(values))} "
                f"different labels cannot fit {name}. Give at least {FEWEST_PAIRS}, not all alike."
            )
    nlp = settings.load_for(labelled[0], [*binary, *graded])
    aligner = find_aligner(nlp)
    fitted = aligner.predictor
    for name, (pairs, values) in fits.items():
        texts = ((pair.source, pair.target) for pair in pairs)
        if name == "same_meaning":
            meanings = (result._judged for result in align_pairs(nlp, texts))
            fitted = fitted.with_calibration(calibrate(meanings, values))
        else:
            fitted = fitted.refitted(read_sentences(nlp, texts), values, aligner.options)
        print(f"Fitted {name} on {len(pairs):,} pairs.", file=sys.stderr)
    with writing(output) as stream:
        stream.write(model_to_bytes(replace(fitted, name=f"{fitted.name}-refitted")))
    unscored = sum(len(rated_set.pairs) - len(rated_set.scored) for rated_set in sets)
    print(f"Wrote {output}. {unscored:,} pairs were unscored.", file=sys.stderr)


def _refit_support(paths: list[Path], output: Path, settings: "Settings", layout: Layout) -> None:
    from ..errors import AlignError
    from ..files.answer_files import read_labelled_answers
    from ..files.output import writing
    from ..pipeline.component import find_aligner
    from ..pipeline.model import model_to_bytes
    from ..tools.evaluate.support_scores import calibrate_support

    gold = [labelled for path in paths for labelled in read_labelled_answers(path, layout)]
    if (count := sum(len(labelled.answers) for labelled in gold)) < FEWEST_PAIRS:
        raise AlignError(
            f"{paths[0]}: {count} answers cannot fit support. Give at least {FEWEST_PAIRS}."
        )
    aligner = find_aligner(nlp := settings.load())
    aligner.predictor = aligner.predictor.with_calibration({"support": [1.0, 0.0]})
    fitted = aligner.predictor.with_calibration(calibrate_support(nlp, gold))
    with writing(output) as stream:
        stream.write(model_to_bytes(replace(fitted, name=f"{fitted.name}-refitted")))
    print(f"Fitted support on {count:,} answers. Wrote {output}.", file=sys.stderr)
