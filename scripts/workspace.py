"""A folder outside git that keeps parses and the encoder's outputs between builds."""

import json
import sqlite3
from collections.abc import Callable, Iterable, Sequence
from functools import cache, cached_property
from pathlib import Path

import numpy as np
from spacy.tokens import Doc, DocBin

from spacy_align import Alignment, align_pairs
from spacy_align.meaning.judge.passage_entailment import Entail
from spacy_align.pipeline.as_doc import as_doc
from spacy_align.pipeline.batching import in_batches
from spacy_align.pipeline.component import find_aligner
from spacy_align.pipeline.loading import load_pipeline
from spacy_align.pipeline.model.model_file import load_entailment

DEFAULT_FOLDER = Path(__file__).resolve().parent.parent / "training"

pipeline = cache(lambda model: load_pipeline(model=model))


class Workspace:
    """All is keyed by its text, so nothing here goes stale when a model is rebuilt."""

    def __init__(self, folder: Path | str = DEFAULT_FOLDER) -> None:
        self.folder = Path(folder)
        (self.folder / "parses").mkdir(parents=True, exist_ok=True)

    def parsed(self, name: str, texts: Iterable[str]) -> dict[str, Doc]:
        nlp, path = pipeline("fast"), self.folder / f"parses/{name}.spacy"
        stored = DocBin().from_disk(path) if path.exists() else DocBin()
        docs = {doc.text: doc for doc in stored.get_docs(nlp.vocab)}
        if missing := [text for text in dict.fromkeys(texts) if text not in docs]:
            parser = find_aligner(nlp).parser(nlp)
            for batch in in_batches((as_doc(nlp, t, "text", False) for t in missing), 256, len):
                for doc in parser(batch):
                    doc.tensor = doc.tensor[:0].copy()
                    stored.add(doc)
                    docs[doc.text] = doc
            stored.to_disk(path)
        return docs

    def aligned(self, name: str, model: str, pairs: Sequence[Sequence]) -> list[Alignment]:
        """Align pairs of strings, whose parses are kept under `name`, or pairs of token lists."""
        if model != "lite" and all(isinstance(text, str) for text in pairs[0]):
            docs = self.parsed(name, (text for pair in pairs for text in pair))
            pairs = [(docs[source], docs[target]) for source, target in pairs]
        return list(align_pairs(pipeline(model), pairs))

    def remembering(
        self, name: str, function: Callable[..., np.ndarray]
    ) -> Callable[..., np.ndarray]:
        """Wrap a slow function from texts to a vector, so that it runs once for each input."""
        database = sqlite3.connect(self.folder / f"{name}.sqlite", isolation_level=None, timeout=60)
        database.executescript(
            "pragma journal_mode=wal; pragma synchronous=off;"
            "create table if not exists cache(key text primary key, value blob)"
        )

        def wrapped(*texts: str) -> np.ndarray:
            key = json.dumps(texts)
            row = database.execute("select value from cache where key=?", [key]).fetchone()
            if row is None:
                row = [function(*texts).astype(np.float16).tobytes()]
                database.execute("insert or replace into cache values(?, ?)", [key, *row])
            return np.frombuffer(row[0], np.float16).astype(np.float32)

        return wrapped

    @cached_property
    def entail(self) -> Entail:
        return self.remembering("entailment", lambda *texts: load_entailment()(*texts))
