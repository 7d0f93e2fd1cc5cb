import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sim.core.editing import edited
from sim.core.skeleton import Grip
from sim.models.chain import Chain
from sim.models.rod import Rod
from sim.models.spring import Spring
from sim.runtime import history
from sim.runtime.commands import Edit, Grab, Move, Place, Release
from sim.runtime.series import Series
from sim.runtime.simulation import Simulation


def bits(simulation):
    pendulum = simulation.pendulums[0]
    states = pendulum.every_state(0) if pendulum.crowd else pendulum.states
    return states.tobytes(), simulation.time, pendulum.model, bool(pendulum.hands)


def lived(model):
    """A run with a grab, edits and a new start; and its bits after every tenth tick."""
    simulation = Simulation([model])
    simulation.remember()
    heavier = edited(model, "mass", 2.5, link=0)
    longer = edited(heavier, "links", 3)
    for command in (
        Grab(52, 0, 0, Grip.on_mass(2)),
        Move(60, 0, (1.0, 0.5), 40),
        Release(130, 0),
        Edit(200, 0, heavier),
        Place(305, 0, tuple(model.start())),
        Edit(411, 0, longer),
    ):
        simulation.send(command)
    seen = {0: bits(simulation)}
    for _ in range(60):
        simulation.advance(10)
        seen[simulation.tick] = bits(simulation)
    return simulation, seen


def seek(simulation, tick):
    simulation.go_back(tick)
    simulation.advance(tick - simulation.tick)


@pytest.mark.parametrize(
    "model",
    [
        Chain(angle=[120, 120], copies=3, nudge=1),
        Spring(angle=[90, 20], damping=0.1),
        Chain(angle=[120, 120], copies=250, nudge=0.01),
    ],
)
@given(ticks=st.lists(st.integers(0, 59), min_size=1, max_size=3))
def test_playing_on_from_any_point_repeats_every_bit(model, ticks):
    simulation, seen = lived(model)
    for tick in ticks:
        seek(simulation, 10 * tick)
        assert bits(simulation) == seen[10 * tick]
    simulation.advance(600 - simulation.tick)
    assert bits(simulation) == seen[600]
    assert not simulation.is_replaying


def test_interfering_drops_the_future_and_the_replayed_hand_and_can_itself_be_replayed():
    simulation, seen = lived(Chain(angle=[120, 120]))
    seek(simulation, 100)
    simulation.send(Edit(100, 0, simulation.pendulums[0].model.changed(gravity=1.62)))
    assert (simulation.history.newest, simulation.pendulums[0].hands) == (100, {})
    simulation.advance(500)
    branch = bits(simulation)
    assert (branch[1], branch[2].links) == (2, 2)
    seek(simulation, 90)
    assert bits(simulation) == seen[90]
    simulation.advance(510)
    assert bits(simulation) == branch


def test_history_reaches_back_a_minute_and_is_shorter_for_a_large_crowd(monkeypatch):
    monkeypatch.setattr(history, "_MOST_BYTES", 8_000_000)
    single, crowd = Simulation([Chain(angle=[9, 9])]), Simulation([Rod(angle=9, copies=20_000)])
    for simulation, strides in ((single, 1500), (crowd, 200)):
        simulation.remember()
        for _ in range(strides):
            simulation.advance(30)
    assert 60 * 300 <= single.tick - single.history.oldest < 100 * 300
    assert 300 < crowd.tick - crowd.history.oldest < 10 * 300


def test_a_series_keeps_its_recent_past_through_replays_and_cuts():
    series = Series((), 100)
    for last in range(7, 1000, 7):
        series.extend(last, np.arange(last - 6, last + 1.0))
    series.extend(950, np.zeros(20))
    assert series.between(894, 2000)[1].tolist() == list(range(895, 995))
    series.forget_after(950)
    series.extend(951, np.zeros(1))
    assert series.between(949, 2000)[1].tolist() == [950, 0]


def test_a_thinned_series_keeps_the_same_ticks_however_they_come():
    series, last = Series((), 100, every=3), -5
    for count in (1, 1, 7, 2, 30, 1, 4):
        last += count
        series.extend(last, np.arange(last - count - 1, last + 1.0))  # the first two are a replay
    ticks, values = series.between(-9, last)
    assert ticks.tolist() == values.tolist() == list(range(-6, last + 1, 3))
