"""`support`: takes an answer and its sources, and gives its claims as text, JSON or a page.

Read `supporting.py` first.
"""
