"""Folder jobs, on this machine's processes and on a real local Ray."""

import json
import subprocess
import sys
import time

import pytest
from conftest import needs, pipeline
from samples import STORY

from spacy_align import align_pairs

COUNT, BAD = 600, 77
ROWS = [
    {
        "id": at,
        "source": f"{STORY[at % 20][0]} {at}",
        "target": None if at == BAD else STORY[at % 20][1],
    }
    for at in range(COUNT)
]
COMMAND = [
    sys.executable,
    "-m",
    "spacy_align",
    "align",
    "in",
    "-o",
    "out",
    "--part-size",
    "25",
    "-n",
    "2",
]
RAY = pytest.param(["--engine", "ray"], marks=needs("ray", "psutil"), id="ray")


@pytest.fixture(scope="module")
def expected():
    good = [row for row in ROWS if row["target"]]
    results = align_pairs(pipeline(), ((row["source"], row["target"]) for row in good))
    return [
        (row["id"], list(map(list, result.pairs)))
        for row, result in zip(good, results, strict=True)
    ]


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "in").mkdir()
    for name, rows in (("a", ROWS[:400]), ("b", ROWS[400:])):
        (tmp_path / "in" / f"{name}.jsonl").write_text(
            "".join(json.dumps(row) + "\n" for row in rows)
        )
    return tmp_path / "out"


def check(folder, expected):
    found = [
        json.loads(line)
        for path in sorted(folder.glob("part-*"))
        for line in path.read_text().splitlines()
    ]
    assert [(item["id"], item["links"]) for item in found] == expected
    (error,) = map(json.loads, (folder / "_errors.jsonl").read_text().splitlines())
    assert error["id"] == BAD and "a.jsonl, line 78: 'target' is None" in error["error"]
    assert sorted(p.name for p in folder.iterdir() if not p.name.startswith("part-")) == [
        "_SUCCESS",
        "_errors.jsonl",
        "_job.json",
    ]


def started(folder, flags):
    process = subprocess.Popen([*COMMAND, *flags], stderr=subprocess.PIPE, text=True)
    while not any(folder.glob("part-*")):
        assert process.poll() is None, process.communicate()
        time.sleep(0.01)
    return process


@pytest.mark.parametrize("flags", [[], RAY])
def test_resume_after_a_kill(folder, expected, flags, run):
    process = started(folder, flags)
    process.kill()
    process.wait()
    assert not (folder / "_SUCCESS").exists()
    assert "Go on with --resume" in run(*COMMAND[3:], fails=True)
    assert "the model changed" in run(*COMMAND[3:], "--resume", "--threshold", 0.9, fails=True)
    subprocess.run([*COMMAND, *flags, "--resume"], check=True)
    check(folder, expected)


@needs("ray", "psutil")
def test_a_killed_ray_worker_loses_nothing_and_ray_is_on_loopback(folder, expected):
    import psutil

    process = started(folder, ["--engine", "ray"])
    family = [psutil.Process(process.pid), *psutil.Process(process.pid).children(recursive=True)]
    workers = [one for one in family if "_Actor" in " ".join(one.cmdline())]
    listening = {
        c.laddr.ip
        for one in family
        if one.is_running()
        for c in one.net_connections("tcp")
        if c.status == "LISTEN"
    }
    workers[0].kill()
    assert not (folder / "_SUCCESS").exists()
    assert process.wait(300) == 0, process.communicate()
    assert listening and listening <= {"127.0.0.1", "::1", "::ffff:127.0.0.1"}
    check(folder, expected)


@needs("pyarrow")
def test_parquet_keeps_ids_and_types(run, tmp_path, expected):
    import pyarrow as pa
    from pyarrow import parquet

    (tmp_path / "in").mkdir()
    schema = pa.schema({"id": pa.uint16(), "source": pa.string(), "target": pa.string()})
    parquet.write_table(pa.Table.from_pylist(ROWS[:100], schema), "in/a.parquet")
    run("align", "in", "-o", "out", "--part-size", 40, "--edits")
    table = parquet.read_table("out")
    assert table.schema.field("id").type == pa.uint16()
    assert [(row["id"], row["links"]) for row in table.to_pylist()] == expected[:99]
    run("convert", "out/part-00000-0000000.parquet", "gold.spacy")
    assert "row 78" in run("align", "in", "-o", "stopped", "--on-error", "stop", fails=True)
    assert "within the input" in run("align", "in", "-o", "in/out", fails=True)


@needs("ray", "psutil")
def test_a_users_own_dataset(expected, tmp_path):
    (tmp_path / "job.py").write_text(f"""
import json, psutil, ray
from spacy_align.ray import align_dataset, start_local
start_local()
family = [psutil.Process(), *psutil.Process().children(recursive=True)]
open_at = {{c.laddr.ip for p in family for c in p.net_connections("tcp") if c.status == "LISTEN"}}
assert open_at and open_at <= {{"127.0.0.1", "::1", "::ffff:127.0.0.1"}}, open_at
rows = align_dataset(ray.data.from_items({ROWS[70:80]!r}, override_num_blocks=1)).take_all()
print(json.dumps([(row["id"], row["links"], row["error"]) for row in rows],
                 default=lambda array: array.tolist()))
""")
    found = json.loads(
        subprocess.check_output([sys.executable, tmp_path / "job.py"], text=True).splitlines()[-1]
    )
    assert sorted((at, links) for at, links, error in found if not error) == expected[70:79]
    assert [at for at, _, error in found if error] == [BAD]
