"""Chooses the folder in which compiled kernels are kept."""

import contextlib
import functools
import hashlib
import os
import re
import secrets
import shutil
import time
from pathlib import Path

import platformdirs

_PREFIX = "kernels-"
_KEPT_DAYS = 30
_ROOM_NEEDED = 30_000_000


def source_digest(root: Path) -> str:
    digest = hashlib.sha256()
    for path in sorted([*root.glob("sim/**/*.py"), *root.glob("render/**/*.py")]):
        digest.update(path.read_bytes())
    return digest.hexdigest()[:16]


# Read now, with the code: the files may have been edited by the time that a kernel is first used.
_NAME = _PREFIX + source_digest(Path(__file__).resolve().parents[2])


@functools.cache
def cache_folder() -> Path | None:
    """A folder named after the sources, so that a stale kernel is never loaded.

    None if there is nowhere to write.
    """
    chosen = os.environ.get("NUMBA_CACHE_DIR")
    base = Path(chosen) if chosen else platformdirs.user_cache_path("pendularium", appauthor=False)
    folder = base.absolute() / _NAME
    try:
        if folder.is_file():
            folder.unlink()
        folder.mkdir(parents=True, exist_ok=True)
        # Not `tempfile`, which retries for hours in a write-denied folder on Windows.
        trial = folder / secrets.token_hex(8)
        trial.touch()
        trial.unlink()
        if shutil.disk_usage(folder).free < _ROOM_NEEDED and not any(folder.iterdir()):
            return None
    except OSError:
        return None
    _remove_unused(base)
    return folder


def _remove_unused(base: Path) -> None:
    with contextlib.suppress(OSError):
        for folder in base.iterdir():
            ours = re.fullmatch(_PREFIX + "[0-9a-f]{16}", folder.name)
            if ours and time.time() - folder.stat().st_mtime > _KEPT_DAYS * 86400:
                shutil.rmtree(folder)
