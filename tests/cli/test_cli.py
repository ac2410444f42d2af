import json
import os
import signal
import subprocess
import sys
import time

import pytest
from samples import DOG, PAIRS, STORY

from spacy_align import align, align_pairs

COMMAND = [sys.executable, "-m", "spacy_align"]


@pytest.fixture
def pairs(tmp_path):
    (tmp_path / "pairs.tsv").write_text(
        "id\tsource\ttarget\n" + "".join(f"{at}\t{a}\t{b}\n" for at, (a, b) in enumerate(PAIRS))
    )
    return "pairs.tsv"


def items(text):
    return [json.loads(line) for line in text.splitlines()]


def test_json_lines(run, pairs, nlp):
    found = items(run("align", pairs, "--edits"))
    assert [item["id"] for item in found] == list(map(str, range(len(PAIRS))))
    for item, result in zip(found, align_pairs(nlp, PAIRS), strict=True):
        assert (list(map(tuple, item["links"])), item["probs"], item["similarity"]) == (
            result.pairs,
            result.probs,
            result.similarity,
        )
        assert [item["target"][a:b] for a, b in item["target_offsets"]] == item["target_tokens"]
        assert [edit["op"] for edit in item["edits"]] == [edit.op for edit in result.edits]
    assert items(run("align", pairs, "--edits", "--n-process", 2)) == found


def test_pharaoh(run, tmp_path):
    (tmp_path / "a").write_text("big dogs don't\n\n")
    (tmp_path / "b").write_text("dogs don't\nalone\n")
    flags = ["align", "a", "b", "--tokenized", "--format", "pharaoh", "--model", "rules"]
    assert run(*flags) == "1-0 2-1\n\n"
    assert run(*flags, "--words", "--probs") == "dogs<sep>dogs:1.0000 don't<sep>don't:1.0000\n\n"


@pytest.mark.parametrize("name", ["out.jsonl", "out.tsv", "out.spacy"])
def test_results_read_back(run, pairs, name):
    run("align", pairs, "-o", name)
    assert items(run("align", name)) == items(run("align", pairs))
    run("convert", name, "gold.spacy")
    assert run("evaluate", "gold.spacy", "--predictions", name).startswith("P 100.0  R 100.0")


def test_a_field_named_like_ours_is_kept(run, tmp_path):
    (tmp_path / "in.jsonl").write_text(
        '{"source": ["a", "b"], "target": "b", "similarity": {"mine": 5}}\n'
    )
    (item,) = items(run("align", "in.jsonl"))
    assert item["input_similarity"] == {"mine": 5} and item["source_tokens"] == ["a", "b"]


def test_a_bad_row(run, tmp_path):
    (tmp_path / "in.tsv").write_text(
        "A dog.\tA dog.\nbroken\n" + "long " * 9 + "\tb\nA cat.\tA cat.\n"
    )
    (tmp_path / "out").write_text("precious")
    assert "in.tsv, line 2: found 1 column" in run("align", "in.tsv", "-o", "out", fails=True)
    assert (
        sorted(os.listdir()) == ["in.tsv", "out"] and (tmp_path / "out").read_text() == "precious"
    )
    skipping = ["align", "in.tsv", "--on-error", "skip", "--max-tokens", 5]
    assert run(*skipping, "--format", "pharaoh") == "0-0 1-1 2-2\n\n\n0-0 1-1 2-2\n"
    assert "line 2" in run.stderr and "line 3" in run.stderr and "Skipped 2 bad rows" in run.stderr
    assert ["error" in item for item in items(run(*skipping))] == [False, True, True, False]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["align", "pairs.tsv", "-o", "./pairs.tsv"], "also an input"),
        (["align", "absent.tsv"], "absent.tsv: cannot be read"),
        (["align", "pairs.tsv", "-o", "no/such/out"], "does not exist"),
        (["align", "pairs.tsv", "--pipeline", "en_core_absent"], "spacy download"),
        (["align", "pairs.tsv", "--model", "rules", "--threshold", 0.5], "no probabilities"),
        (["align", "pairs.tsv", "--resume"], "--resume needs"),
        (["align", "pairs.tsv", "--address", "auto"], "--engine ray"),
        (["show", "pairs.tsv", "absent.txt"], "absent.txt: cannot be read"),
        (["show", "one sentence"], "two sentences"),
    ],
)
def test_refusals(run, pairs, arguments, message):
    assert message in run(*arguments, fails=True)


@pytest.mark.parametrize("flags", [[], ["-f", "tsv"], ["-f", "pharaoh", "--words"]])
def test_text_stays_text(run, tmp_path, flags):
    text = "=cmd() \x1b[31m \x9b2J"
    (tmp_path / "in.jsonl").write_text(json.dumps({"source": text, "target": text, "note": "@sum"}))
    out = run("align", "in.jsonl", *flags) + run("show", "in.jsonl")
    assert "\x1b" not in out and "\x9b" not in out
    assert not any(
        cell.startswith(("=", "@"))
        for line in out.splitlines()
        if "\t" in line
        for cell in line.split("\t")
    )


