"""The path of a string: straight from rim to rim of its pulleys, or hanging slack. In metres."""

import numpy as np

from sim.arrays import Floats


def tangents(starts: Floats, ends: Floats, offsets: Floats) -> tuple[Floats, Floats]:
    """The ends of lines that pass `offsets`, shaped (line, 2), to the left of these points."""
    ways = (ends - starts)[..., :2]
    lengths = np.linalg.norm(ways, axis=-1, keepdims=True).clip(1e-300)
    first, last, ways = offsets[:, :1], offsets[:, 1:], ways / lengths
    along = (first - last).clip(-lengths, lengths) / lengths
    normals = np.zeros_like(starts)
    normals[..., :2] = along * ways + np.sqrt(1 - along**2) * ways[..., ::-1] * (-1, 1)
    return starts + first * normals, ends + last * normals


def hanging(starts: Floats, ends: Floats, lengths: Floats, pieces: int) -> Floats:
    """Shaped (…, pieces + 1, axis): a catenary, or a straight line if that is no shorter.

    For a span w, a rise h and a length l, the catenary y = a·cosh(x/a) has z = w/2a where
    sinh(z)/z = √(l² − h²)/w. At the distance s along it from its lowest point, x = a·asinh(s/a)
    and y = √(a² + s²). Its middle is at s = h/(2·tanh z).
    """
    ways, shares = ends - starts, np.linspace(0, 1, pieces + 1)
    distances = np.linalg.norm(ways, axis=-1)
    is_slack = lengths > distances * (1 + 1e-6)
    lengths = np.where(is_slack, lengths, 2 * distances + 1)
    rise = ways[..., 1] / lengths
    span = np.sqrt(((distances / lengths) ** 2 - rise**2).clip(1e-14))
    ratio = (np.sqrt(1 - rise**2) / span).clip(1 + 1e-9)
    z = np.minimum(np.sqrt(6 * (ratio - 1)), 2 * np.log(2 * ratio))
    for _ in range(6):  # Newton's method on log(sinh(z)/z), from above
        z -= np.log(np.sinh(z) / (z * ratio)) / (1 / np.tanh(z) - 1 / z)
    a, s = (span / (2 * z))[..., None], (rise / (2 * np.tanh(z)))[..., None] + shares - 0.5
    x, y = np.arcsinh(s / a), np.hypot(a, s)
    across = np.where(is_slack[..., None], (x - x[..., :1]) / (x[..., -1:] - x[..., :1]), shares)
    points: Floats = starts[..., None, :] + across[..., None] * ways[..., None, :]
    sagged = starts[..., 1:2] + lengths[..., None] * (y - y[..., :1])
    points[..., 1] = np.where(is_slack[..., None], sagged, points[..., 1])
    return points
