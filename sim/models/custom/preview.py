"""The room that a custom model takes in its next few swings, found by running it ahead."""

import math
from typing import TYPE_CHECKING

import numpy as np

from sim.arrays import Floats, places
from sim.core.figure import Preview
from sim.core.skeleton import Discs
from sim.integrate.stride import previewed
from sim.models.custom.curves import Curves

if TYPE_CHECKING:
    from sim.models.custom.model import Custom

_FARTHEST = 1e12


def preview_of(model: "Custom", wires: Curves, state: Floats) -> Preview:
    ahead = previewed(model, state[None], 0.15 / model.typical_rate(), 200)
    states, skeleton = np.concatenate([state[None], ahead[:, 0]]), model.skeleton
    joints = np.nan_to_num(places(model.equations.motion(states)))
    joints = joints.clip(-_FARTHEST, _FARTHEST)
    extents = np.append(0, skeleton.extents)
    for centre, rim in (pair for part in skeleton.all(Discs) for pair in part.joints):
        extents[centre] = max(extents[centre], math.dist(joints[0, centre], joints[0, rim]))
    first = int(not any((part.joints == 0).any() for part in skeleton.parts))
    corners = _corners(joints[:, first:], extents[first:, None])
    if wires.places:
        curves = wires.sampled(model.symbols(states[::8]))
        curves = np.where(np.isfinite(curves), curves, joints[::8, None, -1:])
        others = _corners(curves.reshape(len(curves), -1, curves.shape[-1]), 0.0)
        corners[::8, 0] = np.minimum(corners[::8, 0], others[:, 0])
        corners[::8, 1] = np.maximum(corners[::8, 1], others[:, 1])
    corners += model.pivot + np.outer([-1, 1], np.abs(model.amplitude))
    joints[..., :2] += model.pivot
    return Preview(joints[:, 1:], corners)


def _corners(points: Floats, radii: Floats | float) -> Floats:
    """Of the box around each moment's `points`, which in three dimensions is seen from any side."""
    if points.shape[-1] == 2:
        return np.stack([(points - radii).min(axis=1), (points + radii).max(axis=1)], axis=1)
    side = np.stack([np.hypot(points[..., 0], points[..., 2]), points[..., 1]], axis=-1)
    corners = _corners(side, radii)
    corners[:, 0, 0] = -corners[:, 1, 0]
    return corners
