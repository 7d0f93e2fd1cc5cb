"""In an exhibit, nobody can leave the scene out of sight."""

import math

import numpy as np
import pygame
import pytest

FIXED = '[view]\nheight = 9\ncenter = [1, 0]\n[[pendulum]]\nmodel = "chain"\nangle = 40\n'


def camera_of(public):
    camera = public.session.view.framing.camera
    return camera.x, camera.y, camera.scale


@pytest.mark.parametrize("name", ["double", "scene.toml"])
def test_a_pinch_lasts_while_the_fingers_stay_and_then_springs_back(public_at, scene_file, name):
    scene_file(FIXED)
    public = public_at(f'scenes = ["{name}"]')
    home, ends = camera_of(public), [(460, 330), (630, 480)]
    for kind, pixels in (
        (pygame.FINGERDOWN, [(560, 400), (600, 440)]),
        (pygame.FINGERMOTION, ends),
    ):
        for finger, pixel in enumerate(pixels):
            public.finger(kind, finger, pixel)
        public.wait(0.1)
    public.wait(3)
    assert camera_of(public)[2] > 2 * home[2]
    for finger, pixel in enumerate(ends):
        public.finger(pygame.FINGERUP, finger, pixel)
    public.wait(0.5)
    assert camera_of(public)[2] > 2 * home[2]
    public.wait(2)
    assert camera_of(public) == pytest.approx(home, abs=1)


def test_the_map_keeps_its_own_zoom(public_at):
    public = public_at('scenes = ["chaos-map"]', size=(480, 300))
    chart = public.session.view.map
    whole = chart.patch
    public.kiosk.tour = None
    public.move(chart.panel.plot.center)
    public.send(pygame.MOUSEWHEEL, precise_y=4)
    public.wait(4, step=0.1)
    assert chart.patch != whole


@pytest.mark.parametrize("name", ["bungee", "double-spring", "spring"])
def test_after_a_wild_shake_the_weights_are_in_view_and_finger_sized(public_at, name):
    public = public_at(f'scenes = ["{name}"]')
    x, y = public.pixel((0, 0))
    public.finger(pygame.FINGERDOWN, 1, (x, y))
    for frame in range(300):
        public.finger(
            pygame.FINGERMOTION,
            1,
            (x + 150 * math.sin(0.3 * frame), y + 50 * math.sin(0.2 * frame)),
        )
        public.wait(1 / 60)
        assert np.all(np.abs(np.divide(public.pixel(public.motion()), public.size) - 0.5) < 0.55)
    public.finger(pygame.FINGERUP, 1, (x, y))
    public.wait(0.5)
    view = public.session.view
    for _ in range(100):
        public.wait(0.05)
        figures, sizes = view.live.figures_and_sizes(view.framing.camera, 600)
        assert sizes[0].bobs.max() > 0.018 * 600
        pixels = view.framing.camera.to_pixels(figures[0].points)
        assert np.all((pixels > 0) & (pixels < view.area.size))
