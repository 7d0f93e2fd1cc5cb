"""The list of controls, beside whatever is showing."""

import pygame

from app.input import keyboard
from app.input.actions import Action
from app.input.bindings import gesture_rows
from app.input.inputs import Input, Key, Press
from app.input.steering.layout import hand_rows, pad_rows
from app.session.screen import Level, Screen
from app.session.session import Session
from render.ui.help_panel import HelpPanel, Row

_PAGE_KEYS = (pygame.K_PAGEUP, pygame.K_PAGEDOWN)
_HAND_ACTIONS = (Action.HAND, Action.THROW)


class HelpScreen(Screen):
    level = Level.PANEL
    _panel: HelpPanel

    def __init__(self, session: Session) -> None:
        self._session = session
        self._made_for: object = None
        self._is_second_page = False

    def open(self) -> bool:
        self._is_second_page = False
        self._session.hud.show_hint(False)
        return True

    def handle(self, given: Input) -> bool:
        """A press on the panel turns the page."""
        is_on_panel = isinstance(given, Press) and self._panel.area.collidepoint(given.pixel)
        is_turned = is_on_panel or (isinstance(given, Key) and given.event.key in _PAGE_KEYS)
        self._is_second_page ^= is_turned
        return is_turned

    def update(self, elapsed: float, area: pygame.Rect) -> pygame.Rect:
        theme, words = self._session.theme, self._session.words
        if self._made_for != (wanted := (area.size, theme, words.language, self._is_second_page)):
            self._panel = HelpPanel(area.size, theme, words("help.title"), self._rows())
            self._made_for = wanted
        return self._panel.rest

    def draw(self, surface: pygame.Surface) -> None:
        self._panel.draw(surface)

    def _rows(self) -> list[Row]:
        """One page would not fit a small window."""
        keys, words = self._session.keys, self._session.words
        if not self._is_second_page:
            more = ((words("key.page_down"),), words("help.more"))
            return [*gesture_rows(words), *keys.rows(words, keyboard.is_mac()), more]
        return [
            *(((keys.cap_of(each, words),), words(f"action.{each}")) for each in _HAND_ACTIONS),
            ((words("key.page_up"),), words("help.others")),
            (words("help.hand"), ""),
            *hand_rows(words),
            (words("help.pad"), ""),
            *pad_rows(words),
        ]
