"""Writing files so that none is ever left half-written, and none is overwritten by accident."""

import contextlib
import errno
import itertools
import os
import platform
import re
import secrets
import stat
import sys
import time
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path

import platformdirs
import psutil

from app.system.errors import UserError
from app.system.write_errors import cannot_write, obstacle_to_replacing

_STAMP = r" \d{4}-\d\d-\d\d \d\d\.\d\d\.\d\d( \(\d+\))?$"
_ILLEGAL = r'[\x00-\x1f<>:"/\\|?*]'
_DEVICE = r"(?i)^(con|prn|aux|nul|com[\d¹²³]|lpt[\d¹²³]|conin\$|conout\$)(?= *(\.|$))"
"""Names that Windows keeps for itself, whatever their ending."""
LONGEST_NAME = 80
_LONGEST_STEM = 200
"""In bytes. Most disks allow a name 255."""
_COMPUTER = f"{zlib.crc32(os.fsencode(platform.node())):08x}"
_DRAFT = re.compile(r"\.pendularium-([0-9a-f]{8})-(\d{1,9})-[0-9a-f]{8}\.part")
_ABANDONED_SECONDS = 7 * 86400


def own_folder() -> Path:
    """Where the window saves, and where it looks for the user's scenes."""
    return platformdirs.user_documents_path() / "Pendularium"


def write_new(
    folder: Path, name: str, ending: str, write: Callable[[Path], object], dated: bool = True
) -> Path:
    """Has `write` fill a draft, which gets an unused name. Raises UserError."""
    name = re.sub(_STAMP, "", name) if dated else name.removesuffix(ending)
    # The name must suit any disk, and must not hide the file.
    stem = _shortened(re.sub(_ILLEGAL, "_", name).lstrip(".~ ")[:LONGEST_NAME])
    if dated or not stem:
        stem = f"{stem} {time.strftime('%Y-%m-%d %H.%M.%S')}".lstrip()
    stem = re.sub(_DEVICE, r"\1_", stem)
    path = folder / f"{stem}{ending}"
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with draft_in(folder) as draft:
            write(draft)
            _sync(draft)
            return _keep(draft, folder, stem, ending)
    except OSError as error:
        raise cannot_write(path, error) from None


@contextlib.contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yields a draft beside `path`, which takes its place only if the block succeeds."""
    try:
        real = Path(os.path.realpath(path))
        _check_replaceable(path)
        with draft_in(real.parent) as draft:
            yield draft
            _sync(draft)
            try:
                draft.replace(real)
            except OSError as error:
                kept = _keep(draft, real.parent, _shortened(real.stem), real.suffix)
                message = f"{cannot_write(path, error)}\nthe result is kept as {kept}"
                raise UserError(message) from None
    except OSError as error:
        raise cannot_write(path, error) from None


@contextlib.contextmanager
def draft_in(folder: Path) -> Iterator[Path]:
    """An empty hidden file for the length of the block. Its name says whose it is."""
    _remove_abandoned_drafts(folder)
    draft = folder / f".pendularium-{_COMPUTER}-{os.getpid()}-{secrets.token_hex(4)}.part"
    try:
        draft.touch(exist_ok=False)
        yield draft
    finally:
        with contextlib.suppress(OSError):
            draft.unlink()


def _remove_abandoned_drafts(folder: Path) -> None:
    """A killed process leaves its own. On a shared disk, only age tells of another computer's."""
    for path in folder.glob(".pendularium-*.part"):
        if owner := _DRAFT.fullmatch(path.name):
            with contextlib.suppress(OSError):
                is_orphan = owner[1] == _COMPUTER and not psutil.pid_exists(int(owner[2]))
                if is_orphan or time.time() - path.stat().st_mtime > _ABANDONED_SECONDS:
                    path.unlink()


def _check_replaceable(path: Path) -> None:
    """Before any work is done. A name that the disk refuses raises OSError."""
    if sys.platform == "win32" and (len(path.name) > 255 or re.search(_ILLEGAL, path.name)):
        raise OSError(errno.EINVAL, "Windows does not allow this name")
    try:
        mode = path.stat().st_mode
    except FileNotFoundError:
        return
    if not stat.S_ISREG(mode):
        kind = "a folder" if stat.S_ISDIR(mode) else "a device or a pipe"
        raise UserError(f"{path}: this is {kind}; give the name of a file")
    if obstacle := obstacle_to_replacing(path):
        raise UserError(f"{path}: cannot be written: {obstacle}")


def _keep(draft: Path, folder: Path, stem: str, ending: str) -> Path:
    """Gives the draft the first free name."""
    paths = (folder / f"{stem}{f' ({n})' * (n > 1)}{ending}" for n in itertools.count(1))
    return next(path for path in paths if not os.path.lexists(path) and _claim(draft, path))


def _claim(draft: Path, path: Path) -> bool:
    """Testing the name and taking it are one step, since another window may want it too."""
    with contextlib.suppress(OSError):  # the name is taken, or the disk has no hard links
        os.link(draft, path)
        return True
    try:
        path.touch(exist_ok=False)
    except FileExistsError:
        return False
    try:
        draft.replace(path)
    except OSError:
        path.unlink()
        raise
    return True


def _sync(draft: Path) -> None:
    with draft.open("rb+") as file:
        os.fsync(file.fileno())


def _shortened(stem: str) -> str:
    return stem.encode(errors="replace")[:_LONGEST_STEM].decode(errors="ignore")
