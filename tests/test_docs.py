"""The docs' examples run. A `text` block straight after one is its exact output."""

import re
import shlex

import pytest
from conftest import DOWNLOADS, ROOT, needs
from samples import PAIRS, made_up_gold

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
MARKS = {
    "scale.md": needs("ray"),
    "languages.md": DOWNLOADS,
    "support.md": DOWNLOADS,
    "README.md": DOWNLOADS,
}
BLOCK = re.compile(
    r"^```(python|console)\n(.*?)^```\n(?:\n```text\n(.*?)^```)?", re.DOTALL | re.MULTILINE
)


def write_inputs(folder):
    """The files that the examples name."""
    (folder / "pairs.tsv").write_text("".join(f"{a}\t{b}\n" for a, b in PAIRS[:2]))
    (folder / "gold.tsv").write_text(made_up_gold(12))
    for side, name in enumerate(("source.txt", "target.txt")):
        (folder / name).write_text("".join(f"{pair[side]}\n" for pair in PAIRS[:2]))
    (folder / "old.txt").write_text(
        "When the storm ended, the whole village went down to the big beach."
    )
    (folder / "new.txt").write_text(
        "The whole village went down to the large beach when the storm ended."
    )
    lease = "Repairs\n\nThe tenant {} repair any {} crack\nwithin {} days.\n"
    (folder / "lease-1.txt").write_text(lease.format("shall", "big", 14))
    (folder / "lease-2.txt").write_text(lease.format("may", "large", 30))
    (folder / "answer.txt").write_text("The tenant may repair any large crack within 10 days.")
    (folder / "corrected.tsv").write_text(made_up_gold(100, articles=False))
    (folder / "train.conll").write_text(
        "Lovelace B-PER\nbought O\na O\nhouse O\nin O\nKent B-LOC\n"
    )
    (folder / "paraphrases.txt").write_text("A house in Kent was purchased by Lovelace.\n")


@pytest.mark.parametrize(
    "page",
    [
        pytest.param(page, id=page.name, marks=MARKS.get(page.name, ()))
        for page in PAGES
        if BLOCK.search(page.read_text(encoding="utf-8"))
    ],
)
def test_examples(page, run, tmp_path, capfd, monkeypatch):
    monkeypatch.setenv("COLUMNS", "88")
    write_inputs(tmp_path)
    names = {}
    for language, code, expected in BLOCK.findall(page.read_text(encoding="utf-8")):
        if language == "python":
            capfd.readouterr()
            exec(code, names)
            printed = capfd.readouterr().out
        else:
            printed = "".join(
                run(*shlex.split(line, comments=True)[1:]) for line in code.splitlines()
            )
        # The last digit of a probability can differ between processors.
        rough = [re.sub(r"\d\.\d+", "#", text) for text in (printed, expected)]
        assert not expected or rough[0] == rough[1], printed
        numbers = [list(map(float, re.findall(r"\d\.\d+", text))) for text in (printed, expected)]
        assert not expected or numbers[0] == pytest.approx(numbers[1], abs=0.02), printed
    if "ray" in names:
        names["ray"].shutdown()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\(([^)#:]+)(?:#[^)]*)?\)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_each_file_that_is_named_exists():
    package = ROOT / "spacy_align"
    for path in [*(ROOT / "docs").glob("*.md"), *package.rglob("__init__.py")]:
        for name in re.findall(r"`((?:\w+/)*\w+\.py)\b", path.read_text(encoding="utf-8")):
            assert any((folder / name).exists() for folder in (ROOT, package, path.parent)), name
