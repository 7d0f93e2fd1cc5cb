"""Runs the kiosk's frames, and carries on with another scene when one of them fails."""

import contextlib
import traceback
from collections.abc import Callable, Iterable, Sequence

import pygame

from app.kiosk.chimes import Chimes
from app.kiosk.exhibit import Exhibit
from app.kiosk.kiosk import Kiosk
from app.kiosk.supervision.failures import Failures
from app.session.playlist import Playlist
from app.shell.memory import MemoryTrimmer
from scenes.scene import Scene

Tell = Callable[[str, object], None]
_MOST_FAILURES_RUNNING = 10


class Guard:
    def __init__(
        self, exhibit: Exhibit, languages: Sequence[str], tell: Tell, first: int, failures: Failures
    ) -> None:
        self._exhibit, self._languages, self._tell = exhibit, languages, tell
        self._failed, self._next = failures, first
        self._scene: int | None = None
        self._failures = 0
        self._trimmer = MemoryTrimmer()
        self.kiosk: Kiosk | None = None
        self._chimes = Chimes(exhibit.number("volume")) if exhibit.values["sound"] else None
        if self._chimes and self._chimes.problem:
            tell("warning", f"playing without sound: {self._chimes.problem}")

    def frame(
        self,
        events: Iterable[pygame.Event],
        density: float,
        elapsed: float,
        surface: pygame.Surface,
    ) -> None:
        """Raises only if frame after frame fails, when a new process is the better cure."""
        try:
            kiosk = self.kiosk = self.kiosk or self._new_kiosk(surface.size)
            for event in events:
                kiosk.handle(event, density)
            kiosk.update(elapsed, surface.size)
            if kiosk.tour and kiosk.session.playback.paused:
                raise OverflowError("the motion overflows from its start")
            kiosk.draw(surface)
            if self._chimes:
                self._chimes.update(elapsed, kiosk.session.running)
                self._chimes.announce(list(kiosk.session.sounds))
                kiosk.session.sounds.clear()
            if error := kiosk.session.records.failure():
                self._tell("warning", f"today's best is not saved: {error}")
            self._trimmer.update(kiosk.session)
            self._failures = 0
        except Exception as error:
            self._fail(error)

    def close(self) -> None:
        kiosk, self.kiosk = self.kiosk, None
        if kiosk:
            kiosk.close()

    def _new_kiosk(self, size: tuple[int, int]) -> Kiosk:
        """If every scene is out, all get another chance."""
        scenes = self._exhibit.scenes
        places = [i for i in range(len(scenes)) if not self._failed.is_out(i)] or range(len(scenes))
        first = next((at for at, place in enumerate(places) if place >= self._next), 0)
        playlist = Playlist([scenes[place] for place in places], first)

        def announce(scene: Scene) -> None:
            if self._scene is not None and self._scene != places[playlist.index]:
                self._failed.clear(self._scene)
                self._tell("passed", "")
            self._scene = places[playlist.index]
            self._tell("scene", f"{self._scene} {scene.name}")

        return Kiosk(self._exhibit, playlist, self._languages, size, announce)

    def _fail(self, error: Exception) -> None:
        self._failures += 1
        if self._failures > _MOST_FAILURES_RUNNING:
            raise error
        self._tell("note", "".join(traceback.format_exception(error)))
        self._tell("failed", repr(error))
        if self._scene is not None:
            self._failed.fail(self._scene)
            self._next, self._scene = self._scene + 1, None
        with contextlib.suppress(Exception):
            self.close()
