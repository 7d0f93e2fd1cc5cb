from decimal import Decimal, localcontext

import numpy as np
import pytest

from app.shell.kernel_sets import sets_for_scene
from scenes import library
from sim.core.equations import SCRATCH_PER_MASS, _accelerate_one
from sim.models.chain import Chain
from sim.models.long_chain import FEWEST_LINKS
from tests import oracles
from tests.helpers import path_of


@pytest.mark.parametrize("links", [*range(FEWEST_LINKS - 1, FEWEST_LINKS + 10), 129, 270])
@pytest.mark.parametrize("friction", [0, 0.02])
@pytest.mark.parametrize("pushed", [0, 1])
def test_every_way_of_filling_the_segments_agrees_with_the_mass_matrix(links, friction, pushed):
    """The scratch begins as NaN, at any offset from a cache line, and nothing beyond it changes."""
    random = np.random.default_rng(links)
    lengths, masses = 10 ** random.uniform(-0.5, 0.5, (2, links))
    angles, rates = np.cumsum(random.normal(0, 0.3, links)), random.uniform(-3, 3, links)
    gravity, forces = random.normal(0, 9, 2), pushed * random.normal(0, 5, (links, 2))
    equations = Chain(length=lengths.tolist(), mass=masses.tolist(), friction=friction).equations
    out, space = np.append(np.full(links, np.nan), np.zeros(16)), np.full(10 * links, np.nan)
    first, size = 8 + links % 8, SCRATCH_PER_MASS * links
    given = (equations.constants, gravity, np.append(angles, rates), pushed, forces)
    _accelerate_one(equations.addresses[0], links, *given, out, space[first:])

    expected = oracles.chain_accelerations(
        lengths, masses, angles, rates, gravity, forces, friction
    )
    assert out[:links] == pytest.approx(expected, abs=1e-8 * np.abs(expected).max())
    assert out[links] == pytest.approx(-friction * np.sum(np.diff(rates) ** 2))
    assert not out[links + 1 :].any()
    assert np.isnan(space[:first]).all()
    assert np.isnan(space[first + size :]).all()


def accelerations_to_many_digits(masses, angles, rates):
    """Of unit links, by the textbook's elimination, which cancels digits but has 80 to spend."""
    n = len(masses)
    with localcontext(prec=80):
        w = [1 / Decimal(mass) for mass in masses] + [0]
        # The tangent of half of each bend gives a sine and a cosine that agree to every digit.
        halves = [Decimal(each) for each in np.tan(np.diff(angles) / 2)] + [Decimal(0)]
        s, c = [2 * t / (1 + t * t) for t in halves], [(1 - t * t) / (1 + t * t) for t in halves]
        diagonal = [w[i - 1] + w[i] for i in range(n)]
        right = [Decimal(rate) ** 2 for rate in rates]
        for i in range(1, n):
            factor = w[i - 1] * c[i - 1] / diagonal[i - 1]
            diagonal[i] -= factor * w[i - 1] * c[i - 1]
            right[i] += factor * right[i - 1]
        tension = [0] * (n + 1)
        for i in reversed(range(n)):
            tension[i] = (right[i] + w[i] * c[i] * tension[i + 1]) / diagonal[i]
        pulls = [
            (w[i] * s[i] * tension[i + 1], w[i - 1] * s[i - 1] * tension[i - 1]) for i in range(n)
        ]
    below, above = np.array(pulls, float).T
    return below - above, np.abs(below) + np.abs(above)


MASSES = {
    "lightest": lambda n: np.full(n, 1e-6),
    "heaviest": lambda n: np.full(n, 1e6),
    "alternating": lambda n: np.resize([1e-6, 1e6], n),
    "a weight on a thread": lambda n: np.append(np.full(n - 1, 1e-6), 1e6),
    "scattered": lambda n: 10 ** np.random.default_rng(0).uniform(-6, 6, n),
}


@pytest.mark.parametrize("kind", MASSES)
@pytest.mark.parametrize(("links", "bend"), [(2000, 1e-7), (1999, 0.5), (67, 1e-3)])
def test_extreme_masses_lose_no_digits_and_never_overflow(kind, links, bend):
    random, masses = np.random.default_rng(1), MASSES[kind](links)
    angles, rates = random.uniform(-bend, bend, links), random.uniform(-1e3, 1e3, links)
    equations = Chain(mass=masses.tolist()).equations
    found = equations.accelerations(np.append(angles, rates), (0, 0), np.zeros((links, 2)))
    expected, sizes = accelerations_to_many_digits(masses, angles, rates)
    assert (np.abs(found - expected) <= 1e-11 * sizes).all()


def test_a_chain_with_the_loosest_tolerance_follows_the_mass_matrix():
    links, seconds = 201, 0.04
    lengths, masses = np.full(links, 0.05), np.ones(links)
    angles = 60 + 30 * np.sin(np.linspace(0, 9, links))
    model = Chain(length=0.05, angle=angles.tolist(), angular_velocity=100)
    exact = oracles.solve(oracles.chain_slope(lengths, masses, 9.81), model.start(), seconds)
    found = model.motion(path_of(model, seconds, seconds)[1][-1])
    assert found[:, :2] == pytest.approx(model.motion(exact.y[:, -1])[:, :2], abs=1e-8)


def test_only_a_scene_that_may_have_a_long_chain_waits_for_its_kernel():
    rope = library.find("rope")
    assert "long chain" not in sets_for_scene(rope)
    assert "long chain" in sets_for_scene(rope, with_lab=True)
    longer = rope.with_models([rope.models[0].changed(links=FEWEST_LINKS)])
    assert "long chain" in sets_for_scene(longer)
