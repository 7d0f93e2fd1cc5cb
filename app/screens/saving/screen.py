"""The Save dialog. The scene waits behind it, so what is saved is what was showing."""

import contextlib
import math
from collections.abc import Callable

import pygame

from app.input import keyboard
from app.input.actions import Action
from app.input.gesture import Gesture
from app.input.inputs import Input, Key, Press, Typed
from app.screens.saving.choices import Offer
from app.screens.saving.form import Form
from app.screens.saving.layout import Layout, Part
from app.screens.saving.view import draw_dialog
from app.session.screen import Level, Screen
from app.session.session import Session
from render.raster.canvas import new_surface
from sim.arrays import Point

_LET_THROUGH = (Action.BACK, Action.SAVE_AS, Action.FULL_SCREEN, Action.QUIT)


class SavingScreen(Screen):
    level = Level.MENU
    form: Form
    layout: Layout
    _backdrop: pygame.Surface

    def __init__(self, session: Session) -> None:
        self._session = session
        self._typed = (0, "")
        """The name that was last typed, after the number of the scene that it was for."""
        self._lit: Part | None = None

    def open(self) -> bool:
        session = self._session
        if session.screens.main.level is Level.MENU:
            return False
        window = new_surface(session.size)
        session.screens.draw(window)
        self._backdrop = window.copy()
        self._backdrop.fill((110, 110, 110), special_flags=pygame.BLEND_MULT)
        typed = self._typed[1] if self._typed[0] == session.scenes_begun else ""
        self.form = Form([*Offer(session).choices(window)], session.words("saving.keys"), typed)
        session.hud.forget_notice()
        return True

    def handle(self, given: Input) -> bool:
        match given:
            case str():
                return given not in _LET_THROUGH
            case Key():
                return self._key(given.event)
            case Typed():
                self.form.name.type(given.text)
            case Press() if (part := self.layout.part_at(given.pixel)) and part.act:
                self._session.pointers.begin(_Tap(given.pixel, part.area, part.act), given.who)
        return True

    def claims(self, key: pygame.Event) -> bool:
        """Enter is left to press for the steered hand."""
        return bool(key.key == pygame.K_SPACE)

    def update(self, elapsed: float, area: pygame.Rect) -> pygame.Rect:
        session, pixel = self._session, self._session.pointers.pixel
        folder = session.capture.saver.folder
        self.layout = Layout(area, self.form, session.words, folder, self._save, self._close)
        self._lit = self.layout.part_at(pixel) if pixel else None
        self.is_pointing = bool(self._lit)
        return area

    def draw(self, surface: pygame.Surface) -> None:
        theme, prompt = self._session.theme, self._session.words("saving.name")
        if self._backdrop.size == surface.size:
            surface.blit(self._backdrop)
        else:
            surface.fill(theme.ground_edge)
        draw_dialog(surface, theme, self.layout, self.form.name, prompt, self._lit)

    def _key(self, event: pygame.Event) -> bool:
        """Letters come again as `Typed`, and must not act as keys meanwhile."""
        form = self.form
        if event.key in (pygame.K_ESCAPE, pygame.K_F11):
            return False
        if keyboard.is_shortcut(event):
            if keyboard.key_of(event) == pygame.K_a:
                form.name.is_selected = True
            elif keyboard.key_of(event) == pygame.K_v:
                with contextlib.suppress(pygame.error, UnicodeError):  # it holds no text
                    form.name.type(pygame.scrap.get_text().strip())
            # On a Mac, Option with a letter types an accent.
            return bool(event.mod & pygame.KMOD_ALT)
        if event.key in (pygame.K_RETURN, pygame.K_KP_ENTER):
            self._save()
        elif event.key in (pygame.K_UP, pygame.K_DOWN):
            form.step_choice(1 if event.key == pygame.K_DOWN else -1)
        elif event.key == pygame.K_TAB:
            form.step_ending()
        else:
            form.name.key(event.key)
        return True

    def _save(self) -> None:
        session, name = self._session, self.form.name
        self._typed = (session.scenes_begun, name.text * name.is_edited)
        self._close()
        session.hud.notify("saving.under_way")
        self.form.save()

    def _close(self) -> None:
        self._session.pointers.cancel()
        self._session.screens.close(Action.SAVE_AS)


class _Tap(Gesture):
    """It acts as it lifts, unless it has slid away."""

    def __init__(self, pixel: Point, area: pygame.Rect, act: Callable[[], None]) -> None:
        super().__init__(pixel)
        self._reach, self._act = area.inflate([math.ceil(area.height / 3)] * 2), act

    def update(self, elapsed: float, snapping: bool) -> None:
        pass

    def finish(self, elapsed: float, snapping: bool) -> None:
        if self._reach.collidepoint(self.pixel):
            self._act()
