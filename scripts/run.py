"""Set up .venv with all that is needed, and then show an alignment or run the tests.

python3 scripts/run.py demo
python3 scripts/run.py test [arguments for pytest]
"""

import shutil
import subprocess
import sys
import tempfile
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")
PIPELINE = "en_core_web_sm"
EXAMPLE = (
    "The United Nations bought a big house in Geneva.",
    "A large house in Geneva was purchased by the UN.",
)
_WITH_RATTLER = """
import asyncio, sys, rattler
from rattler.package_streaming import download_and_extract

async def fetch(package, folder):
    found = await rattler.Gateway().query(["conda-forge"], ["noarch"], [package], recursive=False)
    newest = max((record for records in found for record in records), key=lambda r: r.version)
    await download_and_extract(rattler.Client(), newest.url, folder, newest.sha256)

asyncio.run(fetch(*sys.argv[1:]))
"""


def python(*arguments: object, quiet: bool = False) -> int:
    return subprocess.run([PYTHON, *map(str, arguments)], cwd=ROOT, capture_output=quiet).returncode


def install(*packages: str) -> None:
    if python("-m", "pip", "install", "--quiet", "--disable-pip-version-check", *packages):
        sys.exit("pip failed, for the reason above.")


def fetch_from_conda_forge() -> None:
    """For machines that cannot reach spaCy's own download."""
    package = f"spacy-model-{PIPELINE}"
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary) / "pipeline"
        if mamba := shutil.which("micromamba"):
            subprocess.run(
                [mamba, "create", "-qy", "--no-deps", "-p", folder, "-c", "conda-forge", package]
            )
        else:
            install("py-rattler>=0.30")
            python("-c", _WITH_RATTLER, package, folder)
        where = "import sysconfig; print(sysconfig.get_path('purelib'))"
        packages = Path(subprocess.check_output([PYTHON, "-c", where], text=True).strip())
        for metadata in folder.rglob(f"{PIPELINE}-*.dist-info"):
            for path in (metadata, metadata.with_name(PIPELINE)):
                shutil.copytree(path, packages / path.name, dirs_exist_ok=True)


def has_pipeline() -> bool:
    return not python("-c", f"import importlib.metadata as m; m.version({PIPELINE!r})", quiet=True)


def set_up(extras: str) -> None:
    if not PYTHON.exists():
        venv.create(ENVIRONMENT, with_pip=True, symlinks=sys.platform != "win32")
    done, wanted = ENVIRONMENT / f"installed{extras}", (ROOT / "setup.cfg").read_text()
    if not done.exists() or done.read_text() != wanted:
        print(f"Installing into {ENVIRONMENT.name}. This takes a minute or two.", file=sys.stderr)
        install("--editable", f".{extras}")
        done.write_text(wanted)
    if not has_pipeline() and python("-m", "spacy", "download", PIPELINE, quiet=True):
        fetch_from_conda_forge()
    if not has_pipeline():
        sys.exit(
            f"{PIPELINE} could not be fetched from spaCy or from conda-forge. Check the network."
        )


def main() -> None:
    if sys.version_info < (3, 10):  # noqa: UP036 - this runs before pip can say so
        sys.exit("spacy-align needs Python 3.10 or later.")
    command = sys.argv[1:2]
    if command == ["demo"]:
        set_up("[support]")
        sys.exit(python("-m", "spacy_align", "show", *EXAMPLE))
    if command == ["test"]:
        set_up("[dev,support]")
        sys.exit(python("-m", "pytest", *sys.argv[2:]))
    sys.exit(__doc__)


if __name__ == "__main__":
    main()
