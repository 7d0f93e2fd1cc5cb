import numpy as np
import pygame
import pytest

from tests.helpers import Visitor

HANGING = '[view]\ncenter = [0, 0]\nheight = 5\n[[pendulum]]\nmodel = "chain"\n'


def arc(first, last, frames):
    return [(np.sin(angle), -np.cos(angle)) for angle in np.linspace(first, last, frames)]


def test_a_press_near_a_mass_takes_it_without_a_jump(scene_file):
    visitor = Visitor(scene_file(HANGING))
    x, y = visitor.pixel(visitor.motion())
    visitor.press((x + 22, y + 10))
    visitor.wait(0.5)
    assert visitor.pendulum.hands
    assert visitor.motion() == pytest.approx([0, -1, 0, 0], abs=1e-6)


def test_hovering_shows_a_cue(scene_file):
    visitor = Visitor(scene_file(HANGING), paused=True)
    plain = visitor.look()
    visitor.move(visitor.pixel((0, -0.4)))
    assert (visitor.look() != plain).any()
    assert visitor.player.screens.main.is_pointing


@pytest.mark.parametrize(("speed", "goes_over"), [(3, False), (9, True)])
@pytest.mark.parametrize("still_frames", [0, 1])
def test_a_fling_leaves_at_the_hands_speed(scene_file, speed, goes_over, still_frames):
    visitor = Visitor(scene_file(HANGING))
    visitor.press(visitor.pixel((0, -1)))
    visitor.drag(arc(0, -1, 30) + arc(-1, -1 + speed / 4, 16))
    visitor.wait(still_frames / 60)
    visitor.lift()
    assert np.hypot(*visitor.motion()[2:]) == pytest.approx(speed, rel=0.1)
    heights = []
    for _ in range(120):
        visitor.wait(1 / 60)
        heights.append(visitor.motion()[1])
    assert (max(heights) > 0.99) == goes_over


def test_a_rod_is_held_where_it_was_pressed(scene_file):
    visitor = Visitor(scene_file(HANGING.replace("chain", "rod") + 'points = "uniform"'))
    visitor.press(visitor.pixel((0, -0.4)))
    visitor.drag(0.4 * np.array(arc(0, np.pi / 2, 30)))
    visitor.wait(0.5)
    assert visitor.motion()[:2] == pytest.approx([1, 0], abs=0.02)


@pytest.mark.parametrize(
    "interruption",
    [
        lambda v: v.send(pygame.WINDOWFOCUSLOST),
        lambda v: v.send(pygame.MOUSEMOTION, pos=(5, 5), buttons=(0, 0, 0)),
        lambda v: v.send(pygame.MOUSEBUTTONUP, pos=(-300, 9000), button=1),
        lambda v: v.key(pygame.K_r),
        lambda v: v.key(pygame.K_RIGHT),
        lambda v: v.key(pygame.K_TAB),
        lambda v: v.key(pygame.K_SPACE),
    ],
)
def test_interruptions_end_a_grab(interruption):
    visitor = Visitor("double")
    visitor.press(visitor.pixel(visitor.motion()))
    visitor.wait(0.1)
    assert visitor.pendulum.hands
    interruption(visitor)
    visitor.wait(0.1)
    assert not visitor.pendulum.hands
    assert not visitor.session.pointers.gesture


def test_parted_copies_glide_into_the_hand():
    visitor = Visitor("rainbow")
    visitor.simulation.advance(6000)
    visitor.wait(0.1)
    visitor.session.live.hold_still()
    before = visitor.session.live.figures()[0].points
    visitor.press(visitor.pixel(before[30, -1]))
    assert visitor.session.live.figures()[0].points == pytest.approx(before)
    visitor.wait(0.6)
    tips = visitor.session.live.figures()[0].points[:, -1]
    assert np.abs(tips - before[30, -1]).max() < 0.06 < 1 < np.ptp(before[:, -1], axis=0).max()


