"""Takes the examples of `spacy train`, and gives the gold pairs that a model is fitted on.

Read `examples.py` first.
"""
