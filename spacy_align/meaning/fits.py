"""The bundled networks that judge differences. `scripts/build_meaning.py` makes them."""

from functools import cache
from typing import NamedTuple

import numpy as np

from ..aligners.protocol import within
from ..english.tables import DATA
from .network import Network

FILE = DATA / "meaning.npz"


class Fits(NamedTuple):
    revisions: Network
    differences: Network
    relations: Network
    terms: Network


@cache
def load_fits(parsed: bool) -> Fits:
    """There is one set for Docs with a parse, and one for those without."""
    with np.load(FILE) as arrays:
        own = within(dict(arrays), "parsed" if parsed else "unparsed")
    return Fits(*(Network.from_arrays(within(own, name)) for name in Fits._fields))
