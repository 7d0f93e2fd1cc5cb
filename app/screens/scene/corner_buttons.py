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
from render.ui.pills import Emphasis, draw_pill, pill_area
from render.ui.widgets import type_size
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
        if session.rules.is_locked:
            self._add_public_buttons()
            return
        instruments, opacity = session.live.scene.instruments, _SECONDS - self._since_woken
        size, (centre, radius) = text.points(24 * view.unit), corner_place(view.area, view.unit)
        if view.lab.is_shown:  # there is no hint below them, and little room above
            centre = (view.area.right - 0.85 * radius, view.area.bottom - 0.85 * radius)
        right, is_builder = centre[0] + radius, "builder" in instruments
        if (is_builder or opacity > 0) and session.can_build:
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

    @property
    def _is_shaking(self) -> bool:
        return any(model.shake for model in self._session.live.scene.models)

    @property
    def _can_undo(self) -> bool:
        return Action.UNDO in self._session.kept_work.steps and not self._session.work

    def _tagged(self) -> list[str]:
        session, lab = self._session, self._session.view.lab
        shown: dict[str, bool] = {
            Action.LAB: not lab.is_shown,
            "parameters": lab.is_shown and not lab.has_panel,
            Action.GALLERY: True,
            Action.CHALLENGE: not lab.is_shown
            and any(scene.challenges for scene in session.playlist.scenes),
            Action.UNDO: self._can_undo,
        }
        return [action for action in _TAGS if shown[action]]

    def _add_public_buttons(self) -> None:
        """No pointer hovers in an exhibit, so these always show. They match its own buttons."""
        session, area, theme = self._session, self._session.view.area, self._session.theme
        instruments, offered = session.live.scene.instruments, []
        if "drive" in instruments:
            key = "drive.stop" if self._is_shaking else "drive.start"
            offered.append((Action.DRIVE, "shake", key, Emphasis.PRIMARY))
        is_built = "builder" in instruments or session.editor
        if is_built and session.can_build and session.rules.builder:
            offered.append((Action.BUILD, "edit", "kiosk.build", Emphasis.PLAIN))
        if self._can_undo:
            offered.append((Action.UNDO, "undo", "corner.undo", Emphasis.PLAIN))
        least = type_size(session.size, theme.scale)
        bottom = area.bottom - least
        for action, icon, key, emphasis in offered:
            size = round(1.2 * least) if emphasis is Emphasis.PRIMARY else least
            face = pill_area(label := session.words(key), size)
            beside_mount = max(area.width // 2 - 3 * least, 9 * least)  # which is in the middle
            face.width = max(min(face.width, beside_mount, area.width - 2 * least), 1)
            face.bottomright = (area.right - least, bottom)
            self._paint(draw_pill, theme, face, icon, label, size, emphasis)
            self.places[action], bottom = (
                face.inflate(least // 2, least // 2),
                face.top - least // 2,
            )

    def _add_switch(self, radius: float) -> pygame.Rect:
        """Returns what it covers, with its label."""
        view, theme, words = self._session.view, self._session.theme, self._session.words
        is_on = self._is_shaking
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
        self._paint(draw_button, "shake", centre, radius, (face, theme.accent, icon))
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
