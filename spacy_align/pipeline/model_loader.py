"""The model that a component holds, with the settings of the config applied to it."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from spacy.util import split_requirement
from spacy.vocab import Vocab

from ..about import __version__
from ..aligners import Aligner, Contextual, Options
from ..aligners.similarity.calibrating import SimilarityScorer
from ..aligners.similarity.linked_share import NAME as ANY_SCORER
from ..errors import AlignError, needed_for, quote
from ..registry import describe, look_up, scorers
from ..text.english import Paraphrases
from ..text.english.glossary import Glossary
from ..text.english.vectors import PipelineVectors
from .model import BUNDLED, Model, find_model, load_model, model_from_bytes, model_to_bytes
from .model.model import ANY_LANGUAGE
from .model.model_file import read_model, register_encoder


@dataclass
class ModelLoader:
    """Loads a component's model, and applies the config's settings to it.

    `named` is a name or a path, or the settings of an aligner that is yet to be trained.
    """

    component: str
    language: str | None
    named: str | Aligner
    options: Options
    similarity: str | None
    ppdb: str | None
    resources: bool
    encoder: str | None
    device: str | None
    pipeline_vectors: bool
    vocab: Vocab
    glossary: Any  # a file's path, rows of terms, or None for the model's own
    read_glossary: Callable[[str], Glossary]
    _glossary: Glossary | None = None  # that of the config, once it is read
    _model: Model | None = None
    _meta: dict[str, Any] = field(default_factory=dict)  # of the pipeline

    @property
    def is_untrained(self) -> bool:
        return self._model is None and not isinstance(self.named, str)

    def check_early(self, meta: dict[str, Any]) -> None:
        """Refuse a bad setting as the component is added, where that is safe.

        A saved pipeline must load after the folder that its model came from is gone, or its
        glossary's file. So a model's path is only checked on first use, and the pipeline's `meta`
        remembers a folder's bare name and a glossary's path.
        """
        named, threshold, self._meta = self.named, self.options.threshold, meta
        # `spacy package` would list it once for each of our two top-level modules.
        listed = meta.setdefault("requirements", [])
        listed[:] = [name for name in listed if split_requirement(name)[0] != "spacy-align"]
        listed.append(f"spacy-align>={__version__}")
        if named in ("accurate", "large", "multilingual"):
            self._require(str(named))
        if threshold is not None and not 0 <= threshold <= 1:
            raise AlignError(f"threshold is {threshold}. Use a probability from 0 to 1.")
        if self.similarity is not None:
            look_up(scorers, self.similarity)
        if isinstance(self.glossary, str):
            if self.glossary not in meta.setdefault("spacy_align_glossaries", []):
                self._glossary = self.read_glossary(self.glossary)
                meta["spacy_align_glossaries"].append(self.glossary)
        elif self.glossary is not None:
            self._glossary = Glossary.of(self.glossary)
        if not isinstance(named, str):
            if not hasattr(named, "build"):
                raise AlignError(f"model is {quote(named)}. Use a name, a path or a `@misc` block.")
        elif named in BUNDLED:
            if self.options != Options() or self.encoder or self.device or self.language != "en":
                self.get()
        elif named.isidentifier() and named not in meta.setdefault("spacy_align_folders", []):
            find_model(named)
            meta["spacy_align_folders"].append(named)

    def get(self) -> Model:
        """Return the model.

        It loads on first use, so that training and `from_disk` can come first.
        """
        if self._model is not None:
            return self._model
        if not isinstance(self.named, str):
            raise AlignError(
                f"The aligner `{self.component}` is set up for training, and has no weights yet. "
                "Run `spacy train`, or set `model` to a bundled model's name."
            )
        return self.put(load_model(self.named))

    def put(self, model: Model) -> Model:
        self._model = self._configured(model)
        register_encoder(self._model)
        if isinstance(model.aligner, Contextual):
            self._require(model.aligner.extra)
        return self._model

    def _require(self, extra: str) -> None:
        """List an extra's libraries in the pipeline's meta, which `spacy package` passes on."""
        listed = self._meta.setdefault("requirements", [])
        listed += [name for name in needed_for(extra) if name not in listed]

    def to_train(self, any_language: bool) -> Model:
        if self.is_untrained:
            model = Model("", describe(self.named))
            if any_language:
                scorers = [SimilarityScorer(ANY_SCORER)]
                model = replace(model, languages=ANY_LANGUAGE, annotations=(), scorers=scorers)
            return self._configured(model)
        return self.get()

    def _configured(self, model: Model) -> Model:
        model.check(self.options, self.language)
        lexicon = model.lexicon
        if not model.is_english:
            self._refuse_english(model)
        if self.ppdb is not None and lexicon.ppdb is None:
            lexicon = replace(lexicon, ppdb=Paraphrases.read(self.ppdb))
        if not self.resources:
            lexicon = replace(lexicon, resources=False)
        if self.pipeline_vectors or lexicon.pipeline_vectors:
            lexicon = replace(lexicon, pipeline_vectors=True, vectors=PipelineVectors(self.vocab))
        if lexicon is not model.lexicon:
            model = replace(model, lexicon=lexicon)
        if self._glossary is None and self.glossary not in (None, model.glossary.origin):
            self._glossary = self.read_glossary(self.glossary)
        if self._glossary is not None:
            model = replace(model, glossary=self._glossary)
        if self.similarity is not None:
            model = model.with_scorer(self.similarity)
        settings = {k: v for k, v in (("encoder", self.encoder), ("device", self.device)) if v}
        if not settings:
            return model
        if not isinstance(model.aligner, Contextual):
            raise AlignError(
                f"The model `{model.name}` has no encoder, so {' and '.join(settings)} does not "
                "apply. Leave it unset, or choose one that has: accurate, large or multilingual."
            )
        replace(model.aligner, **settings)  # type: ignore[arg-type]  # refuses a bad value
        return replace(model, settings=model.settings | settings)

    def _refuse_english(self, model: Model) -> None:
        scorer = self.similarity or ANY_SCORER
        given = {
            "ppdb": self.ppdb,
            "pipeline_vectors": self.pipeline_vectors,
            "similarity": scorer.startswith("spacy_align.") and scorer != ANY_SCORER,
        }
        if names := " and ".join(name for name, value in given.items() if value):
            raise AlignError(
                f"The model `{model.name}` reads no English word lists, which {names} would need. "
                "Leave that unset."
            )

    def to_bytes(self) -> bytes:
        """Write the weights themselves, so that a later default cannot change a saved pipeline."""
        return b"" if self.is_untrained else model_to_bytes(self.get())

    def from_bytes(self, data: bytes) -> None:
        if data or isinstance(self.named, str):
            self.put(model_from_bytes(data, f"The saved aligner `{self.component}`"))

    def from_file(self, file: Path) -> None:
        if isinstance(self.named, str) or not file.exists() or file.stat().st_size:
            self.put(read_model(file))
