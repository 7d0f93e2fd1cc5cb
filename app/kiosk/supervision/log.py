"""The exhibit's log. Nothing that goes wrong with it may stop the show."""

import contextlib
import logging
import os
import shutil
import sys
from logging.handlers import RotatingFileHandler
from pathlib import Path

import platformdirs

FILE_BYTES, OLD_FILES = 1_000_000, 5


class _File(RotatingFileHandler):
    """What cannot be written goes to standard error, and the file is tried again next time."""

    def handleError(self, record: logging.LogRecord) -> None:  # noqa: N802 (the base class's name)
        with contextlib.suppress(OSError):
            print(self.format(record), file=sys.stderr)

    def doRollover(self) -> None:  # noqa: N802
        stream, self.stream = self.stream, None  # the next record opens it again
        with contextlib.suppress(OSError):  # the log grows on, and the next record tries again
            if stream:
                stream.close()
            _rotate(Path(self.baseFilename))


def _rotate(log: Path) -> None:
    """Windows renames no file that a viewer holds, so nothing is dropped until all can move."""
    names = [log.with_name(f"{log.name}.{number}") for number in range(OLD_FILES + 1)]
    gap = next((n for n in range(1, OLD_FILES) if not names[n].exists()), OLD_FILES)
    for old in filter(Path.exists, names[1 : gap + 1]):
        old.replace(old)  # fails if it is held
    if not names[0].exists():  # else a rotation was cut short, and this finishes it
        _move_out(log, names[0])
    for number in reversed(range(gap)):
        names[number].replace(names[number + 1])


def _move_out(log: Path, target: Path) -> None:
    try:
        log.replace(target)
    except OSError:  # a file that is held can still be emptied
        try:
            shutil.copyfile(log, target)
            os.truncate(log, 0)
        except OSError:
            target.unlink(missing_ok=True)
            raise


def default_log() -> Path:
    return platformdirs.user_log_path("pendularium", appauthor=False) / "exhibit.log"


def open_log(path: Path | None) -> logging.Logger:
    path = path or default_log()
    log = logging.Logger("kiosk")
    handler = _File(path, "a", FILE_BYTES, OLD_FILES, "utf-8", delay=True, errors="replace")
    handler.setFormatter(logging.Formatter("%(asctime)s %(message)s", "%Y-%m-%d %H:%M:%S"))
    log.addHandler(handler)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.open("a").close()
    except OSError as error:
        log.warning("%s: cannot be written: %s; logging to standard error", path, error.strerror)
    return log
