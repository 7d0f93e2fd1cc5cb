"""Works the steered hand from keys and gamepads, and passes on a gamepad's other buttons."""

from collections.abc import Callable, Hashable

import pygame

from app.input import keyboard
from app.input.actions import Action
from app.input.steering.layout import ARROWS, DIRECTION_PAD, PAD_BUTTONS, PRESS, PRESS_KEYS
from app.input.steering.pads import AXES, Change
from app.input.steering.stick import FIRM
from app.shell.player import Player

_CENTRED = 0.35
_RIGHT_STICK = "right stick"


class HandControls:
    def __init__(self, player: Player) -> None:
        self._player, self._hand = player, player.hand
        self._ends: dict[Hashable, Callable[[], None]] = {}
        """For each key or button that is down, what its release does."""
        self._right_sticks: dict[int, complex] = {}

    def hold(self, who: Hashable, does: str, or_play: bool = False) -> None:
        """`who` has gone down, to press or to aim."""
        if does == PRESS:
            self._ends[who] = self._hand.lift
            self._hand.press()
        else:
            self._ends[who] = self._hand.release
            self._hand.aim(or_play)

    def release(self, who: Hashable) -> None:
        if end := self._ends.pop(who, None):
            end()

    def forget(self) -> None:
        """Releases will not be heard of."""
        self._ends.clear()
        self._hand.stick.clear()
        self._hand.let_go()

    def wants(self, event: pygame.Event) -> bool:
        """Whether a key is the hand's. Enter still ends a number that is being typed."""
        if not self._hand.has_keys or keyboard.is_shortcut(event):
            return False
        is_press = event.key in PRESS_KEYS and not self._player.screens.claims(event)
        return is_press or event.key in ARROWS

    def key_down(self, event: pygame.Event) -> None:
        """For a key that it `wants`."""
        who, stick = key_id(event), self._hand.stick
        if way := ARROWS.get(event.key):
            stick.set(who, way, 1)
            self._ends[who] = lambda: stick.set(who, way, 0)
        else:
            self.hold(who, PRESS)

    def pad(self, change: Change, act: Callable[[str], None], may_take_up: bool = True) -> None:
        hand, who = self._hand, (change.pad, change.control)
        is_axis = change.control in AXES
        if change.control in ("rightx", "righty"):
            self._flick(change)
        elif is_axis or change.control in DIRECTION_PAD:
            way = DIRECTION_PAD.get(change.control, 1 if change.control == "leftx" else 1j)
            hand.stick.set(who, way, change.value, is_analogue=is_axis)
            is_firm = abs(change.value) > FIRM and (hand.stick.analogue or not is_axis)
            if is_firm and may_take_up:
                hand.take_up()
        elif not change.value:
            self.release(who)
        elif change.control in PAD_BUTTONS:
            does = PAD_BUTTONS[change.control][1]
            if does in (PRESS, Action.GALLERY, Action.BUILD, Action.LAB):
                hand.take_up()
            if does in (PRESS, Action.THROW):
                self.hold(who, does, or_play=True)
            else:
                act(does)

    def _flick(self, change: Change) -> None:
        """The right stick aims while it is pushed, and throws as it springs back."""
        hand, who = self._hand, (change.pad, _RIGHT_STICK)
        before = self._right_sticks.pop(change.pad, 0j)
        is_across = change.control == "rightx"
        push = complex(change.value, before.imag) if is_across else before.real + 1j * change.value
        if push:
            self._right_sticks[change.pad] = push
        if abs(push) > FIRM >= abs(before) and who not in self._ends:
            self.hold(who, Action.THROW)
            if hand.throw:
                hand.throw.aim = push
        elif abs(push) < _CENTRED:
            self.release(who)
        elif who in self._ends and hand.throw and abs(push) > 0.9 * abs(hand.throw.aim):
            # On its way back the stick no longer aims.
            strength = min(max(abs(push), abs(hand.throw.aim)), 1)
            hand.throw.aim = strength * push / abs(push)


def key_id(event: pygame.Event) -> Hashable:
    """By position, since the layout may switch while a key is down."""
    return ("key", event.scancode, 0 if event.scancode else event.key)
