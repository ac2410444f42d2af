"""Takes a Doc or a string, and gives its words as columns, its spellings and its sentences.

Read `sentence.py` first. All that only English has is in `english/`.
"""

from .sentence import CONTENT, FUNCTION, PUNCTUATION, Sentence
