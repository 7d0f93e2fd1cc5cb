import csv
import itertools

import numpy as np
import pygame
import pytest

from app.input.actions import Action
from scenes.format.instruments import OVERLAYS
from scenes.format.vocabulary import PLOT_KINDS


def test_a_finger_alone_opens_the_lab_slides_and_types(teacher_in):
    teacher = teacher_in("double")
    assert not teacher.lab.is_shown
    teacher.move((5, 300))
    teacher.look()
    teacher.press(teacher.player.screens["scene"].buttons.places[Action.LAB].center)
    teacher.lift()
    teacher.tap("moon")
    assert teacher.pendulum.model.gravity == 1.62
    teacher.press(teacher.on_track("gravity", 0))
    teacher.move(teacher.on_track("gravity", 0.5))
    teacher.lift()
    assert teacher.pendulum.model.gravity == 15
    teacher.tap("link", "link.1")
    teacher.dial("length.1", "2e-1")
    assert teacher.pendulum.model.per_link("length").tolist() == [0.2, 1]
    assert not teacher.lab.dock.focus


def test_a_drag_up_over_a_track_scrolls_and_changes_nothing(teacher_in):
    teacher = teacher_in("double")
    teacher.key(pygame.K_p)
    teacher.tap("more")
    model, (x, y) = teacher.pendulum.model, teacher.on_track("gravity", 0.9)
    top = teacher.lab.dock.find("gravity").place.top
    teacher.press((x, y))
    for step in range(1, 6):
        teacher.move((x + step, y - 20 * step))
        teacher.wait(1 / 60)
    teacher.lift()
    teacher.wait(1 / 60)
    assert teacher.pendulum.model is model
    assert teacher.lab.dock.find("gravity").place.top == top - 100


def test_the_rarer_forces_wait_behind_a_button_and_then_have_sliders(teacher_in):
    teacher = teacher_in("double", size=(1600, 900))
    teacher.key(pygame.K_p)
    teacher.wait(0.1)
    assert not teacher.lab.dock.find("drag")
    teacher.tap("more")
    wanted = {"drag": 0.2, "dry_friction": 0.5, "torque.amplitude": 9, "torque.steady": -2}
    for key, value in wanted.items():
        teacher.type(key, str(value))
        teacher.wait(0.3)
    teacher.look()
    assert {key: teacher.pendulum.model.values[key] for key in wanted} == wanted
    assert abs(teacher.pendulum.drive_work[0]) > 0.1
    assert teacher.pendulum.energy_error().max() < 1e-8


def test_the_keyboard_alone_reaches_every_control(teacher_in):
    teacher = teacher_in("double", size=(800, 600))
    for key in (pygame.K_p, pygame.K_n, pygame.K_b, pygame.K_g, pygame.K_RETURN):
        teacher.key(key)
    dock, visited = teacher.lab.dock, []
    while dock.focus not in visited:
        visited.append(dock.focus)
        if dock.focus == "damping":
            teacher.key(pygame.K_RIGHT)
            assert teacher.pendulum.model.damping == 1e-6
        if dock.focus == "mass":
            teacher.key(pygame.K_3, "3", pygame.KSCAN_3)
            teacher.key(pygame.K_RETURN)
        teacher.key(pygame.K_DOWN)
        teacher.wait(2 / 60)
        assert dock.find(dock.focus).clip.contains(dock.find(dock.focus).place)
    assert set(visited) == {each.widget.key for each in dock.placed} - {""}
    assert teacher.pendulum.model.per_link("mass").tolist() == [3, 3]
    teacher.key(pygame.K_ESCAPE)
    teacher.key(pygame.K_RIGHT)
    assert teacher.session.live.scene.name == "triple"
    assert "parameters" in teacher.lab.arrangement.opened
    teacher.key(pygame.K_r)
    assert not teacher.lab.is_shown


@pytest.mark.parametrize(
    ("scene", "key", "typed"),
    [
        ("double", "mass", "-1"),
        ("double", "links", "2.5"),
        ("double", "gravity", "nan"),
        ("double", "length", "abc"),
        ("chaos-map", "links", "3"),
        ("spring", "stretch", "-5"),
    ],
)
def test_an_entry_that_is_not_allowed_is_refused_in_place(teacher_in, scene, key, typed):
    teacher = teacher_in(scene, paused=True)
    before = (teacher.pendulum.model, teacher.pendulum.states.tolist())
    teacher.key(pygame.K_p)
    teacher.type(key, typed)
    assert teacher.lab.dock.refusal.startswith("Refused")
    assert (teacher.pendulum.model, teacher.pendulum.states.tolist()) == before


