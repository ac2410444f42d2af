"""Takes a batch of pairs, and gives named arrays with one value for each cell.

Read `grid.py` first. The paper's groups are in `lexical.py`, `dependencies.py`, `surface.py` and
`competition.py`. Importing a group's file registers it.

Counts and lengths are capped, so that a long text gives no value that training has not seen. The
weights are fitted to those caps, so a group whose numbers change needs a new version.
"""

from . import competition, dependencies, lexical, surface  # isort: split

from . import letters, link_support, word_classes, word_meaning, word_pairs  # beyond the paper
from .grid import Features, Grid
