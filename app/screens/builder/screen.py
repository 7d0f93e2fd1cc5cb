"""Edit mode for the open scene. It turns presses into gestures on the session's draft."""

import functools
from collections.abc import Callable

import pygame

from app.drafts.editor import Editor
from app.input.actions import Action
from app.input.inputs import Input, Press
from app.screens.builder.framing import DraftFraming
from app.screens.builder.gestures import DRAGS, ButtonPress, KnobPress
from app.screens.builder.guide import BuilderGuide
from app.screens.builder.layout import Knob, Layout, Toolbar
from app.screens.builder.view import BuilderView
from app.session.screen import Screen
from app.session.session import Session
from scenes.format.instruments import CARDS
from sim.arrays import Point

_PLAYING = (Action.BUILD, Action.PAUSE, Action.BACK)
_NEEDING_MOTION = (Action.STEP, Action.LAB, Action.ENTER_LAB, Action.EXPORT, *CARDS)
"""Actions that first play what is being built."""


class BuilderScreen(Screen):
    _framing: DraftFraming

    def __init__(self, session: Session) -> None:
        self._session = session
        self._toolbar = self._toolbar_in(session.screens.area)
        self._layout: Layout | None = None
        self.guide = BuilderGuide(lambda: self.layout)
        self._press: KnobPress | None = None
        self._hovered: Knob | None = None
        self._seconds, self._glides = 0.0, False

    def open(self) -> bool:
        session = self._session
        if not session.can_build:
            notice = "not_flat" if session.live.space else "not_editable"
            has_formulas = any(model.coordinates for model in session.live.scene.models)
            session.hud.notify(f"notice.{'edit_the_file' if has_formulas else notice}")
            return False
        session.edit_draft()
        self._framing = DraftFraming(session.view.framing.camera)
        self._seconds, self._glides = 0.0, session.view.has_run
        return True

    @property
    def editor(self) -> Editor:
        assert self._session.editor
        return self._session.editor

    @property
    def layout(self) -> Layout:
        now = (self.editor.draft, self.editor.selected, self._framing.camera, self._toolbar)
        old = self._layout
        if not old or (old.draft, old.selected, old.camera, old.toolbar) != now:
            old = self._layout = Layout(*now)
        return old

    def knob_at(self, pixel: Point) -> Knob | None:
        return self._toolbar.button_at(pixel) or self.layout.knob_at(pixel)

    def knob_named(self, name: str) -> Knob | None:
        knobs = (*self._toolbar.buttons, *self.layout.handles)
        return next((knob for knob in knobs if knob.name == name), None)

    def handle(self, given: Input) -> bool:
        session = self._session
        if isinstance(given, Press):
            session.pointers.begin(self._gesture_at(given.pixel), given.who)
        elif given == Action.SAVE:
            session.save(lambda: self.editor.draft.scene)
        elif given in (*_PLAYING, *_NEEDING_MOTION):
            session.play_draft(self._framing.camera)
            return given in _PLAYING
        elif isinstance(given, str) and (edit := self._edit_for(given)):
            session.pointers.cancel()
            edit()
        else:
            return False
        return True

    def update(self, elapsed: float, area: pygame.Rect) -> pygame.Rect:
        session, pixel = self._session, self._session.pointers.pixel
        self._seconds += elapsed
        if area != self._toolbar.area:
            self._toolbar = self._toolbar_in(area)
        viewport = session.hud.update_heading(
            self.editor.draft.scene, session.theme, self._toolbar.rest
        )
        if not self._at_work:  # nothing moves under a finger
            at_once = session.is_resized or not self._glides
            self._framing.update(elapsed, self.editor.draft, viewport, self._toolbar.unit, at_once)
        self._glides = True
        self._hovered = self.knob_at(pixel) if pixel and not self._at_work else None
        self.is_pointing = bool(session.pointers.gesture or self._hovered)
        return area

    def draw(self, surface: pygame.Surface) -> None:
        session, editor = self._session, self.editor
        view = BuilderView(editor, self.layout, self._at_work, session.theme)
        inviting = "bud" if not editor.has_grown else "" if editor.has_played else "play"
        inviting *= not session.rules.is_calm
        view.add_marks(session.canvas, min(surface.size), inviting, self._seconds)
        session.canvas.finish(surface, session.theme)
        view.draw_knobs(surface, self._hovered, session.kept_work.steps)
        session.hud.write(surface, session.theme, None, view.readouts(session.words))

    @property
    def _at_work(self) -> KnobPress | None:
        return self._press if self._press and not self._press.is_over else None

    def _toolbar_in(self, area: pygame.Rect) -> Toolbar:
        return Toolbar(area, self._session.theme.scale, self._session.rules.allows(Action.SAVE_AS))

    def _gesture_at(self, pixel: Point) -> KnobPress:
        """While one press is at work, others do nothing."""
        if self._at_work or not (knob := self.knob_at(pixel)):
            return KnobPress(pixel)
        act = self._session.act
        buttons: dict[str, Callable[[], None]] = {
            "play": functools.partial(act, Action.BUILD),
            "undo": functools.partial(act, Action.UNDO),
            "redo": functools.partial(act, Action.REDO),
            "save": functools.partial(act, Action.SAVE_AS),
            "add": self.editor.add_pendulum,
            "bin": self.editor.remove_selected,
        }
        if knob.name in buttons:
            self._press = ButtonPress(pixel, knob, buttons[knob.name])
        else:
            self._press = DRAGS[knob.name](pixel, knob, self.editor, self.layout)
        return self._press

    def _edit_for(self, action: str) -> Callable[[], None] | None:
        editor = self.editor
        edits: dict[str, Callable[[], None] | None] = {
            Action.UNDO: editor.undo if editor.undo_stack.past else None,
            Action.REDO: editor.redo if editor.undo_stack.future else None,
            Action.REMOVE: editor.remove_selected,
            Action.RESTART: editor.remove_selected,  # a Mac's "delete" key is Backspace
            Action.FIT: self._framing.fit,
        }
        return edits.get(action)
