"""Modes, sections and maps of models that are written as formulas."""

import itertools
import math

import numpy as np
import pytest

from sim.analysis import section
from sim.analysis.chaos_map import ChaosMap, Patch
from sim.analysis.lane_runs import LOST
from sim.analysis.linearised import NoModesError
from sim.analysis.modes import normal_modes
from sim.analysis.quantities import quantities_of
from sim.core.parameter import FaultsError
from sim.core.plane import Outcome
from sim.models.chain import Chain
from sim.models.custom.model import Custom
from tests import oracles
from tests.helpers import path_of
from tests.mechanisms import ATWOOD, CART, DOUBLE, FORCED, HOOP, model_of

G = 9.81
TURNING = {
    "coordinates": {"x": 0.1, "y": 0},
    "potential": "9*(x^2 + y^2)/2",
    "point": [{"at": ["x*cos(t) - y*sin(t)", 0, "x*sin(t) + y*cos(t)"], "mass": 1}],
}
"""A spring of ω = 3, in coordinates that turn at 1 rad/s."""


def rates_of(model):
    return [math.tau * mode.frequency for mode in normal_modes(model)]


@pytest.mark.parametrize("w", [2.0, 4.0, 6.0, 11.0])
def test_the_bead_on_a_hoop_swings_about_whichever_rest_is_stable(w):
    square = G / 0.5 - w**2 if w**2 < G / 0.5 else w**2 - (G / (0.5 * w)) ** 2
    model = model_of(HOOP, constants={"w": w}, damping=0.3, forces={"a": "-0.01*a'"}, time=0.4)
    assert rates_of(model) == pytest.approx([math.sqrt(square)], rel=1e-7)


def test_a_cart_has_two_modes_on_a_spring_and_one_without():
    cart, bob, k = 2.0, 0.5, 8.0
    squares = np.roots([cart, -(k + (cart + bob) * G), k * G])
    assert rates_of(model_of(CART)) == pytest.approx(np.sqrt(sorted(squares)), rel=1e-7)
    free = model_of(CART, constants={"k": 0})
    assert rates_of(free) == pytest.approx([math.sqrt(G * (cart + bob) / cart)], rel=1e-7)


def test_gyroscopic_terms_split_a_frequency_however_they_are_written():
    assert rates_of(Custom(**TURNING)) == pytest.approx([2, 4], rel=1e-7)
    free = "(x'^2 + y'^2)/2 - 4*(x^2 + y^2)"
    forces = {"x": "2*y' - 0.5*x'", "y": "-2*x'"}
    for keys in ({"lagrangian": free + " + x*y' - y*x'"}, {"lagrangian": free, "forces": forces}):
        assert rates_of(Custom(coordinates={"x": 0.1, "y": 0}, **keys)) == pytest.approx([2, 4])


def test_a_gyroscopic_mode_comes_back_after_its_period():
    for mode in normal_modes(model := Custom(**TURNING)):
        x, y, _, vx, vy, _ = start = model.at_rest() + 0.1 * mode.shape
        started = model.changed(coordinates={"x": x, "y": y}, rates={"x": vx, "y": vy})
        half = round(0.5 / mode.frequency, 12)
        free = model.equations.free > 0
        assert path_of(started, half, half)[1][-1, free] == pytest.approx(-start[free], abs=1e-7)


def test_a_bob_on_a_taut_stiff_string_swings_as_on_a_rod():
    string = "1e7*max(0, sqrt(x^2 + y^2) - 1)^2.5"
    point = [{"at": ["x", "y"], "mass": 1}]
    model = Custom(coordinates={"x": 0.1, "y": -0.9}, potential=string, point=point)
    stretch = (G / 2.5e7) ** (2 / 3)
    expected = [math.sqrt(G / (1 + stretch)), math.sqrt(1.5 * G / stretch)]
    assert rates_of(model) == pytest.approx(expected, rel=1e-4)


def test_a_forcing_that_only_adds_leaves_the_natural_frequency():
    assert rates_of(model_of(FORCED, potential="k*x^2/2 + x^4")) == pytest.approx([3], rel=1e-7)


@pytest.mark.parametrize(
    ("model", "reason"),
    [
        (model_of(FORCED, potential="(k + cos(w*t))*x^2/2"), "changing"),
        (model_of(FORCED, potential="k*x^2/2 + x^4", forces={"x": "0.01*t"}), "changing"),
        (model_of(FORCED, potential="k*x^2 + 5*max(x, 0)^2", forces={"x": 0}), "kinked"),
        (model_of(FORCED, potential="-x", forces={"x": 0}), "no_rest"),
    ],
)
def test_no_frequency_is_given_where_there_is_none(model, reason):
    with pytest.raises(NoModesError, match=reason):
        normal_modes(model)


@pytest.mark.parametrize(
    ("force", "rate"),
    [
        ("cos(w*t + 1)", 2),
        ("sin(w*t)^2", 4),
        ("sin(2*t) + sin(3*t)", 1),
        ("sin(t) + sin(sqrt(2)*t)", 0),
        ("sin(t^2)", 0),
        ("exp(-t/1000)*sin(t)", 0),
    ],
)
def test_the_period_of_a_forcing_is_told_from_its_formula(force, rate):
    model = model_of(FORCED, forces={"x": force})
    assert math.tau * model.strobe_frequency == pytest.approx(rate)
    assert model.changed(strobe="w/4").strobe_frequency == 0.5


