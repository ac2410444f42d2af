"""Rebuild spacy_align/data/entailment.npz: how `large` weighs its encoder's entailment."""

import argparse
import random
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from build_meaning import Group, Training, aligned, fit_groups, whole
from corpora import Corpora

from spacy_align.judge.entailment import Entail, of_candidates
from spacy_align.judge.relations import fit_relations
from spacy_align.judge.verdicts import fit_corrections
from spacy_align.judge.weights import ENTAILMENT_FILE, EntailmentFits
from spacy_align.learning import under
from spacy_align.learning.network import FeatureNetwork
from spacy_align.model.entailment import load_entailment

_HELD_BACK = {"PAWS": 700, "changed": 500}  # pairs, whose log-odds must not be learnt by heart
_FREE = 200  # STS pairs of each label: rated 5, and rated 3 to 3.8


def free_paraphrases(training: Training) -> Iterator[Group]:
    sets = training.corpora.rated_train("sts/2012", "sts/2013", "sts/2014")
    pairs = [pair for one in sets for pair in one if max(len(pair.source), len(pair.target)) < 160]
    for differs, (low, high) in enumerate([(1, 1), (0.6, 0.76)]):
        some = random.Random(0).sample([p for p in pairs if low <= p.rating <= high], _FREE)
        texts = [(pair.source, pair.target) for pair in some]
        for result in aligned(training.work, f"sts-{differs}", "fast", texts.copy):
            yield whole(result, differs, "STS")


def corrections(training: Training, entail: Entail) -> FeatureNetwork:
    held = list(free_paraphrases(training))
    for corpus, count in _HELD_BACK.items():
        held += random.Random(0).sample([g for g in training.groups if g.corpus == corpus], count)
    taken = set(map(id, held))
    network = fit_groups([group for group in training.groups if id(group) not in taken])
    rows, log_odds, differs = [], [], []
    for group in (one for one in held if one.rows):
        meaning: Any = group.meaning
        own = network(group.rows)[:, 0]
        if all(found := of_candidates(entail, meaning.matching, meaning.candidates, own)):
            rows.append(found)
            log_odds.append(own)
            differs.append(group.differs)
    return fit_corrections(rows, log_odds, np.array(differs, float))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of corpora")
    parser.add_argument("--work", type=Path, default=Path("training/meaning"), help="a cache")
    args = parser.parse_args()
    training, entail = Training(Corpora(args.data), "fast", args.work), cache(load_entailment())
    fits = EntailmentFits(corrections(training, entail), fit_relations(*training.relations(entail)))
    arrays: dict[str, Any] = {}
    for name, network in fits._asdict().items():
        arrays |= under(network.to_arrays(), name)
    np.savez_compressed(ENTAILMENT_FILE, **arrays)


if __name__ == "__main__":
    main()
