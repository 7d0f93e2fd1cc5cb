"""Looking at, and handling, a scene in three dimensions."""

import math
import random
from pathlib import Path

import numpy as np
import pygame
import pytest

from app.kiosk.touring.demo_hand import DemoHand
from render.raster.canvas import Canvas, new_surface
from render.theme import Theme
from render.world.camera import Camera
from render.world.orbit import Orbit
from render.world.trail import Trail
from scenes import library
from scenes.format.document import document_of
from scenes.saving import file_of
from sim.arrays import places, velocities
from tests.helpers import pixels_of

HANGING = '[[pendulum]]\nmodel = "spherical"\n'
DOUBLE = HANGING + "length = [0.6, 0.4]\n"
FLAT_BESIDE = '[[pendulum]]\nmodel = "chain"\npivot = [2, 0]\n' + HANGING
EMPTY = (60, 400)


@pytest.fixture
def opened(teacher_in, scene_file):
    def open_scene(text, **options):
        teacher = teacher_in(scene_file(text), **options)
        teacher.wait(1 / 60)
        return teacher

    return open_scene


def camera_of(teacher):
    return teacher.session.view.framing.camera


def slide(teacher, start, end, frames):
    for pixel in np.linspace(start, end, frames + 1)[1:]:
        teacher.move(tuple(pixel))
        teacher.wait(1 / 60)


def drag(teacher, start, way, button=1):
    teacher.press(tuple(start), button)
    slide(teacher, start, np.add(start, way), 10)
    teacher.lift(button)
    teacher.wait(1 / 60)


@pytest.mark.parametrize("text", [HANGING, DOUBLE, FLAT_BESIDE], ids=["one", "two", "flat"])
@pytest.mark.parametrize("paused", [False, True], ids=["held", "posed"])
@pytest.mark.parametrize("view", ["", "[view]\nazimuth = -140\nelevation = 60\n"], ids=["", "high"])
def test_a_weight_follows_the_pointer(opened, text, paused, view):
    teacher = opened(view + text, paused=paused)
    start = teacher.pixel(teacher.motion())
    teacher.press(start)
    goals = [(2.6, -0.8)] if text is FLAT_BESIDE else [(0.6, -0.8, 0), (-0.36, -0.8, -0.48)]
    for goal in goals:
        slide(teacher, start, start := teacher.pixel(goal), 20)
        teacher.wait(0.8)
        assert teacher.pixel(teacher.motion()) == pytest.approx(start, abs=4)
    assert teacher.pendulum.energy_error().max() < 1e-7


def test_drawing_a_weight_up_and_flicking_it_sideways_sends_it_round(opened):
    teacher = opened(HANGING)
    start, scale = np.array(teacher.pixel(teacher.motion())), camera_of(teacher).scale
    lifted = start - (0, 0.45 * scale)
    teacher.press(tuple(start))
    slide(teacher, start, lifted, 30)
    slide(teacher, lifted, lifted + np.array([0.2 * scale, 0]), 8)
    teacher.lift()
    heading = camera_of(teacher).apparent(places(teacher.motion()), velocities(teacher.motion()))
    assert heading == pytest.approx([1.5, 0], abs=0.35)
    radii = []
    for _ in range(120):
        teacher.wait(1 / 60)
        radii.append(math.hypot(*teacher.motion()[[0, 2]]))
    assert min(radii) > 0.7 * max(radii) > 0.3


def test_the_velocity_ring_stays_under_the_pointer(opened):
    teacher = opened(HANGING + "angle = 20\nazimuth = -70", paused=True)
    ring, handling = teacher.session.view.handling.arrow.ring, teacher.session.view.handling
    drag(teacher, ring, (70, -40))
    assert handling.arrow.ring == pytest.approx(ring + np.array([70, -40]), abs=2)
    assert teacher.motion()[5] != 0


def test_empty_space_orbits_and_a_fit_undoes_it(opened):
    teacher = opened("[view]\nazimuth = 0\nelevation = 10\n" + HANGING)
    first, ends = camera_of(teacher), np.array([[0, -1, -0.5], [0, -1, 0.5]])
    before = np.diff(first.to_pixels(ends), axis=0)
    drag(teacher, EMPTY, (90, 50))
    assert (np.diff(camera_of(teacher).to_pixels(ends), axis=0) > before + 20).all()
    drag(teacher, EMPTY, (0, -390))
    assert camera_of(teacher).orbit.elevation == 0
    teacher.key(pygame.K_f)
    teacher.wait(2)
    assert camera_of(teacher) == first


def test_the_right_button_and_two_fingers_pan_without_orbiting(opened):
    teacher = opened(HANGING)
    first = camera_of(teacher)
    drag(teacher, EMPTY, (40, -20), button=3)
    assert (camera_of(teacher).x, camera_of(teacher).y) == pytest.approx(
        (first.x + 40, first.y - 20)
    )
    teacher.wait(1)
    for kind, gap in ((pygame.FINGERDOWN, 40), (pygame.FINGERMOTION, 80), (pygame.FINGERUP, 80)):
        for finger in (-1, 1):
            teacher.finger(kind, finger + 2, (850, 300 + finger * gap))
        teacher.wait(1 / 60)
    assert camera_of(teacher).scale == pytest.approx(2 * first.scale, rel=0.01)
    assert camera_of(teacher).orbit == first.orbit

    for kind, x in ((pygame.FINGERDOWN, 800), (pygame.FINGERMOTION, 900), (pygame.FINGERUP, 900)):
        teacher.finger(kind, 5, (x, 200))
        teacher.wait(1 / 60)
    assert camera_of(teacher).orbit.azimuth < first.orbit.azimuth - 20


