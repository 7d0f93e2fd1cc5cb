"""What an exhibit adds to the picture: a countdown and a hand."""

import functools
import math

import numpy as np
import pygame

from render import overdraw, text
from render.theme import Rgb, Theme
from render.ui.boxes import draw_box
from render.ui.hud import unit_for
from sim.arrays import Point

# A pointing hand as capsules (x0, y0, x1, y1, radius), with its fingertip at the origin.
_HAND = (
    (0, 0.07, 0, 0.62, 0.075),
    (0.15, 0.42, 0.15, 0.66, 0.072),
    (0.29, 0.46, 0.29, 0.68, 0.07),
    (0.42, 0.53, 0.41, 0.72, 0.064),
    (-0.27, 0.6, -0.02, 0.9, 0.078),
    (0.13, 0.78, 0.27, 0.78, 0.205),
    (0.17, 0.85, 0.2, 1.0, 0.18),
)


def draw_countdown(
    surface: pygame.Surface, theme: Theme, area: pygame.Rect, words: str, left: float, length: float
) -> None:
    """A ring of dots runs out around the seconds that are `left`."""
    size, opacity = (
        text.points(30 * unit_for(area.size, theme.scale)),
        min(2.5 * (length - left), 1),
    )
    lines = text.balanced(words, size, max(min(area.width - 8 * size, 22 * size), size), 3)
    box = pygame.Rect(0, 0, max(text.width_of(line, size) for line in lines) + 6.4 * size, 5 * size)
    box.midbottom = (area.centerx, area.bottom - size)
    draw_box(surface, box, 1.2 * size, theme.panel, theme.accent, size / 14, opacity)
    centre = pygame.Vector2(box.left + 2.6 * size, box.centery)
    for dot in range(round(30 * opacity)):
        color = theme.accent if dot < 30 * left / length else theme.line
        place = centre + pygame.Vector2(0, -1.65 * size).rotate(12 * dot)
        pygame.draw.aacircle(surface, color, place, max(0.11 * size, 1))
    number = str(math.ceil(left))
    text.write(
        surface, number, round(1.4 * size), theme.text, (centre.x, centre.y), "center", opacity
    )
    for row, line in enumerate(lines):
        y = box.centery + (row - (len(lines) - 1) / 2) * text.line_height(size)
        text.write(surface, line, size, theme.text, (box.left + 5.2 * size, y), "midleft", opacity)


def draw_hand(
    surface: pygame.Surface,
    theme: Theme,
    tip: Point,
    unit: float,
    is_pressing: bool,
    opacity: float,
) -> None:
    scale = max(round((150 if is_pressing else 168) * unit), 8)
    image = _hand(scale, theme.text, theme.ground)
    x, y = np.clip(tip, -1e5, 1e5) - np.array([0.2, 0.08]) * scale
    overdraw.blit(surface, image, image.get_rect(topleft=(x, y)), round(235 * opacity))


@functools.lru_cache(maxsize=4)
def _hand(scale: int, ink: Rgb, edge: Rgb) -> pygame.Surface:
    """Tilted, as a right hand is, and fading away at the wrist."""
    image = pygame.Surface((scale * 6 // 5, scale * 13 // 10), pygame.SRCALPHA)
    for top in range(0, image.height, 64):  # all of a poster's at once would take 400 MB
        rows = image.subsurface(image.get_rect().clip(0, top, image.width, 64))
        _paint_hand(rows, top, scale, ink, edge)
    return image


def _paint_hand(image: pygame.Surface, top: int, scale: int, ink: Rgb, edge: Rgb) -> None:
    across = np.arange(image.width, dtype=np.float32)[:, None] / scale - 0.2
    down = (top + np.arange(image.height, dtype=np.float32)) / scale - 0.08
    cos, sin = math.cos(0.35), math.sin(0.35)
    x, y = cos * across - sin * down, sin * across + cos * down
    gap = np.full(image.size, np.inf, np.float32)
    for x0, y0, x1, y1, radius in _HAND:
        off_x, off_y, run, rise = x - x0, y - y0, x1 - x0, y1 - y0
        along = ((off_x * run + off_y * rise) / (run * run + rise * rise)).clip(0, 1)
        distance = np.sqrt((off_x - along * run) ** 2 + (off_y - along * rise) ** 2)
        np.minimum(gap, (distance - radius) * scale, out=gap)
    inside, pixels = np.clip(0.5 - gap, 0, 1), pygame.surfarray.pixels3d(image)
    for channel in range(3):
        pixels[..., channel] = edge[channel] + inside * (ink[channel] - edge[channel])
    wrist = np.clip((1.17 - y) / 0.4, 0, 1)
    pygame.surfarray.pixels_alpha(image)[...] = 255 * np.clip(0.02 * scale - gap, 0, 1) * wrist