def test_a_steadily_turning_hoop_is_not_forced():
    assert model_of(HOOP).strobe_frequency == 0


def test_units_are_given_only_where_they_can_be_told():
    def told(model):
        return [(each.unit, each.wraps) for each in model.named_coordinates]

    assert told(model_of(CART)) == told(model_of(ATWOOD)) == [("m", False), ("°", True)]
    assert told(model_of(CART, potential="θ^2"))[1] == ("°", False)
    assert told(model_of(FORCED, point=[{"at": ["c*x", 0], "mass": 1}])) == [("", False)]


def crossings(model, count, *names):
    found = (rows for _, _, rows in section.fill(model, model.start()) if rows is not None)
    columns = {each.name: each.column for each in quantities_of(model)}
    return np.concatenate(list(itertools.islice(found, count)))[:, [columns[n] for n in names]]


def test_a_forced_oscillator_is_strobed_at_its_steady_state():
    amplitude = 2 / (9 - 4 + 2j)
    points = crossings(model_of(FORCED, time=0.77), 10, "q_x", "rate_x")
    assert len(points) > 10
    assert np.abs(points - [amplitude.real, -2 * amplitude.imag]).max() < 1e-7


def test_a_section_is_taken_where_the_coordinate_passes_its_rest():
    model = model_of(HOOP, coordinates={"a": 0.8})
    rest = math.acos(G / (0.5 * 36))

    def level(a):
        return -G / 0.5 * math.cos(a) - 18 * math.sin(a) ** 2

    expected = np.degrees([rest, math.sqrt(2 * (level(0.8) - level(rest)))])
    assert np.abs(crossings(model, 3, "q_a", "rate_a") - expected).max() < 1e-4


def test_other_orbits_have_the_same_energy_even_with_no_place_of_rest():
    model = model_of(ATWOOD)
    orbits = np.array(section.orbits(model, model.start()))
    r, angle, speed, rate = orbits.T
    assert len(orbits) == 18
    assert 2 * speed**2 + r**2 * rate**2 / 2 + G * r * (3 - np.cos(angle)) == pytest.approx(3 * G)


def mapped(model, size, seconds):
    chaos_map = ChaosMap(model, size, seconds, Patch.of(model))
    for batch in chaos_map.batches():
        chaos_map.compute(batch)
    return chaos_map.times


def test_a_double_pendulum_written_as_formulas_has_the_same_map():
    built_in = mapped(Chain(links=2), (40, 30), 4)
    assert 0.2 < np.isfinite(built_in).mean() < 0.8
    assert mapped(model_of(DOUBLE, rates={"a": 3}), (40, 30), 4) == pytest.approx(
        built_in, abs=1e-3
    )
    swapped = mapped(model_of(DOUBLE, map={"x": "b", "y": "a"}), (30, 40), 4)
    assert pytest.approx(built_in, abs=1e-3) == swapped[::-1, ::-1].T


def test_neighbours_part_when_an_independent_solution_says():
    model = model_of(DOUBLE, map={"y": "b'", "x_range": [2.2, "pi"], "y_range": [-2, 4]})
    assert model.plane.outcome is Outcome.PARTING
    slope = oracles.chain_slope([1, 1], [1, 1], G)

    def parted(t, y):
        return np.abs(np.subtract(y[:2], y[4:6])).max() - 0.1

    def true_time(angle, rate):
        start = np.array([angle, math.radians(120), 0, rate])
        other = start + 1e-3 * np.array([0.6, 0, 0, 0.8 * math.sqrt(G / model.span)])
        run = oracles.solve(
            lambda t, y: [*slope(t, y[:4]), *slope(t, y[4:])],
            [*start, *other],
            7,
            events=parted,
            max_step=0.02,
        )
        return run.t_events[0].min(initial=np.inf)

    angles = 2.2 + (math.pi - 2.2) * np.array([0.25, 0.75])
    expected = np.array([[true_time(angle, rate) for angle in angles] for rate in (2.5, -0.5)])
    assert np.isfinite(expected).sum() >= 2
    assert mapped(model, (2, 2), 7) == pytest.approx(expected, abs=2e-3)


def test_starts_that_cannot_be_followed_hold_nothing_up():
    ranges = {"x_range": [-2, 2], "y_range": [-0.1, 0.1]}
    half = mapped(
        model_of(FORCED, potential="x + 1/sqrt(x)", forces={"x": 0}, map=ranges), (8, 8), 2
    )
    assert (half[:, :4] == LOST).all()
    assert (half[:, 4:] > 0).all()
    chatter = model_of(FORCED, forces={"x": "-99*x'/abs(x')"}, rates={"x": 1}, map=ranges)
    assert (mapped(chatter, (4, 4), 5) == LOST).all()


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"map": {"x": "x"}}, 'map.x: "x" is no coordinate or rate; did you mean "X"'),
        ({"map": {"x": "X'", "y": "rate_X"}}, "map.y: the same as map.x"),
        ({"map": {"x_range": [1, "-pi"]}}, "map.x_range: .* in that order"),
        ({"map": {"y_range": [0, "θ"]}}, "map.y_range: .* cannot be used here"),
        ({"strobe": 2}, "strobe: no formula uses t"),
    ],
)
def test_a_bad_map_or_strobe_is_explained(keys, message):
    with pytest.raises(FaultsError, match=message):
        model_of(CART, **keys)
