import math
from unittest import mock

import numpy as np
import pytest
from scipy.special import ellipk

from sim.core.editing import edited
from sim.core.parameter import FaultsError
from sim.core.skeleton import Grip
from sim.formula import native_code
from sim.integrate.step_control import TooFastError
from sim.models.chain import Chain
from sim.models.custom import keys
from sim.models.custom.model import Custom
from sim.runtime.commands import Edit, Grab, Move, Release, Restart, Stop
from sim.runtime.simulation import Simulation
from tests import oracles
from tests.helpers import path_of

DOUBLE_LAGRANGIAN = "a'^2 + b'^2/2 + a'*b'*cos(a - b) + g*(2*cos(a) + cos(b))"
HOOP = {
    "constants": {"R": 0.5, "ω": 6.0},
    "coordinates": {"θ": 0.2},
    "point": [{"at": ["R*sin(θ)*cos(ω*t)", "-R*cos(θ)", "R*sin(θ)*sin(ω*t)"], "mass": 0.2}],
}


def chain(lengths, masses, angles, **others):
    x = y = "0"
    points = []
    for i, (length, mass) in enumerate(zip(lengths, masses, strict=True)):
        x, y = f"{x} + {length}*sin(a{i})", f"{y} - {length}*cos(a{i})"
        points.append({"at": [x, y], "mass": mass})
    return Custom(coordinates={f"a{i}": a for i, a in enumerate(angles)}, point=points, **others)


def double_as_lagrangian(**others):
    points = [["sin(a)", "-cos(a)"], ["sin(a) + sin(b)", "-cos(a) - cos(b)"]]
    return Custom(
        coordinates={"a": 1, "b": 2},
        lagrangian=DOUBLE_LAGRANGIAN,
        point=[{"at": at, "mass": 1} for at in points],
        **others,
    )


def ran(model, seconds):
    simulation = Simulation([model])
    simulation.advance(round(300 * seconds))
    return simulation.pendulums[0]


@pytest.mark.parametrize("links", [3, keys.MOST["coordinates"]])
def test_a_chain_of_points_obeys_the_dense_equations(links):
    lengths, masses, angles, rates = np.random.default_rng(0).uniform(0.5, 2, (4, links))
    forces = np.random.default_rng(1).normal(size=(links, 2))
    model = chain(lengths.tolist(), masses.tolist(), angles.tolist())
    found = model.equations.accelerations(np.append(angles, rates), (0, -9.81), forces)
    expected = oracles.chain_accelerations(lengths, masses, angles, rates, (0, -9.81), forces)
    assert found == pytest.approx(expected, rel=1e-9, abs=1e-9)


@pytest.mark.parametrize("links", [2, 6, 24], ids=["wide vectors", "narrow", "one at a time"])
def test_a_crowd_moves_as_the_built_in_chain_does(links):
    others = {"copies": 201, "nudge": 0.1}
    own = ran(chain([1] * links, [1] * links, [0.5] * links, **others), 0.2)
    built_in = ran(Chain(links=links, angle=math.degrees(0.5), **others), 0.2)
    assert own.every_state(0) == pytest.approx(built_in.every_state(0), abs=1e-5)


@pytest.mark.parametrize(
    "make", [double_as_lagrangian, lambda **k: chain([1, 1], [1, 1], [1, 2], **k)]
)
def test_damping_and_a_shaken_pivot_act_as_on_the_built_in_chain(make):
    others = {"damping": 0.3, "drive": {"amplitude": [0.05, 0.1], "frequency": 1.3}}
    own, built_in = (
        ran(make(**others), 3),
        ran(Chain(angle=np.degrees([1, 2]).tolist(), **others), 3),
    )
    assert own.motion(0) == pytest.approx(built_in.motion(0), abs=1e-9)
    assert own.damping_work == pytest.approx(built_in.damping_work, abs=1e-9)
    assert own.drive_work == pytest.approx(built_in.drive_work, abs=1e-9)
    energies = [vars(each.model.energy(each.states, each.shift())) for each in (own, built_in)]
    assert np.ravel([*energies[0].values()]) == pytest.approx(np.ravel([*energies[1].values()]))


def test_a_chaotic_lagrangian_keeps_its_energy_for_ten_minutes():
    pendulum = ran(double_as_lagrangian(rates={"b": 3}), 600)
    assert pendulum.model.is_conservative
    assert pendulum.energy_error()[0] < 1e-9


def test_a_lagrangian_needs_no_points_and_has_the_exact_period():
    model = Custom(coordinates={"θ": "120°"}, lagrangian="θ'^2/2 + g*cos(θ)")
    period = 4 * ellipk(math.sin(math.pi / 3) ** 2) / math.sqrt(9.81)
    _, states = path_of(model, period, period / 2)
    assert states[:, 0] == pytest.approx(np.radians([120, -120, 120]), abs=1e-10)
    assert model.motion(states[0])[-1, :2] == pytest.approx([math.sqrt(0.75), 0.5])


