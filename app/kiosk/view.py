"""The exhibit's picture: the stage, its label and controls, and dissolves so that nothing flashes.

The player knows only the stage, and counts its pixels from the stage's corner.
"""

from collections.abc import Mapping
from typing import NamedTuple

import pygame

from app.capture.dissolve import DISSOLVE_SECONDS, Dissolve
from app.input.actions import Action
from app.kiosk.access import Access
from app.kiosk.offers import offer_for
from app.kiosk.touring.demo_hand import DemoHand
from app.kiosk.wording import Wordings
from app.session.session import Session
from app.shell.player import Player
from render.theme import Theme
from render.ui.hud import unit_for
from render.ui.kiosk.brand import Brand
from render.ui.kiosk.controls import Control, ControlBar, Offer
from render.ui.kiosk.cues import draw_countdown, draw_hand
from render.ui.kiosk.label import WallLabel, Wording
from render.ui.kiosk.layout import KioskLayout
from sim.arrays import Point, as_point

_VISITED_DISSOLVE_SECONDS = 0.4
_LIT_SECONDS = 0.3
_STRETCHES = (1.0, 1.25, 1.5, 2.0, 2.5)
_MOUSE = (pygame.MOUSEBUTTONDOWN, pygame.MOUSEMOTION, pygame.MOUSEBUTTONUP)
_FINGER = (pygame.FINGERDOWN, pygame.FINGERMOTION, pygame.FINGERUP)


class _Words(NamedTuple):
    label: WallLabel
    theme: Theme
    opacity: float


