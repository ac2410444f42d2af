"""Takes a file of pairs in any format, and gives a `Row` for each.

Read `inputs.py` first.
"""
