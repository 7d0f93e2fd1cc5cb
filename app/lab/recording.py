"""One pendulum's quantities, tick by tick, for the recent past."""

import contextlib
from typing import NamedTuple

import numpy as np

from sim.analysis.quantities import ANGLES, COLUMNS, measured, width_of
from sim.analysis.signals import Samples, whole_turns
from sim.arrays import Floats, Ints
from sim.core.model import Model
from sim.forcing.mount import Mount
from sim.integrate.derivative import DAMPING_WORK, LEDGER
from sim.integrate.step_control import TooFastError
from sim.integrate.stride import coasted
from sim.runtime.pendulum import Pendulum
from sim.runtime.probes import separation
from sim.runtime.series import Series
from sim.tick import TICK

_MOST_WAITING, _MOST_UNSLOPED = 12_000, 200
"""Numbers."""
_MOST_STRIDES = 20
_SLOPE_EVERY, _INSTANT = 7, 1e-8
"""Every so many ticks, slopes are found by running on for this many seconds."""


class _Run(NamedTuple):
    """What consecutive strides must share to be measured together."""

    model: Model
    mount: Mount
    start_tick: int
    opening_energy: float


class _Stride(NamedTuple):
    path: Floats
    shifts: Floats
    probed: Floats
    """The separation and the Lyapunov exponent at each tick."""


class _Unsloped(NamedTuple):
    ticks: Ints
    states: Floats
    phases: Floats
    rows: Floats


class Recording:
    """Strides wait until they are asked for, since measuring many costs little more than one.
    Slopes are asked for more seldom still, and wait in the same way."""

    def __init__(self, model: Model, ticks: int, copy: int, last_mass: int | None) -> None:
        self._copy, self._last_mass = copy, last_mass
        self._series = Series((width_of(model),), ticks)
        self._slopes = Series((width_of(model),), ticks, _SLOPE_EVERY)
        self._waiting: list[_Stride] = []
        self._unsloped: list[_Unsloped] = []
        self._run: _Run | None = None
        self._last_tick = self._unsloped_numbers = 0
        self._has_measured = False

    def add(self, pendulum: Pendulum, start_tick: int) -> None:
        """Its last stride. While a hand leads the copies, each is recorded as the leader."""
        copy = min(self._copy, pendulum.path.shape[1] - 1)
        opening = float(pendulum.opening_energy[pendulum.leader if pendulum.hands else copy])
        path, run = (
            pendulum.path[:, copy],
            _Run(pendulum.model, pendulum.mount, start_tick, opening),
        )
        if run != self._run or self._last_tick + len(path) != pendulum.tick:
            self.measure()
            self._find_slopes()
        probes, probed = None if copy else pendulum.probes, np.full((len(path), 2), np.nan)
        if probes and len(probes.ghost_path) == len(path) and not pendulum.hands:
            probed[:, 0] = separation(run.model, path, probes.ghost_path)
            probed[:, 1] = probes.exponent
        rows = pendulum.rows_path[:, copy].copy()
        self._waiting.append(_Stride(rows, pendulum.shift_path, probed))
        self._run, self._last_tick = run, pendulum.tick

    @property
    def fullness(self) -> float:
        """From 1, so much is waiting that it should be relieved."""
        return max(self._unmeasured_share, self._unsloped_numbers / _MOST_UNSLOPED)

    def relieve(self) -> None:
        """Measure, or else find slopes. Both together would make a slow frame."""
        if self._unsloped_numbers >= _MOST_UNSLOPED:
            self._find_slopes()
        else:
            self.measure()

    @property
    def _unmeasured_share(self) -> float:
        """The first stride is due at once, so that a model searches for its rest as its scene
        opens, and not in the middle of the first swing."""
        numbers = self._waiting[-1].path.size if self._waiting else 0
        most_strides = _MOST_STRIDES if self._has_measured else 1
        return len(self._waiting) * max(1 / most_strides, numbers / _MOST_WAITING)

    def rows(self, after: float, until: float) -> Floats:
        return self._measured(after, until)[1]

    def between(self, after: float, until: float) -> Samples:
        """The slopes leave out any hand's pull."""
        ticks, rows = self._measured(after, until)
        self._find_slopes()
        sloped, slopes = self._slopes.between(after, until)
        return Samples(rows, np.searchsorted(ticks, sloped), slopes)

    def forget_after(self, tick: int) -> None:
        self.measure()
        self._find_slopes()
        self._series.forget_after(tick)
        self._slopes.forget_after(tick)

    def measure(self) -> None:
        if not (self._waiting and self._run):
            return
        path, shifts, probed = map(np.concatenate, zip(*self._waiting, strict=True))
        self._waiting, self._has_measured = [], True
        first_tick, (model, mount, start_tick, opening) = self._last_tick - len(path) + 1, self._run
        states, ticks = path[:, :-LEDGER], first_tick + np.arange(len(path))
        phases = mount.strobe.phases(first_tick, len(path))
        energy = model.energy(states)
        rows = measured(model, states, shifts, phases, self._last_mass, energy)
        rows[:, COLUMNS["t"]] = (ticks - start_tick) * TICK
        rows[:, COLUMNS["dissipated"]] = -path[:, DAMPING_WORK]
        unexplained = energy.total - opening - path[:, -LEDGER:].sum(axis=1)
        rows[:, COLUMNS["energy_error"]] = np.abs(unexplained)
        rows[:, COLUMNS["separation"]], rows[:, COLUMNS["lyapunov"]] = probed.T
        self._series.extend(self._last_tick, rows)

        sloped = np.arange(-first_tick % _SLOPE_EVERY, len(path), _SLOPE_EVERY)
        if len(sloped):
            points = _Unsloped(ticks[sloped], states[sloped], phases[sloped], rows[sloped])
            self._unsloped.append(points)
            self._unsloped_numbers += points.states.size

    def _measured(self, after: float, until: float) -> tuple[Ints, Floats]:
        if until > self._last_tick - sum(len(each.path) for each in self._waiting):
            self.measure()
        return self._series.between(after, until)

    def _find_slopes(self) -> None:
        if not (self._unsloped and self._run):
            return
        ticks, states, phases, rows = map(np.concatenate, zip(*self._unsloped, strict=True))
        self._unsloped, self._unsloped_numbers = [], 0
        model, mount, instants = self._run.model, self._run.mount, np.full(len(ticks), _INSTANT)
        # A fixed step can reach states that nothing else can follow.
        with contextlib.suppress(TooFastError):
            states = coasted(model, states, instants, mount, ticks)
        shifts = mount.sampled(ticks, instants)[:, :4]
        phases = phases + 360 * mount.strobe.frequency * _INSTANT
        changes = measured(model, states, shifts, phases, self._last_mass) - rows
        wraps = ANGLES[: rows.shape[1]]
        changes[:, wraps] -= whole_turns(changes[:, wraps])
        self._slopes.add(ticks, changes / _INSTANT)
