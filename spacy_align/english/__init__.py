"""All that only English has: word lists, collapsed dependencies, and the tables by version."""

from .comparison import Comparison, Lexicon
from .paraphrases import Paraphrases
from .reading import read_parsed, read_unparsed
from .words import Words

__all__ = ["Comparison", "Lexicon", "Paraphrases", "Words", "read_parsed", "read_unparsed"]
