"""Fit the paper's ridge regression from vector cosine and paraphrase lexicon to human ratings."""

from pathlib import Path

import numpy as np
from scipy.stats import spearmanr
from sklearn.linear_model import Ridge

from spacy_align.text.english import Lexicon, Paraphrases, Words
from spacy_align.text.lines import read_lines

SCALES = {"EN-MEN-TR-3k.txt": (0, 50), "EN-MTurk-287.txt": (1, 5), "EN-MTurk-771.txt": (1, 5)}


def fit_word_similarity(folder: Path, ppdb: Path) -> dict[str, dict[str, float]]:
    rows, ratings = [], []
    for name, (low, high) in SCALES.items():
        for line in filter(None, read_lines(folder / name)):
            first, second, rating = line.lower().split()
            rows.append((first, second))
            ratings.append((float(rating) - low) / (high - low))
    first, second = (Words.of([[row[side]] for row in rows]) for side in (0, 1))
    fits = {}
    for name, lexicon in {"wordnet": Lexicon(), "ppdb": Lexicon(Paraphrases.read(ppdb))}.items():
        compared = lexicon.compare(first, second)
        features = np.stack([compared.cosine.ravel(), compared.listed.ravel()], axis=1)
        ridge = Ridge().fit(features, ratings)
        print(f"{name}: Spearman {spearmanr(ridge.predict(features), ratings).statistic:.3f}")
        weights = [round(float(weight), 4) for weight in (*ridge.coef_, ridge.intercept_)]
        fits[name] = dict(zip(("cosine", "paraphrase", "bias"), weights, strict=True))
    return fits
