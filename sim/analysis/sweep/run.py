"""Measures many models, a little at a time."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence
from typing import TypeAlias

import numpy as np

from sim.analysis.sweep import MEASURES
from sim.analysis.sweep.block import run_block, system_for
from sim.analysis.sweep.case import Case, nothing
from sim.analysis.sweep.single import run_single
from sim.analysis.sweep.varied import shape_of
from sim.analysis.sweep.watch import new_watches
from sim.arrays import Floats
from sim.core.equations import LANES
from sim.core.model import Model
from sim.core.parameter import FaultsError
from sim.integrate.derivative import System

Results: TypeAlias = list[tuple[int, Floats]]


def swept(
    models: Sequence[Model], measure: str, settle: float, seconds: float
) -> Iterator[Results]:
    """After every few milliseconds of work: the index and result of any models just finished.

    Each runs for `settle` seconds, and is then measured for `seconds`. A period (s) or an amplitude
    is shaped (1,), and is NaN if there is none. A section is shaped (point, 2), for the angle and
    its rate. Angles are in degrees. `models` may make each model when it is asked for; one that
    raises FaultsError then has no result, like one that cannot be followed.
    """
    assert measure in MEASURES
    order = coarse_to_fine(len(models))
    for start in range(0, len(order), LANES):
        groups: dict[Hashable, dict[int, Case]] = defaultdict(dict)
        systems: dict[int, System] = {}
        settings = {}
        for index in order[start : start + LANES]:
            try:
                case = Case(models[index], measure, float(settle), float(seconds))
            except FaultsError:
                yield [(index, nothing(measure))]
                continue
            settings[index] = case.settings
            if not case.model.has_fixed_step:
                systems[index] = system_for(case.model)
                groups[shape_of(systems[index]), case.followed][index] = case
            else:
                groups[index][index] = case
            yield []
        for group in groups.values():
            yield from _measured(group, systems, [settings[index] for index in group])


def _measured(
    group: Mapping[int, Case], systems: Mapping[int, System], settings: list[tuple[object, ...]]
) -> Iterator[Results]:
    cases, watches = list(group.values()), new_watches(settings)
    own = [systems[index] for index in group if index in systems]
    found = [np.zeros((0, 3))]
    for points in run_block(cases, own, watches) if own else run_single(cases[0], watches):
        found += [points] if len(points) else []
        yield []
    points = np.concatenate(found)
    yield [
        (index, case.result(watches[lane], points[points[:, 0] == lane, 1:]))
        for lane, (index, case) in enumerate(group.items())
    ]


def coarse_to_fine(count: int) -> list[int]:
    """The numbers below `count`: the two ends, and then each about halfway between earlier ones."""
    order, gaps = list(dict.fromkeys([0, count - 1]))[:count], [(0, count - 1)]
    while gaps := [(low, high) for low, high in gaps if high - low > 1]:
        middles = [(low + high) // 2 for low, high in gaps]
        order += middles
        # Every left half before any right half, so that a round spreads over the whole range.
        halves = list(zip(gaps, middles, strict=True))
        gaps = [(low, m) for (low, _), m in halves] + [(m, high) for (_, high), m in halves]
    return order
