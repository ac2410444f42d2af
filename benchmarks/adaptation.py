"""The learning curve of adapting `fast` to a convention that it does not follow by default."""

from setting import arguments, as_gold, percent, table  # isort: skip

import random
from dataclasses import replace

from spacy_align.aligners.link_scores import macro
from spacy_align.files.gold_pair import GoldPair
from spacy_align.pipeline.component import find_aligner
from spacy_align.pipeline.loading import load_pipeline
from spacy_align.tools.evaluate import link_report

SIZES = (0, 25, 50, 100, 200, 400)
_UNLINKED = {"the", "a", "an", ",", ".", "''", "``", '"', "-"}


def dense(pair: GoldPair) -> GoldPair:
    return replace(pair, sure=pair.sure | pair.possible, possible=set())


def no_articles(pair: GoldPair) -> GoldPair:
    kept = {(i, j) for i, j in pair.sure if not {pair.source[i], pair.target[j]} & _UNLINKED}
    return replace(pair, sure=kept, possible=set())


CONVENTIONS = {
    "Possible links count as sure": dense,
    "Articles and common marks are never linked": no_articles,
}


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--dev", action="store_true", help="use the training pairs")
    args = parser.parse_args()
    nlp = load_pipeline(model="fast")
    aligner = find_aligner(nlp)
    bundled = aligner.predictor
    # The bundled model has seen every training pair, so the test set is split.
    pairs = (args.corpora.train if args.dev else args.corpora.test)("MTRef")
    random.Random(0).shuffle(pairs)
    docs, rows = link_report.parse_gold(nlp, pairs), []
    for name, convert in CONVENTIONS.items():
        gold, rows = list(map(convert, pairs)), [*rows, [name]]
        for size in SIZES:
            examples = list(map(as_gold, gold[:size], docs))
            aligner.predictor = bundled.fitted(examples, "adapted", adapt=True) if size else bundled
            counts = link_report.link_counts(
                link_report.predict(nlp, docs[SIZES[-1] :]), gold[SIZES[-1] :]
            )
            rows[-1].append(percent(macro(counts).f1))
    table("F1 by the number of pairs adapted on", ["Convention", *map(str, SIZES)], rows)


if __name__ == "__main__":
    main()
