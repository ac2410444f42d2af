"""What a glossary of 50,000 terms costs, and how long a model takes beside another release's.

The variants take turns batch by batch, each in a process of its own, and each has its best time.
"""

from setting import UNPARSED, arguments, table  # isort: skip

import multiprocessing
import os
import random
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from functools import cache
from typing import Any

TERMS, TURNS, BATCH = 50_000, 5, 200
Texts = tuple[tuple[str, str], ...]


def made_up_glossary() -> list[list[str]]:
    """Make rows of two terms of one to three words, from the 30,000 commonest words."""
    from spacy_align.text.english.tables import load_tables

    chance = random.Random(0)
    words = [word for word in load_tables().words[1:30_000] if word.isalpha()]
    terms = [" ".join(chance.sample(words, chance.randint(1, 3))) for _ in range(TERMS)]
    return [terms[index : index + 2] for index in range(0, TERMS, 2)]


def start_worker(checkout: str | None) -> None:
    """Keep to one core, since two may differ in speed, and import the package from a checkout."""
    os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])
    sys.path[:0] = filter(None, [checkout])


@cache
def pipeline(model: str, has_glossary: bool) -> Any:
    import spacy

    nlp = spacy.blank("en") if model in UNPARSED else spacy.load("en_core_web_sm")
    glossary = {"glossary": made_up_glossary()} if has_glossary else {}
    nlp.add_pipe("monolingual_aligner", config={"model": model, **glossary})
    return nlp


@cache
def parsed(nlp: Any, texts: Texts) -> list:
    return [tuple(nlp.pipe(pair)) for pair in texts]


def seconds(model: str, has_glossary: bool, texts: Texts, from_docs: bool) -> float:
    from spacy_align import align_pairs

    nlp = pipeline(model, has_glossary)
    pairs = parsed(nlp, texts) if from_docs else texts
    start = time.process_time()
    list(align_pairs(nlp, pairs))
    return time.process_time() - start


def main() -> None:
    parser = arguments(__doc__, "fast", "lite")
    parser.add_argument("--against", help="a checkout of another release, with its egg-info")
    args = parser.parse_args()
    texts = [(" ".join(pair.source), " ".join(pair.target)) for pair in args.corpora.test("MSR")]
    batches = [tuple(texts[start : start + BATCH]) for start in range(0, len(texts), BATCH)]
    variants = [(None, False), (None, True), *([(args.against, False)] if args.against else [])]
    workers = [
        (ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), start_worker, (path,)), flag)
        for path, flag in variants
    ]
    rows = []
    for model in args.models:
        for from_docs in (False, True):
            totals = [0.0] * len(workers)
            for batch in batches:
                turns = [
                    [
                        worker.submit(seconds, model, has_glossary, batch, from_docs).result()
                        for worker, has_glossary in workers
                    ]
                    for _ in range(TURNS)
                ]
                totals = [total + min(times) for total, *times in zip(totals, *turns, strict=True)]
            plain, with_glossary, *other = totals
            ratios = [with_glossary / plain, *(plain / before for before in other)]
            rows.append([model, "Docs" if from_docs else "text", *(f"{r:.3f}" for r in ratios)])
    header = [
        "",
        "From",
        "With the glossary",
        *(["Against the other release"] if args.against else []),
    ]
    table("Time, as a ratio", header, rows)


if __name__ == "__main__":
    main()
