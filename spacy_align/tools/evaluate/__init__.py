"""`evaluate`: takes gold and a model or a file of predictions, and gives a report of scores.

Read `systems.py` first.
"""
