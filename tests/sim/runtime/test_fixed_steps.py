import numpy as np
import pytest

from scenes import library
from scenes.format.writing import text_of
from sim.core.keys import METHODS
from sim.core.skeleton import Grip
from sim.models.chain import Chain
from sim.models.spring import Spring
from sim.runtime.commands import Edit, Grab, Move, Probe, Release, Restart
from sim.runtime.simulation import Simulation
from tests.helpers import path_of
from tests.sim.runtime.test_history import bits, lived, seek

UNSTABLE = Spring(stiffness=400, stretch=0.2, angle=20, method="euler", step=0.02)


def after(ticks, *models, commands=(), stride=None):
    simulation = Simulation(models)
    for command in commands:
        simulation.send(command)
    while simulation.tick < ticks:
        simulation.advance(min(stride or ticks, ticks - simulation.tick))
    return simulation


@pytest.mark.parametrize("step", [0.0007, 0.013, 0.25])
@pytest.mark.parametrize("stride", [1, 7, 300])
def test_ticks_agree_with_the_table_however_they_are_divided(step, stride):
    drive = {"amplitude": [0.02, 0], "frequency": 1}
    model = Chain(angle=[30, 10], drive=drive, method="implicit-midpoint", step=step)
    pendulum = after(300, model, stride=stride).pendulums[0]
    assert pendulum.states[0].tolist() == path_of(model, 1, 0.1)[1][-1].tolist()


def test_each_copy_moves_as_it_would_alone():
    copies = after(300, Chain(angle=30, copies=3, nudge=10, method="euler")).pendulums[0]
    assert copies.states[2] == pytest.approx(path_of(Chain(angle=50, method="euler"), 1, 1)[1][-1])


@pytest.mark.parametrize(
    "model",
    [
        Chain(angle=[120, 120], copies=3, nudge=1, method="backward-euler", step=0.013),
        Spring(angle=[90, 20], stiffness=4000, method="euler", step=0.03),
    ],
)
def test_playing_on_from_any_point_repeats_every_bit(model):
    simulation, seen = lived(model)
    for tick in (570, 40, 100, 190, 330):
        seek(simulation, tick)
        assert bits(simulation) == seen[tick]
        simulation.advance(600 - tick)
        assert bits(simulation) == seen[600]


def test_an_edit_counts_its_steps_from_the_state_on_show():
    old, new = Chain(angle=60, method="rk4", step=0.07), Chain(method="euler", step=0.1)
    angle, rate = after(100, old).pendulums[0].states[0]
    found = after(130, old, commands=[Edit(100, 0, new)]).pendulums[0].states[0]
    assert found == pytest.approx([angle + 0.1 * rate, rate - 0.981 * np.sin(angle)], rel=1e-13)


def test_a_hand_holds_it_exactly_and_the_method_takes_over_from_the_fling():
    fling = [Grab(0, 0, 0, Grip.on_mass(1)), Move(0, 0, (1.0, 0.0), 90), Release(60, 0)]
    model = Chain(method="euler", step=0.1)
    angle, rate = after(60, Chain(), commands=fling).pendulums[0].states[0]
    found = after(90, model, commands=fling).pendulums[0].states[0]
    assert rate > 1
    assert found[0] == pytest.approx(angle + 0.1 * rate, rel=1e-13)


@pytest.mark.parametrize(("method", "order"), [(name, m.order) for name, m in METHODS.items()])
def test_the_ledger_books_the_work_and_leaves_the_methods_error(method, order):
    def error(step):
        keys = {"angle": 60, "damping": 0.5, "torque": {"amplitude": 2, "frequency": 0.7}}
        return after(300, Chain(**keys, method=method, step=step)).pendulums[0].energy_error()[0]

    assert np.log2(error(0.004) / error(0.002)) == pytest.approx(order, abs=0.15)


def test_one_that_blows_up_stands_still_far_out_while_the_others_carry_on():
    sane = UNSTABLE.changed(method="semi-implicit-euler")
    blown, other = after(900, UNSTABLE, sane).pendulums
    assert blown.has_blown_up
    assert blown.is_astray
    assert 500 < blown.model.energy(blown.states).total[0] / UNSTABLE.energy_scale < 1500
    assert blown.energy_error()[0] == pytest.approx(1, abs=0.01)
    assert blown.states.tolist() == after(600, UNSTABLE, stride=7).pendulums[0].states.tolist()
    assert not other.has_blown_up
    assert not other.is_astray
    assert other.states[0].tolist() == path_of(sane, 3, 3)[1][-1].tolist()


@pytest.mark.parametrize("cure", [Restart(600), Edit(600, 0, UNSTABLE.changed(step=0.001))])
def test_a_restart_or_an_edit_sets_it_going_from_its_start(cure):
    pendulum = after(630, UNSTABLE, commands=[cure]).pendulums[0]
    assert not pendulum.has_blown_up
    assert pendulum.states.tolist() == after(30, pendulum.model).pendulums[0].states.tolist()


def test_dragging_a_slider_does_not_feed_a_blow_up():
    edits = [Edit(5 * i, 0, UNSTABLE.changed(mass=1 + i / 200, step=0.1)) for i in range(200)]
    pendulum = after(1500, UNSTABLE.changed(stiffness=1e5), commands=edits).pendulums[0]
    assert pendulum.has_blown_up
    assert abs(pendulum.states).max() < 1e4


def test_the_probes_take_the_pendulums_own_steps():
    """Euler's method multiplies a small swing by √(1 + h²ω²) in every step."""
    model = Chain(angle=0.001, method="euler", step=0.05)
    probed = after(6000, model, commands=[Probe(4, 0, 1e-9)], stride=11).pendulums[0]
    assert probed.states.tolist() == after(6000, model).pendulums[0].states.tolist()
    assert probed.probes.exponent == pytest.approx(np.log(1 + 0.05**2 * 9.81) / 0.1, rel=1e-3)
    assert probed.probes.ghost == pytest.approx(probed.states[0], abs=1e-6)
    assert probed.probes.parted_after is None
    assert after(900, UNSTABLE, commands=[Probe(0, 0, 1e-3)]).pendulums[0].probes.is_lost


def test_a_saved_scene_names_a_method_only_if_it_has_one():
    scene = library.find("double")
    assert not {"method", "step"} & set(text_of(scene).split())
    assert 'method = "euler"\nstep = 0.02\n' in text_of(scene.with_models([UNSTABLE]))
