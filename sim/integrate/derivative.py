"""The rate of change of a row: a model's own equations, with all that acts on it from outside.

A row is a state followed by the ledger: the work done by damping, drag and friction, by the drive
and the torque, and by hands. The drive's is reckoned so that the three add up to the change in the
energy seen from the pivot, which needs no accelerations of the masses.

The same code is compiled for one row, and for a block of rows in SIMD lanes.
"""

import math
from typing import NamedTuple

import numpy as np

from sim.arrays import Floats
from sim.core.equations import SCRATCH_PER_MASS
from sim.core.model import Model
from sim.forcing.hand import HandRecords, push
from sim.forcing.mount import STILL, Mount, pivot_at
from sim.forcing.torque import torque_at
from sim.native.jit import inlined, kernel
from sim.native.pointers import Pointer, after, call, pointer_to

LEDGER = 3
DAMPING_WORK, DRIVE_WORK, HAND_WORK = range(-LEDGER, 0)


class System(NamedTuple):
    """All that the integrator knows of a model."""

    accelerate: int
    locate: int
    masses: int
    dimensions: int
    angle_count: int
    does_work: bool
    """False if only a hand can change the energy."""
    has_corners: bool
    gravity: float
    damping: float
    rate_damping: float
    """The same, unless the model's equations include it."""
    tolerance: float
    total_mass: float
    constants: Floats
    scales: Floats
    inertial_masses: Floats
    gravitational_masses: Floats
    mount: Floats
    """The pivot's motion, as `Mount.record`; empty if it stands still."""
    pushes: bool
    """True if there is drag or a torque."""
    drags: Floats
    """For each point; empty if there is no drag."""
    torque: Floats
    """As `Torque.record`."""


def system_of(
    model: Model, addresses: tuple[int, int], tolerance: float, mount: Mount = STILL, tick: int = 0
) -> System:
    """For a run that begins at `tick`. Steppers are compiled for exactly these types."""
    equations, masses, moves = model.equations, model.masses, mount.moves_after(tick)
    arrays = (equations.constants, equations.scales, masses.inertial, masses.gravitational)
    constants, scales, inertial, gravitational = (np.ascontiguousarray(a, float) for a in arrays)
    drags, torque = model.drags if model.number("drag") else np.zeros(0), mount.torque.record
    return System(
        *addresses,
        int(equations.count),
        int(equations.dimensions),
        int(equations.angle_count),
        bool(moves or not model.is_conservative),
        bool(equations.has_corners),
        float(model.fall),
        float(model.damping),
        0.0 if equations.includes_damping else float(model.damping),
        float(tolerance),
        float(masses.total),
        constants,
        scales,
        inertial,
        gravitational,
        mount.record if moves else np.zeros(0),
        bool(len(drags) or len(torque)),
        drags,
        torque,
    )


def room_for(system: System) -> Floats:
    """What `derivative` works in: the gravity that is felt, forces, motion, and scratch."""
    room = np.zeros(2 + (3 * system.dimensions + SCRATCH_PER_MASS) * system.masses)
    room[1] = -system.gravity
    return room


@inlined
def derivative(
    system: System,
    hands: HandRecords | None,
    tick: int,
    time: float,
    row: Pointer,
    slope: Pointer,
    room: Pointer,
) -> None:
    """Write `slope`, `time` seconds after `tick`. A ledger that cannot change is not written."""
    half = len(system.scales) // 2
    accelerations(system, hands, tick, time, row, after(slope, half), room)
    for i in range(half):
        slope[i] = row[half + i]


@inlined
def accelerations(
    system: System,
    hands: HandRecords | None,
    tick: int,
    time: float,
    row: Pointer,
    out: Pointer,
    room: Pointer,
) -> None:
    """The rest of `derivative`'s slope, after the coordinates' own."""
    n, half, pushed = system.masses, len(system.scales) // 2, int(system.pushes)
    forces = after(room, 2)
    if hands is not None:
        pushed += len(hands)
    if system.does_work or pushed:
        _act_from_outside(system, hands, tick, time, row, after(out, half), room)
    constants, scratch = pointer_to(system.constants), after(forces, 3 * system.dimensions * n)
    call(system.accelerate, (n, constants, room, row, pushed, forces, out, scratch))
    if system.rate_damping:
        # The force −γmv on every mass is the generalised force −γMq̇, which adds −γq̇.
        for i in range(half):
            out[i] -= system.rate_damping * row[half + i]


