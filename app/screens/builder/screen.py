"""Edit mode for the open scene. It turns presses into gestures on the session's draft."""

import functools
import math
from collections.abc import Callable

import pygame

from app.drafts.editor import Editor
from app.drafts.starters import STARTERS
from app.input.actions import Action
from app.input.gesture import Gesture
from app.input.inputs import Input, Pinch, Press, Scroll
from app.live.framing import ZOOM_PER_NOTCH
from app.screens.builder.framing import DraftFraming
from app.screens.builder.gestures import DRAGS, ButtonPress, KnobPress, MoveView
from app.screens.builder.guide import BuilderGuide
from app.screens.builder.knob import Knob
from app.screens.builder.layout import Layout
from app.screens.builder.toolbar import Toolbar
from app.screens.builder.view import BuilderView
from app.session.screen import Screen
from app.session.session import Session
from app.session.sizes import control_unit
from scenes.format.instruments import CARDS
from scenes.format.vocabulary import COLOR_NAMES
from sim.arrays import Point, as_point

_PLAYING = (Action.BUILD, Action.PAUSE, Action.BACK)
_NEEDING_MOTION = (Action.STEP, Action.LAB, Action.ENTER_LAB, Action.EXPORT, *CARDS)
"""Actions that first play what is being built."""
_ACTIONS = {
    "play": Action.BUILD,
    "undo": Action.UNDO,
    "redo": Action.REDO,
    "save": Action.SAVE_AS,
    "fit": Action.FIT,
    "bin": Action.REMOVE,
}
"""The buttons that do what a key does."""
_ZOOMS = {"zoom_in": 1.5, "zoom_out": 1 / 1.5}
_PULSE_SECONDS = 2.2


class BuilderScreen(Screen):
    notes_overdraw = True
    _framing: DraftFraming

    def __init__(self, session: Session) -> None:
        self._session = session
        self._toolbar, self._theme = self._toolbar_in(session.screens.area), session.theme
        self._layout: Layout | None = None
        self._words = pygame.FRect()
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
        editor = self.editor
        now = (editor.draft, editor.selected, self._framing.camera, self._toolbar, self._words)
        old = self._layout
        if not old or (old.draft, old.selected, old.camera, old.toolbar, old.words) != now:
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
        elif isinstance(given, Scroll | Pinch):
            factor = given.factor if isinstance(given, Pinch) else ZOOM_PER_NOTCH**given.notches
            if factor != 1 and not self._at_work:
                self._framing.zoom(session.pointers.pixel or self._toolbar.rest.center, factor)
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
        if (area, session.theme) != (self._toolbar.area, self._theme):
            self._toolbar, self._theme = self._toolbar_in(area), session.theme
        viewport = session.hud.update_heading(
            self.editor.draft.scene, session.theme, self._toolbar.rest
        )
        self._words = viewport.taken[0]
        if not self._at_work:  # nothing moves under a finger
            at_once = session.is_resized or not self._glides
            editor, unit = self.editor, self._toolbar.unit
            self._framing.update(elapsed, editor.draft, editor.selected, viewport, unit, at_once)
        self._glides = True
        self._hovered = self.knob_at(pixel) if pixel and not self._at_work else None
        self.is_pointing = bool(session.pointers.gesture or self._hovered)
        return area

    def draw(self, surface: pygame.Surface) -> None:
        session, editor = self._session, self.editor
        view = BuilderView(self.layout, self._at_work, session.theme)
        inviting = "bud" if not editor.has_grown else "" if editor.has_played else "play"
        inviting *= not session.rules.is_calm
        view.add_marks(session.canvas, min(surface.size), inviting, self._seconds)
        room = self._toolbar.rest.clip(surface.get_rect())
        session.canvas.finish(surface.subsurface(room), session.theme)
        pulse = math.sin(math.pi * self._seconds / _PULSE_SECONDS) ** 2 * (inviting == "play")
        play = session.words("builder.play")
        view.draw_knobs(surface, self._hovered, self._unusable(), play, pulse)
        session.hud.write(surface, session.theme, None, view.readouts(session.words))

    @property
    def _at_work(self) -> KnobPress | None:
        return self._press if self._press and not self._press.is_over else None

    def _toolbar_in(self, area: pygame.Rect) -> Toolbar:
        session = self._session
        colors = [name for name in session.theme.palette if name in COLOR_NAMES]
        unit = control_unit(area, session.theme)
        toolbar = Toolbar(area, unit, colors, session.rules.allows(Action.SAVE_AS))
        if session.is_film:
            toolbar.put_away()
        return toolbar

    def _unusable(self) -> list[str]:
        """The buttons that would do nothing now."""
        editor, beyond = self.editor, self._session.kept_work.steps
        usable = {
            "undo": bool(editor.undo_stack.past) or Action.UNDO in beyond,
            "redo": bool(editor.undo_stack.future) or Action.REDO in beyond,
            "add": editor.draft.can_add_pendulum,
            "bin": editor.draft.can_remove(editor.selected),
            "fit": self._framing.is_zoomed,
            **{name: self._framing.can_zoom(factor) for name, factor in _ZOOMS.items()},
        }
        return [name for name, is_usable in usable.items() if not is_usable]

    def _gesture_at(self, pixel: Point) -> Gesture:
        """While one press is at work, others do nothing."""
        if self._at_work:
            return KnobPress(pixel)
        if not (knob := self.knob_at(pixel)):
            is_on_build = self._toolbar.rest.collidepoint(pixel)
            return MoveView(pixel, self._carry_view) if is_on_build else KnobPress(pixel)
        if knob.name in DRAGS:
            self._press = DRAGS[knob.name](pixel, knob, self.editor, self.layout)
        else:
            self._press = ButtonPress(pixel, knob, functools.partial(self._obey, knob.name))
        return self._press

    def _obey(self, button: str) -> None:
        editor, (kind, _, name) = self.editor, button.partition(".")
        match kind:
            case "shape":
                editor.shape(STARTERS[name])
                self._framing.fit()
            case "color":
                editor.color(name)
            case "add":
                editor.add_pendulum()
            case "zoom_in" | "zoom_out":
                at = editor.selected
                mass = editor.draft.pendulums[at.pendulum].points[at.link + 1]
                self._framing.zoom_on(as_point(mass), _ZOOMS[kind])
            case _:
                self._session.act(_ACTIONS[kind])

    def _carry_view(self, start: Point, end: Point, zoom: float) -> None:
        if not self._at_work:  # nothing moves under a finger
            self._framing.carry(start, end, zoom)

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
