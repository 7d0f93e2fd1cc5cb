"""What a thumbnail shows: a scene's motion, or the plot, map or game that the scene is about."""

import functools
import time
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable
from dataclasses import replace

import numpy as np
import pygame

from app.game.finger import BEAT_TICKS
from app.game.kinds.registry import round_of
from app.game.round import Pen
from app.lab.context import LabContext
from app.lab.lab import Lab, LabSetup
from app.live.playback import Playback
from app.live.scene import LiveScene
from app.maps.job import MapJob, scale_for
from assets.catalogue import Catalogue
from render.plot import Look, Plot
from render.raster.canvas import Canvas, new_surface
from render.theme import Theme, flat, linear
from render.ui.chart.strokes import segments
from render.world.camera import Camera
from scenes.scene import Scene
from sim.analysis.chaos_map import ChaosMap, Patch, plane_of
from sim.arrays import Floats
from sim.core.figure import Bounds

_SECONDS = 8.4
"""Long enough for trails to grow."""
_LONGEST = 4 * _SECONDS
_STRIDE = 30
"""In ticks."""
_CROWD_MASSES = 8000
_BOLDNESS = 3.4
"""Lines and weights are as thick as in a picture this many times larger."""
_ENOUGH_DOTS, _LONGEST_WAIT = 1500, 30.0
"""An unfinished plot is pictured when it has so many dots, or after so many seconds."""
_MOST_SWEPT, _MOST_MAP_PIXELS = 128, 90_000


class Subject(ABC):
    @property
    def is_waiting(self) -> bool:
        """Whether all that is left to do is being done in the background."""
        return False

    @property
    @abstractmethod
    def is_ready(self) -> bool: ...

    def work(self) -> None:  # noqa: B027 (a map has none)
        """For a millisecond or so."""

    def frame(self, canvas: Canvas, area: pygame.FRect, theme: Theme) -> None:  # noqa: B027
        """Called once before `draw`, to choose the view. That can take as long as drawing."""

    @abstractmethod
    def draw(self, canvas: Canvas, area: pygame.FRect, theme: Theme) -> None:
        """`area` is the part of the card that nothing will cover."""

    def close(self) -> None:  # noqa: B027 (few have any)
        """Stop any background work."""


def needs_threads(scene: Scene) -> bool:
    return _kind_of(scene) in (_Map, _Graph)


def subject_of(scene: Scene, size: tuple[int, int], words: Catalogue, theme: Theme) -> Subject:
    if (kind := _kind_of(scene)) is _Map:
        return _Map(scene, size)
    if kind is _Graph:
        return _Graph(scene, words, theme)
    return _Game(scene) if kind is _Game else _Motion(scene)


def _kind_of(scene: Scene) -> type[Subject]:
    if scene.challenges:
        return _Game
    if "map" in scene.instruments:
        return _Map
    return _Graph if scene.plots or (scene.sweep and scene.sweep.open) else _Motion


def _filling(
    area: pygame.FRect, box: Bounds, canvas: Canvas, theme: Theme, draw: Callable[[Camera], object]
) -> Camera:
    """What can be seen of `box` then fills `area`. A trial picture shows what that is."""
    trial = new_surface((max(round(area.width), 1), max(round(area.height), 1)))
    camera = Camera.fitting(box, trial.get_frect())
    draw(camera)
    canvas.backdrop(None)
    canvas.finish(trial, flat(theme, has_glow=False))
    gaps = np.abs(pygame.surfarray.array3d(trial) - np.array(theme.ground, np.int16))
    is_marked = np.maximum(np.maximum(gaps[..., 0], gaps[..., 1]), gaps[..., 2]) > 40
    if is_marked.any():
        x, y = (np.flatnonzero(is_marked.any(axis=axis))[[0, -1]] + (-2, 3) for axis in (1, 0))
        box = Bounds.around(np.array([camera.to_metres(each) for each in zip(x, y, strict=True)]))
    return Camera.fitting(box, area)


class _Motion(Subject):
    """A long exposure, framed by where the pendulums went."""

    def __init__(self, scene: Scene) -> None:
        entries = tuple(
            replace(each, trail=max(each.trail, _SECONDS))
            if each.trail and each.model.copies <= 3
            else each
            for each in scene.entries
        )
        self._live = LiveScene(replace(scene, entries=entries), _CROWD_MASSES)
        self._live.has_large_weights = sum(model.equations.count for model in scene.models) <= 6
        self._end = min(max(scene.tour.start or 0, _SECONDS), _LONGEST)
        self._corners: deque[Floats] = deque(maxlen=round(300 * _SECONDS / _STRIDE))
        self._looked_at = self._live.simulation.tick

    def work(self) -> None:
        simulation = self._live.simulation
        self._live.work(self._looked_at + _STRIDE - simulation.tick)
        if simulation.tick >= self._looked_at + _STRIDE:
            self._looked_at = simulation.tick
            if simulation.time > self._end - _SECONDS:
                self._corners.append(self._corners_now())

    @property
    def is_ready(self) -> bool:
        """Copies are given more time, until they have parted."""
        if (seconds := self._live.simulation.time) < self._end:
            return False
        return seconds > _LONGEST or all(
            len(figure.points) == 1
            or np.ptp(figure.points[:, -1], axis=0).max() > 0.8 * figure.skeleton.reach
            for figure in self._live.figures()
        )

    def frame(self, canvas: Canvas, area: pygame.FRect, theme: Theme) -> None:
        live, picture = self._live, _BOLDNESS * min(area.size)
        box = Bounds.around(np.vstack([self._corners_now(), *self._corners]))
        box = box.padded(0.075 * max(box.width, box.height, live.scene.models[0].span))
        if live.space:  # its floor and its stand may run off the card
            self._camera = Camera.fitting(box, area).with_orbit(live.space.orbit)
        else:
            box |= Bounds.around(live.outline())
            self._camera = _filling(
                area, box, canvas, theme, lambda each: live.draw(canvas, each, theme, picture)
            )

    def draw(self, canvas: Canvas, area: pygame.FRect, theme: Theme) -> None:
        self._live.draw(canvas, self._camera, theme, _BOLDNESS * min(area.size))

    def _corners_now(self) -> Floats:
        live = self._live
        seen = Camera(0, 0, 1, live.space.orbit if live.space else None).to_plane
        points = np.vstack([seen(each.points).reshape(-1, 2) for each in live.figures()])
        return np.array([points.min(axis=0), points.max(axis=0)])


