"""The exhibit's log. Nothing that goes wrong with it may stop the show."""

import contextlib
import logging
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


def open_log(path: Path | None) -> logging.Logger:
    path = path or platformdirs.user_log_path("pendularium", appauthor=False) / "exhibit.log"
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
