"""Whole documents made of sentence pairs: accuracy beside difflib, and how time and memory grow."""

from setting import arguments, peak_megabytes, percent, table  # isort: skip

import difflib
import multiprocessing
import random
import time
from collections.abc import Iterator, Sequence
from itertools import cycle, islice
from typing import NamedTuple

from corpora import Corpora

from spacy_align import align, align_pairs
from spacy_align.aligners.cells import Link
from spacy_align.aligners.link_scores import count_links, micro
from spacy_align.files.gold.marked import EditedPair
from spacy_align.files.gold_pair import GoldPair
from spacy_align.pipeline.loading import load_pipeline

SIZE = 50


class Document(NamedTuple):
    source: list[str]
    target: list[str]
    pairs: list[GoldPair]  # those that are on both sides
    places: list[tuple[dict[int, int], dict[int, int]]]  # of each one's tokens in the two texts

    def placed(self, number: int, links: Sequence[Link] | set[Link]) -> set[Link]:
        rows, columns = self.places[number]
        return {(rows[i], columns[j]) for i, j in links}


def document(
    pairs: Sequence[GoldPair], unrelated: Sequence[GoldPair], chance: random.Random
) -> Document:
    """A tenth of the targets is deleted, a tenth split or merged, a fifth moved, a tenth new."""
    tenth = len(pairs) // 10
    order = chance.sample(range(len(pairs)), len(pairs))
    deleted, reshaped, moved = order[:tenth], order[tenth : 2 * tenth], order[2 * tenth : 4 * tenth]
    # Each token with its pair and its index there
    sentences = {
        number: [(w, number, j) for j, w in enumerate(p.target)] for number, p in enumerate(pairs)
    }
    for number in reshaped[::2]:
        sentences[number].insert(len(sentences[number]) // 2, (".", -1, 0))
    for number in reshaped[1::2]:
        word, _, j = sentences[number][-1]
        sentences[number][-1:] = (
            [(",", number, j), ("and", -1, 0)]
            if word == "."
            else [(word, number, j), ("and", -1, 0)]
        )
    target = [
        words
        for number, words in sentences.items()
        if number not in deleted and number not in moved
    ]
    new = [[(w, -1, 0) for w in pair.target] for pair in chance.sample(list(unrelated), tenth)]
    for words in [sentences[number] for number in moved] + new:
        target.insert(chance.randrange(len(target) + 1), words)
    sides = (
        [(w, number, i) for number, p in enumerate(pairs) for i, w in enumerate(p.source)],
        [t for words in target for t in words],
    )
    places = {number: ({}, {}) for number in range(len(pairs)) if number not in deleted}
    for side, tokens in enumerate(sides):
        for place, (_, number, index) in enumerate(tokens):
            if number in places:
                places[number][side][index] = place
    return Document(
        *([w for w, _, _ in tokens] for tokens in sides),
        [pairs[number] for number in places],
        list(places.values()),
    )


def shuffled(pairs: Sequence[GoldPair], chance: random.Random) -> Document:
    """Put the targets in random order, and change nothing else."""
    orders = range(len(pairs)), chance.sample(range(len(pairs)), len(pairs))
    texts: list[list[str]] = [[], []]
    places = [({}, {}) for _ in pairs]
    for side, (text, order) in enumerate(zip(texts, orders, strict=True)):
        for number in order:
            words = (pairs[number].source, pairs[number].target)[side]
            places[number][side].update(enumerate(range(len(text), len(text) + len(words))))
            text += words
    return Document(*texts, list(pairs), places)


def rewritten_science(corpora: Corpora, part: str) -> list[GoldPair]:
    """Take the third of arXivEdits that changed most. Its links are `fast`'s, pair by pair."""

    def shared(pair: EditedPair) -> float:
        return len({*pair.source} & {*pair.target}) / len({*pair.source, *pair.target})

    pairs = sorted(corpora.edited(part), key=shared)
    pairs = pairs[: max(len(pairs) // 3, 100)]
    results = align_pairs(load_pipeline(), ((pair.source, pair.target) for pair in pairs))
    return [
        GoldPair("arXivEdits", pair.source, pair.target, set(result.pairs))
        for pair, result in zip(pairs, results, strict=True)
    ]


def distinct(pairs: Sequence[GoldPair]) -> list[GoldPair]:
    """The corpora hold several versions of some sentences, which have no one right match."""
    kept, bags = [], []
    for pair in pairs:
        word_sets = [{w.lower() for w in side if len(w) > 3} for side in (pair.source, pair.target)]
        if all(len(a & bag) <= 0.5 * min(len(a), len(bag)) for a in word_sets for bag in bags):
            kept.append(pair)
            bags += word_sets
    return kept


def by_difflib(source: list[str], target: list[str]) -> set[Link]:
    matcher = difflib.SequenceMatcher(
        None, *([w.lower() for w in side] for side in (source, target)), autojunk=False
    )
    return {(i + k, j + k) for i, j, size in matcher.get_matching_blocks() for k in range(size)}


def documents_of(pairs: list[GoldPair], count: int) -> Iterator[Document]:
    """One document's score swings by points, so the pairs are used again with other edits."""
    pairs, chance = distinct(pairs), random.Random(0)
    for number in islice(cycle(range(0, len(pairs) - SIZE - 4, SIZE)), count):
        yield document(
            pairs[number : number + SIZE], pairs[:number] + pairs[number + SIZE :], chance
        )


def accuracy(model: str, name: str, documents: list[Document]) -> list[str]:
    nlp = load_pipeline(model=model)
    gold, singly = [], []
    for doc in documents:
        results = align_pairs(nlp, ((pair.source, pair.target) for pair in doc.pairs))
        gold.append(
            set().union(*(doc.placed(number, p.sure) for number, p in enumerate(doc.pairs)))
        )
        singly.append(
            set().union(*(doc.placed(number, r.pairs) for number, r in enumerate(results)))
        )
    whole = [set(align(nlp, doc.source, doc.target).pairs) for doc in documents]
    plain = [by_difflib(doc.source, doc.target) for doc in documents]
    return [
        model,
        name,
        str(len(documents)),
        *(percent(micro(count_links(predicted, gold)).f1) for predicted in (singly, whole, plain)),
    ]


def cost(model: str, source: list[str], target: list[str]) -> tuple[float, float]:
    nlp = load_pipeline(model=model)
    align(nlp, "Ready " * 200, "Set " * 200)
    start = time.perf_counter()
    align(nlp, " ".join(source), " ".join(target))
    return time.perf_counter() - start, peak_megabytes()


def main() -> None:
    parser = arguments(__doc__, "fast")
    parser.add_argument("--dev", action="store_true", help="use training pairs, and skip the costs")
    parser.add_argument("--no-costs", action="store_true")
    parser.add_argument("--documents", type=int, default=16, help="for each corpus")
    args = parser.parse_args()
    read = args.corpora.train if args.dev else args.corpora.test
    made = {
        name: list(documents_of(read(name), args.documents))
        for name in ("Edinburgh++", "MTRef", "Wiki")
    }
    science = rewritten_science(args.corpora, "train" if args.dev else "test")
    sets = {name: distinct(read(name))[:400] for name in ("Edinburgh++", "MTRef")}
    for name, pairs in (sets | {"arXivEdits": science}).items():
        starts = range(0, len(pairs) - 99, 100)
        made[f"{name}, shuffled"] = [
            shuffled(pairs[number : number + 100], random.Random(number)) for number in starts
        ]
    rows = (accuracy(m, name, documents) for m in args.models for name, documents in made.items())
    table(
        "F1 on documents",
        ["", "", "Documents", "True pairs one by one", "Whole documents", "difflib"],
        rows,
    )
    if args.dev or args.no_costs:
        return
    pairs, chance = distinct(read("Wiki")) + read("MTRef"), random.Random(0)
    texts = {}
    for size in (2_000, 20_000):
        count = next(n for n in range(len(pairs)) if sum(len(p.source) for p in pairs[:n]) >= size)
        texts[f"{size:,} tokens a side"] = document(pairs[:count], pairs[count:], chance)[:2]
    texts["One word 5,000 times, against one more"] = ["dog"] * 5000, ["dog"] * 5001
    running = [
        [w for pair in pairs for w in side(pair) if w.isalpha()][:5000]
        for side in (lambda p: p.source, lambda p: p.target)
    ]
    texts["5,000 tokens with no sentence break"] = tuple(running)
    with multiprocessing.get_context("spawn").Pool(1, maxtasksperchild=1) as pool:
        costs = (
            (model, name, *pool.apply(cost, (model, *both)))
            for model in args.models
            for name, both in texts.items()
        )
        table(
            "Cost, with the parse",
            ["", "", "Seconds", "Peak MB"],
            ([m, name, f"{t:.1f}", f"{mb:.0f}"] for m, name, t, mb in costs),
        )


if __name__ == "__main__":
    main()
