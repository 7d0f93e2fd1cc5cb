"""Pictures of scenes in mid-swing, made a few milliseconds at a time."""

import time

import pygame

from app.stage import Stage
from render.camera import Camera
from render.canvas import Canvas, new_surface
from render.theme import Theme
from scenes.scene import Scene
from sim.stride import NonFiniteError

_TICKS = 2570
"""About 8.6 s: long enough for trails to grow and for copies to part."""
_PATIENCE = 0.4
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
            stage.work(min(_TICKS - stage.simulation.tick, 10 + stage.simulation.tick, 100))
        except NonFiniteError:
            self._spent = _PATIENCE
        self._spent += time.perf_counter() - began
        if stage.simulation.tick < _TICKS and self._spent < _PATIENCE:
            return None
        self._running = None
        return stage

    def _picture(self, stage: Stage, size: tuple[int, int], theme: Theme) -> pygame.Surface:
        image = new_surface(size)
        area = image.get_frect().inflate(-0.1 * min(size), -0.1 * min(size))
        stage.draw(self._canvas, Camera.fitting(stage.bounds(), area), theme, 1.6 * min(size))
        self._canvas.finish(image, theme)
        return image
