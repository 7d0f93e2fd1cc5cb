"""Hands pygame's events to the player."""

import math
from collections.abc import Callable, Hashable
from pathlib import Path

import pygame

from app.input import bindings, keyboard
from app.input.bindings import Action
from app.input.touches import Echoes, finger_of
from app.input.trackpad import Trackpad
from app.live.handling import MOST_FINGERS, MOUSE
from app.shell import presses
from app.shell.player import Player
from sim.arrays import Point

_ZOOM_PER_NOTCH, _MAP_ZOOM_PER_NOTCH = 1.18, 1.5
_BUTTONS = (pygame.BUTTON_LEFT, pygame.BUTTON_MIDDLE, pygame.BUTTON_RIGHT)
_REPEAT = 0.05
"""A finger that goes down again within this share of the window is the same touch, repeated."""
_CHOOSING_KEYS = (pygame.K_RETURN, pygame.K_KP_ENTER, pygame.K_SPACE)


class Events:
    def __init__(
        self, player: Player, intercept: Callable[[Point], bool] = lambda _: False
    ) -> None:
        """`intercept` sees each press first, and says whether it has taken it."""
        self._player, self._intercept = player, intercept
        self._echoes, self._trackpad = Echoes(), Trackpad()
        self._fingers: dict[Hashable, Point] = {}
        self._keys_down: set[int] = set()
        self._button: int | None = None
        """The button whose gesture is under way."""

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
                player.pointer.snapping = bool(event.mod & pygame.KMOD_SHIFT)
                if event.type == pygame.KEYDOWN:
                    self._key_down(event, repeated=event.scancode in self._keys_down)
                    self._keys_down.add(event.scancode)
                else:
                    self._keys_down.discard(event.scancode)
            case pygame.MOUSEBUTTONDOWN | pygame.MOUSEMOTION | pygame.MOUSEBUTTONUP:
                self._mouse(event, density)
            case pygame.FINGERDOWN | pygame.FINGERMOTION | pygame.FINGERUP if keyboard.is_mac():
                self._pinch(self._trackpad.zoom_by(event))
            case pygame.FINGERDOWN | pygame.FINGERMOTION | pygame.FINGERUP:
                self._finger(event, window or player.size)
            case pygame.MOUSEWHEEL:
                self._wheel(min(max(event.precise_y, -10), 10))
            case pygame.DROPFILE if not player.rules.is_locked:
                player.open_file(Path(event.file))
            case pygame.WINDOWLEAVE:
                player.pointer.pixel = None
            case pygame.WINDOWFOCUSLOST | pygame.WINDOWMINIMIZED | pygame.WINDOWHIDDEN:
                player.pointer.cancel()
                player.pointer.snapping = False
                self._keys_down.clear()
                self._trackpad.forget()

    def _key_down(self, event: pygame.Event, repeated: bool) -> None:
        player = self._player
        if player.gallery.is_open:
            if player.gallery.steer(event.key):
                return
            if event.key in _CHOOSING_KEYS:
                player.show(player.gallery.selected)
                return
        elif not player.editing and player.current.lab.dock.key_down(event):
            player.pointer.cancel()
            return
        binding = bindings.binding_for(event)
        if not binding or (repeated and not binding.repeats):
            return
        if (number := bindings.scene_number(event)) is None:
            player.act(binding.action)
        elif number < len(player.playlist.scenes):
            player.show(number)

    def is_echo(self, event: pygame.Event, density: float) -> bool:
        """Whether a mouse event was made from a touch."""
        player, pixel = self._player, (event.pos[0] * density, event.pos[1] * density)
        if getattr(event, "touch", False):
            return True
        return self._echoes.repeats_a_touch(player.seconds, pixel, min(player.size))

    def _mouse(self, event: pygame.Event, density: float) -> None:
        player, pixel = self._player, (event.pos[0] * density, event.pos[1] * density)
        if not player.pointer.gesture and self.is_echo(event, density):
            player.pointer.pixel = None
        elif event.type == pygame.MOUSEMOTION:
            if not any(event.buttons):
                player.pointer.lift()  # the release happened where we could not see it
            player.pointer.move(pixel)
            player.notice_pointer()
            if player.gallery.is_open and not player.pointer.gestures:
                player.gallery.point_at(pixel)
        elif event.type == pygame.MOUSEBUTTONUP:
            if event.button == self._button:
                presses.lift(player, MOUSE, pixel, getattr(event, "clicks", 1))
        elif event.button in _BUTTONS and (
            not player.pointer.gesture or event.button == self._button
        ):
            self._button = event.button
            self._echoes.note_click(player.seconds, pixel)
            is_wanted = event.button == pygame.BUTTON_LEFT or not player.gallery.is_open
            if not self._intercept(pixel) and is_wanted:
                presses.press(player, MOUSE, pixel, pushing=event.button == pygame.BUTTON_RIGHT)

    def _finger(self, event: pygame.Event, window: tuple[int, int]) -> None:
        player, pixel = self._player, (event.x * window[0], event.y * window[1])
        if (who := finger_of(event)) is None:
            return
        last, side = self._fingers.pop(who, None), min(player.size)
        if event.type == pygame.FINGERUP:
            presses.lift(player, who, pixel)
        elif event.type == pygame.FINGERMOTION or (
            last and math.dist(last, pixel) < _REPEAT * side
        ):
            player.pointer.move(pixel, who)
        elif self._echoes.repeats_the_click(player.seconds, pixel, side):
            return
        elif not self._intercept(pixel):
            player.pointer.pixel = None
            presses.press(player, who, pixel)
        self._echoes.note_touch(player.seconds, pixel)
        if event.type != pygame.FINGERUP:
            self._fingers = dict([*self._fingers.items(), (who, pixel)][-2 * MOST_FINGERS :])

    def _wheel(self, notches: float) -> None:
        player, dock = self._player, self._player.current.lab.dock
        if player.gallery.is_open:
            player.gallery.scroll(-0.12 * notches * player.size[1])
        elif player.editing:
            return
        elif player.current.lab.is_shown and dock.area.collidepoint(self._aim):
            dock.scroll(-4 * notches * dock.style.size)
        elif notches:
            self._zoom(_ZOOM_PER_NOTCH**notches, _MAP_ZOOM_PER_NOTCH**notches)

    def _pinch(self, factor: float) -> None:
        """A thumb that clicks while a finger drags is no pinch."""
        player = self._player
        if factor != 1 and not (player.gallery.is_open or player.editing or player.pointer.gesture):
            self._zoom(factor, factor)

    def _zoom(self, factor: float, map_factor: float) -> None:
        show = self._player.current
        if show.map and show.map.panel.plot.collidepoint(self._aim):
            show.map.zoom(self._aim, map_factor)
        elif not show.pointer.handling:
            show.framing.zoom(self._aim, factor)

    @property
    def _aim(self) -> Point:
        return self._player.pointer.pixel or self._player.current.area.center
