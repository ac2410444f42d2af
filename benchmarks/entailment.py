"""The entailment model beside the same under `transformers`; `support` by cores and sources."""

from setting import arguments, peak_megabytes, percent, table  # isort: skip

import time
from collections.abc import Sequence

import numpy as np
from speed import apart
from support_corpora import Item, qags

BATCH = 16


def _questions(items: Sequence[Item]) -> tuple[list[tuple[str, str]], np.ndarray]:
    """List each claim's first premise and statement, and whether it is supported."""
    from workspace import pipeline

    from spacy_align import Sources
    from spacy_align.tools.support.checking import find_evidence

    nlp, pairs, labels = pipeline("lite"), [], []
    for item in items:
        sources = Sources(nlp, item.sources)
        for answer in item.answers:
            checks = find_evidence(sources, nlp.make_doc(answer.text))
            for question in (check.question() for check in checks if check.sentences):
                pairs.append((question.premises[0], question.statement))
                labels.append(not answer.unsupported)
    return pairs, np.array(labels)


def under_onnx(pairs: Sequence[tuple[str, str]]) -> tuple[float, np.ndarray]:
    from spacy_align.meaning.claims.premises import load_reader

    entail = load_reader(None)
    entail(*pairs[0])
    start = time.process_time()
    scores = np.array([entail(*pair)[0] for pair in pairs])
    return time.process_time() - start, scores


def under_transformers(pairs: Sequence[tuple[str, str]]) -> tuple[float, np.ndarray]:
    """In batches of like length, which is its quickest way."""
    import torch
    from transformers import AutoModelForSequenceClassification, AutoTokenizer

    from spacy_align.learning.pretrained import read_pretrained
    from spacy_align.meaning.claims.premises import DEFAULT_MODEL

    folder = read_pretrained(DEFAULT_MODEL, None).folder
    tokenizer = AutoTokenizer.from_pretrained(folder)
    model = AutoModelForSequenceClassification.from_pretrained(folder, dtype=torch.float32)
    order, scores = np.argsort([len(a + b) for a, b in pairs]), np.zeros(len(pairs))
    start = time.process_time()
    for batch in np.array_split(order, len(pairs) // BATCH):
        inputs = tokenizer(
            [list(pairs[index]) for index in batch], padding=True, return_tensors="pt"
        )
        with torch.inference_mode():
            scores[batch] = model(**inputs).logits.log_softmax(-1)[:, 0]
    return time.process_time() - start, scores


def whole_answers(items: Sequence[Item]) -> list[list[str]]:
    """Time `support` with each answer's own source, and with nine others beside it."""
    from workspace import pipeline

    from spacy_align import Sources, support

    nlp, seconds = pipeline("fast"), [0.0, 0.0]
    support(nlp, "A dog ran.", "Perhaps a hound was running home.")
    busy = -time.process_time()
    indexing = 0.0
    for index, item in enumerate(items[:10]):
        answer = " ".join(answer.text for answer in item.answers)
        for column, count in enumerate((1, 10)):
            start = time.perf_counter()
            sources = Sources(nlp, [other.sources for other in items[index : index + count]])
            indexed = time.perf_counter()
            support(nlp, sources, answer)
            seconds[column] += time.perf_counter() - indexed
            indexing += indexed - start
    cores = (busy + time.process_time() - indexing) / sum(seconds)
    return [
        ["Time with ten times the sources, apart from indexing", f"{seconds[1] / seconds[0]:.2f}"],
        ["Cores in use for an answer of three claims", f"{cores:.2f}"],
        ["Peak MB of `support` with `fast`", f"{peak_megabytes():.0f}"],
    ]


def main() -> None:
    from spacy_align.tools.evaluate.support_scores import auc

    parser = arguments(__doc__)
    parser.add_argument("--every", type=int, default=1, help="read only every such article")
    args = parser.parse_args()
    items = list(qags(args.corpora))
    pairs, labels = _questions(items[:: args.every])
    (our_time, our_scores), (their_time, their_scores) = (
        apart(f, pairs) for f in (under_onnx, under_transformers)
    )
    aucs = (percent(auc(scores[labels], scores[~labels])) for scores in (our_scores, their_scores))
    rows = [
        [
            f"Times as fast as `transformers`, on {len(pairs)} claims",
            f"{their_time / our_time:.2f}",
        ],
        ["AUC of the model alone: ours, and under `transformers`", ", ".join(aucs)],
    ]
    table("The entailment model", ["", ""], rows + apart(whole_answers, items))


if __name__ == "__main__":
    main()
