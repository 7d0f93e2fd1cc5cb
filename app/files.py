"""Writing files so that none is ever left half-written under its own name."""

import contextlib
import os
import secrets
from collections.abc import Iterator
from pathlib import Path

import psutil

from app.errors import UserError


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
