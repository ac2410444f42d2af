"""Takes an answer and its sources' sentences, and gives each claim's evidence and score.

Read `scoring.py` first. `answers.py` finds the claims, and `retrieval.py` their evidence.
"""
