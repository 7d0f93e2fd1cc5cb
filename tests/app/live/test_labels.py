"""Labels and the velocity ring stay in view, and notices stay out of pictures."""

import numpy as np
import pygame
import pytest

from render.ui import boxes
from render.ui.hud import HudLayout, Tag
from tests.helpers import Visitor, pixels_of

SCENE = """instruments = ["measure", "ruler", "protractor", "velocities"]
gravity = {2}
[[pendulum]]
model = "chain"
angle = {0}
angular_velocity = {1}
"""
STARTS = [(20, 70, 0), (-115, 90, 9.81), (90, 0, 9.81), (180, -3000, 9.81), (0, 900, 1.62)]
STARTS += [(angle, rate, 9.81) for angle in range(-170, 180, 68) for rate in (-600, 250)]


@pytest.mark.parametrize("size", [(1024, 768), (480, 900), (1280, 400)])
def test_labels_and_ring_stay_in_view_and_the_ring_drags_smoothly(
    size, teacher_in, scene_file, monkeypatch
):
    tags = []

    def draw_tag(surface, theme, words, *rest, **options):
        tags.append((words, boxes.draw_tag(surface, theme, words, *rest, **options)))
        return tags[-1][1]

    monkeypatch.setattr("app.live.hud.draw_tag", draw_tag)
    for start in STARTS:
        teacher = teacher_in(scene_file(SCENE.format(*start)), size=size, paused=True)
        teacher.wait(0.5)
        tags.clear()
        teacher.look()
        area, arrow = teacher.session.view.area, teacher.session.view.handling.arrow
        assert area.size != size
        assert len(tags) >= 4 + bool(start[1])
        assert all(area.contains(box) for _, box in tags), start
        assert area.inflate(-16, -16).collidepoint(tuple(arrow.ring)), start
        speeds = [box for words, box in tags if words.endswith("m/s")]
        assert not any(box.collidepoint(tuple(arrow.ring)) for box in speeds), start
        if not start[1]:
            continue

        way, place = arrow.reach / np.linalg.norm(arrow.reach), arrow.ring + 5
        teacher.press(tuple(place))
        teacher.move(tuple(place - 4 * way))
        teacher.wait(1 / 60)
        teacher.lift()
        after = teacher.session.view.handling.arrow
        assert 0.75 * arrow.speed < after.speed < arrow.speed, start
        assert after.reach == pytest.approx(arrow.reach - 4 * way, abs=0.1), start


def test_the_ring_stays_in_view_when_its_mass_does_not(teacher_in, scene_file):
    view = "[view]\ncenter = [0, 0]\nheight = 0.001\n[[pendulum]]"
    teacher = teacher_in(
        scene_file(SCENE.format(50, 90, 9.81).replace("[[pendulum]]", view)), paused=True
    )
    teacher.look()
    assert teacher.session.view.area.collidepoint(tuple(teacher.session.view.handling.arrow.ring))


@pytest.mark.parametrize("key", [pygame.K_f, pygame.K_w])
def test_a_notice_is_on_screen_but_in_no_picture_or_clip(key, teacher_in, monkeypatch):
    teacher, taken = teacher_in("simple", paused=True), []
    teacher.key(key)
    monkeypatch.setattr(
        teacher.session.capture, "take", lambda surface, _: taken.append(pixels_of(surface))
    )
    plain = teacher.look()
    teacher.session.hud.notify("notice.saved", path="simple.png")
    assert not np.array_equal(teacher.look(), plain)
    assert np.array_equal(*taken)


@pytest.mark.parametrize(("height", "is_written"), [(0.5, True), (0.99, False)])
def test_the_hint_gives_way_to_a_label(height, is_written, monkeypatch):
    visitor, hints = Visitor("double"), []
    hud, theme, surface = visitor.session.hud, visitor.session.theme, pygame.Surface((640, 400))
    visitor.wait(0.1)
    monkeypatch.setattr(HudLayout, "write_hint", lambda *arguments: hints.append(arguments))
    area = visitor.session.view.area
    hud.write(surface, theme, None, [Tag("12°", (area.centerx, height * area.bottom))])
    hud.write_alerts(surface, theme, is_browsing=False)
    assert bool(hints) == is_written
