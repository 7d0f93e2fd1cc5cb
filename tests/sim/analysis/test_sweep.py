import math
from fractions import Fraction

import numpy as np
import pytest
from scipy.integrate import solve_ivp
from scipy.special import ellipk

from scenes import library
from scenes.sweeping import variants
from sim.analysis.sweep.run import MEASURES, coarse_to_fine, swept
from sim.core.parameter import Shape
from sim.models.registry import MODELS
from sim.runtime.sampling import Schedule, sample

Chain, Custom, Spring = MODELS["chain"], MODELS["custom"], MODELS["spring"]
G = 9.81


def results(models, measure, settle, seconds):
    found = [pair for batch in swept(models, measure, settle, seconds) for pair in batch]
    assert sorted(index for index, _ in found) == list(range(len(models)))
    return [result for _, result in sorted(found, key=lambda pair: pair[0])]


def numbers(*arguments):
    return np.concatenate(results(*arguments))


def test_the_period_is_the_elliptic_integral():
    angles, lengths = np.linspace(0.001, 179, 40), np.linspace(2, 0.1, 40)
    models = [Chain(angle=a, length=length) for a, length in zip(angles, lengths, strict=True)]
    exact = 4 * ellipk(np.sin(np.radians(angles) / 2) ** 2) * np.sqrt(lengths / G)
    assert numbers(models, "period", 0.3, 12) == pytest.approx(exact, rel=1e-10)
    assert numbers(models, "amplitude", 0.3, 12) == pytest.approx(angles, rel=1e-10)


@pytest.mark.parametrize(
    ("model", "period"),
    [
        (Chain(angular_velocity=-720), ellipk(G / math.tau**2) / math.pi),
        (Chain(angular_velocity=90, gravity=0), 4),
        (Chain(angle=0.001, damping=1), math.tau / math.sqrt(G - 0.25)),
        (Chain(angle=30.001, torque={"steady": G / 2}), math.tau / math.sqrt(G * 0.75**0.5)),
        (Spring(stiffness=50, mass=2), math.tau / 5),
        (Custom(coordinates={"x": 3}, lagrangian="x'^2 - 4*(x - 2)^2"), math.pi),
        (Custom(coordinates={"a": 0}, rates={"a": 2}, lagrangian="a'^2 + 1e-12*cos(a)"), math.pi),
        (Chain(), math.nan),
        (Chain(angle=60, damping=30), math.nan),
        (Chain(angle=60, dry_friction=4), math.nan),
    ],
)
def test_the_period_of_other_motions(model, period):
    assert numbers([model], "period", 2, 10) == pytest.approx([period], rel=1e-7, nan_ok=True)


def test_the_amplitude_counts_whole_turns_and_the_ends_of_the_time():
    models = [Chain(angular_velocity=rate, gravity=0) for rate in (-5000, 0, 10)]
    assert numbers(models, "amplitude", 1, 3) == pytest.approx([7500, 0, 15], rel=1e-12)


@pytest.mark.parametrize("kind", ["torque", "drive", "formula"])
def test_a_weak_push_gives_the_linear_resonance_curve(kind):
    hertz, push, damping = np.linspace(0.2, 1, 9), 1e-4, 1.5
    rates = math.tau * hertz
    make = {
        "torque": lambda f, _: Chain(damping=damping, torque={"amplitude": push, "frequency": f}),
        "drive": lambda f, rate: Chain(
            damping=damping,
            drive={"amplitude": [push / rate / math.hypot(rate, damping), 0], "frequency": f},
        ),
        "formula": lambda _, rate: Custom(
            constants={"w": rate},
            coordinates={"a": 0},
            lagrangian="a'^2/2 + g*cos(a)",
            forces={"a": f"{push}*sin(w*t) - {damping}*a'"},
        ),
    }[kind]
    models = list(map(make, hertz, rates))
    exact = np.degrees(push / np.hypot(G - rates**2, damping * rates))
    assert numbers(models, "amplitude", 30, 6) == pytest.approx(exact, rel=1e-6)
    assert numbers(models, "period", 30, 12) == pytest.approx(1 / hertz, rel=1e-6)
    assert [len(each) for each in results(models, "section", 0, 10)] == list(range(3, 12))


def test_each_lane_is_strobed_when_its_own_frequency_times_t_is_whole():
    hertz = [0.4, 0.75, 1.3]
    models = [
        Chain(angle=100, damping=0.3, torque={"amplitude": 9, "frequency": f, "phase": 40})
        for f in hertz
    ]
    for f, found in zip(hertz, results(models, "section", 1, 4), strict=True):

        def slope(t, y, f=f):
            push = 9 * math.sin(math.tau * f * t + math.radians(40))
            return y[1], push - G * math.sin(y[0]) - 0.3 * y[1]

        times = np.arange(math.ceil(f), math.floor(5 * f) + 1) / f
        start = [math.radians(100), 0]
        exact = solve_ivp(slope, (0, 5), start, "DOP853", times, rtol=1e-12, atol=1e-12).y
        angles, rates = np.degrees(exact)
        assert found == pytest.approx(np.c_[(angles + 180) % 360 - 180, rates], abs=1e-6)


