"""The public names, config keys and flags. A release may add to them, and never take away."""

import inspect

import spacy
import typer
from conftest import FIXTURES, NAME

import spacy_align
from spacy_align import registry
from spacy_align.cli import app
from spacy_align.files.result_lines import FIELDS
from spacy_align.ray import align_dataset


def interface():
    found = {f"name {name}" for name in spacy_align.__all__}
    aligner = spacy_align.MonolingualAligner
    functions = [
        getattr(spacy_align, name)
        for name in ("align", "align_pairs", "pair", "render", "apply_edits", "support", "Sources")
    ] + [spacy_align.compare]
    for function in (
        *functions,
        align_dataset,
        aligner.explain,
        aligner.initialize,
        spacy_align.set_links,
        spacy_align.Alignment.project,
    ):
        for at, one in enumerate(inspect.signature(function).parameters.values()):
            found.add(
                f"argument {function.__qualname__} {one.name}"
                + f" {at}" * (one.kind == one.POSITIONAL_OR_KEYWORD)
            )
    for cls in (
        spacy_align.Alignment,
        spacy_align.Edit,
        spacy_align.Claim,
        spacy_align.Comparison,
        spacy_align.Difference,
        spacy_align.Explanation,
    ):
        names = [*dir(cls), *getattr(cls, "__annotations__", ())]
        found |= {
            f"attribute {cls.__name__} {name}"
            for name in names
            if not name.startswith("_") and name != "of"
        }
    meta = spacy.blank("en").get_factory_meta(NAME)
    found |= {f"config {key}" for key in meta.default_config} | {
        f"extension {name}" for name in meta.assigns
    }
    for catalogue in (
        registry.features,
        registry.second_stage_features,
        registry.scorers,
        registry.parts,
    ):
        found |= {f"registered {name}" for name in catalogue.get_all()}
    for name, part in registry.parts.get_all().items():
        found |= {f"setting {name} {key}" for key in inspect.signature(part).parameters}
    for name, command in typer.main.get_command(app).commands.items():
        found |= {
            f"flag {name} {flag}"
            for param in command.params
            for flag in (*param.opts, *param.secondary_opts)
            if flag.startswith("-")
        }
    return found | {f"field {name}" for name in FIELDS}


def test_the_interface_is_the_pinned_one():
    pinned = set((FIXTURES / "interface.txt").read_text().splitlines())
    assert not pinned - interface(), "these were released, and must keep working"
    assert not interface() - pinned, "add these to tests/fixtures/interface.txt"
