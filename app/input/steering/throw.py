"""An aimed throw: the hand holds still while an arrow is steered, and then flicks along it."""

from app.input.steering.guide import Launch

_USUAL, _GENTLEST = 0.7, 0.1
"""Shares of the hardest throw."""
_AIMING_RATE = 2.4
_SHORTEST, _LONGEST = 0.1, 2.0
"""Seconds of a flick."""


class Throw:
    def __init__(self, launch: Launch) -> None:
        self._launch = launch
        self.aim = _USUAL * launch.heading
        """Its length is the share of the hardest throw."""
        self.is_aiming = True
        self._seconds = 0.0

    @property
    def is_over(self) -> bool:
        return self._seconds >= self._duration

    def steer(self, push: complex, elapsed: float) -> None:
        """A push moves the arrow's tip, so that four keys reach every angle and strength."""
        self.aim += _AIMING_RATE * elapsed * push
        self.aim /= max(abs(self.aim), 1)

    def flick(self, elapsed: float) -> complex:
        """How far the hand moves, in pictures. It has its full speed for the second half."""
        before, self._seconds = self._seconds, self._seconds + elapsed
        half = self._duration / 2

        def gone(seconds: float) -> float:
            return seconds**2 / (2 * half) if seconds < half else seconds - half / 2

        return self.aim * self._launch.speed * (gone(self._seconds) - gone(before))

    @property
    def _duration(self) -> float:
        speed = max(abs(self.aim), _GENTLEST) * self._launch.speed
        stroke = self._launch.stroke * min(abs(self.aim) / _USUAL, 1)
        return min(max(stroke / (0.75 * speed), _SHORTEST), _LONGEST)
