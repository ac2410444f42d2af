"""Find, check and read the pretrained encoder, which is not part of the package."""

import hashlib
import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from ...errors import AlignError, quote, require

_FILES = ("config.json", "tokenizer.json", "model.safetensors")
# Saved models rest on these weights, whatever the publisher uploads later.
_REVISIONS = {"sentence-transformers/all-MiniLM-L6-v2": "1110a243fdf4706b3f48f1d95db1a4f5529b4d41"}


@dataclass(frozen=True)
class Pretrained:
    """A BERT-style encoder as plain data."""

    config: dict[str, Any]
    tokenizer: Any
    weights: dict[str, np.ndarray]
    digest: bytes  # SHA-256 of the weights file and the vocabulary


def read_pretrained(name: str, digest: bytes | None) -> Pretrained:
    """`name` is a folder or a model on Hugging Face. `digest` is what a model was trained on."""
    for module in ("onnxruntime", "onnx", "tokenizers", "safetensors.numpy"):
        require(module, "accurate")
    paths = [_find(name, file) for file in _FILES]
    fix = (
        f"Delete {paths[2].parents[2]} to fetch it again, or set `encoder` to a folder "
        "with a sound copy."
        if "snapshots" in paths[2].parts
        else "Copy the encoder's files again."
    )
    try:
        config = json.loads(paths[0].read_bytes())
        tokenizer = require("tokenizers", "accurate").Tokenizer.from_file(str(paths[1]))
        data = paths[2].read_bytes()
        weights = require("safetensors.numpy", "accurate").load(data)
        kind = config["model_type"], config["hidden_act"]
    except Exception as error:  # the Rust readers raise a bare Exception
        raise AlignError(f"The encoder {name} is damaged ({error}). {fix}") from None
    found = hashlib.sha256(data)
    found.update(json.dumps(sorted(tokenizer.get_vocab().items())).encode())
    if digest is not None and found.digest() != digest:
        raise AlignError(
            f"The encoder in {paths[2].parent} is damaged, or is not the one that this model was "
            f"trained on. {fix}"
        )
    if kind != ("bert", "gelu"):
        raise AlignError(
            f"The encoder {name} is of the type {quote(kind[0])}. Choose one with BERT's "
            "architecture, such as sentence-transformers/all-MiniLM-L12-v2."
        )
    tokenizer.no_padding()
    tokenizer.no_truncation()
    weights = {
        key.removeprefix("bert.")
        .replace(".gamma", ".weight")
        .replace(".beta", ".bias"): array.astype(np.float32, copy=False)
        for key, array in weights.items()
    }
    return Pretrained(config, tokenizer, weights, found.digest())


def is_at_hand(name: str) -> bool:
    """Whether the encoder has been fetched."""
    cached = require("huggingface_hub", "accurate").try_to_load_from_cache
    return all(
        isinstance(cached(name, file, revision=_REVISIONS.get(name)), str) for file in _FILES
    )


def _find(name: str, file: str) -> Path:
    folder = Path(name).expanduser()
    if folder.is_dir() or name.count("/") > 1 or name.startswith((".", "/", "~")):
        if not (folder / file).is_file():
            raise AlignError(
                f"{folder / file} is missing. An encoder's folder needs {', '.join(_FILES)}."
            )
        return folder / file
    revision = _REVISIONS.get(name)
    download = require("huggingface_hub", "accurate").hf_hub_download
    try:
        try:
            return Path(download(name, file, revision=revision, local_files_only=True))
        except OSError:
            return Path(download(name, file, revision=revision))
    except Exception as error:  # the HTTP client's errors have no common base with the hub's
        raise AlignError(
            f"The encoder {name} is not on this machine, and could not be fetched from Hugging "
            f"Face ({type(error).__name__}). Connect to the network once, or copy "
            f"{', '.join(_FILES)} into a folder and name it in the `encoder` setting."
        ) from error
