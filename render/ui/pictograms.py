"""Icons in several colours, for the builder and the gallery. Each is a little SVG drawing.

Those that the round buttons have too are traced from theirs.
"""

import functools
import io
import itertools
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pygame

from render import overdraw
from render.theme import Rgb
from render.ui.icons import LINES
from sim.arrays import Floats, Point


class Inks(NamedTuple):
    line: Rgb
    weight: Rgb
    """Of a pendulum's weights and bars."""
    face: Rgb
    """What the icon lies on."""


def _line(path: str, width: float = 8, ink: str = "line", fill: str = "none") -> str:
    """Icons reach from -50 to 50, with y downwards. Inks are filled in when they are drawn."""
    fill = fill if fill == "none" else f"{{{fill}}}"
    return f'<path d="{path}" stroke="{{{ink}}}" stroke-width="{width}" fill="{fill}"/>'


def _disc(x: float, y: float, radius: float, ink: str = "line") -> str:
    return f'<circle cx="{x:.1f}" cy="{y:.1f}" r="{radius:.1f}" fill="{{{ink}}}"/>'


def _through(points: Floats) -> str:
    return "M" + " ".join(f"{x:.1f},{y:.1f}" for x, y in points.tolist())


def _traced(name: str, across: int = 1, down: int = 1) -> str:
    """A round button's icon. -1 mirrors it."""
    paths = ((_through(80 * np.array(line) * (across, down)), line) for line in LINES[name])
    return "".join(
        _line(path, fill="line" if line[0] == line[-1] else "none") for path, line in paths
    )


def _coil(start: Floats, end: Floats, width: float) -> str:
    way = end - start
    across = width * way[::-1] * (1, -1) / np.linalg.norm(way)
    along = np.array([0, 0.14, 0.21, 0.35, 0.49, 0.63, 0.7, 1])[:, None]
    return _through(start + along * way + np.array([0, 0, 1, -1, 1, -1, 0, 0])[:, None] * across)


def _cart(x: float, y: float, size: float) -> str:
    body = _line(f"M{x - size},{y}h{2 * size}v{-0.6 * size}h{-2 * size}z", 4, fill="line")
    wheels = (_disc(x + side * 0.62 * size, y + 0.48 * size, 0.3 * size) for side in (-1, 1))
    rail = _line(f"M{x - 1.6 * size},{y + 0.9 * size}h{3.2 * size}", 0.18 * size)
    return body + "".join(wheels) + rail


def pendulum(points: Floats, kinds: Sequence[str], has_cart: bool = False) -> str:
    """The drawing of links of these `kinds` between `points`, which are in metres."""
    points = points * (1, -1)
    points = points - (points.min(axis=0) + points.max(axis=0)) / 2
    points *= (25 if has_cart else 33) / np.abs(points).max()
    points += (6, 5) if has_cart else (0, 0)
    bob, (x, y) = 13 / len(kinds) ** 0.4, points[0].tolist()
    links, bobs = [], []
    for (start, end), kind in zip(itertools.pairwise(points), kinds, strict=True):
        straight = _through(np.array([start, end]))
        if kind == "bar":
            links.append(_line(straight, 15, "weight"))
            bobs.append(_disc(start[0], start[1], 3.5))
        else:
            links.append(_line(_coil(start, end, 9) if kind == "spring" else straight, 4))
            bobs.append(_disc(end[0], end[1], bob, "weight"))
    return "".join([_cart(x, y, 17) if has_cart else _line(f"M{x - 10},{y}h20", 7), *links, *bobs])


_UP_AND_DOWN = _line("M-9,-35 0,-44 9,-35M-9,35 0,44 9,35", 7)
_LENS = _line("M-36,-8a28,28 0 1 0 56,0a28,28 0 1 0 -56,0M14,14 36,36M-21,-8h26")
_WEIGHT = (
    _line("M-14,-5h28l8,26h-44z", 6, fill="line") + _disc(0, -15, 10) + _disc(0, -15, 4, "face")
)
ICONS = {
    **{name: _traced(name) for name in ("play", "undo", "fit", "save", "bin", "edit", "down")},
    "redo": _traced("undo", across=-1),
    "up": _traced("down", down=-1),
    "zoom_out": _LENS,
    "zoom_in": _LENS + _line("M-8,-21v26"),
    "add": _line("M-34,-38 -10,20", 5)
    + _disc(-34, -38, 6.5)
    + _line("M-47,31q8,1 14,-1M14,16l8,-7", 5, "weight")
    + _disc(-8, 25, 19, "weight")
    + _disc(24, -22, 23)
    + _line("M12,-22h24M24,-34v24", 7, "face"),
    "chosen": _line("M-24,2 -8,18 24,-18", 13),
    "bud": _line("M-28,0h56M0,-28v56", 13),
    "weight": _WEIGHT + _UP_AND_DOWN,
    "cart_weight": _WEIGHT + _UP_AND_DOWN,
    "stiffness": _line("M-40,0h8l6,-15 13,30 13,-30 13,30 13,-30 6,15h8", 6) + _UP_AND_DOWN,
    "to_rod": _line("M-26,-26 18,18", 7) + _disc(-26, -26, 8) + _disc(18, 18, 17),
    "to_spring": _line(_coil(np.array([-32, -32]), np.array([22, 22]), 16), 6) + _disc(22, 22, 13),
    "to_bar": _line("M-23,-23 23,23", 27) + _disc(-23, -23, 6, "face"),
    "to_cart": _cart(0, -2, 25),
    "to_mount": _line("M-34,-16h68M-24,-17l10,-15M-4,-17l10,-15M16,-17l10,-15M0,-16V20", 6)
    + _disc(0, 25, 13),
    "game": _line(
        "M-22,-20H22C38,-20 47,26 35,26C27,26 24,12 16,12H-16C-24,12 -27,26 -35,26"
        "C-47,26 -38,-20 -22,-20z",
        6,
        fill="line",
    )
    + _line("M-29,-3h18M-20,-12v18", 6, "face")
    + _disc(15, 1, 5, "face")
    + _disc(26, -8, 5, "face"),
}


def draw_pictogram(
    surface: pygame.Surface, drawing: str, centre: Point, side: float, inks: Inks
) -> None:
    """`drawing` is one of `ICONS`, or comes from `pendulum`."""
    image = _image(drawing, max(round(side), 2), inks)
    area = image.get_rect(center=(round(centre[0]), round(centre[1])))
    overdraw.blit(surface, image, area)


@functools.lru_cache(maxsize=96)
def _image(drawing: str, side: int, inks: Inks) -> pygame.Surface:
    colors = {name: "#" + bytes(color).hex() for name, color in inks._asdict().items()}
    document = (
        f'<svg width="{side}" height="{side}" viewBox="-50 -50 100 100">'
        f'<g stroke-linecap="round" stroke-linejoin="round">{drawing.format(**colors)}</g></svg>'
    )
    loaded = pygame.image.load(io.BytesIO(document.encode()), "icon.svg")
    # In the window's order of bytes it is blitted many times faster.
    return pygame.image.frombytes(pygame.image.tobytes(loaded, "BGRA"), loaded.size, "BGRA")
