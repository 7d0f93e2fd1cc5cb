"""The bundled mechanisms, against closed forms and published figures."""

import math

import numpy as np
import pytest

import pendularium
from scenes import library
from sim.core.skeleton import Grip
from sim.runtime.commands import Grab, Move, Release
from sim.runtime.simulation import Simulation

G = 9.81
NAMES = ("cart", "atwood", "cradle", "slack-string", "metronomes", "hoop", "wilberforce")


def run(name, seconds, every=0.001, **values):
    changes = {key.replace("_", ".", 1): value for key, value in values.items()}
    return pendularium.simulate(name, seconds=seconds, every=every, set=changes)


def period_of(times, values):
    up = np.flatnonzero((values[:-1] < 0) & (values[1:] >= 0))
    crossings = times[up] - values[up] * (times[1] - times[0]) / (values[up + 1] - values[up])
    return np.diff(crossings).mean()


def test_the_weight_on_the_cart_draws_an_ellipse_about_the_still_centre_of_mass():
    motion = run("cart", 10, 0.01)
    x, y = motion["p1_x6"], motion["p1_y6"]
    assert (x / (1.5 / 2.5)) ** 2 + y**2 == pytest.approx(1, abs=1e-9)
    assert np.ptp(x) > 1.19


def test_small_swings_on_the_cart_are_faster_by_the_root_of_the_mass_ratio():
    motion = run("cart", 10, coordinates_θ=1e-3)
    expected = math.tau / math.sqrt(G * 2.5 / 1.5)
    assert period_of(motion["t"], motion["p1_q_θ"]) == pytest.approx(expected, rel=1e-6)


@pytest.mark.parametrize(("ratio", "closes"), [({}, True), ({"constants_M": 1.67}, False)])
def test_the_smile_ends_at_rest_at_the_mirror_image_of_its_start(ratio, closes):
    motion = run("atwood", 1.5, 1e-4, **ratio)
    far = motion["p1_q_θ"].argmin()
    state = [motion[f"p1_{name}"][far] for name in ("q_r", "q_θ", "rate_r")]
    assert (state == pytest.approx([1, -math.pi / 2, 0], abs=3e-4)) == closes


def test_five_balls_leave_at_the_published_speeds():
    motion = run("cradle", 0.02, 0.01, gravity=0, coordinates_θ1=0, rates_θ1=1)
    speeds = [motion[f"p1_rate_θ{ball}"][-1] for ball in range(1, 6)]
    assert speeds == pytest.approx([-0.0711, -0.0303, -0.0145, 0.1270, 0.9888], abs=1e-4)


def test_the_balls_are_drawn_touching_where_they_begin_to_push():
    (model,) = library.find("cradle").models
    places = model.motion(np.zeros(10))[6:, :2]
    radii = model.skeleton.radii[5:]
    assert np.diff(places[:, 0]) == pytest.approx(radii[1:] + radii[:-1], abs=1e-15)
    pressed = np.zeros((2, 10))
    pressed[:, 0] = -1e-6, 1e-6
    assert (model.energy(pressed).elastic > 1e-9).tolist() == [False, True]


def test_the_string_goes_slack_at_120_degrees_and_the_weight_lands_at_the_bottom():
    motion = run("slack-string", 1.5, 1e-4, constants_k=1e12)
    x, y = motion["p1_x1"], motion["p1_y1"]
    flying = np.flatnonzero(np.hypot(x, y) < 0.99)
    flying = np.split(flying, np.flatnonzero(np.diff(flying) > 1) + 1)[0]
    # The parabola that leaves (sin 120°, −cos 120°) along the circle, with v² = g·l/2.
    run_from_launch = math.sqrt(0.75) - x[flying]
    parabola = 0.5 + math.sqrt(3) * run_from_launch - 4 * run_from_launch**2
    assert y[flying] == pytest.approx(parabola, abs=2e-3)
    assert (x[flying[-1]], y[flying[-1]]) == pytest.approx((0, -1), abs=0.011)