def test_definitions_have_rates():
    model = Custom(
        coordinates={"a": 1, "b": 2},
        definitions={"x": "sin(a) + sin(b)", "y": "-cos(a) - cos(b)", "T": "x'^2 + y'^2 + a'^2"},
        lagrangian="T/2 - g*(y - cos(a))",
    )
    assert ran(model, 2).states == pytest.approx(ran(double_as_lagrangian(), 2).states, abs=1e-9)


def test_a_coordinate_counts_its_turns():
    model = Custom(coordinates={"θ": 0}, rates={"θ": 10}, kinetic="θ'^2/2")
    assert ran(model, 3).states[0, 0] == pytest.approx(30)


def test_the_motor_of_a_hoop_does_the_work_that_the_angular_momentum_tells():
    pendulum = ran(Custom(**HOOP), 0.7)
    gain = 0.2 * 0.5**2 * 6.0 * (math.sin(pendulum.states[0, 0]) ** 2 - math.sin(0.2) ** 2)
    assert pendulum.drive_work[0] == pytest.approx(6.0 * gain, rel=1e-9)
    assert pendulum.energy_error()[0] < 1e-11


def test_a_force_is_booked_as_a_drive_and_as_friction():
    """From rest, x'' = 3 − 2x' has x' = 1.5·(1 − e^(−2t))."""
    pendulum = ran(Custom(coordinates={"x": 0}, kinetic="x'^2/2", forces={"x": "3 - 2*x'"}), 1)
    speed = 1.5 * (1 - math.exp(-2))
    distance = 1.5 - speed / 2
    assert pendulum.drive_work[0] == pytest.approx(3 * distance)
    assert pendulum.damping_work[0] == pytest.approx(speed**2 / 2 - 3 * distance)


@pytest.mark.parametrize(
    "keys",
    [
        {"point": [{"at": ["(2 + sin(3*t))*sin(x)", "-(2 + sin(3*t))*cos(x)"], "mass": 1}]},
        {"kinetic": "x'^2/2 + 9*sin(x)^2 + x'*x*t", "potential": "x^2*(2 + cos(t)) + x'*x^2"},
        {"lagrangian": "exp(t/3)*(x'^2 - x^2)/2", "point": [{"at": ["x + t", "x*t"], "mass": 1}]},
        {"lagrangian": "-sqrt(1 - x'^2/100) - x^2/50", "point": [{"at": ["x", 0]}]},
    ],
)
def test_the_ledger_balances_under_a_hand_with_damping_and_a_drive(keys):
    drive = {"amplitude": [0.1, 0.05], "frequency": 2}
    simulation = Simulation([Custom(coordinates={"x": 0.5}, damping=0.2, drive=drive, **keys)])
    simulation.send(Grab(100, 0, 0, Grip.on_mass(1)))
    simulation.send(Move(100, 0, (0.3, -1.0), 100))
    simulation.send(Release(250, 0))
    simulation.advance(500)
    [pendulum] = simulation.pendulums
    assert abs(pendulum.hand_work[0]) > 1e-3
    assert pendulum.energy_error()[0] < 1e-7


@pytest.mark.parametrize(("start", "ω"), [(0.2, 6), (0, 6), (3, 6), (1, 3)])
def test_a_bead_rests_where_the_closed_form_says(start, ω):
    model = Custom(**HOOP).changed(constants={"ω": ω}, coordinates={"θ": start})
    assert math.cos(model.at_rest()[0]) == pytest.approx(min(9.81 / (0.5 * ω**2), 1), abs=1e-9)


def test_what_falls_for_ever_has_no_equilibrium():
    assert Custom(coordinates={"y": 0}, point=[{"at": [0, "y"], "mass": 1}]).equilibrium is None


def test_a_constant_changes_without_compiling_and_keeps_its_slider():
    model = Custom(**HOOP).changed(coordinates={"θ": "R"})
    simulation = Simulation([model])
    simulation.advance(10)
    with mock.patch.object(native_code, "_Compiled", side_effect=AssertionError):
        longer = edited(model, "constants.R", 0.8)
        simulation.send(Edit(10, 0, longer))
        simulation.advance(10)
    assert np.linalg.norm(simulation.pendulums[0].motion(0)[-1, :3]) == pytest.approx(0.8)
    assert longer.parameters[0].usual == model.parameters[0].usual == (0.05, 5)
    simulation.send(Restart(20))
    assert simulation.pendulums[0].states[0, 0] == 0.8


