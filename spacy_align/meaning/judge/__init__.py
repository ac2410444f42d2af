"""Takes two Docs with their links, and gives their differences and a verdict.

Read `judged_pair.py` first. `proofs.py` shows what is harmless, and `log_odds.py` weighs the rest.
Features are capped and divided only to lie near 0 to 1, and the networks are fitted to them so.
"""
