"""`diff` on 100,000 tokens a side with 1% of the sentences changed, beside parsing both."""

from setting import arguments, peak_megabytes, table  # isort: skip

import multiprocessing
import tempfile
import textwrap
import time
from pathlib import Path

_TOKENS = 100_000
_PARAGRAPH = 5  # sentences


def parse(paths: list[Path]) -> tuple[float, float, float]:
    start = time.process_time()
    import spacy

    nlp, loaded = spacy.load("en_core_web_sm"), time.process_time()
    for _ in nlp.pipe(
        (part for path in paths for part in path.read_text().split("\n\n")), batch_size=64
    ):
        pass
    return time.process_time() - loaded, time.process_time() - start, peak_megabytes()


def diff(paths: list[Path], format: str) -> tuple[float, float, float]:
    start = time.process_time()
    from spacy_align.files.jobs.row_aligner import Settings
    from spacy_align.tools.diff.job import DiffJob

    nlp, loaded = Settings().load(), time.process_time()
    DiffJob(paths, type("Loaded", (Settings,), {"load": lambda _: nlp})(), format).run()
    return time.process_time() - loaded, time.process_time() - start, peak_megabytes()


def main() -> None:
    pairs, size = arguments(__doc__).parse_args().corpora.translations(), 0
    pairs = [pair for pair in pairs if (size := size + 1.15 * len(pair[0].split())) < _TOKENS]
    with tempfile.TemporaryDirectory() as folder:
        paths = [Path(folder, name) for name in ("old.txt", "new.txt")]
        for side, path in enumerate(paths):
            sentences = [pair[side * (index % 100 == 50)] for index, pair in enumerate(pairs)]
            starts = range(0, len(sentences), _PARAGRAPH)
            paragraphs = (" ".join(sentences[index : index + _PARAGRAPH]) for index in starts)
            path.write_text("\n\n".join(textwrap.fill(paragraph, 72) for paragraph in paragraphs))
        with multiprocessing.get_context("spawn").Pool(1, maxtasksperchild=1) as pool:
            timings = {"Parsing both": pool.apply(parse, [paths])}
            timings |= {
                f"`diff`, {f}": pool.apply(diff, [paths, f]) for f in ("text", "full", "html")
            }
    parsing, whole, _ = timings["Parsing both"]
    rows = (
        [name, f"{seconds:.1f}", f"{seconds / parsing:.2f}", f"{total / whole:.2f}", f"{peak:.0f}"]
        for name, (seconds, total, peak) in timings.items()
    )
    table("Versions", ["", "Seconds", "Share", "Share, both with start-up", "Peak MB"], rows)


if __name__ == "__main__":
    main()
