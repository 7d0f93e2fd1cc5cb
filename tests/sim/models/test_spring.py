import numpy as np
import pytest

from sim.models.spring import Spring
from tests import oracles
from tests.helpers import path_of


def test_two_springs_agree_with_the_polar_form():
    rest, k, m = [1.0, 0.6], [70, 45], [0.8, 0.5]
    model = Spring(
        length=rest, stiffness=k, mass=m, angle=[70, 20], angular_velocity=[30, -80],
        stretch=[0.1, -0.05], stretch_rate=[0.3, 0.2],
    )  # fmt: skip
    start = [1.1, 0.55, *np.radians([70, 20]), 0.3, 0.2, *np.radians([30, -80])]
    end = oracles.solve(oracles.polar_double_spring(rest, k, m, 9.81), start, 3).y[:, -1]
    tip = [end[:2] @ np.sin(end[2:4]), -end[:2] @ np.cos(end[2:4])]
    assert model.motion(path_of(model, 3, 3)[1][-1])[-1, :2] == pytest.approx(tip, abs=1e-8)


def test_stiffness_means_half_k_x_squared():
    model = Spring(stiffness=50, mass=2, stretch=0.2, gravity=0)
    times, states = path_of(model, 5, 0.05)
    assert -model.motion(states)[:, 1, 1] == pytest.approx(1 + 0.2 * np.cos(5 * times), abs=1e-10)
    assert model.energy(model.start()).elastic == pytest.approx(0.5 * 50 * 0.2**2)


def test_spinning_stretches_the_spring():
    """Without the rθ̇² term it would not hold this circle: k(r − l) = mrω² at r = 1.25."""
    model = Spring(stiffness=20, stretch=0.25, angular_velocity=np.degrees(2), gravity=0)
    _, states = path_of(model, 10, 0.1)
    assert np.hypot(*states[:, :2].T) == pytest.approx(1.25, abs=1e-10)


@pytest.mark.parametrize(("stiffness", "swings"), [(3 * 9.81, True), (6 * 9.81, False)])
def test_bounce_turns_into_swing_only_at_two_to_one(stiffness, swings):
    model = Spring(stiffness=stiffness, stretch=9.81 / stiffness + 0.15, angle=0.5)
    widest = np.degrees(np.abs(model.angles(path_of(model, 40, 0.05)[1]))).max()
    assert widest > 10 if swings else widest < 1


def test_a_mass_passes_straight_through_its_pivot():
    """From r = 3, r − 1 = 2 cos 10t reaches the pivot at 10t = 2π/3, and the far side is alike."""
    model = Spring(stiffness=100, stretch=2, gravity=0)
    far_side = 2 * (2 * np.pi / 3) / 10
    _, states = path_of(model, far_side, far_side)
    assert states[-1] == pytest.approx([0, 3, 0, 0], abs=1e-7)


def test_a_spring_of_no_length_has_finite_accelerations():
    found = Spring().equations.accelerations(np.zeros(4), (0, -9.81), np.zeros((1, 2)))
    assert found == pytest.approx([0, -9.81])
