import csv
import itertools
from dataclasses import replace

import numpy as np
import pygame
import pytest

from app.input.actions import Action
from app.screens.saving.layout import Role
from app.screens.saving.tracing import apparatus_in
from app.screens.saving.view import lines_of
from app.session.rules import Rules
from app.shell.keys import KEYS
from app.system.languages import usable_languages
from render import text
from scenes import library
from tests.helpers import pixels_of


def dialog(teacher):
    return teacher.player.screens[Action.SAVE_AS]


def open_dialog(teacher):
    teacher.key(pygame.K_s, mod=pygame.KMOD_LCTRL | pygame.KMOD_LSHIFT)
    return dialog(teacher)


def tap(teacher, *labels):
    """Each is the start of a part's words. None stands for the name."""
    for label in labels:
        teacher.player.update(0, teacher.size)
        parts = [part for part in dialog(teacher).layout.parts if part.act]
        exact = [part for part in parts[1:] if part.words == label]
        part = (exact or [p for p in parts[1:] if p.words.startswith(label)] if label else parts)[0]
        teacher.press(part.area.center)
        teacher.lift()


def written(teacher):
    saver = teacher.session.capture.saver
    saver._writer.submit(int).result()
    teacher.player.update(0, teacher.size)
    return sorted(saver.folder.glob("*"))


def save_as(teacher, name, *labels):
    open_dialog(teacher)
    teacher.key(pygame.K_a, mod=pygame.KMOD_LCTRL)
    teacher.send(pygame.TEXTINPUT, text=name)
    tap(teacher, *labels, "Save")
    return written(teacher)


def test_the_set_up_starts_again_and_the_moment_carries_on(teacher_in):
    teacher = teacher_in("double")
    teacher.lab.settings.set("mass", 0.7)
    teacher.session.live.place(0, pose := np.array([0.3, -0.4, 0, 0]))
    teacher.wait(0.5)
    save_as(teacher, "Leçon 3: 振り子")
    now = teacher.pendulum.states[0].copy()
    set_up, moment = paths = save_as(teacher, "Now", "This moment")
    assert [path.name for path in paths] == ["Leçon 3_ 振り子.toml", "Now.toml"]
    assert str(moment) in teacher.session.hud.notice
    playlist = teacher.session.playlist
    scene = playlist.scenes[playlist.index_of(set_up)]
    assert teacher.session.words.pick(scene.title) == "Leçon 3: 振り子"
    assert scene.models[0].start() == pytest.approx(pose)
    assert scene.models[0].masses.total == pytest.approx(1.4)
    assert library.load(moment).models[0].start() == pytest.approx(now)


def test_a_build_is_named_and_saved_with_the_pointer_alone(teacher_in):
    teacher = teacher_in("build")
    teacher.session.editor.add_pendulum()
    teacher.wait(0.1)
    builder = teacher.player.screens[Action.BUILD]
    for taps in (
        (None, "Shift", "T", "w", "x", "Erase", "o", "Space", "àâä", "é", "Done"),
        ("Picture of the apparatus", "SVG"),
    ):
        teacher.press(builder.knob_named("save").centre)
        teacher.lift()
        tap(teacher, *taps, "Save")
    picture, scene = written(teacher)
    assert (picture.name, scene.name) == ("Two é.svg", "Two é.toml")
    assert len(library.load(scene).entries) == 2
    assert teacher.player.screens.main is builder
    teacher.session.close()
    assert len(list(scene.parent.iterdir())) == 2, "it needed no saving on the way out"


def test_pictures_and_data_have_names_of_their_own(teacher_in):
    teacher = teacher_in("simple")
    teacher.key(pygame.K_g)
    teacher.wait(1)
    teacher.session.hud.show_hint(False)
    window = teacher.look()
    for taps in (["Picture of the window"], ["Plot", "SVG"], ["Data"]):
        open_dialog(teacher)
        tap(teacher, *taps, "Save")
    files = {path.suffix: path for path in written(teacher)}
    assert files[".svg"].stem == "Simple pendulum - Angle 1 against Time"
    assert "Angle 1 (°)" in files[".svg"].read_text("utf-8")
    assert (pixels_of(pygame.image.load(files[".png"])) == window).mean() > 0.97
    heading, *rows = csv.reader(files[".csv"].read_text("utf-8-sig").splitlines())
    assert ({"Time (s)", "Angle 1 (°)"} <= set(heading), len(rows)) == (True, 300)


