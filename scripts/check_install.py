"""Install the package into a clean environment outside the checkout, and run the main job."""

import argparse
import importlib.util
import re
import shutil
import subprocess
import sys
import tempfile
import venv
from configparser import ConfigParser
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
LARGEST_WHEEL = 45_000_000  # bytes
JOB = """
import sys, spacy

nlp = spacy.load("en_core_web_sm")
nlp.add_pipe("monolingual_aligner")  # found through its entry point
import spacy_align

assert spacy_align.__file__.startswith(sys.prefix), spacy_align.__file__
result = spacy_align.align(nlp, "A dog bit the postman.", "The mailman was bitten by a dog.")
assert {(1, 6), (2, 3), (4, 1)} <= set(result.pairs), result
assert "<svg" in spacy_align.render(result, page=True)
nlp.replace_pipe("monolingual_aligner", "monolingual_aligner", config={"model": "accurate"})
try:
    spacy_align.align(nlp, "A dog", "A hound")
except spacy_align.AlignError as error:
    assert "pip install \\"onnxruntime>=" in str(error), error
else:
    raise AssertionError("`accurate` ran without its extra")
"""


def package(kind: str, folder: Path) -> str:
    if kind == "git":
        return f"git+{ROOT.as_uri()}"
    # The wheel is built from the sdist, so a file that either lacks is missed.
    subprocess.run(
        [sys.executable, "-m", "build", "--outdir", folder, ROOT],
        check=True,
        stdout=subprocess.DEVNULL,
    )
    (wheel,), (sdist,) = folder.glob("*.whl"), folder.glob("*.tar.gz")
    print(f"The wheel has {wheel.stat().st_size / 1e6:.1f} MB.")
    if wheel.stat().st_size > LARGEST_WHEEL:
        sys.exit(f"That is over the limit of {LARGEST_WHEEL / 1e6:.0f} MB.")
    return str(wheel if kind == "wheel" else sdist)


def unlink_articles(report: Path) -> None:
    """Click as a user would, and save what the page exports beside it."""
    from playwright.sync_api import sync_playwright

    with sync_playwright() as started:
        page = started.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.goto(report.as_uri())
        page.check("#editing")
        for figure in page.locator("figure").all():
            for name in ("s0", "t0"):
                figure.locator(f'[data-id="{name}"]').click()
        page.reload()
        with page.expect_download() as download:
            page.click("#export")
        download.value.save_as(report.with_name(download.value.suggested_filename))


def correct_and_adapt(programs: Path, folder: Path) -> None:
    def run(command: str) -> str:
        program, *arguments = command.split()
        return subprocess.check_output([programs / program, *arguments], cwd=folder, text=True)

    who, what = ("cook", "pilot", "nurse", "poet"), ("hat", "boat", "lamp", "kite", "drum")
    rows = (f"The {a} bought a {b}.\tThe {a} purchased one {b}.\n" for a in who for b in what)
    (folder / "pairs.tsv").write_text("".join(rows))
    run("spacy-align show pairs.tsv -o report.html")
    assert "[training]" in run("spacy-align config adapt")
    if not shutil.which("chromium"):
        print("Correcting and adapting are not checked: they need chromium.")
        return
    unlink_articles(folder / "report.html")
    assert "F1 rose" in run("spacy-align adapt corrected.tsv -o mine.model")
    assert "F1 100.0" in run("spacy-align evaluate corrected.tsv --model mine.model").split("\n")[0]


def lowest_versions() -> list[str]:
    """Pin each requirement to the lowest version that `setup.cfg` allows."""
    (config := ConfigParser()).read(ROOT / "setup.cfg")
    lines = config["options"]["install_requires"].split()
    return [line.split(",")[0].replace(">=", "==") for line in lines]


def check(kind: str, folder: Path, is_lowest: bool) -> None:
    venv.create(folder / "env", with_pip=True, symlinks=True)
    programs = folder / "env" / "bin"
    subprocess.run(
        [
            programs / "pip",
            "install",
            "--quiet",
            "--no-compile",
            package(kind, folder),
            *(lowest_versions() if is_lowest else ()),
        ],
        check=True,
    )
    pipeline = importlib.util.find_spec("en_core_web_sm")
    assert pipeline and pipeline.origin, "en_core_web_sm must be installed here, to be copied"
    (packages,) = folder.glob("env/lib/*/site-packages")
    for path in Path(pipeline.origin).parent.parent.glob("en_core_web_sm*"):
        shutil.copytree(path, packages / path.name)
    subprocess.run([programs / "python", "-I", "-c", JOB], cwd=folder, check=True)
    first = re.findall(r"```python\n(.*?)```", (ROOT / "README.md").read_text("utf-8"), re.DOTALL)[
        0
    ]
    subprocess.run([programs / "python", "-I", "-c", first], cwd=folder, check=True)
    (work := folder / "work").mkdir()
    correct_and_adapt(programs, work)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kinds", nargs="+", choices=["wheel", "sdist", "git"])
    parser.add_argument("--lowest", action="store_true", help="with the oldest libraries allowed")
    args = parser.parse_args()
    for kind in args.kinds:
        with tempfile.TemporaryDirectory() as temporary:
            check(kind, Path(temporary), args.lowest)
