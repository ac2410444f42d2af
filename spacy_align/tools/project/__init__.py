"""`project`: takes a labelled file and paraphrases, and gives the paraphrases with the labels.

Read `carrying.py` first.
"""
