"""One direction out of every key, direction pad and stick that steers."""

from collections.abc import Hashable
from dataclasses import dataclass

DEAD_ZONE = 0.18
FIRM = 0.55
"""No stick drifts this far, so such a push is meant."""
_FULL = 0.95
_TREMOR = 0.08
_STUCK_AFTER, _SOUND_AFTER = 8.0, 1.0
"""Seconds for which a control must stay pushed to count as stuck, and centred to be cleared."""


@dataclass
class _Control:
    way: complex
    is_analogue: bool
    value: float = 0.0
    settled_at: float = 0.0
    still_for: float = 0.0
    stuck_at: float | None = None

    @property
    def push(self) -> complex:
        is_stuck = self.stuck_at is not None and abs(self.value - self.stuck_at) <= _TREMOR
        return 0j if is_stuck else self.way * self.value


class Stick:
    """Directions are complex numbers, with right real and down imaginary.

    A control that stays at one value for long is stuck or drifting, and that value is then ignored.
    """

    def __init__(self) -> None:
        self._controls: dict[Hashable, _Control] = {}

    @property
    def analogue(self) -> complex:
        """The sticks' push. It grows from 0 at the edge of the dead zone, up to a length of 1."""
        push = sum((each.push for each in self._controls.values() if each.is_analogue), 0j)
        length = min((abs(push) - DEAD_ZONE) / (_FULL - DEAD_ZONE), 1)
        return push / abs(push) * length if length > 0 else 0j

    @property
    def digital(self) -> complex:
        """The push of keys and direction pads, of length 0 or 1."""
        push = sum((each.push for each in self._controls.values() if not each.is_analogue), 0j)
        return push / abs(push) if push else 0j

    def set(self, who: Hashable, way: complex, value: float, is_analogue: bool = False) -> None:
        if not (value or is_analogue):
            self._controls.pop(who, None)
            return
        control = self._controls.setdefault(who, _Control(way, is_analogue))
        control.value = value
        if abs(value - control.settled_at) > _TREMOR:
            control.settled_at, control.still_for = value, 0.0

    def clear(self) -> None:
        self._controls.clear()

    def update(self, elapsed: float) -> None:
        for who, control in list(self._controls.items()):
            control.still_for += elapsed
            if abs(control.value) > _TREMOR:
                if control.still_for > _STUCK_AFTER:
                    control.stuck_at = control.settled_at
            elif control.still_for > _SOUND_AFTER:
                control.stuck_at = None
                if not control.value:
                    del self._controls[who]
