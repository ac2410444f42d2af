"""`spacy-align refit`"""

from dataclasses import replace
from pathlib import Path
from typing import Any

from typer import Argument, Option

from ..errors import AlignError, tell
from . import options as o

FEWEST_PAIRS = 10


def refit(
    labelled: list[Path] = Argument(
        help="Tables of pairs with labels or ratings, MSRP, STS, or labelled answers."
    ),
    output: Path = o.output("The model file to write.", required=True),
    max_rating: float | None = Option(
        None, help="The rating of a perfect match. [default: 1 or 5, whichever fits]"
    ),
    paraphrase_from: float | None = Option(
        None, help="Also fit is_paraphrase, taking ratings from this one up as paraphrases."
    ),
    label_column: o.LabelColumn = None,
    same_meaning: o.SameMeaning = False,
    *,
    settings: "o.Settings",
    layout: o.Layout,
) -> None:
    """Fit `similarity` to ratings, and `is_paraphrase`, `same_meaning` or `support` to labels."""
    import numpy as np

    from ..files.answer_files import has_labelled_answers
    from ..files.gold.rated import read_rated
    from ..files.output import check_output
    from ..files.suffixes import output_format
    from ..meaning.judge.judged_pair import calibrate
    from ..pipeline.aligning import align_pairs, read_sentences
    from ..pipeline.component import find_aligner

    check_output(output, [*labelled, *settings.files])
    output_format(output, ["model"])
    if all(map(has_labelled_answers, labelled)):
        _write(_refit_support(labelled, settings, layout), output)
        return
    sets = [rated_set for path in labelled for rated_set in read_rated(path, layout, label_column)]
    binary = [pair for rated in sets if rated.is_binary for pair in rated.scored]
    graded = [pair for rated in sets if not rated.is_binary for pair in rated.scored]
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
    fits = {"similarity": (graded, ratings / top)}
    fits["same_meaning" if same_meaning else "is_paraphrase"] = binary, np.array(labels, bool)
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
        tell(f"Fitted {name} on {len(pairs):,} pairs.")
    _write(fitted, output)
    unscored = sum(len(rated_set.pairs) - len(rated_set.scored) for rated_set in sets)
    tell(f"{unscored:,} pairs were unscored.")


def _refit_support(paths: list[Path], settings: "o.Settings", layout: o.Layout) -> Any:
    from ..files.answer_files import read_labelled_answers
    from ..pipeline.component import find_aligner
    from ..tools.evaluate.support_scores import calibrate_support

    gold = [labelled for path in paths for labelled in read_labelled_answers(path, layout)]
    if (count := sum(len(labelled.answers) for labelled in gold)) < FEWEST_PAIRS:
        raise AlignError(f"{paths[0]}: has {count} answers. Give at least {FEWEST_PAIRS}.")
    aligner = find_aligner(nlp := settings.load())
    aligner.predictor = aligner.predictor.with_calibration({"support": [1.0, 0.0]})
    fitted = aligner.predictor.with_calibration(calibrate_support(nlp, gold))
    tell(f"Fitted support on {count:,} answers.")
    return fitted


def _write(fitted: Any, output: Path) -> None:
    from ..files.output import writing
    from ..pipeline.model import model_to_bytes

    with writing(output) as stream:
        stream.write(model_to_bytes(replace(fitted, name=f"{fitted.name}-refitted")))
    tell(f"Wrote {output}.")
