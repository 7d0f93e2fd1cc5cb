"""Round buttons with drawn icons, for people who read nothing."""

import functools
import itertools
import math

import numpy as np
import pygame

from render import overdraw
from render.theme import Rgb
from sim.arrays import Floats, Point

_Line = list[Point]
_PEN = 0.062
"""Icons are lines on a button of radius 1, with y downwards. A closed line is filled."""


def _arc(x: float, y: float, radius: float, first: float, last: float) -> _Line:
    angles = np.radians(np.linspace(first, last, 13)).tolist()
    return [(x + radius * math.cos(angle), y + radius * math.sin(angle)) for angle in angles]


def _closed(*points: Point) -> _Line:
    return [*points, points[0]]


def _disc(x: float, y: float, radius: float) -> _Line:
    return _closed(*_arc(x, y, radius, 0, 332))


def _bar(x: float, half: float) -> _Line:
    return _closed((x - half, -0.31), (x + half, -0.31), (x + half, 0.31), (x - half, 0.31))


_UNDO: list[_Line] = [
    [(-0.42, -0.18), *_arc(0.14, 0.12, 0.3, -90, 90), (-0.14, 0.42)],
    [(-0.2, -0.42), (-0.44, -0.18), (-0.2, 0.06)],
]
LINES: dict[str, list[_Line]] = {
    "play": [_closed((-0.22, -0.36), (0.4, 0), (-0.22, 0.36))],
    "pause": [_bar(-0.17, 0.05), _bar(0.17, 0.05)],
    "step": [_closed((-0.3, -0.3), (0.12, 0), (-0.3, 0.3)), _bar(0.32, 0.015)],
    "slow": [  # a tortoise
        _closed(*_arc(-0.1, 0.1, 0.38, 180, 360)),
        _disc(0.5, -0.06, 0.07),
        [(-0.6, 0.14), (0.3, 0.12), (0.48, -0.04)],
        *([(x, 0.14), (x, 0.32)] for x in (-0.32, 0.12)),
    ],
    "shake": [  # a pendulum that stands up between two zigzags
        [(0, 0.46), (0, -0.2)],
        _disc(0, -0.36, 0.11),
        [(-0.13, 0.46), (0.13, 0.46)],
        *([(s * (0.36 + 0.16 * (n % 2)), 0.18 * n - 0.3) for n in range(5)] for s in (-1, 1)),
    ],
    "access": [  # the wheelchair of the international symbol
        _disc(-0.14, -0.5, 0.06),
        [(-0.13, -0.3), (-0.09, 0.12), (0.27, 0.12), (0.42, 0.46), (0.54, 0.42)],
        [(-0.11, -0.13), (0.2, -0.13)],
        _arc(-0.14, 0.23, 0.35, 20, 232),
    ],
    "low_reach": [
        [(0, -0.48), (0, 0.16)],
        [(-0.27, -0.09), (0, 0.18), (0.27, -0.09)],
        [(-0.44, 0.45), (0.44, 0.45)],
    ],
    "large_text": [
        [(-0.62, 0.38), (-0.43, -0.06), (-0.24, 0.38)],
        [(-0.53, 0.26), (-0.33, 0.26)],
        [(-0.02, 0.38), (0.3, -0.44), (0.62, 0.38)],
        [(0.1, 0.13), (0.5, 0.13)],
    ],
    "high_contrast": [_arc(0, 0, 0.47, 90, 270), _closed(*_arc(0, 0, 0.47, -90, 90))],
    "stick": [
        _disc(0, -0.02, 0.12),
        [(0, 0), (0, 0.46)],
        _closed((-0.42, 0.5), (0.42, 0.5), (0.42, 0.6), (-0.42, 0.6)),
        [(-0.22, -0.42), (0, -0.64), (0.22, -0.42)],
    ],
    "previous": [[(0.14, -0.38), (-0.24, 0), (0.14, 0.38)]],
    "next": [[(-0.14, -0.38), (0.24, 0), (-0.14, 0.38)]],
    "reset": [
        _arc(0, 0, 0.42, -150, 0),
        _arc(0, 0, 0.42, 0, 155),
        [(-0.42, -0.46), (-0.38, -0.18), (-0.1, -0.2)],
    ],
    "scenes": [
        _closed((x, y), (x + 0.2, y), (x + 0.2, y + 0.2), (x, y + 0.2))
        for x in (-0.34, 0.14)
        for y in (-0.34, 0.14)
    ],
    "about": [[*_arc(0, -0.2, 0.24, -170, 50), (0, 0.1), (0, 0.18)], _disc(0, 0.43, 0.02)],
    "lab": [
        [(-0.42, -0.42), (-0.42, 0.4), (0.44, 0.4)],
        [(-0.22, 0.14), (0, -0.2), (0.18, 0.04), (0.42, -0.32)],
    ],
    "language": [
        *(_arc(0, 0, 0.5, first, first + 180) for first in (0, 180)),
        *([(side * 0.42 * x, y) for x, y in _arc(0, 0, 0.5, -90, 90)] for side in (-1, 1)),
        [(-0.5, 0), (0.5, 0)],
    ],
    "close": [[(-0.3, -0.3), (0.3, 0.3)], [(-0.3, 0.3), (0.3, -0.3)]],
    "more": [_disc(x, 0, 0.04) for x in (-0.38, 0, 0.38)],
    "down": [_closed((-0.4, -0.18), (0.4, -0.18), (0, 0.28))],
    "enlarge": [
        *([(s * 0.06, -s * 0.38), (s * 0.38, -s * 0.38), (s * 0.38, -s * 0.06)] for s in (-1, 1)),
        [(-0.36, 0.36), (0.36, -0.36)],
    ],
    "shrink": [
        [(s * 0.12, -s * 0.46), (s * 0.12, -s * 0.12), (s * 0.46, -s * 0.12)] for s in (-1, 1)
    ],
    "fit": [
        [(x * 0.4, y * 0.16), (x * 0.4, y * 0.4), (x * 0.16, y * 0.4)]
        for x in (-1, 1)
        for y in (-1, 1)
    ],
    "undo": _UNDO,
    "bin": [
        [(-0.42, -0.3), (0.42, -0.3)],
        [(-0.14, -0.3), (-0.11, -0.48), (0.11, -0.48), (0.14, -0.3)],
        [(-0.33, -0.3), (-0.27, 0.47), (0.27, 0.47), (0.33, -0.3)],
        [(-0.1, -0.05), (-0.09, 0.23)],
        [(0.1, -0.05), (0.09, 0.23)],
    ],
    "edit": [
        [(-0.4, 0.4), (-0.34, 0.1), (0.2, -0.44), (0.44, -0.2), (-0.1, 0.34), (-0.39, 0.4)],
        [(0.06, -0.29), (0.29, -0.06)],
    ],
    "show": [
        [(-0.1, 0.1), *_arc(0, -0.42, 0.1, 180, 360), (0.1, -0.1), (0.42, 0), (0.36, 0.5)],
        [(-0.1, 0.1), (-0.3, -0.04), (-0.44, 0.06), (-0.08, 0.5), (0.36, 0.5)],
    ],
    "replay": [
        [(-0.5, -0.38), (0.5, -0.38), (0.5, 0.38), (-0.5, 0.38), (-0.5, -0.37)],
        _closed((-0.1, -0.14), (0.15, 0), (-0.1, 0.14)),
    ],
    "save": [
        [(0, -0.46), (0, 0.14)],
        [(-0.24, -0.08), (0, 0.16), (0.24, -0.08)],
        [(-0.42, 0.2), (-0.42, 0.42), (0.42, 0.42), (0.42, 0.2)],
    ],
}


