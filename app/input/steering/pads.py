"""Gamepads: which are plugged in, and what each of their buttons and axes is called.

Only joystick events are read, and SDL's game controller mapping is applied to them here. SDL's own
controller events would repeat each press, and would lack the number that an exhibit file gives it.
"""

import contextlib
import re
from collections.abc import Mapping
from typing import NamedTuple

import pygame
from pygame._sdl2 import controller

EVENTS = (
    *(pygame.JOYBUTTONDOWN, pygame.JOYBUTTONUP, pygame.JOYAXISMOTION, pygame.JOYHATMOTION),
    *(pygame.JOYDEVICEADDED, pygame.JOYDEVICEREMOVED),
)
AXES = ("leftx", "lefty", "rightx", "righty")
_NUMBERED = ("a", "b", "x", "y", "leftshoulder", "rightshoulder", "back", "start")
_UNKNOWN_PAD = {
    **{name: f"b{n}" for n, name in enumerate((*_NUMBERED, "lefttrigger", "righttrigger"))},
    **{f"dp{way}": f"h0.{1 << n}" for n, way in enumerate(("up", "right", "down", "left"))},
    "leftx": "a0",
    "lefty": "a1",
}
"""For one that SDL has no mapping for, such as an arcade board."""
_SOURCE = re.compile(r"([+-]?)([abh]\d+)(?:\.(\d+))?(~?)")
_PRESSED, _RELEASED = 0.6, 0.3
"""Of a trigger's travel. They differ so that a trembling one presses only once."""


class Change(NamedTuple):
    pad: int
    control: str
    """By SDL's name."""
    value: float
    """From −1 to 1 for one of `AXES`, with right and down positive. Otherwise 0 or 1."""


def start_gamepads() -> None:
    """The program does without them if the system has no support."""
    with contextlib.suppress(pygame.error):
        pygame.joystick.init()


class Pads:
    def __init__(self) -> None:
        self._open: dict[int, pygame.joystick.JoystickType] = {}
        self._mappings: dict[int, Mapping[str, str]] = {}
        self._values: dict[tuple[int, str], float] = {}
        for index in range(pygame.joystick.get_count() if pygame.joystick.get_init() else 0):
            self._plug_in(index)

    @property
    def is_any(self) -> bool:
        """Whether one is plugged in."""
        return bool(self._open or self._values)

    def changes(self, event: pygame.Event) -> list[Change]:
        """A pad that is unplugged lets go of everything."""
        match event.type:
            case pygame.JOYBUTTONDOWN | pygame.JOYBUTTONUP:
                is_down = event.type == pygame.JOYBUTTONDOWN
                return self._read(event.instance_id, f"b{event.button}", is_down)
            case pygame.JOYAXISMOTION:
                return self._read(event.instance_id, f"a{event.axis}", event.value)
            case pygame.JOYHATMOTION:
                x, y = event.value
                bits = (y > 0) + 2 * (x > 0) + 4 * (y < 0) + 8 * (x < 0)
                return self._read(event.instance_id, f"h{event.hat}", bits)
            case pygame.JOYDEVICEADDED:
                self._plug_in(event.device_index)
            case pygame.JOYDEVICEREMOVED:
                self._open.pop(event.instance_id, None)
                self._mappings.pop(event.instance_id, None)
                own = [key for key in self._values if key[0] == event.instance_id]
                return [Change(*key, 0.0) for key in own if self._values.pop(key)]
        return []

    def _plug_in(self, index: int) -> None:
        with contextlib.suppress(pygame.error):  # it may be gone again already
            pad = pygame.joystick.Joystick(index)
            self._open[pad.get_instance_id()] = pad
            controller.init()
            if controller.is_controller(index):
                self._mappings[pad.get_instance_id()] = controller.Controller(index).get_mapping()

    def _read(self, pad: int, source: str, raw: float) -> list[Change]:
        changes = []
        for target, written in self._mappings.get(pad, _UNKNOWN_PAD).items():
            if not (parts := _SOURCE.fullmatch(written)) or parts[2] != source:
                continue
            half, _, bit, is_inverted = parts.groups()
            control, value = target.lstrip("+-"), -raw if is_inverted else raw
            if bit:
                value = bool(int(raw) & int(bit))
            elif half:
                value = max(-value if half == "-" else value, 0)
            elif source[0] == "a" and target not in AXES:
                value = (value + 1) / 2  # a trigger rests at one end
            before = self._values.get((pad, control), 0.0)
            if control not in AXES:
                value = value > (_RELEASED if before else _PRESSED)
            elif target != control:  # it gives one half of an axis, and leaves the other alone
                sign = -1 if target[0] == "-" else 1
                value = sign * value if value or sign * before > 0 else before
            if value != before:
                self._values[pad, control] = float(value)
                changes.append(Change(pad, control, float(value)))
        return changes
