"""Throughput and memory of `spacy-align align` on Ray, against `--n-process 2`. Needs psutil."""

from setting import arguments, table  # isort: skip

import contextlib
import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil


def megabytes(process: psutil.Popen) -> float:
    """Of a process and its children, with shared pages counted once."""
    total = 0
    for one in [process, *process.children(recursive=True)]:
        with contextlib.suppress(psutil.Error):
            total += one.memory_full_info().pss
    return total / 2**20


def measure(name: str, folder: Path, count: int, *flags: str) -> list[str]:
    output, start, memory = folder.with_name(f"out{len(flags)}"), time.perf_counter(), []
    process = psutil.Popen(
        [sys.executable, "-m", "spacy_align", "align", folder, "-o", output, *flags]
    )
    while process.poll() is None:
        memory.append(megabytes(process))
        with contextlib.suppress(psutil.TimeoutExpired, subprocess.TimeoutExpired):
            process.wait(5)
    seconds = time.perf_counter() - start
    done = sum(len(path.read_bytes().splitlines()) for path in output.glob("part-*"))
    if done != count:
        raise SystemExit(f"{name} gave {done:,} results for {count:,} pairs.")
    peaks = (max(memory[at * len(memory) // 4 :][: len(memory) // 4 + 1]) for at in range(4))
    hours = 2 * seconds / count * 1e8 / 3600
    return [name, f"{count / seconds:.0f}", ", ".join(f"{mb:.0f}" for mb in peaks), f"{hours:.0f}"]


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--pairs", type=int, default=100_000)
    args = parser.parse_args()
    pairs = [
        pair
        for year in (2013, 2015)
        for one in args.corpora.rated(f"sts/{year}")
        for pair in one.pairs
    ]
    with tempfile.TemporaryDirectory() as temporary:
        (folder := Path(temporary) / "pairs").mkdir()
        for at in range(args.pairs):
            # The number keeps a text that recurs from being parsed only once.
            pair = pairs[at % len(pairs)]
            item = {"id": at, "source": f"{pair.source} {at}", "target": f"{pair.target} {at}"}
            with (folder / f"{at // 25_000}.jsonl").open("a") as stream:
                stream.write(json.dumps(item) + "\n")
        words = sum(len(f"{p.source} {p.target}".split()) for p in pairs) / len(pairs) + 2
        rows = [
            measure("`--n-process 2`", folder, args.pairs, "--n-process", "2"),
            measure("`--engine ray`", folder, args.pairs, "--n-process", "2", "--engine", "ray"),
        ]
    header = [
        "",
        "Pairs a second",
        "Peak MB in each quarter",
        "Core-hours for 100 million (estimate)",
    ]
    table(f"{args.pairs:,} pairs of {words:.0f} words, with start-up", header, rows)


if __name__ == "__main__":
    main()
