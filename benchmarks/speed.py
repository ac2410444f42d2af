"""Speed and memory on MSR's test pairs, beside spaCy's parse and SimAlign (`pip install simalign`).

Each measurement has a process of its own, so no cache has seen the pairs. Loading is left out.
"""

from setting import UNPARSED, arguments, peak_megabytes, percent, table  # isort: skip

import multiprocessing
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from difflib import SequenceMatcher
from typing import Any

Texts = list[tuple[str, str]]
WARM_UP = [("Cats purr when they are content.", "A happy cat purrs.")]


def _set_start_method(method: str) -> None:
    multiprocessing.set_start_method(method, force=True)


def apart(function: Callable[..., Any], *args: Any) -> Any:
    """In a new process, whose own workers start as they would from a user's script."""
    usual = multiprocessing.get_start_method()
    spawn = multiprocessing.get_context("spawn")
    with ProcessPoolExecutor(1, spawn, _set_start_method, (usual,)) as pool:
        return pool.submit(function, *args).result()


def timed(work: Callable[..., Any], *args: Any) -> tuple[float, Any]:
    start = time.perf_counter()
    found = work(*args)
    return time.perf_counter() - start, found


def _pipeline(model: str) -> Any:
    sys.modules.setdefault("torch", None)  # spaCy would import it, though no model needs it
    from spacy_align import align_pairs
    from spacy_align.pipeline.loading import load_pipeline

    nlp = load_pipeline(model=model)
    list(align_pairs(nlp, WARM_UP))
    return nlp


def _count_links(nlp: Any, pairs: Iterable, n_process: int = 1) -> int:
    from spacy_align import align_pairs

    return sum(len(result.pairs) for result in align_pairs(nlp, pairs, n_process=n_process))


def on_parsed(model: str, texts: Texts) -> tuple[float, float]:
    """The seconds that the parse takes, and those that aligning its Docs takes.

    The two take turns, so that a change in the machine's speed touches both alike.
    """
    nlp, parse, aligning = _pipeline(model), 0.0, 0.0
    for at in range(0, len(texts), 256):
        some = [text for both in texts[at : at + 256] for text in both]
        seconds, docs = timed(list, nlp.pipe(some))
        parse += seconds
        aligning += timed(_count_links, nlp, zip(docs[::2], docs[1::2], strict=True))[0]
    return parse, aligning


def on_text(model: str, texts: Texts, n_process: int = 1) -> tuple[float, float]:
    return timed(_count_links, _pipeline(model), texts, n_process)[0], peak_megabytes()


def baseline(name: str, texts: Texts, tokens: list) -> tuple[float, list[set]]:
    """spaCy's tokenizer alone, or with `difflib`'s matches; and those on the gold's tokens."""
    import spacy

    def matches(source: Iterable, target: Iterable) -> set:
        sides = ([str(word).lower() for word in side] for side in (source, target))
        blocks = SequenceMatcher(None, *sides, autojunk=False).get_matching_blocks()
        return {(i + at, j + at) for i, j, size in blocks for at in range(size)}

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


def processes(texts: Texts) -> tuple[float, ...]:
    """The seconds of one process, of two, and of two separate programs with half of the pairs each.

    Each is the best of two turns, since other work on the machine only ever slows a run.
    """

    def separately() -> float:
        with ThreadPoolExecutor(2) as pool:
            return max(pool.map(lambda at: apart(on_text, "fast", texts[at::2])[0], (0, 1)))

    turns = [
        (*(apart(on_text, "fast", texts, count)[0] for count in (1, 2)), separately())
        for _ in range(2)
    ]
    return tuple(map(min, zip(*turns, strict=True)))


def start_up() -> tuple[float, float]:
    def load() -> Any:
        import spacy

        return spacy.load("en_core_web_sm")

    def first_pair() -> None:
        from spacy_align import align

        nlp.add_pipe("monolingual_aligner")
        align(nlp, *WARM_UP[0])

    loading, nlp = timed(load)
    return loading, timed(first_pair)[0]


