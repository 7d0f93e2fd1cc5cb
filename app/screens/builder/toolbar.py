"""Where the builder's buttons are: starter shapes, colours, tools, and Play."""

from collections.abc import Sequence
from typing import NamedTuple

import pygame

from app.drafts.starters import STARTERS
from app.screens.builder.knob import Knob
from sim.arrays import Point

_WIDTH, _MARGIN = 450, 20
"""In units: of every block, and the room around each."""
_MOST_COLORS = 6


class _Block(NamedTuple):
    rows: Sequence[Sequence[str]]
    row_height: float
    """In units."""


class Toolbar:
    """Blocks of buttons in one column or two, at the right or along the bottom: whichever leaves
    the build most room. Play is always in the corner, with the zoom buttons between it and the bin.
    """

    def __init__(
        self, area: pygame.Rect, unit: float, colors: Sequence[str], can_save: bool
    ) -> None:
        self.area, self.unit = area, unit
        shapes = [f"shape.{name}" for name in STARTERS]
        tools = [("add", "undo", "redo", "bin"), ("zoom_out", "zoom_in", "fit", "save")]
        blocks = [
            _Block([shapes[:3], shapes[3:]], 150),
            _Block([[f"color.{name}" for name in colors[:_MOST_COLORS]]], 80),
            _Block([tools[0], tools[1][: 3 + can_save]], 100),
            _Block([["play"]], 150),
        ]
        options = [([blocks], True), *(([blocks[:2], blocks[2:]], side) for side in (True, False))]
        columns, is_beside = max(options, key=lambda option: self._merit(*option))
        self.button_unit, self.rest = self._shared(columns, is_beside)
        """`rest` is what is left for the build."""
        corner = self.rest.topright if is_beside else self.rest.bottomleft
        self.panel = pygame.Rect(corner, (area.right - corner[0], area.bottom - corner[1]))
        self.buttons: list[Knob] = []
        step = (_WIDTH + _MARGIN) * self.button_unit
        for number, column in enumerate(columns):
            self._stack(column, self.panel.centerx + (number - (len(columns) - 1) / 2) * step)

    def put_away(self) -> None:
        """For a film, in which nobody can press anything."""
        self.rest, self.buttons = self.area, []
        self.panel = pygame.Rect(self.area.bottomright, (0, 0))

    def button_at(self, pixel: Point) -> Knob | None:
        return next((button for button in self.buttons if button.holds(pixel)), None)

    def _shared(self, columns: list[list[_Block]], is_beside: bool) -> tuple[float, pygame.Rect]:
        """The buttons' unit, which shrinks if they would not fit, and the room that they leave."""
        width = len(columns) * (_WIDTH + _MARGIN) + _MARGIN
        height = max(_height(column) + (len(column) + 1) * _MARGIN for column in columns)
        rest, (across, down) = self.area.copy(), (0.5, 1) if is_beside else (1, 0.5)
        unit = min(self.unit, across * rest.width / width, down * rest.height / height)
        if is_beside:
            rest.width = max(rest.width - round(width * unit), 1)
        else:
            rest.height = max(rest.height - round(height * unit), 1)
        return unit, rest

    def _merit(self, columns: list[list[_Block]], is_beside: bool) -> float:
        unit, rest = self._shared(columns, is_beside)
        return unit * min(rest.width, 1.2 * rest.height)

    def _stack(self, column: list[_Block], middle: float) -> None:
        unit = self.button_unit
        spare = self.panel.height - (_height(column) + 2 * _MARGIN) * unit
        gap = min(spare / (len(column) - 1), 4 * _MARGIN * unit)
        y = self.panel.bottom - (_height(column) + _MARGIN) * unit - gap * (len(column) - 1)
        for block in column:
            for row in block.rows:
                for place, name in enumerate(row):
                    width = _WIDTH * unit / len(row)
                    x = middle + (place - len(row) / 2) * width
                    cell = pygame.FRect(x, y, width, block.row_height * unit)
                    self.buttons.append(Knob(name, cell.center, 0.44 * min(cell.size), cell=cell))
                y += block.row_height * unit
            y += gap


def _height(column: list[_Block]) -> float:
    return sum(len(block.rows) * block.row_height for block in column)
