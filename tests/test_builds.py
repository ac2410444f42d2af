"""Each bundled file is what `scripts/build.py` made from the present inputs."""

import build


def test_nothing_is_stale():
    assert list(filter(build.is_stale, build.STEPS)) == [], "run scripts/build.py"


def test_every_file_has_a_step_and_the_steps_no_circle():
    built = {name for step in build.recorded().values() for name in step["files"]}
    bundled = {p.relative_to(build.DATA).as_posix() for p in build.DATA.rglob("*") if p.is_file()}
    assert bundled - built == {"NOTICE", "built.json"}
    order = list(build.STEPS)
    for at, step in enumerate(build.STEPS.values()):
        assert set(step.inputs) <= set(order[:at])


def test_a_new_feature_makes_a_step_stale(monkeypatch):
    step = build.STEPS["judge-lite"]
    monkeypatch.setitem(build.STEPS, "judge-lite", step._replace(features=lambda: ["new"]))
    assert build.is_stale("judge-lite")
