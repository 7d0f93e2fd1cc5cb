import numpy as np
import pygame
import pytest
from pygame import FINGERDOWN, FINGERMOTION, FINGERUP

ROW = '[[pendulum]]\nmodel = "coupled"\nlinks = 12\nspacing = 0.6\n'


def test_ten_fingers_hold_ten_masses_and_an_eleventh_waits(teacher_in, scene_file):
    visitor = teacher_in(scene_file(ROW))
    places = visitor.pendulum.motion(0)[1:, :2]
    angles = np.linspace(-0.4, 0.4, 11)
    for finger, angle in enumerate(angles):
        visitor.finger(FINGERDOWN, finger, visitor.pixel(places[finger]))
        goal = places[finger] + [np.sin(angle), 1 - np.cos(angle)]
        visitor.finger(FINGERMOTION, finger, visitor.pixel(goal))
    visitor.wait(1)
    assert len(visitor.pendulum.hands) == 10
    held = visitor.pendulum.model.angles(visitor.pendulum.states[0])
    assert held[:10] == pytest.approx(angles[:10], abs=0.01)
    visitor.look()
    visitor.finger(FINGERUP, 3, visitor.pixel(places[3]))
    visitor.wait(0.1)
    assert {hand.grip.outer for hand in visitor.pendulum.hands.values()} == {*range(1, 11)} - {4}
    visitor.wait(30)
    assert not visitor.pendulum.hands, "fingers that never lift are let go"


@pytest.mark.parametrize("mouse_first", [False, True])
@pytest.mark.parametrize("flagged", [False, True])
def test_a_touch_and_its_mouse_event_are_one_press(mouse_first, flagged, teacher_in):
    teacher = teacher_in("double")
    teacher.key(pygame.K_l)
    pixel = teacher.place_of("card.energy").center
    before = list(teacher.lab.arrangement.opened)
    for finger, mouse in ((FINGERDOWN, pygame.MOUSEBUTTONDOWN), (FINGERUP, pygame.MOUSEBUTTONUP)):
        for is_mouse in (mouse_first, not mouse_first):
            if is_mouse:
                teacher.send(mouse, pos=pixel, button=1, touch=flagged)
            else:
                teacher.finger(finger, 1, pixel)
                teacher.finger(finger, 1, pixel)  # some drivers repeat it
    assert teacher.lab.arrangement.opened == [*before, "energy"]
    assert not teacher.session.pointers.gestures


def test_a_pinch_keeps_what_is_under_both_fingers(teacher_in):
    visitor = teacher_in("simple")
    framing = visitor.session.view.framing
    starts, ends = np.array([[100, 400], [200, 450]]), np.array([[150, 350], [350, 450]])
    under = [framing.camera.to_metres(pixel) for pixel in starts]
    for kind, pixels in ((FINGERDOWN, starts), (FINGERMOTION, ends)):
        for finger, pixel in enumerate(pixels):
            visitor.finger(kind, finger, pixel)
        visitor.wait(0.2)
    assert framing.camera.to_pixels(np.array(under)) == pytest.approx(ends, abs=1)


def test_a_pinch_zooms_the_map_and_releases_nothing(teacher_in):
    visitor = teacher_in("chaos-map")
    view = visitor.session.view.map
    x, y = view.panel.plot.center
    for kind, gap in ((FINGERDOWN, 30), (FINGERMOTION, 90), (FINGERUP, 90)):
        for finger in (-1, 1):
            visitor.finger(kind, finger, (x + finger * gap, y))
        visitor.wait(0.1)
    assert view.patch.span == pytest.approx(2 * np.pi / 3, rel=1e-6)
    assert visitor.simulation.start_tick == 0


def test_rewinding_with_another_finger_leaves_no_hand_behind(teacher_in):
    teacher = teacher_in("double")
    teacher.wait(1)
    teacher.finger(FINGERDOWN, 1, teacher.pixel(teacher.motion()))
    teacher.wait(0.5)
    teacher.session.playback.seek(teacher.session.live, 30)
    teacher.wait(0.1)
    teacher.key(pygame.K_SPACE)
    teacher.wait(3)
    assert not teacher.pendulum.hands