def test_without_forcing_the_section_is_where_the_first_link_rises_through_the_vertical():
    (found,) = results([Chain(angle=90)], "section", 0, 10)
    assert found == pytest.approx(np.tile([0, math.degrees(math.sqrt(2 * G))], (4, 1)), abs=1e-7)


def test_the_period_doubles_at_taylors_thresholds():
    thresholds = np.array([1.0663, 1.0793, 1.0821, 1.0827])
    above = np.array([3, 3, 3, 1]) * 1e-4  # the next doubling soon follows the last
    gammas = np.stack([thresholds - 0.0003, thresholds + above], 1).ravel()
    models = variants(library.find("period-doubling"), "torque.amplitude", gammas)
    cycles = [
        next(n for n in (1, 2, 4, 8, 16, 32) if np.abs(found[n:] - found[:-n]).max() < 1e-3)
        for found in results(models, "section", 2000, 64)
    ]
    assert cycles == [1, 2, 2, 4, 4, 8, 8, 16]


SAMPLES = {
    "chain": {"links": 3, "friction": 0.1, "torque": {"amplitude": 1, "steady": 1, "phase": 9}},
    "rod": {"points": 2, "dry_friction": 0.2},
    "spring": {"links": 2, "stretch": 0.1},
    "mixed": {"stiffness": [60, "rigid"]},
    "coupled": {"links": 2, "torsion": 1},
    "magnetic": {},
    "compound": {"links": 2, "dry_friction": 0.2},
    "spherical": {"azimuth_rate": 50},
    "custom": {
        "constants": {"k": 2, "m": 1},
        "coordinates": {"x": 0.1, "a": 0.3},
        "point": [{"at": ["x + sin(a)", "-cos(a)"], "mass": "m"}, {"at": ["x", 0], "mass": 1}],
        "potential": "k*x^2",
    },
}


@pytest.mark.parametrize("name", MODELS)
def test_with_every_key_different_in_each_lane_each_moves_as_it_does_alone(name):
    common = {"damping": 0.2, "drag": 0.1, "drive": {"amplitude": [0.02, 0.01], "frequency": 2}}
    start = {} if name == "custom" else {"angle": 10}
    base = MODELS[name](**start, **common, **SAMPLES.get(name, {}))
    counts = {each.key for each in base.parameters if each.shape is Shape.COUNT}
    keys = {"gravity", *base.given, *(each.key for each in base.parameters)} - counts
    sizes = {key: base.values[key] for key in keys if type(base.values[key]) is float}
    models = [base.changed(**{k: v * by for k, v in sizes.items()}) for by in (1, 1.1, 1.25)]
    for model, found in zip(models, results(models, "section", 0, 1), strict=True):
        cycle = 1 / Fraction(model.strobe_frequency)
        ((_, (states,)),) = sample([model], Schedule(2 * cycle, cycle))
        states = states[:, 0]
        if name == "custom":
            alone = states[:, 1::2]
        else:
            alone = np.c_[model.angles(states)[:, 0], model.turning(states)[:, 0]]
        # Drag has a corner where a rod turns back, which costs a step some accuracy.
        assert found == pytest.approx(np.degrees(alone), abs=5e-3 if name == "rod" else 1e-4)


def test_a_result_does_not_depend_on_its_neighbours():
    models = [Chain(links=links, angle=120, friction=b) for links in (1, 2, 3) for b in (0, 0.1)]
    alone = [numbers([model], "amplitude", 0, 5).item() for model in models]
    assert numbers(models, "amplitude", 0, 5).tolist() == alone


@pytest.mark.parametrize("measure", MEASURES)
@pytest.mark.parametrize("kind", [Chain, Spring])
def test_another_method_is_measured_from_the_ticks_of_a_simulation(kind, measure):
    model = kind(angle=50, drive={"amplitude": [0.01, 0], "frequency": 0.7})
    (in_lanes,) = results([model], measure, 1.001, 5)
    (from_ticks,) = results([model.changed(method="rk4", step=0.001)], measure, 1.001, 5)
    assert from_ticks == pytest.approx(in_lanes, abs=1e-3)
    assert not np.array_equal(from_ticks, in_lanes)


def test_what_cannot_be_followed_has_no_result_and_harms_no_other():
    runaways = [
        Custom(constants={"k": k}, coordinates={"x": 1}, lagrangian="x'^2 + k*x^4") for k in (1, -1)
    ]
    stiff = [Spring(angle=10, stretch=0.1, stiffness=k) for k in (1e12, 40)]
    found = numbers(runaways + stiff, "amplitude", 0, 10)
    assert np.isnan(found).tolist() == [True, False, True, False]
    assert results(runaways[:1], "section", 0, 10)[0].shape == (0, 2)


@pytest.mark.parametrize("count", [0, 1, 2, 3, 100, 257])
def test_the_order_fills_the_range_evenly(count):
    order = coarse_to_fine(count)
    assert sorted(order) == list(range(count))
    for done in range(2, count):
        assert np.diff(sorted(order[:done])).max() <= 1 + 2 * count / (done - 1)
