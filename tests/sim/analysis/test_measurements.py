import math

import numpy as np
import pytest
from scipy.special import ellipk, roots_laguerre

from app.lab.recording import Recording
from sim.analysis import section, signals
from sim.analysis.forces import forces_on
from sim.analysis.modes import normal_modes
from sim.analysis.quantities import COLUMNS, measured
from sim.core.editing import edited
from sim.core.parameter import FaultsError
from sim.core.skeleton import Grip
from sim.models.chain import Chain
from sim.models.rod import Rod
from sim.models.spring import Spring
from sim.runtime.commands import Edit, Grab, Probe
from sim.runtime.history import HORIZON
from sim.runtime.simulation import Simulation
from tests import oracles
from tests.helpers import path_of


def recorded(model, seconds):
    simulation, paths = Simulation([model]), []
    while simulation.time < seconds:
        if simulation.work(300):
            paths.append(simulation.pendulums[0].path[:, 0])
    rows = measured(model, np.concatenate(paths), np.zeros(4), np.zeros(1))
    rows[:, COLUMNS["t"]] = np.arange(1, len(rows) + 1) / 300
    return rows


def period_timed_in(model, seconds):
    simulation, recording = Simulation([model]), Recording(model, HORIZON, 0, None)
    while simulation.time < seconds:
        if simulation.work(300):
            recording.add(simulation.pendulums[0], 0)
    return signals.timed_period(recording.between(0, simulation.tick))


@pytest.mark.parametrize("angle", [0.01, 30, 120, 179])
def test_the_timed_period_is_the_exact_one(angle):
    exact = 4 * ellipk(math.sin(math.radians(angle / 2)) ** 2) / math.sqrt(9.81 / 0.3)
    timed = period_timed_in(Chain(length=0.3, angle=angle), 12)
    assert timed.value == pytest.approx(exact, rel=1e-7)
    assert timed.uncertainty < 5e-7


@pytest.mark.parametrize(
    ("model", "period"),
    [
        (Spring(stiffness=25, stretch=0.5), math.tau / 5),
        (Rod(gravity=0, angular_velocity=-240), 1.5),
        (Chain(), None),
    ],
)
def test_bounces_and_turns_are_timed_too(model, period):
    timed = period_timed_in(model, 6)
    assert (timed and timed.value) == (period and pytest.approx(period, rel=1e-6))


@pytest.mark.parametrize("hertz", np.geomspace(2, 5000, 60).tolist())
@pytest.mark.parametrize("kind", ["bounce", "swing", "turn"])
def test_a_period_is_within_its_uncertainty_or_too_fast(kind, hertz):
    rate = math.tau * hertz
    model = {
        "bounce": lambda: Spring(stiffness=rate**2, stretch=0.01),
        "swing": lambda: Chain(
            gravity=1e3, length=1e3 / (rate * 2 / math.pi * ellipk(0.5)) ** 2, angle=90
        ),
        "turn": lambda: Chain(gravity=0, angular_velocity=360 * hertz),
    }[kind]
    try:
        timed = period_timed_in(model(), 2)
    except FaultsError:
        assert hertz > 2500  # beyond what a scene allows
        return
    if timed is signals.TOO_FAST:
        assert hertz > 70
    else:
        assert abs(timed.value - 1 / hertz) <= timed.uncertainty + 1e-12


def test_section_crossings_are_where_another_solver_finds_them():
    def through_vertical(t, y):
        return y[0]

    through_vertical.direction = 1
    model = Chain(angle=[50, -20])
    truth = oracles.solve(
        oracles.chain_slope([1, 1], [1, 1], 9.81), model.start(), 10, events=through_vertical
    )
    found = signals.crossings(recorded(model, 10), "angle1")[
        :, [COLUMNS["angle2"], COLUMNS["rate2"]]
    ]
    assert found == pytest.approx(np.degrees(truth.y_events[0][:, [1, 3]]), abs=2e-3)
    filled = next(rows for _, _, rows in section.fill(model, model.start()) if rows is not None)
    assert filled[:, COLUMNS["angle2"]] == pytest.approx(found[: len(filled), 0])


