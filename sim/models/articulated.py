"""The equations of rigid bodies hinged in series, solved in O(N) by the articulated-body method.

To give body i the angular acceleration α while its hinge accelerates at a, with all that hangs
below it, the joint must supply the force f and the torque τ:

    f = Ka + hα + p        τ = h·a + Jα + q

One pass from the tip finds K, h, J, p and q for each body. One pass from the pivot, where
a = −gravity, then finds each α. A joint that turns has a known τ, and one that sticks a known α.

Which joints stick is found by trial: a stuck joint that needs too much torque is let go, and a
sliding one whose friction would do more than stop it is stuck.
"""

from dataclasses import dataclass

import numpy as np

from sim.arrays import Floats
from sim.models.hinged import stopping
from sim.native.jit import inlined
from sim.native.lanes import largest
from sim.native.pointers import Pointer, after
from sim.native.trig import sincos

_FRICTION, _DRY_FRICTION, _STOPPING_RATE, _SLOW, _DAMPING = range(5)
_MOST_TRIALS, _BOLD_TRIALS = 5000, 40
"""After the bold ones, a trial changes only the first wrong joint, which cannot go in circles."""


@dataclass(frozen=True, eq=False)
class Bodies:
    """One entry for each."""

    lengths: Floats
    masses: Floats
    centres: Floats
    """From the upper hinge to the centre of mass."""
    inertias: Floats
    """About that centre."""

    @property
    def hinge_inertias(self) -> Floats:
        return self.inertias + self.masses * self.centres**2

    @property
    def end_masses(self) -> Floats:
        """A body moves as do a mass at each end, sharing its centre, and a massless rotor."""
        lower = self.masses * self.centres / self.lengths
        ends: Floats = lower + np.append((self.masses - lower)[1:], 0.0)
        return ends

    @property
    def rotors(self) -> Floats:
        """The inertia that the masses at the ends leave over. It may be negative."""
        return self.inertias - self.masses * self.centres * (self.lengths - self.centres)

    def constants(
        self, friction: float, dry_friction: float, stopping_rate: float, damping: float
    ) -> Floats:
        slow = 1e-4 * stopping_rate
        each = (self.lengths, self.masses, self.masses * self.centres, self.hinge_inertias)
        joints = [friction, dry_friction, stopping_rate, slow, damping]
        return np.concatenate([*each, self.rotors, joints])


def accelerate(
    n: int,
    constants: Pointer,
    gravity: Pointer,
    state: Pointer,
    pushed: int,
    forces: Pointer,
    out: Pointer,
    scratch: Pointer,
) -> None:
    length, mass, moment = constants, after(constants, n), after(constants, 2 * n)
    inertia, rotor, joint = (
        after(constants, 3 * n),
        after(constants, 4 * n),
        after(constants, 5 * n),
    )
    friction, dry, stop, rate = (
        joint[_FRICTION],
        joint[_DRY_FRICTION],
        joint[_STOPPING_RATE],
        after(state, n),
    )
    sine, cosine, hx, hy = scratch, after(scratch, n), after(scratch, 2 * n), after(scratch, 3 * n)
    inverse, q = after(scratch, 4 * n), after(scratch, 5 * n)
    # `sense` is the dry torque over its limit: ±1 while the joint slides, and 0 while it sticks.
    slip, sense = after(scratch, 6 * n), after(scratch, 7 * n)

    for i in range(n):
        sine[i], cosine[i] = sincos(state[i])
    if friction or dry:
        for i in range(n):
            slip[i] = rate[i] - rate[i - 1] if i else rate[i]
            sense[i] = -_beyond(slip[i], joint[_SLOW])

    power = 0.0
    for trial in range(_MOST_TRIALS):
        kxx = kxy = kyy = px = py = below_x = below_y = below_inertia = torque = 0.0
        for i in range(n - 1, -1, -1):
            s, c, arm, spin = sine[i], cosine[i], length[i], rate[i] * rate[i]
            inward_x, inward_y = -spin * s, spin * c
            px += arm * (kxx * inward_x + kxy * inward_y)
            py += arm * (kxy * inward_x + kyy * inward_y)
            if pushed:
                px -= forces[2 * i]
                py -= forces[2 * i + 1]
            met_x, met_y = arm * (kxx * c + kxy * s), arm * (kxy * c + kyy * s)
            x, y = moment[i] * c + met_x, moment[i] * s + met_y
            whole = inertia[i] + arm * (met_x * c + met_y * s)
            bias = arm * (px * c + py * s) + torque
            if dry:
                x += below_x
                y += below_y
                whole += 2 * arm * (below_x * c + below_y * s) + below_inertia
                bias += arm * (below_x * inward_x + below_y * inward_y)

            torque = -friction * slip[i] if friction and i else 0.0
            inverse[i] = give = 1.0 / whole
            hx[i], hy[i], q[i] = x, y, bias - torque
            turn = -q[i] * give
            if dry:
                stuck, braking = 1 - abs(sense[i]), stopping(slip[i], stop)
                turn = (1 - stuck) * (turn + dry * sense[i] * give) + stuck * braking
                torque += dry * sense[i] + stuck * (q[i] + whole * braking)
                below_x, below_y, below_inertia = stuck * x, stuck * y, stuck * whole
                give *= 1 - stuck
            kxx += mass[i] - give * x * x
            kxy -= give * x * y
            kyy += mass[i] - give * y * y
            px += moment[i] * inward_x + turn * x
            py += moment[i] * inward_y + turn * y

        ax, ay = -gravity[0], -gravity[1]
        above = power = wrong = 0.0
        for i in range(n):
            load = q[i] + hx[i] * ax + hy[i] * ay
            turn = -load * inverse[i]
            if dry:
                stuck, braking = 1 - abs(sense[i]), above + stopping(slip[i], stop)
                needed = load + braking / inverse[i]
                turn = (1 - stuck) * (turn + dry * sense[i] * inverse[i]) + stuck * braking
                power += (dry * sense[i] + stuck * needed) * slip[i]
                # The margin keeps rounding from sticking and freeing a joint for ever.
                change = stuck * _beyond(needed, dry * (1 + 1e-9))
                change -= sense[i] * _is_positive(dry - sense[i] * needed)
                sense[i] += change if trial < _BOLD_TRIALS else change * (1 - wrong)
                wrong = max(wrong, abs(change))
            out[i] = above = turn
            along, across = length[i] * rate[i] * rate[i], length[i] * turn
            ax += across * cosine[i] - along * sine[i]
            ay += across * sine[i] + along * cosine[i]
        if not (dry and largest(wrong) > 0):
            break

    if friction or dry or joint[_DAMPING]:
        for i in range(n):  # the damping of the masses at the ends is booked for every model
            power -= joint[_DAMPING] * rotor[i] * rate[i] * rate[i]
            if friction and i:
                power -= friction * slip[i] * slip[i]
        out[n] += power


@inlined
def _is_positive(value: float) -> float:
    """1 or 0, without a branch."""
    return min(max(value * 1e300, 0.0), 1.0)


@inlined
def _beyond(value: float, limit: float) -> float:
    """The sign of `value` if its size exceeds `limit`, and otherwise 0."""
    return _is_positive(value - limit) - _is_positive(-value - limit)
