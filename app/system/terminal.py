"""The standard streams, any of which may be closed, or may lose its reader at any time."""

import errno
import io
import os
import sys
from typing import TextIO

from app.version import PROGRAM


def open_streams() -> None:
    """A closed stream leads nowhere. Otherwise the next file to be opened would take its number."""
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:
            nowhere = open(os.devnull, mode, encoding="utf-8")  # noqa: PTH123, SIM115
            os.set_inheritable(nowhere.fileno(), True)
            setattr(sys, name, nowhere)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")  # a console may lack "°"


def say(message: str) -> None:
    """On standard error, if anyone is still there."""
    try:
        sys.stderr.write("".join(f"{PROGRAM}: {line}\n" for line in message.splitlines()))
        sys.stderr.flush()
    except OSError:
        abandon(sys.stderr)


def has_lost_reader(error: OSError) -> bool:
    """Windows reports a write to a closed pipe as an invalid argument."""
    is_invalid = sys.platform == "win32" and error.errno == errno.EINVAL and not error.filename
    return isinstance(error, BrokenPipeError) or is_invalid


def flush_streams() -> None:
    """Python's own last flush would complain of a failure, and change the exit status."""
    for stream in (sys.stdout, sys.stderr):
        try:
            stream.flush()
        except OSError:
            abandon(stream)


def abandon(stream: TextIO) -> None:
    nowhere = os.open(os.devnull, os.O_WRONLY)
    os.dup2(nowhere, stream.fileno())
    os.close(nowhere)
