"""A steady frame around what a pendulum does, found by running it ahead."""

from collections.abc import Iterator
from dataclasses import astuple
from typing import NamedTuple

import numpy as np

from app.live.lookahead import run_ahead
from render.world.figures import bob_room
from sim.arrays import Floats
from sim.core.figure import Bounds, Figure, Preview
from sim.core.skeleton import Carts
from sim.runtime.crowd import is_crowd
from sim.runtime.pendulum import Pendulum
from sim.tick import TICKS_PER_SECOND

_IN_HAND, _SOONEST, _LATEST = TICKS_PER_SECOND // 6, TICKS_PER_SECOND // 2, 3 * TICKS_PER_SECOND
"""Ticks from one preview to the next."""
_OVERDUE = TICKS_PER_SECOND // 4
"""Ticks. A preview that `work` has not finished by then is finished at once."""
_MEMORY = 8
"""How many previews the frame holds on to, if the motion can die away."""
_SLACK = 0.04
"""A frame that must grow takes this much more, so that it need not grow again at once."""
_WORTH_SAVING = 0.09
"""A side of the frame that comes within this share of the envelope goes all the way, and so
never has to move."""
_STRAYS = 0.06
"""The share of a crowd that may go beyond each side of the frame, into the window's margins."""
_LEAST_DRIFT = 0.3
"""In lengths of the pendulum, during one preview. A cart that goes farther is followed."""


class _Sighting(NamedTuple):
    box: Bounds
    energy: float


