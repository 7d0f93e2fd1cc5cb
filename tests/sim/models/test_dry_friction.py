import itertools

import numpy as np
import pytest
from scipy.optimize import brentq

from sim.analysis.modes import normal_modes
from sim.core.skeleton import Grip
from sim.forcing.impulse import apparent_mass
from sim.models.chain import MOST_DRY_LINKS, Chain
from sim.models.compound import Compound
from sim.models.rod import Rod
from sim.runtime.simulation import Simulation
from tests.helpers import path_of
from tests.oracles import body_equations

# Each has the weight's moment m·g·c = 10 N·m.
SINGLE = [
    Chain(gravity=10),
    Rod(points="uniform", mass=2, gravity=10),
    Rod(points=3, mass=1.5, gravity=10),
    Compound(mass=4, center_of_mass=0.25, inertia=0.4, gravity=10),
]


def turning_points(model, seconds):
    angles = path_of(model, seconds, 0.001)[1][:, 0]
    steps = np.diff(angles)
    steps[np.abs(steps) < 1e-14] = 0
    return angles[1:-1][steps[:-1] * steps[1:] < 0], angles[-1]


@pytest.mark.parametrize("model", SINGLE)
def test_small_swings_lose_the_same_angle_each_time_and_stop_in_the_dead_band(model):
    band = 1e-3  # friction / (m·g·c)
    turns, last = turning_points(model.changed(angle=np.degrees(10.5 * band), dry_friction=0.01), 9)
    assert turns[:4] / band == pytest.approx([-8.5, 6.5, -4.5, 2.5], abs=2e-3)
    assert last / band == pytest.approx(-0.5, abs=2e-3)


@pytest.mark.parametrize("model", SINGLE)
def test_a_wide_swing_loses_the_friction_times_the_angle_swept(model):
    turns, _ = turning_points(model.changed(angle=150, dry_friction=0.7), 4)
    start = np.radians(150)
    end = brentq(lambda a: 10 * (np.cos(a) - np.cos(start)) - 0.7 * (start + a), 0, start)
    assert turns[0] == pytest.approx(-end, abs=1e-4)


@pytest.mark.parametrize("model", SINGLE)
def test_it_stays_put_just_inside_the_dead_band_and_slides_just_outside(model):
    held, freed = (model.changed(angle=30, dry_friction=5 * share) for share in (1.0001, 0.9999))
    assert path_of(held, 100, 100)[1][-1, 0] == held.start()[0]
    assert path_of(freed, 5, 5)[1][-1, 0] < freed.start()[0] - 1e-5


@pytest.mark.parametrize("seed", range(40))
def test_the_joints_that_stick_are_those_found_by_trying_every_choice(seed):
    chance, n, limit = np.random.default_rng(seed), 4, 6.0
    lengths, masses, inertias = chance.uniform(0.2, 1.5, (3, n))
    angles, slips = chance.uniform(-3, 3, n), chance.choice([0, 0, 0, 5, -5], n)
    rates, joints = np.cumsum(slips).astype(float), np.eye(n) - np.eye(n, k=-1)
    matrix, torques = body_equations(lengths, masses, lengths / 2, inertias, angles, rates, (0, -9))

    def solutions():
        for senses in itertools.product(*([np.sign(s)] if s else [-1, 0, 1] for s in slips)):
            senses = np.array(senses)
            locks = joints[senses == 0]
            system = np.block([[matrix, locks.T], [locks, np.zeros((len(locks),) * 2)]])
            known = np.append(torques - limit * joints.T @ senses, np.zeros(len(locks)))
            turning, holding = np.split(np.linalg.solve(system, known), [n])
            sets_off = (senses * (joints @ turning))[(slips == 0) & (senses != 0)]
            if (np.abs(holding) <= limit).all() and (sets_off > 0).all():
                yield turning

    (expected,) = solutions()
    given = {"length": lengths.tolist(), "mass": masses.tolist(), "inertia": inertias.tolist()}
    equations = Compound(dry_friction=limit, **given).equations
    found = equations.accelerations(np.append(angles, rates), (0, -9), np.zeros((n, 2)))
    assert found == pytest.approx(expected, abs=1e-9)


@pytest.mark.parametrize("kind", [Chain, Compound])
@pytest.mark.parametrize("limit", [1e-4, 1e-2, 1, 30])
@pytest.mark.parametrize("bend", [0, 0.01, 0.3, 3])
def test_every_joint_of_the_longest_chain_obeys_coulombs_law(kind, limit, bend):
    n, chance = MOST_DRY_LINKS, np.random.default_rng(0)
    model = kind(links=n, length=0.1, dry_friction=limit)
    for _ in range(10):
        angles = 1.5 + bend * chance.normal(size=n)
        slips = bend * chance.choice([0, 0, 1e-3, 1], n) * chance.normal(size=n)
        rates, bodies = np.cumsum(slips), vars(model.bodies).values()
        found = model.equations.accelerations(np.append(angles, rates), (0, -9), np.zeros((n, 2)))
        matrix, torques = body_equations(*bodies, angles, rates, (0, -9))
        shares = np.cumsum((matrix @ found - torques)[::-1])[::-1] / limit
        sliding = np.diff(found, prepend=0) + model.stopping_rate * slips
        slides = np.abs(sliding) > 1e-7
        assert np.abs(shares).max() < 1 + 1e-5
        assert shares[slides] == pytest.approx(-np.sign(sliding[slides]), abs=1e-5)


@pytest.mark.parametrize("kind", [Chain, Compound])
def test_several_links_come_to_rest_without_creep_and_the_heat_is_booked(kind):
    simulation = Simulation([kind(angle=[120, 60, -40], dry_friction=1)])
    (pendulum,) = simulation.pendulums
    simulation.advance(300 * 40)
    angles = pendulum.states[0, :3].copy()
    simulation.advance(300 * 60)
    assert pendulum.states[0, :3].tolist() == angles.tolist()
    assert np.abs(angles).max() > 0.005
    assert pendulum.energy_error().max() < 1e-8


@pytest.mark.parametrize("model", [Chain(angle=[70, 20]), Compound(angle=[70, 20]), Rod(angle=70)])
def test_members_of_a_shaken_crowd_stick_as_they_would_alone(model):
    model = model.changed(dry_friction=1.5, drive={"amplitude": [0.03, 0.01], "frequency": 1})
    crowd, alone = Simulation([model.changed(copies=301, nudge=-0.1)]), Simulation([model])
    alone.pendulums[0].place(model.turned(model.start(), np.radians([-30]))[0])
    for simulation in (crowd, alone):
        simulation.advance(3000)
    assert crowd.pendulums[0].every_state(0)[-1] == pytest.approx(
        alone.pendulums[0].states[0], abs=1e-3
    )
    assert crowd.pendulums[0].energy_error().max() < 1e-5


def test_modes_and_the_hand_see_through_it():
    free, stuck = (Chain(links=2, dry_friction=limit, mass=1e-3) for limit in (0, 1e6))
    assert [m.frequency for m in normal_modes(stuck)] == [m.frequency for m in normal_modes(free)]
    assert apparent_mass(stuck, stuck.start(), Grip.on_mass(2)) == pytest.approx(1e-3)