def corner_place(area: pygame.Rect, unit: float) -> tuple[Point, float]:
    """The centre and radius that the builder's play button shares with the way back to it."""
    return (area.right - 96 * unit, area.bottom - 116 * unit), 58 * unit


def draw_button(
    surface: pygame.Surface,
    icon: str,
    centre: Point,
    radius: float,
    inks: tuple[Rgb, Rgb, Rgb],
    opacity: float = 1.0,
) -> None:
    """`inks` are the colours of the face, the rim and the icon."""
    image = _button(icon, max(round(radius), 2), inks)
    area = image.get_rect(center=(round(centre[0]), round(centre[1])))
    overdraw.blit(surface, image, area, round(255 * min(max(opacity, 0), 1)))


@functools.lru_cache(maxsize=128)
def _button(icon: str, radius: int, inks: tuple[Rgb, Rgb, Rgb]) -> pygame.Surface:
    steps = np.arange(-radius - 1, radius + 2) / radius
    x, y = steps[:, None], steps[None, :]
    depth = (1 - np.hypot(x, y)) * radius
    distance = functools.reduce(np.minimum, (_distance(line, x, y) for line in LINES[icon]))
    face, rim, ink = np.array(inks, np.float64)
    colors = rim + (depth - max(0.05 * radius, 1) + 0.5).clip(0, 1)[..., None] * (face - rim)
    colors += ((_PEN - distance) * radius + 0.5).clip(0, 1)[..., None] * (ink - colors)
    image = pygame.Surface(depth.shape, pygame.SRCALPHA)
    pygame.surfarray.pixels3d(image)[...] = colors.round()
    pygame.surfarray.pixels_alpha(image)[...] = 255 * (depth + 0.5).clip(0, 1)
    return image


def _distance(line: _Line, x: Floats, y: Floats) -> Floats:
    squared = np.full((x.size, y.size), np.inf)
    inside = np.full(squared.shape, line[0] == line[-1])
    for (x0, y0), (x1, y1) in itertools.pairwise(line):
        dx, dy, px, py = x1 - x0, y1 - y0, x - x0, y - y0
        along = ((px * dx + py * dy) / (dx * dx + dy * dy)).clip(0, 1)
        squared = np.minimum(squared, (px - along * dx) ** 2 + (py - along * dy) ** 2)
        inside &= dx * py >= dy * px  # filled shapes are convex, and run clockwise
    return np.where(inside, 0.0, np.sqrt(squared))
