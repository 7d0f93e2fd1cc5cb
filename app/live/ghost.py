"""A pale copy of a pendulum."""

import numpy as np

from render.raster.canvas import Canvas
from render.theme import Theme, linear
from render.world.camera import Camera
from render.world.painter import Sizes
from sim.arrays import Floats, Ints, places, spread
from sim.core.skeleton import Links, Skeleton

_MOST_RINGS = 8


def draw_ghost(
    canvas: Canvas,
    camera: Camera,
    theme: Theme,
    skeleton: Skeleton,
    motion: Floats,
    sizes: Sizes,
    unit: float,
) -> None:
    """`motion` is that of the pivot and the masses."""
    if not np.isfinite(motion).all():
        return
    joints, ink = camera.project(skeleton.joints(places(motion))), linear(theme.text)
    if len(linked := linked_masses(skeleton)):
        hinges = joints[skeleton.parents[linked]]
        canvas.strokes(hinges, joints[linked + 1], max(0.5 * sizes.rod, 0.6), ink, 0.3)
    for mass in spread(_MOST_RINGS, len(skeleton.parents)):
        canvas.rings(joints[mass + 1], sizes.bobs[mass] or sizes.bar, max(2 * unit, 1), ink, 0.55)


def linked_masses(skeleton: Skeleton) -> Ints:
    """Those that hang from something, as a cart does not; counted from 0."""
    ends = [part.joints[:, 1] - 1 for part in skeleton.all(Links)]
    return np.intersect1d(
        np.concatenate([np.zeros(0, np.int64), *ends]), np.arange(len(skeleton.parents))
    )
