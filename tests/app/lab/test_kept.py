"""What the lab keeps from frame to frame is never stale."""

import numpy as np
import pygame
import pytest

from app.lab.background import SectionJob
from app.lab.dock.pixels import PanePixels
from app.lab.paced import Paced
from render import text
from render.plot import Axis, Curve, Look, Plot
from render.raster.canvas import new_surface, pixels_of
from render.theme import Theme
from render.ui.boxes import draw_box
from render.ui.chart.strokes import strokes_of
from render.ui.pane import Content, Pane
from render.ui.widgets import Button, Style
from sim.models.registry import MODELS

SIZE = (640, 400)


def changes(teacher):
    """Does one thing after another, each of which changes a pane or draws over one."""
    lab, act, hud = teacher.lab, teacher.player.act, teacher.session.hud
    yield "start"
    for action in ("energy", "plot", "help", "help", "theme", "gallery", "gallery", "lab", "lab"):
        act(action)
        yield action
    for key in ("plot.options", "plot.options", "length", "pad.e", "pad.ok", "more"):
        teacher.tap(key)
        yield key
    lab.dock.leave()
    lab.dock.panes["panel"].scroll(25)
    yield "scrolled"
    view = lab.cards["plot"].view
    for pixel in (lab.dock.find("plot.close").place.center, view._chart.frame.center, (9, 9)):
        teacher.move(pixel)
        yield f"pointer at {pixel}"
    teacher.session.words.switch("de")
    yield "language"
    for hud.problem in ("A fault " * 30, ""):
        yield "alert"
    for key in (pygame.K_RETURN, pygame.K_DOWN, pygame.K_ESCAPE, pygame.K_a, pygame.K_a):
        teacher.key(key)
        yield f"key {key}"


def test_a_window_that_keeps_its_panes_shows_what_a_fresh_one_would(teacher_in):
    teacher, window, fresh = teacher_in("period", size=SIZE), new_surface(SIZE), new_surface(SIZE)
    dock = teacher.lab.dock
    for change in changes(teacher):
        for _ in range(3):
            teacher.wait(1 / 60)
            teacher.player.draw(window, is_kept=True)
        kept, dock.pixels = (dock.pixels, teacher.player._overdrawn), PanePixels()
        teacher.player.draw(fresh)
        dock.pixels, teacher.player._overdrawn = kept
        assert not ((pixels_of(window) ^ pixels_of(fresh)) << 8).any(), change


def test_a_pane_that_has_not_changed_is_left_alone_only_in_a_kept_window(teacher_in):
    teacher, window = teacher_in("period", size=SIZE), new_surface(SIZE)
    teacher.wait(1 / 60)
    teacher.player.draw(window)
    middle = teacher.lab.dock.panes["panel"].area.center
    for is_kept in (True, False):
        window.set_at(middle, "magenta")
        teacher.wait(1 / 60)
        teacher.player.draw(window, is_kept)
        assert (window.get_at(middle) == pygame.Color("magenta")) == is_kept


def test_a_bar_of_progress_can_shrink_and_go(teacher_in):
    teacher, window = teacher_in("double", size=SIZE), new_surface(SIZE)
    teacher.player.act("plot")
    teacher.wait(1 / 60)
    view, accent = teacher.lab.cards["plot"].view, pygame.Color(teacher.session.theme.accent)
    for view.progress, is_reached in ((0.2, False), (0.8, True), (0.3, False), (0.9, True)):
        teacher.player.draw(window, is_kept=True)
        assert (window.get_at(view._chart.frame.midtop) == accent) == is_reached
    view.progress = 1.0
    teacher.player.draw(window, is_kept=True)
    assert window.get_at(view._chart.frame.midtop) != accent


def test_a_kept_layout_works_the_newest_controls():
    pane, style, pressed = Pane(), Style(Theme.load("dark"), 12), []
    for number in range(2):
        button = Button("Same", lambda number=number: pressed.append(number))
        pane.lay_out(pygame.Rect(0, 0, 200, 200), style, Content([[button]]))
        pane.placed[0].widget.action()
    assert pressed == [0, 1]


def test_a_style_looks_different_in_other_fonts(monkeypatch):
    style = Style(Theme.load("dark"), 12)
    before = style.look
    assert style.look == before
    monkeypatch.setattr(text.fonts, "use", lambda own: True)
    text.use_fonts(())
    assert style.look != before


def test_a_slow_result_is_renewed_by_time_a_restart_and_a_pause(teacher_in):
    teacher = teacher_in("period", size=SIZE)
    paced, simulation = Paced(teacher.lab.context, 30), teacher.simulation

    def age():
        return simulation.tick - paced.get(lambda: simulation.tick)

    ages = [teacher.wait(1 / 60) or age() for _ in range(13)]
    assert 20 <= max(ages) < 30
    assert ages[-1]
    for action in ("restart", "pause"):
        teacher.player.act(action)
        assert age() == 0
        teacher.wait(1 / 60)


def test_compared_curves_end_at_one_moment_though_they_are_measured_in_turn(teacher_in):
    teacher = teacher_in("integrators", size=SIZE)
    teacher.wait(0.4)
    plot = teacher.lab.cards["plot"].view.plot
    (end,) = {curve.points[-1, 0] for curve in plot.curves}
    assert 0 < teacher.simulation.time - end < 0.2


def test_a_section_gathered_bit_by_bit_is_the_whole():
    model = MODELS["chain"]()
    job, rng = SectionJob.__new__(SectionJob), np.random.default_rng(0)
    batches = [(orbit, rng.random((3, 4))) for orbit in (0, 0, 0, 2, 2, 3)]
    job._work = lambda *_: None
    job.__init__(model, model.start(), None)
    for batch in batches:
        job.found.append(batch)
        job.orbits([1, 2])
    for columns in ([1, 2], [3, 0]):
        for number, points in enumerate(job.orbits(columns)):
            own = [row[columns].tolist() for n, rows in batches if n == number for row in rows]
            assert points.tolist() == own


def test_each_curve_keeps_one_dot_for_each_place_in_view():
    points, axis = np.array([[0.5, 0.5], [0.1, 0.9], [0.5, 0.5], [7, 0], [np.nan, 0]]), (0, 1)
    curves = [Curve(each, np.ones(3), Look.DOTS) for each in (points, points[:0], points[:1])]
    plot = Plot(Axis("", "", *axis), Axis("", "", *axis), curves)
    strokes = strokes_of(plot, (100, 200), Style(Theme.load("dark"), 12))
    assert [each.starts.round().tolist() for each in strokes] == [
        [[10, 20], [50, 100]],
        [],
        [[50, 100]],
    ]


@pytest.mark.parametrize("area", [(5, 5, 60, 40), (-20, -9, 60, 40), (5, 5, 9, 3)])
def test_a_box_with_a_filled_middle_is_as_if_it_were_blended(area):
    quick, blended = new_surface((80, 60)), new_surface((80, 60))
    for surface, opacity in ((quick, 1), (blended, 0.9999)):
        draw_box(surface, pygame.Rect(area), 7, (30, 60, 90), (200, 0, 0), 2, opacity)
    assert not ((pixels_of(quick) ^ pixels_of(blended)) << 8).any()
