import numpy as np
import pytest
from scipy.special import ellipj

from sim.analysis.period import period_of
from sim.models.chain import Chain
from sim.models.rod import Rod
from tests.helpers import path_of


@pytest.mark.parametrize(
    ("points", "period"), [(1, 2.369050), (3, 2.089305), ("uniform", 1.934321)]
)
def test_periods_from_ninety_degrees(points, period):
    """Dropping the ½ from the three masses' kinetic energy would give 2.955 s."""
    model = Rod(points=points, angle=90, gravity=9.8)
    assert period_of(model, model.start()).exact == pytest.approx(period, abs=1e-6)
    _, states = path_of(model, period, period / 4)
    assert np.degrees(states[:, 0]) == pytest.approx([90, 0, -90, 0, 90], abs=2e-4)


@pytest.mark.parametrize("n", [1, 2, 5, 200])
def test_motion_is_the_jacobi_elliptic_solution(n):
    times, states = path_of(Rod(points=n, length=0.7, mass=3, angle=150), 20, 0.1)
    rate, k = np.sqrt(3 * n / (2 * n + 1) * 9.81 / 0.7), np.sin(np.radians(75))
    _, cn, dn, _ = ellipj(rate * times, k**2)
    assert states[:, 0] == pytest.approx(2 * np.arcsin(k * cn / dn), abs=1e-9)


def test_a_uniform_rod_has_the_textbook_energies_and_reports_its_tip():
    model = Rod(points="uniform", length=2, mass=3, angle=60, angular_velocity=90, pivot=[0, 5])
    energy = model.energy(model.start())
    assert energy.kinetic == pytest.approx(0.5 * (3 * 2**2 / 3) * (np.pi / 2) ** 2)
    assert energy.potential == pytest.approx(3 * 9.81 * (5 - 0.5))
    assert model.motion(model.start())[1:, :2] == pytest.approx(np.array([[np.sqrt(3), 4]]))


def test_the_period_over_the_top_is_the_time_for_one_turn():
    model = Chain(angle=20, angular_velocity=420)
    period = period_of(model, model.start())
    assert period.amplitude is None
    assert path_of(model, period.exact, period.exact)[1][-1] == pytest.approx(model.start())


@pytest.mark.parametrize("model", [Chain(links=2), Rod(gravity=0)])
def test_no_period_is_offered_where_there_is_no_formula(model):
    assert period_of(model, model.start()) is None