@pytest.mark.parametrize(
    ("keys", "key", "words"),
    [
        ({"coordinates": {"x": 0, "y": 0}, "kinetic": "x'^2"}, "coordinates.y", "y has no inertia"),
        ({"coordinates": {"x": 0}, "point": [{"at": ["x", 0]}]}, "coordinates.x", "give a mass"),
        ({"coordinates": {"x": 0}, "kinetic": "x^2*x'^2"}, "coordinates.x", "at the start"),
        ({"coordinates": {"x": 0, "y": 0}, "kinetic": "(x' + y')^2"}, "coordinates.y", "singular"),
        ({"coordinates": {"x": 0}, "lagrangian": "x^2 - x'^2"}, "coordinates.x", "negative"),
        ({"coordinates": {"x": 0}, "lagrangian": "x'^2 + 1/x"}, "lagrangian", "divides by zero"),
        ({"coordinates": {"x": "sqrt(-1)"}, "kinetic": "x'^2"}, "coordinates.x", "square root"),
        ({"coordinates": {"x": "t"}, "kinetic": "x'^2"}, "coordinates.x", "use only constants"),
        ({"coordinates": {"x": 0}, "lagrangian": "x'^2", "potential": "x"}, "potential", "whole"),
        ({"coordinates": {"2x": 0}}, "coordinates.2x", "not a name"),
        ({"coordinates": {"a,b": 0}}, "coordinates.a,b", "not a name"),
        ({"coordinates": {"t": 0}}, "coordinates.t", "already means the time"),
        ({"coordinates": {"x": 0}, "constants": {"x": 1}}, "constants.x", "named twice"),
        ({"coordinates": {"x": 0}, "constants": {"a": "b", "b": 1}}, "constants.a", "not known"),
        ({"coordinates": {"x": 0}, "rates": {"X": 1}}, "rates.X", 'did you mean "rates.x"'),
        ({"coordinates": {"x": 0}, "point": [{"at": ["x'", 0]}]}, "point 1, at", "cannot be used"),
        ({"coordinates": {"x": 0}, "point": [{"at": ["x", 0], "mass": -1}]}, "point 1, mass", "0"),
        ({"kinetic": "1"}, "coordinates", "missing"),
        ({"coordinates": {f"x{i}": 0 for i in range(33)}}, "coordinates", "at most 32"),
    ],
)  # fmt: skip
def test_a_mechanism_that_cannot_start_is_refused_by_name(keys, key, words):
    with pytest.raises(FaultsError) as caught:
        Custom(**keys)
    assert [(fault.key, words in fault.message) for fault in caught.value.faults] == [(key, True)]


def test_equations_past_the_limit_are_refused():
    names = [f"x{i}" for i in range(30)]
    definitions = {"d0": "*".join(f"sin({name} + {name}')" for name in names)}
    definitions |= {f"d{i + 1}": f"sin(d{i})*d{i}" for i in range(400)}
    with pytest.raises(FaultsError, match="more than 30,000 operations"):
        Custom(coordinates=dict.fromkeys(names, 1), definitions=definitions, lagrangian="d400")


FAILURES = {
    # x² falls steadily from 1, so x reaches 0 at t = ½.
    "singular": ({"kinetic": "x^2*x'^2/2"}, 0.5, "x has lost its inertia"),
    "root": ({"kinetic": "x'^2/2", "forces": {"x": "1e-12*sqrt(x)"}}, 1, "sqrt.x.. takes the"),
    # Kepler's fall from r = 1 with the energy −½.
    "pole": ({"lagrangian": "x'^2/2 + 1/x"}, math.pi / 2 - 1, "force on x grows without limit"),
}  # fmt: skip


@pytest.mark.parametrize("case", FAILURES)
def test_a_failure_names_its_cause_and_time_and_only_that_pendulum_stops(case):
    keys, seconds, words = FAILURES[case]
    model = Custom(coordinates={"x": 1}, rates={"x": -1}, **keys)
    simulation = Simulation([Chain(angle=60), model])
    simulation.advance(100)
    with pytest.raises(TooFastError, match=f"pendulum 2: after .* s, .*{words}") as caught:
        simulation.advance(500)
    assert caught.value.seconds == pytest.approx(seconds, abs=1e-6)

    place = simulation.pendulums[1].states[0, 0]
    simulation.send(Stop(100, 1, "why"))
    simulation.advance(500)
    assert simulation.pendulums[1].states.tolist() == [[place, 0]]
    assert simulation.pendulums[1].energy_error()[0] < 1e-9
    assert simulation.pendulums[0].states.tolist() == ran(Chain(angle=60), 2).states.tolist()


@pytest.mark.parametrize(
    ("centre", "is_angle"),
    [(["sin(q)", "-cos(q)"], True), (["q", 0], False), ([0, -1], False)],
    ids=["in a bowl", "on a floor", "on an axle"],
)
def test_a_mark_on_a_rolling_rim_does_not_hide_an_angle(centre, is_angle):
    mark = [f"{centre[0]} + 0.3*sin(q/0.3)", f"{centre[1]} + 0.3*cos(q/0.3)"]
    points = [{"at": centre, "mass": 1}, {"at": mark}]
    model = Custom(coordinates={"q": 0.1}, kinetic="q'^2/4", point=points)
    assert (model.named_coordinates[0].unit == "°") == is_angle
