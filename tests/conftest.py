import gc
import importlib.util
import os
import shutil
import sys
import warnings
from functools import cache
from pathlib import Path

import numpy as np
import pytest
import spacy
from hypothesis import HealthCheck, settings

from spacy_align import cli

settings.register_profile(
    "quick",
    max_examples=40,
    deadline=None,
    derandomize=True,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("quick")

ROOT = Path(__file__).parent.parent
FIXTURES = ROOT / "tests" / "fixtures"
NAME = "monolingual_aligner"


def needs(*modules):
    missing = [name for name in modules if importlib.util.find_spec(name) is None]
    return pytest.mark.skipif(bool(missing), reason=f"needs {', '.join(missing)}")


ACCURATE = pytest.param("accurate", marks=needs("onnxruntime", "onnx", "tokenizers"))
# Their encoders are downloads of 570 and 470 MB, and the entailment model one of 370 MB.
DOWNLOADS = pytest.mark.skipif(
    not os.environ.get("SPACY_ALIGN_LARGE"), reason="set SPACY_ALIGN_LARGE"
)
LARGE, MULTILINGUAL = (pytest.param(name, marks=DOWNLOADS) for name in ("large", "multilingual"))
MODELS = ["fast", "lite", ACCURATE, LARGE, "paper", "rules"]


def new_pipeline(model=None, base="en_core_web_sm", **config):
    nlp = spacy.blank("en") if model == "lite" else spacy.load(base)
    nlp.add_pipe(NAME, config=config if model is None else {"model": str(model), **config})
    return nlp


# Tests that change their pipeline use `new_pipeline`.
pipeline = cache(new_pipeline)


@pytest.fixture(scope="session")
def nlp():
    return pipeline()


@pytest.fixture(scope="session", params=MODELS)
def each(request):
    """A pipeline with each bundled model in turn."""
    return pipeline(request.param)


@pytest.fixture(scope="session", params=["fast", "lite", ACCURATE, LARGE])
def modern(request):
    return pipeline(request.param)


@pytest.fixture
def credulous(monkeypatch):
    """Stand in for the entailment model, and let everything follow. Gives what it was asked."""
    asked = []

    def entail(premise, statement):
        asked.append((premise, statement))
        return np.log([0.98, 0.01, 0.01])

    monkeypatch.setattr("spacy_align.tools.support.supporting.load_reader", lambda name: entail)
    return asked


@pytest.fixture(scope="session")
def data():
    if not os.environ.get("SPACY_ALIGN_DATA"):
        pytest.skip("SPACY_ALIGN_DATA does not name the folder of corpora")
    return Path(os.environ["SPACY_ALIGN_DATA"])


@pytest.fixture(scope="module")
def page():
    playwright = pytest.importorskip("playwright.sync_api")
    name = os.environ.get("SPACY_ALIGN_BROWSER", "chromium")
    if not (program := shutil.which(name)):
        pytest.skip(f"needs {name}")
    with playwright.sync_playwright() as started:
        if name.startswith("firefox"):  # Mozilla's own build, through WebDriver BiDi
            yield started.firefox.launch(channel="moz-firefox", executable_path=program).new_page()
        else:
            yield started.chromium.launch(executable_path=program).new_page()


@cache
def _base(name):
    return spacy.load(name)


@pytest.fixture
def run(monkeypatch, capfd, tmp_path):
    """Run a command here, in an empty folder. It gives stdout, or with `fails` the error."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("warnings.showwarning", warnings.showwarning)
    load = spacy.load

    def load_once(name, **options):
        if name != "en_core_web_sm" or options:
            return load(name, **options)
        monkeypatch.setattr(spacy, "load", load)
        base = _base(name)
        monkeypatch.setattr(spacy, "load", load_once)
        if NAME in base.pipe_names:
            base.remove_pipe(NAME)
        return base

    monkeypatch.setattr(spacy, "load", load_once)

    def command(*arguments, fails=False):
        monkeypatch.setattr(sys, "argv", ["spacy-align", *map(str, arguments)])
        capfd.readouterr()
        with pytest.raises(SystemExit) as stop:
            cli.main()
        out, command.stderr = capfd.readouterr()
        assert bool(stop.value.code) == fails, (stop.value.code, command.stderr)
        return f"{stop.value.code}{command.stderr}" if fails else out

    yield command
    gc.unfreeze()  # `diff` expects its process to end
