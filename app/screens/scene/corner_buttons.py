"""The buttons over a scene that lead to everything else without a keyboard."""

import math
from collections.abc import Callable
from typing import Concatenate, ParamSpec

import pygame

from app.input.actions import Action
from app.screens.scene.playback_buttons import PlaybackButtons
from app.session.session import Session
from render import text
from render.ui.boxes import draw_tag, tag_area
from render.ui.icons import corner_place, draw_button
from sim.arrays import Point

_Rest = ParamSpec("_Rest")
_SECONDS = 4.0
_TAGS: dict[str, str] = {
    Action.LAB: "card.open",
    "parameters": "card.open",
    Action.GALLERY: "gallery.title",
    Action.CHALLENGE: "corner.games",
    Action.UNDO: "corner.undo",
}


class CornerButtons:
    """Most show for a while after the pointer moves. What a scene is about shows always."""

    def __init__(self, session: Session) -> None:
        self._session, self._since_woken = session, math.inf
        self.places: dict[str, pygame.Rect] = {}
        self._painters: list[Callable[[pygame.Surface], object]] = []
        self._playback = PlaybackButtons(session)

    def wake(self, pixel: Point) -> None:
        """A pointer that is working the lab leaves the scene clear."""
        if not self._session.view.lab.covers(pixel):
            self._since_woken = 0.0

    def action_at(self, pixel: Point) -> str | None:
        return next((each for each, at in self.places.items() if at.collidepoint(pixel)), None)

    def update(self, elapsed: float) -> None:
        self._since_woken += elapsed
        self.places, self._painters = {}, []
        session, view, theme = self._session, self._session.view, self._session.theme
        if view.lab.fills_window:
            self._playback.places = {}
            return
        instruments, is_public = session.live.scene.instruments, session.rules.is_locked
        # In public no pointer hovers, and only undo is offered.
        opacity = 1.0 if is_public else _SECONDS - self._since_woken
        size, (centre, radius) = text.points(24 * view.unit), corner_place(view.area, view.unit)
        if view.lab.is_shown:  # there is no hint below them, and little room above
            centre = (view.area.right - 0.85 * radius, view.area.bottom - 0.85 * radius)
        right, is_builder = centre[0] + radius, "builder" in instruments
        if not is_public and (is_builder or opacity > 0) and session.can_build:
            inks = (theme.accent, theme.accent) if is_builder else (theme.line, theme.text)
            own, shown = (radius, 1.0) if is_builder else (0.62 * radius, opacity)
            self._paint(draw_button, "edit", centre, own, (theme.panel, *inks), shown)
            right = self._place(Action.BUILD, centre, 1.15 * own).left - size / 2
        for action in self._tagged() if opacity > 0 else ():
            words, place = session.words(_TAGS[action]), (right, centre[1])
            self._paint(
                draw_tag, theme, words, size, theme.text, place, "midright", opacity, view.area
            )
            tag = tag_area(words, size, place, "midright", view.area)
            self.places[action], right = tag.inflate(size // 2, size), tag.left - size / 2
        taken = [self._add_switch(radius)] if "drive" in instruments else []
        edge = centre[0] + (radius if is_builder else 0.74 * radius)
        top = centre[1] - max((1.15 if is_builder else 0.8) * radius, 1.5 * size)
        self._playback.update(opacity, (round(edge), round(top)), taken)
        self.places |= self._playback.places

    def draw(self, surface: pygame.Surface) -> None:
        for paint in self._painters:
            paint(surface)
        self._playback.draw(surface)

    def _tagged(self) -> list[str]:
        session, is_public = self._session, self._session.rules.is_locked
        lab = session.view.lab
        shown: dict[str, bool] = {
            Action.LAB: not (is_public or lab.is_shown),
            "parameters": not (is_public or lab.has_panel) and lab.is_shown,
            Action.GALLERY: not is_public,
            Action.CHALLENGE: not (is_public or lab.is_shown)
            and any(scene.challenges for scene in session.playlist.scenes),
            Action.UNDO: Action.UNDO in session.kept_work.steps and not session.work,
        }
        return [action for action in _TAGS if shown[action]]

    def _add_switch(self, radius: float) -> pygame.Rect:
        """Returns what it covers, with its label."""
        view, theme, words = self._session.view, self._session.theme, self._session.words
        is_on = any(model.shake for model in view.live.scene.models)
        size, area = text.points(22 * view.unit), view.area
        label = text.balanced(words("drive.stop" if is_on else "drive.start"), size, 9 * size, 2)
        half = max(radius, *(text.width_of(line, size) / 2 for line in label))
        centre = (area.right - half - 1.5 * size, area.top + 0.6 * area.height)
        if area.width < 1.3 * area.height:  # there the pendulum sweeps the whole width
            centre = (area.left + half + 1.5 * size, area.bottom - radius - 6 * size)
            covered = pygame.Rect(centre[0] - half, centre[1], 2 * half, radius + 3 * size)
            if readings := covered.collideobjects(self._session.hud.taken):
                centre = (centre[0], readings.top - covered.height)
        face, icon = (theme.accent, theme.ground) if is_on else (theme.panel, theme.accent)
        self._paint(draw_button, "power", centre, radius, (face, theme.accent, icon))
        for number, line in enumerate(label):
            top = centre[1] + radius + (0.4 + 1.25 * number) * size
            self._paint(text.write, line, size, theme.text, (centre[0], top), "midtop")
        words_area = pygame.Rect(centre[0] - half, centre[1] + radius, 2 * half, 3 * size)
        return self._place(Action.DRIVE, centre, 1.25 * radius).union(words_area)

    def _paint(
        self,
        draw: Callable[Concatenate[pygame.Surface, _Rest], object],
        *arguments: _Rest.args,
        **options: _Rest.kwargs,
    ) -> None:
        self._painters.append(lambda surface: draw(surface, *arguments, **options))

    def _place(self, action: Action, centre: Point, radius: float) -> pygame.Rect:
        self.places[action] = pygame.Rect(0, 0, 2 * radius, 2 * radius).move_to(center=centre)
        return self.places[action]
