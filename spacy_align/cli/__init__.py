"""Takes a command line, and runs the job or tool that it names. Read `options.py` first.

Commands import spaCy only when they run, so that `--help` answers at once.
"""

import os
import sys
import warnings
from typing import Any

import typer

from ..errors import AlignError, printable
from . import (
    adapt,
    align,
    config,
    convert,
    diff,
    evaluate,
    info,
    options,
    phrases,
    project,
    refit,
    show,
    support,
)
from .options import with_shared_options

app = typer.Typer(
    help="Say which words of two texts mean the same.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for command in (
    align.align,
    show.show,
    diff.diff,
    support.support,
    phrases.phrases,
    project.project,
    evaluate.evaluate,
    adapt.adapt,
    refit.refit,
    convert.convert,
    config.config,
    info.info,
):
    app.command()(with_shared_options(command))


def _show_warning(message: Any, *args: Any, **kwargs: Any) -> None:
    print(f"Warning: {printable(str(message))}", file=sys.stderr)


def main() -> None:
    """Run a command, and turn errors into a message and an exit code."""
    warnings.showwarning = _show_warning
    options.errors_exit_with_2(False)
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    try:
        try:
            app(prog_name="spacy-align")
        finally:
            _flush()
    except BrokenPipeError:
        sys.exit(141)
    except AlignError as error:
        _fail(str(error))
    except OSError as error:
        place = error.filename or "standard output"
        _fail(f"{place}: {error.strerror}. Check the path, and the room left.")
    except KeyboardInterrupt:
        sys.exit(130)


def _fail(message: str) -> None:
    message = f"Error: {printable(message)}"
    if options.error_code == 1:
        sys.exit(message)
    print(message, file=sys.stderr)
    sys.exit(options.error_code)


def _flush() -> None:
    try:
        sys.stdout.flush()
    except OSError:  # Python would try once more as it exits
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        raise
