"""What the window can keep: a picture, the plotted data, the present moment, or a clip."""

import functools
from dataclasses import replace
from pathlib import Path

import pygame

from app.clip import LONGEST_SECONDS, Clip
from app.errors import UserError
from app.hud import Hud
from app.lab.lab import Lab
from app.lab.plots import everything
from app.saving import Saver, csv_of, png_of
from app.show import Show
from scenes import library
from scenes.scene import Scene
from scenes.writing import text_of
from sim.parameter import FaultsError


class Keeper:
    def __init__(self, hud: Hud) -> None:
        self._hud = hud
        self.saver = Saver()
        self.wants_screenshot = False
        self.clip: Clip | None = None

    def export(self, lab: Lab, name: str) -> None:
        """What the open plots show; with none open, every recorded quantity."""
        tables = lab.plotted() or [everything(lab.bench)]
        self.saver.save(name, ".csv", functools.partial(csv_of, tables))

    def save_moment(self, show: Show) -> None:
        try:
            self.save_scene(moment_of(show))
        except FaultsError as error:  # such as a spin faster than a file may start with
            self._hud.notify("notice.not_saved", reason=error)

    def save_scene(self, scene: Scene) -> None:
        if scene.path.parent == library.BUNDLED:  # it belongs with the user's own now
            scene = replace(scene, group={}, order=Scene.LAST)
        self.saver.save(scene.name, ".toml", lambda: text_of(scene).encode())

    def toggle_clip(self, name: str, size: tuple[int, int]) -> None:
        if not self.clip:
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
                self.clip = None
                error = clip.outcome.exception()
                outcome = error if isinstance(error, UserError) else clip.outcome.result()
        self._hud.recording = self.clip.seconds if self.clip and self.clip.is_recording else None
        if isinstance(outcome := outcome or self.saver.finished(), Path):
            self._hud.notify("notice.saved", path=outcome)
            return outcome
        if outcome:
            self._hud.notify("notice.not_saved", reason=outcome)
        return None

    def take(self, surface: pygame.Surface, name: str) -> None:
        """Called with each finished picture."""
        if self.wants_screenshot:
            self.wants_screenshot = False
            self.saver.save(name, ".png", functools.partial(png_of, surface.copy()))
        if self.clip:
            self.clip.add(surface)

    def close(self) -> None:
        """Finish any files."""
        if self.clip:
            self.clip.stop()
            self.clip.outcome.exception()
        self.saver.close()


def moment_of(show: Show) -> Scene:
    """A scene that starts where this one is now, with the same view and instruments open."""
    models = []
    for pendulum in show.stage.simulation.pendulums:
        model, state = pendulum.moment()
        models.append(model.changed(**{k: v.tolist() for k, v in model.described(state).items()}))
    scene = show.stage.scene.with_models(models)
    kept = [name for name in scene.instruments if name not in (*show.lab.offers, "builder")]
    instruments, plots = show.lab.on_show()
    return replace(scene, view=show.framing.view, instruments=(*kept, *instruments), plots=plots)
