"""`spacy-align info`"""

import platform
from importlib import metadata

from ..about import __version__
from ..errors import install_command, needed_for

_EXTRAS = ("accurate", "large", "multilingual", "support", "train", "documents", "parquet", "ray")


def _version(name: str) -> str | None:
    for distribution in (name, f"{name}-gpu"):
        try:
            return metadata.version(distribution)
        except metadata.PackageNotFoundError:
            pass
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

    rows = [("spacy-align", __version__), ("Python", platform.python_version())]
    rows += [
        (name, _version(name) or "missing") for name in ("spacy", "thinc", "numpy", "scikit-learn")
    ]
    pipelines = sorted(name for name in get_installed_models() if name.startswith("en_"))
    rows.append(
        ("pipelines", ", ".join(f"{name} {_version(name)}" for name in pipelines) or "none")
    )
    if DEFAULT_PIPELINE not in pipelines:
        rows.append(
            ("missing", f"python -m spacy download {DEFAULT_PIPELINE}, for the models that parse")
        )
    needed = {extra: [Requirement(line).name for line in needed_for(extra)] for extra in _EXTRAS}
    missing = {extra: [name for name in needed[extra] if not _version(name)] for extra in _EXTRAS}
    for name in BUNDLED:
        model, state = load_model(name), "ready"
        if isinstance(model.aligner, Contextual):
            if missing[name]:
                state = f"needs the extra `{name}`"
            elif not is_at_hand(model.aligner.encoder):
                state = f"fetches {model.aligner.encoder} on first use"
        rows.append(
            (
                f"model {name}",
                f"{model.checksum}, judge {model.judge_version}, "
                f"{state}{', the default' * (name == DEFAULT_MODEL)}",
            )
        )
    for extra, names in missing.items():
        rows.append(
            (
                f"extra {extra}",
                f"missing {', '.join(names)}: {install_command(extra)}" if names else "installed",
            )
        )
    print("\n".join(f"{name:<20}{value}" for name, value in rows))
