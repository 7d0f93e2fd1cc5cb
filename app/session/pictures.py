"""Keeps the gallery's pictures, so that an exhibit's next visitor need not wait for them."""

from collections.abc import Hashable
from typing import NamedTuple

import pygame

from scenes.scene import Scene

_MOST_PIXELS = 30_000_000
"""120 MB: fourteen screens of cards at 1080p, and three and a half at 4K."""


class Shape(NamedTuple):
    size: tuple[int, int]
    covered: int
    """The height of the title that will lie over its bottom."""
    inset: int = 0
    """The width that is left clear at each side, for the digit in its corner."""


class Pictures:
    """When there are too many, the oldest go."""

    def __init__(self, most_pixels: int = _MOST_PIXELS) -> None:
        self._room = most_pixels
        self._kept: dict[Hashable, tuple[Scene, dict[Shape, pygame.Surface]]] = {}
        """Each holds on to its scene, so that no other can come to have the same `id`."""

    def of(self, scene: Scene, colors: Hashable) -> dict[Shape, pygame.Surface]:
        return self._kept.get((id(scene), colors), (scene, {}))[1]

    def keep(self, scene: Scene, colors: Hashable, shape: Shape, picture: pygame.Surface) -> None:
        """Of each scene in each set of colours, the latest four shapes are kept."""
        key = (id(scene), colors)
        pictures = dict([*self._take(key).items(), (shape, picture)][-4:])
        self._kept[key] = (scene, pictures)
        self._room -= _pixels(pictures)
        while self._room < 0 and len(self._kept) > 1:
            self._take(next(iter(self._kept)))

    def _take(self, key: Hashable) -> dict[Shape, pygame.Surface]:
        pictures = self._kept.pop(key)[1] if key in self._kept else {}
        self._room += _pixels(pictures)
        return pictures


def _pixels(pictures: dict[Shape, pygame.Surface]) -> int:
    return sum(each.width * each.height for each in pictures.values())
