"""One scene as `record` shows it: on a clock that is never late, and with nobody playing."""

import math
import time
from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction
from typing import Protocol

import numpy as np
import pygame

from app.game.film import GameFilm
from app.input.pointers import Pointers
from app.live.hud import Hud
from app.live.playback import LONGEST_FRAME, Playback
from app.session.scene_view import SceneView, Setup
from assets.catalogue import Catalogue
from render.raster.canvas import Canvas
from render.raster.exposure import Exposure
from render.raster.fine_exposure import FineExposure
from render.theme import Theme
from scenes.format.instruments import INSTRUMENTS
from scenes.scene import Scene


class Film(Protocol):
    now: Fraction

    @property
    def scene(self) -> Scene:
        """The one that is showing."""

    def begin(self) -> None: ...

    def step_towards(self, then: Fraction) -> None:
        """Raises TooFastError."""

    def draw(self, surface: pygame.Surface) -> None: ...

    def close(self) -> None: ...


class SceneFilm:
    def __init__(
        self,
        scene: Scene,
        theme: Theme,
        words: Catalogue,
        size: tuple[int, int],
        exposure: float | None = None,
        is_poster: bool = False,
    ) -> None:
        """An `exposure` is the seconds for which the paths will be kept."""
        self.scene, self.now, self._is_poster = scene, Fraction(0), is_poster
        self._theme, self._area, self._canvas = theme, pygame.Rect((0, 0), size), Canvas()
        hud, playback, setup = (
            Hud(words, is_poster=is_poster),
            Playback.for_film(),
            Setup(is_film=True, is_poster=is_poster),
        )
        self._view: SceneView | GameFilm
        if scene.challenges and exposure is None:
            self._view = GameFilm(scene, playback, hud, words)
            return
        self._view = SceneView(scene, playback, hud, Pointers(), words, theme, self._area, setup)
        if exposure is not None:
            self._expose(self._view, exposure)

    def begin(self) -> None:
        """Lay it out, and finish any map or section."""
        self._update(0, resized=True)
        wait_while(lambda: self._view.is_working, lambda: self._update(0, resized=True))

    def step_towards(self, then: Fraction) -> None:
        step = min(then - self.now, Fraction(str(LONGEST_FRAME)))
        self._update(float(step), resized=False)
        self.now += step

    def draw(self, surface: pygame.Surface) -> None:
        self._view.draw(surface, self._canvas, self._theme, invitation=None)

    def close(self) -> None:
        self._view.close()
        if self._canvas.exposure:
            self._canvas.exposure.close()

    def _update(self, elapsed: float, resized: bool) -> None:
        self._view.update(elapsed, self._area, self._area.size, self._theme, resized)

    def _expose(self, view: SceneView, seconds: float) -> None:
        """The more line there will be, the fainter each part of it, so that it never fills up."""
        live, theme = view.live, self._theme
        view.framing.hold()
        live.show_trails, camera = False, view.framing.camera
        lines = sum(len(live.traced(index)) for index in range(len(live.shown)))
        share = float(np.clip(2.6 / math.sqrt(seconds * lines + 1e-9), 0.02, 1.2))
        exposure = self._new_exposure(view.area.size, theme.exposure * share)

        def trace() -> None:
            for index in range(len(live.shown)):
                path, colors = live.tip_path(index), live.trail_colors(index, theme)
                exposure.trace(index, camera.to_pixels(path), colors)
                if live.space:
                    below = camera.to_pixels(live.space.floor.under(path))
                    exposure.trace(~index, below, colors, share=0.12)

        live.watchers.append(trace)

    def _new_exposure(self, size: tuple[int, int], strength: float) -> Exposure | FineExposure:
        canvas, theme = self._canvas, self._theme
        if self._is_poster:
            canvas.exposure = FineExposure(size, strength)
            return canvas.exposure
        raster, own = canvas.raster_for(size, theme), theme.scene_pictures.get(self.scene.name)
        raster.show((own and own.backdrop) or theme.backdrop)  # showing it later would wipe it
        return Exposure(raster, strength)


def wait_while(is_working: Callable[[], bool], update: Callable[[], None]) -> None:
    """Plots are refreshed at every other update, so updates come in pairs: how long the work
    takes then changes no picture."""
    while is_working():
        time.sleep(0.05)
        update()
        update()


def for_film(scene: Scene, has_text: bool) -> Scene:
    """Without the instruments that need a pointer, or without any words and panels."""
    if has_text:
        return replace(
            scene, instruments=tuple(i for i in scene.instruments if INSTRUMENTS[i].is_filmed)
        )
    entries = tuple(replace(entry, label={}) for entry in scene.entries)
    levels = tuple(replace(level, caption={}) for level in scene.challenges)
    scene = replace(scene, entries=entries, challenges=levels)
    return replace(scene.bare(), title={}, caption={})
