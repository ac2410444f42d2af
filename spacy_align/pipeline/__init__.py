"""Takes a pair of texts through spaCy, and gives an `Alignment` that is stored on the Doc.

Read `component.py` first: `align_docs` is the one path to a result.
"""
