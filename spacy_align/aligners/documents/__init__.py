"""Takes two long texts, and gives their links, by aligning the sentences that correspond.

Read `long_texts.py` first.
"""