def test_a_saved_moment_keeps_the_orbit_and_goes_on_framing_the_motion(opened):
    teacher = opened(DOUBLE + "angle = 70\nazimuth_rate = 100")
    drag(teacher, EMPTY, (-120, -390))
    saved = library.scene_of(
        document_of(Path("saved.toml"), file_of(teacher.session.view.moment()))
    )
    assert saved.view.azimuth == camera_of(teacher).orbit.azimuth
    assert (saved.view.elevation, saved.view.height) == (0, None)
    (model,) = saved.models
    assert model.motion(model.start())[-1] == pytest.approx(teacher.motion(), abs=1e-9)


@pytest.mark.parametrize(("azimuth", "channel"), [(0, 0), (180, 2)], ids=["front", "back"])
@pytest.mark.parametrize("red_is_first", [True, False])
def test_the_nearer_weight_hides_the_farther(opened, azimuth, channel, red_is_first):
    red, blue = (f'{HANGING}color = "{color}"\n' for color in ("#ff0000", "#0000ff"))
    view = f"gravity = 0\n[view]\nazimuth = {azimuth}\nelevation = 0\n"
    teacher = opened(view + (red + blue if red_is_first else blue + red))
    orbit = camera_of(teacher).orbit
    # Both lie on the line of sight through the pivot.
    for index, side in enumerate((1, -1) if red_is_first else (-1, 1)):
        towards = (1 if azimuth == 0 else -1) * orbit.eye / np.linalg.norm(orbit.eye)
        teacher.session.live.place(index, np.append(side * towards, np.zeros(3)))
    x, y = map(round, teacher.pixel((0, 0, 0)))
    color = teacher.look()[x, y]
    assert color[channel] > color[2 - channel] + 80


@pytest.mark.parametrize(("depth", "is_hidden"), [(0.6, False), (-0.6, True)])
def test_a_trail_and_a_rod_pass_before_or_behind_a_ball(depth, is_hidden):
    theme, camera = Theme.load("dark"), Camera(100, 100, 100, Orbit((0, 0, 0), 5, 0, 0))
    canvas, surface, trail = Canvas(), new_surface((200, 200)), Trail(100, 1, axes=3)
    path = np.linspace((-1, 0.15, depth), (1, 0.15, depth), 50)[:, None]
    trail.path.extend(50, path)
    trail.draw(canvas, camera, theme, 50, path[-1], np.array([[0, 1.0, 0]]), 4.0)
    # The rod's own middle is on the other side of the ball.
    rod = camera.project(np.array([[-0.3, -0.15, 1.5 * depth], [3, -0.15, -4 * depth]]))
    canvas.strokes(rod[0], rod[1], 5, np.array([0, 0, 1.0]))
    canvas.balls(camera.project(np.zeros(3)), 40, np.array([1.0, 0, 0]))
    canvas.finish(surface, theme)
    column = pixels_of(surface)[100, 70:130]
    assert set(column.argmax(axis=1)) == ({0} if is_hidden else {0, 1, 2})


def test_a_shadow_lies_straight_below_its_weight(opened):
    teacher = opened(HANGING + "angle = 40\nazimuth = 150", theme="light", paused=True)
    x, _, z = places(teacher.motion())
    level, picture = teacher.session.live.space.floor.centre[1], teacher.look()
    below, opposite = (
        picture[tuple(map(round, teacher.pixel((side * x, level, side * z))))] for side in (1, -1)
    )
    assert (below < opposite - 30).all()


@pytest.mark.parametrize("paused", [False, True], ids=["held", "posed"])
def test_a_point_given_by_formulas_follows_the_pointer(teacher_in, paused):
    teacher = teacher_in("foucault", paused=paused)
    teacher.wait(1 / 60)
    teacher.press(start := teacher.pixel(teacher.motion()))
    slide(teacher, start, goal := np.add(start, (-120, 70)), 20)
    teacher.wait(0.8)
    assert teacher.pixel(teacher.motion()) == pytest.approx(goal, abs=4)


def test_the_builder_says_that_it_is_flat(opened):
    teacher = opened(FLAT_BESIDE)
    teacher.key(pygame.K_w)
    teacher.look()
    assert "three dimensions" in teacher.session.hud.notice


def test_the_ruler_snaps_to_a_weight_in_depth(opened):
    teacher = opened(HANGING + "length = 2\nangle = 50\nazimuth = 120", paused=True)
    overlays = teacher.lab.overlays
    overlays.toggle("ruler")
    for handle, point in (("ruler_start", 0), ("ruler_end", 1)):
        start = teacher.pixel(overlays.handles()[handle])
        drag(teacher, start, np.subtract(teacher.pixel(teacher.motion(point)), start) + 3)
    assert math.dist(*overlays.handles().values()) == pytest.approx(2)


@pytest.mark.parametrize("seed", range(3))
def test_the_demonstration_hand_throws_it_round(opened, seed):
    teacher = opened(HANGING)
    hand = DemoHand(teacher.session, random.Random(seed))
    hand.perform()
    while hand.is_busy:
        hand.update(1 / 60)
        teacher.wait(1 / 60)
    motion = teacher.motion()
    assert abs(np.cross(places(motion), velocities(motion))[1]) > 0.4
