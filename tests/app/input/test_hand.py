"""The hand that keys and gamepads steer, in the ordinary window."""

import math

import numpy as np
import pygame
import pytest

from app.input.gesture import Gesture
from app.input.inputs import Press
from app.input.steering.guide import HAND
from app.session.screen import Screen
from app.system.languages import usable_languages
from assets.catalogue import languages
from render import text
from tests import gamepads as pad
from tests.gamepads import hold, release

HANGING = '[[pendulum]]\nmodel = "chain"\nlinks = 1\nangle = 0\n'


@pytest.fixture
def hanging(teacher_in, scene_file):
    return teacher_in(scene_file(HANGING))


def thrown(visitor):
    """The weight's velocity as the hand lets go."""
    while visitor.player.hand.throw:
        visitor.wait(1 / 60)
    visitor.wait(1 / 30)
    assert not visitor.pendulum.hands
    return visitor.motion()[2:]


def test_the_arrows_are_the_hands_only_while_it_is_up(teacher_in):
    visitor = teacher_in("double", "simple")
    session, hand = visitor.session, visitor.player.hand
    pad.push(visitor, 1, 0)  # a gamepad leaves the keys alone
    pad.push(visitor, 0, 0)
    visitor.key(pygame.K_RIGHT)
    assert (hand.is_up, session.playlist.index) == (True, 1)
    visitor.key(pygame.K_a)
    for key in (pygame.K_RIGHT, pygame.K_UP, pygame.K_RETURN, pygame.K_SPACE):
        visitor.key(key)
    assert (session.playlist.index, session.playback.speed) == (1, 1)
    assert (session.view.lab.is_shown, session.playback.paused) == (False, True)
    visitor.key(pygame.K_a)
    visitor.key(pygame.K_RIGHT)
    assert (hand.is_up, session.playlist.index) == (False, 0)


def test_a_tap_is_fine_a_held_key_is_quick_and_shift_is_finer(hanging):
    def travel(seconds, mod=0):
        before = hanging.player.hand.pixel[0]
        hold(hanging, pygame.K_LEFT, mod=mod)
        hanging.wait(seconds)
        release(hanging, pygame.K_LEFT)
        hanging.wait(0.3)
        return before - hanging.player.hand.pixel[0]

    hanging.key(pygame.K_a)
    assert 2 < travel(0.07) < 8
    assert 5 * travel(0.6, pygame.KMOD_LSHIFT) == pytest.approx(far := travel(0.6), rel=0.05)
    assert far > 250


@pytest.mark.parametrize("name", ["double", "triple", "rope", "cart", "spherical", "magnets"])
def test_a_press_from_afar_always_takes_a_weight(name, teacher_in):
    visitor = teacher_in(name)
    visitor.key(pygame.K_a)
    area = visitor.session.view.area
    for _ in range(4):
        pad.steer_to(visitor, (area.left + 0.3 * area.width, area.top + 5))
        hold(visitor, pygame.K_RETURN)
        visitor.wait(0.1)
        assert [hand.grip.is_mass for hand in visitor.pendulum.hands.values()] == [True]
        release(visitor, pygame.K_RETURN)
        visitor.key(pygame.K_z)
        thrown(visitor)


def test_the_hand_takes_the_pivot_when_it_is_near(hanging):
    pad.steer_to(hanging, np.add(hanging.pixel((0, 0)), (20, -15)))
    pad.button(hanging, pad.A, True)
    assert hanging.session.pointers.gestures[HAND].spot.grip.is_pivot


def test_one_arrow_carries_a_weight_up_its_arc_and_letting_go_on_the_move_throws(hanging):
    hanging.key(pygame.K_a)
    hold(hanging, pygame.K_RETURN)
    hold(hanging, pygame.K_RIGHT)
    hanging.wait(3)
    assert hanging.motion()[:2] == pytest.approx((1, 0), abs=0.1)
    assert math.dist(hanging.player.hand.pixel, hanging.pixel(hanging.motion())) < 60
    release(hanging, pygame.K_RIGHT)
    hold(hanging, pygame.K_DOWN)
    hanging.wait(0.35)
    release(hanging, pygame.K_RETURN)
    assert thrown(hanging)[1] < -1


