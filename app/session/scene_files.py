"""Keeps the playlist in step with the files: dropped ones, saved ones and the user's folder."""

from pathlib import Path

from app.live.hud import Hud
from app.session.playlist import Playlist
from app.session.reloading import Reloader
from scenes.format.document import SceneError, stamp_of


class SceneFiles:
    """Its methods that return an index want that scene of the playlist shown."""

    def __init__(self, playlist: Playlist, hud: Hud) -> None:
        self._playlist, self._hud, self._reloader = playlist, hud, Reloader()
        self.awaited: Path | None = None
        """A dropped file that was broken. It is watched until it loads."""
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
        current = self._playlist.current
        path, stamp = (self.awaited, None) if self.awaited else (current.path, current.stamp)
        overrides = () if self.awaited else current.overrides
        scene = self._reloader.changed(path, stamp, elapsed, overrides)
        self._hud.problem = self._reloader.problem
        if not scene:
            return None
        self._hud.notify("notice.reloaded")
        return self._playlist.put(scene)

    def _report(self, problems: list[str]) -> None:
        if problems:
            self._hud.notify("notice.left_out", reason=problems[0].splitlines()[0])
