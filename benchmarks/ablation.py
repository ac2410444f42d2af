"""What each feature group earns in `fast`, by two-fold cross-validation on training pairs."""

from setting import arguments, as_gold, percent, table  # isort: skip

import json
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from corpora import TRAIN

from spacy_align.aligners import SURE, Options
from spacy_align.aligners.cells import Link
from spacy_align.aligners.prediction import Pair
from spacy_align.aligners.scores import count_links, macro
from spacy_align.english.tables import DATA
from spacy_align.evaluation.links import parse_gold
from spacy_align.model import load_model
from spacy_align.pipeline.aligning import read_sentences
from spacy_align.pipeline.loading import load_pipeline

CORPORA = ("MSR", "Edinburgh++", "MTRef")


def sure_links(model: Any, pairs: Sequence[Pair]) -> list[set[Link]]:
    return [set(one.cells.links(SURE)) for one in model.predict(pairs, Options())]


def nationalities() -> list[tuple[list[str], list[str]]]:
    """The corpora name few countries. In each made-up pair, word 0 belongs with word 5."""
    pairs = []
    for country in json.loads((DATA / "countries.json").read_bytes()):
        names = [name for name in country["names"] if " " not in name and len(name) > 3]
        people = [name for name in country["people"][:1] if " " not in name]
        if names and people and (name := min(names, key=len)) != people[0]:
            source = f"{name.title()} won the match ."
            target = f"The match ended in a {people[0].title()} victory ."
            pairs.append((source.split(), target.split()))
    return pairs


def main() -> None:
    corpora, nlp, gold, owners = arguments(__doc__).parse_args().corpora, load_pipeline(), [], []
    for name in CORPORA:
        pairs = corpora.train(name)
        for pair, docs in zip(pairs, parse_gold(nlp, pairs), strict=True):
            gold.append(as_gold(pair, docs)._replace(convention=TRAIN[name][2]))
            owners.append(name)
    model: Any = load_model("fast")
    right = [set(pair.links.links(SURE)) for pair in gold]
    made_up = read_sentences(nlp, nationalities())

    def row(label: str, **settings: Any) -> list[str]:
        found: list[set[Link]] = [set()] * len(gold)
        linked = []
        for fold in (0, 1):
            untrained = model.with_aligner(replace(model.aligner, **settings))
            fitted = untrained.fitted(gold[1 - fold :: 2], "fold", adapt=False)
            found[fold::2] = sure_links(fitted, [Pair(*pair[:2]) for pair in gold[fold::2]])
            linked += [(0, 5) in links for links in sure_links(fitted, made_up)]
        counts = count_links(found, right)
        scores = [macro(counts[np.array(owners) == name]).f1 for name in CORPORA]
        return [label, *map(percent, (*scores, np.mean(scores), np.mean(linked)))]

    rows = [
        row("Nothing"),
        row("Nothing, another seed", learner=replace(model.aligner.learner, seed=1)),
    ]
    for group in dict.fromkeys([*model.aligner.first, *model.aligner.second]):
        rows.append(row(group.split(".")[1], without=[group]))
    table("F1", ["Left out", *CORPORA, "Mean", "Nationalities"], rows)


if __name__ == "__main__":
    main()