@pytest.mark.parametrize(("arrow", "seconds", "least", "most"), [
    (None, 0, 4, 6), (pygame.K_RIGHT, 0.5, 6, 10), (pygame.K_LEFT, 0.15, 1.5, 4),
    (pygame.K_LEFT, 1, -10, -6),
])  # fmt: skip
def test_a_throw_goes_as_it_is_aimed(arrow, seconds, least, most, hanging):
    hanging.key(pygame.K_SPACE)
    hold(hanging, pygame.K_z)
    if arrow:
        hold(hanging, arrow)
        hanging.wait(seconds)
        release(hanging, arrow)
    hanging.look()
    release(hanging, pygame.K_z)
    velocity = thrown(hanging)
    assert least < math.copysign(math.hypot(*velocity), velocity[0]) < most
    assert not hanging.player.hand.has_keys


class _Anywhere(Screen, Gesture):
    """A screen that knows nothing of the hand. It notes how the finger moves."""

    def __init__(self, session):
        Gesture.__init__(self, (0, 0))
        self._session, self.path, self.last_step = session, [], None

    def handle(self, given):
        if isinstance(given, Press):
            self.pixel = given.pixel
            self._session.pointers.begin(self, given.who)
        return isinstance(given, Press)

    def update(self, elapsed, area):
        if not isinstance(area, pygame.Rect):
            self.path.append(self.pixel[0])
        return area

    def finish(self, elapsed, snapping):
        self.last_step = self.pixel[0] - self.path[-1] or self.path[-1] - self.path[-2]


def test_any_screen_gets_fine_steering_and_a_release_on_the_move(hanging):
    hanging.player.screens.push("game", screen := _Anywhere(hanging.session))
    pad.button(hanging, pad.A, True)
    steps = []
    for x in (0.15, -0.25, -0.5, -1):
        pad.push(hanging, x, 0)
        hanging.wait(0.3)
        steps.append(screen.path[-2] - screen.path[-1])
    assert steps[0] == 0 < steps[1] < 0.4 < steps[2] < 3 < 10 < steps[3]
    pad.button(hanging, pad.A, False)
    assert screen.last_step < -10
    pad.tap(hanging, pad.X)
    assert screen.last_step > 10


def test_a_gamepad_alone_uses_the_gallery_the_builder_and_the_lab(teacher_in):
    visitor = teacher_in(size=(800, 500))
    session, screens = visitor.session, visitor.player.screens
    visitor.session.is_ready = lambda scene: False  # no thumbnails
    pad.tap(visitor, pad.SELECT)
    gallery = screens["gallery"]
    pad.push(visitor, 0, 1)
    visitor.wait(0.6)
    assert gallery.scrolled > 100
    pad.push(visitor, 0, -1)
    visitor.wait(1.5)
    pad.steer_to(visitor, gallery.page.card(2, 0).center)
    pad.tap(visitor, pad.A)
    assert (screens["gallery"], session.live.scene.name) == (None, "simple")

    pad.tap(visitor, pad.LT)
    visitor.wait(1)
    pad.steer_to(visitor, np.add(screens["build"].knob_named("bud").centre, (25, 25)))
    pad.tap(visitor, pad.A)
    pad.tap(visitor, pad.X)
    assert (screens["build"], visitor.pendulum.model.links) == (None, 2)

    pad.tap(visitor, pad.RT)
    for key in ("tab.show", "card.energy"):
        visitor.wait(1 / 60)
        pad.steer_to(visitor, visitor.lab.dock.find(key).place.center)
        pad.tap(visitor, pad.A)
    assert "energy" in visitor.lab.arrangement.opened
    visitor.player.fullscreen = True
    for number in (pad.B, pad.B, pad.RB, pad.RB, pad.LB, pad.START):
        pad.tap(visitor, number)
    assert (visitor.lab.is_shown, visitor.player.fullscreen) == (False, True)
    assert (session.playlist.index, session.playback.paused) == (3, True)


