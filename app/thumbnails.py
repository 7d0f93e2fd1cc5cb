"""Pictures of scenes in mid-swing, made a few milliseconds at a time."""

import time

import numpy as np
import pygame

from app.stage import Stage
from render.camera import Camera
from render.canvas import Canvas, new_surface
from render.theme import Theme
from scenes.scene import Scene
from sim.figure import Bounds
from sim.stride import NonFiniteError

_SECONDS = 8.4
"""Long enough for trails to grow."""
_PATIENCE = 0.6
"""Seconds of work, after which a costly scene is pictured as far as it has got."""


class Thumbnails:
    def __init__(self, scenes: list[Scene]) -> None:
        self._scenes = scenes
        self._canvas = Canvas()
        self._style: tuple[tuple[int, int], Theme] | None = None
        self._images: dict[int, pygame.Surface] = {}
        self._running: tuple[int, Stage] | None = None
        self._spent = 0.0

    def get(self, index: int) -> pygame.Surface | None:
        return self._images.get(index)

    def work(self, wanted: list[int], size: tuple[int, int], theme: Theme, seconds: float) -> None:
        if self._style != (size, theme):
            self._style, self._images = (size, theme), {}
        deadline = time.perf_counter() + seconds
        for index in wanted:
            while index not in self._images:
                if time.perf_counter() > deadline:
                    return
                if stage := self._rehearse(index):
                    self._images[index] = self._picture(stage, size, theme)

    def _rehearse(self, index: int) -> Stage | None:
        """Do one slice of a scene's run. Returns the stage once it has run far enough."""
        if not self._running or self._running[0] != index:
            self._running, self._spent = (index, Stage(self._scenes[index])), 0.0
        stage, began = self._running[1], time.perf_counter()
        try:
            stage.work(min(10 + stage.simulation.tick, 100))
        except NonFiniteError:
            self._spent = _PATIENCE
        self._spent += time.perf_counter() - began
        if self._spent < _PATIENCE and not _is_ready(stage):
            return None
        self._running = None
        return stage

    def _picture(self, stage: Stage, size: tuple[int, int], theme: Theme) -> pygame.Surface:
        image = new_surface(size)
        area = image.get_frect().inflate(-0.1 * min(size), -0.1 * min(size))
        stage.draw(
            self._canvas,
            Camera.fitting(Bounds.around(stage.outline()), area),
            theme,
            1.6 * min(size),
        )
        self._canvas.finish(image, theme)
        return image


def _is_ready(stage: Stage) -> bool:
    """Copies are given more time, until they have parted."""
    if stage.simulation.time < _SECONDS:
        return False
    return stage.simulation.time > 4 * _SECONDS or all(
        len(figure.points) == 1
        or np.ptp(figure.points[:, -1], axis=0).max() > 0.7 * figure.skeleton.reach
        for figure in stage.figures()
    )
