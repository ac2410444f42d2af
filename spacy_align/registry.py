"""Swappable parts, registered as `spacy_align.Name.v1`.

A model file names its parts, and only names in these registries are ever looked up. Other
packages add parts through the entry-point groups `spacy_align_features` and so on.
"""

import dataclasses
from collections.abc import Callable
from functools import cache
from typing import Any, TypeVar

import catalogue
from spacy.util import registry as spacy_registry

from .errors import AlignError, quote

# Grid -> named arrays
features = catalogue.create("spacy_align", "features", entry_points=True)
# Grid, probabilities of the stage before -> named arrays
second_stage_features = catalogue.create("spacy_align", "second_stage_features", entry_points=True)
# The evidence behind `similarity`
scorers = catalogue.create("spacy_align", "scorers", entry_points=True)
# Aligners and learners: dataclasses whose fields are their settings
parts = catalogue.create("spacy_align", "parts", entry_points=True)

# The one Doc extension that is stored, and where spaCy keeps it in `Doc.user_data`
EXTENSION = "alignment_data"
RECORD_KEY = ("._.", EXTENSION, None, None)

T = TypeVar("T")


@cache
def _from_entry_point(registry: catalogue.Registry, name: str) -> Any:
    """Load an entry point once, since catalogue would search all packages on every call."""
    return registry.get_entry_point(name)


def find(registry: catalogue.Registry, name: str) -> Any:
    """Return the function of this name, or None."""
    return catalogue.REGISTRY.get((*registry.namespace, name)) or _from_entry_point(registry, name)


def look_up(registry: catalogue.Registry, name: str) -> Any:
    """Return what is registered under a name, or raise an error that lists the names."""
    if not isinstance(name, str) or find(registry, name) is None:
        raise AlignError(
            f"{quote(name)} is not among the {registry.namespace[-1].replace('_', ' ')}: "
            f"{', '.join(sorted(registry.get_all()))}. Fix the name, or install the package or "
            "the newer spacy-align that provides it."
        )
    return find(registry, name)


def part(name: str) -> Callable[[type[T]], type[T]]:
    """Register a dataclass for configs, as `@misc = name`, and for model files."""

    def register(cls: type[T]) -> type[T]:
        cls.registered_as = name  # type: ignore[attr-defined]
        parts.register(name, func=cls)
        spacy_registry.misc.register(name, func=cls)
        return cls

    return register


def describe(value: Any) -> Any:
    """Write a part as the config block that makes it."""
    if not hasattr(value, "registered_as"):
        return list(value) if isinstance(value, tuple) else value
    settings = {f.name: describe(getattr(value, f.name)) for f in dataclasses.fields(value)}
    return {"@misc": value.registered_as, **settings}


def rebuild(description: Any) -> Any:
    """Make a part from its config block, as `describe` wrote it."""
    if not isinstance(description, dict) or "@misc" not in description:
        return description
    settings = {key: rebuild(value) for key, value in description.items() if key != "@misc"}
    return look_up(parts, description["@misc"])(**settings)
