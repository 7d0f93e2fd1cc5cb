"""A game's picture: its round under a fixed camera, the scoreboard, the bursts and the hand."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pygame

from app.game.game import CELEBRATION, Game
from app.game.round import Event, Pen, Round
from app.live.hud import Hud
from app.live.playback import Playback
from assets.catalogue import Catalogue
from render.raster.canvas import Canvas
from render.theme import Theme
from render.ui.kiosk.cues import draw_hand
from render.ui.scoreboard import STAR_PLACES, Scoreboard
from render.world import celebration, cues
from sim.arrays import as_point

_MOST_BURSTS = 12
_DECIMALS = {"seconds": 2, "metres": 2, "percent": 0}


class GameView:
    def __init__(
        self, game: Game, hud: Hud, words: Catalogue, is_calm: bool = False, has_levels: bool = True
    ) -> None:
        self.game, self._hud, self._words, self._is_calm = game, hud, words, is_calm
        self.board = Scoreboard(pygame.Rect(0, 0, 640, 480), 1, (), (), 1)
        self._has_levels = has_levels
        self._fitted_for: object = None
        self._bursts: list[tuple[float, Event]] = []
        self._clock = self._score = 0.0
        self._shown: Round | None = None
        self._was_ghost = False

    def update(
        self,
        elapsed: float,
        area: pygame.Rect,
        theme: Theme,
        small: Sequence[str],
        large: Sequence[str],
    ) -> None:
        """`small` and `large` name the buttons."""
        game, round_ = self.game, self.game.round
        self.area, self._clock = area, self._clock + elapsed
        hud, levels = self._hud, len(game.bests) if self._has_levels else 1
        content = (area, levels, small, large, theme.scale, hud.least_type, hud.is_bare)
        if content != self.board.content:
            self.board = Scoreboard(*content)
        scene = round_.live.scene
        if game.is_visitors_work:
            scene = replace(scene, caption={"en": self._words("game.painted_today")})
        heading = hud.update_heading(scene, theme, area)
        if self._fitted_for != (wanted := (heading, self.board, game.index)):
            self._fitted_for, self.camera = (
                wanted,
                self.board.room(heading).fit(round_.frame.edge()),
            )
        if not self._shown or self._shown.level is not round_.level:
            self._bursts, self._score = [], 0.0
        self._shown = round_
        # The player's lost score stays in sight until their next try begins.
        if round_.fingers or game.win or self._was_ghost:
            self._score = game.win.score if game.win else round_.score
        self._was_ghost = bool(game.ghost)
        self._bursts = [
            (time, event)
            for time, event in [*self._bursts, *((self._clock, each) for each in game.events)]
            if self._clock - time < celebration.BURST_SECONDS
        ][-_MOST_BURSTS:]

    def draw(
        self, surface: pygame.Surface, canvas: Canvas, theme: Theme, playback: Playback
    ) -> None:
        game, round_, camera, board = self.game, self.game.round, self.camera, self.board
        calm, unit = self._is_calm, board.unit
        pen = Pen(canvas, camera, theme, min(self.area.size), 0.0 if calm else self._clock)
        round_.draw(pen)
        if not (game.ghost or round_.stars is not None or (handle := round_.handle) is None):
            for centre in camera.to_pixels(np.reshape(handle, (-1, 2))):
                clock = 0.5 if calm else 1.5 * self._clock
                cues.draw_invitation(canvas, theme, centre, 0.04 * pen.picture, pen.unit, clock)
        for time, event in self._bursts:
            centre, age = camera.to_pixels(event.place), self._clock - time
            celebration.draw_burst(canvas, theme, event.name, centre, age, pen.unit, calm)

        is_awarding = (
            bool(game.win and not game.ghost and round_.stars) and game.since_end < CELEBRATION
        )
        best = self._share(game.best.score) if game.best else None
        lit, is_earned = self._lit, bool(game.win or round_.stars) and not is_awarding
        board.add_meter(canvas, theme, self._share(self._score), lit, is_earned, best)
        board.add_levels(canvas, theme, [win.stars if win else 0 for win in game.bests], game.index)
        if is_awarding:
            frame = round_.frame
            centre = camera.to_pixels(
                np.array([frame.left + frame.right, frame.bottom + frame.top]) / 2
            )
            award = (centre, board.star_centres, game.since_end / CELEBRATION, unit, calm)
            celebration.draw_award(canvas, theme, round_.stars or 0, *award)
        canvas.finish(surface.subsurface(self.area.clip(surface.get_rect())), theme)

        self._hud.write(surface, theme, playback, [])
        board.write(
            surface, theme, game.index, self._worded(self._score), self._note, game.is_new_best
        )
        if (hand := game.ghost) and hand.opacity:
            pixel = as_point(camera.to_pixels(hand.place))
            draw_hand(surface, theme, pixel, 0.8 * unit, hand.is_pressing, 0.9 * hand.opacity)

    @property
    def _lit(self) -> int:
        """The stars that were won, or that can still be."""
        game, round_ = self.game, self.game.round
        if game.win:
            return game.win.stars
        if round_.stars is not None:
            return round_.stars
        return round_.stars_for(round_.score)

    @property
    def _note(self) -> str:
        game, words = self.game, self._words
        if game.is_new_best or not game.best:
            return words("game.new_best") * game.is_new_best
        label = words("game.best_today" if self._hud.is_public else "game.best")
        return f"{label} {self._worded(game.best.score)}"

    def _worded(self, score: float) -> str:
        unit = self.game.round.score_unit
        return self._words(f"unit.{unit}", value=f"{score:.{_DECIMALS[unit]}f}")

    def _share(self, score: float) -> float:
        """Of the meter, on which the stars are evenly spaced whatever their marks."""
        marks = self.game.level.marks
        if self.game.round.is_race:
            return float(np.interp(score, [0, *marks[::-1]], [1, *STAR_PLACES[::-1]]))
        return float(np.interp(score, [0, *marks, 1.5 * marks[2]], [0, *STAR_PLACES, 1]))
