"""Short cuts that must leave the picture as it was."""

import numpy as np
import pytest

from render.raster.canvas import Canvas
from render.raster.marks import STRENGTH
from render.world import props
from render.world.parts import plates
from render.world.repeats import MOST_KEPT, repeatable
from tests.render.test_parts import THEME, picture

RED = np.array([1.0, 0, 0])


@pytest.fixture
def balls():
    @repeatable
    def draw(canvas, centres, radius):
        draw.calls += 1
        canvas.balls(centres, radius, RED)

    draw.calls = 0
    return draw


def test_a_call_is_repeated_only_if_every_value_is_the_same(balls):
    centres = np.array([[50.0, 60], [200, 90]])
    for shift, radius, calls in ((0, 9, 1), (0, 9, 1), (0, 20, 2), (30, 20, 3), (-30, 9, 3)):
        centres[:] += shift
        drawn = picture(lambda canvas, size=radius: balls(canvas, centres, radius=size))
        fresh = picture(lambda canvas, size=radius: canvas.balls(centres, size, RED))
        assert np.array_equal(drawn, fresh)
        assert balls.calls == calls


def test_old_calls_are_forgotten(balls):
    for radius in [*range(MOST_KEPT + 1), 0]:
        balls(Canvas(), np.zeros(2), radius)
    assert balls.calls == MOST_KEPT + 2


def test_marks_with_a_nearness_are_still_sorted(balls):
    def draw(canvas):
        canvas.balls(np.array([99, 99, 1.1]), 20, 1 - RED)
        balls(canvas, np.array([99, 99, 0.9]), 20)

    assert np.array_equal(picture(draw), picture(draw))


@pytest.mark.parametrize("margin", [0.3, 7.0, 40.0])
def test_leaving_out_what_opaque_paint_hides_changes_no_pixel(margin):
    corners = np.array([[[70.0, 60], [200, 170], [330, 80], [310, 330], [70, 330]]])
    starts, ends = np.array([[20.0, 190, 0.9], [30, 220, 1.1]]), np.array([[380.0, 210, 1]] * 2)

    def draw(canvas):
        canvas.glows(np.array([200.0, 200]), 190, RED[::-1], 1.0)
        canvas.beams(starts, ends, 3, RED + 0.2, 2.0)
        with canvas.at_nearness(1):
            props.draw_slot.__wrapped__(canvas, THEME, np.array([[30.0, 370], [150, 250]]), 0.8)
            canvas.rings(np.array([200.0, 200]), 90, 6, RED[::-1])
            plates.draw_plates(canvas, THEME, corners, margin, RED[None])
        canvas.balls(np.array([[300.0, 300], [330, 310]]), 50, RED + 0.1)

    def nearly_opaque(canvas):
        draw(canvas)
        canvas._marks[: canvas.count, STRENGTH] *= 1 - 1e-6

    assert np.abs(picture(draw).astype(int) - picture(nearly_opaque)).max() <= 1
