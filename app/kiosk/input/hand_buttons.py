"""Shares an exhibit's keys and gamepads between its commands and the steered hand."""

from collections.abc import Callable

import pygame

from app.input.actions import Action
from app.input.steering.layout import ARROWS, PRESS
from app.input.steering.pads import AXES, Change
from app.kiosk.exhibit import Exhibit
from app.kiosk.input.buttons import STICK_DOWN, STICK_UP, Buttons
from app.shell.hand import SteeredHand
from app.shell.hand_controls import HandControls

_UPRIGHT_SECONDS = 0.2
"""A stick on its way to the left or the right may brush past "up", but not for this long."""
_DIRECTIONS = (pygame.JOYAXISMOTION, pygame.JOYHATMOTION)


class HandButtons:
    def __init__(
        self, exhibit: Exhibit, buttons: Buttons, hand: SteeredHand, controls: HandControls
    ) -> None:
        self._exhibit, self._buttons, self._hand, self._controls = exhibit, buttons, hand, controls
        self._holding: set[str] = set()
        self._upright_for: float | None = None
        """Since the stick was pushed up or down, while that may yet take up the hand."""

    def takes(self, event: pygame.Event, button: str | None) -> bool:
        """Says whether the newly pressed `button` is the hand's, and so is no command."""
        hand, command = self._hand, self._exhibit.commands.get(button or "")
        for name in self._holding - self._buttons.held:
            self._holding.remove(name)
            self._controls.release(name)
        if not button:
            return False
        if event.type in _DIRECTIONS and (hand.is_up or hand.throw):
            return True
        if button in (STICK_UP, STICK_DOWN) and command == "hand":
            self._upright_for = 0.0
            return True
        if event.type == pygame.KEYDOWN and event.key in ARROWS and self._controls.wants(event):
            self._controls.key_down(event)
            return True
        is_press = button in self._exhibit.presses
        if hand.is_up and (is_press or command == "throw"):
            self._holding.add(button)
            self._controls.hold(button, PRESS if is_press else Action.THROW, or_play=True)
            return True
        return False

    def pass_on(self, change: Change, event: pygame.Event, act: Callable[[str], None]) -> None:
        """What the exhibit has no use for does what it does in the ordinary window."""
        exhibit, name = self._exhibit, f"button {getattr(event, 'button', '')}"
        is_used = name in exhibit.commands or name in exhibit.presses | exhibit.staff_keys
        if not (change.value and is_used):
            is_direction = event.type in _DIRECTIONS or change.control in AXES
            self._controls.pad(change, act, may_take_up=not is_direction)

    def update(self, elapsed: float) -> None:
        if self._upright_for is None:
            return
        held = self._buttons.held
        self._upright_for += elapsed
        if held & {"left", "right"} or not held & {STICK_UP, STICK_DOWN}:
            self._upright_for = None
        elif self._upright_for >= _UPRIGHT_SECONDS:
            self._upright_for = None
            self._hand.take_up(with_keys=True)