def test_the_energy_books_include_the_hand_damping_and_edits(teacher_in):
    teacher = teacher_in("double")
    bars = teacher.lab.cards["energy"]
    opening = bars.amounts()["energy"]
    teacher.lab.settings.set("damping", 0.3)
    teacher.press(teacher.pixel(teacher.motion()))
    teacher.drag(np.linspace((1.7, 1), (-1, -1), 20))
    teacher.lift()
    teacher.lab.settings.set("mass", 2.0)
    teacher.wait(1)
    books = bars.amounts()
    assert min(abs(books[name]) for name in ("hand", "edits", "dissipated")) > 1
    assert books["energy"] == pytest.approx(
        opening + books["hand"] + books["edits"] - books["dissipated"], abs=1e-6
    )


def test_scrubbing_brings_back_the_picture_and_the_plots(teacher_in):
    teacher = teacher_in("double")
    teacher.key(pygame.K_g)
    teacher.key(pygame.K_b)
    teacher.skip(3)
    teacher.press(teacher.pixel(teacher.motion()))
    teacher.drag(np.linspace((1, 1), (-1, 0), 20))
    teacher.lift()
    teacher.skip(2)
    teacher.key(pygame.K_SPACE)
    teacher.key(pygame.K_f)
    teacher.move((2, 2))
    teacher.wait(11)
    tick, picture = teacher.simulation.tick, teacher.look()
    plotted = teacher.lab.tables()[0][2]
    teacher.key(pygame.K_SPACE)
    teacher.lab.settings.set("links", 4)
    teacher.skip(70)
    teacher.key(pygame.K_SPACE)
    teacher.type("timeline", str((teacher.simulation.tick - tick + 1) / 300))
    teacher.wait(0.1)
    assert (teacher.simulation.tick, teacher.pendulum.model.links) == (tick - 1, 2)
    assert teacher.lab.tables()[0][2] == plotted[:-1]
    teacher.key(pygame.K_f)
    teacher.move((2, 2))
    teacher.wait(11)
    scene = teacher.session.view.area
    lit, lit_again = (
        each[: scene.right, : scene.bottom, 0] > 90 for each in (picture, teacher.look())
    )
    assert (lit & lit_again).sum() > 0.8 * lit.sum() > 2000


def test_the_stopwatch_starts_with_the_release(teacher_in):
    teacher = teacher_in("period")
    watch = teacher.lab.measure.stopwatch
    teacher.tap("on_release")
    teacher.press(teacher.pixel(teacher.motion()))
    teacher.wait(1)
    assert watch.seconds == 0
    teacher.lift()
    teacher.wait(2)
    watch.start_or_stop()
    teacher.wait(1)
    assert watch.seconds == pytest.approx(2, abs=0.004)


def test_the_ruler_snaps_to_what_it_measures(teacher_in):
    teacher = teacher_in("period", paused=True)
    teacher.tap("ruler")
    teacher.wait(1)
    for name, place in (("ruler_start", (0.004, 0)), ("ruler_end", teacher.motion()[:2] + 0.004)):
        teacher.press(teacher.pixel(teacher.lab.overlays.handles()[name]))
        teacher.drag([place])
        teacher.lift()
    handles = teacher.lab.overlays.handles()
    assert np.linalg.norm(handles["ruler_end"] - handles["ruler_start"]) == pytest.approx(1)


def test_pictures_and_data_are_saved_and_a_notice_says_where(teacher_in, tmp_path):
    teacher = teacher_in("simple")
    teacher.session.capture.saver.folder = tmp_path / "out"
    teacher.key(pygame.K_g)
    teacher.wait(1)
    for key in (pygame.K_x, pygame.K_x, pygame.K_s):
        teacher.key(key)
    picture = teacher.look()
    teacher.session.capture.saver.close()
    teacher.wait(0.1)
    (png,), tables = tmp_path.glob("out/*.png"), list(tmp_path.glob("out/*.csv"))
    assert str(png) in teacher.session.hud.notice
    assert pygame.image.load(png).size == picture.shape[:2]
    heading, *rows = csv.reader(tables[1].read_text("utf-8-sig").splitlines())
    assert (heading, len(rows)) == (["Time (s)", "Angle 1 (°)"], 300)


def test_a_save_that_fails_says_so(teacher_in, scene_file):
    teacher = teacher_in("simple")
    teacher.session.capture.saver.folder = scene_file("") / "below-a-file"
    teacher.key(pygame.K_x)
    teacher.session.capture.saver.close()
    teacher.wait(0.1)
    assert teacher.session.hud.notice.startswith("Not saved")


