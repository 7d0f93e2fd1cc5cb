from dataclasses import replace

import numpy as np
import pygame
import pytest

from render.raster import bands as raster
from render.raster import spark_lists
from render.raster.canvas import Canvas, new_surface
from render.raster.spark_lists import Sparks
from render.theme import Theme
from render.world.camera import Camera
from render.world.figures import sizes_of
from render.world.parts import zigzag
from render.world.trail import Trail
from sim.core.cloud import Places
from sim.models.chain import Chain
from sim.models.custom.model import Custom
from tests.helpers import pixels_of

BLACK = replace(Theme.load("dark"), ground=(0, 0, 0), ground_edge=(0, 0, 0), glow=0)
WHITE = np.ones(3)


def picture(canvas, size=(101, 67), theme=BLACK):
    surface = new_surface(size)
    canvas.finish(surface, theme)
    return pixels_of(surface)


def light(canvas, size=(101, 67)):
    return (picture(canvas, size)[..., 1] / 255) ** 2


@pytest.mark.parametrize("end", [(80.3, 50.9), (20.2, 55), (90, 10.4), (20.2, 10.4)])
def test_a_stroke_covers_its_true_area_about_its_true_centre(end):
    canvas, start, end = Canvas(), np.array([20.2, 10.4]), np.array(end, float)
    canvas.strokes(start, end, 4, WHITE)
    cover = light(canvas)
    assert cover.sum() == pytest.approx(8 * np.linalg.norm(end - start) + np.pi * 16, rel=0.015)
    centre = (np.indices(cover.shape) * cover).sum(axis=(1, 2)) / cover.sum() + 0.5
    assert centre == pytest.approx((start + end) / 2, abs=0.05)


def test_light_adds_up_and_saturates_gently():
    levels = []
    for count in (1, 2, 4, 4000):
        canvas = Canvas()
        ends = np.tile([[[0.0, 30]], [[100, 30]]], (1, count, 1))
        canvas.beams(*ends, 3, np.array([1.0, 0.2, 0]), 0.2)
        levels.append(picture(canvas)[50, 30])
    assert levels[0][0] < levels[1][0] < levels[2][0] < levels[3][0]
    assert levels[3] == pytest.approx(BLACK.hot, abs=3)


def test_wild_coordinates_are_harmless_and_nothing_lingers():
    canvas = Canvas()
    wild = np.array([[np.nan, 5], [np.inf, -np.inf], [-1e30, 1e30], [50, np.nan], [1e9, 30]])
    canvas.strokes(wild, wild[::-1], 3, WHITE)
    canvas.balls(wild, 9, WHITE)
    picture(canvas)
    assert picture(canvas).max() == 0


def test_the_picture_does_not_depend_on_workers_or_pixel_format(monkeypatch):
    def drawn(surface):
        canvas, points = Canvas(), np.random.default_rng(0).uniform(0, 900, (2, 200, 2))
        canvas.beams(*points, 2, WHITE, 0.5)
        canvas.balls(points[0], 12, np.array([1, 0.3, 0]))
        canvas.finish(surface, Theme.load("dark"))
        assert not surface.get_locked()
        return pixels_of(surface)

    monkeypatch.setattr(raster, "WORKERS", 3)
    shared = drawn(new_surface((1003, 900)))
    monkeypatch.setattr(raster, "WORKERS", 1)
    assert np.array_equal(drawn(pygame.Surface((1003, 900), depth=24)), shared)


def circling(ticks, per_tick):
    angles = per_tick * np.arange(1, ticks + 1)
    return np.stack([np.cos(angles), np.sin(angles)], axis=-1)[:, None]


def trail_light(trail, now, head, scale=100):
    canvas = Canvas()
    trail.draw(canvas, Camera(250, 250, scale), BLACK, now, head, WHITE[None], 2.5)
    return light(canvas, (500, 500))


@pytest.mark.parametrize(("per_tick", "scale"), [(0.01, 100), (0.01, 230), (0.3, 230)])
def test_a_trail_keeps_to_its_curve_at_any_zoom_and_speed(per_tick, scale):
    trail, path = Trail(1, 1), circling(900, per_tick)
    for first in range(0, 900, 5):
        trail.path.extend(first + 5, path[first : first + 5])
    cover = trail_light(trail, 900, path[-1], scale)
    radii = np.hypot(*(np.indices(cover.shape) + 0.5 - 250))
    assert cover.sum() > 100
    assert (cover * radii).sum() / cover.sum() == pytest.approx(scale, abs=0.3)


def test_a_trail_fades_evenly_to_nothing():
    trail, path = Trail(1, 1), np.zeros((300, 1, 2))
    path[:, 0, 0] = np.linspace(-2, 2, 300)
    trail.path.extend(300, path)
    along = trail_light(trail, 300, path[-1]).sum(axis=1)[52:448]
    assert along[0] < 1e-3 < 2 < along[-1]
    assert np.diff(along).min() > -0.05  # no gaps or beads at the joints
    assert trail_light(trail, 601, path[-1]).max() == 0


