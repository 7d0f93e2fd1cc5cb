"""Stands in for something whose kernels are not ready yet."""

from collections.abc import Callable, Collection
from dataclasses import dataclass

import pygame

from app.input.actions import Action
from app.input.inputs import Input
from app.session.screen import Level, Screen
from app.session.session import Session
from render.ui.splash import Splash

_PASSED_ON = (
    *(Action.BACK, Action.QUIT, Action.FULL_SCREEN, Action.THEME),
    *(Action.PREVIOUS_SCENE, Action.NEXT_SCENE),
)


@dataclass(frozen=True)
class Request:
    title: str
    needs: Collection[str]
    """Sets of kernels."""
    carry_out: Callable[[], None]
    index: int
    """The place in the playlist from which "next scene" counts meanwhile."""


class WaitingScreen(Screen):
    level = Level.MENU

    def __init__(self, session: Session, request: Request, progress: Callable[[], float]) -> None:
        self._session, self.request, self._progress = session, request, progress
        self._splash = Splash()

    def handle(self, given: Input) -> bool:
        """The hidden scene is left as it is."""
        return isinstance(given, str) and given not in _PASSED_ON

    def update(self, elapsed: float, area: pygame.Rect) -> pygame.Rect:
        self._splash.update(elapsed, self._progress())
        return area

    def draw(self, surface: pygame.Surface) -> None:
        session, words = self._session, self._session.words
        hint = words("waiting.back", key=session.keys.cap_of(Action.BACK, words))
        self._splash.draw(surface, session.theme, self.request.title, words("waiting.later"), hint)
