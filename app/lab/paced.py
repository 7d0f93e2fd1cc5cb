"""Results that change slowly, and so need not be worked out in every frame."""

from collections.abc import Callable
from typing import Generic, TypeVar

from app.lab.context import LabContext

_Result = TypeVar("_Result")


class Paced(Generic[_Result]):
    """It is renewed once in so many ticks, and at once after a disturbance or while paused."""

    def __init__(self, context: LabContext, ticks: int) -> None:
        self._context, self._ticks = context, ticks
        self._kept: tuple[object, _Result] | None = None

    def get(self, work_out: Callable[[], _Result], key: object = None) -> _Result:
        """`key` is all that it depends on besides the chosen pendulum's motion."""
        context, simulation = self._context, self._context.simulation
        ticks = 1 if context.playback.paused else self._ticks
        motion = (context.run, simulation.start_tick, bool(context.pendulum.hands))
        now = (key, motion, ticks, simulation.tick // ticks)
        if not self._kept or self._kept[0] != now:
            self._kept = (now, work_out())
        return self._kept[1]
