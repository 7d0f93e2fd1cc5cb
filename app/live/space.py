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
        return cls(Floor((x, y, 0.0), radius, 1.1 * reach), orbit)

    def around(self, model: Model, outline: Floats) -> Floats:
        """Points around all that `outline` sweeps out about the pivot's vertical, and the floor."""
        points = as_xyz(outline)
        if model.equations.dimensions == 3:
            radii = np.abs(outline[::3, 0] - model.pivot[0])[:, None, None]
            axis = np.column_stack(np.broadcast_arrays(model.pivot[0], outline[::3, 1], 0))
            points = (axis[:, None] + radii * CIRCLE[:-1:4]).reshape(-1, 3)
        dial = self.floor.centre + self.floor.radius * CIRCLE[::4]
        return np.concatenate([points, self.floor.under(points), dial])


def _reach_of(model: Model) -> Floats:
    """Two corners of the box that its start lets it fill, with room below and beside."""
    box, (x, y) = model.envelope(model.start()[None]), model.pivot.tolist()
    bob = bob_room(model.skeleton)
    side = max(x - box.left, box.right - x, 0.3 * model.span) + 1.3 * bob
    return np.array([[x - side, min(box.bottom, y - model.span) - _CLEARANCE * bob], [x + side, y]])
