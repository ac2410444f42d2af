"""The bundled networks that judge differences.

`scripts/build_meaning.py` and `scripts/build_entailment.py` make them.
"""

from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ..aligners.protocol import within
from ..english.tables import DATA
from .network import Network

FILE = DATA / "meaning.npz"
ENTAILMENT_FILE = DATA / "entailment.npz"


class Fits(NamedTuple):
    revisions: Network
    differences: Network
    relations: Network
    terms: Network


class EntailmentFits(NamedTuple):
    differences: Network  # what to add to a candidate's log-odds
    relations: Network


def _networks(file: Path, prefix: str, names: Sequence[str]) -> Iterator[Network]:
    with np.load(file) as arrays:
        own = {key: arrays[key] for key in arrays if key.startswith(prefix)}
    return (Network.from_arrays(within(own, prefix + name)) for name in names)


@cache
def load_fits(parsed: bool) -> Fits:
    """There is one set for Docs with a parse, and one for those without."""
    return Fits(*_networks(FILE, "parsed/" if parsed else "unparsed/", Fits._fields))


@cache
def load_entailment_fits() -> EntailmentFits:
    return EntailmentFits(*_networks(ENTAILMENT_FILE, "", EntailmentFits._fields))
