"""Long texts as many short pairs: find the sentences that correspond, and align those."""

from .aligning import WHOLE, by_sentences, deciding_block, is_short
from .blocks import Block

__all__ = ["WHOLE", "Block", "by_sentences", "deciding_block", "is_short"]
