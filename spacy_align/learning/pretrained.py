"""Find, check and read the pretrained encoder, which is not part of the package."""

import hashlib
import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from ..errors import AlignError, require

_FILES = ("config.json", "tokenizer.json", "model.safetensors")
# Saved models rest on these weights, whatever the publisher uploads later.
_REVISIONS = {
    "sentence-transformers/all-MiniLM-L6-v2": "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
    "cross-encoder/nli-deberta-v3-small": "fa2804872c3b4bd748f38c0185cc85775361e735",
    "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli": "6f5cf0a2b59cabb106aca4c287eed12e357e90eb",
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2": (
        "e8f8c211226b894fcb81acc59f3b34ba3efd5f42"
    ),
}
EMBEDDINGS = "embeddings.word_embeddings.weight"


@dataclass(frozen=True)
class Pretrained:
    """An encoder as plain data."""

    folder: Path
    config: dict[str, Any]
    tokenizer: Any
    weights: dict[str, np.ndarray]
    digest: bytes  # SHA-256 of the weights file and the vocabulary


def read_pretrained(name: str, digest: bytes | None, extra: str = "accurate") -> Pretrained:
    """Load a pretrained encoder's files.

    `name` is a folder or a model on Hugging Face. `digest` is what a model was trained on.
    """
    modules = "onnxruntime", "onnx", "tokenizers", "safetensors.numpy"
    *_, tokenizers, safetensors = (require(module, extra) for module in modules)
    paths = [_find(name, file, extra) for file in _FILES]
    revision = f" --revision {_REVISIONS[name]}" if name in _REVISIONS else ""
    fix = "Copy the encoder's files again."
    if "snapshots" in paths[2].parts:
        fix = f"Fetch it again: hf download {name} {' '.join(_FILES)}{revision} --force-download"
    try:
        config = json.loads(paths[0].read_bytes())
        tokenizer = tokenizers.Tokenizer.from_file(str(paths[1]))
        checksum = hashlib.sha256(paths[2].read_bytes())
        weights = safetensors.load_file(paths[2])
        prefix = next(key for key in weights if key.endswith(EMBEDDINGS)).removesuffix(EMBEDDINGS)
    except Exception as error:  # the Rust readers raise a bare Exception
        raise AlignError(f"The encoder {name} is damaged ({error!r}). {fix}") from None
    checksum.update(json.dumps(sorted(tokenizer.get_vocab().items())).encode())
    if digest is not None and checksum.digest() != digest:
        raise AlignError(
            f"The encoder in {paths[2].parent} is damaged, or is not the one that this model was "
            f"trained on. {fix}"
        )
    tokenizer.no_padding()
    tokenizer.no_truncation()
    names = (key.replace(".gamma", ".weight").replace(".beta", ".bias") for key in weights)
    arrays = (array.astype(np.float32, copy=False) for array in weights.values())
    weights = {key.removeprefix(prefix): array for key, array in zip(names, arrays, strict=True)}
    return Pretrained(paths[0].parent, config, tokenizer, weights, checksum.digest())


def is_at_hand(name: str) -> bool:
    """Tell whether the encoder has been fetched."""
    cached = require("huggingface_hub", "accurate").try_to_load_from_cache
    return all(isinstance(cached(name, f, revision=_REVISIONS.get(name)), str) for f in _FILES)


def _find(name: str, file: str, extra: str) -> Path:
    folder = Path(name).expanduser()
    if folder.is_dir() or name.count("/") > 1 or name.startswith((".", "/", "~")):
        if not (folder / file).is_file():
            raise AlignError(f"{folder / file} is missing. The folder needs {', '.join(_FILES)}.")
        return folder / file
    revision, setting = _REVISIONS.get(name), "entailment" if extra == "support" else "encoder"
    download = require("huggingface_hub", extra).hf_hub_download
    try:
        try:
            return Path(download(name, file, revision=revision, local_files_only=True))
        except OSError:
            return Path(download(name, file, revision=revision))
    except Exception as error:  # the HTTP client's errors have no common base with the hub's
        raise AlignError(
            f"The encoder {name} is not on this machine, and could not be fetched from Hugging "
            f"Face ({type(error).__name__}). Connect to the network once, or copy "
            f"{', '.join(_FILES)} into a folder and name it in the `{setting}` setting."
        ) from error
