"""Collects marks, in pixels and linear colour, and draws them all onto a surface."""

import ctypes

import numpy as np
import pygame
from numpy.typing import ArrayLike

from render.raster import marks
from render.raster.bands import Pixels, Raster
from render.raster.marks import Marks
from render.raster.sparks import Sparks
from render.theme import Theme
from sim.arrays import Floats

_MASKS = (0xFF0000, 0x00FF00, 0x0000FF)


def new_surface(size: tuple[int, int]) -> pygame.Surface:
    """A surface in the format that a canvas draws onto fastest."""
    return pygame.Surface(size, 0, 32, (*_MASKS, 0))


def pixels_of(surface: pygame.Surface) -> Pixels:
    """A view, shaped (row, column), to be used only while the caller holds the surface.

    pygame's own views lock the surface until they are collected, and a thread pool or the
    compiler can keep one alive into the next blit.
    """
    words = ctypes.c_uint32 * (surface.get_pitch() // 4 * surface.height)
    pixels: Pixels = np.ctypeslib.as_array(words.from_address(surface._pixels_address))
    return pixels.reshape(surface.height, -1)


class Canvas:
    """Positions are arrays shaped (…, 2). Every other argument is broadcast against them."""

    def __init__(self) -> None:
        self._marks: Marks = np.zeros((1024, marks.FIELDS), np.float32)
        self._count = 0
        self._sparks: list[Sparks] = []
        self._raster: Raster | None = None

    def strokes(
        self,
        starts: Floats,
        ends: Floats,
        radius: ArrayLike,
        color: Floats,
        opacity: ArrayLike = 1.0,
        shine: float = 0.0,
    ) -> None:
        """Lines with round ends. `shine` shades them as cylinders."""
        self._add(marks.STROKE, starts, ends, radius, 0.5, color, opacity, shine)

    def polyline(self, points: Floats, radius: float, color: Floats) -> None:
        self.strokes(points[:-1], points[1:], radius, color)

    def discs(
        self, centres: Floats, radius: ArrayLike, color: Floats, opacity: ArrayLike = 1.0
    ) -> None:
        self.strokes(centres, centres, radius, color, opacity)

    def balls(self, centres: Floats, radius: ArrayLike, color: Floats) -> None:
        self._add(marks.BALL, centres, centres, radius, 0.5, color, 1.0, 0.0)

    def rings(
        self, centres: Floats, radius: float, width: float, color: Floats, opacity: float = 1.0
    ) -> None:
        self._add(marks.RING, centres, centres, radius, width / 2 + 0.5, color, opacity, width / 2)

    def glows(self, centres: Floats, radius: ArrayLike, color: Floats, strength: ArrayLike) -> None:
        self._add(marks.GLOW, centres, centres, radius, 0.0, color, strength, 0.0)

    def beams(
        self, starts: Floats, ends: Floats, radius: float, color: Floats, strength: float
    ) -> None:
        """Straight lines of light."""
        rows = self._add(marks.RIBBON, starts, ends, radius, 1.0, color, strength, 0.0)
        way = ends - starts
        way /= np.hypot(way[..., :1], way[..., 1:]) + 1e-12
        rows[..., marks.END_STRENGTH] = strength
        rows[..., marks.CUT0_X : marks.CUT0_Y + 1] = way
        rows[..., marks.CUT1_X : marks.CUT1_Y + 1] = way

    def sparks(self, sparks: Sparks) -> None:
        self._sparks.append(sparks)

    def room_for(self, count: int) -> Marks:
        """Rows that the caller may fill, and then `keep`."""
        end = self._count + count
        if end > len(self._marks):
            grown = np.zeros((end + end // 2, marks.FIELDS), np.float32)
            grown[: self._count] = self._marks[: self._count]
            self._marks = grown
        return self._marks[self._count : end]

    def keep(self, count: int) -> None:
        self._count += count

    def raster_for(self, size: tuple[int, int], theme: Theme) -> Raster:
        if not self._raster or self._raster.size != size or self._raster.theme is not theme:
            self._raster = Raster(size, theme)
        return self._raster

    def finish(self, surface: pygame.Surface, theme: Theme) -> None:
        """Replace all of `surface` with the backdrop and the marks, and forget the marks."""
        size = surface.get_size()
        raster = self.raster_for(size, theme)
        direct = (
            surface.get_bytesize() == 4
            and surface.get_masks()[:3] == _MASKS
            and surface.get_abs_offset() == (0, 0)
        )
        target = surface if direct else new_surface(size)
        raster.draw(self._marks[: self._count], self._sparks, pixels_of(target))
        self._count, self._sparks = 0, []
        if not direct:
            surface.blit(target, (0, 0))

    def _add(
        self,
        kind: int,
        starts: Floats,
        ends: Floats,
        radius: ArrayLike,
        fringe: float,
        color: Floats,
        strength: ArrayLike,
        detail: float,
    ) -> Marks:
        count = starts.size // 2
        rows = self.room_for(count).reshape(*starts.shape[:-1], marks.FIELDS)
        rows[..., marks.KIND] = kind
        rows[..., marks.X0 : marks.Y0 + 1] = starts
        rows[..., marks.X1 : marks.Y1 + 1] = ends
        rows[..., marks.RADIUS] = radius
        rows[..., marks.EXTENT] = rows[..., marks.RADIUS] + fringe
        rows[..., marks.RED : marks.BLUE + 1] = color
        rows[..., marks.STRENGTH] = strength
        rows[..., marks.DETAIL] = detail
        self.keep(count)
        return rows
