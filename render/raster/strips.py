"""Drawing a picture that is too large to hold, one strip of rows at a time.

Each strip is drawn on a surface of the whole picture's size, so the drawing code needs no change.
The surface is clipped to the strip, and the system gives it memory only where it is drawn on.
"""

import contextlib
import mmap
import weakref
from collections.abc import Callable, Iterator

import numpy as np
import pygame
from numpy.typing import NDArray

_STRIP_PIXELS = 1_200_000

_strips: weakref.WeakKeyDictionary[pygame.Surface, pygame.Rect] = weakref.WeakKeyDictionary()


def strips_of(
    size: tuple[int, int], draw: Callable[[pygame.Surface], None], rows: int | None = None
) -> Iterator[NDArray[np.uint8]]:
    """From the top down, each shaped (row, column, RGB). `draw` is called once for each."""
    width, height = size
    rows = rows or max(_STRIP_PIXELS // width, 1)
    for top in range(0, height, rows):
        memory = mmap.mmap(-1, 4 * width * height)
        surface = pygame.image.frombuffer(memory, size, "BGRA")
        _strips[surface] = pygame.Rect(0, top, width, rows).clip(surface.get_rect())
        surface.set_clip(_strips[surface])
        draw(surface)
        yield np.frombuffer(memory, np.uint8).reshape(height, width, 4)[top : top + rows, :, 2::-1]


def rows_wanted(surface: pygame.Surface) -> range | None:
    """Those of its rows that are in the strip, or None if it is not being drawn in strips."""
    if (strip := _strips.get(surface.get_abs_parent())) is None:
        return None
    top = strip.top - surface.get_abs_offset()[1]
    return range(max(top, 0), min(top + strip.height, surface.height))


@contextlib.contextmanager
def clipped(surface: pygame.Surface, area: pygame.Rect | None) -> Iterator[None]:
    """To `area` if there is one, as well as to the clip that it has."""
    outer = surface.get_clip()
    surface.set_clip(outer if area is None else area.clip(outer))
    try:
        yield
    finally:
        surface.set_clip(outer)


def part_of(surface: pygame.Surface, area: pygame.Rect) -> pygame.Surface:
    """A subsurface that keeps the clip."""
    part = surface.subsurface(area)
    part.set_clip(surface.get_clip().move(-area.left, -area.top))
    return part


def enlarged(
    image: pygame.Surface, area: pygame.Rect, within: pygame.Rect
) -> tuple[pygame.Surface, tuple[int, int]]:
    """`image` at the size of `area`, and its corner. Only the part `within` is worked out."""
    if area.size == image.size:
        return image, area.topleft
    if not (seen := area.clip(within)):
        return image, within.bottomright
    from PIL import Image

    across, down = image.width / area.width, image.height / area.height
    left, top = across * (seen.left - area.left), down * (seen.top - area.top)
    right, bottom = left + across * seen.width, top + down * seen.height
    box = (left, top, min(right, image.width), min(bottom, image.height))
    whole = Image.frombytes("RGBA", image.size, pygame.image.tobytes(image, "RGBA"))
    larger = whole.resize(seen.size, Image.Resampling.BILINEAR, box)
    part = pygame.image.frombytes(larger.tobytes("raw", "BGRA"), seen.size, "BGRA")
    part.set_alpha(image.get_alpha())
    return part, seen.topleft
