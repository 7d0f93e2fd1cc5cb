"""Choose a magnet, let go, and only then see the map of where each start leads."""

import functools
import math
from typing import Self

import numpy as np
import pygame

from app.game.finger import BEAT, Driver, Finger, moving
from app.game.round import Event, Pen, Round
from app.maps.job import MapJob, scale_for
from render.raster.canvas import new_surface
from render.theme import Theme
from render.world import props
from render.world.figures import bob_room
from render.world.parts.fixtures import magnet_radius
from sim.analysis.basins import catcher_of
from sim.analysis.chaos_map import ChaosMap, Patch, plane_of
from sim.arrays import Floats, at_most
from sim.core.figure import Bounds
from sim.models.magnetic import Magnetic
from sim.runtime.commands import Stop

_MAP_PIXELS, _LARGEST_DISC = 560, 2200
"""A disc of more pixels than that, as on a poster, is enlarged as it is drawn."""
_DISC_ROWS = 32
_REVEAL_SECONDS = 1.2
_MAP_OPACITY = 0.62


class WhichMagnet(Round):
    score_unit = "metres"
    lingers = True

    def _set_up(self, previous: Self | None) -> None:
        assert isinstance(self.model, Magnetic)
        self._magnetic = self.model
        self._magnets = self.model.pivot + self.model.magnets
        self._radius = max(self.model.skeleton.reach, 1.05 * self.level.marks[2])
        self.guess: int | None = None
        self.start: Floats | None = None
        """Where it was let go."""
        self._held_at: Floats | None = None
        self._flight = 0.0
        self._map: MapJob | None = None
        if previous:
            self._map, previous._map = previous._map, None
        self._shown_for = 0.0
        self._hold(np.zeros(2))

    def _extent(self) -> Bounds:
        return Bounds.around(self.model.pivot).padded(1.03 * self._radius)

    @property
    def handle(self) -> Floats | None:
        if self.guess is None:
            return self._magnets
        return self.drawn_points[-1] if self.start is None and self._held_at is None else None

    def _show_how(self) -> Driver:
        """Straight out from the first magnet."""
        magnet, pivot = self._magnets[0], self.model.pivot
        way = (magnet - pivot) / (math.dist(magnet, pivot) or 1)
        outside = pivot + 1.05 * self.level.marks[0] * way
        return moving((0, magnet), (0.4, magnet), (1.4, outside), (1.9, outside))

    def _play(self, finger: Finger) -> None:
        if self.start is not None:
            self._flight += BEAT
            caught = catcher_of(self._magnetic, self.pendulum.states[0])
            if caught is not None or self._flight > plane_of(self.model).seconds:
                self.end(caught is not None and caught - 1 == self.guess)
        elif finger:
            self._press(np.array(finger))
        elif self._held_at is not None and self.stars_for(self.score):
            self.start, self._held_at = self.model.pivot + self._held_at, None
            self._hold(self.start - self.model.pivot, is_free=True)
        else:  # inside the first ring, the answer would be plain
            self._held_at, self.score = None, 0.0
            self._glide_to(np.zeros(2))

    def _press(self, finger: Floats) -> None:
        """A press on a magnet chooses it, and so does the nearest if none has been chosen."""
        gaps = np.linalg.norm(self._magnets - finger, axis=1)
        is_on_magnet = gaps.min() < 1.5 * magnet_radius(self.model.skeleton)
        if self._held_at is None and (self.guess is None or is_on_magnet):
            self.guess = int(gaps.argmin())
            self.events.append(Event("gain", self._magnets[self.guess]))
        self._held_at = at_most(finger - self.model.pivot, self._radius)
        self.score = math.hypot(*self._held_at)
        self._glide_to(self._held_at)

    def _glide_to(self, place: Floats) -> None:
        self._hold(place + 0.55 * (self.tip - self.model.pivot - place))

    def _hold(self, place: Floats, is_free: bool = False) -> None:
        """It is posed, not thrown, because the map is of starts from rest."""
        self.live.place(0, np.append(place / self.model.span, [0, 0]))
        if not is_free:
            self.live.send(Stop(self.live.simulation.tick, 0, "held"))

    @property
    def is_working(self) -> bool:
        return bool(self._map and self._map.progress < 1)

    def update(self, elapsed: float) -> None:
        if self.start is not None and not self._map:
            span = 2 * self._radius / self.model.span
            size, seconds = (_MAP_PIXELS, _MAP_PIXELS), plane_of(self.model).seconds
            self._map = MapJob(ChaosMap(self.model, size, seconds, Patch((0, 0), span, span)))
        is_shown = self.stars is not None and not self.is_working
        self._shown_for += elapsed * is_shown

    def close(self) -> None:
        if self._map:
            self._map.cancel()

    def draw(self, pen: Pen) -> None:
        canvas, camera, theme = pen.canvas, pen.camera, pen.theme
        centre, colors = camera.to_pixels(self.model.pivot), theme.magnet_colors(len(self._magnets))
        if self._map and self._shown_for:
            place = pygame.Rect(0, 0, side := max(round(2 * self._radius * camera.scale), 1), side)
            place.center = centre.round().tolist()
            image = _disc(self._map.map, side if side <= _LARGEST_DISC else _MAP_PIXELS, theme)
            image.set_alpha(round(255 * _MAP_OPACITY * min(self._shown_for / _REVEAL_SECONDS, 1)))
            canvas.underlay(image, place.topleft, place.size)
        radii = camera.scale * np.array(self.level.marks)
        props.draw_ranges(canvas, theme, centre, radii, self.stars_for(self.score), pen.unit)
        super().draw(pen)
        if self.guess is None:
            return
        color, bob = colors[self.guess], bob_room(self.model.skeleton) * camera.scale
        chosen, size = self._magnets[self.guess], magnet_radius(self.model.skeleton) * camera.scale
        props.draw_choice(canvas, theme, camera.to_pixels(chosen), 1.35 * size, color, pen.unit)
        canvas.balls(camera.to_pixels(self.drawn_points[-1]), bob, color)
        if self.start is not None:
            props.draw_choice(
                canvas, theme, camera.to_pixels(self.start), 0.8 * bob, color, pen.unit
            )


@functools.lru_cache(maxsize=1)
def _disc(chaos_map: ChaosMap, side: int, theme: Theme) -> pygame.Surface:
    image = new_surface(chaos_map.size)
    scale_for(chaos_map, theme).paint(chaos_map.times, image)
    disc = pygame.Surface((side, side), pygame.SRCALPHA)
    (small := pygame.Surface(image.size, pygame.SRCALPHA)).blit(image)
    pygame.transform.smoothscale(small, disc.size, disc)
    alpha, steps = pygame.surfarray.pixels_alpha(disc), np.arange(side) + (0.5 - side / 2)
    for top in range(0, side, _DISC_ROWS):  # only what is near the rim is worked out
        rows, across = alpha[:, top : top + _DISC_ROWS], steps[top : top + _DISC_ROWS]
        inner = math.sqrt(max((side / 2 - 1) ** 2 - (across**2).max(), 0))
        outer = math.sqrt(max((side / 2) ** 2 - (across**2).min(), 0))
        is_rim = (inner <= abs(steps)) & (abs(steps) <= outer)
        rows[abs(steps) < inner], rows[abs(steps) > outer] = 255, 0
        rows[is_rim] = 255 * (side / 2 - np.hypot(steps[is_rim, None], across)).clip(0, 1)
    return disc
