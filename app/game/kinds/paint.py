"""A swinging can of paint draws its path on a sheet."""

from typing import Self

import numpy as np
import pygame

from app.game.finger import Driver, moving
from app.game.round import Pen
from app.game.throwing import Throwing
from render.raster.canvas import Canvas, new_surface
from render.theme import Theme
from render.world import props
from render.world.camera import Camera
from sim.arrays import Floats, places
from sim.core.figure import Bounds
from sim.tick import TICKS_PER_SECOND

_CELLS = 30
"""Along each side of the sheet. The score is the share of cells that the paint has reached."""
_SHADES = 256


class Paint(Throwing):
    score_unit = "percent"
    lingers = makes_picture = True

    def _set_up(self, previous: Self | None) -> None:
        super()._set_up(previous)
        self._line = np.empty((round(self.level.number("seconds") * TICKS_PER_SECOND), 2))
        self._drawn = self._counted = 0
        self._cells = np.zeros((_CELLS, _CELLS), np.bool_)
        self.finished: Floats | None = previous.finished if previous else None
        """The line of the last finished picture, which stays until the can is next thrown."""
        self.live.watchers.append(self._pour)

    @property
    def wants_press(self) -> bool:
        """A stray touch must not wipe a picture that is being painted."""
        return self.stars is None

    def _extent(self) -> Bounds:
        return self._around()

    def _show_how(self) -> Driver:
        sheet = self.frame
        low, size = np.array([sheet.left, sheet.bottom]), np.array([sheet.width, sheet.height])
        corner, beside = low + [0.88, 0.84] * size, low + [0.88, 0.78] * size
        return moving((0, self.tip), (0.8, corner), (1.1, corner), (1.2, beside))

    def _let_go(self) -> None:
        self.finished = None

    def _pour(self) -> None:
        if self.is_thrown:
            path = places(self.model.motion(self.pendulum.path[:, 0], self.pendulum.shift_path))
            path = path[: len(self._line) - self._drawn, -1]
            self._line[self._drawn : self._drawn + len(path)] = path
            self._drawn += len(path)

    def _fly(self) -> None:
        sheet, fresh = self.frame, self._line[self._counted : self._drawn]
        shares = (fresh - (sheet.left, sheet.bottom)) / (sheet.width, sheet.height)
        cells = (_CELLS * shares[((shares >= 0) & (shares < 1)).all(axis=1)]).astype(np.int64)
        self._cells[cells[:, 0], cells[:, 1]] = True
        self._counted, self.score = self._drawn, 100 * float(self._cells.mean())
        if self._drawn == len(self._line):
            self.finished = self._line
            self.end(True)

    def draw(self, pen: Pen) -> None:
        canvas, camera, theme, sheet = pen.canvas, pen.camera, pen.theme, self.frame
        corners = np.array([[sheet.left, sheet.bottom], [sheet.right, sheet.top]])
        props.draw_sheet(canvas, theme, camera.to_pixels(corners), pen.unit)
        self.draw_paint(canvas, camera, theme)
        if self.stars is None:
            share, can = self._drawn / len(self._line), camera.to_pixels(self.drawn_points[-1])
            color = self._shades(theme)[int(share * (_SHADES - 1))]
            props.draw_can(canvas, theme, can, 0.036 * pen.picture, color, 1 - share)
            self._draw_grip(pen, 0.036 * pen.picture)

    def draw_paint(self, canvas: Canvas, camera: Camera, theme: Theme) -> None:
        """The line thins as the can empties."""
        line = self._line[: self._drawn] if self.finished is None else self.finished
        sheet = self.frame
        is_within = (line > (sheet.left, sheet.bottom)) & (line < (sheet.right, sheet.top))
        on_sheet = is_within[:, 0] & is_within[:, 1]
        kept = np.flatnonzero(on_sheet[:-1] & on_sheet[1:])
        shares, pixels = kept / len(self._line), camera.to_pixels(line)
        colors = self._shades(theme)[(shares * _SHADES).astype(np.int64)]
        radii = sheet.height * camera.scale / 900 * (1.5 - 0.9 * shares)
        props.draw_paint(canvas, theme, pixels[kept], pixels[kept + 1], radii, colors)

    def picture(self, side: int, theme: Theme) -> pygame.Surface:
        """The sheet alone, `side` pixels along its longer edge."""
        sheet, canvas = self.frame, Canvas()
        scale = side / max(sheet.width, sheet.height)
        image = new_surface(
            (max(round(scale * sheet.width), 1), max(round(scale * sheet.height), 1))
        )
        self.draw_paint(canvas, Camera.fitting(sheet, image.get_frect()), theme)
        canvas.finish(image, theme)
        return image

    def _shades(self, theme: Theme) -> Floats:
        return theme.colors(self.level.entry.color, 0, _SHADES)
