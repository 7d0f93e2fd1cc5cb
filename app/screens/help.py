"""The list of controls, beside whatever is showing."""

import pygame

from app.input import keyboard
from app.input.bindings import gesture_rows
from app.input.inputs import Input, Press
from app.input.steering.layout import hand_rows, pad_rows
from app.session.screen import Level, Screen
from app.session.session import Session
from render.ui.help_panel import HelpPanel, Row


class HelpScreen(Screen):
    level = Level.PANEL
    _panel: HelpPanel

    def __init__(self, session: Session) -> None:
        self._session = session
        self._made_for: object = None

    def handle(self, given: Input) -> bool:
        return isinstance(given, Press) and self._panel.area.collidepoint(given.pixel)

    def update(self, elapsed: float, area: pygame.Rect) -> pygame.Rect:
        theme, words = self._session.theme, self._session.words
        if self._made_for != (wanted := (area.size, theme, words.language)):
            keys = self._session.keys.rows(words, keyboard.is_mac())
            rows: list[Row] = [*gesture_rows(words), *keys]
            rows += [(words("help.hand"), ""), *hand_rows(words)]
            rows += [(words("help.pad"), ""), *pad_rows(words)]
            self._panel = HelpPanel(area.size, theme, words("help.title"), rows)
            self._made_for = wanted
        return self._panel.rest

    def draw(self, surface: pygame.Surface) -> None:
        self._panel.draw(surface)