class KioskView:
    def __init__(
        self, brand: Brand, access: Access, languages: Mapping[str, str], size: tuple[int, int]
    ) -> None:
        """`languages` has each one's name for itself, by its code."""
        self._brand, self._access, self._languages = brand, access, languages
        self._wordings = Wordings()
        self._pressed, self._lit_for = "", 0.0
        self._showing: object = None
        self._dissolve = Dissolve(size)
        self._written: _Words | None = None
        self._leaving: _Words | None = None
        self._surround: object = None
        """All that the label and the buttons last showed, unless something lay over the picture."""
        self.reset(size)

    @property
    def size(self) -> tuple[int, int]:
        return self.layout.size

    @property
    def scene_area(self) -> pygame.Rect:
        """What is left for the player."""
        return self.layout.stage

    @property
    def theme(self) -> Theme:
        """For what is on the stage."""
        return self._access.theme(self.layout.stage_scale)

    def reset(self, size: tuple[int, int]) -> None:
        self.explains = False
        """Whether "what am I seeing?" is open."""
        self.menu = ""
        """The name of the one that is open."""
        self.layout = KioskLayout(size, self._access.scale, self._access.is_low)
        self.label = WallLabel(self.layout, Wording(), self._brand)
        self.bar = ControlBar(self.layout, Offer(None, None, Control("reset", "reset", ""), ()))
        self._laid_out_for: object = None

    def on_stage(self, event: pygame.Event, density: float) -> pygame.Event:
        """The event as the player sees it."""
        (left, top), (width, height) = self.scene_area.topleft, self.size
        if event.type in _MOUSE:
            moved = {"pos": (event.pos[0] - left / density, event.pos[1] - top / density)}
        elif event.type in _FINGER:
            moved = {"x": event.x - left / width, "y": event.y - top / height}
        else:
            return event
        return pygame.Event(event.type, event.dict | moved)

    def press(self, pixel: Point) -> str | None:
        """Returns its command. A press on the explanation closes it, if that is within reach."""
        name = self.bar.button_at(pixel)
        self._pressed, self._lit_for = name or "", _LIT_SECONDS
        if name or self.bar.sheet.collidepoint(pixel):
            return name
        if self.layout.touchable.collidepoint(pixel):
            self.menu = ""
            if self.label.wording.explanation and self.layout.label.collidepoint(pixel):
                return "about"
        return None

    def covers(self, pixel: Point) -> bool:
        """Whether a press there is not for the player."""
        return self.bar.sheet.collidepoint(pixel) or not self.scene_area.collidepoint(pixel)

    def update(self, elapsed: float, session: Session) -> None:
        self._lit_for -= elapsed
        # With reduced motion, the last picture hides the rush to a scene's later start.
        if not (session.rules.is_calm and session.playback.is_skipping):
            self._dissolve.update(elapsed)

    def lay_out(self, size: tuple[int, int], session: Session, tip: str) -> None:
        """`tip` is the key of what a visitor with a stick is told."""
        access, wording = self._access, self._wordings.of(session, self.explains, tip)
        if self._laid_out_for != (content := (size, access.on, wording, tip)):
            self._laid_out_for = content
            stretches = _STRETCHES[bool(tip) and size[0] < size[1] :]  # a tip needs a line
            for stretch in stretches if wording.explanation else stretches[:1]:
                self.layout = KioskLayout(size, access.scale, access.is_low, stretch)
                self.label = WallLabel(self.layout, wording, self._brand)
                if self.label.is_legible:
                    break
        offer = offer_for(session, access, self._languages, self.menu, self.explains)
        if (self.bar.layout, self.bar.offer) != (self.layout, offer):
            self.bar = ControlBar(self.layout, offer)

    def draw(
        self,
        surface: pygame.Surface,
        player: Player,
        demo_hand: DemoHand,
        countdown: tuple[float, float] | None,
        is_touring: bool,
        is_kept: bool = False,
    ) -> None:
        session, stage, theme = player.session, self.scene_area, player.session.theme
        gallery, has_lab = session.screens[Action.GALLERY], session.view.lab.is_shown
        showing = (session.scenes_begun, id(player), gallery, stage, has_lab, theme, self.explains)
        if showing != self._showing:
            self._keep_last_picture(surface)
            self._showing = showing
        pressed, name = self._pressed * (self._lit_for > 0), session.words.pick(self._brand.name)
        surround = (self.label, self.bar, theme, pressed, name, self._access.plain_theme)
        is_covered = demo_hand.opacity or countdown or self.bar.sheet or player.hand.is_seen
        is_clear = self._dissolve.is_over and not is_covered
        before, self._surround = self._surround, surround if is_clear else None
        is_kept = is_kept and is_clear and before == surround
        player.draw(surface.subsurface(stage), is_kept)
        if is_kept:
            return
        self._draw_label(surface, theme, name)
        if demo_hand.opacity:
            pixel, unit = as_point(demo_hand.pixel + stage.topleft), unit_for(self.size, 1)
            draw_hand(surface, theme, pixel, unit, demo_hand.is_pressing, demo_hand.opacity)
        seconds = DISSOLVE_SECONDS if is_touring else _VISITED_DISSOLVE_SECONDS
        self._dissolve.draw(surface, seconds)
        self._written = words = self._words_at(self._dissolve.progress(seconds), theme)
        words.label.draw(surface, words.theme, self.bar.sheet, words.opacity)
        self.bar.draw(surface, theme, pressed)
        player.hand.draw(surface)
        if countdown:
            above_buttons = stage.move(0, -3 * self.layout.type_size)
            draw_countdown(
                surface, theme, above_buttons, session.words("kiosk.countdown"), *countdown
            )

    def _draw_label(self, surface: pygame.Surface, theme: Theme, name: str) -> None:
        stage, brand = self.scene_area, self._brand
        surface.fill(theme.ground_edge, (0, 0, self.size[0], stage.top))
        surface.fill(theme.ground_edge, (0, stage.top, stage.left, self.bar.area.top - stage.top))
        self.label.draw_brand(surface, theme, self._access.plain_theme, name, brand.logo)

    def _words_at(self, progress: float, theme: Theme) -> _Words:
        """In a dissolve, the old words have gone before the new ones come."""
        old, rising = self._leaving, 2 * progress - 1
        if old and (old.label.blocks, old.theme) == (self.label.blocks, theme):
            return _Words(self.label, theme, max(old.opacity, rising))
        if old and rising < 0:
            return old._replace(opacity=-rising * old.opacity)
        return _Words(self.label, theme, max(rising, 0))

    def _keep_last_picture(self, surface: pygame.Surface) -> None:
        """The surface still holds it."""
        if self._dissolve.size != self.size:
            self._dissolve = Dissolve(self.size)
            if self._showing is not None:
                return  # the window has changed size, and holds nothing
        self._leaving = self._written
        if self._leaving:
            self._leaving.label.erase(surface, self._leaving.theme)
        self._dissolve.begin(surface)
