import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sim.core.skeleton import Grip
from sim.integrate import stride
from sim.integrate.step_control import TooFastError
from sim.models.chain import Chain
from sim.models.rod import Rod
from sim.models.spring import Spring
from sim.runtime.commands import Grab, Move, Place, Release, Restart
from sim.runtime.simulation import Simulation
from tests import oracles
from tests.helpers import path_of


def scripted():
    simulation = Simulation([Chain(angle=[120, 90, 10], copies=3, nudge=1), Spring(angle=[50, 99])])
    for command in (
        Release(171, 7),
        Grab(40, 7, 0, Grip.on_mass(2), copy=1),
        Move(43, 7, (-1.0, 0.5), 30),
        Grab(60, 8, 1, Grip.on_mass(1)),
        Move(100, 8, (1.0, 1.0), 9),
    ):
        simulation.send(command)
    return simulation


def bits(simulation):
    return [pendulum.states.tobytes() for pendulum in simulation.pendulums]


@given(st.lists(st.integers(1, 90), min_size=1, max_size=20), st.sampled_from([1, 30, 4000]))
def test_strides_and_slices_never_change_a_bit(sizes, slice_size):
    whole, pieces = scripted(), scripted()
    whole.advance(300)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(stride, "_SLICE", slice_size)
        while pieces.tick < 300:
            pieces.work(min(sizes[pieces.tick % len(sizes)], 300 - pieces.tick))
    assert bits(pieces) == bits(whole)


def test_the_state_alone_decides_the_motion():
    model = Chain(links=30, length=0.05, angle=100)
    original, resumed = Simulation([model]), Simulation([model])
    original.advance(250)
    resumed.send(Place(0, 0, tuple(original.pendulums[0].states[0])))
    original.advance(200)
    resumed.advance(200)
    assert bits(resumed) == bits(original)


def test_pendulums_in_a_scene_do_not_affect_each_other():
    together, alone = Simulation([Rod(angle=9), Chain(angle=[99, 1])]), Simulation([Rod(angle=9)])
    together.advance(500)
    alone.advance(500)
    assert bits(together)[0] == bits(alone)[0]


@pytest.mark.parametrize("kind", [Chain, Spring])
def test_each_copy_moves_as_if_started_at_its_nudged_angles(kind):
    copies = Simulation([kind(angle=[100, 30], angular_velocity=40, copies=4, nudge=2.5)])
    last = Simulation([kind(angle=[107.5, 37.5], angular_velocity=40)])
    copies.advance(300)
    last.advance(300)
    assert copies.pendulums[0].states[3] == pytest.approx(last.pendulums[0].states[0], abs=1e-10)


def test_a_costly_tick_is_worked_at_in_slices():
    simulation = Simulation([Chain(links=500, length=0.004, angular_velocity=[0, 9e3] * 250)])
    assert simulation.work(1) == 0
    assert (simulation.tick, simulation.open_tick) == (0, 1)
    with pytest.raises(ValueError, match="has passed"):
        simulation.send(Restart(0))


def test_restart_returns_to_the_last_placed_state():
    simulation = Simulation([Chain(angle=10)])
    simulation.advance(50)
    simulation.send(Place(50, 0, (1.0, 2.0)))
    simulation.advance(30)
    assert simulation.time == 0.1
    simulation.send(Restart(80))
    assert (simulation.time, simulation.pendulums[0].states.tolist()) == (0, [[1.0, 2.0]])


def test_an_overflow_leaves_every_pendulum_at_its_last_good_state():
    simulation = Simulation([Rod(angle=40), Chain(angle=[10, 20])])
    simulation.send(Place(0, 1, (0.1, 0.2, 1e150, 0.0)))
    before = bits(simulation)
    with pytest.raises(TooFastError):
        simulation.advance(5)
    assert (simulation.tick, bits(simulation)) == (0, before)


def test_samples_between_ticks_are_exact_and_leave_the_path_alone():
    model = Chain(angle=[120, 120])
    times, states = path_of(model, 1, 0.0007)
    truth = oracles.solve(oracles.chain_slope([1, 1], [1, 1], 9.81), model.start(), 1, t_eval=times)
    assert states[:, 2:] == pytest.approx(truth.y[2:].T, abs=1e-8)
    assert (len(times), times[-2], times[-1]) == (1430, 0.9996, 1)
    assert np.array_equal(states[-1], path_of(model, 1, 0.5)[1][-1])
