"""Which of spaCy's commands is running. They have no hook through which a component can report."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

_OTHER_NAMES = {"benchmark accuracy": "evaluate", "debug-data": "debug data"}


def running_command() -> str:
    """Return a name such as "evaluate" or "debug data". It is empty in any other program."""
    program = Path(sys.argv[0])
    if (program.parent.name if program.stem == "__main__" else program.stem) != "spacy":
        return ""
    name = " ".join(sys.argv[1 : 3 if sys.argv[1:2] in (["debug"], ["benchmark"]) else 2])
    return _OTHER_NAMES.get(name, name)


def displacy_options() -> Namespace:
    """Read the folder and the limit that `spacy evaluate` was given for its pages."""
    parser = ArgumentParser(add_help=False, allow_abbrev=False)
    parser.add_argument("--displacy-path", "-dp", dest="folder", type=Path)
    parser.add_argument("--displacy-limit", "-dl", dest="limit", type=int, default=25)
    return parser.parse_known_args()[0]
