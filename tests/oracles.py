"""The same physics in other formulations. Nothing here uses the program's own equations."""

import numpy as np
from scipy.integrate import solve_ivp


def chain_accelerations(lengths, masses, angles, rates, gravity, forces=None, friction=0.0):
    """Euler–Lagrange with a dense mass matrix. `gravity` is a vector."""
    n = len(lengths)
    below = np.cumsum(masses[::-1])[::-1]
    coupling = below[np.maximum.outer(np.arange(n), np.arange(n))] * np.outer(lengths, lengths)
    between = np.subtract.outer(angles, angles)
    loads = np.outer(masses, gravity) + (0 if forces is None else forces)
    carried = np.cumsum(loads[::-1], axis=0)[::-1]
    torques = lengths * (carried[:, 0] * np.cos(angles) + carried[:, 1] * np.sin(angles))
    torques = torques + friction * np.diff(np.diff(rates), prepend=0, append=0)
    return np.linalg.solve(
        coupling * np.cos(between), torques - (coupling * np.sin(between)) @ rates**2
    )


def body_equations(lengths, masses, centres, inertias, angles, rates, gravity, forces=None):
    """M and Q in Mθ̈ = Q, from the Jacobian of each centre of mass. `forces` are at the far ends."""
    n = len(lengths)
    across = np.array([np.cos(angles), np.sin(angles)])
    inward = np.array([-np.sin(angles), np.cos(angles)]) * rates**2
    matrix, torques = np.diag(np.array(inertias, float)), np.zeros(n)
    for i in range(n):
        arms = np.concatenate([lengths[:i], [centres[i]], np.zeros(n - i - 1)])
        jacobian = across * arms
        matrix += masses[i] * jacobian.T @ jacobian
        torques += masses[i] * jacobian.T @ (np.array(gravity) - inward @ arms)
        if forces is not None:
            torques += (across * lengths * (np.arange(n) <= i)).T @ forces[i]
    return matrix, torques


def chain_slope(lengths, masses, g):
    lengths, masses, n = np.array(lengths, float), np.array(masses, float), len(lengths)
    return lambda t, y: [*y[n:], *chain_accelerations(lengths, masses, y[:n], y[n:], (0, -g))]


def polar_double_spring(rest, k, m, g):
    """The slope of (l₁, l₂, θ₁, θ₂) and their rates."""

    def slope(t, y):
        l1, l2, a1, a2, dl1, dl2, da1, da2 = y
        t1, t2 = k[0] * (l1 - rest[0]), k[1] * (l2 - rest[1])
        c, s = np.cos(a1 - a2), np.sin(a1 - a2)
        return [
            *y[4:],
            l1 * da1**2 + g * np.cos(a1) + (t2 * c - t1) / m[0],
            l2 * da2**2 + t1 * c / m[0] - t2 * (1 / m[0] + 1 / m[1]),
            -(g * np.sin(a1) + 2 * dl1 * da1 + t2 * s / m[0]) / l1,
            (t1 * s / m[0] - 2 * dl2 * da2) / l2,
        ]

    return slope


def solve(slope, start, seconds, **options):
    return solve_ivp(slope, (0, seconds), start, "DOP853", rtol=1e-12, atol=1e-12, **options)


def particles_slope(masses, links, g, damping=0.0, drive=((0, 0), 0), extra=None):
    """Free particles in the room's frame, held by Lagrange multipliers. The last variable is the
    work done by the pivot.

    A link is (upper mass or None, x of its hinge if None, lower mass, rest length, stiffness or
    None for a rod). `extra(positions, pivot)` gives other forces, whose reaction is on the pivot.
    """
    masses, n = np.array(masses, float), len(masses)
    amplitude, rate = np.array(drive[0], float), 2 * np.pi * drive[1]

    def slope(t, y):
        r, v = y[:-1].reshape(2, n, 2)
        pivot, speed = amplitude * np.sin(rate * t), amplitude * rate * np.cos(rate * t)
        outside = masses[:, None] * (np.array([0, -g]) - damping * v)
        forces, rows, wanted = outside + (extra(r, pivot) if extra else 0), [], []
        for upper, hinge, lower, rest, stiffness in links:
            d = r[lower] - (pivot + np.array([hinge, 0]) if upper is None else r[upper])
            dv = v[lower] - (speed if upper is None else v[upper])
            row = np.zeros((n, 2))
            row[lower] = d
            if upper is not None:
                row[upper] = -d
            if stiffness is None:
                rows.append(row.ravel())
                wanted.append(-dv @ dv - (rate**2 * d @ pivot if upper is None else 0))
            else:
                forces = forces - stiffness * (1 - rest / np.hypot(*d)) * row
        w = np.repeat(1 / masses, 2)
        a = w * forces.ravel()
        if rows:
            jacobian = np.array(rows)
            pulls = np.linalg.solve(jacobian * w @ jacobian.T, wanted - jacobian @ a)
            a = a + w * (jacobian.T @ pulls)
        from_pivot = (masses[:, None] * a.reshape(n, 2) - outside).sum(axis=0)
        return [*v.ravel(), *a, from_pivot @ speed]

    return slope
