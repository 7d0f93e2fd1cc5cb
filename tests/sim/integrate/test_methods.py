import numpy as np
import pytest
from scipy.optimize import fsolve

import pendularium
from sim.core.keys import METHODS
from sim.models.chain import Chain
from sim.models.registry import MODELS
from tests.helpers import path_of
from tests.oracles import chain_slope, solve

ORDERS = {
    "euler": 1,
    "backward-euler": 1,
    "semi-implicit-euler": 1,
    "implicit-midpoint": 2,
    "rk4": 4,
}
G = 9.81


def textbook_step(method, f, t, y, h):
    def implicit(slope):
        return fsolve(lambda z: z - y - h * slope(z), y, xtol=1e-15, full_output=True)[0]

    match method:
        case "euler":
            return y + h * f(t, y)
        case "backward-euler":
            return implicit(lambda z: f(t + h, z))
        case "implicit-midpoint":
            return implicit(lambda z: f(t + h / 2, (y + z) / 2))
        case "semi-implicit-euler":
            rates = np.split(y + h * f(t, y), 2)[1]
            return np.append(np.split(y, 2)[0] + h * rates, rates)
    k1 = f(t, y)
    k2 = f(t + h / 2, y + h / 2 * k1)
    k3 = f(t + h / 2, y + h / 2 * k2)
    return y + h / 6 * (k1 + 2 * k2 + 2 * k3 + f(t + h, y + h * k3))


def textbook(method, slope, start, step, count):
    states = [np.array(start, float)]
    for n in range(count):
        states.append(
            textbook_step(method, lambda t, y: np.array(slope(t, y)), n * step, states[-1], step)
        )
    return np.array(states)


def driven(t, y):
    gravity = G - 0.05 * (6 * np.pi) ** 2 * np.sin(6 * np.pi * t)
    return y[1], -gravity * np.sin(y[0]) + 0.5 + 2 * np.sin(4 * np.pi * t)


def spring(t, y):
    return [*y[2:], *(-40 * (1 - 1 / np.hypot(*y[:2])) * y[:2] - [0, G] - 0.3 * y[2:])]


def duffing(t, y):
    return y[1], -y[0] - y[0] ** 3 - 0.2 * y[1] + np.cos(3 * t)


CASES = {
    "double": ("chain", {"angle": [60, -20]}, chain_slope([1, 1], [1, 1], G)),
    "driven": (
        "chain",
        {
            "angle": 50,
            "drive": {"amplitude": [0, 0.05], "frequency": 3},
            "torque": {"amplitude": 2, "frequency": 2, "steady": 0.5},
        },
        driven,
    ),
    "spring": ("spring", {"angle": 40, "stretch": 0.2, "damping": 0.3}, spring),
    "formulas": (
        "custom",
        {
            "coordinates": {"x": 1},
            "lagrangian": "x'^2/2 - x^2/2 - x^4/4",
            "forces": {"x": "cos(3*t) - 0.2*x'"},
            "point": [{"at": ["x", "0"]}],
        },
        duffing,
    ),
}


def run(case, method, step, seconds, every):
    """The first copy's states, without any clock."""
    kind, keys, _ = CASES[case]
    model = MODELS[kind](**keys, method=method, step=step)
    return path_of(model, seconds, every)[1][:, model.equations.free > 0]


@pytest.mark.parametrize("case", CASES)
@pytest.mark.parametrize("method", ORDERS)
@pytest.mark.parametrize(
    ("step", "every", "rows", "steps"),
    [(0.0007, 0.0021, 1, 3), (0.01, 0.01, 1, 1), (0.035, 0.014, 5, 2)],
)
def test_whole_steps_are_the_textbooks(case, method, step, every, rows, steps):
    found = run(case, method, step, round(24 * step, 9), every)[::rows]
    expected = textbook(method, CASES[case][2], found[0], step, 24)[::steps]
    assert found == pytest.approx(expected, abs=2e-13)


@pytest.mark.parametrize("case", CASES)
@pytest.mark.parametrize(("method", "order"), ORDERS.items())
def test_the_order_of_convergence(case, method, order):
    coarse, fine = (run(case, method, step, 0.8, 0.8) for step in (0.002, 0.001))
    true = solve(CASES[case][2], coarse[0], 0.8, max_step=0.02).y[:, -1]
    halvings = np.log2(np.linalg.norm(coarse[-1] - true) / np.linalg.norm(fine[-1] - true))
    assert halvings == pytest.approx(order, abs=0.1)
    assert METHODS[method].order == order


