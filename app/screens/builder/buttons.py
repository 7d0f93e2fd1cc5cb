"""Draws the builder's handles and its toolbar."""

import functools
from collections.abc import Collection

import pygame

from app.drafts.starters import STARTERS
from app.screens.builder.knob import Knob
from app.screens.builder.toolbar import Toolbar
from render import text
from render.raster.canvas import new_surface
from render.theme import Rgb, Theme, ink_on, mixed
from render.ui.boxes import draw_box
from render.ui.pictograms import ICONS, Inks, draw_pictogram, pendulum
from render.ui.pills import Emphasis, draw_pill, pill_lines
from sim.arrays import Point

_SHAPES = {
    name: pendulum(each.points, [link.kind for link in each.links], each.has_cart)
    for name, each in STARTERS.items()
}


def draw_handle(
    surface: pygame.Surface, theme: Theme, knob: Knob, centre: Point, own: Rgb, is_lit: bool
) -> None:
    """In the colour of text, which stands out on every ground. `own` is its pendulum's colour."""
    face, radius = theme.text, knob.radius * (1.1 if is_lit else 1)
    rim, width = (own, 0.2 * radius) if knob.name == "bud" or is_lit else (theme.ground, 1)
    draw_box(surface, _square(centre, radius), radius, face, rim, width)
    ink = ink_on(face, theme)
    draw_pictogram(surface, ICONS[knob.name], centre, 1.6 * radius, Inks(ink, own, face))


class ToolbarView:
    """One frame. Only Play has the accent's colour."""

    def __init__(self, surface: pygame.Surface, theme: Theme, toolbar: Toolbar, own: Rgb) -> None:
        """`own` is the colour of the chosen pendulum."""
        self._surface, self._theme, self._toolbar, self._own = surface, theme, toolbar, own
        self._unit = toolbar.button_unit

    def draw(self, lit: Knob | None, unusable: Collection[str], play: str, pulse: float) -> None:
        """`play` is that button's label, and it swells as `pulse` goes from 0 to 1."""
        toolbar = self._toolbar
        if not toolbar.buttons:
            return
        keys = _keys(self._theme, toolbar, self._own, lit.name if lit else "", frozenset(unusable))
        self._surface.blit(keys, toolbar.panel, toolbar.panel)
        for button in toolbar.buttons:
            if button.name == "play":
                self._draw_play(button, play, 1.0 if button == lit else pulse)

    def draw_keys(self, lit: str, unusable: Collection[str]) -> None:
        """The panel, with all but Play."""
        theme, panel = self._theme, self._toolbar.panel
        self._surface.fill(theme.panel, panel)
        is_beside = panel.top == self._toolbar.area.top
        edge = (1, panel.height) if is_beside else (panel.width, 1)
        self._surface.fill(theme.line, (panel.topleft, edge))
        for button in self._toolbar.buttons:
            kind, _, name = button.name.partition(".")
            if kind == "color":
                self._draw_color(button, theme.palette[name], button.name == lit)
            elif kind != "play":
                drawing = _SHAPES[name] if name else ICONS[kind]
                self._draw_key(button, drawing, button.name == lit, button.name not in unusable)

    def draw_open_bin(self, button: Knob) -> None:
        """While a mass is held over it."""
        face, radius = self._theme.tension, 1.25 * button.radius
        draw_box(self._surface, _square(button.centre, radius), radius, face, face)
        inks = Inks(ink_on(face, self._theme), face, face)
        draw_pictogram(self._surface, ICONS["bin"], button.centre, 1.3 * radius, inks)

    def _draw_key(self, button: Knob, drawing: str, is_lit: bool, is_usable: bool) -> None:
        theme, area = self._theme, self._face(button)
        face = mixed(theme.panel, theme.text, 0.1 if is_usable else 0.03)
        rim = (theme.text if is_lit else mixed(face, theme.text, 0.25)) if is_usable else face
        draw_box(self._surface, area, 20 * self._unit, face, rim, (1.5 + is_lit) * self._unit)
        inks = Inks(theme.text, self._own, face)
        if not is_usable:
            inks = Inks(dim := mixed(face, theme.text, 0.28), dim, face)
        is_picture = "." in button.name or button.name == "add"
        side = (0.84 if is_picture else 0.66) * min(area.size)
        draw_pictogram(self._surface, drawing, area.center, side, inks)

    def _draw_color(self, button: Knob, color: Rgb, is_lit: bool) -> None:
        radius, is_chosen = button.radius, color == self._own
        rim = self._theme.text if is_chosen or is_lit else color
        draw_box(self._surface, _square(button.centre, radius), radius, color, rim, 0.12 * radius)
        if is_chosen:
            inks = Inks(ink_on(color, self._theme), color, color)
            draw_pictogram(self._surface, ICONS["chosen"], button.centre, 1.3 * radius, inks)

    def _draw_play(self, button: Knob, label: str, swell: float) -> None:
        area, grown = self._face(button), 2 * round(7 * swell * self._unit)
        size, swollen = text.points(0.42 * area.height), area.inflate(grown, grown)
        _, size = pill_lines(label, size, area, "play")  # the type does not swell
        draw_pill(self._surface, self._theme, swollen, "play", label, size, Emphasis.PRIMARY)

    def _face(self, button: Knob) -> pygame.Rect:
        assert button.cell
        return pygame.Rect(button.cell.inflate(-12 * self._unit, -12 * self._unit))


_sheet = functools.lru_cache(maxsize=1)(new_surface)


@functools.lru_cache(maxsize=1)
def _keys(
    theme: Theme, toolbar: Toolbar, own: Rgb, lit: str, unusable: frozenset[str]
) -> pygame.Surface:
    """In the window's own coordinates."""
    sheet = _sheet(toolbar.panel.bottomright)
    ToolbarView(sheet, theme, toolbar, own).draw_keys(lit, unusable)
    return sheet


def _square(centre: Point, radius: float) -> pygame.Rect:
    """Its side is odd, so that a box drawn in it can be a true circle."""
    area = pygame.Rect(0, 0, 2 * round(radius) + 1, 2 * round(radius) + 1)
    return area.move_to(center=(round(centre[0]), round(centre[1])))
