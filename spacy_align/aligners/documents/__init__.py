"""Long texts as many short pairs: find the sentences that correspond, and align those."""

from .blocks import Block
from .long_texts import WHOLE, by_sentences, deciding_block, is_short

__all__ = ["WHOLE", "Block", "by_sentences", "deciding_block", "is_short"]
