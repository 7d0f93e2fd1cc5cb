"""Finds an exhibit's files, and notes each one, so that they can be watched and copied."""

import contextlib
import os
import re
import unicodedata
from pathlib import Path
from typing import TypeAlias

from scenes import library
from scenes.format.document import SceneError, read_document, stamp_of
from sim.core.parameter import suggestion

MAIN_FILE = "exhibit.toml"
Stamp: TypeAlias = tuple[int, ...] | tuple[str, ...]
_OUTSIDE = ".outside"
_READ = (".toml", ".txt", ".ttf", ".otf", ".ttc", ".otc", ".woff", ".woff2")


def main_file(path: Path) -> Path:
    """`path` itself, or the exhibit file in that folder. Raises SceneError."""
    if not os.path.isdir(path):  # noqa: PTH112 (this never raises)
        return path
    files = library.listing(path)
    found = [each for each in files if each.name.lower().removesuffix(".txt") == MAIN_FILE]
    found = found[:1] or [each for each in files if is_exhibit(each)]
    if not found:
        raise SceneError(f"{path}: no exhibit file in this folder; add one named {MAIN_FILE}")
    if found[1:]:
        names = ", ".join(each.name for each in found)
        raise SceneError(f"{path}: several exhibit files here; name one of {names}")
    return found[0]


def is_exhibit(path: Path) -> bool:
    """Whether it is an exhibit's file or folder, sound or not, and so no scene."""
    if os.path.isdir(path) and not library.is_folder(str(path)):  # noqa: PTH112
        return False
    with contextlib.suppress(SceneError):
        file = main_file(path)
        return file != path or (bool(stamp_of(file)) and read_document(file).is_exhibit)
    return False


def stamp(path: Path) -> Stamp:
    """It changes when a file is saved, or a folder gains or loses a file that might be read."""
    try:
        return stamp_of(path) or tuple(each.name for each in _readable_in(path))
    except (OSError, ValueError):
        return ()


def _readable_in(folder: Path) -> list[Path]:
    return sorted(
        path
        for path in folder.iterdir()
        if path.suffix.lower() in _READ and not path.name.startswith((".", "~$"))
    )


class Folder:
    def __init__(self, path: Path, original: Path | None = None) -> None:
        """If this is a copy, `original` is the folder that was copied."""
        self.path, self._original = path, original
        self.seen: dict[Path, Stamp] = {}
        """All that was looked for, found or not, as it was just before it was read."""

    def note(self, path: Path) -> Path:
        self.seen.setdefault(path, stamp(path))
        return path

    def locate(self, name: str) -> str:
        """The name as this system spells it, from this folder.

        Either slash separates folders, and ~ is the home folder unless a file here is so named.
        """
        name = name.replace("\\", "/")
        if "\0" in name:
            return name
        if not os.path.lexists(self.path / name):
            name = os.path.expanduser(name)  # noqa: PTH111 (this leaves an unknown user alone)
        if library.is_bundled(name) and not stamp_of(self.note(self.path / name)):
            return name
        if self._original:
            name = Folder(self._original).place_in_copy(self._original / name).as_posix()
        if not os.path.lexists(self.path / name):
            name = self._as_on_disk(self.place_in_copy(self.path / name)) or name
        self.note(self.path / name)
        return name

    def file(self, name: str) -> Path:
        """Raises ValueError, with the fix, if there is none."""
        path = self.path / (name := self.locate(name))
        try:
            if stamp_of(path):
                return path
            beside = [str(Path(name).with_name(each.name)) for each in path.parent.iterdir()]
        except (OSError, ValueError):
            beside = []
        raise ValueError(
            f"there is no such file; {suggestion(name, beside[:1000])}"
            "put it in the exhibit's folder"
        )

    def files_in(self, subfolder: str) -> list[Path]:
        folder = self.path / self.locate(subfolder)
        try:
            return [self.note(path) for path in _readable_in(folder) if stamp_of(path)]
        except OSError:
            return []

    def place_in_copy(self, path: Path) -> Path:
        """Relative to a copy of this folder, which has a subfolder for what lies outside it."""
        whole, root = (Path(os.path.abspath(each)) for each in (path, self.path))  # noqa: PTH100
        if whole.is_relative_to(root):
            return whole.relative_to(root)
        return Path(_OUTSIDE, re.sub(r"\W", "", whole.anchor), *whole.parts[1:])

    def _as_on_disk(self, relative: Path) -> str | None:
        """A folder that was made on Windows or a Mac may spell a name in another case or form."""

        def folded(name: str) -> str:
            return unicodedata.normalize("NFC", name).casefold()

        path = self.path
        try:
            for part in relative.parts:
                path = next(each for each in path.iterdir() if folded(each.name) == folded(part))
        except (OSError, StopIteration):
            return None
        return path.relative_to(self.path).as_posix()
