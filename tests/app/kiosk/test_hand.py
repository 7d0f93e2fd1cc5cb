"""The steered hand in an exhibit, beside the buttons that it already has."""

import pygame
import pytest

from app.input.steering.guide import HAND
from tests import gamepads as pad
from tests.gamepads import hold, release

SCENES = 'scenes = ["double", "simple", "triple", "rope"]\nlanguages = ["en", "fr"]\n'


def lean(public, x, y, seconds=0.4):
    pad.push(public, x, y)
    public.wait(seconds)
    pad.push(public, 0, 0)
    public.wait(0.4)


def test_the_stick_changes_scene_until_it_is_pushed_straight_up(public_at):
    public = public_at(SCENES)
    hand, playlist = public.player.hand, public.session.playlist
    pad.push(public, 0, -1)  # on its way to the right
    public.wait(0.1)
    lean(public, 1, -1)
    assert (hand.is_up, playlist.index) == (False, 1)
    lean(public, 0, -1)
    before = hand.pixel[0]
    lean(public, -1, 0)
    assert (hand.is_up, playlist.index) == (True, 1)
    assert hand.pixel[0] < before - 200
    public.wait(21, step=0.1)
    lean(public, 1, 0)
    assert (hand.is_up, playlist.index) == (False, 2)


def test_a_stick_and_one_button_take_a_weight_and_press_the_bar(public_at):
    public = public_at(SCENES)
    lean(public, 0, 1, 0.25)
    pad.steer_to(public, (200, 300))
    pad.button(public, 0, True)
    public.wait(0.5)
    assert (list(public.session.pointers.gestures), public.kiosk.demo_hand.is_busy) == (
        [HAND],
        False,
    )
    pad.button(public, 0, False)
    assert not public.session.pointers.gestures
    for control in ("more", "build"):
        without, (x, y) = public.look(), public.kiosk.view.bar.cells[control].center
        pad.steer_to(public, public.place_of(control))
        assert (public.look() != without)[x, y:].any()
        pad.tap(public, 0)
    assert public.player.screens["build"]


def test_the_other_buttons_keep_their_commands_while_the_hand_is_up(public_at):
    public = public_at(SCENES)
    public.key(pygame.K_a)
    public.wait(0.4)
    for number in (2, 3, 5):
        pad.tap(public, number)
    kiosk = public.kiosk
    assert (kiosk.words.language, kiosk.view.explains, public.session.playlist.index) == (
        "fr",
        1,
        1,
    )
    hold(public, pygame.K_SPACE)
    hold(public, pygame.K_LEFT)
    public.wait(1)
    assert (public.player.hand.throw.aim.real < -0.9, public.session.playlist.index) == (True, 1)
    release(public, pygame.K_SPACE)
    public.wait(1)
    assert not public.session.pointers.gestures
    public.key(pygame.K_a)
    assert not public.player.hand.is_up


def test_spare_buttons_act_as_in_the_window_unless_the_exhibit_names_them(public_at):
    public = public_at(f'{SCENES}staff_keys = ["button 8", "a"]\n[buttons]\nscenes = ["f1"]')
    pad.tap(public, pad.LT)
    public.key(pygame.K_F1)
    public.wait(0.4)
    assert (public.player.screens["build"], public.player.hand.is_up) == (None, True)
    assert public.player.screens["gallery"]
    pad.tap(public, pad.SELECT)
    pad.tap(public, pad.START)
    assert (public.player.screens["gallery"], public.session.playback.paused) == (None, True)


def test_an_exhibit_can_do_without_the_hand(public_at):
    public = public_at(f"{SCENES}[buttons]\nhand = []")
    for key in (pygame.K_a, pygame.K_z):
        public.key(key)
    assert not public.player.hand.throw
    lean(public, 0, -1)
    lean(public, 1, 0)
    assert (public.player.hand.is_up, public.session.playlist.index) == (False, 1)


@pytest.mark.parametrize(("wobble", "resets"), [(0.03, 1), (0.2, 0)])
def test_gentle_steering_is_a_visitor_but_a_stuck_stick_is_not(wobble, resets, public_at):
    public = public_at(f"{SCENES}idle_seconds = 3")
    for step in range(50):
        pad.push(public, wobble * (-1) ** step, -1)
        public.wait(0.1, step=0.1)
    assert (public.kiosk.resets, public.player.hand.is_up) == (resets, not resets)