class Forecast:
    """It lasts until the pendulum is next disturbed."""

    def __init__(
        self, pendulum: Pendulum, preview: Preview | None, figure: Figure, alone: bool
    ) -> None:
        """`preview` is the model's own, if it offers one. Only a pendulum that is `alone` in its
        scene is followed."""
        model = self._model = pendulum.model
        self.has_envelope = preview is None
        """Whether its energy says how far it could go."""
        self._tick, self._lasts = pendulum.tick, _LATEST
        weights = model.masses.gravitational + (not model.masses.gravitational.sum())
        self._weights = weights / weights.sum()
        self._way = np.zeros(2)
        """The way along which it is followed, if it is."""
        skeleton, is_flat = model.skeleton, model.equations.dimensions == 2
        if preview and alone and is_flat and not skeleton.fixed and figure.curves is None:
            is_hung = any((part.joints == 0).any() for part in skeleton.parts)
            for carts in () if is_hung else skeleton.all(Carts):
                if _drifts(self._weights @ preview.points @ carts.ways[0], skeleton.reach):
                    self._way = carts.ways[0]
        self._seen = [next(filter(None, self._sighting(pendulum, preview)))]
        self._looking: Iterator[_Sighting | None] | None = None
        self._is_settled = False
        self._frame = None if self.has_envelope else self._seen[0].box

    @property
    def is_following(self) -> bool:
        return bool(self._way.any())

    def offset(self, figure: Figure) -> Floats:
        """How far the frame has gone with the centre of mass."""
        return self._offsets(figure.points[0, 1:])

    def box(self, pendulum: Pendulum, figure: Figure, envelope: Bounds | None = None) -> Bounds:
        """Around the motion. `figure` shows it now, and `envelope` is all that it could do."""
        model, offset = self._model, self.offset(figure)
        # Free motion that fills its envelope can have nothing new to show.
        is_full = envelope and self._frame and self._frame.padded(1e-6).contains(envelope)
        self._is_settled = bool(is_full and model.is_conservative and not model.is_driven)
        age = abs(pendulum.tick - self._tick)
        if age >= (_IN_HAND if pendulum.hands else self._lasts + _OVERDUE):
            while self._look_again(pendulum) and self._looking:
                pass
        points = np.nan_to_num(figure.points[:, 1:, :2] - offset)
        if is_crowd(model):
            points = np.quantile(points, [_STRAYS, 1 - _STRAYS], axis=0)
        needed = latest = self._seen[-1].box | Bounds.around(points)
        self._seen[-1] = self._seen[-1]._replace(box=latest)
        for sighting in self._seen[:-1]:
            needed |= sighting.box
        roomy = needed.padded(_SLACK * min(needed.width, needed.height))
        roomy = _within(_snapped(roomy, envelope), envelope) | latest if envelope else roomy
        frame = self._frame or roomy
        if not frame.padded(0.3 * bob_room(model.skeleton)).contains(needed):
            frame |= roomy
        elif roomy.width * roomy.height < 0.65 * frame.width * frame.height:
            frame = roomy
        self._frame = frame
        if envelope:  # only a pivot that is out of its place takes the motion beyond it
            return _within(frame, envelope) | latest
        corners = np.array([[frame.left, frame.bottom], [frame.right, frame.top]]) + offset
        least = corners.mean(axis=0) + model.span * np.outer([-1, 1], [0.5, 0.25])
        return Bounds.around(np.vstack([corners, least]))

    def work(self, pendulum: Pendulum) -> bool:
        """One slice of the next preview, if that is due. Says whether it was."""
        is_due = abs(pendulum.tick - self._tick) >= self._lasts
        return bool(is_due or self._looking) and self._look_again(pendulum)

    def _look_again(self, pendulum: Pendulum) -> bool:
        """By one slice. Says whether there was any need."""
        model = self._model
        if not self._looking:
            if self._is_settled and not pendulum.hands:
                return False
            self._looking = self._sighting(pendulum, model.preview(pendulum.states[0]))
        if new := next(self._looking):
            self._looking = None
            self._remember(new)
        return True

    def _remember(self, new: _Sighting) -> None:
        model, seen = self._model, self._seen
        if not model.is_driven:  # wild motion that has been calmed does not come back
            seen = [each for each in seen if each.energy - new.energy <= abs(model.energy_scale)]
        if len(seen) >= _MEMORY and not model.dissipates:
            seen[1] = seen[1]._replace(box=seen[0].box | seen[1].box)
        self._seen = [*seen[1 - _MEMORY :], new]

    def _sighting(self, pendulum: Pendulum, preview: Preview | None) -> Iterator[_Sighting | None]:
        """Before it, None after each slice of the work."""
        tick, energy = pendulum.tick, self._model.energy(pendulum.states[0]).total
        if preview:
            box = Bounds.around(preview.corners - self._offsets(preview.points)[:, None])
            box = box.padded(0.12 * self._model.span) if self.is_following else box
        else:
            ahead = run_ahead(pendulum)
            while not (found := next(ahead)):
                yield None
            box, self._lasts = found[0], min(max(found[1] // 2, _SOONEST), _LATEST)
        self._tick = tick
        yield _Sighting(box, float(np.nan_to_num(energy)))

    def _offsets(self, points: Floats) -> Floats:
        offsets: Floats = np.multiply.outer(self._weights @ points[..., :2] @ self._way, self._way)
        return offsets


def _snapped(box: Bounds, envelope: Bounds) -> Bounds:
    own, most = np.array(astuple(box)), np.array(astuple(envelope))
    is_near = np.abs(most - own) < _WORTH_SAVING * np.tile([envelope.width, envelope.height], 2)
    return Bounds(*np.where(is_near, most, own).tolist())


def _within(box: Bounds, envelope: Bounds) -> Bounds:
    low, high = np.reshape(astuple(envelope), (2, 2))
    return Bounds.around(np.reshape(astuple(box), (2, 2)).clip(low, high))


def _drifts(travel: Floats, length: float) -> bool:
    """Whether its last third lies wholly beyond its first, which a swing to and fro does not."""
    third = max(len(travel) // 3, 1)
    onward = (travel - travel[0]) * np.sign(travel[-1] - travel[0])
    is_steady = onward[-third:].min() >= onward[:third].max()
    return bool(is_steady and onward[-1] > _LEAST_DRIFT * length)
