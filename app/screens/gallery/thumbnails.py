"""Pictures of scenes in mid-swing, made a few milliseconds at a time."""

import time
from collections import defaultdict

import numpy as np
import pygame

from app.game.finger import BEAT_TICKS
from app.game.kinds.registry import round_of
from app.game.round import Pen
from app.live.scene import LiveScene
from app.maps.job import MapJob, scale_for
from render.raster.canvas import Canvas, new_surface
from render.theme import Theme
from render.world.camera import Camera
from scenes.scene import Scene
from sim.analysis.chaos_map import ChaosMap, Patch, plane_of
from sim.core.figure import Bounds
from sim.integrate.step_control import TooFastError

_SECONDS = 8.4
"""Long enough for trails to grow."""
_PATIENCE = 1.5
"""Seconds of work, after which a costly scene is pictured as far as it has got."""


_CROWD_MASSES = 8000


class Thumbnails:
    def __init__(self, scenes: list[Scene]) -> None:
        self._scenes = scenes
        self._canvas = Canvas()
        self._style: tuple[tuple[int, int], Theme] | None = None
        self._images: dict[int, pygame.Surface] = {}
        self._running: dict[int, _Swing | _Demonstration] = {}
        self._maps: dict[int, MapJob] = {}
        self._spent: defaultdict[int, float] = defaultdict(float)

    def get(self, index: int) -> pygame.Surface | None:
        return self._images.get(index)

    def work(self, wanted: list[int], size: tuple[int, int], theme: Theme, seconds: float) -> None:
        """Scenes take turns, so that a costly one does not hold up the others."""
        if self._style != (size, theme):
            self.close()
            self._style, self._images = (size, theme), {}
        mapped = [index for index in wanted if "map" in self._scenes[index].instruments]
        for index in mapped:
            if index not in self._images:
                self._work_on_map(index, size, theme)
        wanted = [index for index in wanted if index not in mapped]
        now = time.perf_counter()
        deadline = now + seconds
        while now < deadline and (missing := [i for i in wanted if i not in self._images]):
            index = min(missing, key=self._spent.__getitem__)
            if index not in self._running:
                scene = self._scenes[index]
                self._running[index] = (_Demonstration if scene.challenges else _Swing)(scene)
            try:
                self._running[index].work()
            except TooFastError:
                self._spent[index] = _PATIENCE
            began, now = now, time.perf_counter()
            self._spent[index] += now - began
            if self._spent[index] >= _PATIENCE or self._running[index].is_ready:
                self._images[index] = self._picture(self._running.pop(index), size, theme)
                del self._spent[index]

    def close(self) -> None:
        while self._maps:
            self._maps.popitem()[1].cancel()

    def _work_on_map(self, index: int, size: tuple[int, int], theme: Theme) -> None:
        if index not in self._maps:
            model = self._scenes[index].models[0]
            self._maps[index] = MapJob(
                ChaosMap(model, size, plane_of(model).seconds, Patch.of(model))
            )
        if self._maps[index].progress == 1:
            finished, self._images[index] = self._maps.pop(index).map, new_surface(size)
            scale_for(finished, theme).paint(finished.times, self._images[index])

    def _picture(
        self, subject: "_Swing | _Demonstration", size: tuple[int, int], theme: Theme
    ) -> pygame.Surface:
        image = new_surface(size)
        area = image.get_frect().inflate(-0.1 * min(size), -0.1 * min(size))
        subject.draw(self._canvas, area, theme, 1.6 * min(size))
        self._canvas.finish(image, theme)
        return image


class _Swing:
    def __init__(self, scene: Scene) -> None:
        self._live = LiveScene(scene, _CROWD_MASSES)

    def work(self) -> None:
        self._live.work(min(10 + self._live.simulation.tick, 100))

    @property
    def is_ready(self) -> bool:
        """Copies are given more time, until they have parted."""
        if (seconds := self._live.simulation.time) < _SECONDS:
            return False
        return seconds > 4 * _SECONDS or all(
            len(figure.points) == 1
            or np.ptp(figure.points[:, -1], axis=0).max() > 0.45 * figure.skeleton.reach
            for figure in self._live.figures()
        )

    def draw(self, canvas: Canvas, area: pygame.FRect, theme: Theme, picture: float) -> None:
        live = self._live
        orbit = live.space.orbit if live.space else None
        outline = orbit.project(live.outline())[:, :2] if orbit else live.outline()
        camera = Camera.fitting(Bounds.around(outline), area).with_orbit(orbit)
        live.draw(canvas, camera, theme, picture)


class _Demonstration:
    """A challenge's second level, which shows more than its first, part of the way through."""

    def __init__(self, scene: Scene) -> None:
        self._round = round_of(scene, scene.challenges[:2][-1])
        self._round.driver = self._round.demonstration()

    def work(self) -> None:
        self._round.live.work(BEAT_TICKS)

    @property
    def is_ready(self) -> bool:
        round_ = self._round
        is_under_way = len(round_.events) > 1 or round_.seconds > _SECONDS
        return round_.stars is not None or (is_under_way and not round_.lingers)

    def draw(self, canvas: Canvas, area: pygame.FRect, theme: Theme, picture: float) -> None:
        self._round.draw(Pen(canvas, Camera.fitting(self._round.frame, area), theme, picture))
