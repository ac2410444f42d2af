"""The spaCy side: factory, extensions, training hook and scorer."""

from . import extensions, factory, scorer

__all__ = ["extensions", "factory", "scorer"]
