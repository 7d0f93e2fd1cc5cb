"""Hands pygame's events to the player."""

from pathlib import Path

import pygame

from app import bindings
from app.bindings import Action
from app.gestures import Pan
from app.map_view import MapDrag
from app.player import Player
from sim.arrays import Point

_ZOOM_PER_NOTCH, _MAP_ZOOM_PER_NOTCH = 1.18, 1.5
_BUTTONS = (pygame.BUTTON_LEFT, pygame.BUTTON_MIDDLE, pygame.BUTTON_RIGHT)
_CHOOSING_KEYS = (pygame.K_RETURN, pygame.K_KP_ENTER, pygame.K_SPACE)


class Events:
    def __init__(self, player: Player) -> None:
        self._player = player
        self._keys_down: set[int] = set()
        self._button: int | None = None
        """The button whose gesture is under way."""

    def handle(self, event: pygame.Event, density: float = 1.0) -> None:
        """`density` is the number of pixels in each unit of the pointer's position."""
        player = self._player
        x, y = getattr(event, "pos", (0, 0))
        pixel = (x * density, y * density)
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
            case pygame.MOUSEBUTTONDOWN if event.button in _BUTTONS:
                self._press(pixel, event.button)
            case pygame.MOUSEMOTION:
                if not any(event.buttons):
                    player.pointer.lift()  # the release happened where we could not see it
                player.pointer.move(pixel)
                player.notice_pointer()
                if player.gallery.is_open and not player.pointer.gesture:
                    player.gallery.point_at(pixel)
            case pygame.MOUSEBUTTONUP if event.button == self._button:
                self._lift(pixel, getattr(event, "clicks", 1))
            case pygame.MOUSEWHEEL:
                self._wheel(min(max(event.precise_y, -10), 10))
            case pygame.DROPFILE:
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

    def _press(self, pixel: Point, button: int) -> None:
        player = self._player
        if player.pointer.gesture and button != self._button:
            return
        self._button = button
        player.pointer.cancel()
        if player.gallery.is_open:
            if button == pygame.BUTTON_LEFT:
                player.pointer.begin(player.gallery.press(pixel, player.show))
        elif builder := player.editing:
            if not player.covers(pixel):
                player.pointer.begin(builder.press(pixel))
        else:
            show, lab = player.current, player.current.lab
            if lab.is_shown and lab.dock.area.collidepoint(pixel):
                player.pointer.begin(lab.dock.press(pixel))
                return
            lab.dock.leave()
            if action := player.offers.action_at(pixel):
                player.act(action)
            elif carrying := lab.overlays.gesture_at(pixel, show.framing, show.unit):
                player.pointer.begin(carrying)
            elif player.current.map and player.current.map.panel.plot.collidepoint(pixel):
                player.pointer.begin(MapDrag(pixel, player.current.map))
            elif not player.covers(pixel):
                player.pointer.press(pixel, pushing=button == pygame.BUTTON_RIGHT)

    def _lift(self, pixel: Point, clicks: int) -> None:
        player, gesture = self._player, self._player.pointer.gesture
        player.pointer.move(pixel)
        player.pointer.lift()
        if isinstance(gesture, Pan):
            if gesture.dragged:
                player.hud.notify("notice.view_moved")
            elif clicks == 2:
                player.act(Action.FIT)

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
        elif notches and not player.pointer.is_handling:
            player.current.framing.zoom(pixel, _ZOOM_PER_NOTCH**notches)