class _Game(Subject):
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

    def frame(self, canvas: Canvas, area: pygame.FRect, theme: Theme) -> None:
        draw = functools.partial(self._draw, canvas, area, theme)
        self._camera = _filling(area, self._round.frame, canvas, theme, draw)

    def draw(self, canvas: Canvas, area: pygame.FRect, theme: Theme) -> None:
        self._draw(canvas, area, theme, self._camera)

    def _draw(self, canvas: Canvas, area: pygame.FRect, theme: Theme, camera: Camera) -> None:
        self._round.draw(Pen(canvas, camera, theme, 0.8 * _BOLDNESS * min(area.size)))

    def close(self) -> None:
        self._round.close()


class _Map(Subject):
    def __init__(self, scene: Scene, size: tuple[int, int]) -> None:
        model, share = scene.models[0], min((_MOST_MAP_PIXELS / (size[0] * size[1])) ** 0.5, 1)
        self._size, own = size, (round(share * size[0]), round(share * size[1]))
        self._job = MapJob(ChaosMap(model, own, plane_of(model).seconds, Patch.of(model)))

    @property
    def is_waiting(self) -> bool:
        return True

    @property
    def is_ready(self) -> bool:
        return self._job.progress == 1

    def draw(self, canvas: Canvas, area: pygame.FRect, theme: Theme) -> None:
        finished, image = self._job.map, new_surface(self._job.map.size)
        scale_for(finished, theme).paint(finished.times, image)
        canvas.underlay(pygame.transform.smoothscale(image, self._size), (0, 0))

    def close(self) -> None:
        self._job.cancel()


class _Graph(Subject):
    """The scene's sweep or its first plot, worked out by a lab of its own, with bare axes."""

    def __init__(self, scene: Scene, words: Catalogue, theme: Theme) -> None:
        bare = replace(scene.bare(), plots=scene.plots[:1])
        if scene.sweep and scene.sweep.open:
            sweep = replace(scene.sweep, count=min(scene.sweep.count, _MOST_SWEPT))
            bare = replace(bare, plots=(), sweep=sweep)
        self._live = LiveScene(bare, _CROWD_MASSES)
        self._lab = Lab(LabContext(self._live, Playback(False), words, theme), LabSetup())
        self._lab.update(0)
        needs_motion = bare.plots and bare.plots[0].kind != "section"
        self._end = 2.5 * _SECONDS if needs_motion else 0
        self._began = self._counted_at = time.monotonic()
        self._has_enough = False

    @property
    def is_waiting(self) -> bool:
        return self._live.simulation.time >= self._end

    @property
    def is_ready(self) -> bool:
        return self.is_waiting and (self._has_enough or not self._lab.is_working)

    def work(self) -> None:
        if not self.is_waiting:
            self._live.work(3 * _STRIDE)
            return
        self._lab.update(1)
        if (now := time.monotonic()) > self._counted_at + 0.25:
            self._counted_at, scene = now, self._live.scene
            # Only a drive's section is one orbit, which looks whole long before it is finished.
            is_one_orbit = bool(scene.plots and scene.models[0].strobe_frequency)
            if (is_late := now > self._began + _LONGEST_WAIT) or is_one_orbit:
                curves = [curve for plot in self._lab.plots() for curve in plot.curves]
                dots = sum(len(curve.points) for curve in curves if curve.is_data)
                self._has_enough = dots > (0 if is_late else _ENOUGH_DOTS)

    def draw(self, canvas: Canvas, area: pygame.FRect, theme: Theme) -> None:
        pen, frame = max(min(area.size) / 150, 0.6), area.inflate(-0.08 * area.height, 0)
        axes = np.array([frame.topleft, frame.bottomleft, frame.bottomright])
        canvas.polyline(axes, pen, linear(theme.text))
        for plot in self._lab.plots()[:1]:
            _draw_curves(canvas, plot, frame.inflate(-8 * pen, -8 * pen), pen)

    def close(self) -> None:
        self._lab.close()


def _draw_curves(canvas: Canvas, plot: Plot, frame: pygame.FRect, pen: float) -> None:
    def pixels(points: Floats) -> Floats:
        shares = np.stack([plot.x.share(points[:, 0]), 1 - plot.y.share(points[:, 1])], axis=1)
        found: Floats = shares.clip(0, 1) * frame.size + frame.topleft
        return found

    for curve in (each for each in plot.curves if each.is_data):
        if curve.look is Look.DOTS:
            dots = pixels(curve.points[np.isfinite(curve.points).all(axis=1)])
            canvas.discs(
                dots,
                pen * (2.2 if len(dots) < 300 else 1 if len(dots) < 3000 else 0.7),
                curve.color,
            )
        else:
            starts, ends = map(pixels, segments(curve.points, plot.x, plot.y))
            canvas.strokes(starts, ends, 1.2 * pen, curve.color)