def test_a_spring_keeps_its_coils_and_leads_and_narrows_as_it_stretches():
    ends = np.array([[0.0, 100], [0, 200]])
    short, long = zigzag.corners(np.zeros((2, 2)), ends, np.full(2, 100), 10, np.full(2, 15), 9)
    assert np.count_nonzero(short[:, 0]) == np.count_nonzero(long[:, 0]) == 18
    assert long[[0, 1, -2, -1]] == pytest.approx(np.array([[0, 0], [0, 15], [0, 185], [0, 200]]))
    assert long[:, 0].max() < short[:, 0].max()
    squeezed, pulled = zigzag.tint(np.array([-0.3, 0.3]), BLACK)
    assert squeezed[2] > squeezed[0]
    assert pulled[0] > pulled[2]


def test_bob_areas_follow_their_masses():
    model = Chain(mass=[4, 1])
    (sizes,) = sizes_of([model.figure(model.start()[None])], Camera(0, 0, 200), 1080)
    assert sizes.bobs[0] == pytest.approx(2 * sizes.bobs[1])


@pytest.mark.parametrize("y", [0.3, 11.2, 12.0, 12.9, 30.5, 66.6])
def test_a_spark_lands_where_it_should_across_bands_and_leaves_nothing_behind(y):
    canvas, places = Canvas(), np.array([[47.8], [-y]], np.float32)
    canvas.sparks(Sparks(Places.of(places), (0.0, 0.0, 1.0), WHITE[None], 2.0, 0.05))
    offsets = np.indices((101, 67)) + 0.5 - np.array([47.8, y])[:, None, None]
    assert light(canvas) == pytest.approx(
        0.05 * np.maximum(1 - abs(offsets) / 2, 0).prod(0), abs=5e-3
    )
    everywhere = np.array([np.full(20, 40), -np.linspace(0, 66, 20)], np.float32)
    canvas.sparks(Sparks(Places.of(everywhere), (0.0, 0.0, 1.0), WHITE[None], 2.0, 0.0))
    assert picture(canvas).max() == 0


def test_a_swarm_gives_the_light_of_its_sparks_in_its_colours_on_any_number_of_cores(monkeypatch):
    """Its tips lie on a slanted line that crosses the bands, and are given as a sum."""
    along = np.linspace(0, 1, 200_000, dtype=np.float32)
    places = np.array([-9 + 120 * along, -(5.3 + 50 * along)])
    summed = Places((places, 0 * places, 3 * places, places), (0.25, 7.0, 0.5, -0.75))
    swarm, pictures = Sparks(summed, (0.0, 0.0, 1.0), np.eye(3)[[0] * 50 + [2] * 50], 1, 3e-5), []
    for workers in (1, 3):
        monkeypatch.setattr(spark_lists, "WORKERS", workers)
        (canvas := Canvas()).sparks(swarm)
        pictures.append(picture(canvas))
    assert np.array_equal(*pictures)
    assert max(pictures[0][:45, :, 2].max(), pictures[0][57:, :, 0].max()) < 3 < pictures[0].max()

    canvas.sparks(replace(swarm, colors=WHITE[None]))
    x, y = np.arange(101)[:, None] + 0.5, np.arange(67)[:, None] + 0.5
    tents = (1 - abs(x - places[0, ::20])).clip(0) @ (1 - abs(y + places[1, ::20])).clip(0).T
    assert light(canvas) == pytest.approx(20 * 3e-5 * tents, abs=5e-3)


@pytest.mark.parametrize(("length", "is_merged"), [(0, True), (30, True), (3000, False)])
def test_sparks_that_lie_close_are_merged_without_changing_their_light(length, is_merged):
    """They wind round a circle. Only a full batch is merged, so small groups are drawn whole."""
    turn, strength = np.linspace(0, length / 25, 3 * 8192), 1e-5 + length**0.5 * 2e-5
    places = np.array([50 + 25 * np.cos(turn), -33 + 25 * np.sin(turn)], np.float32)
    lights, counts = [], []
    for parts in (1, 6):
        canvas, groups = Canvas(), []
        for own in np.split(places, parts, axis=1):
            groups.append(Sparks(Places.of(own.copy()), (0.0, 0.0, 1.0), WHITE[None], 2, strength))
            canvas.sparks(groups[-1])
        lights.append(light(canvas))
        starts = spark_lists.listed_by_band(groups, (101, 67)).starts
        counts.append((starts[:, -1] - starts[:, 0]).sum())
    assert lights[0].max() > 0.1
    assert lights[0] == pytest.approx(lights[1], abs=0.01)
    assert (counts[0] < 1000, counts[1]) == (is_merged, len(turn))


def test_a_bead_is_as_large_wherever_it_starts_on_its_wire():
    def radius(x):
        model = Custom(
            coordinates={"x": x},
            point=[{"at": ["x", "x^2"], "mass": 1}],
            curve=[{"at": ["s", "s^2"], "from": -1, "to": 1}],
        )
        return sizes_of([model.figure(model.start()[None])], Camera(0, 0, 200), 1080)[0].bobs[0]

    assert radius(0.01) == radius(0.5) > 8
