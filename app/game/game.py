"""A scene's levels in play: which round is on, who drives it, and what comes after it."""

import itertools
from collections.abc import Iterator

from app.game.finger import Driver, Rows, following
from app.game.ghost_hand import GhostHand
from app.game.kinds.registry import RULES, round_of
from app.game.records import Records
from app.game.round import Event, Round
from app.game.wins import Win, keep, wins_of
from app.live.playback import Playback
from scenes.scene import Challenge, Scene
from sim.integrate.step_control import TooFastError

CELEBRATION = 2.2
"""Seconds from a win to its replay."""
_AFTER_LOSS, _AFTER_SHOWING, _PICTURE_SECONDS = 1.1, 1.6, 4.5
_DEAF_AFTER_WIN = 0.8
"""Seconds in which a press is taken for a part of the round that has just been won."""
_TOURED_LEVELS = 3
_LONGEST_SKIP = 8.0
_HURRY = 3
"""How many times faster than life the ghost hand's paint is laid."""


class Game:
    def __init__(self, scene: Scene, playback: Playback, records: Records) -> None:
        self.scene, self._playback, self._records = scene, playback, records
        self.index = 0
        self.bests = [next(iter(wins_of(records, level)), None) for level in scene.challenges]
        self.round: Round = round_of(scene, self.level)
        self.ghost: GhostHand | None = None
        """While the round is a demonstration or a replay."""
        self.win: Win | None = None
        """The player's, from the moment it is won until their next try."""
        self.is_new_best = False
        self.is_visitors_work = False
        """Whether the tour is showing what someone made."""
        self.since_end = 0.0
        self.events: list[Event] = []
        """Those of the last update."""
        self._is_fair = True
        self._tour: Iterator[tuple[int, Rows | None]] | None = None

    @property
    def level(self) -> Challenge:
        return self.scene.challenges[self.index]

    @property
    def best(self) -> Win | None:
        return self.bests[self.index]

    @property
    def is_touring(self) -> bool:
        return self._tour is not None

    @property
    def would_restart(self) -> bool:
        """Whether a press now would begin a new try."""
        return bool(self.ghost) or not self.round.wants_press

    def choose(self, index: int) -> None:
        self.index = index
        self.retry()

    def retry(self) -> None:
        self._begin()
        self.win, self.is_new_best, self._tour = None, False, None

    def demonstrate(self) -> None:
        self.retry()
        self.ghost = GhostHand(self.round, self.round.demonstration())

    def replay(self) -> None:
        """The round that has just been won, or else the best."""
        if win := self.win or self.best:
            self._tour = None
            self._begin()
            self.ghost = GhostHand(self.round, following(win.hand))

    def tour(self, most_levels: int = _TOURED_LEVELS, start: float = 0.0) -> None:
        """Show the kept pictures and the first few levels, over and over, until someone plays.

        The first begins `start` seconds in.
        """
        levels = list(enumerate(self.scene.challenges))
        painted = [(i, level) for i, level in levels if RULES[level.kind].makes_picture]
        kept = [(win, i) for i, level in painted for win in wins_of(self._records, level)]
        kept.sort(key=lambda each: -each[0].score)
        shows: list[tuple[int, Rows | None]] = [(index, win.hand) for win, index in kept]
        self._tour = itertools.cycle(shows + [(i, None) for i, _ in levels[:most_levels]])
        self._show_next(self._tour)
        if self.ghost and start:
            self.ghost.skip(min(start, _LONGEST_SKIP))

    def press(self, driver: Driver) -> bool:
        """A finger comes down, and starts a new try if it must. Says whether it is in play."""
        if self.round.stars and not self.ghost and self.since_end < _DEAF_AFTER_WIN:
            return False
        if self.would_restart:
            self.retry()
        self.round.driver, self.win, self.is_new_best = driver, None, False
        return True

    def update(self, elapsed: float, usual_speed: float) -> None:
        round_, playback = self.round, self._playback
        was_over, played = round_.stars is not None, 0 if playback.paused else elapsed
        if self.ghost:
            self.ghost.update(played)
        if round_.driver:
            is_stepping = playback.paused and playback.ticks_owed
            self._is_fair &= playback.speed >= usual_speed and not is_stepping
            is_hurried = self.ghost and round_.makes_picture and not self.ghost.is_pressing
            try:
                for _ in range(_HURRY if is_hurried else 1):
                    playback.advance(round_.live, elapsed)
            except TooFastError:
                round_.driver = None
                round_.stars = round_.stars or 0
        round_.update(elapsed)
        self.events, round_.events = round_.events, []
        if was_over:
            self.since_end += played
            self._go_on()
        elif round_.stars and not self.ghost:
            self.win = Win.of(round_)
            self.is_new_best = self._is_fair and keep(self._records, round_, self.win)
            self.bests[self.index] = self.win if self.is_new_best else self.best

    def close(self) -> None:
        self.round.close()

    def _go_on(self) -> None:
        round_, waited = self.round, self.since_end
        if self.ghost and waited > (_PICTURE_SECONDS if round_.lingers else _AFTER_SHOWING):
            if self._tour:
                self._show_next(self._tour)
            elif not (self.win and round_.lingers):
                self._begin()
        elif not (self.ghost or round_.lingers):
            if round_.stars and waited > CELEBRATION:
                self.replay()
            elif not round_.stars and waited > _AFTER_LOSS:
                self._begin()

    def _show_next(self, tour: Iterator[tuple[int, Rows | None]]) -> None:
        self.index, rows = next(tour)
        self._begin()
        self.is_visitors_work = rows is not None
        self.ghost = GhostHand(self.round, following(rows) if rows else self.round.demonstration())

    def _begin(self) -> None:
        old = self.round  # a player's next try learns from it, but not from the ghost's
        self.round = round_of(self.scene, self.level, None if self.ghost and not self.win else old)
        old.close()
        self.ghost, self.since_end, self._is_fair, self.is_visitors_work = None, 0.0, True, False
        self._playback.reset_pacing()
