"""Keeps the playlist in step with the files: dropped ones, saved ones and the user's folder."""

from pathlib import Path

from app.live.hud import Hud
from app.session.playlist import Playlist
from scenes import library
from scenes.format.document import SceneError, stamp_of

_POLL_SECONDS = 0.08


class SceneFiles:
    """Its methods that return an index want that scene of the playlist shown."""

    def __init__(self, playlist: Playlist, hud: Hud) -> None:
        self._playlist, self._hud = playlist, hud
        self.awaited: Path | None = None
        """A dropped file that was broken. It is watched until it loads."""
        self._watched: Path | None = None
        self._tried: object = None
        self._seen: object = None
        self._since_poll = 0.0
        self._report(playlist.problems)

    def open(self, path: Path) -> int | None:
        try:
            dropped = Playlist.of_file_or_folder(path)
        except SceneError as error:
            self._hud.notify("notice.not_opened", reason=str(error).splitlines()[0])
            self.awaited = path if stamp_of(path) and ".toml" in path.name.lower() else None
            return None
        self._report(dropped.problems)
        return min([self._playlist.put(scene) for scene in dropped.scenes])

    def look_for_own_scenes(self) -> None:
        self._report(self._playlist.look_for_own_scenes())

    def follow(self, elapsed: float) -> int | None:
        """An editor may empty or remove a file as it saves, so a change must last for a poll."""
        current = self._playlist.current
        path, loaded = (self.awaited, None) if self.awaited else (current.path, current.stamp)
        if path != self._watched:
            self._watched, self._tried, self._hud.problem = path, None, ""
        self._since_poll += elapsed
        if self._since_poll < _POLL_SECONDS:
            return None
        stamp, seen, self._since_poll = stamp_of(path), self._seen, 0.0
        self._seen = stamp
        if stamp != seen or stamp in (loaded, self._tried) or loaded == ():  # () is a pipe
            return None
        self._tried, self._hud.problem = stamp, ""
        try:
            scene = library.load(path, () if self.awaited else current.overrides)
        except SceneError as error:
            self._hud.problem = str(error).replace(f"{path}: ", f"{path.name}: ")
            return None
        self._hud.notify("notice.reloaded")
        return self._playlist.put(scene)

    def _report(self, problems: list[str]) -> None:
        if problems:
            self._hud.notify("notice.left_out", reason=problems[0].splitlines()[0])
