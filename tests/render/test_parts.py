"""The shapes of a custom mechanism's parts."""

import math
from pathlib import Path

import numpy as np
import pytest

from render.raster.canvas import Canvas, new_surface
from render.theme import Theme
from render.world.camera import Camera
from render.world.parts import cords, plates, wheels
from scenes.format.schema import build_scene
from tests.helpers import pixels_of
from tests.scene_checks import check_frames

THEME = Theme.load("dark")


def picture(draw):
    canvas, surface = Canvas(), new_surface((400, 400))
    draw(canvas)
    canvas.finish(surface, THEME)
    return pixels_of(surface)


def test_a_slack_string_is_a_catenary():
    start, end = (np.array([[x, math.cosh(x)]]) for x in (-0.5, 2))
    (path,) = cords.hanging(start, end, np.array([math.sinh(2) + math.sinh(0.5)]), 20)
    assert path[:, 1] == pytest.approx(np.cosh(path[:, 0]))


@pytest.mark.parametrize(
    "end", [(0, 0), (0, -0.5), (0, 0.9), (0.99999, 0), (0.3, 0.2, -0.6), (3, 4)]
)
def test_a_string_keeps_its_ends_and_its_length_unless_it_is_stretched(end):
    (path,) = cords.hanging(np.zeros((1, len(end))), np.array([end], float), np.ones(1), 400)
    assert path[[0, -1]] == pytest.approx(np.array([np.zeros(len(end)), end]), abs=1e-6)
    length = np.linalg.norm(np.diff(path, axis=0), axis=1).sum()
    assert length == pytest.approx(max(math.hypot(*end), 1), abs=3e-3)


def test_a_string_touches_the_rims_of_its_pulleys():
    centres = np.array([[[0.0, 0]], [[3, 1]]])
    start, end = cords.tangents(*centres, np.array([[0.5, -0.2]]))
    spokes = np.vstack([start, end]) - centres[:, 0]
    assert np.hypot(*spokes.T) == pytest.approx([0.5, 0.2])
    assert spokes @ (end - start)[0] == pytest.approx([0, 0])
    assert spokes[0, 1] > 0 > spokes[1, 1]


@pytest.mark.parametrize("margin", [0.5, 3, 10])
def test_a_plate_is_filled_evenly_and_its_notch_is_not(margin):
    corners = np.array([[[20.0, 20], [200, 200], [380, 20], [380, 380], [20, 380]]])
    red = np.array([[1.0, 0, 0]])
    pixels = picture(lambda canvas: plates.draw_plates(canvas, THEME, corners, margin, red))
    assert np.ptp(pixels[25:375, 210:375, 0]) <= 2
    assert pixels[200, 300, 0] > 70 > 30 > pixels[200, 100, 0]


def test_wheels_roll_without_slipping():
    def cart_after(turns):
        place = np.array([[[turns * math.tau * 0.3, 0]]])
        camera = Camera(200 - 150 * place[0, 0, 0], 200, 150)
        cart = (place, np.ones(1), np.array([[1.0, 0]]), np.ones((1, 1, 3)))
        return picture(lambda canvas: wheels.draw_carts(canvas, camera, THEME, *cart))

    assert np.abs(cart_after(1 / 5) - cart_after(0)).max() <= 2  # there are five holes
    # The hole that began at three o'clock has gone down, as the cart went right.
    x, y = (round(each) for each in (284 + 21.6 * math.cos(0.3), 263 + 21.6 * math.sin(0.3) + 5))
    assert cart_after(0.3 / math.tau)[x, y, 0] < 40 < cart_after(-0.3 / math.tau)[x, y, 0]


def every_part(count, depth=()):
    names = [f"p{n}" for n in range(20)]
    points = [{"name": "wall", "at": [-2, 0, *depth]}]
    points += [{"name": f"c{n}", "at": ["x", n / 9], "mass": 1} for n in range(20)]
    points += [
        {"name": name, "at": [f"x + sin(a + {n})", f"-cos(a + {n})"], "mass": n, "radius": 0.1}
        for n, name in enumerate(names)
    ]
    return {
        "model": "custom",
        "coordinates": {"x": 0, "a": 1},
        "point": points,
        "carts": [f"c{n}" for n in range(count)],
        "pulleys": names[:count],
        "plates": ([["c0", "p0"], names[:12]] * 10)[: max(count, 2)],
        "strings": [["wall", name, 5] for name in names] * (count // 4 or 1),
        "curve": [{"at": ["s", "tan(s + t)"]}] * count,
        "color": "dusk",
    }


@pytest.mark.parametrize("depth", [(), (0,)])
@pytest.mark.parametrize(
    ("count", "copies", "pendulums"), [(1, 1, 1), (20, 3, 1), (20, 50, 1), (2, 300, 1), (20, 1, 30)]
)
def test_drawing_is_bounded_whatever_the_parts(compiled, depth, count, copies, pendulums):
    table = every_part(count, depth) | {"copies": copies, "nudge": 1}
    check_frames(build_scene(Path("a.toml"), {"pendulum": [table] * pendulums}))


@pytest.fixture(scope="module")
def compiled():
    from app.shell.kernel_sets import compile_all

    compile_all()
