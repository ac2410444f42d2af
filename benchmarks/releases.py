"""The time of each job beside an earlier release, in processor seconds on one thread.

Give it a checkout of that release, as from `git worktree add`.
"""

from setting import arguments, peak_megabytes, table  # isort: skip

import json
import os
import subprocess
import sys
import time
from pathlib import Path

_ROOT = Path(__file__).resolve().parent.parent
_JOBS = ["align lite", "align fast", "verdict fast", "verdict large", "diff fast", "support fast"]


def _rows(path: Path, count: int) -> list[dict]:
    return [json.loads(line) for line in path.read_text("utf-8").splitlines()[:count]]


def measure(data: Path, job: str, model: str) -> None:
    """Print the seconds and the peak memory. This uses only what every release has."""
    from spacy_align import Sources, align, align_pairs, support
    from spacy_align.cli import app
    from spacy_align.pipeline.loading import load_pipeline

    nlp = load_pipeline(model=model)
    assert align(nlp, "A dog ran 5 km.", "A hound ran 6 km.").differences
    support(nlp, "A dog ran.", "Perhaps a hound was running home.")
    edits = _rows(data / "edits/iterater.jsonl", {"lite": 1500, "fast": 300, "large": 60}[model])
    pairs = [(row["before"], row["after"]) for row in edits]
    rows = _rows(data / "ragtruth/summary.jsonl", 5) + _rows(data / "ragtruth/qa.jsonl", 5)
    start = time.process_time()
    if job in ("align", "verdict"):
        for result in align_pairs(nlp, pairs):
            assert job == "align" or result.same_meaning >= 0
    elif job == "diff":
        files = [data / f"contracts/cloud-service-{version}.md" for version in ("1.1", "2.0")]
        app(["diff", *map(str, files), "-f", "json", "-o", "-"], standalone_mode=False)
    else:
        for row in rows:
            source = row["source"]
            sources = Sources(nlp, source if isinstance(source, str) else source["passages"])
            for answer in row["answers"]:
                support(nlp, sources, answer["answer"])
    print(f"\n{time.process_time() - start} {peak_megabytes()}")


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("release", type=Path, help="the earlier checkout")
    args, rows = parser.parse_args(), []
    for job in _JOBS:
        command = [sys.executable, __file__, "--measure", args.corpora.folder, *job.split()]
        (old, _), (new, peak) = (
            map(float, subprocess.check_output(command, env=environment).split()[-2:])
            for root in (args.release, _ROOT)
            for environment in [os.environ | {"PYTHONPATH": str(root)}]
        )
        rows.append([job, f"{old:.1f}", f"{new:.1f}", f"{new / old:.2f}", f"{peak:.0f}"])
    table("Beside an earlier release", ["", "Then", "Now", "Ratio", "Peak MB now"], rows)


if __name__ == "__main__":
    if sys.argv[1:2] == ["--measure"]:
        measure(Path(sys.argv[2]), *sys.argv[3:])
    else:
        main()
