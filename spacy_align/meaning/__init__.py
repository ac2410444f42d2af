"""Takes two Docs with their links, and gives edits, differences, a verdict, or a claim's score.

Read `judge/judged_pair.py` first. `revisions/` makes the edits, `changes.py` gives each its
verdict, and `claims/` weighs a claim against its evidence.
"""
