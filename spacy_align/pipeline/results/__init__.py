"""The stored record, `Alignment`, and what follows from Docs and links alone."""
