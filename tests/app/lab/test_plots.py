import math

import numpy as np
import pygame
import pytest

from render.plot import Axis
from render.ui.chart.strokes import segments


def data_of(teacher):
    return [curve for curve in teacher.lab.plots()[0].curves if curve.is_data]


def test_no_line_streaks_across_a_wrap_or_a_gap():
    points = np.array([[0, 170], [1, 179], [2, -179], [3, -170], [4, np.nan], [5, 0.0]])
    starts, _ = segments(points, Axis("", "", 0, 5), Axis("", "°", -180, 180, turn=360))
    assert starts[:, 0].tolist() == [0, 2]


@pytest.mark.parametrize(
    "more", ["copies = 4\nnudge = 10", *['\n[[pendulum]]\nmodel = "rod"\nangle = 40' * 4]]
)
def test_every_pendulum_or_copy_is_compared(more, teacher_in, scene_file):
    teacher = teacher_in(scene_file(f'[[plot]]\n[[pendulum]]\nmodel = "chain"\nangle = 9\n{more}'))
    teacher.tap("plot.options", "plot.compare")
    teacher.wait(0.5)
    states = np.concatenate([each.states for each in teacher.simulation.pendulums])
    curves = data_of(teacher)
    assert [curve.points[-1, 1] for curve in curves] == pytest.approx(np.degrees(states[:, 0]))
    assert len({curve.label for curve in curves}) == len(states) >= 4


def test_a_kept_curve_stays_beside_the_next_run_and_is_named_for_what_differs(teacher_in):
    teacher = teacher_in("period", size=(1280, 720))
    teacher.tap("card.plot")
    teacher.skip(5)
    teacher.tap("plot.keep")
    teacher.dial("length", 0.25)
    teacher.skip(25)
    long, short = data_of(teacher)
    assert (long.label, short.label) == ("Length 1 m", "Length 0.25 m")
    assert teacher.lab.plots()[0].x.low == 0
    # A quarter of the length runs twice as fast.
    assert short.points[:700] * (2, 1) == pytest.approx(long.points[1:1400:2], abs=1e-6)
    assert {row[2] for row in teacher.lab.tables()[0][2]} == {long.label, short.label}


def test_a_curve_kept_late_in_a_run_is_in_view_and_outlasts_a_change_of_axes(teacher_in):
    teacher = teacher_in("spring", size=(1280, 720))
    teacher.key(pygame.K_g)
    teacher.skip(70)
    teacher.tap("plot.keep", "plot.kind", "plot.kind.phase")
    assert len(data_of(teacher)) == 1
    teacher.tap("plot.kind", "plot.kind.time")
    x = teacher.lab.plots()[0].x
    assert data_of(teacher)[0].points[[0, -1], 0] == pytest.approx([x.low, x.high], abs=0.01)
    assert len(data_of(teacher)) == 2


def test_the_separatrix_is_where_the_closed_form_puts_it(teacher_in):
    teacher = teacher_in("period")
    teacher.tap("card.plot", "plot.kind", "plot.kind.phase", "plot.options", "plot.radians")
    plot = teacher.lab.plots()[0]
    assert (plot.x.label, plot.y.label) == ("Angle 1 (rad)", "Rate 1 (rad/s)")
    (points,) = (curve.points for curve in plot.curves if curve.label == "Separatrix")
    angles, rates = points[np.abs(points[:, 0]) < 2.8].T
    assert len(angles) > 200
    assert np.abs(rates) == pytest.approx(2 * math.sqrt(9.81) * np.cos(angles / 2), abs=0.01)


def test_a_double_well_has_a_figure_of_eight(teacher_in, scene_file):
    duffing = 'model = "custom"\ncoordinates = { x = 1.6 }\nlagrangian = "x\'^2/2 + x^2/2 - x^4/4"'
    teacher = teacher_in(scene_file(f'[[plot]]\nkind = "phase"\n[[pendulum]]\n{duffing}'))
    teacher.skip(10)
    (points,) = (c.points for c in teacher.lab.plots()[0].curves if c.label == "Separatrix")
    x, rate = points[np.isfinite(points[:, 0])].T
    assert rate**2 == pytest.approx(x**2 - x**4 / 2, abs=0.005)
    assert (x.min(), x.max()) == pytest.approx((-(2**0.5), 2**0.5), abs=0.02)


def test_any_mass_of_a_long_chain_can_be_plotted(teacher_in):
    teacher = teacher_in("rope")
    teacher.key(pygame.K_g)
    teacher.tap("plot.options", "plot.y_axis")
    teacher.dial("plot.y_axis.mass", 12)
    teacher.tap("plot.y_axis.y12")
    teacher.wait(1)
    assert teacher.lab.plots()[0].y.label == "y 12 (m)"
    assert data_of(teacher)[0].points[-1, 1] == pytest.approx(teacher.motion(12)[1])


def test_the_cursor_reads_a_point_and_zooming_keeps_it_under_the_pointer(teacher_in):
    teacher = teacher_in("period", size=(1280, 720), paused=True)
    teacher.tap("card.plot")
    teacher.skip(10)
    teacher.look()
    view = teacher.lab.cards["plot"].view
    point = data_of(teacher)[0].points[1234]
    pixel = tuple(view._chart.pixels(view.plot, point[None])[0])
    teacher.move(pixel)
    assert view.pointed()[1] == pytest.approx(point)
    teacher.send(pygame.MOUSEWHEEL, x=0, y=5, precise_x=0.0, precise_y=5.0, flipped=False)
    teacher.wait(0.1)
    assert view.plot.x.high - view.plot.x.low < 6
    assert view._chart.pixels(view.plot, point[None])[0] == pytest.approx(pixel)
    teacher.tap("plot.fit")
    assert (teacher.lab.plots()[0].x.low, teacher.lab.plots()[0].x.high) == (0, 15)
