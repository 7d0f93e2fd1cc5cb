"""Where the floor and the eye go, for a scene that has three dimensions."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from render.world.figures import bob_room
from render.world.floor import CIRCLE, Floor
from render.world.orbit import Orbit
from scenes.format.vocabulary import AZIMUTH, ELEVATION
from scenes.scene import View
from sim.arrays import Floats, as_xyz
from sim.core.figure import Bounds
from sim.core.model import Model
from sim.core.skeleton import Brackets

_DISTANCE = 4.6
"""From the eye, in lengths of the pendulum."""
_CLEARANCE = 3.0
"""Under the lowest place that a mass can reach, in radii of a bob."""


@dataclass(frozen=True)
class Space:
    floor: Floor
    orbit: Orbit
    """As the scene begins."""

    @classmethod
    def of(cls, models: Sequence[Model], view: View | None) -> "Space | None":
        if all(model.equations.dimensions == 2 for model in models):
            return None
        swept = np.concatenate([_reach_of(model) for model in models])
        box, reach = Bounds.around(swept), max(model.skeleton.reach for model in models)
        x, y, radius = (box.left + box.right) / 2, box.bottom, box.width / 2
        height = max(float(model.pivot[1]) for model in models) - y
        azimuth, elevation = (
            given if view and (given := getattr(view, each.key)) is not None else each.default
            for each in (AZIMUTH, ELEVATION)
        )
        assert isinstance(azimuth, int | float)
        assert isinstance(elevation, int | float)
        distance = _DISTANCE * max(radius, reach, 0.6 * height)
        orbit = Orbit((x, y + 0.6 * height, 0.0), distance, azimuth, elevation)
        return cls(Floor((x, y, 0.0), radius, min(1.12 * radius, 1.25 * reach)), orbit)

    def around(self, model: Model, box: Bounds, headroom: float) -> Floats:
        """Points around the floor, the stand, and all that the model's `box` sweeps out about the
        vertical through its pivot. `headroom` is kept above that, in metres."""
        floor, pivot, bob = self.floor, as_xyz(model.pivot), bob_room(model.skeleton)
        points = as_xyz(box.padded(1.3 * bob).rounded(model.pivot))
        if model.equations.dimensions == 3:
            x, y, _ = (points[::3] - pivot).T
            rings = pivot + np.multiply.outer(x, CIRCLE[:-1:4])
            rings[..., 1] += y[:, None]
            points = rings.reshape(-1, 3)
        dial = floor.centre + floor.radius * CIRCLE[::4]
        outline = [points, floor.under(points), dial, pivot + np.array([[0, headroom, 0]])]
        if model.skeleton.all(Brackets):
            outline.append(floor.arch(pivot + np.array([0, bob, 0]))[::3])
        return np.concatenate(outline)


def _reach_of(model: Model) -> Floats:
    """Two corners of the box that its start lets it fill, with room below and beside."""
    box, (x, y) = model.envelope(model.start()[None]), model.pivot.tolist()
    bob = bob_room(model.skeleton)
    side = max(x - box.left, box.right - x)
    # One that starts almost at rest is waiting to be thrown.
    side = (side if side > 0.25 * model.span else 0.8 * model.span) + 1.3 * bob
    return np.array([[x - side, min(box.bottom, y - model.span) - _CLEARANCE * bob], [x + side, y]])
