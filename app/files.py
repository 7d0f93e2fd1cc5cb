"""Writing files so that none is ever left half-written under its own name."""

import contextlib
import itertools
import os
import re
import secrets
import shutil
import time
from collections.abc import Iterator
from pathlib import Path

import platformdirs
import psutil

from app.errors import UserError

_STAMP = r" \d{4}-\d\d-\d\d \d\d\.\d\d\.\d\d( \(\d+\))?$"


def own_folder() -> Path:
    """Where the window saves, and where it looks for the user's scenes."""
    return platformdirs.user_documents_path() / "Pendularium"


def unused_path(folder: Path, name: str, ending: str) -> Path:
    """Named after the time. The folder is made if need be. Raises UserError."""
    stem = f"{re.sub(_STAMP, '', name)[:80]} {time.strftime('%Y-%m-%d %H.%M.%S')}"
    try:
        folder.mkdir(parents=True, exist_ok=True)
        paths = (folder / f"{stem}{f' ({n})' * (n > 1)}{ending}" for n in itertools.count(1))
        return next(path for path in paths if not os.path.lexists(path))
    except OSError as error:
        raise cannot_write(folder, error) from None


def cannot_write(path: Path, error: OSError) -> UserError:
    reason = error.strerror or str(error)
    return UserError(f"{path}: cannot be written: {reason}; choose another place or make room")


def unknown_kind(path: Path, endings: str) -> UserError:
    return UserError(f"{path}: unknown kind of file; end its name with {endings}")


def check_room(path: Path, size: int, mend: str) -> None:
    """Refuse, before any work, an array of `size` bytes that could not be held in memory."""
    if size > (available := psutil.virtual_memory().available):
        raise UserError(
            f"{path}: this would hold {size / 1e9:,.1f} GB, and only {available / 1e9:,.1f} GB "
            f"of memory is free; {mend}"
        )


def check_disk(path: Path, least: int) -> None:
    """Refuse, before any work, a file of at least `least` bytes that could not fit."""
    with contextlib.suppress(OSError):  # writing will say what is wrong with the folder
        if least > (free := shutil.disk_usage(path.absolute().parent).free):
            raise UserError(
                f"{path}: this needs at least {least / 1e6:,.1f} MB, and the disk has "
                f"{free / 1e6:,.1f} MB free; ask for less, or choose another place"
            )


@contextlib.contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yields a draft beside `path`, which takes its place only if the block succeeds."""
    real = Path(os.path.realpath(path))
    draft = real.with_name(f".{real.stem[:100]}-{secrets.token_hex(4)}.part{real.suffix}")
    try:
        if real.is_dir():
            raise UserError(f"{path}: this is a folder; give the name of a file")
        draft.touch(exist_ok=False)
        yield draft
        with draft.open("rb+") as file:
            os.fsync(file.fileno())
        draft.replace(real)
    except OSError as error:
        raise cannot_write(path, error) from None
    finally:
        with contextlib.suppress(OSError):
            draft.unlink()
