"""Parses the command line, and turns expected faults into one line and an exit status."""

import argparse
import io
import logging
import os
import sys
from collections.abc import Sequence

from ..errors import LafitaError
from . import ablate, app, convert, evaluate, fonts, read, review, synth, teach, train


def main(arguments: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    parser = argparse.ArgumentParser(
        "lafita",
        description="Find and read Arabic and English text in photos, and Chinese handwriting.",
    )
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for module in (app, read, evaluate, ablate, convert, review, teach, fonts, synth, train):
        name = module.__name__.rpartition(".")[2]
        command = commands.add_parser(name, help=module.__doc__, description=module.__doc__)
        command.set_defaults(run=module.run)
        module.configure(command)
    args = parser.parse_args(arguments)
    log = logging.getLogger("lafita")
    log.handlers = [logging.StreamHandler()]
    log.setLevel(logging.INFO)
    try:
        try:
            return int(args.run(args))
        finally:
            _flush()
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:  # The reader of our output has finished, as `head` does.
        return 1
    except ModuleNotFoundError as error:
        if error.name not in ("wordfreq", "fontTools"):
            raise
        print(
            'lafita: this needs the generator\'s libraries: pip install -e ".[synth]"',
            file=sys.stderr,
        )
        return 2
    except (LafitaError, OSError) as error:
        print(f"lafita: {error}", file=sys.stderr)
        return 2


def _flush() -> None:
    """What cannot be written is dropped, or Python would try again as it exits, and say so."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        raise
