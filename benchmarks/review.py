"""`diff` on generated documents: edits that it misses, and redlines that LibreOffice turns back."""

from setting import table  # isort: skip

import argparse
import random
import sys
import tempfile
import warnings
from pathlib import Path

from spacy_align import compare
from spacy_align.pipeline.loading import load_pipeline
from spacy_align.tools.diff.redline import redline
from spacy_align.tools.diff.summary import summary

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "tests"))
import libreoffice
from generated import FORMATS, write_versions


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--edits", type=int, default=2000, help="documents with one edit")
    parser.add_argument("--redlines", type=int, default=200, help="Word files with three edits")
    parser.add_argument("--keep", type=Path, help="a folder for the files")
    args = parser.parse_args()
    warnings.simplefilter("ignore")
    nlp, missed, jobs = load_pipeline(model="lite"), [], []
    with tempfile.TemporaryDirectory() as temporary:
        folder = args.keep or Path(temporary)
        for seed in range(args.edits):
            paths = write_versions(
                folder, f"edit{seed}", random.Random(seed), list(FORMATS)[seed % 3]
            )
            if summary(compare(nlp, *paths))[0].startswith("No changes"):
                missed.append(seed)
        for seed in range(args.redlines):
            paths = write_versions(
                folder, f"redline{seed}", random.Random(seed), "redline", edits=3
            )
            (path := folder / f"redline{seed}.docx").write_bytes(
                redline(compare(nlp, *paths), paths)
            )
            jobs += [(path, "Reject"), (paths[0], "Accept"), (path, "Accept"), (paths[1], "Accept")]
        shown = libreoffice.shown(jobs, folder)
    wrong = sorted(
        {index // 4 for index in range(0, len(shown), 2) if shown[index] != shown[index + 1]}
    )
    rows = [
        ['One visible edit, and "No changes"', f"{len(missed)} of {args.edits:,}", str(missed)],
        [
            "Redlines that do not give both versions back",
            f"{len(wrong)} of {args.redlines}",
            str(wrong),
        ],
    ]
    table("Generated documents", ["", "Count", "Seeds"], rows)


if __name__ == "__main__":
    main()
