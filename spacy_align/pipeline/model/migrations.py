"""Bring the header of an older model file up to the present version."""

import json
from pathlib import Path
from typing import Any

from ...text.english import Lexicon
from ...text.reading import PARSE
from .feature_columns import with_columns


def migrate(header: dict[str, Any]) -> dict[str, Any]:
    """Return a header of any earlier version as one of the present version."""
    for step in (_from_version_1, _from_version_2, _from_version_3)[header["version"] - 1 :]:
        header = step(header)
    return header


def _from_version_1(header: dict[str, Any]) -> dict[str, Any]:
    """Add what every model of version 1 had: an English parse, and its groups' columns of then."""
    columns = json.loads(Path(__file__).with_name("columns-1.json").read_bytes())
    return header | {
        "languages": ["en"],
        "annotations": list(PARSE),
        "aligner": with_columns(header["aligner"], Lexicon(version=header["tables"]), columns),
        "scorers": header["judges"],
    }


def _from_version_2(header: dict[str, Any]) -> dict[str, Any]:
    """Keep its links: it gets the sentence pairing that all models shared then, and no repairs."""
    pairing = json.loads(Path(__file__).with_name("pairing-2.json").read_bytes())
    return header | {"judge": None, "calibrated_to": 1, "pairing": pairing, "repairs": False}


def _from_version_3(header: dict[str, Any]) -> dict[str, Any]:
    """Add what every model of version 3 had: no stop list, no glossary, no rule for acronyms."""
    glossary: dict[str, Any] = {"origin": None, "rows": []}
    return header | {"stop_list": False, "acronyms": False, "glossary": glossary}
