"""Notices when the file of the scene on show is saved."""

from pathlib import Path

from scenes import library
from scenes.document import SceneError
from scenes.scene import Scene

_POLL_SECONDS = 0.15


class Reloader:
    def __init__(self, scenes: list[Scene]) -> None:
        self._loaded = {scene.path: _stamp(scene.path) for scene in scenes}
        self._problems: dict[Path, str] = {}
        self._seen: object = None
        self._since_poll = 0.0

    def problem_with(self, path: Path) -> str:
        """Why the file, as it was last saved, does not load."""
        return self._problems.get(path, "")

    def changed(self, path: Path, elapsed: float) -> Scene | None:
        """An editor may empty or remove a file as it saves, so a change must last for a poll."""
        self._since_poll += elapsed
        if self._since_poll < _POLL_SECONDS:
            return None
        stamp, seen, self._since_poll = _stamp(path), self._seen, 0.0
        self._seen = stamp
        if stamp != seen or stamp == self._loaded.setdefault(path, stamp):
            return None
        self._loaded[path] = stamp
        self._problems.pop(path, None)
        try:
            return library.load(path)
        except SceneError as error:
            self._problems[path] = str(error)
            return None


def _stamp(path: Path) -> tuple[int, ...]:
    try:
        status = path.stat()
    except OSError:
        return ()
    return (status.st_mtime_ns, status.st_size, status.st_ino) if path.is_file() else ()
