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


@pytest.mark.parametrize("may_wait", [False, True])
def test_it_shows_what_a_fresh_one_would(may_wait):
    chance, kept, window, covered = np.random.default_rng(1), Canvas(), new_surface(SIZE), None
    noted = None
    shapes = dict(enumerate(chance.random((16, 8))))
    for frame in range(60):
        shapes.pop(number := int(chance.integers(16)), None)
        if frame % 4:
            shapes[number] = chance.random(8)
        for canvas, surface in ((kept, window), (Canvas(), fresh := new_surface(SIZE))):
            for kind, numbers in shapes.items():
                add(canvas, kind, numbers)
            waits = may_wait and canvas is kept
            with canvas.in_place(covered, waits), overdraw.recorded(surface) as own:
                canvas.finish(part := surface.subsurface(AREA), THEME)
                text.write(part, "still", 30, THEME.text, (90, 40))
                text.write(part, str(frame // 7), 30, THEME.accent, (110, 50))
                if frame % 9 == 8:
                    overdraw.note(part, bar := pygame.Rect(80, 55, 90, 9))
                    part.fill("magenta", bar)
                text.write(part, "Wg", 20, THEME.text, (5 * frame % 320 - 9, 7 * frame % 130 - 9))
            noted = own if canvas is kept else noted
        covered = noted.areas
        assert np.array_equal(pixels_of(window), pixels_of(fresh)), frame
    assert not pixels_of(window)[AREA.right :].any()


def test_words_that_stand_still_are_left_alone_until_they_fade_or_go():
    canvas, window = Canvas(), new_surface(SIZE)

    def draw(opacity):
        with canvas.in_place([], may_wait=True), overdraw.recorded(window):
            canvas.finish(window, THEME)
            return text.write(window, "Wg", 40, THEME.text, (99, 30), opacity=opacity).center

    place = draw(1)
    for opacity, is_left in ((1, True), (0.5, False), (0.5, True), (0, False), (0, True)):
        window.set_at(place, "magenta")
        draw(opacity)
        assert (window.get_at(place) == pygame.Color("magenta")) == is_left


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
