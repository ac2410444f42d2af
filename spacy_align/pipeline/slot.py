"""The model that a component holds, with the settings of the config applied to it."""

from dataclasses import dataclass, replace
from pathlib import Path

from ..aligners import Aligner, Contextual, Options
from ..errors import AlignError
from ..lexicon import Paraphrases
from ..models import Model, load_model, model_from_bytes, model_to_bytes
from ..models.files import read_model


@dataclass
class ModelSlot:
    """`named` is a name or a path, or the settings of an aligner that is yet to be trained."""

    component: str
    named: str | Aligner
    options: Options
    similarity: str | None
    ppdb: str | None
    resources: bool
    encoder: str | None
    device: str | None
    _model: Model | None = None

    @property
    def is_untrained(self) -> bool:
        return self._model is None and not isinstance(self.named, str)

    def get(self) -> Model:
        """Loads on first use, so that training and `from_disk` can come first."""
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
        return self._model

    def to_train(self) -> Model:
        if self._model is None and not isinstance(self.named, str):
            return self._configured(Model("", self.named))
        return self.get()

    def _configured(self, model: Model) -> Model:
        model.check(self.options)
        lexicon = model.lexicon
        if self.ppdb is not None and lexicon.ppdb is None:
            lexicon = replace(lexicon, ppdb=Paraphrases.read(self.ppdb))
        if not self.resources:
            lexicon = replace(lexicon, resources=False)
        if lexicon is not model.lexicon:
            model = replace(model, lexicon=lexicon)
        if self.similarity is not None:
            model = model.with_scorer(self.similarity)
        settings = {k: v for k, v in (("encoder", self.encoder), ("device", self.device)) if v}
        if not settings:
            return model
        if not isinstance(model.aligner, Contextual):
            raise AlignError(
                f"The model `{model.name}` has no encoder, so {' and '.join(settings)} does not "
                "apply. Leave it unset, or choose `accurate`."
            )
        return replace(model, aligner=replace(model.aligner, **settings))  # type: ignore[arg-type]

    def to_bytes(self) -> bytes:
        """Always the weights themselves, so that a later default cannot change a saved pipeline."""
        return b"" if self.is_untrained else model_to_bytes(self.get())

    def from_bytes(self, data: bytes) -> None:
        if data or isinstance(self.named, str):
            self.put(model_from_bytes(data, f"The saved aligner `{self.component}`"))

    def from_file(self, file: Path) -> None:
        if isinstance(self.named, str) or not file.exists() or file.stat().st_size:
            self.put(read_model(file))
