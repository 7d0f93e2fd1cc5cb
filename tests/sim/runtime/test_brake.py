import numpy as np
import pytest

from scenes import library
from sim.runtime.commands import Brake, Edit, Restart
from sim.runtime.simulation import Simulation


def model_of(scene, **changes):
    return library.find(scene).models[0].changed(**changes)


@pytest.mark.parametrize(
    "scene",
    ["double", "three-masses", "spring", "bungee", "two-bars", "magnets", "spherical", "cart"],
)
def test_a_brake_is_damping_that_leaves_the_model_alone(scene):
    model = model_of(scene)
    braked, damped = Simulation([model]), Simulation([model.changed(damping=model.damping + 1)])
    braked.send(Brake(0, 0, 1.0))
    for simulation in (braked, damped):
        simulation.advance(300)
    pendulum = braked.pendulums[0]
    assert pendulum.model is model
    assert np.array_equal(pendulum.states, damped.pendulums[0].states)
    assert pendulum.damping_work[0] < 0 == pendulum.edit_work
    assert pendulum.energy_error().max() < 1e-8


def test_a_crowd_is_braked_and_let_go_with_its_first_copy():
    simulation = Simulation([model_of("simple", copies=300, nudge=1e-6)])
    pendulum = simulation.pendulums[0]
    simulation.send(Brake(7, 0, 1.0))
    simulation.send(Brake(200, 0, 0.0))
    for _ in range(2):
        simulation.advance(190)
        assert pendulum.every_state(0)[-1] == pytest.approx(pendulum.states[0], abs=1e-4)
        assert pendulum.energy_error().max() < 1e-5


@pytest.mark.parametrize("command", [Restart(0), Edit(0, 0, model_of("double", gravity=5))])
def test_a_restart_or_an_edit_lifts_it(command):
    simulation = Simulation([model_of("double")])
    simulation.send(Brake(0, 0, 1.0))
    simulation.send(command)
    simulation.advance(100)
    assert simulation.pendulums[0].braking == simulation.pendulums[0].damping_work[0] == 0
