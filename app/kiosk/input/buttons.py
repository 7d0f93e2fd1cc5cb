"""Keys and gamepad buttons by name, as an exhibit file gives them."""

import re

import pygame

from app.input import keyboard
from app.kiosk.aids import AIDS

STICK_UP, STICK_DOWN = "stick up", "stick down"
COMMANDS: dict[str, tuple[str, ...]] = {
    "previous": ("left", "button 4"),
    "next": ("right", "button 5"),
    "reset": ("r", "button 1"),
    "language": ("l", "button 2"),
    "about": ("h", "button 3"),
    "throw": ("space", "button 0"),
    "hand": ("a", STICK_UP, STICK_DOWN),
    "press": ("enter", "button 0"),
    **dict.fromkeys(("scenes", "build", "lab", "pause", "back"), ()),
    **dict.fromkeys(AIDS, ()),
}
"""What a visitor can ask for, and the usual buttons for it."""

_EITHER_SIDE = {"lctrl": "ctrl", "rctrl": "ctrl", "lshift": "shift", "rshift": "shift"}
_EITHER_SIDE |= {"lalt": "alt", "ralt": "alt", "return": "enter", "kp_enter": "enter"}
_KEYS: dict[int, str] = {
    getattr(pygame, constant): _EITHER_SIDE.get(name := constant[2:].lower(), name)
    for constant in sorted(dir(pygame), reverse=True)
    if constant.startswith("K_") and constant != "K_UNKNOWN"
}
KEY_NAMES = frozenset((*_KEYS.values(), STICK_UP, STICK_DOWN))
_PUSHED, _CENTRED = 0.6, 0.3
_WAYS = (("left", "right"), (STICK_UP, STICK_DOWN))


def is_button(name: str) -> bool:
    return name in KEY_NAMES or bool(re.fullmatch(r"button (0|[1-9][0-9]?)", name))


class Buttons:
    """Which are down. A stick or a hat that is pushed sideways counts as an arrow key."""

    def __init__(self) -> None:
        self._down: dict[tuple[object, ...], str] = {}

    @property
    def held(self) -> set[str]:
        return set(self._down.values())

    def newly_pressed(self, event: pygame.Event) -> str | None:
        """A key that repeats, as a stuck one does, is pressed only once."""
        match event.type:
            case pygame.KEYDOWN | pygame.KEYUP:
                name = _KEYS.get(keyboard.key_of(event), "other")
                # By position, since Ctrl+Shift may switch the layout while a key is down.
                switch = (None, event.scancode, 0 if event.scancode else event.key)
                return self._set(switch, name if event.type == pygame.KEYDOWN else None)
            case pygame.JOYBUTTONDOWN | pygame.JOYBUTTONUP:
                is_down = event.type == pygame.JOYBUTTONDOWN
                name = f"button {event.button}"
                return self._set((event.instance_id, name), name if is_down else None)
            case pygame.JOYHATMOTION:
                way = {-1: "left", 1: "right"}.get(event.value[0])
                way = way or {1: STICK_UP, -1: STICK_DOWN}.get(event.value[1])
                return self._set((event.instance_id, "hat", event.hat), way)
            case pygame.JOYAXISMOTION if (
                event.axis < 2 and not _CENTRED < abs(event.value) < _PUSHED
            ):
                way = None if abs(event.value) < _PUSHED else _WAYS[event.axis][event.value > 0]
                return self._set((event.instance_id, "stick", event.axis), way)
            case pygame.JOYDEVICEREMOVED:
                self._forget(event.instance_id)
            case pygame.WINDOWFOCUSLOST:
                self._forget(None)
        return None

    def _set(self, switch: tuple[object, ...], name: str | None) -> str | None:
        before = self._down.pop(switch, None)
        if name:
            self._down[switch] = name
        return name if name != before else None

    def _forget(self, device: int | None) -> None:
        self._down = {switch: name for switch, name in self._down.items() if switch[0] != device}