def test_info(run):
    assert "the default" in run("info") and "en_core_web_sm" in run("info")


def test_help_does_not_import_spacy():
    done = subprocess.run(
        [sys.executable, "-X", "importtime", *COMMAND[1:], "align", "--help"],
        capture_output=True,
        text=True,
    )
    assert (
        "--tokenized" in done.stdout
        and " spacy\n" not in done.stderr
        and " numpy\n" not in done.stderr
    )


def test_standard_input_and_a_closed_pipe(nlp):
    process = subprocess.Popen(
        f"yes '{DOG[0]} ||| {DOG[1]}' | {' '.join(COMMAND)} align - -f pharaoh | head -1",
        shell=True,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
    )
    assert process.communicate(timeout=120) == (
        " ".join(f"{i}-{j}" for i, j in align(nlp, *DOG).pairs) + "\n",
        "",
    )


def wait_until(condition, process):
    while not condition():
        assert process.poll() is None, process.communicate()
        time.sleep(0.02)


@pytest.fixture
def many(tmp_path):
    lines = (
        json.dumps({"id": at, "source": f"{STORY[at % 20][0]} {at}", "target": STORY[at % 20][1]})
        for at in range(900)
    )
    (tmp_path / "many.jsonl").write_text("\n".join(lines))
    return "many.jsonl"


def test_ctrl_c_is_quiet(run, many, tmp_path):
    process = subprocess.Popen(
        [*COMMAND, "align", many, "-o", "out", "-n", "2"],
        stderr=subprocess.PIPE,
        start_new_session=True,
        # A background job inherits an ignored SIGINT.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    wait_until((tmp_path / ".out.progress").exists, process)
    os.killpg(process.pid, signal.SIGINT)
    assert process.communicate(timeout=60)[1].strip() == b"" and process.returncode == 130
    assert not (tmp_path / "out").exists()


def test_resume_after_a_kill(run, many, tmp_path):
    process = subprocess.Popen([*COMMAND, "align", many, "-o", "out"])
    wait_until((tmp_path / ".out.progress").exists, process)
    assert "another job is writing" in run("align", many, "-o", "out", fails=True)
    process.kill()
    process.wait()
    with (tmp_path / ".out.partial").open("ab") as partial:
        partial.write(b'{"half a li')
    for command in ("align", "phrases"):
        said = run(command, many, "-o", "out", "-m", "lite", fails=True)
        assert "--resume" in said and "To start anew, delete" in said
    assert "the model changed" in run(
        "align", many, "-o", "out", "--resume", "--model", "rules", fails=True
    )
    original = (tmp_path / many).read_text()
    (tmp_path / many).write_text(original.replace("gulls", "crows"))
    assert "the input changed" in run("align", many, "-o", "out", "--resume", fails=True)
    (tmp_path / many).write_text(original)
    run("align", many, "-o", "out", "--resume")
    assert not run.stderr and sorted(os.listdir()) == [many, "out"]
    assert [item["id"] for item in items((tmp_path / "out").read_text())] == list(range(900))


def test_evaluate_by_hand(run, tmp_path):
    (tmp_path / "gold.tsv").write_text("a b\ta c\t0-0 1-1\nd e\td e\t0-0 1p1\n")
    (tmp_path / "ours").write_text("0-0\n0-0 1-1\n")
    (tmp_path / "theirs").write_text("0-0 1-1\n0-0\n")
    report = json.loads(
        run(
            "evaluate",
            "gold.tsv",
            "--predictions",
            "ours",
            "--against-predictions",
            "theirs",
            "--worst",
            1,
            "--json",
            "-",
        )
    )
    assert report["macro"] == {"precision": 0.75, "recall": 0.75, "f1": 0.75, "exact": 0}
    assert (report["micro"]["f1"], report["aer"]) == pytest.approx((2 / 3, 1 / 6))
    assert report["by_identity"]["non-identical"]["recall"] == 0 and report["worst"][0][
        "missed"
    ] == ["1-1 b/c"]
    assert report["against"]["macro"]["f1"] == 1 and report["against"]["wilcoxon_p"] == 0.5
    assert run("evaluate", "gold.tsv", "--predictions", "ours", "--possible").startswith(
        "P 100.0  R 75.0"
    )
    (tmp_path / "ours").write_text("0-0\n")
    assert "ours, line 2: the file has 1 lines for 2 pairs" in run(
        "evaluate", "gold.tsv", "--predictions", "ours", fails=True
    )


def test_evaluate_sts(run, tmp_path):
    (tmp_path / "STS.input.x.txt").write_text(
        "".join(f"{a}\t{b}\n" for a, b in (DOG, PAIRS[-1], DOG))
    )
    (tmp_path / "STS.gs.x.txt").write_text("5\n0\n\n")
    assert run("evaluate", ".").startswith("Pearson 100.0\n2 pairs, 1 unscored\nspacy-align:")
