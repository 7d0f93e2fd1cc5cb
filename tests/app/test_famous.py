"""The hands-on parts of the driven and magnetic scenes."""

import numpy as np
import pygame
import pytest

from app.cli.main import main
from app.input.actions import Action


def test_the_switch_drops_kapitzas_pendulum_and_a_hand_stands_it_up_again(teacher_in):
    visitor = teacher_in("kapitza")
    visitor.wait(3)
    visitor.look()
    visitor.press(visitor.player.screens["scene"].buttons.places[Action.DRIVE].center)
    visitor.lift()
    visitor.skip(30)
    assert visitor.motion()[1] < -0.59
    visitor.key(pygame.K_k)
    visitor.wait(3)
    visitor.press(visitor.pixel(visitor.motion()))
    visitor.drag([(0.6 * np.sin(a), -0.6 * np.cos(a)) for a in [*np.linspace(0, 3, 60), *[3] * 20]])
    visitor.lift()
    visitor.skip(30)
    assert visitor.motion()[1] > 0.55


def test_pendulums_that_share_a_pivot_are_shaken_together(teacher_in):
    visitor = teacher_in("rod-race")
    visitor.press(visitor.pixel((0, 0)))
    visitor.drag([(0.3, 0.1)] * 40)
    for pendulum in visitor.simulation.pendulums:
        assert pendulum.shift()[:2] == pytest.approx((0.3, 0.1), abs=0.01)


def test_a_rod_of_a_row_is_held_where_it_was_pressed(teacher_in):
    visitor = teacher_in("beats")
    visitor.press(visitor.pixel((0.55, -0.5)))
    visitor.drag([(0.55 + 0.5 * np.sin(0.5), -0.5 * np.cos(0.5))] * 40)
    assert visitor.pendulum.model.angles(visitor.pendulum.states[0])[1] == pytest.approx(
        0.5, abs=0.03
    )


def test_dragging_a_magnet_moves_its_basin(teacher_in):
    visitor = teacher_in("magnets", size=(640, 360))
    visitor.press(visitor.pixel((0, 0.2)))
    visitor.drag([(0.02 * frame, 0.2 + 0.005 * frame) for frame in range(21)])
    visitor.lift()
    visitor.wait(0.3)
    assert visitor.pendulum.model.magnets[0] == pytest.approx((0.4, 0.3), abs=0.01)
    assert visitor.pendulum.energy_error().max() < 1e-9
    job = visitor.session.view.map.job
    assert job.wait(100)
    assert job.map.model is visitor.pendulum.model
    visitor.look()


def test_the_map_command_numbers_the_basins(tmp_path):
    assert main(["map", "magnets", "--size", "12x12", "-o", str(tmp_path / "a.npy")]) == 0
    numbers = np.load(tmp_path / "a.npy")
    assert (numbers[4, 6], numbers[6, 4], numbers[6, 7]) == (1, 2, 3)
