"""From the x and y of a tracked point to its angle about an unknown pivot."""

import math
from typing import NamedTuple

import numpy as np
from scipy.optimize import least_squares

from sim.arrays import Floats, spread


class Arc(NamedTuple):
    centre: Floats
    radius: float
    relative_sd: float
    """The share by which the radius, and so every angle, may be wrong."""
    scatter: float
    """How far the points are from it, over their spread along it."""


def arc_of(points: Floats) -> Arc | None:
    """None unless the points, shaped (point, 2), clearly lie on a circle."""
    middle, size = points.mean(axis=0), float(np.sqrt(points.var(axis=0).sum())) or 1.0
    own = (points[spread(3000, len(points))] - middle) / size
    across, along = np.linalg.eigh(own.T @ own)[1].T
    u, v = own @ along, own @ across
    # Noise shrinks the algebraic circle through a short arc, but does not bias a parabola.
    bend, slope, height = np.linalg.lstsq(np.column_stack([u * u, u, u**0]), v)[0]
    guesses = [np.linalg.lstsq(np.column_stack([2 * own, u**0]), (own**2).sum(axis=1))[0][:2]]
    if abs(bend) > 1e-4:
        guesses.append(across * (height + 0.5 / bend) - along * slope / (2 * bend))

    def misses(centre: Floats) -> Floats:
        distances = np.hypot(*(own - centre).T)
        return np.asarray(distances - distances.mean())

    found = min(
        (least_squares(misses, each, max_nfev=50) for each in guesses), key=lambda r: r.cost
    )
    scatter = 1.5 * float(np.median(np.abs(found.fun - np.median(found.fun))))
    is_on = np.abs(found.fun - np.median(found.fun)) <= 4 * scatter + 1e-9
    own = own[is_on]
    found = least_squares(misses, found.x, max_nfev=50)
    radius = float(np.hypot(*(own - found.x).T).mean())
    weakest = np.linalg.svd(np.asarray(found.jac), compute_uv=False)[-1]
    # A camera that is not square on, or a swing that is not flat, bends the arc a little too.
    relative_sd = math.hypot(3 * scatter / max(weakest, 1e-150) / radius, 0.03)
    if relative_sd > 0.3 or scatter > 0.15 or radius > 300:
        return None
    return Arc(middle + size * found.x, size * radius, relative_sd, scatter)


def angles_of(vectors: Floats) -> Floats:
    """Unwrapped, and counter-clockwise from the −y axis."""
    return np.unwrap(np.arctan2(vectors[:, 0], -vectors[:, 1]))


def along_line(points: Floats) -> tuple[Floats, bool]:
    """Each point's place on the line that fits them best, and whether that is nearer upright."""
    centred = points - points.mean(axis=0)
    line = np.linalg.eigh(centred.T @ centred)[1][:, 1]
    is_upright = abs(line[1]) > abs(line[0])
    return centred @ line * np.sign(line[int(is_upright)]), bool(is_upright)
