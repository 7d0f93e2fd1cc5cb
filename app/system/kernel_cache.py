"""Chooses where compiled kernels are kept. Must run before Numba is imported."""

import contextlib
import hashlib
import os
import re
import secrets
import shutil
import time
from pathlib import Path

import platformdirs

_ROOT = Path(__file__).resolve().parents[2]
_PREFIX = "kernels-"
_KEPT_DAYS = 30
_ROOM_NEEDED = 30_000_000


def use_kernel_cache() -> None:
    """Point Numba at a folder named after the sources, so that a stale kernel is never loaded.

    With nowhere to write, kernels are compiled at every start.
    """
    chosen = os.environ.pop("NUMBA_CACHE_DIR", "")
    base = Path(chosen) if chosen else platformdirs.user_cache_path("pendularium", appauthor=False)
    if base.name.startswith(_PREFIX):  # inherited from a parent process
        base = base.parent
    folder = base / f"{_PREFIX}{source_digest(_ROOT)}"
    try:
        if folder.is_file():
            folder.unlink()
        folder.mkdir(parents=True, exist_ok=True)
        # Not `tempfile`, which retries for hours in a write-denied folder on Windows.
        trial = folder / secrets.token_hex(8)
        trial.touch()
        trial.unlink()
        if shutil.disk_usage(folder).free < _ROOM_NEEDED and not any(folder.iterdir()):
            return
    except OSError:
        return
    os.environ["NUMBA_CACHE_DIR"] = str(folder)
    _remove_unused(base)


def source_digest(root: Path) -> str:
    digest = hashlib.sha256()
    for path in sorted([*root.glob("sim/**/*.py"), *root.glob("render/**/*.py")]):
        digest.update(path.read_bytes())
    return digest.hexdigest()[:16]


def _remove_unused(base: Path) -> None:
    with contextlib.suppress(OSError):
        for folder in base.iterdir():
            ours = re.fullmatch(_PREFIX + "[0-9a-f]{16}", folder.name)
            if ours and time.time() - folder.stat().st_mtime > _KEPT_DAYS * 86400:
                shutil.rmtree(folder)
