"""Each bundled file is what `scripts/build.py` made from the present inputs."""

import hashlib
import re

import build


def test_nothing_is_stale():
    assert list(filter(build.is_stale, build.STEPS)) == [], "run scripts/build.py"


def test_every_file_has_a_step_and_the_steps_no_circle():
    built = {name for step in build.recorded().values() for name in step["files"]}
    bundled = {p.relative_to(build.DATA).as_posix() for p in build.DATA.rglob("*") if p.is_file()}
    # The model cards name these as not rebuilt.
    with_encoders = {
        name
        for step in build.STEPS
        if build.STEPS[step].trains_encoder
        for name in build.state(step)["files"]
    }
    assert bundled - built - with_encoders == {"NOTICE", "built.json"}
    order = list(build.STEPS)
    for at, step in enumerate(build.STEPS.values()):
        assert set(step.inputs) <= set(order[:at])


def test_a_new_feature_makes_a_step_stale(monkeypatch):
    step = build.STEPS["judge-lite"]
    monkeypatch.setitem(build.STEPS, "judge-lite", step._replace(features=lambda: ["new"]))
    assert build.is_stale("judge-lite")


def test_each_entry_names_its_commit_and_its_corpora(data):
    for name, entry in build.recorded().items():
        assert re.fullmatch("[0-9a-f]{7,}", entry["commit"]), name
        assert entry["corpora"] or name == "units"
        for path, digest in entry["corpora"].items():
            assert hashlib.sha256((data / path).read_bytes()).hexdigest().startswith(digest), path
