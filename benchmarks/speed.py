"""Speed and memory on MSR's test pairs, beside spaCy's parse and SimAlign (`pip install simalign`).

Each measurement has a process of its own, so no cache has seen the pairs. Loading is left out.
"""

from setting import UNPARSED, arguments, peak_megabytes, percent, table  # isort: skip

import multiprocessing
import sys
import time
from collections.abc import Callable, Iterable
from concurrent.futures import ProcessPoolExecutor
from difflib import SequenceMatcher
from typing import Any

Texts = list[tuple[str, str]]
WARM_UP = [("Cats purr when they are content.", "A happy cat purrs.")]


def apart(function: Callable[..., Any], *args: Any) -> Any:
    """Run a function in a new process."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(function, *args).result()


def timed(work: Callable[..., Any], *args: Any) -> tuple[float, Any]:
    start = time.perf_counter()
    outcome = work(*args)
    return time.perf_counter() - start, outcome


def _pipeline(model: str) -> Any:
    sys.modules.setdefault("torch", None)  # spaCy would import it, though no model needs it
    from spacy_align import align_pairs
    from spacy_align.pipeline.loading import load_pipeline

    nlp = load_pipeline(model=model)
    list(align_pairs(nlp, WARM_UP))
    return nlp


def _count_links(nlp: Any, pairs: Iterable) -> int:
    from spacy_align import align_pairs

    return sum(len(result.pairs) for result in align_pairs(nlp, pairs))


def on_parsed(model: str, texts: Texts) -> tuple[float, float]:
    """The seconds that the parse takes, and those that aligning its Docs takes.

    The two take turns, so that a change in the machine's speed touches both alike.
    """
    nlp, parse, aligning = _pipeline(model), 0.0, 0.0
    for offset in range(0, len(texts), 256):
        some = [text for both in texts[offset : offset + 256] for text in both]
        seconds, docs = timed(list, nlp.pipe(some))
        parse += seconds
        aligning += timed(_count_links, nlp, zip(docs[::2], docs[1::2], strict=True))[0]
    return parse, aligning


def on_text(model: str, texts: Texts) -> tuple[float, float]:
    return timed(_count_links, _pipeline(model), texts)[0], peak_megabytes()


def baseline(name: str, texts: Texts, tokens: list) -> tuple[float, list[set]]:
    """spaCy's tokenizer alone, or with `difflib`'s matches; and those on the gold's tokens."""
    import spacy

    def matches(source: Iterable, target: Iterable) -> set:
        sides = ([str(word).lower() for word in side] for side in (source, target))
        blocks = SequenceMatcher(None, *sides, autojunk=False).get_matching_blocks()
        return {(i + offset, j + offset) for i, j, size in blocks for offset in range(size)}

    tokenizer, work = spacy.blank("en").tokenizer, matches if name == "difflib" else zip
    seconds, _ = timed(lambda: [work(tokenizer(a), tokenizer(b)) for a, b in texts])
    return seconds, [matches(*pair) for pair in tokens]


def our_links(model: str, tokens: list) -> list[set]:
    from spacy_align import align_pairs

    return [set(result.pairs) for result in align_pairs(_pipeline(model), tokens)]


def simalign(
    tokens: list, encoder: str = "google-bert/bert-base-uncased"
) -> tuple[float, list[set], float]:
    import torch
    from simalign import SentenceAligner

    torch.set_num_threads(1)
    aligner = SentenceAligner(model=encoder, matching_methods="a")
    aligner.get_word_aligns(*WARM_UP[0])
    return *timed(
        lambda: [set(aligner.get_word_aligns(a, b)["inter"]) for a, b in tokens]
    ), peak_megabytes()


def main() -> None:
    from spacy_align.aligners.link_scores import count_links, macro
    from spacy_align.tools.evaluate.link_report import detokenise

    parser = arguments(
        __doc__, "rules", "paper", "lite", "fast", "accurate", "large", "multilingual"
    )
    parser.add_argument("--no-simalign", action="store_true")
    parser.add_argument("--pairs", type=int, help="only the first so many")
    parser.add_argument("--turns", type=int, default=3)
    args = parser.parse_args()
    gold = args.corpora.test("MSR")[: args.pairs]
    tokens = [(pair.source, pair.target) for pair in gold]
    texts = [(detokenise(source)[0], detokenise(target)[0]) for source, target in tokens]

    def f1(links: list[set]) -> str:
        return percent(macro(count_links(links, (pair.sure for pair in gold))).f1)

    rows, simalign_seconds = [], float("nan")
    if not args.no_simalign:
        simalign_seconds, links, peak = apart(simalign, tokens)
        rows.append(
            ["SimAlign", f1(links), "", f"{len(gold) / simalign_seconds:.1f}", "1.0", f"{peak:.0f}"]
        )
    # The machine's speed drifts, so the models take turns, and each has the median of its own.
    turns = [{m: apart(on_text, m, texts) for m in args.models} for _ in range(args.turns)]
    parses = []
    for model in args.models:
        whole, peak = sorted(turn[model] for turn in turns)[args.turns // 2]
        parse, aligning = apart(on_parsed, model, texts)
        if model not in UNPARSED:
            parses.append(parse)
        rows.append(
            [
                model,
                f1(apart(our_links, model, tokens)),
                f"{aligning / parse:.1%}" if model not in UNPARSED else "",
                f"{len(gold) / whole:.1f}",
                f"{simalign_seconds / whole:.1f}",
                f"{peak:.0f}",
            ]
        )
    if parses:
        rate = len(gold) * len(parses) / sum(parses)
        rows.append(["The parse alone", "", "", f"{rate:.1f}", "", ""])
    for name in ("difflib", "The tokenizer alone"):
        seconds, links = apart(baseline, name, texts, tokens)
        rate, times = f"{len(gold) / seconds:.0f}", f"{simalign_seconds / seconds:.0f}"
        rows.append([name, f1(links) * (name == "difflib"), "", rate, times, ""])
    table(
        "One thread",
        [
            "",
            "F1",
            "On parsed Docs, as a share of the parse",
            "Pairs a second from text",
            "Times SimAlign",
            "Peak MB",
        ],
        rows,
    )


if __name__ == "__main__":
    main()
