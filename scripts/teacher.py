"""Let the bundled `large` link pairs without gold links, for the small models to learn from."""

import hashlib
import json
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from typing import Any, NamedTuple

from corpora import MSRP_TRAIN, STS_TRAIN, TRAIN, Corpora

from spacy_align import align_pairs
from spacy_align.files.gold_pair import overlap_key
from spacy_align.files.output import writing
from spacy_align.files.pairs.docbin import docs_to_bytes
from spacy_align.pipeline.loading import load_pipeline
from spacy_align.pipeline.model import load_model

TEACHER = "large"
_PAIRS_PER_FILE = 1000


class Lesson(NamedTuple):
    pairs: Sequence[Any]
    style: str
    path: Path


def pairs_to_teach(corpora: Corpora, name: str) -> dict[str, list[Any]]:
    """For each style, list the pairs of `unlabelled` or `rated` that have no gold links in it."""
    if name == "unlabelled":
        pairs = corpora.unlabelled()
        return {"balanced": pairs[1::3] + pairs[2::3], "sparing": pairs[::3]}
    known = {pair.key for name in TRAIN if name != "MTRef train" for pair in corpora.train(name)}
    rated = (pair for pairs in corpora.rated_train(*STS_TRAIN, MSRP_TRAIN) for pair in pairs)
    unique = {overlap_key(pair.source, pair.target): (pair.source, pair.target) for pair in rated}
    texts: list[Any] = [both for key, both in unique.items() if key not in known]
    # The gold of these does not say which links are sure.
    dense = [(pair.source, pair.target) for pair in corpora.train("MTRef train")]
    return {"balanced": texts[::2] + dense, "sparing": texts[1::2]}


def teachers_links(corpora: Corpora, names: Sequence[str], work: Path) -> list[Path]:
    """Return DocBins with the teacher's probabilities, and make those that `work` lacks.

    A file is named by its pairs and by the teacher's checksum, so an outdated one is never read.
    """
    (work / "teacher").mkdir(parents=True, exist_ok=True)
    checksum, lessons = load_model(TEACHER).checksum, []
    for name in names:
        for style, pairs in pairs_to_teach(corpora, name).items():
            for start in range(0, len(pairs), _PAIRS_PER_FILE):
                part = pairs[start : start + _PAIRS_PER_FILE]
                digest = hashlib.sha256(json.dumps([checksum, part]).encode()).hexdigest()[:12]
                path = work / "teacher" / f"{name}-{style}-{start:05}-{digest}.spacy"
                lessons.append(Lesson(part, style, path))
    with ProcessPoolExecutor(mp_context=get_context("spawn")) as pool:
        list(pool.map(_link, [lesson for lesson in lessons if not lesson.path.exists()]))
    return [lesson.path for lesson in lessons]


def _link(lesson: Lesson) -> None:
    results = align_pairs(load_pipeline(model=TEACHER, style=lesson.style), lesson.pairs)
    with writing(lesson.path) as file:
        file.write(docs_to_bytes(result.source for result in results))
