"""What `simulate` returns."""

import math
import numbers
from collections.abc import Callable, Iterable, Iterator
from fractions import Fraction
from typing import Any

import numpy as np
import psutil

from pendularium._scene import Scene
from pendularium._values import shown
from scenes.format.document import SceneError
from sim.arrays import Floats
from sim.core.model import Model
from sim.core.parameter import suggestion
from sim.integrate.step_control import TooFastError
from sim.runtime import table
from sim.runtime.sampling import Schedule, sample
from sim.runtime.unwrapping import unwrapped_angles

_START = Schedule(Fraction(0), Fraction(1))
_SMALL = 1_000_000
"""So few bytes are not worth asking the system about."""


class Motion(dict[str, Floats]):
    """The table of motion: a dict from each column's name to an array with a value for each time.

    The table holds the first copy of each pendulum. The methods give more, for one pendulum,
    counted from 1. Each runs that pendulum again when it is first called. With `all_copies`, its
    array has an axis for the copy after the one for time.
    """

    def __init__(self, scene: Scene, schedule: Schedule) -> None:
        self.scene = scene
        """What was run, with the changes that `set` made."""
        self._schedule = schedule
        self._arrays: dict[tuple[str, int, bool], Floats] = {}
        names = table.columns(scene._models)
        batches = table.batches(scene._models, sample(table.first_copies(scene._models), schedule))
        rows = self._gathered(batches, (len(names),), order="F")
        super().__init__(zip(names, rows.T, strict=True))

    def angles(self, pendulum: int = 1, *, all_copies: bool = False) -> Floats:
        """Each link's angle in degrees, unwrapped, shaped (time, mass).

        It starts within ±180° and counts every turn, including those made between two rows.
        """
        return self._array("angles", pendulum, all_copies, _angles)

    def rates(self, pendulum: int = 1, *, all_copies: bool = False) -> Floats:
        """How fast each of `angles` changes, in degrees a second, shaped (time, mass)."""
        return self._array("rates", pendulum, all_copies, _rates)

    def positions(self, pendulum: int = 1, *, all_copies: bool = False) -> Floats:
        """Each mass's (x, y) or (x, y, z) in metres, shaped (time, mass, axis)."""
        return self._array("positions", pendulum, all_copies, _positions)

    def velocities(self, pendulum: int = 1, *, all_copies: bool = False) -> Floats:
        """Each mass's velocity in metres a second, shaped (time, mass, axis)."""
        return self._array("velocities", pendulum, all_copies, _velocities)

    def __missing__(self, key: object) -> Floats:
        hint = suggestion(str(key), map(str, self))
        raise KeyError(f"no column {key!r}; {hint}the columns are {self._columns()}")

    def __repr__(self) -> str:
        schedule = self._schedule
        return (
            f"<Motion of {self.scene.name!r}: {schedule.count:,} row{'s' * (schedule.count > 1)} "
            f"from 0 to {float(schedule.seconds):g} s; columns {self._columns()}>"
        )

    def _columns(self) -> str:
        names = list(map(str, self))
        return ", ".join(names if len(names) <= 20 else [*names[:12], "...", *names[-3:]])

    def _array(
        self,
        name: str,
        pendulum: int,
        all_copies: bool,
        batches_of: Callable[[Model, Schedule], Iterator[Floats]],
    ) -> Floats:
        models = self.scene._models
        if not isinstance(pendulum, numbers.Integral) or not 1 <= pendulum <= len(models):
            choice = "1" if len(models) == 1 else f"a number from 1 to {len(models)}"
            raise SceneError(
                f"pendulum: found {shown(pendulum)}; use {choice}. To choose a mass, index the "
                "result: [:, 1] is the second mass"
            )
        key = (name, pendulum, all_copies)
        if key not in self._arrays:
            model = models[pendulum - 1] if all_copies else models[pendulum - 1].changed(copies=1)
            start = next(batches_of(model.changed(copies=1), _START))
            array = self._gathered(
                batches_of(model, self._schedule), (model.copies, *start.shape[2:])
            )
            self._arrays[key] = array if all_copies else array[:, 0]
        return self._arrays[key]

    def _gathered(
        self, batches: Iterable[Floats], row: tuple[int, ...], order: Any = "C"
    ) -> Floats:
        """One array of all the batches. If it would not fit, no work is done."""
        count, path = self._schedule.count, self.scene._document.path
        size = 8 * count * math.prod(row)
        try:
            if size > _SMALL and size > psutil.virtual_memory().available:
                raise MemoryError
            array, done = np.empty((count, *row), order=order), 0
        except MemoryError:
            raise SceneError(
                f"{path}: {count:,} rows of {math.prod(row):,} numbers need {size / 1e9:,.1f} GB, "
                "more than the free memory; use a larger every, fewer seconds or fewer copies"
            ) from None
        try:
            for batch in batches:
                array[done : done + len(batch)] = batch
                done += len(batch)
        except TooFastError as error:
            raise SceneError(f"{path}: {error}") from None
        return array


def _angles(model: Model, schedule: Schedule) -> Iterator[Floats]:
    return map(np.degrees, unwrapped_angles(model, schedule))


def _rates(model: Model, schedule: Schedule) -> Iterator[Floats]:
    return (np.degrees(model.turning(states)) for _, (states,) in sample([model], schedule))


def _positions(model: Model, schedule: Schedule) -> Iterator[Floats]:
    return (table.vectors(model, t, states)[0] for t, (states,) in sample([model], schedule))


def _velocities(model: Model, schedule: Schedule) -> Iterator[Floats]:
    return (table.vectors(model, t, states)[1] for t, (states,) in sample([model], schedule))
