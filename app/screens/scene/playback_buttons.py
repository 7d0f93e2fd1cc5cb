"""Pause, step, slow motion and restart, for whoever has no keyboard at hand."""

from collections.abc import Iterator, Sequence

import pygame

from app.input.actions import Action
from app.session.session import Session
from render import text
from render.ui.boxes import draw_tag
from render.ui.icons import draw_button

_ICONS = {
    Action.RESTART: "reset",
    Action.SLOW_MOTION: "slow",
    Action.STEP: "step",
    Action.PAUSE: "pause",
}
_CELL, _SMALLEST_CELL = 86, 48
"""In units; and in pixels, which is what a finger needs."""
_FACE = 0.42


class PlaybackButtons:
    def __init__(self, session: Session) -> None:
        self._session = session
        self.places: dict[str, pygame.Rect] = {}
        self._opacity = 0.0

    def update(self, opacity: float, corner: tuple[int, int], taken: Sequence[pygame.Rect]) -> None:
        """They take the first clear place above `corner`. A tiny window has none, and the lab's
        panel has its own."""
        session, playback = self._session, self._session.playback
        self._opacity = 1.0 if playback.paused or playback.speed < 1 else opacity
        self.places = {}
        if self._opacity <= 0 or session.rules.is_locked or session.view.lab.has_panel:
            return
        area, cell = session.view.area, round(max(_CELL * session.view.unit, _SMALLEST_CELL))
        taken = [*taken, *session.hud.taken]
        for block in _blocks(area, corner, cell):
            if area.contains(block) and block.collidelist(taken) < 0:
                columns = block.width // cell
                for number, action in enumerate(_ICONS):
                    row, column = divmod(number, columns)
                    place = (block.left + column * cell, block.top + row * cell)
                    self.places[action] = pygame.Rect(place, (cell, cell))
                return

    def draw(self, surface: pygame.Surface) -> None:
        session, theme, playback = self._session, self._session.theme, self._session.playback
        lit = {Action.PAUSE: playback.paused, Action.SLOW_MOTION: playback.speed < 1}
        for action, icon in _ICONS.items() if self.places else ():
            place, inks = self.places[action], (theme.panel, theme.line, theme.text)
            if lit.get(action):
                inks = (theme.accent, theme.accent, theme.ground)
            shown = "play" if action == Action.PAUSE and playback.paused else icon
            draw_button(surface, shown, place.center, _FACE * place.width, inks, self._opacity)
        if pixel := session.pointers.pixel:
            for name, place in self.places.items():
                if place.collidepoint(pixel):
                    self._name(surface, name, place)

    def _name(self, surface: pygame.Surface, action: str, place: pygame.Rect) -> None:
        session, theme, view = self._session, self._session.theme, self._session.view
        words, size = session.words(f"action.{action}"), text.points(20 * view.unit)
        above = (place.centerx, min(each.top for each in self.places.values()))
        draw_tag(
            surface, theme, words, size, theme.text, above, "midbottom", self._opacity, view.area
        )


def _blocks(area: pygame.Rect, corner: tuple[int, int], cell: int) -> Iterator[pygame.Rect]:
    """A row is best, and near the corner. Failing that, a square will do, and anywhere."""
    for right in range(corner[0], area.left, -cell):
        for columns in (4, 2):
            size = (columns * cell, len(_ICONS) // columns * cell)
            for bottom in range(corner[1], area.top, -cell // 6):
                yield pygame.Rect((0, 0), size).move_to(bottomright=(right, bottom))
