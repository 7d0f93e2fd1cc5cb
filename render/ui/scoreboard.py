"""What surrounds a challenge: its levels, a meter with three stars, and its buttons."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np
import pygame

from render import text
from render.raster.canvas import Canvas
from render.theme import Theme, linear
from render.ui.hud import unit_for
from render.ui.icons import draw_button
from render.ui.pills import Emphasis, draw_pill, pill_row
from render.world import props
from render.world.camera import Viewport
from render.world.repeats import repeatable
from sim.arrays import Floats, Point, as_point

_LARGE, _SMALL, _PIP = 50, 36, 27
"""Radii, in units."""
_PIP_STEP = (68, 92)
_COLUMN = 250
_ICONS = {"next": "play"}
"""An exhibit has its own "next", for the next scene."""
STAR_PLACES = np.array([0.3, 0.6, 0.9])
"""Along the meter."""


class Scoreboard:
    """In a wide area it takes a column on the right and the lower left corner; otherwise, a band
    along the bottom."""

    def __init__(
        self,
        area: pygame.Rect,
        levels: int,
        small: Sequence[str],
        large: Sequence[str],
        scale: float,
        least: int = 0,
        has_pills: bool = False,
    ) -> None:
        """No type is smaller than `least`. If it `has_pills`, as in an exhibit, the buttons are a
        row with names in type of that size."""
        self.content = (area, levels, small, large, scale, least, has_pills)
        self._pills: dict[str, pygame.Rect] = {}
        self._pill_type, self._has_pills = least, has_pills
        if has_pills and (names := (*small, *large)):
            self._pills = dict(zip(names, pill_row(area, len(names), least), strict=True))
            area = area.move_to(height=max(self._pills[names[0]].top - area.top, 1))
            small = large = ()
        self._is_wide = area.width >= (1 if has_pills else 1.25) * area.height
        needed = (1300 if self._is_wide else 1050, 520) if has_pills else (700, 900)
        unit = min(unit_for(area.size, scale), area.width / needed[0], area.height / needed[1])
        self.unit = unit = max(unit, least / 42, 0.01)  # a level's number must fit its ring
        self._size = max(text.points(24 * unit), least)
        # Layout is in units, from the lower left corner, with y upwards.
        width, height = area.width / unit, area.height / unit
        beside_meter = int((width - _COLUMN) / _PIP_STEP[0]) if has_pills else 5
        most = beside_meter if self._is_wide else 99
        across = max(min(int((width - 60) / _PIP_STEP[0]), most), 1)
        rows = math.ceil(levels / across) * (levels > 1)
        across = math.ceil(levels / max(rows, 1))
        left = 74 if self._is_wide else (width - (across - 1) * _PIP_STEP[0]) / 2
        bottom = 64 if has_pills else 84 if self._is_wide else 200
        pips = [
            (left + n % across * _PIP_STEP[0], bottom + (rows - 1 - n // across) * _PIP_STEP[1])
            for n in range(levels * bool(rows))
        ]
        pips_top = bottom + (rows - 0.55) * _PIP_STEP[1]
        if self._is_wide:
            middle = width - _COLUMN / 2 - 10
            buttons = [(middle + 56 * (2 * n - 1), 84, _LARGE) for n in range(len(large))]
            buttons += [
                (middle + 56 * (2 * (n % 2) - 1), 196 + 92 * (n // 2), _SMALL)
                for n in range(len(small))
            ]
            low = 50 if has_pills else 180 + 92 * math.ceil(len(small) / 2) + 20
            high = height - (80 if has_pills else 170)
            note = max(92, 60 + 2.4 * self._size / unit) if has_pills else 92  # two lines
            meter, score = [(middle, low), (middle, high - note)], (middle, high)
            self.rest = pygame.Rect(area.topleft, (area.width - _COLUMN * unit, area.height))
        else:
            buttons = [(width - 190 + 112 * n, 74, _LARGE) for n in range(len(large))]
            buttons += [(70 + 88 * n, 74, _SMALL) for n in range(len(small))]
            meter, score = (
                [(50, pips_top + 56), (width - 310, pips_top + 56)],
                (width - 150, pips_top + 74),
            )
            self.rest = pygame.Rect(
                area.topleft, (area.width, area.height - (pips_top + 120) * unit)
            )

        def pixels(points: Sequence[Sequence[float]]) -> Floats:
            places: Floats = np.reshape(points, (-1, 2)) * (unit, -unit) + area.bottomleft
            return places

        self._pips, self._meter, self._score = pixels(pips), pixels(meter), pixels([score])[0]
        self.buttons = {
            name: (as_point(pixels([(x, y)])[0]), radius * unit)
            for name, (x, y, radius) in zip((*large, *small), buttons, strict=True)
        }
        self.buttons |= {name: (at.center, at.height / 2) for name, at in self._pills.items()}
        corner = ((left + (across - 0.4) * _PIP_STEP[0]) * unit, pips_top * unit)
        self._corner = pygame.FRect((0, 0), corner).move_to(bottomleft=area.bottomleft)

    def room(self, heading: Viewport) -> Viewport:
        """What is left of the room beside the scene's heading."""
        inner = pygame.FRect(self.rest).inflate(-30 * self.unit, -40 * self.unit)
        words = heading.taken[0]
        if not self._is_wide:
            below = inner.clip(inner.move(0, words.bottom - inner.top))
            return replace(heading, inner=below, taken=(), clear=(below,))
        corner = self._corner if len(self._pips) else pygame.FRect(inner.bottomleft, (0, 0))
        between = pygame.FRect(inner.left, words.bottom, inner.width, corner.top - words.bottom)
        beside = inner.clip(inner.move(max(words.right, corner.right) - inner.left, 0))
        middle = inner.clip(inner.move(heading.whole.right - self.rest.right, 0))
        middle = inner if self._has_pills else middle  # an exhibit's label balances the meter
        return replace(heading, inner=middle, taken=(words, corner), clear=(between, beside))

    def level_at(self, pixel: Point) -> int | None:
        gaps = np.abs(self._pips - pixel) / _PIP_STEP
        found = np.flatnonzero(gaps.max(axis=1, initial=0) <= 0.5 * self.unit)
        return int(found[0]) if len(found) else None

    def button_at(self, pixel: Point) -> str | None:
        if self._pills:
            cells = ((name, at.inflate(*[self._size // 2] * 2)) for name, at in self._pills.items())
            return next((name for name, cell in cells if cell.collidepoint(pixel)), None)
        near = (
            name for name, (at, size) in self.buttons.items() if math.dist(at, pixel) < 1.2 * size
        )
        return next(near, None)

    @property
    def controls(self) -> list[Point]:
        return [*(at for at, _ in self.buttons.values()), *map(as_point, self._pips)]

    @property
    def star_centres(self) -> Floats:
        return self._along(STAR_PLACES)

    def add_meter(
        self,
        canvas: Canvas,
        theme: Theme,
        filled: float,
        lit: int,
        is_earned: bool,
        best: float | None,
    ) -> None:
        """`filled` and `best` are shares of its length, and `lit` is a number of stars. Until it
        `is_earned`, a lit star is only an outline."""
        unit, (start, end), gold = self.unit, self._meter, linear(theme.palette["gold"])
        canvas.strokes(start, end, 11 * unit, linear(theme.line))
        canvas.strokes(start, end, 9 * unit, linear(theme.ground_edge))
        if filled > 0:
            canvas.strokes(start, self._along(np.array([filled]))[0], 7 * unit, 0.55 * gold)
        _draw_meter_stars(canvas, theme, self.star_centres, lit, is_earned, unit)
        if best is not None:
            way = (end - start) / (math.dist(start, end) or 1)
            at, side = self._along(np.array([best]))[0], way[::-1] * (1, -1)
            tip, barbs = at + 44 * unit * side, at + unit * (58 * side + np.outer([-10, 10], way))
            canvas.strokes(np.array([tip, tip]), barbs, 2.6 * unit, linear(theme.text))

    def add_levels(self, canvas: Canvas, theme: Theme, stars: Sequence[int], current: int) -> None:
        if stars := tuple(stars[: len(self._pips)]):
            _draw_levels(canvas, theme, self._pips, stars, current, self.unit)

    def write(
        self,
        surface: pygame.Surface,
        theme: Theme,
        current: int,
        score: str,
        note: str,
        is_news: bool,
    ) -> None:
        for number, centre in enumerate(self._pips):
            ink = theme.ground if number == current else theme.text
            text.write(surface, str(number + 1), self._size, ink, as_point(centre), "center")
        (x, y), size, room = self._score, text.points(58 * self.unit), (_COLUMN - 10) * self.unit
        left = x - text.figures_width(score, size) / 2
        text.write_figures(surface, score, size, theme.text, (left, y - 0.75 * size))
        ink = theme.accent if is_news else theme.quiet_text
        small = text.shrunk(note, self._size, int(room) + 1, 2)
        for number, line in enumerate(text.wrap(note, small, int(room) + 1, 3)):
            top = y + 0.55 * size + number * 1.1 * small
            text.write(surface, line, small, ink, (x, top), "midtop")

    def draw_buttons(
        self,
        surface: pygame.Surface,
        theme: Theme,
        lit: str | None,
        hidden: Sequence[str],
        label_of: Callable[[str], str],
    ) -> None:
        for name, area in self._pills.items():
            icon, opacity = _ICONS.get(name, name), 0.35 if name in hidden else 1
            emphasis = Emphasis.PRIMARY if name == lit else Emphasis.PLAIN
            draw_pill(
                surface, theme, area, icon, label_of(name), self._pill_type, emphasis, opacity
            )
        for name, (centre, radius) in () if self._pills else self.buttons.items():
            inks = (theme.panel, theme.quiet_text, theme.text)
            if name == lit:
                inks = (theme.accent, theme.accent, theme.ground)
            draw_button(
                surface, _ICONS.get(name, name), centre, radius, inks, 0.25 if name in hidden else 1
            )

    def _along(self, shares: Floats) -> Floats:
        start, end = self._meter
        points: Floats = start + shares.clip(0, 1)[:, None] * (end - start)
        return points


@repeatable
def _draw_meter_stars(
    canvas: Canvas, theme: Theme, centres: Floats, lit: int, is_earned: bool, unit: float
) -> None:
    canvas.discs(centres, 19 * unit, linear(theme.ground_edge))
    props.draw_empty_stars(canvas, theme, centres[lit:], 36 * unit)
    if is_earned:
        props.draw_stars(canvas, theme, centres[:lit], 36 * unit)
    else:
        gold = linear(theme.palette["gold"])
        props.draw_empty_stars(canvas, theme, centres[:lit], 36 * unit, gold)


@repeatable
def _draw_levels(
    canvas: Canvas, theme: Theme, pips: Floats, stars: tuple[int, ...], current: int, unit: float
) -> None:
    centres, is_current = np.array(pips[: len(stars)]), np.arange(len(stars)) == current
    rims = np.where(np.array(stars)[:, None], linear(theme.quiet_text), linear(theme.line))
    rims[is_current] = linear(theme.accent)
    canvas.discs(centres, _PIP * unit, rims)
    canvas.discs(centres[~is_current], (_PIP - 2) * unit, linear(theme.panel))
    earned = [
        centre + unit * np.array([20 * (n - (count - 1) / 2), _PIP + 14])
        for centre, count in zip(pips, stars, strict=False)
        for n in range(count)
    ]
    props.draw_stars(canvas, theme, np.reshape(earned, (-1, 2)), 10 * unit)
