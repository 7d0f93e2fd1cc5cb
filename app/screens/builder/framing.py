"""Keeps a draft in view, moving the camera only when it must, or when the user zooms."""

import math
from dataclasses import replace

import numpy as np

from app.drafts.draft import Draft, LinkId
from render.world.camera import Camera, Viewport
from sim.arrays import Point, as_point
from sim.core.figure import Bounds

_GLIDE = 7.0
"""How fast the camera moves, in 1/s."""
_ELBOW_ROOM = 150
"""In units: what every mass needs about it, for its handles and for pulling out another."""
_WIDEST, _CLOSEST = 0.3, 6.0
"""The limits of zoom, against the camera that shows the whole draft."""


class DraftFraming:
    def __init__(self, camera: Camera) -> None:
        self.camera = self._goal = self._fitted = camera
        self._framed: tuple[Draft, Viewport] | None = None
        self.is_zoomed = False
        """Whether the view is the user's choice."""

    def fit(self) -> None:
        self._framed, self.is_zoomed = None, False

    def can_zoom(self, factor: float) -> bool:
        return not math.isclose(self._scale_by(factor), self._goal.scale)

    def zoom(self, pixel: Point, factor: float) -> None:
        """Keep what is under `pixel` there."""
        self._choose(self._goal.zoomed(pixel, self._scale_by(factor)))

    def zoom_on(self, place: Point, factor: float) -> None:
        """Closing in also brings `place`, which is in metres, towards the middle."""
        pixel = self._goal.to_pixels(np.array(place))
        self.zoom(as_point(pixel), factor)
        if self._framed and factor > 1:
            self._shift(*((self._framed[1].whole.center - pixel) * (1 - 1 / factor)).tolist())

    def carry(self, start: Point, end: Point, factor: float) -> None:
        """Bring what is at `start` to `end`. A view that nobody has zoomed stays where it is."""
        if factor != 1 or self.is_zoomed:
            self._goal = self.camera
            self.zoom(start, factor)
            self._shift(end[0] - start[0], end[1] - start[1])
            self.camera = self._goal

    def update(
        self,
        elapsed: float,
        draft: Draft,
        selected: LinkId,
        room: Viewport,
        unit: float,
        resized: bool,
    ) -> None:
        if self._framed != (draft, room):
            margin = min(_ELBOW_ROOM * unit, 0.17 * min(room.whole.size))
            self._fitted = _fitted(draft, room, margin)
            if self.is_zoomed:  # it lasts while the chosen mass is in sight
                mass = draft.pendulums[selected.pendulum].points[selected.link + 1]
                suits = room.whole.collidepoint(as_point(self._goal.to_pixels(mass)))
            else:
                is_small = self._fitted.scale > 1.25 * self._goal.scale
                suits = not is_small and _shows(self._goal, draft, room, margin)
            if not (suits and self._framed and self._framed[1].whole == room.whole):
                self._goal, self.is_zoomed = self._fitted, False
            self._framed = (draft, room)
        fraction = 1.0 if resized else -math.expm1(-_GLIDE * elapsed)
        self.camera = self.camera.towards(self._goal, fraction)

    def _scale_by(self, factor: float) -> float:
        now, fitted = self._goal.scale, self._fitted.scale
        return min(max(now * factor, min(_WIDEST * fitted, now)), max(_CLOSEST * fitted, now))

    def _shift(self, right: float, down: float) -> None:
        self._choose(replace(self._goal, x=self._goal.x + right, y=self._goal.y + down))

    def _choose(self, camera: Camera) -> None:
        """Some mass or pivot always stays in sight, so the build cannot be lost."""
        if not self._framed:
            return
        draft, room = self._framed
        pixels, seen = camera.to_pixels(draft.points), room.inner
        ways = pixels.clip(seen.topleft, seen.bottomright) - pixels
        right, down = ways[np.argmin(np.linalg.norm(ways, axis=1))].tolist()
        self._goal, self.is_zoomed = Camera(camera.x + right, camera.y + down, camera.scale), True


def _fitted(draft: Draft, room: Viewport, margin: float) -> Camera:
    """With `margin` pixels about every mass, and room to pull out a short pendulum's next link."""
    link = max(draft.pendulums[index].usual_length for index in draft.editable)
    box = Bounds.around(draft.points)
    beside = max(1.5 * link - box.width, 0) * np.sign(draft.points[-1, 0] - draft.points[0, 0])
    box |= Bounds(box.left + beside, box.top - link, box.right + beside, box.top)
    # The builder shows no hint and no status, so only the heading is in the way.
    whole, words = room.whole, room.taken[0]
    clear = (whole.clip(whole.move(words.width, 0)), whole.clip(whole.move(0, words.height)))
    room, padding = Viewport(whole, whole, (words,), clear), 0.2 * max(box.width, box.height)
    for _ in range(6):  # the margin in metres depends on the scale
        camera = room.fit(box.padded(padding).edge())
        padding = min(1.1 * margin / camera.scale, max(box.width, box.height))
    return camera


def _shows(camera: Camera, draft: Draft, room: Viewport, margin: float) -> bool:
    pixels = camera.to_pixels(draft.points)
    inner = room.whole.inflate(-2 * margin, -2 * margin)
    words = room.taken[0].inflate(margin, margin)
    return all(inner.collidepoint(p) and not words.collidepoint(p) for p in pixels.tolist())
