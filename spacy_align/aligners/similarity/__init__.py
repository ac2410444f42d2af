"""Takes a grid with its links, and gives `similarity` and `is_paraphrase`.

Read `papers.py` first. Importing a scorer's file registers it.
"""

from . import coverage, linked_share, papers