def test_a_stuck_key_stops_steering_and_leaves_the_others_free(hanging):
    hanging.key(pygame.K_a)
    for _ in range(9):
        hold(hanging, pygame.K_LEFT)
        hanging.wait(1)
    hold(hanging, pygame.K_RIGHT)
    hanging.wait(0.6)
    assert hanging.player.hand.pixel[0] > 200


def test_a_drifting_stick_wakes_nothing_and_is_learnt(hanging):
    hand = hanging.player.hand
    pad.push(hanging, 0.3, 0)
    hanging.wait(8.5)
    assert not hand.is_up
    pad.push(hanging, -1, 0)
    hanging.wait(0.2)
    pad.push(hanging, 0.32, 0)
    hanging.wait(0.5)
    rested = hand.pixel
    hanging.wait(2)
    assert (hand.is_up, hand.pixel) == (True, rested)
    hanging.wait(18)
    assert not hand.is_up


@pytest.mark.parametrize("kind", [pygame.JOYDEVICEREMOVED, pygame.WINDOWFOCUSLOST])
def test_unplugging_or_losing_the_focus_lets_go_and_stops(kind, hanging):
    pad.button(hanging, pad.A, True)
    pad.push(hanging, 0.6, 0)
    hanging.wait(0.1)
    hanging.send(kind, instance_id=0)
    hanging.wait(0.3)
    stopped = hanging.player.hand.pixel
    hanging.wait(0.3)
    assert (hanging.pendulum.hands, hanging.player.hand.pixel) == ({}, stopped)


def test_sdls_own_virtual_gamepad_is_mapped_and_can_be_unplugged(hanging, monkeypatch):
    if not (sdl := pad.sdl_library()):
        pytest.skip("SDL's library cannot be found on this system")

    def pump(seconds=0.1):
        for event in pygame.event.get():
            hanging.events.handle(event)
        hanging.wait(seconds)

    monkeypatch.setenv("SDL_JOYSTICK_ALLOW_BACKGROUND_EVENTS", "1")
    pygame.event.clear()
    pygame.joystick.init()
    try:
        virtual = pad.VirtualPad(sdl)
        pump()
        assert not (hanging.player.hand.is_up)
        assert not (hanging.player.screens["build"])
        for x in (-0.6, -1, -0.5, 0):
            virtual.axis(pygame.CONTROLLER_AXIS_RIGHTX, x)
            pump(1 / 60)
        assert thrown(hanging)[0] < -4
        virtual.axis(pygame.CONTROLLER_AXIS_TRIGGERRIGHT, 1)
        virtual.button(pygame.CONTROLLER_BUTTON_START, True)  # number 6, unmapped, is the gallery
        pump()
        assert (hanging.session.playback.paused, hanging.lab.is_shown) == (True, True)
        before = hanging.player.hand.pixel
        virtual.button(pygame.CONTROLLER_BUTTON_DPAD_UP, True)
        virtual.button(pygame.CONTROLLER_BUTTON_A, True)
        pump()
        assert hanging.player.hand.is_pressing
        assert hanging.player.hand.pixel != before
        virtual.unplug()
        pump()
        assert not (hanging.player.hand.is_pressing)
        assert not (hanging.player.hand.stick.digital)
    finally:
        pygame._sdl2.controller.quit()
        pygame.joystick.quit()


@pytest.mark.parametrize("language", usable_languages(languages())[0])
def test_both_pages_of_help_fit_a_small_window_and_list_the_gamepad(language, hanging, monkeypatch):
    lines, write = {}, text.write
    monkeypatch.setattr(
        text,
        "write",
        lambda on, words, *rest, **k: lines.setdefault(words, write(on, words, *rest, **k)),
    )
    words, hanging.size = hanging.session.words, (800, 600)
    words.switch(language)
    hanging.wait(1 / 60)
    for key, last in ((pygame.K_h, words("help.more")), (pygame.K_PAGEDOWN, "Start")):
        lines.clear()
        hanging.key(key)
        hanging.wait(1 / 60)
        assert lines[last].bottom <= 600
