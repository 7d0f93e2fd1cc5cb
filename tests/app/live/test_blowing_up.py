import pytest

from app.live.readings import ERROR_TICKS, EnergyErrors
from scenes import library
from sim.runtime.simulation import Simulation

SPRINGS = """
[[pendulum]]
model = "spring"
angle = 40
damping = 0.01

[[pendulum]]
model = "spring"
angle = 40
damping = 0.01
method = "euler"
step = 0.1
"""


def test_the_camera_stays_with_the_sane_while_a_method_blows_up(teacher_in, scene_file):
    teacher = teacher_in(scene_file(SPRINGS))
    before = teacher.session.view.framing.camera.scale
    teacher.wait(6)
    teacher.look()
    sane, blown = teacher.simulation.pendulums
    assert blown.has_blown_up
    assert not sane.has_blown_up
    assert teacher.simulation.time == pytest.approx(6, abs=0.1)
    assert teacher.session.view.framing.camera.scale > 0.5 * before


def test_an_energy_error_is_renewed_in_its_turn_and_is_exact_when_time_stops(scene_file):
    simulation, errors = (
        Simulation(library.find(str(scene_file(SPRINGS))).models[1:]),
        EnergyErrors(),
    )
    (pendulum,), shown, true = simulation.pendulums, [], []
    for _ in range(30):
        simulation.advance(5)
        shown.append(errors.of(0, pendulum))
        true.append(pendulum.energy_imbalance)
    assert len(set(shown)) == 3
    assert all(value in true[max(n - ERROR_TICKS // 5, 0) : n + 1] for n, value in enumerate(shown))
    assert shown[-1] != true[-1] == errors.of(0, pendulum)
