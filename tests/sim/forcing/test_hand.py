import numpy as np
import pytest

from sim.core.skeleton import Grip
from sim.forcing.impulse import apparent_mass, launched
from sim.models.chain import Chain
from sim.models.rod import Rod
from sim.models.spring import Spring
from sim.runtime.commands import Grab, Move, Release
from sim.runtime.simulation import Simulation

HOLDS = {
    "double": (Chain(links=2), Grip.on_mass(2)),
    "middle of a rod": (Chain(links=3), Grip(1, 2, 0.4)),
    "rope": (Chain(links=40, length=0.05, mass=0.02, friction=2e-4), Grip.on_mass(40)),
    "light tip": (Chain(mass=[1000, 1]), Grip.on_mass(2)),
    "bar near its pivot": (Rod(points="uniform"), Grip(0, 1, 0.1)),
    "springs": (Spring(links=2), Grip.on_mass(2)),
    "no gravity": (Chain(links=2, gravity=0), Grip.on_mass(1)),
    "tiny": (Chain(links=2, length=0.01), Grip.on_mass(2)),
}


def holding(model, grip):
    simulation = Simulation([model])
    simulation.send(Grab(0, 0, 0, grip))
    return simulation, simulation.pendulums[0]


def glide(simulation, target, ticks):
    simulation.send(Move(simulation.tick, 0, tuple(target), ticks))
    simulation.advance(ticks)


@pytest.mark.parametrize(
    "name", ["double", "middle of a rod", "rope", "bar near its pivot", "springs"]
)
def test_the_held_place_follows_the_hand_and_leaves_at_its_speed(name):
    model, grip = HOLDS[name]
    simulation, pendulum = holding(model, grip)
    radius = -grip.of(model.motion(model.start()))[1] * (0.9 if grip.inner else 1)
    for angle in np.arange(1, 31) * 0.05:
        target = radius * np.array([np.sin(angle), -np.cos(angle)])
        glide(simulation, target, 5)
    motion = grip.of(model.motion(pendulum.states[0]))
    assert motion[:2] == pytest.approx(target, abs=0.02 * radius)
    assert motion[2:] == pytest.approx(3 * np.array([-target[1], target[0]]), abs=0.25 * radius)


@pytest.mark.parametrize("name", HOLDS)
def test_wild_shaking_stays_bounded_and_its_work_is_accounted_for(name):
    model, grip = HOLDS[name]
    simulation, pendulum = holding(model, grip)
    random, reach = np.random.default_rng(1), model.skeleton.reach
    for _ in range(150):
        glide(simulation, reach * random.choice([0, 1, 1e6]) * random.normal(size=2), 6)
        assert pendulum.energy_error().max() < 1e-5
        kinetic = model.energy(pendulum.states[0]).kinetic
        assert np.sqrt(2 * kinetic / model.masses.total) < 150 * reach


def test_the_rest_keeps_swinging_under_a_still_hand():
    simulation, pendulum = holding(Chain(angle=[0, 60]), Grip.on_mass(1))
    simulation.advance(323)  # half the period of a 1 m pendulum from 60°
    assert np.degrees(pendulum.states[0, :2]) == pytest.approx([0, -60], abs=1)


def test_copies_follow_the_grabbed_one_and_leave_with_their_nudges():
    simulation = Simulation([Chain(angle=[120, 120], copies=5, nudge=0.5)])
    simulation.advance(2000)
    (pendulum,) = simulation.pendulums
    grabbed = pendulum.states[3].copy()
    simulation.send(Grab(2000, 0, 0, Grip.on_mass(2), copy=3))
    assert np.array_equal(pendulum.states[3], grabbed)
    glide(simulation, (1.0, -1.0), 100)
    simulation.send(Release(2100, 0))
    offsets = np.degrees(pendulum.model.difference(pendulum.states, pendulum.states[0]))
    assert offsets == pytest.approx(np.outer(0.5 * np.arange(5), [1, 1, 0, 0]), abs=1e-9)
    simulation.advance(300)
    assert pendulum.energy_error().max() < 1e-6


def test_apparent_mass_is_inertia_over_radius_squared():
    model = Rod(points="uniform", length=2, mass=6, angle=33)
    assert apparent_mass(model, model.start(), Grip(0, 1, 0.25)) == pytest.approx(8 / 0.5**2)


def test_a_launch_gives_what_velocity_the_links_allow():
    bent, single = Chain(angle=[0, 90]), Chain()
    state = launched(bent, bent.start(), Grip.on_mass(2), (1.0, 2.0))
    assert bent.motion(state)[2, 2:] == pytest.approx([1, 2])
    assert launched(single, single.start(), Grip.on_mass(1), (1.0, 2.0)) == pytest.approx([0, 1])
