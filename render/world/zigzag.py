"""The shape and tint of a spring."""

import numpy as np

from render.theme import Theme, linear
from sim.arrays import Floats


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


def tint(strain: Floats, theme: Theme) -> Floats:
    """Neutral at rest, warm under tension and cool under compression: (…, 3)."""
    amount = np.tanh(np.abs(strain) * 3.5)[..., None]
    loaded = np.where(strain[..., None] > 0, linear(theme.tension), linear(theme.compression))
    neutral = linear(theme.spring)
    color: Floats = neutral + amount * (loaded - neutral)
    return color
