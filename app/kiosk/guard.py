"""Runs the kiosk's frames, and replaces the kiosk when a scene fails or the exhibit is edited."""

import contextlib
import traceback
from collections.abc import Callable, Sequence

import pygame

from app.capture.dissolve import Dissolve
from app.kiosk.chimes import Chimes
from app.kiosk.exhibit import Exhibit
from app.kiosk.kiosk import Kiosk
from app.kiosk.supervision.failures import Failures
from app.kiosk.usage.watcher import Watcher
from app.session.playlist import Playlist
from app.shell.memory import MemoryTrimmer
from scenes.scene import Scene

Tell = Callable[[str, object], None]
Renewal = Callable[[], tuple[Exhibit, Sequence[str]]]
_MOST_FAILURES_RUNNING = 10


class Guard:
    def __init__(
        self, exhibit: Exhibit, languages: Sequence[str], tell: Tell, first: int, failures: Failures
    ) -> None:
        self._tell, self._failed, self._next = tell, failures, first
        self._scene: int | None = None
        self._failures = 0
        self._trimmer = MemoryTrimmer()
        self.kiosk: Kiosk | None = None
        self._renewal: Renewal | None = None
        self._dissolve: Dissolve | None = None
        self._take(exhibit, languages)

    def renew(self, renewal: Renewal) -> None:
        """It is asked for the new exhibit and its languages when the tour next begins a scene."""
        self._renewal = renewal

    def frame(
        self,
        events: Sequence[pygame.Event],
        density: float,
        elapsed: float,
        surface: pygame.Surface,
        is_kept: bool = False,
    ) -> None:
        """Raises only if frame after frame fails, when a new process is the better cure.

        `is_kept` says that `surface` is as the last call left it.
        """
        try:
            if self._renewal and not self.kiosk:  # the edit may be the cure of what failed
                self._change_exhibit(self._renewal, surface)
            kiosk = self.kiosk = self.kiosk or self._new_kiosk(surface.size)
            for event in events:
                kiosk.handle(event, density)
            self._watcher.see_events(events)
            tour = kiosk.tour
            kiosk.update(elapsed, surface.size)
            self._watcher.update(elapsed)
            if self._renewal and kiosk.tour and kiosk.tour is not tour:
                kiosk = self._change_exhibit(self._renewal, surface)
            if kiosk.tour and kiosk.session.playback.paused:
                raise OverflowError("the motion overflows from its start")
            kiosk.draw(surface, is_kept and not self._dissolve)
            self._fade(elapsed, surface)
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

    def use_spare_time(self, spent: float) -> None:
        """After a frame that took `spent` seconds. A failure here is not the open scene's."""
        if kiosk := self.kiosk:
            try:
                kiosk.use_spare_time(spent)
            except Exception as error:
                self._tell("note", "".join(traceback.format_exception(error)))
                self._tell("warning", f"the gallery's pictures are not made beforehand: {error!r}")
                with contextlib.suppress(Exception):
                    kiosk.gallery_pictures.close()

    def close(self) -> None:
        kiosk, self.kiosk = self.kiosk, None
        if kiosk:
            kiosk.close()

    def _take(self, exhibit: Exhibit, languages: Sequence[str]) -> None:
        self._exhibit, self._languages = exhibit, languages
        self._chimes = Chimes(exhibit.number("volume")) if exhibit.values["sound"] else None
        if self._chimes and self._chimes.problem:
            self._tell("warning", f"playing without sound: {self._chimes.problem}")

    def _change_exhibit(self, renewal: Renewal, surface: pygame.Surface) -> Kiosk:
        """The tour goes on with the scene that it was about to show, or with that in its place."""
        place = self._next % len(self._exhibit.scenes) if self._scene is None else self._scene
        name, self._renewal = self._exhibit.scenes[place].name, None
        self.close()
        self._take(*renewal())
        same = [at for at, scene in enumerate(self._exhibit.scenes) if scene.name == name]
        self._next = min(same, key=lambda at: abs(at - place), default=place)
        self._failed, self._scene = Failures(), None
        self._tell("edited", "")
        self._tell("note", "showing the edited exhibit")
        self._dissolve = Dissolve(surface.size)
        self._dissolve.begin(surface)
        kiosk = self.kiosk = self._new_kiosk(surface.size)
        kiosk.update(0.0, surface.size)
        return kiosk

    def _fade(self, elapsed: float, surface: pygame.Surface) -> None:
        """Over all of the picture, since an edit can change every colour."""
        if self._dissolve:
            self._dissolve.draw(surface)
            self._dissolve.update(elapsed)
            if self._dissolve.is_over:
                self._dissolve = None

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

        kiosk = Kiosk(self._exhibit, playlist, self._languages, size, announce)
        self._watcher = Watcher(kiosk, self._exhibit, self._tell)
        return kiosk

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
