"""Short cuts that must leave the picture as it was."""

import numpy as np
import pytest

from render.raster.canvas import Canvas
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
def test_leaving_out_hidden_cores_changes_no_pixel(margin, monkeypatch):
    corners = np.array([[[70.0, 60], [200, 170], [330, 80], [310, 330], [70, 330]]])

    def draw(canvas):
        props.draw_slot.__wrapped__(canvas, THEME, np.array([[30.0, 370], [150, 250]]), 0.8)
        plates.draw_plates(canvas, THEME, corners, margin, RED[None])

    def whole(canvas, starts, ends, radius, core, *paint):
        canvas.strokes(starts, ends, radius, *paint)

    hollow = picture(draw)
    monkeypatch.setattr(Canvas, "rims", whole)
    assert np.array_equal(hollow, picture(draw))
