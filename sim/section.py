"""Fills a Poincaré section by running many orbits, off stage."""

from collections.abc import Iterator

import numpy as np

from sim.analysis import at_crossings, rising_through_zero
from sim.arrays import Floats
from sim.commands import Place
from sim.model import Model
from sim.mount import Mount
from sim.quantities import COLUMNS, measured
from sim.simulation import Simulation
from sim.tick import TICKS_PER_SECOND

_OTHER_ORBITS = 17
_OWN_SWINGS, _OTHER_SWINGS, _DRIVEN_SWINGS = 1000, 200, 15_000
_SETTLING = 20
"""Crossings left out while a driven, damped pendulum finds its attractor."""
_TICKS = 1500


def trigger_of(model: Model) -> str:
    """The quantity that rises through zero on the section. A drive is sampled once a cycle."""
    return "drive_phase" if model.shake else "angle1"


def orbits(model: Model, state: Floats) -> list[Floats]:
    """`state`, and others of the same energy that set out from rest's position in every way."""
    rest, half = model.at_rest(), len(state) // 2
    spare = float(model.energy(state).total - model.energy(rest).total)
    if half == 1 or spare <= 0 or model.dissipates or model.shake:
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
    model, trigger = model.changed(copies=1), trigger_of(model)
    starts = orbits(model, state)
    swings = np.array([_OWN_SWINGS, *[_OTHER_SWINGS] * (len(starts) - 1)])
    seconds = swings * 2 * np.pi / model.typical_rate()
    if model.shake:
        seconds[0] = _DRIVEN_SWINGS / max(model.number("drive.frequency"), 0.05)
    lengths = (TICKS_PER_SECOND * seconds).astype(int).tolist()
    skipped = _SETTLING if model.shake and model.dissipates else 0
    for number, start in enumerate(starts):
        simulation = Simulation([model])
        simulation.send(Place(0, 0, tuple(start)))
        pendulum, path = simulation.pendulums[0], start[None]
        while simulation.tick < lengths[number]:
            found = None
            if simulation.work(_TICKS):
                path = np.concatenate([path[-3:], pendulum.path[:, 0]])
                found = _crossings(model, pendulum.mount, path, simulation.tick, trigger)
                found, skipped = found[skipped:], max(skipped - len(found), 0)
            done = (sum(lengths[:number]) + simulation.tick) / sum(lengths)
            yield number, done, found if found is not None and len(found) else None


def _crossings(model: Model, mount: Mount, path: Floats, last_tick: int, trigger: str) -> Floats:
    first_tick = last_tick - len(path) + 1
    phases = mount.phases(first_tick, len(path))
    watched = phases if trigger == "drive_phase" else np.degrees(model.angles(path)[:, 0])
    near = (rising_through_zero(watched, is_angle=True)[:, None] + np.arange(-1, 3)).ravel()
    if not len(near):
        return np.zeros((0, len(COLUMNS)))
    around = measured(model, path[near], mount.path(first_tick, len(path))[near], phases[near])
    return at_crossings(around.reshape(-1, 4, len(COLUMNS)), COLUMNS[trigger])
