"""The bundled networks that judge differences.

`scripts/build_meaning.py` and `scripts/build_entailment.py` make them.
"""

from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ..english.tables import DATA
from ..learning import within
from ..learning.network import FeatureNetwork

FILE = DATA / "meaning.npz"
ENTAILMENT_FILE = DATA / "entailment.npz"


class Fits(NamedTuple):
    revisions: FeatureNetwork
    differences: FeatureNetwork
    relations: FeatureNetwork
    terms: FeatureNetwork


class EntailmentFits(NamedTuple):
    differences: FeatureNetwork  # what to add to a candidate's log-odds
    relations: FeatureNetwork


def _networks(file: Path, prefix: str, names: Sequence[str]) -> Iterator[FeatureNetwork]:
    with np.load(file) as arrays:
        own = {key: arrays[key] for key in arrays if key.startswith(prefix)}
    return (FeatureNetwork.from_arrays(within(own, prefix + name)) for name in names)


@cache
def load_fits(parsed: bool) -> Fits:
    """There is one set for Docs with a parse, and one for those without."""
    return Fits(*_networks(FILE, "parsed/" if parsed else "unparsed/", Fits._fields))


@cache
def load_entailment_fits() -> EntailmentFits:
    return EntailmentFits(*_networks(ENTAILMENT_FILE, "", EntailmentFits._fields))
