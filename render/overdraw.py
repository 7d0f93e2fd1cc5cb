"""A record of where words, boxes and icons are drawn, so that only those parts need restoring."""

import contextlib
from collections.abc import Iterator

import pygame

_records: dict[pygame.Surface, list[pygame.Rect]] = {}


@contextlib.contextmanager
def recorded(surface: pygame.Surface) -> Iterator[list[pygame.Rect]]:
    """All that is noted meanwhile, in the pixels of the surface that `surface` is a part of."""
    whole = surface.get_abs_parent()
    _records[whole] = []
    try:
        yield _records[whole]
    finally:
        _records.pop(whole, None)


def note(surface: pygame.Surface, *areas: pygame.Rect) -> None:
    if (record := _records.get(surface.get_abs_parent())) is not None:
        record += (area.move(surface.get_abs_offset()) for area in areas)
