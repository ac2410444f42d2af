"""The spaCy side: factory, extensions, training hook and scorer."""

from . import extensions, factory

__all__ = ["extensions", "factory"]
