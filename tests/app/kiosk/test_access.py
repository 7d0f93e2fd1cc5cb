"""Low reach, large text and high contrast, as a visitor chooses them."""

import itertools

import numpy as np
import pygame
import pytest

from app.input.actions import Action
from app.input.steering.guide import HAND
from app.kiosk.aids import AIDS
from tests import gamepads as pad

EXHIBIT = """scenes = ["double", "stars", "build", "kapitza"]
languages = ["en", "fr", "de"]
instruments = ["parameters"]
"""
WIDE, TALL = (640, 360), (360, 640)


def in_window(public, pixel):
    return np.add(pixel, public.kiosk.view.scene_area.topleft)


def effect_of_presses(public, rows):
    """What is different after the mouse and a finger have pressed all along those rows."""
    kiosk, session, reached = public.kiosk, public.session, []

    def state():
        return (kiosk.view.menu, kiosk.view.explains, kiosk.access.on, session.scenes_begun)

    before, handle = state(), public.player.handle
    public.player.handle = lambda given: reached.append(given) or handle(given)
    for x, y in itertools.product(range(4, public.size[0], 32), rows):
        kiosk._since_command = 9  # or only the first press would count
        for kind in (pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP):
            kiosk.handle(pygame.Event(kind, pos=(x, y), button=1))
        place = {"x": (x + 0.5) / public.size[0], "y": (y + 0.5) / public.size[1]}
        for kind in (pygame.FINGERDOWN, pygame.FINGERUP):
            kiosk.handle(pygame.Event(kind, touch_id=1, finger_id=1, **place))
        public.player.seconds += 9  # or they would be taken for echoes of each other
        if reached or state() != before:
            break
    del public.player.handle
    return reached or state() != before


@pytest.mark.parametrize(("size", "line"), [(WIDE, 144), (TALL, 320)])
def test_in_low_reach_nothing_above_the_line_answers_a_press(size, line, public_at):
    public = public_at(EXHIBIT, size=size)
    above = [*range(2, line, 32), line - 1]
    assert effect_of_presses(public, above)
    public.tap("low_reach")
    steps = ["large_text", "languages", "more", "lab", "about", "scenes", "back", *["next"] * 3]
    for control in steps:
        public.tap(control)
        assert not effect_of_presses(public, above), control
        view = public.kiosk.view
        assert min(each.top for each in [view.scene_area, *view.bar.cells.values()]) >= line
    assert public.session.live.scene.name == "kapitza"
    assert effect_of_presses(public, [line + 1])


@pytest.mark.parametrize("size", [WIDE, TALL])
def test_the_way_to_the_aids_is_low_already(size, public_at):
    public = public_at(EXHIBIT, size=size)
    assert public.kiosk.view.bar.cells["access"].top > 0.8 * size[1]
    public.tap("access")
    assert min(public.kiosk.view.bar.cells[aid].top for aid in AIDS) > 0.5 * size[1]


@pytest.mark.parametrize("pointer", ["mouse", "dense mouse", "finger", "stick"])
def test_in_low_reach_a_press_lands_on_the_weight_that_is_drawn_there(pointer, public_at):
    public = public_at('scenes = ["double"]', size=(800, 480))
    public.tap("low_reach")
    public.tap("access")
    public.look()
    public.wait(1)
    public.player.act(Action.PAUSE)
    (x, y), kiosk = in_window(public, tip := public.pixel(public.motion())), public.kiosk
    red, _, blue = public.look()[round(x), round(y)]
    assert red > 150 > blue
    if pointer == "finger":
        kiosk.handle(pygame.Event(pygame.FINGERDOWN, touch_id=1, finger_id=1, x=x / 800, y=y / 480))
    elif pointer == "stick":
        public.key(pygame.K_a)
        pad.steer_to(public, tip)
        assert (public.look()[round(x) + 8, round(y) + 30] > 180).all()  # the hand's own white
        pad.button(public, 0, True)
    else:
        density = 2 if pointer == "dense mouse" else 1
        press = pygame.Event(pygame.MOUSEBUTTONDOWN, pos=(x / density, y / density), button=1)
        kiosk.handle(press, density)
    (gesture,) = public.session.pointers.holding
    assert gesture.pixel == pytest.approx(tip, abs=1)


@pytest.mark.parametrize(("size", "line"), [(WIDE, 144), (TALL, 320)])
def test_the_steered_hand_stays_low_and_can_switch_low_reach_off(size, line, public_at):
    public = public_at(EXHIBIT, size=size)
    public.tap("low_reach")
    public.key(pygame.K_a)
    pad.push(public, -1, -1)
    public.wait(3, 1 / 20)
    assert in_window(public, public.player.hand.pixel) == pytest.approx((0, line))
    pad.steer_to(public, public.place_of("low_reach"))
    pad.tap(public, 0)
    assert (public.kiosk.access.chosen, public.session.pointers.gestures.get(HAND)) == (set(), None)


def test_aids_combine_keep_the_visitors_work_and_end_at_the_reset(public_at):
    public = public_at('scenes = ["double"]\nidle_seconds = 5\ntheme = "light"', size=WIDE)
    kiosk, stage, type_size = public.kiosk, public.kiosk.view.scene_area, []
    public.session.view.lab.settings.set("gravity", 3.0)
    simulation = public.simulation
    for aid in AIDS:
        public.tap(aid)
        public.look()
        type_size.append(public.session.view.lab.dock.style.size)
    public.wait(0.5)
    assert kiosk.access.chosen == {"low_reach", "large_text", "high_contrast"}
    assert (public.simulation, public.pendulum.model.gravity) == (simulation, 3)
    assert np.median(public.look()) == 0
    assert type_size[0] < type_size[1] == type_size[2]
    public.wait(5, 0.5)
    public.look()
    public.wait(1.5, 0.05)
    assert (kiosk.access.chosen, kiosk.view.scene_area, kiosk.view.menu) == (set(), stage, "")
    assert np.median(public.look()) > 200


def test_the_files_aids_are_what_a_reset_returns_to_and_are_nobodys_choice(public_at):
    public = public_at(
        'scenes = ["double"]\ntheme = "light"\nhigh_contrast = true\n'
        '[buttons]\nhigh_contrast = ["f1"]\nlarge_text = ["f2"]',
        size=WIDE,
    )
    for key in (pygame.K_F1, pygame.K_F2):
        public.key(key)
        public.wait(0.4)
    assert (public.session.theme.name, public.kiosk.access.chosen) == ("light", {"large_text"})
    public.kiosk.reset()
    assert (public.session.theme.name, public.kiosk.access.chosen) == ("contrast", set())
