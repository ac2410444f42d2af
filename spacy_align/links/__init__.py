"""Links between two texts, and the form in which a Doc stores them."""

from .cells import NEITHER, POSSIBLE, SURE, Cells

__all__ = ["NEITHER", "POSSIBLE", "SURE", "Cells"]
