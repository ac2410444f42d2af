"""`multilingual` on Dutch, which it has never seen, beside `difflib` and SimAlign.

SimAlign needs `pip install simalign`. The corpus leaves punctuation out, and so does the score.
"""

from setting import arguments, peak_megabytes, percent, table  # isort: skip

from speed import apart, baseline, simalign, timed

MBERT = "google-bert/bert-base-multilingual-cased"


def multilingual(tokens: list, style: str) -> tuple[float, list[set], float]:
    from spacy_align import align_pairs
    from spacy_align.pipeline.loading import load_pipeline

    nlp = load_pipeline(lang="nl", style=style)
    list(align_pairs(nlp, [("Een kat spint.", "De poes spint.")]))
    return *timed(
        lambda: [set(result.pairs) for result in align_pairs(nlp, tokens)]
    ), peak_megabytes()


def main() -> None:
    from spacy_align.aligners.link_scores import count_links, macro
    from spacy_align.files.gold.gold_files import read_gold

    parser = arguments(__doc__)
    parser.add_argument("--no-simalign", action="store_true")
    args = parser.parse_args()
    gold = read_gold(args.corpora.folder / "daeso/dutch.json")
    tokens = [(pair.source, pair.target) for pair in gold]

    def of_words(links: list[set]) -> list[set]:
        return [
            {(i, j) for i, j in pair_links if all(any(map(str.isalnum, w)) for w in (a[i], b[j]))}
            for pair_links, (a, b) in zip(links, tokens, strict=True)
        ]

    by_system = {
        f"`multilingual`, {style}": apart(multilingual, tokens, style)
        for style in ("sparing", "balanced")
    }
    if not args.no_simalign:
        by_system["SimAlign, multilingual BERT"] = apart(simalign, tokens, MBERT)
    by_system["`difflib`"] = 0, baseline("difflib", [], tokens)[1], 0
    true = of_words([pair.sure for pair in gold])
    table(
        "Dutch",
        ["", "Precision", "Recall", "F1", "Pairs a second", "Peak MB"],
        (
            [
                name,
                *map(percent, macro(count_links(of_words(links), true))[:3]),
                *([f"{len(gold) / seconds:.1f}", f"{peak:.0f}"] if seconds else ["", ""]),
            ]
            for name, (seconds, links, peak) in by_system.items()
        ),
    )


if __name__ == "__main__":
    main()