def test_the_apparatus_has_the_overlays_but_no_trail_and_no_theme(teacher_in):
    teacher = teacher_in("double")
    teacher.wait(1)
    view = teacher.session.view
    bare = apparatus_in(view)
    assert len(bare.marks) < 20
    for name in ("forces", "ruler"):
        teacher.lab.overlays.toggle(name)
    teacher.player.update(0, teacher.size)
    dark = apparatus_in(view)
    assert {"W", "T", "2.000"} <= {words.split()[0] for words, _ in dark.labels}
    assert teacher.lab.context.theme is teacher.session.theme
    teacher.key(pygame.K_d)
    teacher.player.update(0, teacher.size)
    assert apparatus_in(view).marks[:, :11] == pytest.approx(dark.marks[:, :11])


def test_any_name_stays_in_the_folder_and_replaces_nothing(teacher_in):
    teacher = teacher_in("simple")
    for name in ("../up", "nul", "a", "a", "a.toml", "長" * 200, "\x00\t", "..."):
        paths = save_as(teacher, name)
    stems = {path.stem for path in paths}
    assert len(stems) == 8
    assert {"_up", "nul_", "a", "a (2)", "a (3)", "長" * 66, "Simple pendulum"} < stems


def test_a_failure_is_told_and_the_name_is_kept(teacher_in, scene_file):
    teacher = teacher_in("simple")
    teacher.session.capture.saver.folder = scene_file("") / "below-a-file"
    save_as(teacher, "Lesson")
    assert teacher.session.hud.notice.startswith("Not saved")
    assert open_dialog(teacher).form.name.text == "Lesson"


def test_letters_are_no_commands_and_the_scene_waits(teacher_in):
    teacher = teacher_in("simple")
    form = open_dialog(teacher).form
    for letter in "qs 2":
        teacher.key(ord(letter), letter)
        teacher.send(pygame.TEXTINPUT, text=letter)
    for key in (pygame.K_HOME, pygame.K_RIGHT, pygame.K_DELETE):
        teacher.key(key)
    teacher.wait(0.2)
    assert (form.name.text, teacher.simulation.tick, teacher.player.running) == ("q 2", 0, True)
    pygame.scrap.put_text("実験\n")
    teacher.key(pygame.K_v, mod=pygame.KMOD_LCTRL)
    assert form.name.text == "q実験 2"
    teacher.key(pygame.K_ESCAPE)
    teacher.look()
    assert (dialog(teacher), written(teacher)) == (None, [])


def test_help_lists_it_and_an_exhibit_does_not_offer_it(teacher_in):
    teacher = teacher_in("build")
    assert KEYS.cap_of(Action.SAVE_AS, teacher.session.words) == "Ctrl+Shift+S"
    teacher.session.rules = Rules(is_locked=True)
    assert not open_dialog(teacher)
    teacher.player.update(0, (800, 600))
    assert not teacher.player.screens[Action.BUILD].knob_named("save")


@pytest.mark.parametrize("code", ["en", "fr", "ja"])
def test_nothing_overlaps_or_is_cut_short(teacher_in, code):
    if withheld := usable_languages([code])[1]:
        pytest.skip(withheld[0])
    teacher = teacher_in("double")
    teacher.session.words.switch(code)
    for name in ("plot", "second_plot"):
        teacher.lab.arrangement.toggle(name)
    teacher.wait(0.1)
    screen = open_dialog(teacher)
    form = screen.form
    form.choices = [*form.choices, *(replace(form.choices[-1]) for _ in range(3))]

    def check():
        for size in [(1024, 768), (1280, 720), (720, 1280), (3840, 2160)]:
            teacher.player.update(0, size)
            layout = screen.layout
            assert pygame.Rect((0, 0), size).contains(layout.panel)
            assert layout.size >= min(size) / 40
            for one, other in itertools.combinations(layout.parts, 2):
                assert not one.area.colliderect(other.area)
            assert sum(part.role is Role.PRIMARY for part in layout.parts) == 1
            for part in layout.parts:
                lines, points, room = lines_of(part, layout.size)
                assert layout.panel.contains(part.area)
                assert not part.act or min(part.area.size) >= min(size) / 14
                assert "".join("".join(lines).split()) == "".join(part.words.split())
                assert len(lines) * text.line_height(points) <= room.height + 1
                assert len(lines) == 1 or part.role in (Role.CHOICE, Role.NOTE), lines

    for choice in form.choices:
        form.choose(choice)
        check()
    form.touch_name()
    for _ in range(3):
        check()
        form.turn_page()
