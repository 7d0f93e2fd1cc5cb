"""Turns pygame's events into the player's input, and keeps the pointers up to date."""

import functools
import math
from collections.abc import Callable, Hashable
from pathlib import Path

import pygame

from app.input import keyboard
from app.input.actions import Action
from app.input.inputs import Hover, Key, Pinch, Press, Scroll, Typed
from app.input.pointers import MOST_FINGERS, MOUSE
from app.input.steering import pads
from app.input.touches import Echoes, finger_of
from app.input.trackpad import Trackpad
from app.shell.hand_controls import HandControls, key_id
from app.shell.keys import KEYS
from app.shell.player import Player
from sim.arrays import Point

_BUTTONS = (pygame.BUTTON_LEFT, pygame.BUTTON_MIDDLE, pygame.BUTTON_RIGHT)
_REPEAT = 0.05
"""A finger that goes down again within this share of the window is the same touch, repeated."""


class Events:
    def __init__(
        self, player: Player, intercept: Callable[[Point], bool] = lambda _: False
    ) -> None:
        """`intercept` sees each press first, and says whether it has taken it."""
        self._player, self._intercept = player, intercept
        self._session, self._pointers = player.session, player.session.pointers
        self._echoes, self._trackpad = Echoes(), Trackpad()
        self.hand_controls, player.hand.intercept = HandControls(player), intercept
        self._fingers: dict[Hashable, Point] = {}
        self._keys_down: set[int] = set()
        self._button: int | None = None
        """The button whose gesture is under way."""

    @functools.cached_property
    def _pads(self) -> pads.Pads:
        """Made at the first event from one, which an exhibit never passes on."""
        return pads.Pads()

    def handle(
        self, event: pygame.Event, density: float = 1.0, window: tuple[int, int] | None = None
    ) -> None:
        """`density` is the number of pixels in each unit of the mouse's position.

        `window` is its whole size, if the player has only a part.
        """
        player = self._player
        match event.type:
            case pygame.QUIT | pygame.WINDOWCLOSE:
                player.act(Action.QUIT)
            case pygame.KEYDOWN | pygame.KEYUP:
                self._pointers.snapping = bool(event.mod & pygame.KMOD_SHIFT)
                if event.type == pygame.KEYDOWN:
                    self._key_down(event, repeated=event.scancode in self._keys_down)
                    self._keys_down.add(event.scancode)
                else:
                    self._keys_down.discard(event.scancode)
                    self.hand_controls.release(key_id(event))
            case pygame.TEXTINPUT:
                player.handle(Typed(event.text))
            case kind if kind in pads.EVENTS:
                for change in self._pads.changes(event):
                    self.hand_controls.pad(change, self._obey_pad)
            case pygame.MOUSEBUTTONDOWN | pygame.MOUSEMOTION | pygame.MOUSEBUTTONUP:
                self._mouse(event, density)
            case pygame.FINGERDOWN | pygame.FINGERMOTION | pygame.FINGERUP if keyboard.is_mac():
                # A thumb that clicks while a finger drags is no pinch.
                if (factor := self._trackpad.zoom_by(event)) != 1 and not self._pointers.gesture:
                    player.handle(Pinch(factor))
            case pygame.FINGERDOWN | pygame.FINGERMOTION | pygame.FINGERUP:
                self._finger(event, window or self._session.size)
            case pygame.MOUSEWHEEL:
                player.handle(Scroll(min(max(event.precise_y, -10), 10)))
            case pygame.DROPFILE if not self._session.rules.is_locked:
                self._session.open_file(Path(event.file))
            case pygame.WINDOWLEAVE:
                self._pointers.pixel = None
            case pygame.WINDOWFOCUSLOST | pygame.WINDOWMINIMIZED | pygame.WINDOWHIDDEN:
                self._pointers.cancel()
                self._pointers.snapping = False
                self._keys_down.clear()
                self._trackpad.forget()
                self.hand_controls.forget()

    def _obey_pad(self, action: str) -> None:
        if action == Action.BACK:  # a gamepad could not bring back the full screen
            self._player.handle(action)
        else:
            self._player.act(action)

    def _key_down(self, event: pygame.Event, repeated: bool) -> None:
        if self.hand_controls.wants(event):
            if not repeated:
                self.hand_controls.key_down(event)
            return
        if self._player.handle(Key(event)):
            return
        binding = KEYS.binding_for(event)
        if not binding or (repeated and not binding.repeats):
            return
        if binding.action == Action.THROW:  # it aims for as long as it is down
            self.hand_controls.hold(key_id(event), Action.THROW)
        elif (number := KEYS.scene_number(event)) is None:
            self._player.act(binding.action)
        elif number < len(self._session.playlist.scenes):
            self._session.show(number)

    def is_echo(self, event: pygame.Event, density: float) -> bool:
        """Whether a mouse event was made from a touch."""
        player, pixel = self._player, (event.pos[0] * density, event.pos[1] * density)
        if getattr(event, "touch", False):
            return True
        return self._echoes.repeats_a_touch(player.seconds, pixel, min(self._session.size))

    def _mouse(self, event: pygame.Event, density: float) -> None:
        player, pixel = self._player, (event.pos[0] * density, event.pos[1] * density)
        if not self._pointers.gesture and self.is_echo(event, density):
            self._pointers.pixel = None
        elif event.type == pygame.MOUSEMOTION:
            if not any(event.buttons):
                self._pointers.lift()  # the release happened where we could not see it
            self._pointers.move(pixel)
            player.handle(Hover(pixel))
        elif event.type == pygame.MOUSEBUTTONUP:
            if event.button == self._button:
                self._lift(MOUSE, pixel, getattr(event, "clicks", 1))
        elif event.button in _BUTTONS and (
            not self._pointers.gesture or event.button == self._button
        ):
            self._button = event.button
            self._echoes.note_click(player.seconds, pixel)
            if not self._intercept(pixel):
                self._press(Press(pixel, MOUSE, event.button))

    def _finger(self, event: pygame.Event, window: tuple[int, int]) -> None:
        player, pixel = self._player, (event.x * window[0], event.y * window[1])
        if (who := finger_of(event)) is None:
            return
        last, side = self._fingers.pop(who, None), min(self._session.size)
        if event.type == pygame.FINGERUP:
            self._lift(who, pixel)
        elif event.type == pygame.FINGERMOTION or (
            last and math.dist(last, pixel) < _REPEAT * side
        ):
            self._pointers.move(pixel, who)
        elif self._echoes.repeats_the_click(player.seconds, pixel, side):
            return
        elif not self._intercept(pixel):
            self._pointers.pixel = None
            self._press(Press(pixel, who))
        self._echoes.note_touch(player.seconds, pixel)
        if event.type != pygame.FINGERUP:
            self._fingers = dict([*self._fingers.items(), (who, pixel)][-2 * MOST_FINGERS :])

    def _press(self, press: Press) -> None:
        self._pointers.cancel(press.who)
        if self._pointers.make_room():
            self._pointers.move(press.pixel, press.who)
            self._player.handle(press)

    def _lift(self, who: Hashable, pixel: Point, clicks: int = 1) -> None:
        self._pointers.move(pixel, who)
        self._pointers.lift(who, clicks)
