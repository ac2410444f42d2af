"""Bring the header of an older model file up to the present version."""

import json
from pathlib import Path
from typing import Any

from ..english import Lexicon
from ..text.reading import PARSE
from .columns import with_columns


def migrate(header: dict[str, Any]) -> dict[str, Any]:
    return _from_version_1(header) if header["version"] == 1 else header


def _from_version_1(header: dict[str, Any]) -> dict[str, Any]:
    """Every such model reads an English parse, and the columns that its groups had then."""
    columns = json.loads(Path(__file__).with_name("columns-1.json").read_bytes())
    return header | {
        "languages": ["en"],
        "annotations": list(PARSE),
        "aligner": with_columns(header["aligner"], Lexicon(version=header["tables"]), columns),
        "scorers": header["judges"],
    }
