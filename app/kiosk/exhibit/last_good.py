"""A copy of an exhibit's folder from when it last worked."""

import contextlib
import hashlib
import os
import shutil
from pathlib import Path
from typing import Any

from app.kiosk.exhibit.exhibit import Exhibit
from app.kiosk.exhibit.folder import MAIN_FILE, Folder, stamp
from app.kiosk.exhibit.reading import exhibit_of
from app.system.errors import UserError
from app.system.files import replacing
from app.system.store import change_stored, read_stored, stored_file
from app.system.write_errors import cannot_write
from scenes import library
from scenes.format.document import SceneError, read_document, stamp_of

_VERSION = 1


class LastGood:
    """Each copy has a folder of its own, and an index names the one that is whole."""

    def __init__(self, path: Path) -> None:
        """`path` is the exhibit's file or folder, which need not exist."""
        path = Path(os.path.abspath(path))  # noqa: PTH100
        path = path.parent if path.name.lower().removesuffix(".txt") == MAIN_FILE else path
        self._home = stored_file("exhibits") / _digest(os.fsencode(path))
        self._index = self._home / "last-good.json"

    def load(self) -> Exhibit | None:
        with contextlib.suppress(OSError, ValueError, UserError, SceneError):
            if kept := read_stored(self._index, _VERSION, _parsed):
                copy, name, original = kept
                document = read_document(self._home / copy / name)
                return exhibit_of(document, Folder(self._home / copy, Path(original)))
        return None

    def keep(self, file: Path, folder: Folder) -> None:
        """All that was read through `folder`, unless it has changed since. Raises UserError."""
        own = (path for path in folder.seen if stamp_of(path) and path.parent != library.BUNDLED)
        files = {path: folder.place_in_copy(path) for path in own}
        copy = _digest(repr([(name, folder.seen[path]) for path, name in files.items()]).encode())
        kept = (copy, file.name, str(folder.path.absolute()))
        with contextlib.suppress(OSError, ValueError):
            if read_stored(self._index, _VERSION, _parsed) == kept and self._is_whole(copy, files):
                return
        try:
            for path, name in files.items():
                (self._home / copy / name).parent.mkdir(parents=True, exist_ok=True)
                with replacing(self._home / copy / name) as draft:
                    shutil.copyfile(path, draft)
        except OSError as error:
            raise cannot_write(self._home, error) from None
        if all(stamp(path) == folder.seen[path] for path in files):
            entry = dict(zip(("copy", "file", "original"), kept, strict=True))
            change_stored(self._index, _VERSION, _parsed, lambda _: entry)
            for old in self._home.iterdir():
                if old.is_dir() and old.name != copy:
                    shutil.rmtree(old, ignore_errors=True)

    def _is_whole(self, copy: str, files: dict[Path, Path]) -> bool:
        return all(
            (self._home / copy / name).stat().st_size == path.stat().st_size
            for path, name in files.items()
        )


def _parsed(index: Any) -> tuple[str, str, str]:
    return str(index["copy"]), str(index["file"]), str(index["original"])


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:12]