@pytest.mark.parametrize("model", [Chain(angle=[50, -20]), Spring(angle=[50, 0], stretch=0.3)])
def test_the_sections_other_orbits_have_the_same_energy(model):
    orbits = np.array(section.orbits(model, model.start()))
    assert len(np.unique(orbits, axis=0)) > 10
    assert model.energy(orbits).total == pytest.approx(model.energy(model.start()).total)


def test_the_spectrum_finds_frequency_and_amplitude_under_a_drift():
    times = np.arange(9000) / 300
    frequencies, amplitudes = signals.spectrum(
        7 + 40 * times + 3 * np.sin(math.tau * 1.2345 * times)
    )
    assert signals.peak_frequency(frequencies, amplitudes, 30).value == pytest.approx(
        1.2345, abs=1e-4
    )
    assert amplitudes.max() == pytest.approx(3, rel=0.02)


def test_a_peak_is_within_its_uncertainty_and_a_trend_has_none():
    chance = np.random.default_rng(0)
    for _ in range(300):
        times = np.arange(chance.integers(100, 9000)) / 300
        hertz = 3 / times[-1] * (60 * times[-1] / 3) ** chance.random()
        wave = np.sin(math.tau * (hertz * times + chance.random()))
        peak = signals.peak_frequency(*signals.spectrum(wave), len(times) / 300)
        assert abs(peak.value - hertz) <= peak.uncertainty
    assert signals.peak_frequency(*signals.spectrum(np.exp(-times / times[-1])), times[-1]) is None


@pytest.mark.parametrize("stiffness", np.geomspace(1e2, 1e12, 11).tolist())
def test_the_slowest_mode_beside_a_stiff_spring_is_within_its_uncertainty(stiffness):
    slowest = normal_modes(Spring(stiffness=stiffness))[0]
    exact = math.sqrt(9.81 / (1 + 9.81 / stiffness)) / math.tau
    assert slowest.frequency == pytest.approx(exact, abs=slowest.uncertainty + 1e-9)


@pytest.mark.parametrize(
    ("model", "squares"),
    [
        (Chain(links=5, length=0.4), roots_laguerre(5)[0] * 9.81 / 0.4),
        (Rod(points="uniform"), [1.5 * 9.81]),
        (Spring(stiffness=3 * 9.81), [0.75 * 9.81, 3 * 9.81]),
        (Spring(gravity=0), [40]),
        (Chain(gravity=0), []),
    ],
)
def test_normal_modes_have_their_closed_forms_and_repeat_themselves(model, squares):
    modes = normal_modes(model)
    assert [(math.tau * mode.frequency) ** 2 for mode in modes] == pytest.approx(
        list(squares), rel=1e-7
    )
    for mode in modes:
        start = model.at_rest() + 1e-5 * mode.shape
        posed = model.changed(
            **{key: each.tolist() for key, each in model.described(start).items()}
        )
        half_way = path_of(posed, 0.5 / mode.frequency, 10)[1][-1]
        assert half_way - model.at_rest() == pytest.approx(-1e-5 * mode.shape, abs=1e-8)


def test_tension_is_the_textbook_one():
    simulation = Simulation([Chain(angle=70, mass=2, length=1.5)])
    simulation.advance(100)
    angle = simulation.pendulums[0].states[0, 0]
    tension = 2 * 9.81 * (3 * math.cos(angle) - 2 * math.cos(math.radians(70)))
    expected = [-tension * math.sin(angle), tension * math.cos(angle)]
    assert forces_on(simulation.pendulums[0], 100).supports[0] == pytest.approx(expected, rel=1e-6)


def test_a_level_uniform_rod_puts_a_quarter_of_its_weight_on_the_pivot():
    forces = forces_on(Simulation([Rod(points="uniform", angle=90, mass=4)]).pendulums[0], 0)
    assert np.concatenate([forces.centres, forces.weights, forces.supports]) == pytest.approx(
        np.array([[0.5, 0], [0, -4 * 9.81], [0, 9.81]]), abs=1e-6
    )


