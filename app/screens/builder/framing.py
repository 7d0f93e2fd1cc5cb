"""Keeps a draft in view, moving the camera only when it must."""

import math

import numpy as np

from app.drafts.draft import Draft
from render.world.camera import Camera, Viewport
from sim.core.figure import Bounds

_GLIDE = 7.0
"""How fast the camera moves, in 1/s."""
_ELBOW_ROOM = 150
"""In units: what every mass needs about it, for its handles and for pulling out another."""


class DraftFraming:
    def __init__(self, camera: Camera) -> None:
        self.camera = self._goal = camera
        self._framed: tuple[Draft, Viewport] | None = None

    def fit(self) -> None:
        self._framed = None

    def update(
        self, elapsed: float, draft: Draft, room: Viewport, unit: float, resized: bool
    ) -> None:
        if self._framed != (draft, room):
            fitted = _fitted(draft, room)
            if (
                not self._framed
                or self._framed[1].whole != room.whole
                or fitted.scale > 1.35 * self._goal.scale
                or not _shows(self._goal, draft, room, unit)
            ):
                self._goal = fitted
            self._framed = (draft, room)
        fraction = 1.0 if resized else -math.expm1(-_GLIDE * elapsed)
        self.camera = self.camera.towards(self._goal, fraction)


def _fitted(draft: Draft, room: Viewport) -> Camera:
    link = max(draft.pendulums[index].usual_length for index in draft.editable)
    box = Bounds.around(draft.points)
    box = box.padded(max(0.75 * link, 0.24 * max(box.width, box.height)))
    box |= Bounds(box.left, min(box.bottom, box.top - 3.1 * link), box.right, box.top)
    return room.fit(box.rounded(np.array([box.left + box.right, box.bottom + box.top]) / 2))


def _shows(camera: Camera, draft: Draft, room: Viewport, unit: float) -> bool:
    margin, pixels = _ELBOW_ROOM * unit, camera.to_pixels(draft.points)
    inner = room.whole.inflate(-2 * margin, -2 * margin)
    words = room.taken[0].inflate(margin, margin)
    return all(inner.collidepoint(p) and not words.collidepoint(p) for p in pixels.tolist())
