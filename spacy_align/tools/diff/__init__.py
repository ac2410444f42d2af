"""`diff`: takes two documents, and gives their changes as text, JSON, a page or a redline.

Read `comparison.py` first.
"""
