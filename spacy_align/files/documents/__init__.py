"""Takes a text, Markdown, LaTeX, Word or PDF file, and gives a `Document`.

Read `document.py` first.
"""
