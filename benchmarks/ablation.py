"""What each feature group and kind of made-up pair earns in `fast`, by cross-validation."""

from setting import arguments, as_gold, percent, table  # isort: skip

import json
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache
from operator import eq
from typing import Any

import numpy as np
from corpora import TRAIN

from spacy_align.aligners import SURE, Cells, Gold, Options
from spacy_align.aligners.cells import Link
from spacy_align.aligners.link_scores import count_links, macro
from spacy_align.aligners.prediction import Pair
from spacy_align.aligners.tokens import to_words
from spacy_align.pipeline.aligning import read_sentences
from spacy_align.pipeline.loading import load_pipeline
from spacy_align.pipeline.model import load_model
from spacy_align.pipeline.training.made_up import changed_pairs, reordered_pairs
from spacy_align.text.english.tables import DATA
from spacy_align.tools.evaluate.link_report import parse_gold

CORPORA = ("MSR", "Edinburgh++", "MTRef")
MAKERS = (reordered_pairs, changed_pairs)


def sure_links(model: Any, pairs: Sequence[Pair | Gold]) -> list[set[Link]]:
    pairs = [Pair(*pair[:2]) for pair in pairs]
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
    parser = arguments(__doc__)
    parser.add_argument("--no-groups", action="store_true")
    args, nlp, gold, owners, parsed = parser.parse_args(), load_pipeline(), [], [], []
    for name in CORPORA:
        pairs = args.corpora.train(name)
        for pair, docs in zip(pairs, parse_gold(nlp, pairs), strict=True):
            gold.append(as_gold(pair, docs)._replace(convention=TRAIN[name][2]))
            owners.append(name)
            parsed.append(docs)
    model: Any = load_model("fast")
    right = [set(pair.links.links(SURE)) for pair in gold]
    countries = read_sentences(nlp, nationalities())

    @cache
    def made_up(make: Callable, fold: int) -> list[Gold]:
        found = make([doc for docs in parsed[fold::2] for doc in docs], len(gold) // 12)
        sides = read_sentences(nlp, (one[:2] for one in found))
        return [
            Gold(*pair, to_words(Cells.certain(links, (), "gold"), *pair), "balanced")
            for pair, (_, _, links) in zip(sides, found, strict=True)
        ]

    def row(label: str, makers: Sequence[Callable] = (), **settings: Any) -> list[str]:
        found: list[set[Link]] = [set()] * len(gold)
        passed: list[list[bool]] = [[], [], []]
        for fold in (0, 1):
            untrained = model.with_aligner(replace(model.aligner, **settings))
            more = [pair for make in makers for pair in made_up(make, 1 - fold)]
            fitted = untrained.fitted(gold[1 - fold :: 2] + more, "fold", adapt=False)
            found[fold::2] = sure_links(fitted, gold[fold::2])
            passed[0] += [(0, 5) in links for links in sure_links(fitted, countries)]
            for results, make in zip(passed[1:], MAKERS, strict=True):
                wanted = (set(pair.links.links(SURE)) for pair in made_up(make, fold))
                results += map(eq, sure_links(fitted, made_up(make, fold)), wanted)
        counts = count_links(found, right)
        scores = [macro(counts[np.array(owners) == name]).f1 for name in CORPORA]
        return [label, *map(percent, (*scores, np.mean(scores), *map(np.mean, passed)))]

    columns = [*CORPORA, "Mean", "Nationalities", "Reordered", "Changed values"]
    kinds = {"None": (), "Reordered": MAKERS[:1], "Changed values": MAKERS[1:], "Both": MAKERS}
    table("F1", ["Made-up pairs", *columns], list(map(row, kinds, kinds.values())))
    if args.no_groups:
        return
    rows = [
        row("Nothing"),
        row("Nothing, another seed", learner=replace(model.aligner.learner, seed=1)),
    ]
    for group in dict.fromkeys([*model.aligner.first, *model.aligner.second]):
        rows.append(row(group.split(".")[1], without=[group]))
    table("F1", ["Left out", *columns[:-2]], [one[:-2] for one in rows])


if __name__ == "__main__":
    main()
