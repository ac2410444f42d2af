"""PPDB, read from the user's file."""

from array import array
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ...errors import AlignError, quote
from ..lines import read_lines
from ..spelling import normalise
from .tables import PairTable


@dataclass(frozen=True)
class Paraphrases:
    """PPDB's paraphrases, as unordered pairs of single words."""

    ids: dict[str, int]
    table: PairTable

    @classmethod
    def read(cls, path: Path | str) -> "Paraphrases":
        """Read the two-column list, or a 1.0 or 2.0 release.

        Of a release only the rules between single words count, less those marked as opposites.
        """
        ids, pairs = {"": 0}, array("q")
        for number, line in enumerate(read_lines(path), 1):
            if " ||| " in line:
                fields = line.split(" ||| ")
                words = fields[1:3] if len(fields) >= 4 else []
                if fields[-1].strip() == "Exclusion":
                    continue
            elif line.strip():
                words = line.strip(" \t").split("\t" if "\t" in line else None)
            else:
                continue
            if len(words) != 2:
                raise AlignError(
                    f"{path}, line {number}: {quote(line)} is not a PPDB line. Expected two "
                    "tab-separated words, or `LHS ||| phrase ||| paraphrase ||| features`."
                )
            if all(len(word.split()) == 1 and not word.startswith("[") for word in words):
                pairs.extend(ids.setdefault(normalise(word), len(ids)) for word in words)
        if not pairs:
            raise AlignError(f"{path}: holds no pair of single words. Use PPDB's lexical file.")
        both = np.array(pairs)
        return cls._of(ids, np.unique(PairTable.key(both[::2], both[1::2])))

    @classmethod
    def _of(cls, ids: dict[str, int], keys: np.ndarray) -> "Paraphrases":
        return cls(ids, PairTable(keys, np.ones(len(keys), bool)))

    def to_arrays(self) -> dict[str, np.ndarray]:
        words = np.frombuffer("\n".join(self.ids).encode(), np.uint8)
        return {"words": words, "keys": self.table.keys}

    @classmethod
    def from_arrays(cls, arrays: dict[str, np.ndarray]) -> "Paraphrases":
        words = arrays["words"].tobytes().decode().split("\n")
        return cls._of({word: i for i, word in enumerate(words)}, arrays["keys"])
