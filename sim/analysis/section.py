"""Fills a Poincaré section by running many orbits, off stage."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from sim.analysis.linearised import damping_of
from sim.analysis.quantities import (
    ANGLES,
    COLUMNS,
    QUANTITIES,
    coordinate_pairs,
    main_coordinate,
    measured,
    named_columns,
)
from sim.analysis.signals import above, at_crossings, rising_through_zero
from sim.arrays import Floats
from sim.core.model import Model
from sim.forcing.mount import Mount
from sim.integrate.step_control import TooFastError
from sim.integrate.stride import coasted
from sim.models.custom.model import Custom
from sim.runtime.commands import Place
from sim.runtime.simulation import Simulation
from sim.tick import TICK, TICKS_PER_SECOND

_OTHER_ORBITS = 17
_OWN_SWINGS, _OTHER_SWINGS, _DRIVEN_SWINGS = 1000, 200, 15_000
_LONGEST_SETTLING = 10_000.0
"""Seconds."""
_TICKS = 1500


class Trigger(NamedTuple):
    """The quantity that rises through `level` on the section."""

    key: str
    level: float = 0.0


def trigger_of(model: Model) -> Trigger:
    """Forcing is sampled once a cycle."""
    if model.strobe_frequency:
        return Trigger("drive_phase")
    if not model.coordinates:
        return Trigger("angle1")
    key = coordinate_pairs(model)[main_coordinate(model)][0].key
    level = named_columns(model, _on_section(model)[None])[0, COLUMNS[key] - len(QUANTITIES)]
    return Trigger(key, round(float(level), 9))


def _on_section(model: Model) -> Floats:
    """At rest. If it has no place of rest, then where it starts, but with its main angle at 0."""
    rest = model.at_rest()
    if isinstance(model, Custom) and model.equilibrium is None:
        rest[main_coordinate(model)] *= not model.is_angle.any()
    return rest


def _damping(model: Model) -> float:
    return damping_of(model) if isinstance(model, Custom) else model.damping


def settling_time(model: Model) -> float:
    """Seconds for a driven, damped pendulum to find its attractor; 0 if it has none to find."""
    if not (model.strobe_frequency and model.dissipates):
        return 0.0
    # A free swing dies as exp(−γt/2), but a chaotic transient can last for many cycles more.
    decay = 24 / damping if (damping := _damping(model)) else 0.0
    lingering = min(0.1 * _driven_seconds(model), 2000.0)
    return min(max(decay, lingering), _LONGEST_SETTLING)


def settles_in_time(model: Model) -> bool:
    """Whether a free swing has died to a thousandth within the longest wait."""
    return not (damping := _damping(model)) or damping * _LONGEST_SETTLING >= 14


def _driven_seconds(model: Model) -> float:
    return _DRIVEN_SWINGS / max(model.strobe_frequency, 0.05)


def orbits(model: Model, state: Floats) -> list[Floats]:
    """`state`, and others of the same energy that set out from rest's position in every way."""
    rest, half = _on_section(model), len(state) // 2
    spare = float(model.energy(state).total - model.energy(rest).total)
    is_free = model.is_conservative and not (model.is_driven or model.equations.has_clock)
    if half == 1 or not (spare > 0 and is_free):
        return [state]
    if half == 2:
        turns = np.pi * ((np.arange(_OTHER_ORBITS) + 0.5) / _OTHER_ORBITS - 0.5)
        ways = np.stack([np.cos(turns), 2 * np.sin(turns)], axis=1)
    else:
        ways = np.random.default_rng(0).normal(size=(_OTHER_ORBITS, half))
    others = np.hstack([np.tile(rest[:half], (_OTHER_ORBITS, 1)), ways])
    if model.coordinates:  # whose sizes may differ, and any of which may be the one that crosses
        others[:, half:] = (
            np.roll(ways, main_coordinate(model), axis=1) * model.equations.scales[half:]
        )
    with np.errstate(all="ignore"):
        others[:, half:] *= np.sqrt(spare / model.energy(others).kinetic)[:, None]
        # A formula for the kinetic energy need not go with the square of the rates.
        errors = np.abs(model.energy(others).total - model.energy(state).total)
    return [state, *others[errors < 1e-6 * spare]]


def fill(
    model: Model, state: Floats, last_mass: int | None = None
) -> Iterator[tuple[int, float, Floats | None]]:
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
            try:
                gained = simulation.work(_TICKS)
            except TooFastError:
                break  # what was found so far still stands, and so do the other orbits
            if gained:
                path = np.concatenate(
                    [path[-1 if model.strobe_frequency else -3 :], pendulum.path[:, 0]]
                )
                if simulation.time - len(path) * TICK >= settling or not settling:
                    find = _at_whole_cycles if model.strobe_frequency else _at_the_vertical
                    found = find(
                        model, pendulum.mount, path, simulation.tick - len(path) + 1, last_mass
                    )
            done = (sum(lengths[:number]) + simulation.tick) / sum(lengths)
            yield number, done, found if found is not None and len(found) else None


def _at_whole_cycles(
    model: Model, mount: Mount, path: Floats, first_tick: int, last_mass: int | None
) -> Floats | None:
    """The times are known, so the integrator goes to them exactly, however fast the drive."""
    frequency, turns, _ = mount.strobe
    if model.clock_frequency and not model.shake:
        frequency = model.clock_frequency
        turns = frequency * (path[0, len(model.coordinates)] - first_tick * TICK)
    ends = turns + frequency * TICK * (first_tick + np.array([0, len(path) - 1]))
    if not len(cycles := np.arange(*map(math.ceil, ends))):
        return None
    times = (cycles - turns) / frequency
    places = np.clip((times * TICKS_PER_SECOND).astype(np.int64) - first_tick, 0, len(path) - 1)
    rests = np.maximum(times - (first_tick + places) * TICK, 1e-15)
    states = coasted(model, path[places], rests, mount, first_tick + places)
    return measured(model, states, mount.at_times(times), np.zeros(len(times)), last_mass)


def _at_the_vertical(
    model: Model, mount: Mount, path: Floats, first_tick: int, last_mass: int | None
) -> Floats | None:
    key, level = trigger_of(model)
    column, is_angle = COLUMNS[key], bool(ANGLES[COLUMNS[key]])
    if model.coordinates:
        values = named_columns(model, path)[:, column - len(QUANTITIES)]
    else:
        values = np.degrees(model.angles(path)[:, 0])
    places = rising_through_zero(above(values, level, is_angle), is_angle)
    near = (places[:, None] + np.arange(-1, 3)).ravel()
    if not len(near):
        return None
    around = measured(
        model, path[near], np.zeros(4), mount.strobe.phases(first_tick, len(path))[near], last_mass
    )
    return at_crossings(around.reshape(-1, 4, around.shape[1]), column, level)
