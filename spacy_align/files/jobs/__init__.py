"""Takes files of pairs, and gives files of results, in constant memory and resumably.

Read `file_job.py` first.
"""
