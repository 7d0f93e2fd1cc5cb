"""Says why a mechanism cannot move from some state."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from sim.core.parameter import Fault
from sim.formula.graph import Node, evaluated
from sim.formula.scope import Place
from sim.models.custom.mechanism import Mechanism

_LEAST_PIVOT = 1e-13
"""As a share of a coordinate's own inertia. Anything less is rounding."""
_VANISHED = 1e-7
"""As a share of the inertia at the start."""
_CAUSES = {
    "sqrt": "takes the square root of a negative number",
    "log": "takes the logarithm of a number that is not positive",
    "asin": "takes asin of a number beyond ±1",
    "acos": "takes acos of a number beyond ±1",
    "reciprocal": "divides by zero",
    "power": "raises a number to a power that has no finite value",
}


def faults_at_start(mechanism: Mechanism, given: Mapping[Node, Any]) -> list[Fault]:
    """`given` has a value for every symbol."""
    dynamics, names = mechanism.dynamics, mechanism.formulas.coordinates
    shown = [*mechanism.locate.outputs.values(), dynamics.kinetic, dynamics.potential]
    needed = [*mechanism.constants.values(), *mechanism.masses, *shown, *dynamics.accelerations]
    values = evaluated([*needed, *dynamics.pivots], given)
    is_finite = np.isfinite([values[node] for node in needed]).all()
    if not is_finite and (found := undefined(mechanism, values)):
        return [found[0].fault(f"at the start this {found[1]}; change it, or the starting values")]
    if faults := [
        Fault(f"point {number}, mass", f"it comes to {values[mass]:g}; use 0 or more")
        for number, mass in enumerate(mechanism.masses, 1)
        if values[mass] < 0
    ]:
        return faults
    for name, own, pivot in zip(names, dynamics.diagonal, dynamics.pivots, strict=True):
        if problem := _lack_of_inertia(mechanism, name, own, values[own], values[pivot]):
            return [Fault(f"coordinates.{name}", problem)]
    problem = "a speed, energy or force is not finite at the start; start somewhere else"
    return [] if is_finite else [Fault("coordinates", problem)]


def _lack_of_inertia(mechanism: Mechanism, name: str, node: Node, own: float, pivot: float) -> str:
    term = f"a term such as m*{name}'^2/2"
    if mechanism.formulas.lagrangian is None:
        fix = f"give a mass to a point that {name} moves, or add {term} to kinetic"
    else:
        fix = f"add {term} to lagrangian"
    if not node:
        return f"{name} has no inertia; {fix}"
    if own == 0:
        return f"{name} has no inertia at the start; start somewhere else, or {fix}"
    if own > 0 and abs(pivot) <= _LEAST_PIVOT * own:
        return (
            f"at the start {name} has no inertia of its own, because earlier coordinates can undo "
            f"its motion (the mass matrix is singular); remove {name}, or {fix}"
        )
    if pivot < 0:
        return f"{name} has negative inertia; check the signs of the terms with {name}'"
    return ""


def undefined(mechanism: Mechanism, values: Mapping[Node, Any]) -> tuple[Place, str] | None:
    """The first part of a formula that has no finite value, and why."""
    for node, place in list(mechanism.scope.places.items()):
        if node in values and not np.isfinite(values[node]).all():
            return place, _CAUSES.get(node.operation, "grows too large")
    return None


def why_stuck(mechanism: Mechanism, start: Mapping[Node, Any], now: Mapping[Node, Any]) -> str:
    """`now` is the last state that could be reached."""
    dynamics, names, state = mechanism.dynamics, mechanism.formulas.coordinates, mechanism.state
    first = evaluated(dynamics.pivots, start)
    values = evaluated([*dynamics.pivots, *dynamics.accelerations], now)
    for name, pivot in zip(names, dynamics.pivots, strict=True):
        if values[pivot] < _VANISHED * first[pivot]:
            return (
                f"{name} has lost its inertia, so the mass matrix is singular; keep the motion "
                "away from that place, or choose other coordinates"
            )
    half, accelerations = len(state) // 2, [values[node] for node in dynamics.accelerations]
    flow = [*(now[rate] for rate in state[half:]), *np.nan_to_num(accelerations), 0.0]
    instants = np.append(0, np.geomspace(1e-15, 1e-7, 9))
    with np.errstate(all="ignore"):
        ahead = {node: now[node] + instants * rate for node, rate in zip(state, flow, strict=False)}
    if found := undefined(mechanism, evaluated(mechanism.scope.places.copy(), {**now, **ahead})):
        place, cause = found
        text = " ".join(place.text[place.at :].split())[:20]
        return f'in {place.key}, "{text}" {cause}, and gives no finite number (NaN)'
    name = names[int(np.nan_to_num(np.abs(accelerations), nan=np.inf).argmax())]
    return (
        f"the force on {name} grows without limit or keeps jumping; look for a division by "
        f"something near zero, and write a sign such as {name}'/abs({name}') as tanh({name}'/0.001)"
    )
