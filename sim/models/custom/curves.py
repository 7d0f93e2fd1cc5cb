"""The curves that a custom model draws. They have no part in its motion."""

import copy
import functools
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from sim.arrays import Floats
from sim.core.parameter import Fault, FaultsError
from sim.formula.graph import Node, TooLargeError, evaluated, in_order
from sim.formula.scope import Uses
from sim.formula.syntax import canonical
from sim.models.custom.keys import CURVE_KEYS
from sim.models.custom.mechanism import Mechanism

MOST_OPERATIONS = 1000
"""In all of a mechanism's curves, which are worked out again for every picture."""
_SHARES = np.linspace(0, 1, 193)
_FARTHEST = 1e9


@dataclass(frozen=True, eq=False)
class Curves:
    places: list[list[Node]]
    share: Node
    """Runs from 0 to 1 along each curve."""

    def sampled(self, given: Mapping[Node, Any]) -> Floats:
        """Shaped (state, curve, sample, axis), if the symbols are `given` for a row of states."""
        columns = {node: np.reshape(value, (-1, 1)) for node, value in given.items()}
        values = evaluated(
            (x for place in self.places for x in place), columns | {self.share: _SHARES}
        )
        states = max(map(len, columns.values()))
        points = np.empty((states, len(self.places), len(_SHARES), len(self.places[0])))
        for curve, place in enumerate(self.places):
            for axis, x in enumerate(place):
                points[:, curve, :, axis] = values[x]
        points[~(np.abs(points) < _FARTHEST).all(axis=-1)] = np.nan
        return points

    def faults_at(self, given: Mapping[Node, Any]) -> list[Fault]:
        problem = "it gives no finite place; check its formulas, and from and to"
        return [
            Fault(f"curve {number}, at", problem)
            for number, points in enumerate(self.sampled(given)[0] if self.places else (), 1)
            if np.isnan(points).all()
        ]


@functools.lru_cache(maxsize=128)
def curves_of(mechanism: Mechanism, tables: tuple[tuple[tuple[str, Any], ...], ...]) -> Curves:
    """Each table is given as its items. Raises FaultsError."""
    faults: list[Fault] = []
    graph, places = mechanism.scope.graph, []
    defaults = {each.key: each.default for each in CURVE_KEYS}
    graph.work = 0
    try:
        share = graph.symbol()
        for number, items in enumerate(tables, 1):
            try:
                places.append(_place(mechanism, f"curve {number}", defaults | dict(items), share))
            except FaultsError as error:
                faults += error.faults
        if len(in_order(x for place in places for x in place)) > MOST_OPERATIONS:
            raise TooLargeError
    except TooLargeError:
        fix = "use fewer curves or simpler formulas"
        faults.append(Fault("curve", f"they need more than {MOST_OPERATIONS:,} operations; {fix}"))
    if faults:
        raise FaultsError(faults)
    return Curves(places, share)


def _place(mechanism: Mechanism, key: str, table: Mapping[str, Any], share: Node) -> list[Node]:
    scope = copy.copy(mechanism.scope)
    scope.names, scope.places, name = dict(scope.names), {}, table["parameter"]
    if len(table["at"]) > mechanism.dimensions:
        fix = "give a point a third formula too, even if it is 0"
        raise FaultsError([Fault(f"{key}, at", f"it has three formulas, but no point has; {fix}")])
    if canonical(name) in scope.names:
        fix = 'give this curve another, as in parameter = "u"'
        raise FaultsError([Fault(f"{key}, parameter", f'the name "{name}" is taken; {fix}')])
    first, last = (
        scope.read(f"{key}, {end}", table[end], Uses.COORDINATES) for end in ("from", "to")
    )
    scope.define(f"{key}, parameter", name, first + (last - first) * share)
    texts = (*table["at"], 0.0)[: mechanism.dimensions]
    return [scope.read(f"{key}, at", text, Uses.COORDINATES) for text in texts]
