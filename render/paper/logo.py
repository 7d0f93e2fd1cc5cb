"""A museum's logo on white paper."""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np
import pygame

from render.paper.sheet import DOTS_PER_INCH
from render.picture import Picture
from render.theme import Rgb, contrast

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_PAPER, _DARK = (255, 255, 255), (27, 36, 48)
_LEAST_CONTRAST, _MOST_LOST = 1.6, 0.1
_PADDING = 0.1
"""In inches, around a logo that has a ground."""


class Logo(NamedTuple):
    picture: Picture
    ground: Rgb
    """What it is seen on in the exhibit."""


def draw_logo(figure: "Figure", logo: Logo, width: float, height: float, right: float) -> float:
    """In a box that hangs from y = 0, on a figure measured in inches. Gives the width it took."""
    image = logo.picture.fitted(width * DOTS_PER_INCH, height * DOTS_PER_INCH)
    if (ground := _ground_for(image, logo.ground)) != _PAPER:
        rim = round(2 * _PADDING * DOTS_PER_INCH)
        inner = logo.picture.fitted(width * DOTS_PER_INCH - rim, height * DOTS_PER_INCH - rim)
        image = pygame.Surface((inner.width + rim, inner.height + rim))
        image.fill(ground)
        image.blit(inner, (rim // 2, rim // 2))
    pixels = np.frombuffer(pygame.image.tobytes(image, "RGBA"), np.uint8)
    across, down = (side / DOTS_PER_INCH for side in image.size)
    axes = figure.add_axes((right - across, -(height + down) / 2, across, down))
    axes.imshow(pixels.reshape(image.height, image.width, 4), interpolation="none")
    axes.set_axis_off()
    return across


def _ground_for(image: pygame.Surface, own: Rgb) -> Rgb:
    """Judged by its outline, since white letters inside a dark shape need no help."""
    is_inked = pygame.surfarray.array_alpha(image) > 127
    around = np.pad(is_inked, 1, mode="edge")
    is_inside = around[:-2, 1:-1] & around[2:, 1:-1] & around[1:-1, :-2] & around[1:-1, 2:]
    outline = pygame.surfarray.array3d(image)[is_inked & ~is_inside].astype(np.float64)

    def lost_on(ground: Rgb) -> float:
        lost = np.count_nonzero(contrast(outline, ground) < _LEAST_CONTRAST)
        return max(float(lost) / max(len(outline), 1), _MOST_LOST)

    return min((_PAPER, own, _DARK), key=lost_on)
