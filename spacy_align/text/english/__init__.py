"""Takes English words, and gives their lemmas, values, relations and similarity.

Read `lexicon.py` first: it compares all words of two texts. `tables.py` loads what it knows.
"""

from .annotating import read_parsed, read_unparsed
from .lexicon import Comparison, Lexicon
from .ppdb import Paraphrases
from .words import Words
