"""Takes a prediction, and gives the record that a Doc stores and the `Alignment` that reads it.

Read `alignment.py` first.
"""
