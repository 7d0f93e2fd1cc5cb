"""The ruler and the protractor, in pixels."""

import numpy as np

from render.raster.canvas import Canvas
from render.theme import Theme, linear
from render.ticks import fixed, ticks
from render.world.cues import draw_handle
from sim.arrays import Floats, direction


def draw_ruler(
    canvas: Canvas, theme: Theme, ends: Floats, metres: float, unit: float
) -> list[tuple[str, Floats]]:
    """Returns its numbers, each with a place."""
    way, color = ends[1] - ends[0], linear(theme.quiet_text)
    pixels = float(np.linalg.norm(way))
    canvas.strokes(ends[0], ends[1], max(unit, 0.6), color)
    for end in ends:
        draw_handle(canvas, theme, end, unit, active=True)
    if not 30 * unit < pixels < 1e5:
        return []
    across = way[::-1] * np.array([-1, 1]) / pixels * unit
    numbered = ticks(0, metres, max(min(pixels / (75 * unit), 200), 2))
    step = numbered[1][0] if len(numbered) > 1 else metres
    for spacing, length in ((step / 5, 8), (step, 16)):
        feet = ends[0] + np.arange(0, metres, spacing)[:, None] / metres * way
        canvas.strokes(feet, feet + length * across, max(0.8 * unit, 0.5), color)
    return [(label, ends[0] + value / metres * way + 38 * across) for value, label in numbered]


def draw_protractor(
    canvas: Canvas, theme: Theme, centre: Floats, radius: float, unit: float
) -> list[tuple[str, Floats]]:
    """Marked from straight down, counter-clockwise. Returns its numbers, each with a place."""
    degrees, color = np.arange(-175, 181, 5), linear(theme.quiet_text)
    ways = direction(np.radians(degrees)) * np.array([1, -1])
    lengths = np.where(degrees % 30 == 0, 18, np.where(degrees % 10 == 0, 11, 6))[:, None] * unit
    canvas.rings(centre, radius, max(1.4 * unit, 1), color)
    canvas.strokes(
        centre + (radius - lengths) * ways, centre + radius * ways, max(0.8 * unit, 0.5), color
    )
    return [
        (
            f"{fixed(angle, 0)}°",
            centre + (radius + np.maximum(np.array([38, 24]) * unit, [24, 14])) * way,
        )
        for angle, way in zip(degrees.tolist(), ways, strict=True)
        if angle % 30 == 0
    ]