@inlined
def _act_from_outside(
    system: System,
    hands: HandRecords | None,
    tick: int,
    time: float,
    row: Pointer,
    powers: Pointer,
    room: Pointer,
) -> None:
    """Fill in the gravity and the forces of `room`, and the ledger's three `powers`."""
    n, axes, damping = system.masses, system.dimensions, system.damping
    forces, motion = after(room, 2), after(room, 2 + axes * n)
    x = y = vx = vy = ax = ay = 0.0
    if len(system.mount):
        x, y, vx, vy, ax, ay = pivot_at(pointer_to(system.mount), tick, time)
        room[0], room[1] = -ax - damping * vx, -system.gravity - ay - damping * vy

    call(system.locate, (n, pointer_to(system.constants), row, motion))
    velocities = after(motion, axes * n)
    twice_kinetic = momentum_x = momentum_y = 0.0
    for i in range(n):
        momentum_x += system.gravitational_masses[i] * velocities[i]
        momentum_y += system.gravitational_masses[i] * velocities[n + i]
        for axis in range(axes):
            speed = velocities[axis * n + i]
            twice_kinetic += system.inertial_masses[i] * speed * speed

    # A force's power in the room's frame exceeds that seen from the pivot by F·V.
    carried = -damping * (
        vx * (momentum_x + system.total_mass * vx) + vy * (momentum_y + system.total_mass * vy)
    )
    powers[0] = carried - damping * (twice_kinetic + vx * momentum_x + vy * momentum_y)
    powers[1] = -(ax * momentum_x + ay * momentum_y) - carried
    if hands is not None or system.pushes:
        for i in range(axes * n):
            forces[i] = 0.0
    if len(system.drags):
        _add_drag(system, (vx, vy), velocities, forces, powers)
    if len(system.torque):
        # A torque on the first link does what a force across it, at its first point, would do.
        across = torque_at(pointer_to(system.torque), tick, time)
        across /= motion[0] * motion[0] + motion[n] * motion[n]
        forces[0] -= across * motion[n]
        forces[1] += across * motion[0]
        powers[1] += across * (motion[0] * velocities[n] - motion[n] * velocities[0])
    if hands is not None:
        powers[2] = 0.0
        for i in range(len(hands)):
            power, carried = push(hands[i], tick, time, (x, y, vx, vy), n, axes, motion, forces)
            powers[1] -= carried
            powers[2] += power + carried


@inlined
def _add_drag(
    system: System,
    pivot: tuple[float, float],
    velocities: Pointer,
    forces: Pointer,
    powers: Pointer,
) -> None:
    """The air is still in the room, through which the pivot moves at the velocity `pivot`."""
    n, axes = system.masses, system.dimensions
    for i in range(n):
        vx, vy = velocities[i] + pivot[0], velocities[n + i] + pivot[1]
        vz = velocities[2 * n + i] if axes == 3 else 0.0
        square = vx * vx + vy * vy + vz * vz
        gain = -system.drags[i] * math.sqrt(square)
        forces[axes * i], forces[axes * i + 1] = gain * vx, gain * vy
        if axes == 3:
            forces[3 * i + 2] = gain * vz
        powers[0] += gain * square
        powers[1] -= gain * (vx * pivot[0] + vy * pivot[1])


def evaluated(
    model: Model, state: Floats, mount: Mount, hands: HandRecords, tick: int
) -> tuple[Floats, Floats, Floats]:
    """As `tick` begins: the state's rate of change, the gravity felt, and each mass's force.

    That force is the hands' and the drag. A torque reaches a mass through its link.
    """
    system = system_of(model, model.equations.addresses, 1.0, mount, tick)
    slope, room = np.zeros(len(state) + LEDGER), room_for(system)
    _evaluate(system, hands, tick, np.array(state, float), slope, room)
    forces = room[2 : 2 + system.dimensions * system.masses]
    if len(system.torque):
        x, y = model.equations.motion(state)[1, :2]
        forces[:2] -= mount.torque.at(tick) * np.array([-y, x]) / (x * x + y * y)
    return slope[:-LEDGER], room[:2], forces.reshape(system.masses, -1)


@kernel
def _evaluate(
    system: System, hands: HandRecords, tick: int, state: Floats, slope: Floats, room: Floats
) -> None:
    derivative(system, hands, tick, 0.0, pointer_to(state), pointer_to(slope), pointer_to(room))
