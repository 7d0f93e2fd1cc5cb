"""Collects marks, in pixels and linear colour, and draws them all onto a surface."""

import contextlib
import ctypes
import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import pygame
from numpy.typing import ArrayLike

from render import overdraw
from render.overdraw import Stamp
from render.pixel_format import MASKS, is_native
from render.raster import marks
from render.raster.bands import Raster
from render.raster.fine_exposure import FineExposure
from render.raster.marks import Marks
from render.raster.pixels import Pixels
from render.raster.spark_lists import Sparks
from render.raster.stamps import table_of
from render.raster.strips import enlarged, rows_wanted
from render.raster.tiles import NO_SIGNATURES, Signatures, forget, unknown_signatures
from render.raster.tubes import tubes_of
from render.theme import Backdrop, Theme
from sim.arrays import Floats

_FLOOR, ON_FLOOR = -2.0, -1.0
"""In place of a nearness, to sort these behind all else."""


def new_surface(size: tuple[int, int]) -> pygame.Surface:
    """A surface in the format that a canvas draws onto fastest."""
    return pygame.Surface(size, 0, 32, (*MASKS, 0))


def pixels_of(surface: pygame.Surface) -> Pixels:
    """A view, shaped (row, column), to be used only while the caller holds the surface.
    Its rows may be longer than the surface's, and what lies beyond must be left alone.

    pygame's own views lock the surface until they are collected, and a thread pool or the
    compiler can keep one alive into the next blit.
    """
    words = ctypes.c_uint32 * (surface.get_pitch() // 4 * surface.height)
    pixels: Pixels = np.ctypeslib.as_array(words.from_address(surface._pixels_address))
    return pixels.reshape(surface.height, -1)


class _Frame(NamedTuple):
    before: object
    """What the signatures tell of, if the surface still holds it."""
    but_for: Sequence[pygame.Rect]
    may_wait: bool


class Canvas:
    """Positions are arrays shaped (…, 2). Every other argument is broadcast against them.

    Positions that are shaped (…, 3) end in their nearness. It multiplies a mark's radius, and
    nearer marks hide farther ones. Marks without one lie over those, in the order given.
    """

    def __init__(self) -> None:
        self._marks: Marks = np.zeros((1024, marks.FIELDS), np.float32)
        self._count = 0
        self._sparks: list[Sparks] = []
        self._raster: Raster | None = None
        self.exposure: FineExposure | None = None
        """A poster's, which lies over the backdrop in every strip."""
        self._underlay: tuple[pygame.Surface, pygame.Rect] | None = None
        self._picture: Backdrop | None = None
        self._overlays: list[tuple[pygame.Surface, pygame.Rect]] = []
        self._depths: list[tuple[int, int]] = []
        """The runs of marks that have a nearness."""
        self._signatures = NO_SIGNATURES
        self._drawn: object = None
        """What the signatures tell of: a ground, and a place in memory."""
        self._stamped: object = None
        """A signature knows an image by its address, so the last are held lest it be reused."""
        self._frame: _Frame | None = None

    @contextlib.contextmanager
    def in_place(
        self, but_for: Sequence[pygame.Rect] | None, may_wait: bool = False
    ) -> Iterator[None]:
        """For one frame, in which the surface still holds the frame before, but for these parts.

        They are as `overdraw` records them, and None is all. Only what has changed is drawn. If it
        `may_wait`, that is put off, and takes in the words that are written over it meanwhile.
        """
        self._frame = _Frame(None if but_for is None else self._drawn, but_for or (), may_wait)
        self._drawn = None
        try:
            yield
        finally:
            self._frame = None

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
        rows = self._add(marks.STROKE, starts, ends, radius, 0.5, color, opacity, shine)
        if starts.shape[-1] == 3 and starts is not ends and rows.size:
            tubes = tubes_of(rows.reshape(-1, marks.FIELDS), starts[..., 2], ends[..., 2])
            self._count = self._depths.pop()[0]
            self.room_for(len(tubes))[:] = tubes
            self.keep(len(tubes), has_nearness=True)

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
        rows = self._add(marks.GLOW, centres, centres, radius, 0.0, color, strength, 0.0)
        rows[..., marks.EXTENT] *= 0.9  # beyond is a fifth of its area, but under 1e-4 of its peak

    def beams(
        self, starts: Floats, ends: Floats, radius: ArrayLike, color: Floats, strength: float
    ) -> None:
        """Straight lines of light."""
        rows = self._add(marks.RIBBON, starts, ends, radius, 1.0, color, strength, 0.0)
        if starts.shape[-1] == 3:
            rows[..., marks.KIND] = marks.THREAD
        way = ends[..., :2] - starts[..., :2]
        way /= np.hypot(way[..., :1], way[..., 1:]) + 1e-12
        rows[..., marks.END_STRENGTH] = strength
        rows[..., marks.CUT0_X : marks.CUT0_Y + 1] = way
        rows[..., marks.CUT1_X : marks.CUT1_Y + 1] = way

    def floor_lines(
        self, starts: Floats, ends: Floats, radius: float, color: Floats, strength: float
    ) -> None:
        """Beams that lie under all but patches."""
        with self.at_nearness(ON_FLOOR):
            self.beams(starts, ends, radius, color, strength)

    def patches(
        self,
        starts: Floats,
        ends: Floats,
        radius: ArrayLike,
        squash: float,
        softness: ArrayLike,
        color: Floats,
        weight: float,
        opacity: ArrayLike = 1.0,
    ) -> None:
        """Soft shapes on the floor, in which the light becomes `weight` of `color`."""
        with self.at_nearness(_FLOOR):
            rows = self._add(marks.PATCH, starts, ends, radius, 0.0, color, opacity, 0.0)
        rows[..., marks.WEIGHT], rows[..., marks.SOFTNESS] = weight, softness
        rows[..., marks.SQUASH] = min(max(squash, 0.02), 1)

    @contextlib.contextmanager
    def at_nearness(self, nearness: float) -> Iterator[None]:
        """Marks that are added meanwhile, and have no nearness of their own, are sorted by this."""
        first, runs = self._count, len(self._depths)
        yield
        has_own = np.zeros(self._count - first, np.bool_)
        for start, end in self._depths[runs:]:
            has_own[start - first : end - first] = True
        self._marks[first : self._count, marks.NEARNESS][~has_own] = nearness
        self._depths[runs:] = [(first, self._count)]

    def sparks(self, sparks: Sparks) -> None:
        self._sparks.append(sparks)

    def underlay(
        self, image: pygame.Surface, corner: tuple[int, int], size: tuple[int, int] | None = None
    ) -> None:
        """An image that lies under all marks, enlarged to `size` if that is given. Its pixels must
        never change, though its opacity may."""
        self._underlay = (image, pygame.Rect(corner, size or image.size))

    def backdrop(self, picture: Backdrop | None) -> None:
        """A picture that fills the canvas, under even the underlay."""
        self._picture = picture

    def overlay(self, image: pygame.Surface, centre: Floats) -> None:
        """An image that lies over all marks."""
        place = np.nan_to_num(centre[:2], nan=-1e6).clip(-1e6, 1e6).round().tolist()
        self._overlays.append((image, image.get_rect(center=place)))

    def room_for(self, count: int) -> Marks:
        """Rows that the caller may fill, in every field, and then `keep`."""
        end = self._count + count
        if end > len(self._marks):
            grown = np.zeros((end + end // 2, marks.FIELDS), np.float32)
            grown[: self._count] = self._marks[: self._count]
            self._marks = grown
        return self._marks[self._count : end]

    def keep(self, count: int, has_nearness: bool = False) -> None:
        if has_nearness:
            self._depths.append((self._count, self._count + count))
        self._count += count

    @property
    def count(self) -> int:
        return self._count

    def flat_marks_from(self, first: int) -> Marks | None:
        """A copy of the latest marks, unless any has a nearness."""
        if self._depths and self._depths[-1][1] > first:
            return None
        return self._marks[first : self._count].copy()

    def add_sorted(self, other: "Canvas") -> None:
        """The marks of another canvas, which must all have a nearness."""
        self.room_for(other._count)[:] = other._marks[: other._count]
        self.keep(other._count, has_nearness=True)

    def raster_for(self, size: tuple[int, int], theme: Theme) -> Raster:
        if not self._raster or self._raster.size != size or self._raster.theme is not theme:
            self._raster = Raster(size, theme)
        return self._raster

    def finish(self, surface: pygame.Surface, theme: Theme) -> None:
        """Replace all of `surface` with the backdrop and the marks, and forget the marks."""
        size, rows = surface.get_size(), rows_wanted(surface)
        overdraw.settle(surface)
        if rows is None:
            self._draw(surface, self.raster_for(size, theme))
        elif rows:
            raster = Raster(size, theme, rows)
            self._draw(strip := new_surface((size[0], len(raster.rows))), raster)
            surface.blit(strip, (0, raster.rows.start))
        self._count, self._sparks, self._depths = 0, [], []
        self._picture, self._underlay, self._overlays = None, None, []

    def _draw(self, surface: pygame.Surface, raster: Raster) -> None:
        """`surface` holds the raster's rows."""
        direct = is_native(surface)
        target, top = surface if direct else new_surface(surface.size), raster.rows.start
        rows, sparks, picture = self._from_the_back(), self._sparks, self._picture
        under = self._underlays(pygame.Rect(0, top, *surface.size))
        frame, self._frame, self._drawn = self._frame, None, None
        if not direct or len(raster.rows) < raster.size[1] or sparks or self.exposure:
            frame = None
        # Sparks never wait, so the time that `finish` takes tells what a crowd costs.
        waits = frame and frame.may_wait
        if waits and not self._depths:  # sorting by depth has copied them already
            rows = rows.copy()  # the marks' memory is used again meanwhile

        def draw(over: Sequence[Stamp]) -> None:
            raster.show(picture)
            if self.exposure:
                self.exposure.develop(raster)
            drawn = (raster, picture, target._pixels_address, target.get_pitch())
            kept = self._kept(target, frame, drawn) if frame else NO_SIGNATURES
            raster.draw(rows, sparks, pixels_of(target), table_of(under, over), kept)
            if frame:
                self._drawn, self._stamped = drawn, (under, over)

        if waits:
            overdraw.put_off(target, draw)
        else:
            draw(())
        for image, place in self._overlays:
            overdraw.blit(target, image, place.move(0, -top))
        if not direct:
            surface.blit(target, (0, 0))

    def _underlays(self, within: pygame.Rect) -> list[Stamp]:
        if not self._underlay:
            return []
        image, corner = enlarged(*self._underlay, within)
        assert is_native(image)
        seen, opacity = image.get_rect(topleft=corner).clip(within), image.get_alpha()
        return [Stamp(image, corner, seen, 255 if opacity is None else opacity)] if seen else []

    def _kept(self, target: pygame.Surface, frame: _Frame, drawn: object) -> Signatures:
        """The signatures of what `target` holds."""
        if drawn == frame.before:
            area = pygame.Rect(target.get_abs_offset(), target.size)
            lost = (each.clip(area).move(-area.x, -area.y) for each in frame.but_for)
            forget(self._signatures, lost)
        else:
            self._signatures = unknown_signatures(target.size)
        return self._signatures

    def _from_the_back(self) -> Marks:
        rows = self._marks[: self._count]
        if not self._depths:
            return rows
        nearness = np.full(len(rows), math.inf, np.float32)
        for first, end in self._depths:
            nearness[first:end] = rows[first:end, marks.NEARNESS]
        return rows.take(nearness.argsort(kind="stable"), axis=0)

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
        count, has_nearness = starts.size // starts.shape[-1], starts.shape[-1] == 3
        rows = self.room_for(count).reshape(*starts.shape[:-1], marks.FIELDS)
        if has_nearness:
            nearness = 0.5 * (starts[..., 2] + ends[..., 2])
            starts, ends, radius = starts[..., :2], ends[..., :2], np.multiply(nearness, radius)
        # Each write to an array costs more than its numbers, so all that is shared goes in one.
        shared = [0.0] * marks.FIELDS
        shared[marks.KIND], shared[marks.DETAIL] = kind, detail
        if isinstance(radius, float):
            shared[marks.RADIUS], shared[marks.EXTENT] = radius, radius + fringe
        if isinstance(strength, float):
            shared[marks.STRENGTH] = strength
        rows[...] = shared
        rows[..., marks.X0 : marks.Y0 + 1] = starts
        rows[..., marks.X1 : marks.Y1 + 1] = ends
        rows[..., marks.RED : marks.BLUE + 1] = color
        if not isinstance(radius, float):
            rows[..., marks.RADIUS], rows[..., marks.EXTENT] = radius, np.add(radius, fringe)
        if not isinstance(strength, float):
            rows[..., marks.STRENGTH] = strength
        if has_nearness:
            rows[..., marks.NEARNESS] = nearness
        self.keep(count, has_nearness)
        return rows