def streamed(model: str, texts: Texts, count: int) -> list[float]:
    """The peak after each quarter. Each pair has a new word, as in a real corpus."""
    nlp = _pipeline(model)
    from spacy_align import align_pairs

    def pairs() -> Iterator[tuple[str, str]]:
        for at in range(count):
            source, target = texts[at % len(texts)]
            yield f"{source} No{at}", f"{target} {at}"

    return [
        peak_megabytes()
        for at, _ in enumerate(align_pairs(nlp, pairs()), 1)
        if at % (count // 4) == 0
    ]


def main() -> None:
    from spacy_align.aligners.link_scores import count_links, macro
    from spacy_align.tools.evaluate.link_report import detokenise

    parser = arguments(
        __doc__, "rules", "paper", "lite", "fast", "accurate", "large", "multilingual"
    )
    parser.add_argument("--no-simalign", action="store_true")
    parser.add_argument("--stream", type=int, default=20_000, help="pairs in the test of memory")
    parser.add_argument("--pairs", type=int, help="only the first so many")
    parser.add_argument("--turns", type=int, default=3)
    parser.add_argument("--one-thread", action="store_true", help="only the first table")
    args = parser.parse_args()
    gold = args.corpora.test("MSR")[: args.pairs]
    tokens = [(pair.source, pair.target) for pair in gold]
    texts = [(detokenise(source)[0], detokenise(target)[0]) for source, target in tokens]

    def f1(links: list[set]) -> str:
        return percent(macro(count_links(links, (pair.sure for pair in gold))).f1)

    rows, gold_links = [], float("nan")
    if not args.no_simalign:
        gold_links, links, peak = apart(simalign, tokens)
        rows.append(
            ["SimAlign", f1(links), "", f"{len(gold) / gold_links:.1f}", "1.0", f"{peak:.0f}"]
        )
    # The machine's speed drifts, so the models take turns, and each has the median of its own.
    turns = [{m: apart(on_text, m, texts) for m in args.models} for _ in range(args.turns)]
    parses = []
    for model in args.models:
        whole, peak = sorted(turn[model] for turn in turns)[args.turns // 2]
        parse, aligning = apart(on_parsed, model, texts)
        parses += [parse] * (model not in UNPARSED)
        rows.append(
            [
                model,
                f1(apart(our_links, model, tokens)),
                f"{aligning / parse:.1%}" if model not in UNPARSED else "",
                f"{len(gold) / whole:.1f}",
                f"{gold_links / whole:.1f}",
                f"{peak:.0f}",
            ]
        )
    if parses:
        rate = len(gold) * len(parses) / sum(parses)
        rows.append(["The parse alone", "", "", f"{rate:.1f}", "", ""])
    for name in ("difflib", "The tokenizer alone"):
        seconds, links = apart(baseline, name, texts, tokens)
        rate, times = f"{len(gold) / seconds:.0f}", f"{gold_links / seconds:.0f}"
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

    if args.one_thread:
        return
    many = [(f"{source} {at}", f"{target} {at}") for at in range(4) for source, target in texts]
    one, two, ceiling = processes(many)
    loading, first = apart(start_up)
    rows = [
        [f"Two processes against one, on {len(many):,} pairs", f"{one / two:.2f} times"],
        [
            "The most that the machine allows: two programs with half each",
            f"{one / ceiling:.2f} times",
        ],
        [
            "`add_pipe` and the first pair, as a share of importing spaCy and loading `sm`",
            f"{first / loading:.0%}",
        ],
    ]
    for model, count in [("fast", args.stream), ("lite", 5 * args.stream)] * bool(args.stream):
        rows.append(
            [
                f"`{model}`: peak MB after each quarter of {count:,} pairs",
                ", ".join(f"{mb:.0f}" for mb in apart(streamed, model, texts, count)),
            ]
        )
    table("`fast`", ["", ""], rows)


if __name__ == "__main__":
    main()
