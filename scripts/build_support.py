"""Rebuild spacy_align/data/support.json, on QAGS and on sentences that are changed by rule."""

import argparse
import json
import random
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from changes import changed_texts
from corpora import Corpora
from scipy.optimize import minimize

from spacy_align import Sources
from spacy_align.aligners.learners import sigmoid
from spacy_align.io.answers import Labelled
from spacy_align.meaning.network import Features
from spacy_align.meaning.support import AGAINST, FILE, by_manner, probability
from spacy_align.pipeline.loading import load_pipeline
from spacy_align.pipeline.supporting import check_answer
from spacy_align.text.layout import sentence_spans

PARTS = ("cnndm", "xsum")
FITS = {"fast": "parsed", "lite": "unparsed", "large": "entailed"}
_MADE_UP = 0.5  # the weight of a changed sentence
_TRANSLATIONS = 300  # pairs, which stand for claims in their own words
_DECAY = 0.3


class Example(NamedTuple):
    part: str
    article: int
    label: bool
    claims: list[Features]  # those that are checked; empty for one without evidence

    def score(self, fit: Features) -> float:
        return min((probability(one, fit) if one else 0 for one in self.claims), default=1)


def changed_sentences(articles: Sequence[str]) -> Iterator[tuple[int, str, bool]]:
    """One for each text. Leaving words out changes the meaning and is still supported."""
    chance, texts = random.Random(0), []
    for text in articles:
        own = [text[a:b] for a, b in sentence_spans(text, (0, len(text)))]
        texts.append(chance.choice([one for one in own if 6 <= one.count(" ") <= 25] or own))
    for at, text, same in changed_texts(list(load_pipeline().pipe(texts))):
        if same or texts[at].count(" ") - text.count(" ") < 2:
            yield at, text, same


def examples(corpora: Corpora, model: str, work: Path) -> list[Example]:
    """Those that are in the folder already are reused."""
    path = work / f"support-{model}.json"
    if not path.exists():
        gold = [(part, one) for part in PARTS for one in corpora.qags(part)]
        answers = [[(part, *answer) for answer in one.answers] for part, one in gold]
        texts = [one.sources for _, one in gold]
        translations = [pair for pair in corpora.translations() if 40 < len(pair[1]) < 140]
        for source, claim in random.Random(0).sample(translations, _TRANSLATIONS):
            texts.append(claim)
            gold.append(("", Labelled("", source, [])))
            answers.append([])
        for at, text, same in changed_sentences(texts):
            answers[at].append(("changed", text, same))
        nlp, found = load_pipeline(model=model), []
        for at, ((_, one), own) in enumerate(zip(gold, answers, strict=True)):
            sources = Sources(nlp, one.sources)
            for part, text, label in own:
                claims = [c.features for c in check_answer(nlp, sources, text) if c.claim.checked]
                found.append(Example(part, at, label, claims))
        work.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(found))
    return [Example(*one) for one in json.loads(path.read_text())]


def fit(every: Sequence[Example]) -> Features:
    """A logistic regression in which no feature can change sides."""
    usable = [one for one in every if len(one.claims) == 1 and one.claims[0]]
    rows = [by_manner(one.claims[0]) for one in usable]
    names, table = list(rows[0]), np.array([list(row.values()) for row in rows], float)
    labels = np.array([one.label for one in usable], float)
    weights = np.array([_MADE_UP if one.part == "changed" else 1 for one in usable])
    decay = np.array([0.01 if name.endswith("bias") else _DECAY for name in names])

    def loss(w: np.ndarray) -> tuple[float, np.ndarray]:
        logits = table @ w
        total = weights @ (np.logaddexp(0, logits) - labels * logits) + decay @ w**2 / 2
        return total, table.T @ (weights * (sigmoid(logits) - labels)) + decay * w

    sides = {"bias": (None, None)} | dict.fromkeys(AGAINST, (None, 0))
    bounds = [sides.get(name.partition(": ")[2], (0, None)) for name in names]
    found = minimize(loss, np.zeros(len(bounds)), jac=True, bounds=bounds).x
    return {name: w for name, w in zip(names, found.round(3).tolist(), strict=True) if w}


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
