import numpy as np
import pytest

from app.live.brake import AutoBrake
from app.live.scene import LiveScene
from scenes import library
from tests.helpers import Visitor

WITH_LAB = 'scenes = ["double"]\ninstruments = ["timeline", "energy"]'


def shake(visitor):
    pivot = np.array(visitor.pixel((0, 0)))
    visitor.press(tuple(pivot))
    for frame in range(120):
        visitor.move(tuple(pivot + [120, 60] * np.sin(frame * np.array([0.32, 0.38]))))
        visitor.wait(1 / 60)
    visitor.lift()


def energy(visitor):
    """Above rest, in units of weight times length."""
    model = visitor.pendulum.model
    joules = model.energy(visitor.pendulum.states[0]).total - model.resting_energy
    return joules / model.energy_scale


def test_wild_motion_is_calmed_and_the_books_balance(public_at):
    public = public_at('scenes = ["double"]')
    shake(public)
    assert energy(public) > 8
    heats = []
    for _ in range(300):
        public.wait(1 / 60)
        heats += public.session.view.brake.heats
    assert 1.5 < energy(public) < 2.5
    assert (heats[0], heats[-1]) == (1, 0)
    assert -0.02 < np.diff(heats).min() < np.diff(heats).max() <= 0, "it fades, and never flashes"
    assert public.pendulum.damping_work[0] < -200
    assert public.pendulum.energy_error().max() < 1e-5
    assert not public.session.view.is_changed
    assert not public.session.work


def test_the_brake_is_seen(public_at):
    public = public_at('scenes = ["double"]')
    public.look()  # the dissolve from the last picture begins
    shake(public)
    lit = public.look()
    public.session.view.brake.heats = [0.0]
    x, y = map(round, np.add(public.pixel(public.motion(0)), public.kiosk.view.scene_area.topleft))
    assert (lit - public.look())[x - 40 : x + 40, y - 40 : y + 40, 0].mean() > 30


def test_a_good_throw_is_left_alone(public_at):
    public = public_at('scenes = ["simple"]')
    public.press(public.pixel(public.motion()))
    angles = [*np.linspace(0, -1, 30), *np.linspace(-1, 1.5, 16)]
    public.drag(np.column_stack([np.sin(angles), -np.cos(angles)]))
    public.lift()
    public.wait(3)
    assert energy(public) > 4
    assert public.pendulum.damping_work[0] == 0


@pytest.mark.parametrize("place", ["window", "lab", "experiment"])
def test_it_never_acts_elsewhere(public_at, place):
    if place == "window":
        visitor = Visitor("double")
    else:
        visitor = public_at(WITH_LAB if place == "lab" else 'scenes = ["twins"]')
        if place == "lab":
            visitor.tap("lab")
            visitor.wait(1)
    shake(visitor)
    visitor.wait(1)
    assert energy(visitor) > 8
    assert not visitor.pendulum.damping_work.any()


def test_opening_the_lab_lifts_it_and_rewinding_replays_it(public_at):
    public = public_at(WITH_LAB)
    shake(public)
    assert public.pendulum.braking
    public.session.view.lab.show(True)
    lost = public.pendulum.damping_work[0]
    public.wait(0.5)
    assert public.pendulum.damping_work[0] == lost
    tick, states = public.simulation.tick, public.pendulum.states
    for goal in (100, tick - 200, tick):
        public.session.playback.seek(public.session.live, goal)
        public.wait(0.1)
    assert np.array_equal(public.pendulum.states, states)


@pytest.mark.parametrize("scene", library.bundled(), ids=lambda scene: scene.name)
def test_no_bundled_scene_sets_it_off(scene):
    live = LiveScene(scene.with_models([model.changed(copies=1) for model in scene.models]))
    brake = AutoBrake(live, view=0)
    for _ in range(40):
        live.simulation.advance(150)
        brake.update(0.5, may_act=True)
        assert not any(brake.heats)
