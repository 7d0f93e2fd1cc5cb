"""The camera frames what the motion does, keeps calm, and makes room in time."""

import numpy as np
import pygame
import pytest

from app.live.scene import LiveScene
from scenes import library
from sim.runtime.simulation import Simulation


def watch(visitor, seconds, step=1 / 20):
    """The scale in each frame, and where all the points were, as shares of the window."""
    scales, shares = [], []
    for _ in range(round(seconds / step)):
        visitor.player.update(step, visitor.size)
        camera, figures = visitor.session.view.framing.camera, visitor.session.live.figures()
        scales.append(camera.scale)
        shares += [camera.to_pixels(each.points).reshape(-1, 2) / visitor.size for each in figures]
    return np.array(scales), np.concatenate(shares)


def is_in_view(shares):
    return ((shares > 0) & (shares < 1)).all()


@pytest.mark.parametrize(
    ("name", "height"),
    [
        ("kapitza", 0.7),
        ("inverted-triple", 0.7),
        ("bungee", 0.62),
        ("double", 0.65),
        ("simple", 0.55),
    ],
)
def test_the_motion_fills_a_frame_that_holds_still(teacher_in, name, height):
    scales, shares = watch(teacher_in(name, size=(960, 540), paused=False), 20)
    assert is_in_view(shares)
    assert np.ptp(shares[:, 1]) > height
    assert np.ptp(scales) < 1e-3 * scales[0]


def test_a_growing_swing_is_given_room_ahead_of_time_and_never_loses_it(teacher_in):
    scales, shares = watch(teacher_in("swing", paused=False), 30)
    assert is_in_view(shares)
    assert scales[-1] < 0.9 * scales[0]
    assert np.diff(scales).max() < 1e-6


@pytest.mark.parametrize("name", ["kapitza", "inverted-triple"])
def test_a_fall_stays_in_view(teacher_in, name):
    teacher = teacher_in(name, paused=False)
    teacher.session.live.switch_drives()
    _, shares = watch(teacher, 3, 1 / 60)
    assert teacher.session.view.framing.camera.to_metres((0, teacher.size[1]))[1] < -0.6
    assert is_in_view(shares)


@pytest.mark.parametrize("name", ["three-masses", "bungee", "double-spring", "kapitza"])
def test_a_throw_stays_in_view(teacher_in, name):
    teacher = teacher_in(name, paused=False)
    teacher.press(teacher.pixel(teacher.motion()))
    start, length = teacher.motion()[:2], teacher.pendulum.model.span
    teacher.drag(np.linspace(start, length * np.array([0.6, -0.1]), 60))
    teacher.drag(np.linspace(length * np.array([0.6, -0.1]), length * np.array([0.7, 0.1]), 4))
    teacher.lift()
    assert is_in_view(watch(teacher, 3, 1 / 60)[1])


def test_a_weight_brought_to_the_edge_can_be_lifted_right_over(teacher_in):
    teacher = teacher_in("simple", paused=False)
    teacher.press(teacher.pixel(teacher.motion()))
    teacher.move((0.4 * teacher.size[0], 5))
    teacher.wait(3)
    assert teacher.pixel((0, 1))[1] > 0
    assert teacher.motion()[1] > 0.8


def test_looking_ahead_changes_no_bit_of_the_motion():
    scene = library.load(library.BUNDLED / "kapitza.toml")
    live, alone = LiveScene(scene), Simulation(scene.models)
    for _ in range(5):
        live.outline()
        live.simulation.advance(400)
    alone.advance(2000)
    assert np.array_equal(live.simulation.pendulums[0].states, alone.pendulums[0].states)


def test_outside_an_exhibit_a_zoom_stays(teacher_in):
    teacher = teacher_in("double")
    scale = teacher.session.view.framing.camera.scale
    teacher.send(pygame.MOUSEWHEEL, precise_y=4)
    assert watch(teacher, 4)[0][-1] > 1.5 * scale
