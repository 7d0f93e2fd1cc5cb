"""Lagrange's equations for some point masses together with any further Lagrangian L.

A point at r(q, t) has the velocity v = J·q̇ + ∂r/∂t, and the acceleration J·q̈ + b. With the force F
on it, the generalised forces Q, and the momenta p = ∂L/∂q̇:

    (Σ m·JᵀJ + ∂p/∂q̇)·q̈ = Σ Jᵀ(F − m·b) + Q + ∂L/∂q − (∂p/∂q)·q̇ − ∂p/∂t

The matrix M on the left is factorised as L·D·Lᵀ once, on the graph, so its zeros cost nothing.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from sim.formula.graph import Graph, Node, degree, symbols_of
from sim.formula.scope import Scope

Vector = Sequence[Node]


@dataclass(frozen=True)
class Body:
    """A point mass."""

    place: Vector
    inertia: Node
    """Its mass, or zero if L already holds its kinetic energy."""
    force: Vector
    drag: Node
    """It feels −drag·v as well."""


@dataclass(frozen=True)
class Dynamics:
    velocities: list[Vector]
    accelerations: Vector
    """q̈."""
    matrix: list[list[Node]]
    """The lower triangle of M."""
    diagonal: Vector
    """Of M."""
    pivots: Vector
    """D: the inertia of each coordinate while the earlier ones are free to move."""
    friction_power: Node
    """Of the part of Q that comes from the rates."""
    drive_power: Node
    """Of the rest of Q, and of whatever moves with the time."""
    sources: tuple[str, ...]
    """Which of "forces", "constraints" and "terms" of L have a share in that."""
    kinetic: Node
    potential: Node
    """These two are in addition to the bodies' own."""


def derive(
    scope: Scope,
    coordinates: Vector,
    bodies: Sequence[Body],
    kinetic: Node,
    rest: Node,
    forces: Vector,
) -> Dynamics:
    """For L = `kinetic` + `rest`. The energy of `rest` is Σ q̇·∂/∂q̇ of it, minus itself."""
    graph, axes = scope.graph, len(bodies[0].place)
    rates, lagrangian = [scope.rates[q] for q in coordinates], kinetic + rest

    def by_body(nodes: Vector) -> list[Vector]:
        return [nodes[first : first + axes] for first in range(0, len(nodes), axes)]

    places = [x for body in bodies for x in body.place]
    columns = [graph.partials(places, q) for q in coordinates]
    velocities = graph.derivatives(places, scope.rates)
    applied = [
        force - body.drag * speed
        for body, velocity in zip(bodies, by_body(velocities), strict=True)
        for force, speed in zip(body.force, velocity, strict=True)
    ]
    inertias = [body.inertia for body in bodies for _ in range(axes)]
    biases = graph.derivatives(velocities, scope.rates)
    spare = [force - m * b for force, m, b in zip(applied, inertias, biases, strict=True)]

    momenta = [graph.partials([lagrangian], rate)[0] for rate in rates]
    drifts = graph.derivatives(momenta, scope.rates)
    right_side = [
        _weighted(graph, column, spare) + force + graph.partials([lagrangian], q)[0] - drift
        for column, force, q, drift in zip(columns, forces, coordinates, drifts, strict=True)
    ]
    matrix = [
        [
            own + _weighted(graph, [a * b for a, b in zip(column, other, strict=True)], inertias)
            for own, other in zip(graph.partials(momenta[: i + 1], rate), columns, strict=False)
        ]
        for i, (column, rate) in enumerate(zip(columns, rates, strict=True))
    ]
    accelerations, pivots = _solved(graph, matrix, right_side)

    # dE/dt = Σ F·v + Q·q̇ − ∂L/∂t + Σ (m·a − F)·∂r/∂t. The caller books the first term.
    everything = scope.rates | dict(zip(rates, accelerations, strict=True))
    steady = [graph.without(force, rates) for force in forces]
    friction = graph.dot([a - b for a, b in zip(forces, steady, strict=True)], rates)
    powers = {
        "forces": graph.dot(steady, rates),
        "constraints": graph.zero,
        "terms": -graph.partials([lagrangian], scope.time)[0],
    }
    if any(sliding := graph.partials(places, scope.time)):
        needed = zip(inertias, graph.derivatives(velocities, everything), applied, strict=True)
        powers["constraints"] = graph.dot([m * a - force for m, a, force in needed], sliding)

    def energy_of(part: Node) -> Node:
        return graph.derivatives([part], {rate: rate for rate in rates})[0] - part

    if kinetic and degree(kinetic, symbols_of(rates)) != 2:
        # Such a term stands for something that is moved from outside, which takes work.
        powers["terms"] += graph.derivatives([kinetic - energy_of(kinetic)], everything)[0]
    potential = -graph.without(rest, rates)
    moving = energy_of(rest) - potential if rest.symbols & symbols_of(rates) else graph.zero
    return Dynamics(
        by_body(velocities),
        accelerations,
        matrix,
        [row[-1] for row in matrix],
        pivots,
        friction,
        graph.sum(powers.values()),
        tuple(name for name, power in powers.items() if power),
        kinetic + moving,
        potential,
    )


def _weighted(graph: Graph, factors: Vector, weights: Vector) -> Node:
    """Σ factor·weight. Along a chain the factors repeat, and each is multiplied only once."""
    totals: dict[Node, Node] = {}
    for factor, weight in zip(reversed(factors), reversed(weights), strict=True):
        if factor and weight:
            totals[factor] = totals.get(factor, graph.zero) + weight
    return graph.dot(totals, totals.values())


def _solved(graph: Graph, lower: list[list[Node]], right_side: Vector) -> tuple[Vector, Vector]:
    """x for M·x = `right_side`, given M's `lower` triangle; and the pivots."""
    factors: list[list[Node]] = []
    pivots: list[Node] = []
    x: list[Node] = []
    for row, known in zip(lower, right_side, strict=True):
        scaled: list[Node] = []  # this row of L·D
        for entry, earlier in zip(row, factors, strict=False):
            scaled.append(entry - graph.dot(scaled, earlier))
        factors.append([entry / pivot for entry, pivot in zip(scaled, pivots, strict=True)])
        pivots.append(row[-1] - graph.dot(scaled, factors[-1]))
        x.append(known - graph.dot(factors[-1], x))
    for i in reversed(range(len(x))):
        x[i] = x[i] / pivots[i] - graph.dot([row[i] for row in factors[i + 1 :]], x[i + 1 :])
    return x, pivots
