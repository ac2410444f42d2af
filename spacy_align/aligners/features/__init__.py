"""Takes a batch of pairs, and gives named arrays with one value for each cell.

Read `grid.py` first. The paper's groups are in `lexical.py`, `dependencies.py`, `surface.py` and
`competition.py`. Importing a group's file registers it.
"""

from . import competition, dependencies, lexical, surface  # isort: split

from . import letters, link_support, word_classes, word_meaning, word_pairs  # beyond the paper
from .grid import Features, Grid