@pytest.mark.parametrize("scene", ["double", "rod-race", "double-spring", "rope", "spring-crowd"])
@pytest.mark.parametrize("size", [(800, 600), (600, 1000), (2560, 1440)])
def test_every_instrument_works_with_every_model_and_nothing_overlaps(teacher_in, scene, size):
    teacher = teacher_in(scene, size=size)
    teacher.open_everything()
    teacher.lab.sweep.change(count=2, seconds=0.01)
    for name in OVERLAYS:
        teacher.lab.overlays.toggle(name)
    teacher.skip(1.1)
    for kind in PLOT_KINDS:
        teacher.lab.cards["plot"].change(kind=kind, compare=True)
        teacher.look()
    areas = [teacher.session.view.area, *(pane.area for pane in teacher.lab.dock.panes.values())]
    assert not any(a.colliderect(b) for a, b in itertools.combinations(areas, 2))
    assert sum(area.width * area.height for area in areas) == size[0] * size[1]
    for pane in teacher.lab.dock.panes.values():
        places = [each.place.clip(each.clip) for each in pane.placed]
        assert not any(a.colliderect(b) for a, b in itertools.combinations(places, 2))
        assert all(pane.area.left <= each.place.left for each in pane.placed)
        assert all(each.place.right <= pane.area.right for each in pane.placed)
    assert len(teacher.lab.tables()) == 4


@pytest.mark.parametrize(
    ("scene", "seed"),
    [
        ("double", 0),
        ("rod-race", 1),
        ("double-spring", 2),
        ("chaos-map", 3),
        ("twins", 4),
        ("rainbow", 5),
    ],
)
def test_random_use_of_the_lab_breaks_nothing(teacher_in, tmp_path, scene, seed):
    teacher, random = teacher_in(scene, size=(700, 500)), np.random.default_rng(seed)
    teacher.session.capture.saver.folder = tmp_path
    clock = itertools.count(step=0.002)
    teacher.session.playback.clock = lambda: next(clock)
    for _ in range(100):
        teacher.lab.show(True)
        teacher.wait(2 / 60)
        dock = teacher.lab.dock
        dock.reveal(key := str(random.choice([k for k in dock.controls() if k != "save_as"])))
        teacher.wait(1 / 60)
        if random.random() < 0.1:
            dock.leave()
            teacher.press(teacher.pixel(teacher.motion()))
            teacher.drag(random.normal(size=(3, 2)))
            teacher.lift()
        elif found := dock.find(key):
            teacher.click(found.place.topleft + random.uniform(0.2, 0.62, 2) * found.place.size)
        if random.random() < 0.2:
            teacher.lab.arrangement.open(str(random.choice(teacher.lab.arrangement.offered)))
        teacher.look()
        assert np.isfinite(teacher.pendulum.states).all()


def test_energy_bars_open_on_a_pendulum_with_no_energy(teacher_in):
    teacher = teacher_in("double", paused=True)
    teacher.key(pygame.K_p)
    teacher.tap("zero")
    teacher.tap("card.energy")
    teacher.look()
    assert teacher.lab.cards["energy"].amounts()["energy"] == 0


def test_the_verdict_never_vouches_for_motion_that_it_did_not_measure(teacher_in):
    teacher = teacher_in("double")
    teacher.skip(60)
    teacher.key(pygame.K_c)
    teacher.wait(1.2)
    assert "true one" not in teacher.lab.cards["chaos"].verdict()[-1]
    teacher.key(pygame.K_l)
    teacher.wait(0.1)
    teacher.skip(15)
    assert teacher.lab.cards["chaos"].verdict()[-1].startswith("Only the first")


def test_crossing_the_map_or_rewinding_past_a_release_loses_nothing(teacher_in):
    teacher = teacher_in("chaos-map")
    watch = teacher.lab.measure.stopwatch
    teacher.wait(1)
    watch.toggle_release()
    teacher.lab.settings.set("gravity", 1.62)
    teacher.wait(1)
    watch.start_or_stop()
    teacher.wait(1)
    teacher.session.playback.seek(teacher.session.live, 100)
    teacher.move(teacher.session.view.map.panel.plot.center)
    teacher.wait(1)
    teacher.move((1, 1))
    teacher.session.playback.seek(teacher.session.live, 900)
    teacher.wait(0.1)
    assert (teacher.simulation.history.newest, watch.seconds) == (900, pytest.approx(1))


def test_an_arrow_never_moves_a_typed_value_the_wrong_way(teacher_in):
    teacher = teacher_in("period")
    teacher.type("gravity", "100")
    teacher.lab.dock.focus = "gravity"
    teacher.key(pygame.K_RIGHT)
    assert teacher.pendulum.model.gravity == 100
