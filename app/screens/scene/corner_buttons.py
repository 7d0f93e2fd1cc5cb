"""The buttons over a scene that lead to everything else without a keyboard."""

import math
from collections.abc import Collection
from dataclasses import replace

import pygame

from app.input.bindings import Action
from app.screens.builder.layout import corner_button
from app.session.scene_view import SceneView
from assets.catalogue import Catalogue
from render import text
from render.theme import Theme
from render.ui.boxes import draw_tag
from render.ui.icons import draw_button
from sim.arrays import Point

_SECONDS = 4.0
_TAGS = {Action.LAB: "card.open", Action.GALLERY: "gallery.title", Action.UNDO: "offer.undo"}


class CornerButtons:
    """Most show for a while after the pointer moves. What a scene is about shows always."""

    def __init__(self, words: Catalogue, is_public: bool = False) -> None:
        self._words, self._is_public = words, is_public
        self.since_pointed = math.inf
        self.places: dict[Action, pygame.Rect] = {}

    def action_at(self, pixel: Point) -> Action | None:
        return next((each for each, at in self.places.items() if at.collidepoint(pixel)), None)

    def draw(
        self, surface: pygame.Surface, theme: Theme, show: SceneView, actions: Collection[Action]
    ) -> None:
        instruments, opacity = show.live.scene.instruments, _SECONDS - self.since_pointed
        size, knob = text.points(24 * show.unit), corner_button("edit", show.area)
        right, y = knob.centre[0] + knob.radius, knob.centre[1]
        is_builder = "builder" in instruments
        if Action.BUILD in actions and (is_builder or opacity > 0):
            inks = (theme.accent, theme.accent) if is_builder else (theme.line, theme.text)
            knob = knob if is_builder else replace(knob, radius=0.62 * knob.radius)
            own = 1.0 if is_builder else opacity
            draw_button(surface, "edit", knob.centre, knob.radius, (theme.panel, *inks), own)
            self._place(Action.BUILD, knob.centre, 1.15 * knob.radius)
            right = self.places[Action.BUILD].left - size / 2
        if self._is_public:  # no pointer hovers there, and only undo is offered
            opacity = 1.0
        for action, key in _TAGS.items():
            if action in actions and opacity > 0:
                words, place = self._words(key), (right, y)
                tag = draw_tag(
                    surface, theme, words, size, theme.text, place, "midright", opacity, show.area
                )
                self.places[action], right = tag.inflate(size // 2, size), tag.left - size / 2
        if "drive" in instruments:
            self._draw_switch(surface, theme, show, corner_button("edit", show.area).radius)

    def _draw_switch(
        self, surface: pygame.Surface, theme: Theme, show: SceneView, radius: float
    ) -> None:
        is_on = any(model.shake for model in show.live.scene.models)
        size, area = text.points(22 * show.unit), show.area
        label = text.balanced(
            self._words("drive.stop" if is_on else "drive.start"), size, 9 * size, 2
        )
        half = max(radius, *(text.width_of(line, size) / 2 for line in label))
        centre = (area.right - half - 1.5 * size, area.top + 0.6 * area.height)
        if area.width < 1.3 * area.height:  # there the pendulum sweeps the whole width
            centre = (area.left + half + 1.5 * size, area.bottom - radius - 6 * size)
        inks = (
            (theme.accent, theme.accent, theme.ground)
            if is_on
            else (theme.panel, theme.accent, theme.accent)
        )
        draw_button(surface, "power", centre, radius, inks)
        for number, line in enumerate(label):
            top = centre[1] + radius + (0.4 + 1.25 * number) * size
            text.write(surface, line, size, theme.text, (centre[0], top), "midtop")
        self._place(Action.DRIVE, centre, 1.25 * radius)

    def _place(self, action: Action, centre: Point, radius: float) -> None:
        self.places[action] = pygame.Rect(0, 0, 2 * radius, 2 * radius).move_to(center=centre)
