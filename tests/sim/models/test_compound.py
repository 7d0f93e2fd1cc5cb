import numpy as np
import pytest

from scenes import library
from sim.analysis.flip import flip_times, may_flip
from sim.analysis.forces import forces_on
from sim.analysis.modes import normal_modes
from sim.analysis.period import period_of
from sim.core.editing import edited
from sim.core.parameter import FaultsError
from sim.models.chain import Chain
from sim.models.compound import Compound
from sim.runtime.simulation import Simulation
from tests.helpers import path_of
from tests.oracles import body_equations, solve


def random_bodies(links, seed):
    """Some centres lie behind the hinge or beyond the tip, and some bodies have no inertia."""
    chance = np.random.default_rng(seed)
    lengths, masses = chance.uniform(0.3, 2, (2, links))
    centres = lengths * chance.choice([-0.7, 0.3, 0.5, 1, 1.6], links)
    inertias = chance.uniform(0, 0.5, links) * chance.choice([0, 1, 1], links)
    given = {"length": lengths, "mass": masses, "center_of_mass": centres, "inertia": inertias}
    return list(given.values()), Compound(**{key: each.tolist() for key, each in given.items()})


@pytest.mark.parametrize("links", [1, 2, 3, 7, 40])
@pytest.mark.parametrize("seed", range(3))
def test_accelerations_and_energy_match_a_dense_mass_matrix(links, seed):
    bodies, model = random_bodies(links, seed)
    chance = np.random.default_rng(seed)
    (angles, rates), forces = chance.uniform(-3, 3, (2, links)), chance.normal(size=(links, 2))
    matrix, torques = body_equations(*bodies, angles, rates, (1.5, -9), forces)
    torques += 0.3 * np.diff(np.diff(rates), prepend=0, append=0)
    state = np.append(angles, rates)
    found = model.changed(friction=0.3).equations.accelerations(state, (1.5, -9), forces)
    assert found == pytest.approx(np.linalg.solve(matrix, torques), rel=1e-9, abs=1e-9)
    assert model.energy(state).kinetic == pytest.approx(rates @ matrix @ rates / 2)


def test_bodies_with_their_mass_at_the_far_end_are_a_chain():
    given = {"length": [1, 0.5, 0.8], "mass": [1, 3, 0.5], "angle": [100, 20, -60], "damping": 0.2}
    compound = Compound(center_of_mass=given["length"], inertia=0, **given)
    assert path_of(compound, 3, 1)[1] == pytest.approx(path_of(Chain(**given), 3, 1)[1], abs=1e-8)
    assert compound.skeleton.bob_masses.tolist() == given["mass"]


def test_a_uniform_bar_has_its_known_period_whatever_its_length_becomes():
    bar = edited(Compound(length=3, angle=90, gravity=9.8), "length", 1)
    assert period_of(bar, bar.start()).exact == pytest.approx(1.934321, abs=1e-6)
    assert path_of(bar, 1.934321, 1.934321)[1][-1] == pytest.approx(bar.start(), abs=1e-5)


def test_it_swings_alike_from_its_centre_of_oscillation():
    """Huygens: hinges at a and I/ma from the centre of mass share the period of a + I/ma."""
    for centre in (0.2, 0.3 / (2 * 0.2)):
        model = Compound(mass=2, inertia=0.3, center_of_mass=centre)
        small = period_of(model, model.start()).small_angle
        assert small == pytest.approx(2 * np.pi * np.sqrt(0.95 / 9.81))


def test_the_two_bars_scene_has_the_closed_form_modes_and_keeps_its_energy():
    (model,) = library.find("two-bars").models
    # det(K − ω²M) = 0, with M = [[5/3, 0.3], [0.3, 0.18]] and K = g·diag(2, 0.3).
    squares = 9.81 * np.sort(np.roots([0.21, -0.86, 0.6]))
    assert [(2 * np.pi * m.frequency) ** 2 for m in normal_modes(model)] == pytest.approx(squares)
    simulation = Simulation([model])
    simulation.advance(600 * 300)
    assert simulation.pendulums[0].energy_error().max() < 1e-9


def test_a_counterweighted_link_rests_upright_and_swings_about_there():
    model = Compound(center_of_mass=-0.5)
    assert model.at_rest()[0] == np.pi
    assert normal_modes(model)[0].frequency == pytest.approx(np.sqrt(1.5 * 9.81) / (2 * np.pi))


def test_a_bar_let_go_from_level_pulls_a_quarter_of_its_weight_from_the_hinge():
    forces = forces_on(Simulation([Compound(mass=2, angle=90)]).pendulums[0], 0)
    assert forces.supports[0] == pytest.approx([0, 2 * 9.81 / 4], abs=1e-6)
    assert forces.centres[0] == pytest.approx([0.5, 0])


def test_each_hinge_of_hanging_bars_bears_the_weight_below():
    forces = forces_on(Simulation([Compound(mass=[1, 2, 4], gravity=10)]).pendulums[0], 0)
    assert forces.supports[:, 1] == pytest.approx([70, 60, 40])
    assert forces.weights[:, 1] == pytest.approx([-10, -20, -40])
    assert forces.centres[:, 1] == pytest.approx([-0.5, -1.5, -2.5])


def test_two_uniform_bars_cannot_flip_inside_the_known_curve():
    starts = np.random.default_rng(0).uniform(-np.pi, np.pi, (2000, 2))
    assert (may_flip(Compound(links=2), starts) == (np.cos(starts) @ [3, 1] <= 2)).all()


@pytest.mark.parametrize("centres", [[0.5, 0.5], [0.5, -0.3], [-2.0, 0.4]])
def test_flip_times_match_a_dense_solution(centres):
    model = Compound(center_of_mass=centres, inertia=0.1)
    starts = np.random.default_rng(1).uniform(-3, 3, (8, 2))

    def slope(t, y):
        bodies = np.ones(2), np.ones(2), centres, [0.1, 0.1]
        return [*y[2:], *np.linalg.solve(*body_equations(*bodies, y[:2], y[2:], (0, -9.81)))]

    def flip(t, y):
        return np.abs(y[:2]).max() - np.pi

    flip.terminal = True
    expected = [
        min(solve(slope, [*start, 0, 0], 2, events=flip).t_events[0], default=np.inf)
        for start in starts
    ]
    assert np.isfinite(expected).any()
    assert flip_times(model, starts, 2, 1e-10) == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize(
    ("given", "words"),
    [
        ({"center_of_mass": [0.5, 0], "inertia": 0}, "inertia: link 2 has its mass at its hinge"),
        ({"center_of_mass": 500}, "center_of_mass: that of link 1 is too far"),
        ({"links": 21, "dry_friction": 1}, "dry_friction: works with up to 20 links"),
        ({"inertia": 1e5}, "inertia: too large for link 1; use at most 9.9e"),
        ({"inertia": -1}, "inertia: found -1"),
    ],
)
def test_impossible_bodies_are_refused_by_name(given, words):
    with pytest.raises(FaultsError, match=words):
        Compound(**given)
