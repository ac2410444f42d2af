"""The mistakes in a training set-up that spaCy lets pass, and which of its commands is running."""

import sys
import warnings
from argparse import ArgumentParser, Namespace
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.lookups import Lookups
from spacy.training import Example
from spacy.util import load_model, registry
from wasabi import Printer

from ...errors import AlignError
from ..results.alignment import Alignment

_OTHER_NAMES = {"benchmark accuracy": "evaluate", "debug-data": "debug data"}


def check_config(nlp: Language, name: str) -> None:
    """Point out the settings of a training config that would spoil the result."""
    config = nlp.config.interpolate()
    settings = config["training"]
    if settings.get("max_epochs") == -1:
        raise AlignError(
            f"With training.max_epochs = -1 spaCy shows `{name}` only 100 examples. Set "
            "max_epochs = 1 and max_steps = 1: the aligner fits on all examples at once."
        )
    for role in ("train_corpus", "dev_corpus"):
        place = settings.get(role) or ""
        corpus = config.get("corpora", {}).get(place.removeprefix("corpora."), {})
        for key, default in (("gold_preproc", "false"), ("max_length", "0")):
            if corpus.get(key):
                raise AlignError(
                    f"{place}.{key} cuts Docs into sentences, which drops their gold links. "
                    f"Set {key} = {default}."
                )
    weights = settings.get("score_weights", {})
    diluting = {
        score
        for frozen in settings.get("frozen_components", ())
        if frozen in nlp.component_names
        for score in nlp.get_pipe_meta(frozen).default_score_weights or ()
        if weights.get(score)
    }
    if diluting:
        warnings.warn(
            f"The scores {', '.join(sorted(diluting))} of frozen pipes dilute align_f. Set them "
            "to null in [training.score_weights].",
            stacklevel=2,
        )


def were_reset(nlp: Language, pipes: Iterable[tuple[str, Any]], frozen: Iterable[str]) -> bool:
    """Tell whether the frozen pipes have lost their weights, and warn if so.

    `spacy debug data` initialises frozen pipes too, and nothing can be learnt from them then.
    """
    doc = nlp.make_doc("A dog ran.")
    if "attribute_ruler" not in set(frozen).intersection(nlp.pipe_names):
        return False
    for _, pipe in pipes:
        doc = pipe(doc)
    if not doc.has_annotation("POS"):
        warnings.warn("The frozen pipes were reset, so the aligner is not fitted.", stacklevel=2)
    return not doc.has_annotation("POS")


def describe_gold(gold: Sequence[Alignment]) -> None:
    """Print the aligner's section of `spacy debug data`."""
    printer = Printer()
    printer.divider("Word alignment")
    if not gold:
        printer.fail("No example has gold links. Make the file with `spacy-align convert`.")
        return
    sure = [(pair.source[i], pair.target[j]) for pair in gold for i, j in pair.pairs]
    different = sum(source.lower_ != target.lower_ for source, target in sure)
    possible = sum(len(pair.possible) for pair in gold)
    conventions = Counter(pair.convention or "predicted" for pair in gold)
    kinds = ", ".join(f"{count:,} {name}" for name, count in conventions.most_common())
    printer.info(f"{len(gold):,} training pairs ({kinds})")
    printer.info(f"{len(sure):,} sure links, {different:,} of them between different words")
    printer.info(f"{possible:,} possible links")
    if unlinked := sum(not pair.pairs for pair in gold):
        printer.info(f"{unlinked:,} pairs without a sure link")


def warn_of_unused_gold(examples: Iterable[Example], name: str) -> None:
    """Say that gold links teach nothing in `update`."""
    if any(example.reference._.alignment is not None for example in examples):
        warnings.warn(
            f"`{name}` does not learn from `update`, so these gold links change nothing. It fits "
            "in `initialize`, which spaCy skips for a sourced component: make it with `factory`, "
            "and name the old pipeline in `model`.",
            stacklevel=3,
        )


def _without_unscored(nlp: Language) -> Language:
    weights = nlp.config["training"]["score_weights"]
    for name in (name for name, weight in weights.items() if weight is None):
        nlp.meta.get("performance", {}).pop(name, None)
    return nlp


@registry.callbacks("spacy_align.DropUnscored.v1")
def drop_unscored() -> Callable[[Language], Language]:
    """Keep out of `meta.json` the scores of frozen pipes, for which gold links hold no gold."""
    return _without_unscored


@registry.misc("spacy_align.LemmaTables.v1")
def lemma_tables(pipeline: str) -> Lookups:
    """Return a pipeline's lemma tables, which spaCy would ask spacy-lookups-data for."""
    lemmatizer: Any = load_model(pipeline).get_pipe("lemmatizer")
    return lemmatizer.lookups


def running_command() -> str:
    """Return a name such as "evaluate" or "debug data". It is empty in any other program."""
    program = Path(sys.argv[0])
    if (program.parent.name if program.stem == "__main__" else program.stem) != "spacy":
        return ""
    name = " ".join(sys.argv[1 : 3 if sys.argv[1:2] in (["debug"], ["benchmark"]) else 2])
    return _OTHER_NAMES.get(name, name)


def displacy_options() -> Namespace:
    """Read the folder and the limit that `spacy evaluate` was given for its pages."""
    parser = ArgumentParser(add_help=False, allow_abbrev=False)
    parser.add_argument("--displacy-path", "-dp", dest="folder", type=Path)
    parser.add_argument("--displacy-limit", "-dl", dest="limit", type=int, default=25)
    return parser.parse_known_args()[0]
