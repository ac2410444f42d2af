"""Build every bundled file in spacy_align/data that is out of date, in order.

`built.json` there has an entry for each step that has run: the digests of its files, of the bundled
files and the corpora that it read, and of its features' names; and the commit that it ran at. Name
a step to build it in any case, as after a change to what a feature measures. A step that trains an
encoder takes hours, and runs only when it is named.
"""

import argparse
import hashlib
import json
import subprocess
import sys
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from corpora import Corpora
from workspace import DEFAULT_FOLDER, Workspace, pipeline

from spacy_align import Sources, align
from spacy_align.meaning.judge.settings import judge_folder
from spacy_align.text.english.tables import DATA
from spacy_align.tools.support.checking import compare_with_evidence, find_evidence

_ROOT = Path(__file__).resolve().parent.parent
RECORD = DATA / "built.json"
_JUDGE = judge_folder().name
_TABLES = "words.npz vectors.npz wordnet.npz annotations.npz senses.npz countries.json"
_PROBE = (
    "In 2019 Ann sold the big mill to Ben for 5 dollars, and she may not buy it back.",
    "Ben sold the large mills to Ann for 7 dollars in 2019; she must buy them back soon.",
)


def _judge_features(model: str) -> Iterable[str]:
    candidates = align(pipeline(model), *_PROBE)._judged.candidates
    return {name for candidate in candidates for name in candidate.features}


def _support_features() -> Iterable[str]:
    nlp = pipeline("fast")
    checks = find_evidence(Sources(nlp, _PROBE[0]), nlp.make_doc(_PROBE[1]))
    compare_with_evidence(nlp, checks)
    return checks[0].facts.columns


class Step(NamedTuple):
    files: Sequence[str]  # patterns
    inputs: Sequence[str] = ()  # earlier steps
    features: Callable[[], Iterable[str]] = tuple
    trains_encoder: bool = False


STEPS = {
    "tables": Step([*_TABLES.split(), "word_similarity.json"]),
    "units": Step(["units.json"]),
    "large": Step(["large.model"], ["tables"], trains_encoder=True),
    "fast": Step(["fast.model", "sentences.json"], ["tables", "large"]),
    **{name: Step([f"{name}.model"], ["tables", "fast"]) for name in ("rules", "paper")},
    "lite": Step(["lite.model"], ["tables", "large", "fast"]),
    **{
        name: Step([f"{name}.model"], ["tables", "large"], trains_encoder=True)
        for name in ("accurate", "multilingual")
    },
    "judge-fast": Step(
        [f"{_JUDGE}/[drt]*-parsed.npz", f"{_JUDGE}/*-entailed.npz"],
        ["fast", "large", "units"],
        lambda: _judge_features("fast"),
    ),
    "judge-lite": Step(
        [f"{_JUDGE}/[drt]*-unparsed.npz"],
        ["lite", "large", "units"],
        lambda: _judge_features("lite"),
    ),
    "support": Step([f"{_JUDGE}/support*"], ["fast", "units"], _support_features),
}


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:16]


def _files(name: str) -> dict[str, str]:
    paths = sorted(path for pattern in STEPS[name].files for path in DATA.glob(pattern))
    return {path.relative_to(DATA).as_posix(): _digest(path.read_bytes()) for path in paths}


def state(name: str) -> dict[str, Any]:
    """Describe a step's files and inputs as they are now."""
    step = STEPS[name]
    inputs = {other: _digest(json.dumps(_files(other)).encode()) for other in step.inputs}
    if features := sorted(step.features()):
        inputs["features"] = _digest(json.dumps(features).encode())
    return {"files": _files(name), "from": inputs}


def recorded() -> dict[str, Any]:
    return json.loads(RECORD.read_bytes()) if RECORD.exists() else {}


def is_stale(name: str) -> bool:
    """Tell whether a step has not run on the present inputs. One for an encoder never is stale."""
    entry = recorded().get(name, {})
    is_fresh = bool(_files(name)) and all(entry.get(key) == now for key, now in state(name).items())
    return not (is_fresh or STEPS[name].trains_encoder)


def _commit() -> str:
    """Name the commit, with "+changes" if the code differs from it."""

    def git(*arguments: str) -> str:
        return subprocess.check_output(["git", *arguments], cwd=_ROOT, text=True).strip()

    changes = git("status", "--porcelain", "scripts", "spacy_align", ":!spacy_align/data")
    return git("rev-parse", "--short", "HEAD") + ("+changes" if changes else "")


def _watch_reading(folder: Path) -> set[Path]:
    """Return a set that gains each file in a folder as this process opens it."""
    opened: set[Path] = set()

    def note(event: str, arguments: tuple) -> None:
        is_path = event == "open" and isinstance(arguments[0], str | Path)
        if is_path and (path := Path(arguments[0])).is_relative_to(folder):
            opened.add(path)

    sys.addaudithook(note)
    return opened


def build_and_record(name: str, data: Path, work: Path, wordnet: Path) -> None:
    """Run a step, and write its entry. Nothing else writes to the record."""
    commit, opened = _commit(), _watch_reading(data)
    build(name, Corpora(data), Workspace(work), wordnet)
    corpora = {
        path.relative_to(data).as_posix(): _digest(path.read_bytes())
        for path in sorted(filter(Path.is_file, opened))
    }
    entry = {**state(name), "corpora": corpora, "commit": commit}
    entries = recorded() | {name: entry}
    in_order = {step: entries[step] for step in STEPS if step in entries}
    RECORD.write_text(json.dumps(in_order, indent=1) + "\n")


def build(name: str, corpora: Corpora, workspace: Workspace, wordnet: Path) -> None:
    """Imports are late, since each step needs other extras."""
    kind, _, model = name.partition("-")
    if kind == "tables":
        from build_tables import build_tables

        build_tables(corpora, wordnet)
    elif kind == "units":
        from tables.units import unit_table

        (DATA / "units.json").write_text(
            json.dumps(unit_table(), ensure_ascii=False) + "\n", "utf-8"
        )
    elif f"{name}.model" in STEPS[name].files:
        from build_models import build_model

        build_model(name, corpora, workspace.folder)
    elif kind == "judge":
        from build_judge import build_judge

        build_judge(corpora, workspace, model)
    else:
        from build_support import build_support

        build_support(corpora, workspace)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of corpora")
    parser.add_argument("steps", nargs="*", help=f"build just these: {', '.join(STEPS)}")
    parser.add_argument("--work", type=Path, default=DEFAULT_FOLDER, help="a cache")
    parser.add_argument("--wordnet", type=Path, default=Path("/usr/share/wordnet"))
    parser.add_argument("--if-stale", action="store_true", help="skip those that are up to date")
    args = parser.parse_args()
    if unknown := set(args.steps) - set(STEPS):
        parser.error(f"{', '.join(unknown)} is not among {', '.join(STEPS)}")
    if len(args.steps) == 1:
        (name,) = args.steps
        if args.if_stale and not is_stale(name):
            return print(f"{name} is up to date")
        return build_and_record(name, args.data.resolve(), args.work, args.wordnet)
    # A process for each step, since a process keeps the files that it has loaded.
    flags = ["--work", args.work, "--wordnet", args.wordnet]
    if args.if_stale or not args.steps:
        flags.append("--if-stale")
    for name in (name for name in STEPS if name in (args.steps or STEPS)):
        subprocess.run([sys.executable, __file__, args.data, name, *flags], check=True)


if __name__ == "__main__":
    main()
