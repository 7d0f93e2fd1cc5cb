"""Type: one bundled font, measured, wrapped and cached."""

import functools
from typing import Literal

import fontpkg
import pygame

from render.theme import Rgb

Anchor = Literal[
    "topleft", "midtop", "topright", "midleft", "center", "midright", "bottomleft", "midbottom"
]

SMALLEST = 11
"""Pixels. Below this, type cannot be read."""


@functools.cache
def _font_file() -> str:
    return str(fontpkg.path("Inter"))


@functools.lru_cache(maxsize=24)
def font(size: int) -> pygame.font.Font:
    pygame.font.init()
    return pygame.font.Font(_font_file(), size)


def points(size: float) -> int:
    return max(SMALLEST, round(size))


@functools.lru_cache(maxsize=400)
def _rendered(text: str, size: int, color: Rgb) -> pygame.Surface:
    return font(size).render(text, True, color)


@functools.lru_cache(maxsize=1000)
def width_of(text: str, size: int) -> int:
    return font(size).size(text)[0]


def line_height(size: int) -> int:
    return round(1.36 * size)


@functools.lru_cache(maxsize=200)
def wrap(text: str, size: int, width: int, most_lines: int = 99) -> tuple[str, ...]:
    """Lines no wider than `width`, broken at spaces where possible, and cut short with "…"."""
    lines: list[str] = []
    while text and len(lines) < most_lines:
        fits = _longest_fit(text, size, width)
        if fits < len(text) and len(lines) == most_lines - 1:
            fits = _longest_fit(text, size, width - width_of("…", size))
            return (*lines, text[:fits].rstrip() + "…")
        if fits < len(text) and (space := text.rfind(" ", 0, fits + 1)) > 0:
            fits = space
        lines.append(text[:fits].rstrip(" ·"))
        text = text[fits:].lstrip(" ·")
    return tuple(lines)


def balanced(text: str, size: int, width: int, most_lines: int) -> tuple[str, ...]:
    """As `wrap`, but with lines of similar length, so that no word is left alone on the last."""
    lines = wrap(text, size, width, most_lines)
    for percent in range(95, 50, -5):
        narrower = wrap(text, size, width * percent // 100, most_lines)
        if len(narrower) > len(lines) or " ".join(narrower) != text:
            break
        lines = narrower
    return lines


def _longest_fit(text: str, size: int, width: int) -> int:
    low, high = 1, len(text)
    while low < high:
        middle = (low + high + 1) // 2
        low, high = (
            (middle, high) if font(size).size(text[:middle])[0] <= width else (low, middle - 1)
        )
    return low


def write(
    surface: pygame.Surface,
    text: str,
    size: int,
    color: Rgb,
    place: tuple[float, float],
    anchor: Anchor = "topleft",
    opacity: float = 1.0,
) -> pygame.Rect:
    image = _rendered(text, size, color)
    area = image.get_rect(**{anchor: (round(place[0]), round(place[1]))})
    if opacity > 0:
        image.set_alpha(round(255 * min(opacity, 1)))
        surface.blit(image, area)
    return area


def figures_width(text: str, size: int) -> int:
    return sum(width_of("0" if character.isdigit() else character, size) for character in text)


def write_figures(
    surface: pygame.Surface, text: str, size: int, color: Rgb, place: tuple[float, float]
) -> None:
    """Write with every digit the same width, so that a changing number does not jiggle."""
    x, y = place
    for character in text:
        step = figures_width(character, size)
        write(surface, character, size, color, (x + step / 2, y), "midtop")
        x += step


def write_upwards(
    surface: pygame.Surface, text: str, size: int, color: Rgb, centre: tuple[float, float]
) -> None:
    image = pygame.transform.rotate(_rendered(text, size, color), 90)
    surface.blit(image, image.get_rect(center=(round(centre[0]), round(centre[1]))))
