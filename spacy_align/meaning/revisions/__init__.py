"""Takes two Docs with their links, and gives edits, moves and revisions.

Read `edits.py` first.
"""
