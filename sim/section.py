"""Fills a Poincaré section by running many orbits, off stage. The section is θ₁ = 0, rising."""

from collections.abc import Iterator

import numpy as np

from sim.analysis import at_crossings, rising_through_zero
from sim.arrays import Floats
from sim.commands import Place
from sim.model import Model
from sim.quantities import COLUMNS, measured
from sim.simulation import Simulation

_OTHER_ORBITS = 17
_OWN_SWINGS, _OTHER_SWINGS = 1000, 200
_TICKS = 1500


def orbits(model: Model, state: Floats) -> list[Floats]:
    """`state`, and others of the same energy that set out from rest's position in every way."""
    rest, half = model.at_rest(), len(state) // 2
    spare = float(model.energy(state).total - model.energy(rest).total)
    if half == 1 or spare <= 0 or model.dissipates:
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
    swings = [_OWN_SWINGS, *[_OTHER_SWINGS] * (len(starts) - 1)]
    lengths = [int(count * 300 * 2 * np.pi / model.typical_rate()) for count in swings]
    for number, start in enumerate(starts):
        simulation = Simulation([model])
        simulation.send(Place(0, 0, tuple(start)))
        path = start[None]
        while simulation.tick < lengths[number]:
            found = None
            if simulation.work(_TICKS):
                path = np.concatenate([path[-3:], simulation.pendulums[0].path[:, 0]])
                places = rising_through_zero(np.degrees(model.angles(path)[:, 0]), is_angle=True)
                if len(places):
                    around = measured(model, path[(places[:, None] + np.arange(-1, 3)).ravel()])
                    found = at_crossings(around.reshape(len(places), 4, -1), COLUMNS["angle1"])
            yield number, (sum(lengths[:number]) + simulation.tick) / sum(lengths), found
