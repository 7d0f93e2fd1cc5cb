"""The exhibit's picture: the scene, its controls, and dissolves so that nothing flashes."""

import math
from collections.abc import Mapping

import pygame

from app.input.actions import Action
from app.kiosk.demo_hand import DemoHand
from app.shell.player import Player
from assets.catalogue import Catalogue
from render.raster.canvas import new_surface
from render.theme import Theme
from render.ui.exhibit import AboutPanel, ControlBar, draw_countdown, draw_hand
from render.ui.hud import unit_for
from scenes.originals import original_of
from scenes.scene import Scene
from sim.arrays import Point, as_point, smoothstep

_TOURING_FADE, _VISITED_FADE = 1.2, 0.4
_LIT_SECONDS = 0.3


class KioskView:
    def __init__(self, theme: Theme, words: Catalogue, size: tuple[int, int]) -> None:
        self._theme, self._words = theme, words
        self.explains = False
        """Whether "what am I seeing?" is open."""
        self.bar = ControlBar(size, {}, theme.scale)
        self.about: AboutPanel | None = None
        self._pressed, self._lit_for = "", 0.0
        self._showing: object = None
        self._leaving: pygame.Surface | None = None
        self._faded_for = math.inf

    @property
    def size(self) -> tuple[int, int]:
        return self.bar.window

    @property
    def scene_area(self) -> pygame.Rect:
        """What is left for the player."""
        return self.about.rest if self.about else self.bar.rest

    def press(self, pixel: Point) -> str | None:
        """A press on the explanation closes it."""
        name = self.bar.button_at(pixel)
        self._pressed, self._lit_for = name or "", _LIT_SECONDS
        return "about" if self.about and self.about.area.collidepoint(pixel) else name

    def update(
        self, elapsed: float, size: tuple[int, int], player: Player, controls: Mapping[str, str]
    ) -> None:
        self._lit_for -= elapsed
        # With reduced motion, the last picture hides the rush to a scene's later start.
        if not (player.session.rules.is_calm and player.session.playback.is_skipping):
            self._faded_for += min(elapsed, 0.05)
        if (self.bar.window, self.bar.labels) != (size, controls):
            self.bar = ControlBar(size, controls, self._theme.scale)
        words, scene = self._words, player.session.live.scene
        if not self.explains or player.screens[Action.GALLERY]:
            self.about = None
            return
        about = explanation(scene, words)
        content = (self.bar.rest, words("kiosk.about"), about, self._theme.scale)
        if not self.about or self.about.content != content:
            self.about = AboutPanel(*content)

    def draw(
        self,
        surface: pygame.Surface,
        player: Player,
        demo_hand: DemoHand,
        countdown: tuple[float, float] | None,
        is_touring: bool,
    ) -> None:
        theme, unit, session = self._theme, unit_for(self.size, self._theme.scale), player.session
        gallery, has_lab = session.screens[Action.GALLERY], session.view.lab.is_shown
        showing = (session.scenes_begun, id(player), gallery, self.scene_area, has_lab)
        if showing != self._showing:
            self._keep_last_picture(surface)
            self._showing = showing
        player.draw(surface.subsurface(self.scene_area))
        if self.about:
            self.about.draw(surface, theme)
        if demo_hand.opacity:
            pixel = as_point(demo_hand.pixel)
            draw_hand(surface, theme, pixel, unit, demo_hand.is_pressing, demo_hand.opacity)
        done = self._faded_for / (_TOURING_FADE if is_touring else _VISITED_FADE)
        if self._leaving and done < 1:
            self._leaving.set_alpha(round(255 * (1 - smoothstep(done))))
            surface.blit(self._leaving, (0, 0))
        else:
            self._faded_for = math.inf

        builder = session.screens[Action.BUILD]
        states = {"about": self.about, "scenes": gallery, "build": builder, "lab": has_lab}
        lit = {name for name, is_on in states.items() if is_on}
        lit |= {self._pressed} if self._lit_for > 0 else set()
        unusable = {"build": not session.can_build, "lab": session.screens[Action.CHALLENGE]}
        self.bar.draw(surface, theme, lit, [name for name, is_so in unusable.items() if is_so])
        player.hand.draw(surface)
        if countdown:
            draw_countdown(
                surface, theme, self.scene_area, self._words("kiosk.countdown"), *countdown
            )

    def _keep_last_picture(self, surface: pygame.Surface) -> None:
        """The surface still holds it."""
        if not self._leaving or self._leaving.size != self.bar.rest.size:
            self._leaving, self._faded_for = new_surface(self.bar.rest.size), math.inf
            if self._showing is not None:
                return  # the window has changed size, and holds nothing
        self._leaving.blit(surface, (0, 0))
        self._faded_for = 0.0


def explanation(scene: Scene, words: Catalogue) -> str:
    """Its own, or else that of the bundled scene which it is, or is a copy of."""
    key = f"about.{original_of(scene)}"
    return words.pick(scene.about) or words(key if key in words else "kiosk.any_scene")
