"""One folder or file for each command. It takes files, calls `meaning`, and gives the output.

Read `show.py` first, which is the smallest.
"""
