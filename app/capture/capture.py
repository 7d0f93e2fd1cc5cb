"""What the window can keep: a picture, the plotted data, the present moment, or a clip."""

import functools
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

import pygame

from app.capture.clip import LONGEST_SECONDS, Clip
from app.capture.saving import Saver, outcome_of, png_of
from app.live.hud import Hud
from app.system.errors import UserError
from app.system.stopping import undisturbed
from app.system.tables import Table, csv_of, side_by_side
from app.system.terminal import say
from assets.catalogue import DEFAULT_LANGUAGE
from render import overdraw
from scenes import library
from scenes.format.document import SceneError
from scenes.saving import file_of
from scenes.scene import Scene
from sim.core.parameter import FaultsError


class Capture:
    def __init__(self, hud: Hud) -> None:
        self._hud = hud
        self.saver = Saver()
        self.wants_screenshot = False
        self.clip: Clip | None = None

    def export(self, tables: Sequence[Table], name: str) -> None:
        self._save(name, ".csv", lambda: csv_of(*side_by_side(tables)))

    def export_table(self, table: Table) -> None:
        self.export([table], table[0])

    def save_picture(self, picture: pygame.Surface, name: str) -> None:
        self._save(name, ".png", functools.partial(png_of, picture))

    def save_as(self, name: str, ending: str, contents: Callable[[], bytes]) -> None:
        """Under a name that the user chose. `contents` is called on another thread."""
        self._save(name, ending, contents, dated=False)

    def save_scene(self, make: Callable[[], Scene], name: str = "") -> None:
        """A `name` becomes its title too."""
        try:
            scene = make()
        except FaultsError as error:  # such as a spin faster than a file may start with
            fault = error.faults[0]
            reason = f"A scene file cannot start from this moment: {fault.key}: {fault.message}"
            self._hud.notify("notice.not_saved", reason=reason)
            return
        if scene.path.parent == library.BUNDLED:  # it belongs with the user's own now
            scene = replace(scene, group={}, order=Scene.LAST)
        if name:
            scene = replace(scene, title={DEFAULT_LANGUAGE: name})
        self._save(name or scene.name, ".toml", functools.partial(_contents_of, scene), not name)

    def toggle_clip(self, name: str, size: tuple[int, int]) -> None:
        if not self.clip:
            with undisturbed():  # a clip that nobody holds would never be stopped
                self.clip = Clip(self.saver.folder, name, size)
        elif self.clip.is_recording and self.clip.frames:
            self.clip.stop()

    def update(self, elapsed: float) -> Path | None:
        """Says how saves have ended. Returns a file that has just been written."""
        outcome = None
        if clip := self.clip:
            clip.seconds += elapsed * bool(clip.frames)
            if clip.is_recording and clip.seconds >= LONGEST_SECONDS:
                clip.stop()
            if clip.outcome.done():
                self.clip, outcome = None, outcome_of(clip.outcome)
        self._hud.recording = self.clip.seconds if self.clip and self.clip.is_recording else None
        if isinstance(outcome := outcome or self.saver.finished(), Path):
            self._hud.notify("notice.saved", path=outcome)
            return outcome
        if outcome:
            self._hud.notify("notice.not_saved", reason=outcome)
        return None

    def take(self, surface: pygame.Surface, name: str) -> None:
        """Called with each finished picture."""
        if self.wants_screenshot or self.clip:
            overdraw.settle(surface)
        if self.wants_screenshot:
            self.wants_screenshot = False
            self.save_picture(surface.copy(), name)
        if self.clip:
            self.clip.add(surface)

    def close(self) -> list[Path]:
        """Finish any files. With no window left to say where they are, the terminal is told."""
        clip, self.clip = self.clip, None
        if clip:
            clip.stop()
        self.saver.close()
        outcomes = [*iter(self.saver.finished, None), *([outcome_of(clip.outcome)] if clip else [])]
        for outcome in outcomes:
            say(f"saved {outcome}" if isinstance(outcome, Path) else f"not saved: {outcome}")
        return [outcome for outcome in outcomes if isinstance(outcome, Path)]

    def _save(
        self, name: str, ending: str, contents: Callable[[], bytes], dated: bool = True
    ) -> None:
        try:
            self.saver.save(name, ending, contents, dated)
        except UserError as error:
            self._hud.notify("notice.not_saved", reason=error)


def _contents_of(scene: Scene) -> bytes:
    try:
        return file_of(scene)
    except SceneError as error:
        raise UserError(f"It would not open again: {str(error).splitlines()[0]}") from None
