"""Framing and grabbing custom mechanisms."""

from unittest import mock

import numpy as np
import pytest

from sim.models.custom.model import Custom

CART = """[[pendulum]]
model = "custom"
coordinates = {{ x = 0, a = 1 }}
{}
point = [
    {{ name = "cart", at = ["x", 0], mass = 2 }},
    {{ name = "bob", at = ["x + sin(a)", "-cos(a)"], mass = 1 }},
    {}
]
"""


def cameras(teacher, seconds):
    """The scale, and the pixels of the points, in each frame."""
    scales, pixels = [], []
    for _ in range(60 * seconds):
        teacher.wait(1 / 60)
        camera = teacher.session.view.framing.camera
        scales.append(camera.scale)
        pixels.append(camera.to_pixels(teacher.session.live.figures()[0].points[0, 1:]))
    return np.array(scales), np.array(pixels)


def held(teacher, place):
    teacher.press(teacher.pixel(place))
    grip = getattr(getattr(teacher.session.pointers.gesture, "spot", None), "grip", None)
    teacher.lift()
    return grip


@pytest.mark.parametrize("keys", ["rates = { x = 40 }", "rates = { x = -3 }\ndamping = 0.2"])
def test_a_cart_that_rolls_away_is_followed_smoothly_at_full_size(teacher_in, scene_file, keys):
    teacher = teacher_in(scene_file(CART.format(keys, "")))
    scales, pixels = cameras(teacher, 12)
    assert abs(teacher.motion(1)[0]) > 10
    assert ((pixels > 0) & (pixels < teacher.size)).all()
    assert scales.min() > 200
    assert np.abs(np.diff(pixels[:, 0, 0], 2)).max() < 1.5


def test_a_flung_cart_stays_in_view(teacher_in, scene_file):
    teacher = teacher_in(scene_file(CART.format("", "")), paused=False)
    teacher.press(teacher.pixel((0, 0)))
    teacher.drag([(0.08 * n, 0) for n in range(8)])
    teacher.lift()
    _, pixels = cameras(teacher, 6)
    assert teacher.motion(1)[0] > 10
    assert ((pixels > 0) & (pixels < teacher.size))[30:].all()


@pytest.mark.parametrize("name", ["metronomes", "hoop", "slack-string", "wilberforce"])
def test_the_camera_holds_still_and_seldom_runs_ahead(teacher_in, name):
    teacher = teacher_in(name)
    with mock.patch.object(Custom, "preview", autospec=True, side_effect=Custom.preview) as preview:
        scales, pixels = cameras(teacher, 15)
    assert preview.call_count <= 6
    assert ((pixels > 0) & (pixels < teacher.size)).all()
    assert np.abs(np.diff(np.log(scales))).sum() < 0.1


def test_helpers_do_not_steal_a_press_from_a_weight(teacher_in, scene_file):
    helpers = """{ name = "pin", at = ["x + 1.1*sin(a)", "-1.1*cos(a)"] },
    { name = "wall", at = ["sin(1) - 0.06", "-cos(1)"] },
    { name = "unseen", at = ["x - 0.8", -0.8], radius = 0 },"""
    keys = 'rods = [["cart", "bob"], ["bob", "pin"]]\nstrings = ["wall", "cart"]'
    teacher = teacher_in(scene_file(CART.format(keys, helpers)), paused=True)
    bob = np.array([np.sin(1), -np.cos(1)])
    assert held(teacher, 1.065 * bob).outer == 2
    assert held(teacher, bob - (0.035, 0)).outer == 2
    assert held(teacher, 1.12 * bob).outer == 3
    assert held(teacher, (-0.8, -0.8)) is None


def test_a_cart_at_the_origin_is_taken_and_not_the_pivot_that_is_not_drawn(teacher_in, scene_file):
    teacher = teacher_in(scene_file(CART.format("", "")))
    assert held(teacher, (0, 0)).outer == 1


def test_a_plate_is_taken_anywhere_on_its_face(teacher_in, scene_file):
    keys, corner = 'plates = ["cart", "bob", "c"]', '{ name = "c", at = ["x - cos(a)", "-sin(a)"] }'
    teacher = teacher_in(scene_file(CART.format(keys, corner)))
    assert held(teacher, (0.1, -0.4))
    assert held(teacher, (0.5, -1.0)) is None


def test_a_bracket_carries_the_whole_mechanism_without_a_jump(teacher_in):
    teacher = teacher_in("cradle")
    teacher.press(teacher.pixel((0.52, 0)))
    teacher.drag([(0.62, 0)] * 40)
    assert teacher.motion(0)[:2] == pytest.approx((0.1, 0), abs=0.005)
