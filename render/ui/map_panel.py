"""The chaos map's part of the window: the picture, its axes, its legend and its markers."""

import math
from collections.abc import Sequence

import numpy as np
import pygame

from assets.catalogue import Catalogue
from render import overdraw, text
from render.plot import Axis
from render.raster.canvas import new_surface, pixels_of
from render.raster.color_scale import NEVER, ColorScale, ramp
from render.theme import Theme, from_linear
from render.ui.boxes import draw_tag
from sim.arrays import Point

_LEGEND_TIMES = (0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.5, 0.7, 1)


class MapPanel:
    """The map takes the right of a wide area or the foot of a tall one; `rest` is left over."""

    def __init__(
        self, whole: pygame.Rect, size: int, share: float = 0.58, has_axes: bool = True
    ) -> None:
        """`size` is that of its type, and `share` is the most of `whole` that it takes."""
        self.whole, self.size, self.has_axes = whole, size, has_axes
        margins = (4.2, 2, 4.4, 4.2) if has_axes else (0.5, 1, 3, 1)
        left, right, top, bottom = (round(each * size) for each in margins)
        wide = whole.width >= whole.height
        room = (share * whole.width, whole.height) if wide else (whole.width, share * whole.height)
        side = max(int(min(room[0] - left - right, room[1] - top - bottom)), 8)
        if wide:
            width = min(side + left + right, whole.width - 1)
            self.area = pygame.Rect(whole.right - width, whole.top, width, whole.height)
            self.rest = pygame.Rect(whole.topleft, (whole.width - width, whole.height))
        else:
            height = min(side + top + bottom, whole.height - 1)
            self.area = pygame.Rect(whole.left, whole.bottom - height, whole.width, height)
            self.rest = pygame.Rect(whole.topleft, (whole.width, whole.height - height))
        self.plot = pygame.Rect(0, 0, side, side)
        self.plot.center = (
            self.area.centerx + (left - right) // 2,
            self.area.centery + (top - bottom) // 2,
        )
        self._rule = max(size // 40, 1)
        self._bar = new_surface((max(round(0.36 * side), 1), round(0.6 * size)))
        pixels_of(self._bar)[...] = ramp(np.linspace(0, 1, self._bar.width))

    def place_of(self, pixel: Point) -> Point:
        """The centre of the map's pixel there, as fractions of the way across and down."""
        x, y = math.floor(pixel[0] - self.plot.left), math.floor(pixel[1] - self.plot.top)
        return (x + 0.5) / self.plot.width, (y + 0.5) / self.plot.height

    def draw_ground(self, surface: pygame.Surface, theme: Theme) -> None:
        """Around the picture."""
        area, plot = self.area, self.plot
        for margin in (
            (area.left, area.top, area.width, plot.top - area.top),
            (area.left, plot.bottom, area.width, area.bottom - plot.bottom),
            (area.left, plot.top, plot.left - area.left, plot.height),
            (plot.right, plot.top, area.right - plot.right, plot.height),
        ):
            surface.fill(theme.ground_edge, margin)

    def draw_axes(
        self,
        surface: pygame.Surface,
        theme: Theme,
        words: Catalogue,
        axes: Sequence[Axis],
    ) -> None:
        plot, size, quiet = self.plot, self.size, theme.quiet_text
        pygame.draw.rect(surface, theme.line, plot.inflate(2, 2), 1)
        for axis in axes:
            span = axis.high - axis.low
            digits = 6.5 + max(0, math.log10(10 / span), 1.3 * math.log10(span / 1000))
            for value, label in axis.ticks(min(plot.width / (0.75 * size * digits), 8)):
                along = (value - axis.low) / span * (plot.width - 1)
                label = (
                    words("unit.degrees", value=label)
                    if axis.unit == "°"
                    else words.decimals(label)
                )
                if axis is axes[0]:
                    surface.fill(quiet, (plot.left + along, plot.bottom, self._rule, size / 3))
                    x = min(plot.left + along, self.area.right - text.width_of(label, size) / 2 - 4)
                    text.write(surface, label, size, quiet, (x, plot.bottom + 0.4 * size), "midtop")
                else:
                    y = plot.bottom - 1 - along
                    surface.fill(quiet, (plot.left - size // 3, y, size // 3, self._rule))
                    y = min(y, plot.bottom - text.width_of(label, size) / 2)
                    text.write_upwards(surface, label, size, quiet, (plot.left - 1.1 * size, y))
        below, beside = (
            (plot.centerx, plot.bottom + 2 * size),
            (plot.left - 2.7 * size, plot.centery),
        )
        text.write(surface, axes[0].name, size, theme.text, below, "midtop")
        text.write_upwards(surface, axes[1].name, size, theme.text, beside)

    def draw_legend(
        self, surface: pygame.Surface, theme: Theme, words: Catalogue, kind: str, scale: ColorScale
    ) -> None:
        plot, size = self.plot, self.size
        title, never = words(f"{kind}.legend"), words(f"{kind}.never", seconds=f"{scale.high:g}")
        y = plot.top - round(2.3 * size)
        swatch = pygame.Rect(0, 0, size, size)
        swatch.midright = (plot.right - text.width_of(never, size) - size // 2, y)
        left = plot.left + text.width_of(title, size) + size
        if left + self._bar.width + size > swatch.left:  # a small map has its title above
            left = plot.left
            text.write(surface, title, size, theme.text, (left, y - 1.2 * size), "midleft")
        else:
            text.write(surface, title, size, theme.text, (plot.left, y), "midleft")
        surface.blit(self._bar, bar := self._bar.get_rect(midleft=(left, y)))
        taken = math.inf
        for seconds in (share * scale.high for share in reversed(_LEGEND_TIMES)):
            label = words("unit.seconds", value=f"{seconds:g}")
            x, half = (
                bar.left + scale.position_of(seconds) * bar.width,
                text.width_of(label, size) / 2,
            )
            if x >= bar.left - 1 and x + half + size / 2 < taken:
                surface.fill(
                    theme.quiet_text, (min(x, bar.right - 1), bar.bottom, self._rule, size / 4)
                )
                place = (x, bar.bottom + 0.25 * size)
                taken = text.write(surface, label, size, theme.quiet_text, place, "midtop").left
        surface.fill(theme.quiet_text, swatch)
        surface.fill(NEVER, swatch.inflate(-2, -2))
        text.write(surface, never, size, theme.quiet_text, (plot.right, y), "midright")

    def draw_magnets(
        self, surface: pygame.Surface, theme: Theme, words: Catalogue, count: int
    ) -> None:
        """A legend with each one's number."""
        plot, size = self.plot, self.size
        y = plot.top - round(1.5 * size)
        x = text.write(
            surface, words("basins.legend"), size, theme.text, (plot.left, y), "midleft"
        ).right
        step = min(2 * size, (plot.right - x) / (count + 0.5))
        colors = map(from_linear, theme.magnet_colors(count))
        for number, color in enumerate(colors, 1):
            pygame.draw.aacircle(surface, color, (x + number * step, y), 0.7 * size)
            text.write(surface, str(number), size, theme.ground, (x + number * step, y), "center")

    def draw_numbers(self, surface: pygame.Surface, places: list[Point]) -> None:
        """Of the magnets, at their places on the map."""
        plot, size = self.plot, self.size
        for number, place in enumerate(places, 1):
            if 0 <= place[0] <= 1 and 0 <= place[1] <= 1:
                centre = (plot.left + place[0] * plot.width, plot.top + place[1] * plot.height)
                text.write(surface, str(number), size, NEVER, centre, "center")

    def draw_marker(self, surface: pygame.Surface, place: Point) -> None:
        """A white ring edged in black, which shows on every colour."""
        if 0 <= place[0] <= 1 and 0 <= place[1] <= 1:
            plot, size = self.plot, self.size
            centre = (
                plot.left + place[0] * plot.width - 0.5,
                plot.top + place[1] * plot.height - 0.5,
            )
            width = max(size // 8, 1)
            overdraw.note(surface, pygame.Rect(centre, (0, 0)).inflate(2 * size + 8, 2 * size + 8))
            pygame.draw.aacircle(surface, "black", centre, 0.6 * size + 1, width + 2)
            pygame.draw.aacircle(surface, "white", centre, 0.6 * size, width)

    def draw_status(
        self, surface: pygame.Surface, theme: Theme, labels: list[str], progress: float
    ) -> None:
        plot, size = self.plot, self.size
        if progress < 1:
            bar = pygame.Rect(plot.left, plot.top, progress * plot.width, size / 5)
            overdraw.note(surface, bar)
            surface.fill(theme.accent, bar)
        x, y = plot.left + size / 2, plot.top + 0.6 * size
        for label in labels:
            x = (
                draw_tag(surface, theme, label, size, theme.text, (x, y), "topleft").right
                + size / 3
            )
