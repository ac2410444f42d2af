"""The makers of the bundled tables. `build_tables.py` runs them."""
