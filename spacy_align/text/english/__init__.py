"""All that only English has: word lists, collapsed dependencies, and the tables by version."""

from .annotating import read_parsed, read_unparsed
from .lexicon import Comparison, Lexicon
from .ppdb import Paraphrases
from .words import Words

__all__ = ["Comparison", "Lexicon", "Paraphrases", "Words", "read_parsed", "read_unparsed"]
