"""One pendulum's quantities, tick by tick, for the recent past."""

from typing import NamedTuple

import numpy as np

from sim.analysis.quantities import ANGLES, COLUMNS, measured, width_of
from sim.analysis.signals import Samples
from sim.arrays import Floats
from sim.core.model import Model
from sim.forcing.mount import Mount
from sim.integrate.derivative import DAMPING_WORK, LEDGER
from sim.integrate.step_control import TooFastError
from sim.integrate.stride import coasted
from sim.runtime.pendulum import Pendulum
from sim.runtime.probes import separation
from sim.runtime.series import Series
from sim.tick import TICK

_MOST_WAITING = 40_000
"""Numbers."""
_MOST_STRIDES = 60
_SLOPE_EVERY, _INSTANT = 7, 1e-8
"""Every so many ticks, slopes are found by running on for this many seconds."""


class _Run(NamedTuple):
    """What consecutive strides must share to be measured together."""

    model: Model
    mount: Mount
    start_tick: int
    opening_energy: float


class Recording:
    """Strides wait until they are asked for, since measuring many costs little more than one."""

    def __init__(self, model: Model, ticks: int, copy: int, last_mass: int | None) -> None:
        self._copy, self._last_mass = copy, last_mass
        self._series = Series((width_of(model),), ticks)
        self._slopes = Series((width_of(model),), ticks, _SLOPE_EVERY)
        self._waiting: list[tuple[Floats, Floats]] = []
        self._run: _Run | None = None
        self._last_tick = 0

    def add(self, pendulum: Pendulum, start_tick: int) -> None:
        """Its last stride. While a hand leads the copies, each is recorded as the leader."""
        copy = min(self._copy, pendulum.path.shape[1] - 1)
        opening = float(pendulum.opening_energy[pendulum.leader if pendulum.hands else copy])
        path, run = (
            pendulum.path[:, copy],
            _Run(pendulum.model, pendulum.mount, start_tick, opening),
        )
        probes = None if copy else pendulum.probes
        is_probed = probes and len(probes.ghost_path) == len(path) and not pendulum.hands
        if is_probed or run != self._run or self._last_tick + len(path) != pendulum.tick:
            self.measure()
        rows = pendulum.rows_path[:, copy].copy()
        self._waiting.append((rows, pendulum.shift_path))
        self._run, self._last_tick = run, pendulum.tick
        if is_probed and probes:
            self.measure(separation(run.model, path, probes.ghost_path), probes.exponent)

    @property
    def fullness(self) -> float:
        """From 1, so many strides are waiting that they should be measured."""
        numbers = self._waiting[-1][0].size if self._waiting else 0
        return len(self._waiting) * max(1 / _MOST_STRIDES, numbers / _MOST_WAITING)

    def between(self, after: float, until: float) -> Samples:
        """The slopes leave out any hand's pull."""
        if until > self._last_tick - sum(len(rows) for rows, _ in self._waiting):
            self.measure()
        (ticks, rows), (sloped, slopes) = (
            series.between(after, until) for series in (self._series, self._slopes)
        )
        return Samples(rows, np.searchsorted(ticks, sloped), slopes)

    def forget_after(self, tick: int) -> None:
        self.measure()
        self._series.forget_after(tick)
        self._slopes.forget_after(tick)

    def measure(self, separations: Floats | float = np.nan, exponent: float = np.nan) -> None:
        if not (self._waiting and self._run):
            return
        path, shifts = (np.concatenate(part) for part in zip(*self._waiting, strict=True))
        self._waiting.clear()
        first_tick, (model, mount, start_tick, opening) = self._last_tick - len(path) + 1, self._run
        states, ticks = path[:, :-LEDGER], first_tick + np.arange(len(path))
        phases = mount.strobe.phases(first_tick, len(path))
        sloped = slice(-first_tick % _SLOPE_EVERY, len(path), _SLOPE_EVERY)
        if len(ticks[sloped]):
            instants = np.full(len(ticks[sloped]), _INSTANT)
            try:
                onward = coasted(model, states[sloped], instants, mount, ticks[sloped])
            except TooFastError:  # a fixed step can reach states that nothing else can follow
                onward = states[sloped]
            states = np.concatenate([states, onward])
            shifts = np.concatenate([shifts, mount.sampled(ticks[sloped], instants)[:, :4]])
            phases = np.append(phases, phases[sloped] + 360 * mount.strobe.frequency * _INSTANT)
        rows = measured(model, states, shifts, phases, self._last_mass)
        changes = rows[len(path) :] - rows[sloped]
        wraps = ANGLES[: rows.shape[1]]
        changes[:, wraps] -= 360 * np.rint(changes[:, wraps] / 360)
        self._slopes.add(ticks[sloped], changes / _INSTANT)

        rows = rows[: len(path)]
        rows[:, COLUMNS["t"]] = (ticks - start_tick) * TICK
        rows[:, COLUMNS["dissipated"]] = -path[:, DAMPING_WORK]
        unexplained = (
            model.energy(path[:, :-LEDGER]).total - opening - path[:, -LEDGER:].sum(axis=1)
        )
        rows[:, COLUMNS["energy_error"]] = np.abs(unexplained)
        rows[:, COLUMNS["separation"]], rows[:, COLUMNS["lyapunov"]] = separations, exponent
        self._series.add(ticks, rows)
