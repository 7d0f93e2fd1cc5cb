"""A window that keeps its last frame shows what a fresh one would."""

from functools import partial

import numpy as np
import pygame
import pytest

from app.maps import picture
from render.raster.canvas import Canvas, new_surface
from render.ui.boxes import draw_box
from tests.helpers import Visitor, pixels_of

SIZE = (400, 250)


def fresh_picture(visitor):
    session, fresh = visitor.session, new_surface(SIZE)
    kept, session.canvas = session.canvas, Canvas()
    visitor.player.draw(fresh)
    session.canvas = kept
    return pixels_of(fresh)


@pytest.mark.parametrize("scene", ["hoop", "stars", "build", "chaos-map"])
def test_through_one_change_after_another(scene):
    visitor, window = Visitor(scene, size=SIZE), new_surface(SIZE)
    visitor.wait(1 / 60)
    steps = [(200, 100), (300, 120), (380, 235), "pause", "trails", "help", "help", "theme", "hand"]
    for step in [*steps, "hand", "pause", (330, 30)]:
        visitor.player.act(step) if isinstance(step, str) else visitor.move(step)
        for _ in range(2):
            visitor.wait(1 / 60)
            if chart := visitor.session.view.map:  # or it would change between the two pictures
                chart.job.cancel()
                chart.job.wait(9)
            visitor.player.draw(window, is_kept=True)
        assert np.array_equal(pixels_of(window), fresh_picture(visitor)), step
    visitor.player.close()


def test_a_new_kind_of_alert_may_lie_over_the_panes_and_the_map(monkeypatch):
    visitor, window = Visitor("chaos-map", size=SIZE), new_surface((500, 300))
    stage, hud = window.subsurface((60, 30), SIZE), visitor.session.hud
    visitor.player.act("lab")
    visitor.wait(1 / 60)
    view = visitor.session.view
    view.map.job.cancel()
    view.map.job.wait(9)
    visitor.player.draw(stage)
    plain = pixels_of(stage).copy()
    for area in (view.map.panel.plot, *(pane.area for pane in view.lab.dock.panes.values())):
        with monkeypatch.context() as patch:
            alert = partial(draw_box, stage, area.inflate(-8, -8), 2, (255, 0, 255), (0, 0, 0))
            patch.setattr(hud, "write_alerts", lambda *_, alert=alert, **__: alert())
            visitor.player.draw(stage, is_kept=True)
        assert stage.get_at(area.center) == pygame.Color("magenta")
        visitor.player.draw(stage, is_kept=True)
        assert np.array_equal(pixels_of(stage), plain)
    stage.set_at(foot := view.map.panel.plot.move(2, -2).bottomleft, "magenta")  # not noted
    visitor.player.draw(stage, is_kept=True)
    assert stage.get_at(foot) == pygame.Color("magenta")
    visitor.player.close()


def test_the_builders_kept_keys_follow_the_pointer_and_the_undo():
    visitor = Visitor("build", size=SIZE)
    plain, screen = visitor.look(), visitor.player.screens.main
    keys = {button.name: button for button in screen.layout.toolbar.buttons}

    def has_changed(name):
        x, y, width, height = pygame.Rect(keys[name].cell)
        return (visitor.look() != plain)[x : x + width, y : y + height].any()

    visitor.move(keys["add"].centre)
    assert has_changed("add")
    assert not has_changed("undo")
    visitor.press(keys["add"].centre)
    visitor.lift()
    assert has_changed("undo")


def test_a_map_in_the_making_is_repainted_in_slices_and_a_finished_one_at_once(monkeypatch):
    monkeypatch.setattr(picture, "_PIXELS_A_FRAME", 5000)
    visitor, window = Visitor("chaos-map", size=SIZE), new_surface(SIZE)
    visitor.wait(1 / 60)
    job, plot = visitor.session.view.map.job, visitor.session.view.map.panel.plot
    job.cancel()
    job.wait(9)

    def foot_after(frames):
        for _ in range(frames):
            visitor.player.draw(window, is_kept=True)
        return window.get_at((plot.left + 2, plot.bottom - 2))

    job.map.times[...] = np.inf
    first = foot_after(1)
    job.map.times[...], job._done = 9.0, job._total / 2
    assert foot_after(1) == first
    assert foot_after(9) != first
    job.map.times[...], job._left = np.inf, 0
    assert foot_after(1) == first


def test_the_magnets_numbers_lie_over_their_map():
    visitor = Visitor("magnets", size=SIZE)
    visitor.wait(1 / 60)
    chart = visitor.session.view.map
    chart.job.cancel()
    chart.job.wait(9)
    chart.job.map.times[...], chart.job._left, chart.watch.start = 1.0, 0, None
    surface = new_surface(SIZE)
    visitor.player.draw(surface)
    assert np.ptp(pixels_of(surface.subsurface(chart.panel.plot)), axis=(0, 1)).max() > 100
