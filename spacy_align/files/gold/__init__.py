"""Takes a corpus, and gives pairs with people's links, ratings or edits.

Read `gold_files.py` first.
"""
