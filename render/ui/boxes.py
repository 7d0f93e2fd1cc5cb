"""Anti-aliased rounded boxes, for panels, key caps and tags."""

import functools
from collections.abc import Iterable

import numpy as np
import pygame

from render import overdraw, text
from render.theme import Rgb, Theme

_FAR = 1e6
"""Pixels. A rectangle holds only 32 bits."""
_NARROW = 64


@functools.lru_cache(maxsize=64)
def _box(
    size: tuple[int, int], radius: int, fill: Rgb | None, edge: Rgb, width: int
) -> pygame.Surface:
    """A disc is drawn once; its quarters are the corners, and its middle is stretched between."""
    side = 2 * radius + 1
    offsets = np.abs(np.arange(side) - radius)
    inside = radius + 0.5 - np.hypot(offsets[:, None], offsets)
    filled = np.clip(inside + 0.5 - width, 0, 1)
    disc = pygame.Surface((side, side), pygame.SRCALPHA)
    colors = np.array(edge) + filled[..., None] * (np.array(fill or edge) - np.array(edge))
    pygame.surfarray.pixels3d(disc)[...] = colors
    cover = np.clip(inside + 0.5, 0, 1) - (0 if fill else filled)
    pygame.surfarray.pixels_alpha(disc)[...] = 255 * cover

    def thirds(length: int) -> list[tuple[int, int]]:
        return [(0, radius), (radius, length - 2 * radius), (length - radius, radius)]

    box = pygame.Surface(size, pygame.SRCALPHA)
    for (from_x, from_width), (x, to_width) in zip(thirds(side), thirds(size[0]), strict=True):
        for (from_y, from_height), (y, to_height) in zip(
            thirds(side), thirds(size[1]), strict=True
        ):
            piece = disc.subsurface(from_x, from_y, from_width, from_height)
            piece = pygame.transform.scale(piece, (to_width, to_height))
            box.blit(piece, (x, y), special_flags=pygame.BLEND_RGBA_MAX)
    return box


def fill_around(
    surface: pygame.Surface, color: Rgb, whole: pygame.Rect, holes: Iterable[pygame.Rect]
) -> None:
    pieces = [whole.clip(surface.get_clip())]
    for hole in holes:
        pieces = [piece for each in pieces for piece in _around(hole, each)]
    for piece in pieces:
        if piece.width >= _NARROW:
            surface.fill(color, piece)
        else:  # the same, without the writes that bypass the cache, which are slow for short rows
            surface.fill(color, piece, pygame.BLEND_RGBA_MAX)
            surface.fill(color, piece, pygame.BLEND_RGBA_MIN)


def _around(hole: pygame.Rect, whole: pygame.Rect) -> list[pygame.Rect]:
    """The rest of `whole`, in up to four pieces."""
    if not (hole := hole.clip(whole)):
        return [whole]
    pieces = (
        pygame.Rect(whole.left, whole.top, whole.width, hole.top - whole.top),
        pygame.Rect(whole.left, hole.top, hole.left - whole.left, hole.height),
        pygame.Rect(hole.right, hole.top, whole.right - hole.right, hole.height),
        pygame.Rect(whole.left, hole.bottom, whole.width, whole.bottom - hole.bottom),
    )
    return [piece for piece in pieces if piece]


def draw_box(
    surface: pygame.Surface,
    area: pygame.Rect,
    radius: float,
    fill: Rgb | None,
    edge: Rgb,
    edge_width: float = 1,
    opacity: float = 1.0,
) -> None:
    if min(area.size) < 3:
        return
    corner = max(1, min(round(radius), (min(area.size) - 1) // 2))
    box = _box(area.size, corner, fill, edge, max(1, round(edge_width)))
    alpha = round(255 * min(max(opacity, 0), 1))
    if overdraw.stamp(surface, box, area, alpha):
        return
    overdraw.note(surface, area)
    box.set_alpha(alpha)
    if not (fill and opacity >= 1 and corner > edge_width):
        surface.blit(box, area)
        return
    # Filling is several times faster than blending, which only the rim needs.
    middle = area.inflate(-2 * corner, -2 * corner).clip(surface.get_rect())
    surface.fill(fill, middle)
    for piece in _around(middle, area):
        surface.blit(box, piece, piece.move(-area.left, -area.top))


def _tag_lines(words: str, size: int, bounds: pygame.Rect) -> tuple[str, ...]:
    return text.wrap(words, size, max(bounds.width - 3 * size, size))


def tag_area(
    words: str, size: int, place: tuple[float, float], anchor: text.Anchor, bounds: pygame.Rect
) -> pygame.Rect:
    lines = _tag_lines(words, size, bounds)
    widest = max((text.width_of(line, size) for line in lines), default=0)
    height = len(lines) * text.line_height(size) + size // 2
    area = pygame.Rect(0, 0, widest + round(1.5 * size), height)
    setattr(area, anchor, np.clip(place, -_FAR, _FAR).round().tolist())
    return area.clamp(bounds)


def draw_tag(
    surface: pygame.Surface,
    theme: Theme,
    words: str,
    size: int,
    color: Rgb,
    place: tuple[float, float],
    anchor: text.Anchor = "center",
    opacity: float = 1.0,
    within: pygame.Rect | None = None,
) -> pygame.Rect:
    """Words on a pill, legible over a busy picture, and kept `within` a part of the surface."""
    bounds = surface.get_rect().clip(within or surface.get_rect())
    area, lines = tag_area(words, size, place, anchor, bounds), _tag_lines(words, size, bounds)
    step = text.line_height(size)
    draw_box(surface, area, 0.93 * size, theme.panel, theme.line, size / 22, opacity)
    for number, line in enumerate(lines):
        middle = area.centery + (number - (len(lines) - 1) / 2) * step
        text.write(surface, line, size, color, (area.centerx, middle), "center", opacity)
    return area


def draw_alert(
    surface: pygame.Surface,
    theme: Theme,
    heading: str,
    paragraphs: list[str],
    size: int,
    top: int,
    within: pygame.Rect,
) -> None:
    """As many of `paragraphs` as fit in a third of the window, and if there is room, between the
    sides of `within`."""
    within = within if within.width >= 25 * size else surface.get_rect()
    width, step = min(within.width - 2 * size, 52 * size), text.line_height(size)
    lines = [(line, theme.tension) for line in text.wrap(heading, size, width - 2 * size, 2)]
    for paragraph in paragraphs[:20]:
        lines += [(line, theme.text) for line in text.wrap(paragraph, size, width - 2 * size, 4)]
    if len(lines) > (most := max(surface.height // (3 * step), 4)):
        lines[most:] = [("…", theme.text)]
    area = pygame.Rect(within.centerx - width // 2, top, width, len(lines) * step + size * 3 // 2)
    draw_box(surface, area, 0.6 * size, theme.panel, theme.tension, size / 12)
    for number, (line, color) in enumerate(lines):
        text.write(
            surface, line, size, color, (area.left + size, top + 0.75 * size + number * step)
        )