def test_a_held_spring_pulls_by_hookes_law():
    simulation = Simulation([Spring(stretch=0.5, damping=0.3)])
    simulation.send(Grab(0, 0, 0, Grip.on_mass(1)))
    simulation.advance(9)
    length = -simulation.pendulums[0].states[0, 1]
    assert forces_on(simulation.pendulums[0], 9).supports[0] == pytest.approx(
        [0, 40 * (length - 1)], abs=1e-5
    )


def probed(model, seconds, distance=1e-6):
    simulation = Simulation([model])
    simulation.send(Probe(0, 0, distance))
    simulation.advance(round(300 * seconds))
    return simulation.pendulums[0].probes


def test_the_lyapunov_exponent_agrees_with_the_variational_equations():
    """The tangent is carried by a complex-step derivative of the dense equations."""
    model, slope = Chain(angle=[160, 120]), oracles.chain_slope([1, 1], [1, 1], 9.81)

    def with_tangent(t, y):
        both = np.array(slope(t, y[:4] + 1e-30j * y[4:]))
        return [*both.real, *both.imag / 1e-30]

    scales = model.equations.scales
    tangent = probed(model, 0).shadow - model.start()
    end = oracles.solve(
        with_tangent, [*model.start(), *tangent / np.linalg.norm(tangent / scales)], 8
    ).y[4:, -1]
    assert probed(model, 8).exponent == pytest.approx(
        math.log(np.linalg.norm(end / scales)) / 8, rel=1e-3
    )


@pytest.mark.parametrize(
    "model", [Chain(angle=170), Chain(angle=[20, 30]), Spring(angle=10, stretch=0.3)]
)
def test_regular_motion_has_an_exponent_that_tends_to_zero_and_no_horizon(model):
    early, late = probed(model, 30), probed(model, 600)
    assert abs(late.exponent) < min(0.02, abs(early.exponent))
    assert early.horizon(model) == late.horizon(model) == math.inf


def test_the_horizon_is_about_when_two_good_solvers_part():
    model = Chain(angle=[160, 120])
    horizon = probed(model, 30).horizon(model)
    times, ours = path_of(model, 30, 0.1)
    theirs = oracles.solve(
        oracles.chain_slope([1, 1], [1, 1], 9.81), model.start(), 30, t_eval=times
    ).y.T
    gaps = np.linalg.norm((model.motion(ours) - model.motion(theirs))[:, -1, :2], axis=1)
    assert times[(gaps > 0.2).argmax()] == pytest.approx(horizon, rel=0.25)


@pytest.mark.parametrize(
    ("model", "key", "value"),
    [
        (Chain(angle=[100, 30]), "mass", 3),
        (Chain(angle=[100, 30], copies=4, nudge=1), "length", 0.4),
        (Chain(angle=[100, 30], copies=300, nudge=0.1), "damping", 0.5),
        (Chain(angle=[100, 30]), "links", 5),
        (Spring(angle=[100, 30, 2]), "links", 2),
        (Spring(angle=[100, 30]), "length", 2),
        (Rod(angle=100, points=3), "points", "uniform"),
        (Rod(angle=100), "copies", 500),
    ],
)
def test_an_edit_leaves_the_angles_alone_and_the_books_balanced(model, key, value):
    simulation = Simulation([model])
    opening = model.energy(model.start()).total - model.resting_energy
    simulation.advance(203)
    (pendulum,) = simulation.pendulums
    before, new = model.angles(pendulum.states[0])[: model.links], edited(model, key, value)
    simulation.send(Edit(203, 0, new))
    assert new.angles(pendulum.states[0])[: min(new.links, model.links)] == pytest.approx(
        before[: new.links], abs=1e-14
    )
    simulation.advance(300)
    assert pendulum.energy_error().max() < 1e-5
    closing = new.energy(pendulum.states[0]).total - new.resting_energy
    assert closing == pytest.approx(
        opening + pendulum.edit_work + pendulum.damping_work[0], abs=1e-7
    )
