"""Takes users' files, and gives rows, gold pairs or documents; takes results, and writes them.

Read `pairs/inputs.py` first for reading, and `output.py` for writing. `jobs/` joins the two.
"""
