"""A steady frame for a pendulum whose reach can only be found by running it ahead."""

import numpy as np

from render.world.figures import bob_room
from sim.arrays import Floats
from sim.core.figure import Bounds, Figure, Preview
from sim.core.model import Model
from sim.core.skeleton import Carts
from sim.tick import TICKS_PER_SECOND

_PREVIEW_TICKS = 3 * TICKS_PER_SECOND
_MEMORY = 8
"""How many previews the frame holds on to, if the motion can die away."""
_SLACK = 0.04
"""A frame that must grow takes this much more, so that it need not grow again at once."""
_LEAST_DRIFT = 0.3
"""In lengths of the pendulum, during one preview. A cart that goes farther is followed."""


class Forecast:
    """It lasts until the pendulum is next disturbed."""

    def __init__(self, model: Model, preview: Preview, figure: Figure, tick: int, alone: bool):
        """Only a pendulum that is `alone` in its scene is followed."""
        self._model, self._tick = model, tick
        weights = model.masses.gravitational + (not model.masses.total)
        self._weights = weights / weights.sum()
        self._way = np.zeros(2)
        """The way along which it is followed, if it is."""
        skeleton, is_flat = model.skeleton, model.equations.dimensions == 2
        if alone and is_flat and not skeleton.fixed and figure.curves is None:
            is_hung = any((part.joints == 0).any() for part in skeleton.parts)
            for carts in () if is_hung else skeleton.all(Carts):
                if _drifts(self._weights @ preview.points @ carts.ways[0], skeleton.reach):
                    self._way = carts.ways[0]
        self._boxes = [self._box_of(preview)]
        self._frame = self._boxes[0]

    @property
    def is_following(self) -> bool:
        return bool(self._way.any())

    def offset(self, figure: Figure) -> Floats:
        """How far the frame has gone with the centre of mass."""
        return self._offsets(figure.points[0, 1:])

    def box(self, figure: Figure, state: Floats, tick: int) -> Bounds:
        """Around the motion. `figure` and `state` show it at `tick`."""
        model, offset = self._model, self.offset(figure)
        if abs(tick - self._tick) >= _PREVIEW_TICKS and (preview := model.preview(state)):
            self._tick, box = tick, self._box_of(preview)
            self._boxes = (
                [*self._boxes[1 - _MEMORY :], box] if model.dissipates else [self._boxes[0] | box]
            )
        self._boxes[-1] |= Bounds.around(np.nan_to_num(figure.points[:, 1:, :2] - offset))
        needed = self._boxes[0]
        for box in self._boxes[1:]:
            needed |= box
        room, frame = bob_room(model.skeleton), self._frame
        if not frame.padded(0.3 * room).contains(needed):
            self._frame = frame | needed.padded(_SLACK * min(needed.width, needed.height))
        elif needed.width * needed.height < 0.6 * frame.width * frame.height:
            self._frame = needed
        frame = self._frame
        corners = np.array([[frame.left, frame.bottom], [frame.right, frame.top]]) + offset
        least = corners.mean(axis=0) + model.span * np.outer([-1, 1], [0.5, 0.25])
        return Bounds.around(np.vstack([corners, least]))

    def _offsets(self, points: Floats) -> Floats:
        offsets: Floats = np.multiply.outer(self._weights @ points[..., :2] @ self._way, self._way)
        return offsets

    def _box_of(self, preview: Preview) -> Bounds:
        box = Bounds.around(preview.corners - self._offsets(preview.points)[:, None])
        return box.padded(0.12 * self._model.span) if self.is_following else box


def _drifts(travel: Floats, length: float) -> bool:
    """Whether its last third lies wholly beyond its first, which a swing to and fro does not."""
    third = max(len(travel) // 3, 1)
    onward = (travel - travel[0]) * np.sign(travel[-1] - travel[0])
    is_steady = onward[-third:].min() >= onward[:third].max()
    return bool(is_steady and onward[-1] > _LEAST_DRIFT * length)