@pytest.mark.parametrize(("method", "order"), ORDERS.items())
def test_a_spherical_pendulum_converges_to_its_polar_equations(method, order):
    def polar(t, y):
        sine, cosine = np.sin(y[0]), np.cos(y[0])
        return *y[2:], sine * (cosine * y[3] ** 2 - G), -2 * y[2] * y[3] * cosine / sine

    angle, azimuth = solve(polar, np.radians([60, 0, 0, 120]), 1).y[:2, -1]
    true = np.sin(angle) * np.cos(azimuth), -np.cos(angle), np.sin(angle) * np.sin(azimuth)

    def error(step):
        model = MODELS["spherical"](angle=60, azimuth_rate=120, method=method, step=step)
        return np.linalg.norm(model.motion(path_of(model, 1, 1)[1][-1])[1, :3] - true)

    assert np.log2(error(0.004) / error(0.002)) == pytest.approx(order, abs=0.1)


def test_only_the_symplectic_methods_keep_their_energy_error_bounded():
    def gains(method):
        model = Chain(angle=60, method=method, step=0.05)
        energy = model.energy(path_of(model, 500, 0.05)[1]).total
        return energy[:1000] - energy[0], energy[-1000:] - energy[0]

    for method in ("semi-implicit-euler", "implicit-midpoint"):
        early, late = gains(method)
        assert abs(late).max() == pytest.approx(abs(early).max(), rel=0.02)
        assert 1e-4 < abs(late).max() < 0.5
    early, late = gains("rk4")
    assert late.mean() < 10 * early.mean() < 0
    assert gains("euler")[1].min() > G
    assert gains("backward-euler")[1] == pytest.approx(-G / 2)


@pytest.mark.parametrize("method", ORDERS)
def test_the_motion_between_steps_has_no_jumps(method):
    moves = abs(np.diff(path_of(Chain(angle=60, method=method, step=0.1), 1, 0.001)[1], axis=0))
    assert 0 < moves.max(axis=1).min() < moves.max() < 0.012


@pytest.mark.parametrize("method", ["backward-euler", "implicit-midpoint"])
@pytest.mark.parametrize(
    ("kind", "keys"),
    [
        ("spring", {"stiffness": 1e6, "stretch": 0.01}),
        ("rod", {"angle": 40, "dry_friction": 0.5}),
        ("chain", {"angle": [120, 120]}),
    ],
)
def test_newtons_method_copes_with_stiffness_and_corners(method, kind, keys):
    model = MODELS[kind](**keys, method=method, step=0.02)
    energy = model.energy(path_of(model, 10, 0.02)[1]).total
    assert energy.max() < energy[0] + model.energy_scale


def test_a_step_too_long_for_newtons_method_alone_is_still_solved():
    slope = chain_slope([1, 1], [1, 1], G)
    model = Chain(angle=[120, 120], method="backward-euler", step=0.5)
    start, end = path_of(model, 0.5, 0.5)[1]
    assert model.difference(end, start + 0.5 * np.array(slope(0, end))) == pytest.approx(
        0, abs=1e-12
    )


def test_a_table_follows_a_blow_up_until_it_overflows_and_the_others_carry_on():
    sane = {"model": "spring", "stiffness": 1e4, "stretch": 0.1, "angle": 10}
    alone = pendularium.simulate({"pendulum": [sane]}, seconds=10)
    both = pendularium.simulate({"pendulum": [sane, sane]}, seconds=10, set={"method": "euler"})
    assert np.nanmax(both["p1_energy"]) > 1e150
    assert np.isnan(both["p1_x1"][-1])
    assert np.isnan(both.angles()[-1]).all()
    assert both["p2_x1"].tolist() == alone["p1_x1"].tolist()


@pytest.mark.parametrize(("every", "steps"), [(0.05, 1), (1.5, 30)])
def test_unwrapped_angles_count_the_methods_own_turns(every, steps):
    keys = {"model": "chain", "angular_velocity": 900, "method": "euler", "step": 0.05}
    motion = pendularium.simulate({"pendulum": [keys]}, seconds=5, every=every)
    angles = textbook("euler", chain_slope([1], [1], G), [0, np.radians(900)], 0.05, 100)[:, 0]
    assert np.radians(motion.angles()[:, 0]) == pytest.approx([*angles[:-1:steps], angles[-1]])


def test_a_step_without_a_method_changes_nothing():
    plain, given = (path_of(Chain(angle=90, **keys), 1, 0.1)[1] for keys in ({}, {"step": 0.5}))
    assert plain.tolist() == given.tolist()


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"method": "eular"}, 'did you mean "euler"'),
        ({"method": 4}, 'use one of "exact", "euler"'),
        ({"method": "rk4", "step": 1e-12}, "step: .* from 1e-6 to 10 s"),
        ({"method": "rk4", "copies": 201}, "copies: .* at most 200"),
        ({"method": "backward-euler", "links": 101}, "method: .* at most 100 coordinates"),
    ],
)
def test_what_cannot_be_done_is_refused(keys, message):
    with pytest.raises(pendularium.SceneError, match=message):
        pendularium.load({"pendulum": [{"model": "chain", **keys}]})