def test_dragging_while_paused_sets_the_start_and_shift_snaps_it(scene_file):
    visitor = Visitor(scene_file(HANGING + "angular_velocity = 1"))
    visitor.wait(0.1)
    visitor.key(pygame.K_SPACE)
    visitor.press(visitor.pixel(visitor.motion()))
    visitor.drag(arc(0, np.radians(43), 5))
    assert np.degrees(visitor.pendulum.states[0]) == pytest.approx([43, 0])
    visitor.key(pygame.K_LSHIFT, mod=pygame.KMOD_LSHIFT)
    visitor.lift()
    assert visitor.simulation.time == 0
    visitor.key(pygame.K_SPACE)
    visitor.wait(0.4)
    visitor.key(pygame.K_BACKSPACE)
    assert np.degrees(visitor.pendulum.states[0]) == pytest.approx([45, 0])


@pytest.mark.parametrize(("button", "start"), [(3, (0, -1)), (1, (0.31, -1))])
def test_an_arrow_sets_the_starting_velocity(scene_file, button, start):
    visitor = Visitor(scene_file(HANGING), paused=True)
    visitor.press(visitor.pixel(start), button)
    visitor.drag([(-0.6, -1)])
    gentle = visitor.motion()[2]
    visitor.drag([(-1.2, -1)])
    visitor.lift(button)
    assert visitor.motion()[2] < 2 * gentle < 0
    assert visitor.motion()[:2] == pytest.approx([0, -1])


def test_the_scene_sets_the_view_and_the_user_can_zoom_pan_and_fit(scene_file):
    visitor = Visitor(scene_file(HANGING))
    assert visitor.pixel((0, 2.5)) == pytest.approx((480, 0))
    visitor.move(visitor.pixel((2, 1)))
    visitor.send(pygame.MOUSEWHEEL, precise_y=3)
    visitor.wait(1)
    assert visitor.session.view.framing.camera.scale > 1.5 * 108
    assert visitor.pixel((2, 1)) == pytest.approx(visitor.last)
    visitor.press(visitor.last)
    visitor.move((900, 20))
    visitor.lift()
    visitor.wait(1)
    assert visitor.pixel((2, 1)) == pytest.approx((900, 20))
    visitor.key(pygame.K_f)
    visitor.wait(1)
    assert visitor.pixel((0, 0))[0] == pytest.approx(480, abs=1)


def test_the_camera_widens_for_a_throw_over_the_top():
    visitor = Visitor("simple")
    assert visitor.pixel((0, 1))[1] < 0
    visitor.session.live.place(0, np.array([0.0, 7.0]))
    visitor.wait(1)
    assert visitor.pixel((0, 1))[1] > 0


@pytest.mark.parametrize("paused", [False, True])
def test_a_still_pointer_at_the_edge_holds_its_mass_still(paused):
    visitor = Visitor("resonance", paused=paused)
    visitor.press(visitor.pixel(visitor.motion()))
    visitor.move((480, 538))
    visitor.wait(0.5)
    held = visitor.motion()[:2]
    visitor.wait(2)
    assert visitor.motion()[:2] == pytest.approx(held, abs=1e-3)


@pytest.mark.parametrize("paused", [False, True])
def test_the_copy_that_is_taken_stays_in_the_hand(scene_file, paused):
    visitor = Visitor(scene_file(HANGING + "copies = 3\nnudge = 20\nangle = 10"), paused=paused)
    visitor.press(visitor.pixel(arc(np.radians(50), 0, 1)[0]))
    visitor.drag(arc(np.radians(50), np.radians(60), 10))
    visitor.wait(0.5)
    assert np.degrees(visitor.pendulum.states[:, 0]) == pytest.approx([20, 40, 60], abs=0.5)


def test_a_missed_throw_cannot_lose_the_pendulum():
    visitor = Visitor("double")
    visitor.press((20, 500))
    visitor.move((5000, -3000))
    visitor.lift()
    assert pygame.Rect(0, 0, 960, 540).collidepoint(visitor.pixel((-1.5, -1.5)))
    assert "fits the view" in visitor.session.hud.notice


def test_posing_one_racer_returns_the_others_to_their_marks():
    visitor = Visitor("rod-race")
    visitor.wait(0.9)
    visitor.session.live.place(0, np.array([1.0, 0]))
    assert [p.states[0].tolist() for p in visitor.simulation.pendulums[1:]] == [[np.pi / 2, 0]] * 2
