"""Hands pygame's events to the player."""

import math
from collections.abc import Callable, Hashable
from pathlib import Path

import pygame

from app import bindings, presses
from app.bindings import Action
from app.player import Player
from app.pointer import MOST_FINGERS, MOUSE
from app.touches import Echoes, finger_of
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
        self._echoes = Echoes()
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
        player = self._player
        pixel = player.pointer.pixel or player.current.area.center
        if player.gallery.is_open:
            player.gallery.scroll(-0.12 * notches * player.size[1])
        elif player.editing:
            return
        elif player.current.lab.is_shown and (dock := player.current.lab.dock).area.collidepoint(
            pixel
        ):
            dock.scroll(-4 * notches * dock.style.size)
        elif player.current.map and player.current.map.panel.plot.collidepoint(pixel):
            player.current.map.zoom(pixel, _MAP_ZOOM_PER_NOTCH**notches)
        elif notches and not player.pointer.handling:
            player.current.framing.zoom(pixel, _ZOOM_PER_NOTCH**notches)
