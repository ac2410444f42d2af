"""Takes a command line, and runs the job or tool that it names. Read `options.py` first.

Commands import spaCy only when they run, so that `--help` answers at once.
"""

import os
import sys
import warnings
from importlib import import_module
from typing import Any

import typer

from ..errors import AlignError, printable, tell
from . import options

_INTERRUPTED, _PIPE_CLOSED = 130, 141  # the exit codes that a shell gives for these signals
_COMMANDS = "align show diff support phrases project evaluate adapt refit convert config info"
app = typer.Typer(
    help="Say which words of two texts mean the same.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
# Each is a function in the module of its name.
for name in _COMMANDS.split():
    command = getattr(import_module(f".{name}", __name__), name)
    app.command()(options.with_shared_options(command))


def _show_warning(message: Any, *args: Any, **kwargs: Any) -> None:
    tell(f"Warning: {message}")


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
        sys.exit(_PIPE_CLOSED)
    except AlignError as error:
        _fail(str(error))
    except OSError as error:
        place = error.filename or "standard output"
        _fail(f"{place}: {error.strerror}. Check the path, and the room left.")
    except KeyboardInterrupt:
        sys.exit(_INTERRUPTED)


def _fail(message: str) -> None:
    if options.error_code == 1:
        sys.exit(printable(f"Error: {message}"))
    tell(f"Error: {message}")
    sys.exit(options.error_code)


def _flush() -> None:
    try:
        sys.stdout.flush()
    except OSError:  # Python would try once more as it exits
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        raise
