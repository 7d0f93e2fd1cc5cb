"""The stack of screens, and what every screen must keep to."""

import numpy as np
import pygame
import pytest

from app.input.bindings import Binding, KeyMap
from app.input.inputs import Press
from app.session.screen import Screen
from app.shell import events, player
from app.shell.keys import KEYS
from render.raster.canvas import new_surface
from tests.helpers import pixels_of


class Quiz(Screen):
    def __init__(self, session):
        self.presses = 0

    def handle(self, given):
        self.presses += isinstance(given, Press)
        return isinstance(given, Press)

    def update(self, elapsed, area):
        return area

    def draw(self, surface):
        surface.fill((1, 2, 3))


def test_one_line_gives_a_new_screen_its_key_its_input_and_its_way_out(teacher_in, monkeypatch):
    keys = KeyMap(*KEYS.bindings, Binding("quiz", (pygame.K_u,), opens=Quiz))
    for module in (events, player):
        monkeypatch.setattr(module, "KEYS", keys)
    teacher = teacher_in("double")
    for way_out in (pygame.K_u, pygame.K_ESCAPE, pygame.K_RIGHT):
        teacher.key(pygame.K_u)
        quiz, tick = teacher.player.screens["quiz"], teacher.simulation.tick
        teacher.press(teacher.pixel(teacher.motion()))
        teacher.wait(0.2)
        assert (teacher.simulation.tick, teacher.pendulum.hands) == (tick, {})
        assert teacher.look()[0, 0].tolist() == [1, 2, 3]
        teacher.lift()
        teacher.key(way_out)
        teacher.wait(0.2)
        assert not teacher.player.screens["quiz"]
        assert teacher.simulation.tick not in (0, tick)
    assert quiz.presses == 3


def test_escape_closes_one_thing_at_a_time_from_the_top(teacher_in):
    teacher = teacher_in("double")
    for key in (pygame.K_e, pygame.K_h, pygame.K_w, pygame.K_TAB):
        teacher.key(key)
    teacher.key(pygame.K_DELETE)
    assert not teacher.session.work
    for left in (["help", "build"], ["build"], []):
        teacher.key(pygame.K_ESCAPE)
        assert [n for n in ("gallery", "help", "build") if teacher.player.screens[n]] == left
    assert teacher.lab.is_shown
    teacher.key(pygame.K_ESCAPE)
    assert not teacher.lab.is_shown


@pytest.mark.parametrize("keys", ["", " ", "w", "wh", "meg"])
def test_drawing_changes_nothing(keys, teacher_in):
    """One window is drawn at every frame, and the other only at the end."""
    pictures = []
    for is_drawn in (True, False):
        teacher = teacher_in("double")
        teacher.lab.overlays.toggle("forces")
        for key in keys:
            teacher.key(ord(key))
        surface = new_surface(teacher.size)
        for _ in range(20):
            teacher.move(teacher.pixel(teacher.motion()))
            teacher.wait(1 / 60)
            if is_drawn:
                teacher.player.draw(surface)
        teacher.player.draw(surface)
        pictures.append((pixels_of(surface), teacher.player.screens.main.is_pointing))
    assert np.array_equal(pictures[0][0], pictures[1][0])
    assert pictures[0][1] == pictures[1][1]
