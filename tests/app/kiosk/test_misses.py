import pytest
from pygame import FINGERDOWN, FINGERMOTION


def test_a_miss_never_pans(public_at):
    public = public_at('scenes = ["simple"]')
    public.wait(1)
    before = public.pixel((0, 0))
    for fingers in ([0], [0, 1]):
        for kind, moved in ((FINGERDOWN, 0), (FINGERMOTION, 70)):
            for finger in fingers:
                public.finger(kind, finger, (20 + 50 * finger + moved, 250))
            public.wait(0.1)
        assert public.pixel((0, 0)) == pytest.approx(before, abs=1)


def test_a_finger_that_missed_catches_what_it_slides_onto(public_at):
    public = public_at('scenes = ["simple"]')
    public.finger(FINGERDOWN, 0, (20, 250))
    public.wait(0.3)
    assert not public.pendulum.hands
    public.finger(FINGERMOTION, 0, public.pixel(public.motion()))
    public.wait(0.1)
    assert public.pendulum.hands


def test_two_fingers_zoom(public_at):
    public = public_at('scenes = ["simple"]')
    framing = public.session.view.framing
    before = framing.camera.scale
    for kind, gap in ((FINGERDOWN, 50), (FINGERMOTION, 75)):
        for finger in (0, 1):
            public.finger(kind, finger, (30, 200 + finger * gap))
        public.wait(0.05)
    assert framing.camera.scale > 1.3 * before


def test_one_finger_orbits(public_at):
    public = public_at('scenes = ["spherical"]')
    framing = public.session.view.framing
    before = framing.camera.orbit.azimuth
    public.finger(FINGERDOWN, 0, (20, 250))
    public.finger(FINGERMOTION, 0, (120, 250))
    public.wait(0.05)
    assert abs(framing.camera.orbit.azimuth - before) > 10
