"""Why a file cannot be written, and what to do about it."""

import contextlib
import errno
import os
import shutil
import sys
from pathlib import Path

import psutil

from app.system.errors import UserError

_SHARING_VIOLATION = 32
_IN_USE = "it is open in another program, such as a spreadsheet; close it, or choose another name"
ADVICE = {
    errno.ENOSPC: "the disk is full; make room, or choose another place",
    errno.EDQUOT: "your share of the disk is full; make room, or choose another place",
    errno.EFBIG: "this disk allows no file so large; ask for less, or choose another place",
    errno.EROFS: "this disk is read-only; choose another place",
    errno.EACCES: "choose a place where you may write",
    errno.EPERM: "choose a place where you may write",
    errno.EIO: "check that the disk is still connected, or choose another place",
    errno.ENAMETOOLONG: "choose a shorter name",
    errno.ENOTDIR: "part of this path is a file, not a folder; choose another place",
    errno.EEXIST: "a file is in the way; move it, or choose another place",
    errno.ELOOP: "its links go round in a circle; choose another name",
    errno.EINVAL: 'choose a shorter name, without any of < > : " | ? *',
    errno.EMFILE: "the limit on open files is too low; raise it with ulimit -n",
}


def cannot_write(path: Path | str, error: OSError) -> UserError:
    return UserError(f"{path}: cannot be written: {_cause(Path(path), error)}")


def _cause(path: Path, error: OSError) -> str:
    if os.path.isdir(path) and error.errno in (errno.EISDIR, errno.EACCES):  # noqa: PTH112
        return "this is a folder; give the name of a file"
    if error.errno == errno.ENOENT and not os.path.isdir(path.parent):  # noqa: PTH112
        return f"there is no folder {path.parent}; make it, or choose another place"
    if isinstance(error, PermissionError) and (obstacle := obstacle_to_replacing(path)):
        return obstacle
    advice = ADVICE.get(error.errno or 0, "choose another place")
    return f"{(error.strerror or str(error)).rstrip('.')}; {advice}"


def obstacle_to_replacing(path: Path) -> str | None:
    """Only Windows protects a file that is open or read-only. Renaming it to itself asks."""
    if sys.platform == "win32" and os.path.isfile(path):  # noqa: PTH113 (this never raises)
        if not os.access(path, os.W_OK):
            return "it is marked read-only; clear that in its properties, or choose another name"
        try:
            path.rename(path)
        except OSError as error:
            if error.winerror == _SHARING_VIOLATION:
                return _IN_USE
    return None


def unknown_kind(path: Path, endings: str) -> UserError:
    return UserError(f"{path}: unknown kind of file; end its name with {endings}")


def check_room(path: Path, size: int, fix: str) -> None:
    """Refuse, before any work, an array of `size` bytes that could not be held in memory."""
    if size > (available := psutil.virtual_memory().available):
        raise UserError(
            f"{path}: this would hold {size / 1e9:,.1f} GB, and only {available / 1e9:,.1f} GB "
            f"of memory is free; {fix}"
        )


def check_disk(path: Path, least: int) -> None:
    """Refuse, before any work, a file of at least `least` bytes that could not fit."""
    with contextlib.suppress(OSError):  # writing will say what is wrong with the folder
        if least > (free := shutil.disk_usage(Path(os.path.realpath(path)).parent).free):
            raise UserError(
                f"{path}: the disk is too full: this needs at least {least / 1e6:,.2f} MB of "
                f"space, and {free / 1e6:,.2f} MB is free; make room, ask for less, or choose "
                "another place"
            )
