"""Other ways to do the same work: NumPy, SciPy, heyoka and MuJoCo.

Double pendulums have unit lengths and masses. A state is (θ₁, θ₂, ω₁, ω₂) on the first axis.
"""

import math
import time
from dataclasses import dataclass

import numpy as np

G = 9.81


@dataclass(frozen=True)
class Result:
    speed: float
    """Pendulum-seconds for each second of wall time."""
    error: float
    """The worst energy error."""


def double_slope(state, sin, cos):
    a, b, u, v = state
    s, c = sin(b - a), cos(b - a)
    first = u * u + G * cos(a)
    pull = (v * v + c * first) / (1 + s * s)
    return u, v, s * pull - G * sin(a), -s * (first + c * pull)


def double_error(starts, ends) -> float:
    def energy(a, b, u, v):
        return u * u + v * v / 2 + u * v * np.cos(a - b) - G * (2 * np.cos(a) + np.cos(b))

    before = energy(*starts)
    return float(np.max(np.abs(energy(*ends) - before) / np.maximum(np.abs(before), 3 * G)))


def numpy_rk4(starts, seconds: float, step: float = 1 / 240) -> Result:
    def slope(state):
        return np.array(double_slope(state, np.sin, np.cos))

    state, began = starts.copy(), time.perf_counter()
    for _ in range(round(seconds / step)):
        k1 = slope(state)
        k2 = slope(state + step / 2 * k1)
        k3 = slope(state + step / 2 * k2)
        state += step / 6 * (k1 + 2 * (k2 + k3) + slope(state + step * k3))
    speed = starts.shape[1] * seconds / (time.perf_counter() - began)
    return Result(speed, double_error(starts, state))


def scipy_dop853(start, seconds: float, tolerance: float) -> Result:
    """In spells of 10 s with the angles wrapped between them, as its tolerance is relative."""
    from scipy.integrate import solve_ivp

    def slope(_, state):
        return double_slope(state.tolist(), math.sin, math.cos)

    states, began = [start], time.perf_counter()
    for _ in range(round(seconds / 10)):
        end = solve_ivp(slope, (0, 10), states[-1], "DOP853", rtol=tolerance, atol=tolerance).y[
            :, -1
        ]
        end[:2] = (end[:2] + math.pi) % math.tau - math.pi
        states.append(end.copy())
    return Result(seconds / (time.perf_counter() - began), double_error(start, np.array(states).T))


def _heyoka_system():
    import heyoka

    variables = heyoka.make_vars("a", "b", "u", "v")
    return list(zip(variables, double_slope(variables, heyoka.sin, heyoka.cos), strict=True))


def heyoka_single(start, seconds: float, tolerance: float) -> Result:
    import heyoka

    integrator = heyoka.taylor_adaptive(_heyoka_system(), start.tolist(), tol=tolerance)
    began = time.perf_counter()
    states = integrator.propagate_grid(np.arange(0, seconds + 1, 10.0))[-1]
    return Result(seconds / (time.perf_counter() - began), double_error(start, states.T))


def heyoka_batch(starts, seconds: float, tolerance: float, width: int) -> Result:
    import heyoka

    first = np.ascontiguousarray(starts[:, :width])
    integrator = heyoka.taylor_adaptive_batch(
        _heyoka_system(), first, tol=tolerance, fast_math=True
    )
    ends, began = np.empty_like(starts), time.perf_counter()
    for at in range(0, starts.shape[1], width):
        integrator.set_time(0.0)
        integrator.state[:] = starts[:, at : at + width]
        integrator.propagate_until(float(seconds))
        ends[:, at : at + width] = integrator.state
    speed = starts.shape[1] * seconds / (time.perf_counter() - began)
    return Result(speed, double_error(starts, ends))


def _mujoco_chain(links: int):
    """Two metres of 1 kg point masses, held out level."""
    import mujoco

    spec, length = mujoco.MjSpec(), 2 / links
    spec.option.timestep, spec.option.integrator = 1e-4, mujoco.mjtIntegrator.mjINT_RK4
    spec.option.enableflags = mujoco.mjtEnableBit.mjENBL_ENERGY
    spec.option.disableflags = mujoco.mjtDisableBit.mjDSBL_CONSTRAINT
    spec.memory = 1 << 29
    body = spec.worldbody
    for link in range(links):
        body = body.add_body(
            pos=[length if link else 0, 0, 0], ipos=[length, 0, 0], mass=1, inertia=[1e-14] * 3,
            explicitinertial=True,
        )  # fmt: skip
        body.add_joint(axis=[0, 1, 0])
    model = spec.compile()
    return model, mujoco.MjData(model)


def mujoco_chain(links: int, seconds: int) -> Result:
    import mujoco

    model, data = _mujoco_chain(links)
    worst, began = 0.0, time.perf_counter()
    for _ in range(10 * seconds):
        mujoco.mj_step(model, data, nstep=1000)
        mujoco.mj_forward(model, data)
        worst = max(worst, abs(data.energy.sum()) / (G * (links + 1)))
    return Result(seconds / (time.perf_counter() - began), worst)


def mujoco_evaluation_seconds(links: int) -> float:
    import mujoco

    model, data = _mujoco_chain(links)
    repeats, began = max(3, 20_000 // links**2), time.perf_counter()
    for _ in range(repeats):
        mujoco.mj_forward(model, data)
    return (time.perf_counter() - began) / repeats
