"""Edit mode for one scene: it turns presses into gestures."""

import functools
from collections.abc import Callable, Collection

import numpy as np
import pygame

from app.drafts.draft import Draft
from app.drafts.editor import Editor
from app.input.bindings import Action
from app.live.hud import Hud
from app.live.scene import LiveScene
from app.screens.builder.framing import DraftFraming
from app.screens.builder.gestures import DRAGS, ButtonPress, Press
from app.screens.builder.layout import Knob, Layout, Toolbar
from app.screens.builder.view import View
from assets.catalogue import Catalogue
from render.raster.canvas import Canvas
from render.theme import Theme
from render.world.camera import Camera
from scenes.scene import Scene
from sim.arrays import Point


class Builder:
    def __init__(
        self, live: LiveScene, hud: Hud, words: Catalogue, act: Callable[[Action], None]
    ) -> None:
        states = [pendulum.state_of(0) for pendulum in live.simulation.pendulums]
        self.editor = editor = Editor(Draft.of(live.scene, states))
        self._hud, self._words = hud, words
        self._buttons: dict[str, Callable[[], None]] = {
            "play": functools.partial(act, Action.BUILD),
            "undo": functools.partial(act, Action.UNDO),
            "redo": functools.partial(act, Action.REDO),
            "add": editor.add_pendulum,
            "bin": editor.remove_selected,
        }
        self.is_open, self.invites = False, True
        self.beyond: Collection[Action] = ()
        """Which of undo and redo have somewhere to go once its own steps run out."""
        self._framing = DraftFraming(Camera(0, 0, 1))
        self._toolbar = Toolbar(pygame.Rect(0, 0, 640, 480))
        self._layout: Layout | None = None
        self._press: Press | None = None
        self._played: Scene | None = None
        self._seconds = 0.0

    @property
    def camera(self) -> Camera:
        return self._framing.camera

    @property
    def layout(self) -> Layout:
        now = (self.editor.draft, self.editor.selected, self.camera, self._toolbar)
        old = self._layout
        if not old or (old.draft, old.selected, old.camera, old.toolbar) != now:
            old = self._layout = Layout(*now)
        return old

    def open(self, live: LiveScene, camera: Camera, area: pygame.Rect) -> None:
        """Whatever the lab has changed since it was built becomes one more edit."""
        scene, starts = live.scene, live.simulation.starts
        if self._played and (
            scene.models != self._played.models
            or not all(map(np.array_equal, starts, (model.start() for model in scene.models)))
        ):
            self.editor.commit(Draft.of(scene, starts))
        self.is_open, self._framing = True, DraftFraming(camera)
        self.update(0, area, resized=False)

    def finish(self) -> Scene:
        self.is_open, self._played = False, self.editor.draft.scene
        return self._played

    def knob_at(self, pixel: Point) -> Knob | None:
        return self._toolbar.button_at(pixel) or self.layout.knob_at(pixel)

    def knob_named(self, name: str) -> Knob | None:
        knobs = (*self._toolbar.buttons, *self.layout.handles)
        return next((knob for knob in knobs if knob.name == name), None)

    def press(self, pixel: Point) -> Press:
        """While one press is at work, others do nothing."""
        if self._at_work or not (knob := self.knob_at(pixel)):
            return Press(pixel)
        if knob.name in self._buttons:
            self._press = ButtonPress(pixel, knob, self._buttons[knob.name])
        else:
            self._press = DRAGS[knob.name](pixel, knob, self.editor, self.layout)
        return self._press

    def edit(self, action: Action) -> Callable[[], None] | None:
        """What `action` would do here, if anything."""
        editor = self.editor
        edits: dict[Action, Callable[[], None] | None] = {
            Action.UNDO: editor.undo if editor.history.past else None,
            Action.REDO: editor.redo if editor.history.future else None,
            Action.REMOVE: editor.remove_selected,
            Action.RESTART: editor.remove_selected,  # a Mac's "delete" key is Backspace
            Action.FIT: self.fit,
        }
        return edits.get(action)

    def fit(self) -> None:
        self._framing.fit()

    def update(self, elapsed: float, area: pygame.Rect, resized: bool) -> None:
        self._seconds += elapsed
        if area != self._toolbar.area:
            self._toolbar = Toolbar(area)
        room = self._hud.update_heading(elapsed, self.editor.draft.scene, self._toolbar.rest)
        if not self._at_work:  # nothing moves under a finger
            self._framing.update(elapsed, self.editor.draft, room, resized)

    def draw(
        self, surface: pygame.Surface, canvas: Canvas, theme: Theme, pointer: Point | None
    ) -> None:
        view = View(self.editor, self.layout, self._at_work, theme)
        inviting = "bud" if not self.editor.has_grown else "" if self._played else "play"
        view.add_marks(canvas, min(surface.size), inviting * self.invites, self._seconds)
        canvas.finish(surface, theme)
        hovered = self.knob_at(pointer) if pointer and not self._at_work else None
        view.draw_knobs(surface, hovered, self.beyond)
        self._hud.write(surface, theme, None, view.readouts(self._words))

    @property
    def _at_work(self) -> Press | None:
        return self._press if self._press and not self._press.is_over else None
