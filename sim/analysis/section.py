"""Fills a Poincaré section by running many orbits, off stage."""

import math
from collections.abc import Iterator

import numpy as np

from sim.analysis.quantities import COLUMNS, measured
from sim.analysis.signals import at_crossings, rising_through_zero
from sim.arrays import Floats
from sim.core.model import Model
from sim.forcing.mount import Mount
from sim.integrate.stride import coasted
from sim.runtime.commands import Place
from sim.runtime.simulation import Simulation
from sim.tick import TICK, TICKS_PER_SECOND

_OTHER_ORBITS = 17
_OWN_SWINGS, _OTHER_SWINGS, _DRIVEN_SWINGS = 1000, 200, 15_000
_LONGEST_SETTLING = 10_000.0
"""Seconds."""
_TICKS = 1500


def trigger_of(model: Model) -> str:
    """The quantity that rises through zero on the section. Forcing is sampled once a cycle."""
    return "drive_phase" if model.strobe_frequency else "angle1"


def settling_time(model: Model) -> float:
    """Seconds for a driven, damped pendulum to find its attractor; 0 if it has none to find."""
    if not (model.strobe_frequency and model.dissipates):
        return 0.0
    # A free swing dies as exp(−γt/2), but a chaotic transient can last for many cycles more.
    decay = 24 / model.damping if model.damping else 0.0
    lingering = min(0.1 * _driven_seconds(model), 2000.0)
    return min(max(decay, lingering), _LONGEST_SETTLING)


def settles_in_time(model: Model) -> bool:
    """Whether a free swing has died to a thousandth within the longest wait."""
    return not model.damping or model.damping * _LONGEST_SETTLING >= 14


def _driven_seconds(model: Model) -> float:
    return _DRIVEN_SWINGS / max(model.strobe_frequency, 0.05)


def orbits(model: Model, state: Floats) -> list[Floats]:
    """`state`, and others of the same energy that set out from rest's position in every way."""
    rest, half = model.at_rest(), len(state) // 2
    spare = float(model.energy(state).total - model.energy(rest).total)
    if half == 1 or spare <= 0 or model.dissipates or model.is_driven:
        return [state]
    if half == 2:
        turns = np.pi * ((np.arange(_OTHER_ORBITS) + 0.5) / _OTHER_ORBITS - 0.5)
        ways = np.stack([np.cos(turns), 2 * np.sin(turns)], axis=1)
    else:
        ways = np.random.default_rng(0).normal(size=(_OTHER_ORBITS, half))
    others = np.hstack([np.tile(rest[:half], (_OTHER_ORBITS, 1)), ways])
    others[:, half:] *= np.sqrt(spare / model.energy(others).kinetic)[:, None]
    return [state, *others]


def fill(model: Model, state: Floats) -> Iterator[tuple[int, float, Floats | None]]:
    """After each slice of work: the orbit's number, the share done, and any new crossings."""
    model = model.changed(copies=1)
    starts = orbits(model, state)
    swings = np.array([_OWN_SWINGS, *[_OTHER_SWINGS] * (len(starts) - 1)])
    seconds = swings * 2 * np.pi / model.typical_rate()
    settling = settling_time(model)
    if model.strobe_frequency:
        seconds[0] = settling + _driven_seconds(model)
    lengths = np.ceil(TICKS_PER_SECOND * seconds).astype(int).tolist()
    for number, start in enumerate(starts):
        simulation = Simulation([model])
        simulation.send(Place(0, 0, tuple(start)))
        pendulum, path = simulation.pendulums[0], start[None]
        while simulation.tick < lengths[number]:
            found = None
            if simulation.work(_TICKS):
                path = np.concatenate(
                    [path[-1 if model.strobe_frequency else -3 :], pendulum.path[:, 0]]
                )
                if simulation.time - len(path) * TICK >= settling or not settling:
                    find = _at_whole_cycles if model.strobe_frequency else _at_the_vertical
                    found = find(model, pendulum.mount, path, simulation.tick - len(path) + 1)
            done = (sum(lengths[:number]) + simulation.tick) / sum(lengths)
            yield number, done, found if found is not None and len(found) else None


def _at_whole_cycles(model: Model, mount: Mount, path: Floats, first_tick: int) -> Floats | None:
    """The times are known, so the integrator goes to them exactly, however fast the drive."""
    frequency, turns, _ = mount.strobe
    ends = turns + frequency * TICK * (first_tick + np.array([0, len(path) - 1]))
    if not len(cycles := np.arange(*map(math.ceil, ends))):
        return None
    times = (cycles - turns) / frequency
    places = np.clip((times * TICKS_PER_SECOND).astype(np.int64) - first_tick, 0, len(path) - 1)
    rests = np.maximum(times - (first_tick + places) * TICK, 1e-15)
    states = coasted(model, path[places], rests, mount, first_tick + places)
    return measured(model, states, mount.at_times(times), np.zeros(len(times)))


def _at_the_vertical(model: Model, mount: Mount, path: Floats, first_tick: int) -> Floats | None:
    angles = np.degrees(model.angles(path)[:, 0])
    near = (rising_through_zero(angles, is_angle=True)[:, None] + np.arange(-1, 3)).ravel()
    if not len(near):
        return None
    around = measured(
        model, path[near], np.zeros(4), mount.strobe.phases(first_tick, len(path))[near]
    )
    return at_crossings(around.reshape(-1, 4, len(COLUMNS)), COLUMNS["angle1"])
