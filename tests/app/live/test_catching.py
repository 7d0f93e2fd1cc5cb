import math

import numpy as np
import pygame
import pytest
from pygame import FINGERDOWN, FINGERMOTION

from tests.helpers import Visitor

VIEW = '[view]\ncenter = [0, 0]\nheight = 3\n[[pendulum]]\nmodel = "chain"\n'
SWINGING = VIEW + "angle = 90\n"
"""It passes the bottom after 0.59 s, at 4.4 m/s."""


def tip_of(visitor):
    return visitor.motion(int(visitor.pendulum.model.skeleton.tips[-1]))


def held(visitor):
    return [hand.grip for hand in visitor.pendulum.hands.values()]


def late(visitor, seconds, after=0.6):
    """Press where the tip was `seconds` ago."""
    visitor.wait(after)
    pixel = visitor.pixel(tip_of(visitor))
    visitor.wait(seconds)
    visitor.press(pixel)
    return pixel


@pytest.mark.parametrize(
    ("scene", "after"),
    [
        ("double", 0.7),
        ("triple", 0.8),
        ("spring", 0.3),
        ("two-bars", 0.6),
        ("rainbow", 0.9),
        ("spherical", 0.4),
        ("slack-string", 0.1),
    ],
)
def test_a_late_press_draws_the_weight_smoothly_to_the_finger(scene, after):
    visitor = Visitor(scene)
    pixel = late(visitor, 0.25, after)
    path = [visitor.pixel(tip_of(visitor))]
    for _ in range(50):
        visitor.wait(1 / 60)
        path.append(visitor.pixel(tip_of(visitor)))
    away = math.dist(path[0], pixel)
    assert away > 50
    assert math.dist(path[-1], pixel) < 6
    assert np.hypot(*np.diff(path, axis=0).T).max() < 0.2 * away
    assert visitor.pendulum.hand_work[0] != 0
    assert visitor.pendulum.energy_error().max() < 1e-5


def test_a_crowd_is_caught_where_it_was(scene_file):
    visitor = Visitor(scene_file(SWINGING + "copies = 3000\nnudge = 0.001"))
    pixel = late(visitor, 0.25)
    visitor.wait(0.8)
    assert math.dist(visitor.pixel(tip_of(visitor)), pixel) < 6


def test_a_crowd_is_taken_by_the_haze_of_its_arms(scene_file):
    """Its rods fan out from 40° to 100°, and the press is halfway along the one at 85°."""
    text = '[[pendulum]]\nmodel = "chain"\nlinks = 1\nangle = 40\ncopies = 601\nnudge = 0.1'
    visitor = Visitor(scene_file(text))
    visitor.press(visitor.pixel(0.5 * np.array([np.sin(1.48), -np.cos(1.48)])))
    (hand,) = visitor.pendulum.hands.values()
    assert not hand.grip.is_pivot
    assert visitor.pendulum.states[0, 0] == pytest.approx(1.48, abs=0.05)


@pytest.mark.parametrize(
    ("speed", "seconds", "is_caught"), [(1, 0.3, True), (1, 0.55, False), (4, 0.25, True)]
)
def test_the_reaction_time_is_wall_time(scene_file, speed, seconds, is_caught):
    visitor = Visitor(scene_file(SWINGING))
    visitor.session.playback.speed = speed
    late(visitor, seconds, 0.6 / speed - 0.1 * (speed > 1))
    assert bool(held(visitor)) == is_caught


def test_nothing_is_caught_across_a_restart_or_a_pause(scene_file):
    for key in (pygame.K_BACKSPACE, pygame.K_SPACE):
        visitor = Visitor(scene_file(SWINGING))
        visitor.wait(0.8)
        visitor.key(key)
        visitor.wait(1 / 60)
        visitor.press(visitor.pixel((0.3, -0.95)))
        assert not visitor.session.pointers.holding


def test_a_resting_press_catches_what_comes_by(scene_file):
    visitor = Visitor(scene_file(SWINGING))
    visitor.press(visitor.pixel((0, -1)))
    visitor.move(tuple(np.add(visitor.last, (1, 1))))
    visitor.wait(0.3)
    assert not held(visitor)
    x, y = (round(each) for each in visitor.last)
    assert visitor.look()[x - 30 : x + 30, y - 30 : y + 30].max() > 120, "a ring shows it waiting"
    visitor.wait(1)
    assert visitor.motion() == pytest.approx([0, -1, 0, 0], abs=0.02)
    visitor.lift()
    visitor.wait(0.1)
    assert not held(visitor)


def test_a_press_that_is_dragged_pans_and_catches_nothing(scene_file):
    visitor = Visitor(scene_file(SWINGING))
    visitor.press(visitor.pixel((0, -1)))
    visitor.move(tuple(np.add(visitor.last, (60, 0))))
    visitor.wait(1.5)
    assert not held(visitor)
    assert visitor.pixel((0, -1)) == pytest.approx(visitor.last)


def test_a_double_click_fits_even_where_a_weight_has_just_been(scene_file):
    visitor = Visitor(scene_file(SWINGING))
    pixel = late(visitor, 0.25)
    assert held(visitor)
    visitor.send(pygame.MOUSEBUTTONUP, pos=pixel, button=1, clicks=2)
    assert visitor.session.view.framing.view is None


def test_a_pivot_is_taken_though_a_weight_has_just_passed_it(scene_file):
    visitor = Visitor(scene_file(VIEW + "angle = [0, 150]\nangular_velocity = [0, 400]"))
    visitor.wait(0.3)
    visitor.press(visitor.pixel((0, 0)))
    assert [grip.is_pivot for grip in held(visitor)] == [True]


def test_a_slow_rod_is_taken_beside_a_weights_path(scene_file):
    visitor = Visitor(scene_file(VIEW + 'length = 1.4\n[[pendulum]]\nmodel = "chain"\nangle = 90'))
    visitor.wait(0.85)
    visitor.press(visitor.pixel((0, -0.9)))
    assert [grip.fraction for grip in held(visitor)] == pytest.approx([0.9 / 1.4])


def test_two_waiting_fingers_do_not_share_one_weight(scene_file):
    visitor = Visitor(scene_file(SWINGING))
    for finger, place in enumerate([(0.4, -0.92), (0, -1)]):
        visitor.finger(FINGERDOWN, finger, visitor.pixel(place))
    visitor.wait(1.5)
    assert len(held(visitor)) == 1


def test_a_pinch_catches_nothing(scene_file):
    visitor = Visitor(scene_file(SWINGING))
    x, y = visitor.pixel((0, -1))
    visitor.finger(FINGERDOWN, 0, (x, y))
    visitor.finger(FINGERDOWN, 1, (x - 200, y))
    visitor.finger(FINGERMOTION, 1, (x - 230, y))
    visitor.wait(1.5)
    assert not held(visitor)
