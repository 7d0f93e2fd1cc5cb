"""What keys, presses and the wheel do to the running scene."""

import functools

import pygame

from app.input.actions import Action
from app.input.gesture import Gesture
from app.input.inputs import Hover, Input, Key, Pinch, Press, Scroll
from app.input.pointers import MOUSE
from app.lab.dock import presses
from app.lab.dock.keys import key_down
from app.live.framing import ZOOM_PER_NOTCH
from app.live.gestures import Orbiting, Pan
from app.maps.view import MapDrag
from app.screens.scene.corner_buttons import CornerButtons
from app.screens.scene.guide import SceneGuide
from app.session.screen import Level, Screen
from app.session.session import Session
from sim.arrays import Point

_MAP_ZOOM_PER_NOTCH = 1.5
_SLOW_MOTION = 0.25
_INTERRUPTING = (Action.PAUSE, Action.STEP, Action.RESTART, Action.ENTER_LAB)
"""Actions that end any gesture."""


class SceneScreen(Screen):
    level = Level.SCENE
    notes_overdraw = True

    def __init__(self, session: Session) -> None:
        self._session = session
        self.buttons = CornerButtons(session)
        self.guide = SceneGuide(session, self.buttons)
        self._invitation = None if session.rules.is_calm else 0.0
        """Seconds for which a ripple has invited a first grab; None once there has been one."""

    def handle(self, given: Input) -> bool:
        session, lab = self._session, self._session.view.lab
        match given:
            case str():
                return self._act(given)
            case Key():
                if not key_down(lab.dock, given.event):
                    return False
                session.pointers.cancel()
            case Press():
                self.buttons.wake(given.pixel)
                self._press(given)
            case Hover():
                self.buttons.wake(given.pixel)
                lab.dock.hover(given.pixel)
            case Scroll() if lab.covers(self._aim):
                presses.turn_wheel(lab.dock, self._aim, given.notches)
            case Pinch() if lab.covers(self._aim):
                presses.zoom(lab.dock, self._aim, given.factor)
            case Scroll() if given.notches:
                self._zoom(ZOOM_PER_NOTCH**given.notches, _MAP_ZOOM_PER_NOTCH**given.notches)
            case Pinch():
                self._zoom(given.factor, given.factor)
        return True

    def claims(self, key: pygame.Event) -> bool:
        return self._session.view.lab.is_typing

    def update(self, elapsed: float, area: pygame.Rect) -> pygame.Rect:
        session, view = self._session, self._session.view
        if self._invitation is not None:
            self._invitation = None if view.handling.has_grabbed else self._invitation + elapsed
        view.update(elapsed, area, session.size, session.theme, session.is_resized)
        self.buttons.update(elapsed)
        self.is_pointing = view.handling.is_on_something
        return area

    def draw(self, surface: pygame.Surface) -> None:
        session = self._session
        session.view.draw(surface, session.canvas, session.theme, self._invitation)

    def draw_controls(self, surface: pygame.Surface) -> None:
        self.buttons.draw(surface)

    def _act(self, action: str) -> bool:
        session = self._session
        playback, live, view, lab = session.playback, session.live, session.view, session.view.lab
        if action in _INTERRUPTING:
            session.pointers.cancel()
        match action:
            case Action.PAUSE:
                playback.set_paused(not playback.paused, live)
                session.hud.show_hint(playback.paused)
            case Action.STEP:
                playback.step(live)
            case Action.SLOWER | Action.FASTER:
                playback.change_speed(1 if action == Action.FASTER else -1)
            case Action.SLOW_MOTION:
                playback.speed = 1.0 if playback.speed < 1 else _SLOW_MOTION
            case Action.RESTART:
                live.restart()
                playback.reset_pacing()
            case Action.UNDO | Action.REDO:
                session.undo_or_redo(action)
            case Action.TRAILS:
                live.show_trails = not live.show_trails
                session.hud.notify("notice.trails_on" if live.show_trails else "notice.trails_off")
            case Action.FIT:
                view.fit()
            case Action.LAB:
                lab.show(not lab.is_shown)
            case Action.ENTER_LAB:
                lab.enter(session.screens.area)
            case Action.BACK if lab.is_shown:
                lab.show(False)
            case _ if action in lab.cards:
                lab.arrangement.toggle(action)
            case Action.EXPORT:
                session.capture.export(lab.tables(), live.scene.name)
            case Action.SAVE:
                session.save(view.moment)
            case Action.DRIVE if any(model.has_drive for model in live.scene.models):
                session.pointers.cancel()
                live.switch_drives()
            case Action.DRIVE if not session.rules.is_locked:
                session.hud.notify("notice.no_drive")
            case _:
                return False
        return True

    def _press(self, press: Press) -> None:
        session, view, pixel = self._session, self._session.view, press.pixel
        begin = functools.partial(session.pointers.begin, who=press.who)
        if view.lab.covers(pixel):
            begin(presses.press(view.lab.dock, pixel))
            return
        view.lab.dock.leave()
        is_on_ring = view.handling.is_on_ring(pixel)
        # Either may have come to rest under a button.
        is_for_posing = is_on_ring or view.handling.is_on_still_weight(pixel)
        if not is_for_posing and (action := self.buttons.action_at(pixel)):
            session.act(action)
        elif not is_on_ring and (
            tool := view.lab.overlays.gesture_at(pixel, view.framing, view.unit)
        ):
            begin(tool)
        elif view.map and view.map.covers(pixel):
            begin(MapDrag(pixel, view.map))
        elif view.area.collidepoint(pixel):
            begin(self._gesture_for(press))

    def _gesture_for(self, press: Press) -> Gesture:
        """Of a press in the scene itself. Only a plain one catches what is not there."""
        session, view, pixel = self._session, self._session.view, press.pixel
        is_plain = press.button == pygame.BUTTON_LEFT and not session.pointers.snapping
        ended = functools.partial(self._missed, press)
        drag = Orbiting if view.live.space and is_plain else Pan
        return (
            (view.handling.catch_at(pixel, ended) if is_plain else None)
            or view.handling.gesture_at(pixel, pushing=press.button == pygame.BUTTON_RIGHT)
            or drag(pixel, view.framing, ended, not session.rules.is_locked, may_catch=is_plain)
        )

    def _missed(self, press: Press, gesture: Gesture) -> None:
        """A press on empty space has lifted, whether or not it caught anything."""
        has_panned = isinstance(gesture, Pan) and gesture.dragged
        if not gesture.dragged and gesture.clicks == 2:
            self._session.act(Action.FIT)
        elif has_panned and press.who == MOUSE and not self._session.rules.is_locked:
            self._session.hud.notify("notice.view_moved")

    def _zoom(self, factor: float, map_factor: float) -> None:
        view = self._session.view
        if view.map and view.map.covers(self._aim):
            view.map.zoom(self._aim, map_factor)
        elif not self._session.pointers.holding:
            view.framing.zoom(self._aim, factor)

    @property
    def _aim(self) -> Point:
        return self._session.pointers.pixel or self._session.view.area.center
