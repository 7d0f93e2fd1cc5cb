"""An exhibit's tour as `record` shows it, for a screen that nobody can touch."""

import math
import random
from dataclasses import replace
from fractions import Fraction

import pygame

from app.capture.dissolve import DISSOLVE_SECONDS, lay_over
from app.kiosk.exhibit import Exhibit
from app.kiosk.touring.demo_hand import DemoHand
from app.kiosk.touring.tour import Tour, is_timed
from app.screens.challenge.screen import ChallengeScreen
from app.session.film import for_film, wait_while
from app.session.playlist import Playlist
from app.session.scene_view import Setup
from app.shell.player import Player
from assets.catalogue import Catalogue
from render.raster.canvas import new_surface
from render.theme import Theme
from render.ui.hud import unit_for
from render.ui.kiosk.cues import draw_hand
from scenes.scene import Scene
from sim.arrays import as_point

_STEP = Fraction(1, 60)
"""The hand moves as often as it does in the window, whatever the film's own rate."""
_HEADING_FADE = Fraction(1, 2)
"""Seconds. A scene's words go before it dissolves, so that the next one's never lie over them."""


def length_of(exhibit: Exhibit) -> Fraction:
    """Of the whole tour, in seconds."""
    return sum((_seconds_for(exhibit, scene) for scene in exhibit.scenes), Fraction(0))


class TourFilm:
    """After the last scene it goes on to the first."""

    def __init__(
        self,
        exhibit: Exhibit,
        theme: Theme,
        words: Catalogue,
        size: tuple[int, int],
        has_text: bool,
        dissolves: bool,
        setup: Setup,
        loop: tuple[Fraction, Fraction] | None = None,
    ) -> None:
        """A `loop` is the start and the end of a video that closes by dissolving into its start."""
        self._exhibit, self._size = exhibit, size
        playlist = Playlist([_for_tour(scene, has_text) for scene in exhibit.scenes])
        rules = replace(exhibit.rules, instruments=())
        self._player = Player(playlist, theme, words, size, rules, film=setup)
        self._session = self._player.session
        self._hand = DemoHand(self._session, random.Random(0))
        self._leaving = new_surface(size) if dissolves else None
        self.now = self._began = self._ends = Fraction(0)
        self._closes_at = _seam_of(exhibit, *loop) if loop else math.inf

    @property
    def scene(self) -> Scene:
        return self._session.playlist.current

    def begin(self) -> None:
        """Start the open scene, at its later start if it has one."""
        self._take(Tour(self._session, self._hand, self._exhibit.seconds_for(self.scene)))

    def step_towards(self, then: Fraction) -> None:
        if self.now >= self._ends:
            self._go_on()
        step = min(then, self._ends, (self.now // _STEP + 1) * _STEP) - self.now
        self._tour.update(float(step))
        self._update(float(step))
        self.now += step
        if self._leaving:
            left = min(self._ends, self._closes_at) - self.now
            self._session.hud.heading_opacity = float(left / _HEADING_FADE)

    def draw(self, surface: pygame.Surface) -> None:
        """The screens alone: the player would add buttons, hints and notices."""
        hand, theme = self._hand, self._session.theme
        self._player.screens.draw(surface)
        if hand.opacity:
            unit = unit_for(self._size, theme.scale)
            draw_hand(surface, theme, as_point(hand.pixel), unit, hand.is_pressing, hand.opacity)
        if self._leaving and self._began:
            lay_over(surface, self._leaving, 1 - (self.now - self._began) / DISSOLVE_SECONDS)

    def close(self) -> None:
        self._player.close()

    def _go_on(self) -> None:
        if self._leaving:
            last = new_surface(self._size)
            self.draw(last)
            self._leaving = last
        self._take(self._tour.go_on(self._exhibit.seconds_for))

    def _take(self, tour: Tour) -> None:
        self._tour: Tour = tour
        self._began, self._ends = self.now, self.now + _seconds_for(self._exhibit, self.scene)
        self._session.view.handling.has_grabbed = True  # so no ripple invites a touch
        self._update(0)

    def _update(self, elapsed: float) -> None:
        self._hand.update(elapsed)
        self._player.update(elapsed, self._size)
        wait_while(self._is_working, lambda: self._player.update(0, self._size))

    def _is_working(self) -> bool:
        main = self._player.screens.main
        if isinstance(main, ChallengeScreen):
            return main.game.round.is_working
        return self._session.view.is_working


def _seam_of(exhibit: Exhibit, start: Fraction, end: Fraction) -> Fraction | float:
    """When a loop begins to dissolve into another part of the tour, if it ever does."""
    closing = min(DISSOLVE_SECONDS, (end - start) / 2)
    is_same_moment = start >= closing and (end - start) % length_of(exhibit) == 0
    return math.inf if is_same_moment or len(exhibit.scenes) == 1 else end - closing


def _seconds_for(exhibit: Exhibit, scene: Scene) -> Fraction:
    return Fraction(str(exhibit.seconds_for(scene)))


def _for_tour(scene: Scene, has_text: bool) -> Scene:
    """The hand works the builder, and spares a timed experiment even if its clock is left out."""
    filmed = for_film(scene, has_text)
    if has_text and "builder" in scene.instruments:
        filmed = replace(filmed, instruments=(*filmed.instruments, "builder"))
    return replace(filmed, tour=replace(scene.tour, throw=math.inf)) if is_timed(scene) else filmed
