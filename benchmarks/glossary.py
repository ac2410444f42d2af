"""What a glossary of 50,000 terms costs, and how long a model takes beside another one."""

from setting import arguments, table  # isort: skip

import random
import time
from collections.abc import Sequence

from spacy.language import Language

from spacy_align import align_pairs
from spacy_align.pipeline.loading import load_pipeline
from spacy_align.text.english.tables import load_tables

TERMS, TURNS, BATCH = 50_000, 3, 200


def made_up_glossary() -> list[list[str]]:
    """Make rows of two terms of one to three words, from the 30,000 commonest words."""
    chance = random.Random(0)
    words = [word for word in load_tables().words[1:30_000] if word.isalpha()]
    terms = [" ".join(chance.sample(words, chance.randint(1, 3))) for _ in range(TERMS)]
    return [terms[at : at + 2] for at in range(0, TERMS, 2)]


def seconds(pipelines: Sequence[Language], pairs: Sequence) -> list[float]:
    """Time the pipelines in turns, batch by batch, and sum each one's best time for each batch."""

    def timed(nlp: Language, batch: Sequence) -> float:
        start = time.process_time()
        list(align_pairs(nlp, batch))
        return time.process_time() - start

    totals = [0.0] * len(pipelines)
    for start in range(0, len(pairs), BATCH):
        batch = pairs[start : start + BATCH]
        turns = [[timed(nlp, batch) for nlp in pipelines] for _ in range(TURNS)]
        totals = [total + min(times) for total, *times in zip(totals, *turns, strict=True)]
    return totals


def main() -> None:
    parser = arguments(__doc__, "fast", "lite")
    parser.add_argument("--against", help="a folder with other files of these models")
    args = parser.parse_args()
    texts = [(" ".join(pair.source), " ".join(pair.target)) for pair in args.corpora.test("MSR")]
    rows = []
    for model in args.models:
        pipelines = [load_pipeline(model=model, glossary=g) for g in (None, made_up_glossary())]
        if args.against:
            pipelines.append(load_pipeline(model=f"{args.against}/{model}.model"))
        docs = list(pipelines[0].pipe(text for pair in texts for text in pair))
        for name, pairs in (
            ("text", texts),
            ("Docs", list(zip(docs[::2], docs[1::2], strict=True))),
        ):
            plain, with_glossary, *other = seconds(pipelines, pairs)
            ratios = [with_glossary / plain, *(plain / before for before in other)]
            rows.append([model, name, *(f"{ratio:.3f}" for ratio in ratios)])
    header = ["", "From", "With the glossary", *["Against the other file"] * bool(args.against)]
    table("Time, as a ratio", header, rows)


if __name__ == "__main__":
    main()
