"""What all pages share: Jinja2 templates that escape every value, and a strict script policy."""

import base64
import hashlib
from collections.abc import Mapping
from functools import cache
from importlib.resources import files
from typing import Any, NamedTuple

from jinja2 import Environment, FunctionLoader, StrictUndefined
from markupsafe import Markup

from .labels import escape


class Mark(NamedTuple):
    """Some text of a page, which the macro `marked` puts in an element if it has a tag."""

    text: str
    tag: str = ""
    attributes: Mapping[str, object] = {}


@cache
def asset(path: str) -> str:
    """Read a template, stylesheet or script, by its path within the package."""
    return files("spacy_align").joinpath(path).read_text(encoding="utf-8")


def _escaped(value: object) -> Markup:
    """Escape a value for HTML, and spell out control characters, which Jinja lets through."""
    return value if isinstance(value, Markup) else Markup(escape(str(value)))


def _inlined(*paths: str) -> Markup:
    return Markup("".join(map(asset, paths)))


def _digest(script: str) -> str:
    return base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()


_environment = Environment(
    loader=FunctionLoader(asset),
    autoescape=True,
    finalize=_escaped,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_environment.globals |= {"inlined": _inlined, "digest": _digest}


def macros(path: str) -> Any:
    """Return a template's macros as attributes. A page is streamed by calling them in turn."""
    return _environment.get_template(path).module
