"""Fuzz the readers and the model loader with atheris (`pip install atheris`). Not part of CI.

python scripts/fuzz.py pairs -max_total_time=60

The only failure that is allowed is an AlignError. Make a test of each other one that turns up.
"""

import contextlib
import io
import sys
import tempfile
import warnings
import zipfile
import zlib
from collections.abc import Callable
from pathlib import Path

import atheris
import spacy  # noqa: F401 - imported first, so that it is not instrumented

with atheris.instrument_imports(include=["spacy_align"]):
    from spacy_align import AlignError
    from spacy_align.files.gold.gold_files import read_gold
    from spacy_align.files.gold.rated import read_rated
    from spacy_align.files.pairs.inputs import read_rows
    from spacy_align.files.pairs.rows import Layout
    from spacy_align.pipeline.model import model_from_bytes
    from spacy_align.text.english import Paraphrases

V1 = Path(__file__).resolve().parent.parent / "tests" / "fixtures" / "v1"
TEXTS = [
    b'id,source,target,score\n1,"a, b","c ""d""\ne",3.5\n',
    b"a b\tc\t0-0 1p0\n",
    b"a ||| b\n[NN] ||| a ||| b ||| f=1 ||| 0-0\n",
    b'[{"source": "a", "target": ["b"], "sureAlign": "0-0", "label": true}]',
    b"# sentence pair 1\na b\nNULL ({ / / }) c ({ 1 p2 / / })\n",
    b"0\ta\tN/A\tb\tN/A\t1\t1\t0-0\t\n",
    *((V1 / name).read_bytes() for name in ("results.jsonl", "results.tsv")),
]
with zipfile.ZipFile(V1 / "fast.model") as _archive:
    MEMBERS = {name: _archive.read(name) for name in _archive.namelist()}


def docbin(path: Path) -> None:
    """The bytes are changed before they are packed, or hardly any would get past zlib."""
    packed = path.with_suffix(".spacy")
    packed.write_bytes(zlib.compress(path.read_bytes()))
    with contextlib.suppress(AlignError):
        read_gold(packed)
    list(read_rows([packed], Layout(), False))


def model(path: Path) -> None:
    """The bytes stand for the whole file, for its header, and for one of its arrays."""
    data = path.read_bytes()
    with contextlib.suppress(AlignError):
        model_from_bytes(data, "fuzz")
    member = "header.json" if data.startswith(b"{") else "weights/stage2/1.b.npy"
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for name, content in {**MEMBERS, member: data}.items():
            archive.writestr(name, content)
    model_from_bytes(buffer.getvalue(), "fuzz")


TARGETS: dict[str, tuple[Callable[[Path], object], list[bytes]]] = {
    "pairs": (lambda path: list(read_rows([path], Layout(), False)), TEXTS),
    "gold": (read_gold, TEXTS),
    "rated": (read_rated, TEXTS),
    "ppdb": (Paraphrases.read, TEXTS),
    "docbin": (docbin, [zlib.decompress((V1 / "docs.spacy").read_bytes())]),
    "model": (model, [MEMBERS["header.json"], MEMBERS["weights/stage2/1.b.npy"]]),
}


def main() -> None:
    if len(sys.argv) < 2 or sys.argv[1] not in TARGETS:
        sys.exit(f"{__doc__}\nTargets: {', '.join(TARGETS)}")
    read, seeds = TARGETS[sys.argv[1]]
    warnings.simplefilter("ignore")
    with tempfile.TemporaryDirectory() as temporary:
        (corpus := Path(temporary) / "corpus").mkdir()
        for index, seed in enumerate(seeds):
            (corpus / str(index)).write_bytes(seed)

        def attempt(data: bytes) -> None:
            (path := Path(temporary) / "input").write_bytes(data)
            with contextlib.suppress(AlignError):
                read(path)

        atheris.Setup([sys.argv[0], str(corpus), *sys.argv[2:]], attempt)
        atheris.Fuzz()


if __name__ == "__main__":
    main()
