"""The model file: a zip archive of one JSON header and plain arrays. Nothing in it is run."""

import io
import json
import zipfile
from dataclasses import asdict
from functools import cache
from pathlib import Path
from typing import Any
from weakref import WeakValueDictionary

import numpy as np
from spacy.tokens import Doc
from spacy.vocab import Vocab

from ...aligners.similarity.calibrating import SimilarityScorer
from ...errors import AlignError, quote, unreadable
from ...learning import under, within
from ...meaning.judge.passage_entailment import Entail
from ...meaning.judge.settings import JUDGE_VERSION, available_judge
from ...text.english import Lexicon, Paraphrases
from ...text.english.glossary import Glossary
from ...text.english.tables import DATA, VERSIONS
from ...text.reading import PARSE
from .feature_columns import trial_grid
from .migrations import migrate
from .model import Model

FORMAT = "spacy-align model"
FORMAT_VERSION = 4
FILE_NAME = "aligner.model"  # in a saved pipeline's folder for the component
MAX_UNPACKED = 1_000_000_000  # bytes
BUNDLED = ("fast", "lite", "accurate", "large", "multilingual", "paper", "rules")
_in_use: WeakValueDictionary[int, Model] = WeakValueDictionary()


def model_to_bytes(model: Model) -> bytes:
    """Write a model file."""
    header = {
        "format": FORMAT,
        "version": FORMAT_VERSION,
        "name": model.name,
        "languages": model.languages,
        "annotations": model.annotations,
        "join_words": model.join_words,
        "tables": model.lexicon.version,
        "aligner": model.settings,
        "resources": model.lexicon.resources,
        "pipeline_vectors": model.lexicon.pipeline_vectors,
        "scorers": list(map(asdict, model.scorers)),
        "calibration": model.calibration,
        "judge": model.judge_version,
        "calibrated_to": model.calibrated_to,
        "pairing": model.pairing,
        "repairs": model.repairs,
        "stop_list": model.stop_list,
        "acronyms": model.acronyms,
        "glossary": {"origin": model.glossary.origin, "rows": model.glossary.rows},
    }
    arrays = under(model.weights, "weights")
    if model.lexicon.ppdb is not None:
        arrays |= under(model.lexicon.ppdb.to_arrays(), "ppdb")
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        # ZipInfo's default date keeps the bytes the same from run to run.
        archive.writestr(zipfile.ZipInfo("header.json"), json.dumps(header, indent=1))
        for name, array in arrays.items():
            np.save(member := io.BytesIO(), array, allow_pickle=False)
            info = zipfile.ZipInfo(f"{name}.npy")
            archive.writestr(info, member.getvalue(), zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def model_from_bytes(data: bytes, place: str) -> Model:
    """Read a model file's bytes. `place` says in an error where they came from."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED:
                raise ValueError(f"it unpacks to over {MAX_UNPACKED:,} bytes")
            header = json.loads(archive.read("header.json"))
            _check_versions(header)
        with np.load(io.BytesIO(data), allow_pickle=False) as members:
            arrays = {name: members[name] for name in members if name != "header.json"}
        return _try_out(_assemble(migrate(header), arrays))
    except AlignError as error:
        raise AlignError(f"{place}: {error}") from None
    except Exception as error:  # zipfile, zlib, json and NumPy each fail in several ways
        raise AlignError(
            f"{place}: damaged, or not a spacy-align model ({type(error).__name__}: {error}). "
            "Copy the file again, or train the model anew."
        ) from error


def _check_versions(header: dict[str, Any]) -> None:
    if header["format"] != FORMAT:
        raise ValueError(f"its format is {quote(header['format'])}")
    newest = {"version": FORMAT_VERSION, "tables": max(VERSIONS), "judge": JUDGE_VERSION}
    for name, known in newest.items():
        if header.get(name) not in (None, *range(1, known + 1)):
            raise AlignError(
                f"made by a newer spacy-align ({name} {header[name]}, where this one reads up to "
                f"{known}). Upgrade spacy-align."
            )


def _assemble(header: dict[str, Any], arrays: dict[str, np.ndarray]) -> Model:
    ppdb, weights = within(arrays, "ppdb"), within(arrays, "weights")
    if not all(np.isfinite(array).all() for array in weights.values()):
        raise ValueError("some weights are not numbers")
    if unknown := set(header["annotations"]) - set(PARSE):
        raise ValueError(f"it needs the unknown annotations {quote(unknown)}")
    paraphrases = Paraphrases.from_arrays(ppdb) if ppdb else None
    first, *others = (SimilarityScorer(**scorer) for scorer in header["scorers"])
    resources, has_vectors = bool(header["resources"]), bool(header.get("pipeline_vectors"))
    fits = (header.get("calibration") or {}).items()
    glossary = Glossary(Glossary.of(header["glossary"]["rows"]).rows, header["glossary"]["origin"])
    return Model(
        str(header["name"]),
        header["aligner"],
        weights,
        Lexicon(paraphrases, resources, header["tables"], has_vectors),
        (first, *others),
        tuple(map(str, header["languages"])),
        tuple(header["annotations"]),
        calibration={kind: [float(scale), float(shift)] for kind, (scale, shift) in fits} or None,
        judge_version=available_judge(header["judge"]),
        calibrated_to=int(header["calibrated_to"]),
        pairing={name: list(map(float, header["pairing"][name])) for name in ("links", "words")},
        glossary=glossary,
        join_words=bool(header.get("join_words")),
        repairs=bool(header["repairs"]),
        stop_list=bool(header["stop_list"]),
        acronyms=bool(header["acronyms"]),
    )


def _try_out(model: Model) -> Model:
    """Run a model once, so that a wrong setting or array shows now and not on the first pair."""
    model.read(Doc(Vocab(), ["Dogs"]))
    grid = trial_grid(model.lexicon)
    decision = model.decide.try_out(grid)
    for scorer in model.scorers:
        scorer.verdicts(scorer.evidence(grid, decision))
    return model


def find_model(name: str) -> Path:
    """Return the file of a bundled model, or the one at a path: the file, or a saved pipeline."""
    if name in BUNDLED:
        return DATA / f"{name}.model"
    path = Path(name).expanduser()
    matches = [path] if path.is_file() else [*path.glob(FILE_NAME), *path.glob(f"*/{FILE_NAME}")]
    if len(matches) == 1:
        return matches[0]
    if matches:
        listed = ", ".join(map(str, sorted(matches)))
        raise AlignError(f"{path} holds several aligners. Name one: {listed}.")
    problem = "holds no aligner" if path.exists() else "is no bundled model and no file or folder"
    raise AlignError(
        f"The model {name!r} {problem}. Use {', '.join(BUNDLED)}, or the folder that `spacy train`"
        " wrote, such as output/model-best. An installed pipeline goes in `spacy.load` or"
        " --pipeline."
    )


def load_model(name: str) -> Model:
    """Load a bundled model by its name, or a model file or pipeline by its path."""
    return _bundled(name) if name in BUNDLED else read_model(find_model(name))


@cache
def _bundled(name: str) -> Model:
    return read_model(find_model(name))


def read_model(path: Path) -> Model:
    """Read a model file."""
    try:
        data = path.read_bytes()
    except OSError as error:
        raise unreadable(path, error) from None
    return model_from_bytes(data, str(path))


def register_encoder(model: Model) -> None:
    """Let `load_entailment` use a pipeline's own encoder, which may be loaded already."""
    if model.entails:
        _in_use[id(model)] = model


def load_entailment() -> Entail:
    """Return the entailment model. All models that entail share one frozen encoder."""
    fitted: Any = (next(reversed(list(_in_use.values())), None) or load_model("large")).decide
    return fitted.entail
