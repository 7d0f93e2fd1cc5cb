"""The ruler and the protractor, in pixels."""

import numpy as np

from render.raster.canvas import Canvas
from render.theme import Theme, linear
from render.ticks import fixed, ticks
from render.world.cues import FACING, draw_handle
from render.world.repeats import repeatable
from sim.arrays import Floats, direction

_DEGREES = np.arange(-175, 181, 5)
_WAYS = direction(np.radians(_DEGREES))


def draw_ruler(
    canvas: Canvas, theme: Theme, ends: Floats, metres: float, unit: float
) -> list[tuple[str, Floats]]:
    """Returns its numbers, each with a place. `ends` may carry their nearness."""
    first, last = ends[:, 2] if ends.shape[1] == 3 else (1, 1)
    ends = ends[:, :2]

    def along(distances: Floats) -> Floats:
        """Equal steps look shorter towards the far end."""
        shares = distances[:, None] / metres
        places: Floats = ends[0] + shares * first / (last + shares * (first - last)) * way
        return places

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
        feet = along(np.arange(0, metres, spacing))
        canvas.strokes(feet, feet + length * across, max(0.8 * unit, 0.5), color)
    return [(label, along(np.array([value]))[0] + 38 * across) for value, label in numbered]


def draw_protractor(
    canvas: Canvas, theme: Theme, centre: Floats, radius: float, unit: float, plane: Floats = FACING
) -> list[tuple[str, Floats]]:
    """Marked from straight down, counter-clockwise. Returns its numbers, each with a place."""
    ways = _WAYS @ plane
    _draw_dial(canvas, theme, centre, radius, unit, ways)
    # Seen at a slant, the numbers would run into each other.
    squeeze = abs(np.linalg.det(plane))
    shown = _DEGREES % (30 if squeeze > 0.6 else 90 if squeeze > 0.25 else 180) == 0
    places = centre + (radius + np.maximum(np.array([38, 24]) * unit, [24, 14])) * ways[shown]
    return [
        (f"{fixed(angle, 0)}°", place)
        for angle, place in zip(_DEGREES[shown].tolist(), places, strict=True)
    ]


@repeatable
def _draw_dial(
    canvas: Canvas, theme: Theme, centre: Floats, radius: float, unit: float, ways: Floats
) -> None:
    color = linear(theme.quiet_text)
    lengths = np.where(_DEGREES % 30 == 0, 18, np.where(_DEGREES % 10 == 0, 11, 6))[:, None] * unit
    if np.array_equal(ways, _WAYS @ FACING):
        canvas.rings(centre, radius, max(1.4 * unit, 1), color)
    else:
        canvas.polyline(centre + radius * np.vstack([ways, ways[0]]), max(0.7 * unit, 0.5), color)
    canvas.strokes(
        centre + (radius - lengths) * ways, centre + radius * ways, max(0.8 * unit, 0.5), color
    )
