"""Where the dialog's parts are, and what a press on each does."""

import enum
import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import pygame

from app.screens.saving.form import Form
from assets.catalogue import Catalogue
from render import text
from sim.arrays import Point


class Role(enum.Enum):
    HEADING = enum.auto()
    NOTE = enum.auto()
    NAME = enum.auto()
    CHOICE = enum.auto()
    BUTTON = enum.auto()
    PRIMARY = enum.auto()


@dataclass(frozen=True, eq=False)
class Part:
    role: Role
    area: pygame.Rect
    words: str
    act: Callable[[], None] | None = None
    is_on: bool = False


class Layout:
    """From the top: the heading, the name, the choices or the keys, and the buttons."""

    def __init__(
        self,
        area: pygame.Rect,
        form: Form,
        words: Catalogue,
        folder: Path,
        save: Callable[[], None],
        cancel: Callable[[], None],
    ) -> None:
        self._form, self._words = form, words
        self.size = size = text.points(math.ceil(min(area.size) / 38))
        self._gap, row, line = round(0.4 * size), 3 * size, text.line_height(size)
        self._is_tall = area.height > 1.2 * area.width
        rows, notes = (8, 4 * line) if self._is_tall else (5, 3 * line)
        heights = [2 * size, row, rows * (row + self._gap) + notes, row]
        inner = pygame.Rect(0, 0, min(area.width - 3 * size, 48 * size), 0)
        inner.height = sum(heights) + 3 * size * 3 // 4
        inner.center = area.center
        self.panel = inner.inflate(2 * size, 2 * size)
        heading, name, body, foot = _cut(inner, heights, size * 3 // 4, downwards=True)
        self.parts = [
            Part(Role.HEADING, heading, words("saving.title")),
            Part(Role.NAME, name, form.name.text, form.touch_name),
        ]
        *endings, _, left, right = _cut(foot, [3, 3, 1 if self._is_tall else 5, 5, 5], self._gap)
        if form.shows_keys:
            self.parts += self._keys(body)
            self.parts.append(Part(Role.PRIMARY, right, words("saving.done"), form.hide_keys))
            return
        choices, about, where = _cut(body, [body.height - notes, notes - line, line], 0, True)
        self.parts += self._choices(choices, rows)
        self.parts += [
            Part(Role.NOTE, about, form.chosen.explanation),
            Part(Role.NOTE, where, self._ending_of("saving.folder", str(folder), where.width)),
            Part(Role.BUTTON, left, words("saving.cancel"), cancel),
            Part(Role.PRIMARY, right, words("saving.save"), save),
        ]
        if len(form.chosen.saves) > 1:
            for ending, place in zip(form.chosen.saves, endings, strict=True):
                choose = partial(form.choose_ending, ending)
                self.parts.append(
                    Part(Role.CHOICE, place, ending.upper(), choose, ending == form.ending)
                )

    def part_at(self, pixel: Point) -> Part | None:
        """The gaps count as their neighbours."""
        pressable = (part for part in self.parts if part.act)
        gap = self._gap
        return next((p for p in pressable if p.area.inflate(gap, gap).collidepoint(pixel)), None)

    def _choices(self, area: pygame.Rect, most_rows: int) -> Iterator[Part]:
        form = self._form
        columns = math.ceil(len(form.choices) / most_rows)
        area = pygame.Rect(area.topleft, (area.width, area.height - self._gap))
        rows = [1] * max(math.ceil(len(form.choices) / columns), round(0.6 * most_rows))
        places = (
            place
            for column in _cut(area, [1] * columns, self._gap)
            for place in _cut(column, rows, self._gap, downwards=True)
        )
        for choice, place in zip(form.choices, places, strict=False):
            choose = partial(form.choose, choice)
            yield Part(Role.CHOICE, place, choice.label, choose, choice is form.chosen)

    def _keys(self, area: pygame.Rect) -> Iterator[Part]:
        form, words, gap = self._form, self._words, self._gap
        *rows, last = _cut(area, [1] * (len(form.keys) + 1), gap, downwards=True)
        for keys, row in zip(form.keys, rows, strict=True):
            for key, place in zip(keys, _cut(row, [1] * len(keys), gap), strict=True):
                yield Part(Role.BUTTON, place, key, partial(form.press_key, key))
        shift, page, space, erase = _cut(last, [1, 1, 2, 1], gap)
        yield Part(Role.BUTTON, shift, words("saving.shift"), form.shift, form.is_shifted)
        yield Part(Role.BUTTON, page, form.next_keys, form.turn_page)
        yield Part(Role.BUTTON, space, words("key.space"), partial(form.press_key, " "))
        yield Part(
            Role.BUTTON, erase, words("saving.erase"), partial(form.name.key, pygame.K_BACKSPACE)
        )

    def _ending_of(self, key: str, path: str, width: int) -> str:
        """A long path loses its beginning, which says the least."""
        tries = (self._words(key, path="…" * bool(n) + path[n:]) for n in range(len(path)))
        return next((line for line in tries if text.width_of(line, self.size) <= width), "")


def _cut(
    area: pygame.Rect, shares: Sequence[float], gap: int, downwards: bool = False
) -> list[pygame.Rect]:
    start, length = (area.top, area.height) if downwards else (area.left, area.width)
    each, pieces = (length - gap * (len(shares) - 1)) / sum(shares), []
    for number, share in enumerate(shares):
        exact = start + each * sum(shares[:number]) + gap * number
        first, size = round(exact), round(exact + each * share) - round(exact)
        pieces.append(
            pygame.Rect(area.left, first, area.width, size)
            if downwards
            else pygame.Rect(first, area.top, size, area.height)
        )
    return pieces
