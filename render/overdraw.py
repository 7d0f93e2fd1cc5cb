"""A record of what is drawn over what, so that the next frame restores only those parts.

A *layer* is a part of the window that leaves its pixels in place from one frame to the next.

The scene's canvas may put off its drawing until the end of the frame. The images that are blitted
over it meanwhile become its *stamps*, which cost nothing where they and the scene stand still.
"""

import contextlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import pygame

from render.pixel_format import is_native


class Stamp(NamedTuple):
    """An image whose pixels never change. Its places are in the canvas's pixels."""

    image: pygame.Surface
    corner: tuple[int, int]
    seen: pygame.Rect
    opacity: int
    """Out of 255."""


class _Waiting(NamedTuple):
    area: pygame.Rect
    draw: Callable[[Sequence[Stamp]], None]
    stamps: list[Stamp]


@dataclass
class Record:
    """Of one frame."""

    areas: list[pygame.Rect] = field(default_factory=list)
    """All that was noted, in the pixels of the surface that the frame's is a part of."""
    layers: dict[object, int] = field(default_factory=dict)
    """How many areas had been noted when each layer was finished."""
    waiting: _Waiting | None = None

    def over(self, layer: object) -> list[pygame.Rect] | None:
        """None if it was not drawn. Words on a box are left out, since the box covers them."""
        if layer not in self.layers:
            return None
        parts: list[pygame.Rect] = []
        for area in self.areas[self.layers[layer] :]:
            if not (parts and parts[-1].contains(area)):
                parts.append(area)
        return parts


_records: dict[pygame.Surface, tuple[Record, Record]] = {}
"""This frame's and the last one's."""


@contextlib.contextmanager
def recorded(surface: pygame.Surface, last: Record | None = None) -> Iterator[Record]:
    """For one frame. Give the `last` frame's record if `surface` still holds that frame."""
    whole, record = surface.get_abs_parent(), Record()
    _records[whole] = (record, last or Record())
    try:
        yield record
        settle(whole)
    finally:
        _records.pop(whole, None)


def _record_of(surface: pygame.Surface) -> Record | None:
    records = _records.get(surface.get_abs_parent())
    return records[0] if records else None


def put_off(surface: pygame.Surface, draw: Callable[[Sequence[Stamp]], None]) -> None:
    """`draw` fills `surface`. It is called when the frame ends, or anything is noted there."""
    if (record := _record_of(surface)) and not record.waiting:
        record.waiting = _Waiting(pygame.Rect(surface.get_abs_offset(), surface.size), draw, [])
    else:
        draw(())


def settle(surface: pygame.Surface) -> None:
    """Before `surface` is read or replaced."""
    if record := _record_of(surface):
        _settle(record, pygame.Rect(surface.get_abs_offset(), surface.size))


def _settle(record: Record, area: pygame.Rect) -> None:
    if (waiting := record.waiting) and waiting.area.colliderect(area):
        record.waiting = None
        waiting.draw(waiting.stamps)


def note(surface: pygame.Surface, area: pygame.Rect) -> None:
    """Before anything is drawn there."""
    if record := _record_of(surface):
        record.areas.append(area := area.move(surface.get_abs_offset()))
        _settle(record, area)


def stamp(surface: pygame.Surface, image: pygame.Surface, area: pygame.Rect, opacity: int) -> bool:
    """Hand `image` to a canvas that is waiting under it. Says whether there was one."""
    record = _record_of(surface)
    if not (record and (waiting := record.waiting) and is_native(image)):
        return False
    (x, y), seen = surface.get_abs_offset(), area.clip(surface.get_clip())
    if not (seen and waiting.area.contains(seen.move(x, y))):
        return False
    x, y = x - waiting.area.x, y - waiting.area.y
    waiting.stamps.append(Stamp(image, (area.x + x, area.y + y), seen.move(x, y), opacity))
    return True


def blit(
    surface: pygame.Surface, image: pygame.Surface, area: pygame.Rect, opacity: int = 255
) -> None:
    """`area` has the size of `image`, whose pixels must never change. `opacity` is out of 255."""
    if not stamp(surface, image, area, opacity):
        note(surface, area.clip(surface.get_clip()))
        image.set_alpha(opacity)
        surface.blit(image, area)


@contextlib.contextmanager
def layer(surface: pygame.Surface, owner: object) -> Iterator[list[pygame.Rect]]:
    """Around the drawing of a layer. Gives the parts of `surface` that it must restore."""
    record, last = _records.get(surface.get_abs_parent()) or (Record(), Record())
    lost, (x, y) = last.over(owner), surface.get_abs_offset()
    yield [surface.get_rect()] if lost is None else [area.move(-x, -y) for area in lost]
    record.layers[owner] = len(record.areas)
