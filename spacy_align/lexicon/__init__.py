"""How alike two words are: vectors, WordNet, PPDB, spelling, numbers and countries."""

from .comparison import Comparison, Lexicon
from .paraphrases import Paraphrases
from .words import Words

__all__ = ["Comparison", "Lexicon", "Paraphrases", "Words"]
