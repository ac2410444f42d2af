"""Takes two long texts, and gives their links, by aligning the sentences that correspond.

Read `long_texts.py` first.
"""

from .blocks import Block
from .long_texts import WHOLE, by_sentences, deciding_block, is_short

__all__ = ["WHOLE", "Block", "by_sentences", "deciding_block", "is_short"]