@pytest.mark.parametrize(
    ("spin", "angle"), [(4, math.acos(G / 16)), (6, math.acos(G / 36)), (3, 0)]
)
def test_the_bead_settles_where_gravity_balances_the_spin(spin, angle):
    motion = run("hoop", 60, 1, constants_ω=spin, constants_friction=0.2)
    assert abs(motion["p1_q_θ"][-1]) == pytest.approx(angle, abs=1e-6)


def test_the_wilberforce_pendulum_is_the_sum_of_its_two_modes():
    motion, inertia = run("wilberforce", 30, 0.05), 2 * 0.05 * 0.36**2
    split = 0.22 / math.sqrt(inertia)
    fast, slow = (np.cos(math.sqrt(16 + each) * motion["t"]) for each in (split, -split))
    assert motion["p1_q_h"] == pytest.approx(-0.125 * (fast + slow), abs=1e-8)
    assert motion["p1_q_φ"] == pytest.approx(-0.125 * (fast - slow) / math.sqrt(inertia), abs=1e-7)


def spread_of_arms(motion):
    return np.ptp([motion[f"p1_q_θ{arm}"] for arm in range(1, 5)], axis=0)


def test_the_metronomes_fall_into_step_in_half_a_minute_unless_the_board_is_heavy():
    spread = spread_of_arms(run("metronomes", 60, 0.05))
    assert spread[:100].max() > 1
    assert spread[680:].max() < 0.05
    assert spread_of_arms(run("metronomes", 60, 0.05, constants_M=100))[-100:].max() > 0.5


def test_metronomes_in_step_have_van_der_pols_amplitude_and_the_period_of_the_free_board():
    starts = {f"coordinates_θ{arm}": 0.01 for arm in range(1, 5)}
    starts |= {f"rates_{name}": 0 for name in ("x", "θ1", "θ2", "θ3", "θ4")}
    small = {"constants_swing": 0.01, "constants_kick": 0.001, "potential": 0, "forces_x": 0}
    motion = run("metronomes", 300, 0.01, **starts, **small)
    times, angles = motion["t"][-2000:], motion["p1_q_θ1"][-2000:]
    moment, inertia = 0.4 * 0.15 - 0.04 * 0.5, 0.4 * 0.15**2 + 0.04 * 0.5**2
    rate = math.sqrt(G * moment / (inertia - 4 * moment**2 / (1 + 4 * 0.44)))
    assert period_of(times, angles) == pytest.approx(math.tau / rate, rel=1e-4)
    assert angles.max() == pytest.approx(0.02, rel=2e-3)


@pytest.mark.parametrize("name", ["cradle", "slack-string"])
def test_energy_is_kept_through_ten_minutes_of_collisions(name):
    energy = run(name, 600, 1)["p1_energy"]
    assert np.ptp(energy) < 1e-6 * G


@pytest.mark.parametrize("name", NAMES)
def test_no_grab_however_hard_stops_it_or_upsets_its_accounts(name):
    (model,) = library.find(name).models
    simulation, chance = Simulation([model]), np.random.default_rng(1)
    free = [n + 1 for n in range(model.equations.count) if n + 1 not in model.skeleton.fixed]
    for hand in range(16):
        simulation.send(Grab(simulation.tick, hand, 0, Grip.on_mass(chance.choice(free)), 0, 1))
        for size in chance.permutation([0, 1, 5]):  # the origin is where polar angles fail
            target = size * chance.normal(size=model.equations.dimensions)
            simulation.send(Move(simulation.tick, hand, tuple(target), 12))
            simulation.advance(int(chance.choice([10, 60])))
        simulation.send(Release(simulation.tick, hand))
        simulation.advance(100)
        assert not simulation.pendulums[0].stopped_by
        assert simulation.pendulums[0].energy_error().max() < 1e-6
