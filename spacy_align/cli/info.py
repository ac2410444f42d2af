"""`spacy-align info`"""

import platform
from contextlib import suppress
from importlib import metadata

from ..about import __version__
from ..errors import install_command, needed_for

_LIBRARIES = ("spacy", "thinc", "numpy", "scikit-learn")
_EXTRAS = ("accurate", "large", "multilingual", "support", "train", "documents", "parquet", "ray")


def _version(name: str) -> str | None:
    for distribution in (name, f"{name}-gpu"):
        with suppress(metadata.PackageNotFoundError):
            return metadata.version(distribution)
    return None


def info() -> None:
    """Print versions, models, and what is missing."""
    from packaging.requirements import Requirement
    from spacy.util import get_installed_models

    from spacy_align_plugin import DEFAULT_MODEL

    from ..aligners import Contextual
    from ..learning.pretrained import is_at_hand
    from ..pipeline.loading import DEFAULT_PIPELINE
    from ..pipeline.model import BUNDLED, load_model

    rows = {"spacy-align": __version__, "Python": platform.python_version()}
    rows |= {name: _version(name) or "missing" for name in _LIBRARIES}
    pipelines = sorted(name for name in get_installed_models() if name.startswith("en_"))
    rows["pipelines"] = ", ".join(f"{name} {_version(name)}" for name in pipelines) or "none"
    if DEFAULT_PIPELINE not in pipelines:
        rows["missing"] = f"python -m spacy download {DEFAULT_PIPELINE}, for the models that parse"
    needed = {extra: [Requirement(line).name for line in needed_for(extra)] for extra in _EXTRAS}
    missing = {extra: [name for name in needed[extra] if not _version(name)] for extra in _EXTRAS}
    for name in BUNDLED:
        model, state = load_model(name), "ready"
        if isinstance(model.aligner, Contextual):
            if missing[name]:
                state = f"needs the extra `{name}`"
            elif not is_at_hand(model.aligner.encoder):
                state = f"fetches {model.aligner.encoder} on first use"
        if name == DEFAULT_MODEL:
            state += ", the default"
        rows[f"model {name}"] = f"{model.checksum}, judge {model.judge_version}, {state}"
    for extra, names in missing.items():
        lacking = f"missing {', '.join(names)}: {install_command(extra)}"
        rows[f"extra {extra}"] = lacking if names else "installed"
    print("\n".join(f"{name:<20}{value}" for name, value in rows.items()))
