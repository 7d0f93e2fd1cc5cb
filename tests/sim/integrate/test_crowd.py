import re

import numpy as np
import pytest

from sim.core.skeleton import Grip
from sim.integrate.crowd import stride as crowd_stride
from sim.integrate.crowd import tableau
from sim.integrate.step_control import TooFastError
from sim.models.chain import Chain
from sim.models.custom.model import Custom
from sim.models.rod import Rod
from sim.models.spring import Spring
from sim.native import jit
from sim.native.team import together
from sim.runtime import work_ahead
from sim.runtime.commands import Grab, Limit, Move, Place, Release, Restart
from sim.runtime.simulation import Simulation

MODELS = {
    "double": Chain(angle=[120, 100], length=[1, 0.6], mass=[2, 1]),
    "damped chain": Chain(angle=[100, 20, 70, 0], damping=0.2, friction=0.01, pivot=[1, 2]),
    "rod": Rod(points=20, angle=170, angular_velocity=300),
    "springs": Spring(angle=[100, 20], stretch=0.2, damping=0.1),
}


def crowd_of(model, copies=301, nudge=0.05):
    simulation = Simulation([model.changed(copies=copies, nudge=nudge)])
    return simulation, simulation.pendulums[0]


@pytest.mark.parametrize("name", MODELS)
@pytest.mark.parametrize("ticks", [300, 303])
def test_members_move_as_single_pendulums_do(name, ticks):
    simulation, pendulum = crowd_of(MODELS[name])
    singles, exact = crowd_of(MODELS[name], copies=4, nudge=5)
    simulation.advance(ticks)
    singles.advance(ticks)
    every = pendulum.every_state(0)
    assert every.shape[0] == 301
    assert np.array_equal(every[0], exact.states[0])
    assert np.abs(pendulum.model.difference(every[::100], exact.states)).max() < 1e-5
    drawn = exact.model.motion(exact.interpolated(np.arange(4), 0.4))[:, -1, :2]
    tips = pendulum.cloud(0.4).tips.at().T[::100] + pendulum.model.pivot
    assert tips == pytest.approx(drawn, abs=5e-4)


@pytest.mark.parametrize(
    "model",
    [
        *MODELS.values(),
        Chain(angle=[120, 20], angular_velocity=[900, -1500]),
        Chain(angle=[120, 20], mass=[0.01, 1]),
        Spring(links=2, stretch=2.5),
        Spring(stiffness=1e5, stretch=0.1, angle=90),
        Chain(angle=170, length=0.2, drive={"amplitude": [0, 0.02], "frequency": 30}),
    ],
)
def test_the_worst_member_keeps_its_energy(model):
    simulation, pendulum = crowd_of(model, 1000, 0.36)
    for _ in range(5):
        simulation.advance(600)
        assert pendulum.energy_error().max() <= 1e-5


def test_members_that_bounce_off_a_stiff_wall_keep_their_energy():
    wall = Custom(coordinates={"x": -7}, lagrangian="x'^2/2 - 5*x^2 - 1e5*max(0, x - 0.3)^2.5")
    simulation, pendulum = crowd_of(wall, 1000, 0.36)
    simulation.advance(3000)
    assert pendulum.energy_error().max() <= 1e-4


def test_threads_slices_strides_and_working_ahead_never_change_a_bit(monkeypatch):
    def run(workers, slice_size, strides):
        monkeypatch.setattr(crowd_stride, "WORKERS", workers)
        monkeypatch.setattr(crowd_stride, "_SLICE", slice_size)
        simulation, pendulum = crowd_of(Chain(angle=[170, 20], angular_velocity=900), 2000)
        for ticks in strides:
            simulation.advance(ticks)
            if workers > 1:
                simulation.get_ahead()
                while workers == 3 and simulation.keep_pace(0):
                    together(lambda worker: None, 2)  # which breaks into the helpers' turns
        return pendulum.every_state(0).tobytes()

    assert run(1, 10**6, [404]) == run(2, 14, [1, 2, 7, 5, 86] * 4) == run(5, 3000, [101] * 4)
    assert run(1, 10**6, [404]) == run(3, 14, [4] * 101)


def test_the_compiled_equations_are_vector_code_with_no_library_calls():
    assert Chain().equations.crowd_addresses
    (signature,) = [
        signature
        for function, signature in jit._callbacks
        if function is Chain().equations.accelerate and "x32rough" in str(signature)
    ]
    fresh = jit.numba.cfunc(signature, **jit._OPTIONS)(Chain().equations.accelerate)
    code = fresh.inspect_llvm()
    assert len(re.findall(r"fmul[a-z ]* <32 x double>", code)) > 40
    assert "llvm.rint.v32f64" in code
    assert not re.search(r"@(llvm\.)?(sin|cos|sincos)[.(]", code)


