"""Rebuild spacy_align/data/support.json, the weights of `support`, on QAGS."""

import argparse
import json
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from corpora import Corpora
from sklearn.linear_model import LogisticRegression

from spacy_align import Sources
from spacy_align.claims.checking import check_answer
from spacy_align.claims.evidence import FILE, probability
from spacy_align.learning.network import Features
from spacy_align.pipeline.loading import load_pipeline

PARTS = ("cnndm", "xsum")
FITS = {"fast": "parsed", "lite": "unparsed", "large": "entailed"}
# Each group has the same say, and so has each feature within it. -1 speaks against a claim.
# Weights that are fitted one by one to these 480 claims do worse on those that are held out.
_GROUPS = [
    {"credit": 1, "new words": -1, "rarest new word": -1},
    {"links": 1, "kept roles": 1, "runs of four": 1, "in order": 1, "breaks": -1},
    {"contradicted": -1, "said otherwise": -1, "lacking values": -1, "lacking names": -1},
    {"entailed": 1, "log entailed": 1, "log entailed in context": 1, "contradiction": -1},
]


class Example(NamedTuple):
    part: str
    article: int
    label: bool
    claims: list[Features]  # those that are checked; empty for one without evidence

    def score(self, fit: Features) -> float:
        return min((probability(one, fit) if one else 0 for one in self.claims), default=1)


def examples(corpora: Corpora, model: str, work: Path) -> list[Example]:
    """Those that are in the folder already are reused."""
    path = work / f"support-{model}.json"
    if not path.exists():
        nlp, found = load_pipeline(model=model), []
        for part in PARTS:
            for at, one in enumerate(corpora.qags(part)):
                sources = Sources(nlp, one.sources)
                for text, label in one.answers:
                    claims = [
                        c.features for c in check_answer(nlp, sources, text) if c.claim.checked
                    ]
                    found.append(Example(part, at, label, claims))
        work.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(found))
    return [Example(*one) for one in json.loads(path.read_text())]


def fit(every: Sequence[Example]) -> Features:
    """The spread of each feature, and a logistic regression on their sum."""
    usable = [one for one in every if len(one.claims) == 1 and one.claims[0]]
    shares = {name: sign / len(group) for group in _GROUPS for name, sign in group.items()}
    names = list(usable[0].claims[0])
    table = np.array([[one.claims[0][name] for name in names] for one in usable], float)
    weights = np.array([shares[name] for name in names]) / table.std(axis=0).clip(0.05)
    line = LogisticRegression().fit((table @ weights)[:, None], [one.label for one in usable])
    found = np.append(weights * line.coef_[0], line.intercept_)
    return dict(zip([*names, "bias"], found.round(3).tolist(), strict=True))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of corpora")
    parser.add_argument("models", nargs="*", default=list(FITS))
    parser.add_argument("--work", type=Path, default=Path("training/meaning"), help="a cache")
    args = parser.parse_args()
    fits = {FITS[name]: fit(examples(Corpora(args.data), name, args.work)) for name in args.models}
    FILE.write_text(json.dumps(json.loads(FILE.read_text()) | fits, indent=1) + "\n")


if __name__ == "__main__":
    main()
