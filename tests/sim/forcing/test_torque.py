import numpy as np
import pytest

from scenes import library
from scenes.format.writing import text_of
from scenes.saving import starting_at
from sim.analysis import section
from sim.analysis.chaos_map import can_be_mapped
from sim.analysis.forces import forces_on
from sim.analysis.period import period_of
from sim.analysis.quantities import COLUMNS
from sim.core.editing import edited
from sim.core.parameter import FaultsError
from sim.models.chain import Chain
from sim.models.compound import Compound
from sim.models.rod import Rod
from sim.runtime.commands import Edit
from sim.runtime.simulation import Simulation
from tests.helpers import path_of
from tests.oracles import body_equations, solve

TORQUE = {"amplitude": 3, "frequency": 0.7, "phase": 40, "steady": -0.5}
SHAKE = {"amplitude": [0.05, 0.1], "frequency": 1.3}
CASES = {
    "chain": (Chain(angle=[40, 10]), ([1, 1], [1, 1], [1, 1], [0, 0])),
    "bars": (Compound(angle=[40, 10]), ([1, 1], [1, 1], [0.5, 0.5], [1 / 12] * 2)),
    "uniform rod": (Rod(points="uniform", mass=2), ([1], [2], [0.5], [1 / 6])),
    "three masses": (Rod(points=3, mass=3), ([1], [3], [2 / 3], [2 / 9])),
}


@pytest.mark.parametrize("name", CASES)
def test_it_turns_the_first_link_of_a_shaken_pendulum(name):
    model, bodies = CASES[name]
    model, n, rate = model.changed(torque=TORQUE, drive=SHAKE), model.links, 2 * np.pi * 1.3

    def slope(t, y):
        gravity = np.array([0.05, 0.1]) * rate**2 * np.sin(rate * t) - [0, 9.81]
        matrix, torques = body_equations(*np.array(bodies, float), y[:n], y[n:], gravity)
        torques[0] += 3 * np.sin(2 * np.pi * 0.7 * t + np.radians(40)) - 0.5
        return [*y[n:], *np.linalg.solve(matrix, torques)]

    simulation = Simulation([model.changed(copies=201)])
    simulation.advance(900)
    expected, (pendulum,) = solve(slope, model.start(), 3).y[:, -1], simulation.pendulums
    assert np.abs(model.difference(pendulum.states[0], expected)).max() < 1e-8
    assert np.abs(model.difference(pendulum.every_state(0)[-1], expected)).max() < 1e-4
    assert pendulum.energy_error(with_crowd=False).max() < 1e-11
    assert pendulum.energy_error().max() < 1e-5


def test_a_steady_torque_does_work_in_proportion_to_the_angle():
    simulation = Simulation([Chain(torque={"steady": 4.905}, damping=4)])
    simulation.advance(9000)
    (pendulum,) = simulation.pendulums
    assert pendulum.states[0] == pytest.approx([np.pi / 6, 0], abs=1e-9)
    assert pendulum.drive_work[0] == pytest.approx(4.905 * np.pi / 6)
    assert forces_on(pendulum, 9000).supports[0] == pytest.approx([0, 9.81], abs=1e-6)


def test_its_phase_runs_on_through_edits():
    model = Chain(torque=TORQUE)
    simulation, torque = Simulation([model]), lambda: simulation.pendulums[0].mount.torque
    for key, value in [("torque.frequency", 3), ("torque.amplitude", 1), ("drive.frequency", 9)]:
        simulation.advance(123)
        before = torque().cycle.phases(simulation.tick, 1)
        simulation.send(Edit(simulation.tick, 0, model := edited(model, key, value)))
        assert torque().cycle.phases(simulation.tick, 1) == pytest.approx(before)
    simulation.advance(100)
    assert (torque().amplitude, torque().cycle.frequency) == (1, 3)
    assert simulation.pendulums[0].energy_error().max() < 1e-10


def test_a_saved_moment_carries_on_the_same_motion(scene_file):
    scene = library.find("period-doubling")
    simulation = Simulation([scene.models[0].changed(drag=0.2, dry_friction=0.01)])
    simulation.advance(437)
    saved = text_of(scene.with_models([starting_at(*simulation.pendulums[0].moment())]))
    reopened = Simulation(library.load(scene_file(saved)).models)
    for each in (simulation, reopened):
        each.advance(600)
    assert reopened.pendulums[0].states == pytest.approx(simulation.pendulums[0].states, abs=1e-7)


def test_the_section_of_a_doubled_period_is_two_points():
    (model,) = library.find("period-doubling").models
    rows = next(rows for *_, rows in section.fill(model, model.start()) if rows is not None)
    found = np.unique(rows[:, COLUMNS["angle1"]].round(4))
    # The torque is a cosine, so its phase is zero a quarter of a second before each whole second.
    expected = np.degrees(path_of(model, 200, 0.25)[1][[-2, -6], 0])
    assert len(rows) > 2
    assert found == pytest.approx(np.sort(expected), abs=1e-3)


@pytest.mark.parametrize(
    ("strength", "period"),
    [(1.066, 1), (1.0666, 2), (1.079, 2), (1.0796, 4), (1.0818, 4), (1.0824, 8), (1.0828, 16)],
)
def test_taylors_period_doubles_where_his_book_says(strength, period):
    """The thresholds are 1.0663, 1.0793, 1.0821 and 1.0827, each within 0.0003."""
    (model,) = library.find("period-doubling").models
    angles = path_of(model.changed(torque={"amplitude": strength}), 2000, 1)[1][-64:, 0]
    repeats = [n for n in range(1, 33) if np.abs(angles[n:] - angles[:-n]).max() < 1e-5]
    assert repeats[0] == period


def test_nothing_that_assumes_free_motion_is_offered():
    assert not can_be_mapped(Chain(links=2, torque={"steady": 1}))
    assert not period_of(Chain(torque={"steady": 1}), np.ones(2))


def test_one_too_strong_to_follow_is_refused():
    with pytest.raises(FaultsError, match=r"torque\.steady: too strong .* ±3\.33e\+05"):
        Rod(points="uniform", torque={"steady": -4e5})
