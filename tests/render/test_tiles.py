"""A canvas that draws only what has changed."""

import numpy as np
import pygame
import pytest

from render import overdraw, text
from render.raster.canvas import Canvas, new_surface
from render.raster.strips import enlarged
from render.theme import Theme
from tests.helpers import pixels_of

THEME, SIZE = Theme.load("dark"), (333, 130)
AREA = pygame.Rect(7, 5, 301, 119)


def add(canvas, kind, numbers):
    start, end = numbers[:4].reshape(2, 1, 2) * SIZE * 1.2 - 20
    radius, color = 0.3 + 30 * numbers[4] ** 3, numbers[5:8]
    near = [np.append(start, 0.9)[None], np.append(end, 0.9 + 0.1 * numbers[5])[None]]
    [
        lambda: canvas.strokes(start, end, radius, color),
        lambda: canvas.strokes(start, end, radius, color, shine=0.7),
        lambda: canvas.strokes(*near, radius, color, shine=0.7),
        lambda: canvas.beams(start, end, radius, color, 1.0),
        lambda: canvas.balls(start, radius, color),
        lambda: canvas.rings(start, 3 * radius, 2.0, color),
        lambda: canvas.glows(start, 3 * radius, color, 1.0),
        lambda: canvas.patches(start, end, 2 * radius, 0.4, 0.5, color, 1.0),
    ][kind % 8]()


def test_it_shows_what_a_fresh_one_would():
    chance, kept, window, covered = np.random.default_rng(1), Canvas(), new_surface(SIZE), None
    shapes = dict(enumerate(chance.random((16, 8))))
    for frame in range(60):
        shapes.pop(number := int(chance.integers(16)), None)
        if frame % 4:
            shapes[number] = chance.random(8)
        for canvas, surface in ((kept, window), (Canvas(), fresh := new_surface(SIZE))):
            for kind, numbers in shapes.items():
                add(canvas, kind, numbers)
            with canvas.in_place(but_for=covered), overdraw.recorded(surface) as noted:
                canvas.finish(part := surface.subsurface(AREA), THEME)
                text.write(part, "Wg", 20, THEME.text, (5 * frame % 320 - 9, 7 * frame % 130 - 9))
        covered = noted.areas
        assert np.array_equal(pixels_of(window), pixels_of(fresh)), frame
    assert not pixels_of(window)[AREA.right :].any()


@pytest.mark.parametrize("change", ["none", "unknown", "theme", "skipped", "elsewhere"])
def test_only_a_picture_that_is_still_there_is_left_alone(change):
    canvas, window = Canvas(), new_surface(SIZE)
    with canvas.in_place(but_for=None):
        canvas.finish(window, THEME)
    window.set_at((200, 60), "magenta")
    if change == "skipped":
        with canvas.in_place(but_for=[]):
            pass
    elif change == "elsewhere":
        canvas.finish(new_surface(SIZE), THEME)
    with canvas.in_place(but_for=None if change == "unknown" else []):
        canvas.finish(window, Theme.load("light") if change == "theme" else THEME)
    assert (window.get_at((200, 60)) == pygame.Color("magenta")) == (change == "none")


@pytest.mark.parametrize(("flags", "size"), [(0, None), (pygame.SRCALPHA, (90, 200))])
def test_an_underlay_is_mixed_in_as_pygame_would(flags, size):
    image = pygame.Surface((45, 100), flags, 32)
    pygame.surfarray.pixels2d(image)[...] = np.random.default_rng(0).integers(2**32, size=(45, 100))
    image.set_alpha(200)
    canvas, ours, theirs = Canvas(), new_surface(SIZE), new_surface(SIZE)
    canvas.finish(theirs, THEME)
    theirs.blit(*enlarged(image, pygame.Rect((-9, -20), size or image.size), theirs.get_rect()))
    canvas.underlay(image, (-9, -20), size)
    canvas.finish(ours, THEME)
    assert np.abs(pixels_of(ours).astype(int) - pixels_of(theirs)).max() <= 3
