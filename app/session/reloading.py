"""Notices when a scene's file is saved."""

from collections.abc import Sequence
from pathlib import Path

from scenes import library
from scenes.format.document import SceneError, stamp_of
from scenes.overrides import Override
from scenes.scene import Scene

_POLL_SECONDS = 0.15


class Reloader:
    def __init__(self) -> None:
        self.problem = ""
        """Why the watched file, as it was last saved, does not load."""
        self._path: Path | None = None
        self._tried: object = None
        self._seen: object = None
        self._since_poll = 0.0

    def changed(
        self, path: Path, loaded: object, elapsed: float, overrides: Sequence[Override] = ()
    ) -> Scene | None:
        """The scene in `path`, if the file no longer has the stamp `loaded`.

        An editor may empty or remove a file as it saves, so a change must last for a poll.
        """
        if path != self._path:
            self._path, self._tried, self.problem = path, None, ""
        self._since_poll += elapsed
        if self._since_poll < _POLL_SECONDS:
            return None
        stamp, seen, self._since_poll = stamp_of(path), self._seen, 0.0
        self._seen = stamp
        if stamp != seen or stamp in (loaded, self._tried) or loaded == ():  # () is a pipe
            return None
        self._tried, self.problem = stamp, ""
        try:
            return library.load(path, overrides)
        except SceneError as error:
            self.problem = str(error).replace(f"{path}: ", f"{path.name}: ")
            return None