def test_a_grab_gathers_the_crowd_and_a_fling_sets_it_off_again():
    simulation, pendulum = crowd_of(Chain(angle=[150, 150]), 5000, 1e-5)
    simulation.advance(3000)
    scattered, taken = pendulum.cloud(1).tips.at(), pendulum.state_of(4000)
    simulation.send(Grab(3000, 0, 0, Grip.on_mass(2), copy=4000))
    assert pendulum.states[0] == pytest.approx(taken)
    simulation.send(Move(3000, 0, (-0.8, 1.0), 100))
    simulation.send(Move(3150, 0, (0.6, 1.0), 40))
    simulation.send(Release(3175, 0))
    simulation.advance(150)
    assert np.ptp(pendulum.cloud(1).tips.at(), axis=1).max() < 0.01 < 1 < np.ptp(scattered)
    simulation.advance(25)
    last_copy = Simulation([Chain(links=2)])
    nudged = pendulum.states[0] + np.radians([0.04999, 0.04999, 0, 0])
    last_copy.send(Place(0, 0, tuple(nudged)))
    simulation.advance(300)
    last_copy.advance(300)
    assert pendulum.every_state(0)[-1] == pytest.approx(last_copy.pendulums[0].states[0], abs=1e-5)
    simulation.advance(2700)
    assert pendulum.energy_error().max() <= 1e-5


def test_a_thinned_crowd_spans_the_same_copies_and_fills_up_at_a_restart():
    simulation, pendulum = crowd_of(MODELS["double"], 1001)
    simulation.advance(52)
    before = pendulum.every_state(0)
    simulation.send(Limit(52, 0, 251))
    assert pendulum.every_state(0) == pytest.approx(before[::4], abs=1e-7)
    simulation.send(Limit(52, 0, 10**6))
    simulation.send(Restart(52))
    assert len(pendulum.crowd.members) == 1001


def test_a_million_copies_run():
    simulation, pendulum = crowd_of(Rod(gravity=0, angular_velocity=180), 10**6, 1e-4)
    simulation.advance(5)
    assert np.degrees(pendulum.state_of(999_999)) == pytest.approx([102.9999, 180])


def test_an_overflow_in_one_member_is_noticed():
    simulation, pendulum = crowd_of(MODELS["double"])
    pendulum.crowd.later.blocks[3, 2, 17] = np.nan
    with pytest.raises(TooFastError):
        simulation.advance(5)


@pytest.mark.parametrize(
    "model",
    [
        Chain(angle=[140, 140]),
        Chain(angle=[120, 20], angular_velocity=[900, -1500]),
        Spring(stiffness=1e4, stretch=0.3, angle=50),
    ],
)
def test_pictures_between_beats_stay_true(model):
    simulation, pendulum = crowd_of(model, 360, 1)
    for _ in range(100):
        simulation.advance(7)
        true = model.motion(pendulum.crowd.exact()[0])[:, -1, :2]
        assert np.abs(pendulum.cloud(1).tips.at().T - true).max() < 0.01 * model.skeleton.reach


def test_no_member_of_a_wide_crowd_slips_through_the_error_estimate():
    simulation = Simulation(
        [
            Chain(
                angle=[-86.36491881459965, 122.35734757130717],
                angular_velocity=[-68.78897749655209, 66.83811922861804],
                copies=4000,
                nudge=0.09,
                mass=[0.4445514547663554, 2.0875011293874226],
                length=[1.151615596603583, 1.2658066357102813],
            )
        ]
    )
    simulation.advance(3000)
    assert simulation.pendulums[0].energy_error().max() < 5e-6


def test_the_method_has_order_seven_and_its_estimate_order_five():
    """On y' = y², whose solution from 1 is 1/(1 − t)."""

    def errors(step):
        slopes = np.zeros(9)
        for stage, weights in enumerate(tableau.WEIGHTS[:-1]):
            slopes[stage] = (1 + step * weights @ slopes) ** 2
        found = 1 + step * tableau.WEIGHTS[-1] @ slopes
        return np.abs([found - 1 / (1 - step), step * tableau.ERRORS[0] @ slopes])

    of_step, of_estimate = np.log2(errors(0.1) / errors(0.05))
    assert of_step > 7.7
    assert of_estimate == pytest.approx(6, abs=0.3)


def slices_in_each_frame(model, room):
    """With no other core to help. Work ahead may take `room` slices of a frame."""
    simulation, _ = crowd_of(model, 4000, 1e-9)
    slices = []
    for _ in range(180):
        end, count = simulation.tick + 5, 0
        while simulation.tick < end:
            count += not simulation.work(end - simulation.tick)
        while room and simulation.keep_pace(count / room):
            count += work_ahead._PACING_SLICE
        simulation.get_ahead()
        slices.append(count)
    return np.array(slices[10:])


def test_working_ahead_evens_out_beats_and_whips(monkeypatch):
    monkeypatch.setattr(crowd_stride, "WORKERS", 1)
    monkeypatch.setattr(crowd_stride, "_SLICE", 16)
    model = Chain(angle=[140, 140])
    uneven = slices_in_each_frame(model, 0)
    room = 2 * uneven.mean()
    assert slices_in_each_frame(model, room).max() <= room + 1 < uneven.max() / 4
