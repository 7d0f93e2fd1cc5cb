"""The shape and tint of a spring."""

import numpy as np

from render.theme import Theme, linear
from sim.arrays import Floats, as_xyz


def coils_for(springs: int) -> int:
    """Fixed for a figure, and fewer when it has many springs to share the room."""
    return 11 if springs == 1 else 9 if springs <= 3 else 5 if springs <= 12 else 2


def corners(
    starts: Floats, ends: Floats, rest: Floats, width: float, leads: Floats, coils: int
) -> Floats:
    """Each spring's corners, shaped (…, corner, 2): a straight lead, the coils, another lead.

    `rest`, the half-`width` at rest and the `leads` are in the units of the points.
    """
    way = ends - starts
    length = np.hypot(way[..., 0], way[..., 1]) + 1e-9
    lead = np.minimum(leads / length, 0.35)[..., None]
    turns = (np.arange(2 * coils) + 0.5) / (2 * coils)
    inside = lead + (1 - 2 * lead) * np.concatenate([[0.0], turns, [1.0]])
    along = np.concatenate([np.zeros_like(lead), inside, np.ones_like(lead)], axis=-1)

    half_width = width * np.clip((rest / length) ** 0.6, 0.25, 1.3)
    sides = np.concatenate([[0, 0], np.resize([1, -1], 2 * coils), [0, 0]])
    across = way[..., ::-1] * [-1, 1] * (half_width / length)[..., None]
    points: Floats = (
        starts[..., None, :]
        + along[..., None] * way[..., None, :]
        + sides[:, None] * across[..., None, :]
    )
    return points


def helix(starts: Floats, ends: Floats, rest: Floats, width: float, coils: int) -> Floats:
    """As `corners`, for springs that are seen in perspective. All is in metres."""
    starts, way = as_xyz(starts), as_xyz(ends - starts)
    length = np.linalg.norm(way, axis=-1, keepdims=True) + 1e-12
    # Two unit vectors across the spring, which turn smoothly with it unless it points straight up.
    x, y, z = np.moveaxis(way / length, -1, 0)
    bend = 1 / np.maximum(1 - y, 1e-9)
    first = np.stack([1 - x * x * bend, x, -x * z * bend], axis=-1)[..., None, :]
    second = np.stack([-x * z * bend, z, 1 - z * z * bend], axis=-1)[..., None, :]
    turns = np.linspace(0, 1, 10 * coils + 1)[:, None]
    lead = np.minimum(np.minimum(2.4 * width, 0.25 * rest)[:, None] / length, 0.35)[..., None]
    radius = width * np.clip((rest[:, None] / length) ** 0.6, 0.25, 1.3)[..., None]
    radius = radius * np.minimum(3 * coils * np.minimum(turns, 1 - turns), 1)
    phase = 2 * np.pi * coils * turns
    wound = (lead + (1 - 2 * lead) * turns) * way[..., None, :]
    wound += radius * (np.cos(phase) * first + np.sin(phase) * second)
    straight = way[..., None, :]
    points: Floats = starts[..., None, :] + np.concatenate([0 * straight, wound, straight], axis=-2)
    return points


def tint(strain: Floats, theme: Theme) -> Floats:
    """Neutral at rest, warm under tension and cool under compression: (…, 3)."""
    amount = np.tanh(np.abs(strain) * 3.5)[..., None]
    loaded = np.where(strain[..., None] > 0, linear(theme.tension), linear(theme.compression))
    neutral = linear(theme.spring)
    color: Floats = neutral + amount * (loaded - neutral)
    return color
