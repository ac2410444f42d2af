"""What the benchmarks share. Import it first: it holds every library to one thread."""

import argparse
import os
import sys
from pathlib import Path
from typing import Any

for variable in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"):
    os.environ[variable] = "1"
sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "scripts"))

from reporting import percent, table  # noqa: E402

__all__ = ["arguments", "as_gold", "peak_megabytes", "percent", "table"]

UNPARSED = ("lite", "multilingual")


def _corpora(path: str) -> Any:
    from corpora import Corpora  # imports spaCy, which one benchmark times

    return Corpora(Path(path))


def arguments(description: str | None, *models: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("corpora", type=_corpora, help="the folder of corpora")
    if models:
        parser.add_argument("--models", nargs="+", default=list(models))
    return parser


def peak_megabytes(process: int | str = "self") -> float:
    """On Linux. `ru_maxrss` would carry a parent's peak over into its child."""
    status = Path(f"/proc/{process}/status").read_text()
    return int(status.split("VmHWM:")[1].split()[0]) / 1024


def as_gold(pair: Any, docs: Any) -> Any:
    """A gold pair's sure links and its two parsed Docs, as a model trains on them."""
    from spacy_align.aligners import Cells, Gold
    from spacy_align.aligners.tokens import to_words
    from spacy_align.text.english import read_parsed

    source, target = map(read_parsed, docs)
    links = to_words(Cells.certain(pair.sure, (), "gold"), source, target)
    return Gold(source, target, links, "balanced")
