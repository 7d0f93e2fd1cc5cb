"""How fast a push moves the hand. Speeds are in pictures (the window's shorter side) a second."""

import math

_FASTEST, _CREEP = 1.5, 0.1
_RUN_UP_SECONDS = 0.45
"""A key that is held this long has gone from a creep to the fastest."""
_FINE = 0.2
_EASING_SECONDS = 0.035


class Pace:
    def __init__(self) -> None:
        self.velocity = 0j
        self._way, self._held_for = 0j, 0.0

    def update(self, elapsed: float, digital: complex, analogue: complex, is_fine: bool) -> None:
        is_same_way = (digital * self._way.conjugate()).real > 0.1
        self._way, self._held_for = digital, self._held_for + elapsed if is_same_way else 0.0
        if digital:
            run_up = min(self._held_for / _RUN_UP_SECONDS, 1)
            wanted = digital * (_CREEP + (_FASTEST - _CREEP) * run_up**1.5)
        else:  # most of a stick's travel is for slow speeds
            wanted = analogue * _FASTEST * (0.2 + 0.8 * abs(analogue) ** 2)
        wanted *= _FINE if is_fine else 1
        self.velocity += (wanted - self.velocity) * -math.expm1(-elapsed / _EASING_SECONDS)
        if not wanted and abs(self.velocity) < 0.01:
            self.velocity = 0j
