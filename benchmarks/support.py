"""`support` on QAGS beside word overlap, by cross-validation over articles, and its speed."""

from setting import arguments, percent, table  # isort: skip

import re
import time
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from build_support import PARTS, Example, examples, fit
from corpora import Corpora

from spacy_align import support
from spacy_align.claims.evaluation import support_scores
from spacy_align.model.entailment import load_entailment
from spacy_align.pipeline.loading import load_pipeline
from spacy_align.text.layout import block_spans, sentence_spans

FOLDS = 10
_SAMPLE = 100  # source sentences that the entailment model is timed on


def overlap(source: str, claim: str, size: int) -> float:
    words = [re.findall(r"\w+", text.lower()) for text in (source, claim)]
    known, runs = ([tuple(w[at : at + size]) for at in range(len(w) - size + 1)] for w in words)
    return sum(map(set(known).__contains__, runs)) / max(len(runs), 1)


def held_out(every: Sequence[Example]) -> np.ndarray:
    fits = [fit([one for one in every if one.article % FOLDS != fold]) for fold in range(FOLDS)]
    return np.array([one.score(fits[one.article % FOLDS]) for one in every])


def row(name: str, parts: Sequence[tuple[np.ndarray, np.ndarray]], rates: bool) -> list[str]:
    aucs = [support_scores(*part)["auc"] for part in parts]
    both = support_scores(*map(np.concatenate, zip(*parts, strict=True)))
    errors = [percent(both[key]) if rates else "" for key in ("missed", "false_alarms")]
    return [name, *map(percent, (*aucs, np.mean(aucs))), *errors]


def accuracy(corpora: Corpora, models: Sequence[str], work: Path) -> Iterator[list[str]]:
    for size, name in ((1, "Word overlap"), (2, "Bigram overlap")):
        found = [
            np.array([(overlap(g.sources, text, size), y) for g in gold for text, y in g.answers]).T
            for gold in map(corpora.qags, PARTS)
        ]
        yield row(name, [(scores, labels > 0) for scores, labels in found], False)
    for model in models:
        every = examples(corpora, model, work)
        scores, labels = held_out(every), np.array([one.label for one in every])
        parts = np.array([one.part for one in every])
        yield row(f"`{model}`", [(scores[parts == p], labels[parts == p]) for p in PARTS], True)


def speed(corpora: Corpora, models: Sequence[str]) -> Iterator[list[str]]:
    """Each pipeline is new, so that no cache has seen the text."""
    gold, count = corpora.qags("cnndm") + corpora.qags("xsum"), 0
    texts = [one.sources for one in gold if (count := count + len(one.sources) / 5.1) < 50_000]
    source, answer = "\n\n".join(texts), "\n\n".join(one.answers[0][0] for one in gold[:100:10])
    nlp, start = load_pipeline(), time.process_time()
    tokens = sum(map(len, nlp.pipe(texts, batch_size=8)))
    parse = time.process_time() - start
    yield [f"Parsing {tokens:,} tokens", f"{parse:.1f}", "1"]
    for model in models:
        nlp = load_pipeline(model=model)
        support(nlp, "The dog was ready.", "A dog is set.")
        start = time.process_time()
        support(nlp, source, answer)
        yield [f"`{model}`", f"{(t := time.process_time() - start):.1f}", f"{t / parse:.2f}"]
    if "large" in models:
        spans = [span for block in block_spans(source) for span in sentence_spans(source, block)]
        entail, start = load_entailment(), time.process_time()
        for a, b in spans[:_SAMPLE]:
            entail(source[a:b], gold[0].answers[0][0])
        t = (time.process_time() - start) * 10 * len(spans) / _SAMPLE
        yield [
            f"Entailment on every sentence (from {_SAMPLE} pairs)",
            f"{t:.0f}",
            f"{t / parse:.0f}",
        ]


def main() -> None:
    parser = arguments(__doc__, "fast", "lite")
    parser.add_argument("--work", type=Path, default=Path("training/meaning"), help="a cache")
    parser.add_argument("--no-speed", action="store_true")
    args = parser.parse_args()
    header = ["", "CNN/DM", "XSum", "Mean AUC", "Unsupported but passed", "False alarms"]
    table("QAGS", header, accuracy(args.corpora, args.models, args.work))
    if not args.no_speed:
        table("Ten claims", ["", "Seconds", "Share of the parse"], speed(args.corpora, args.models))


if __name__ == "__main__":
    main()
