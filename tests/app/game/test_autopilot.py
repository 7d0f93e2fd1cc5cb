import numpy as np
import pytest
from scipy.linalg import solve_discrete_are

from app.game.autopilot import riccati


@pytest.mark.parametrize("beat", [1 / 60, 1 / 600])
def test_the_least_cost_is_scipys(beat):
    """Of a pole on a cart: its lean and rate, and the cart's place and velocity."""
    slopes = np.array([[0, 1, 0, 0], [9.8, 0, 0, 0], [0, 0, 0, 1], [0, 0, 0, 0]])
    a, b = np.eye(4) + beat * slopes, beat * np.array([[0.0], [-1], [0], [1]])
    q, r = np.diag([2, 0, 1, 0.3]), np.array([[1e-3]])
    assert riccati(a, b, q, r) == pytest.approx(solve_discrete_are(a, b, q, r), rel=1e-7)
