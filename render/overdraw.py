"""A record of what is drawn over what, so that the next frame restores only those parts.

A *layer* is a part of the window that leaves its pixels in place from one frame to the next.
"""

import contextlib
from collections.abc import Iterator
from dataclasses import dataclass, field

import pygame


@dataclass
class Record:
    """Of one frame."""

    areas: list[pygame.Rect] = field(default_factory=list)
    """All that was noted, in the pixels of the surface that the frame's is a part of."""
    layers: dict[object, int] = field(default_factory=dict)
    """How many areas had been noted when each layer was finished."""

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
    finally:
        _records.pop(whole, None)


def note(surface: pygame.Surface, *areas: pygame.Rect) -> None:
    if records := _records.get(surface.get_abs_parent()):
        records[0].areas += (area.move(surface.get_abs_offset()) for area in areas)


@contextlib.contextmanager
def layer(surface: pygame.Surface, owner: object) -> Iterator[list[pygame.Rect]]:
    """Around the drawing of a layer. Gives the parts of `surface` that it must restore."""
    record, last = _records.get(surface.get_abs_parent()) or (Record(), Record())
    lost, (x, y) = last.over(owner), surface.get_abs_offset()
    yield [surface.get_rect()] if lost is None else [area.move(-x, -y) for area in lost]
    record.layers[owner] = len(record.areas)
