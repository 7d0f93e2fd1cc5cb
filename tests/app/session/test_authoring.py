import errno
import os
from dataclasses import replace
from pathlib import Path

import pygame
import pytest

from app.input.actions import Action
from app.kiosk.wording import explanation
from app.session.playlist import Playlist
from assets.catalogue import Catalogue
from scenes import library
from scenes.format.document import SceneError

ROD = '[[pendulum]]\nmodel = "rod"\nangle = 40\n'


def save(teacher):
    teacher.key(pygame.K_s, mod=pygame.KMOD_LCTRL)
    saver = teacher.session.capture.saver
    saver._writer.submit(int).result()
    teacher.player.update(0, teacher.size)
    return max(saver.folder.glob("*.toml"), key=lambda path: len(path.name), default=None)


def test_a_saved_file_reloads_and_a_broken_one_leaves_the_last_good_one(teacher_in, scene_file):
    teacher = teacher_in(path := scene_file(ROD))
    scene_file(ROD + "length = 2\n")
    teacher.wait(0.5)
    assert teacher.pendulum.model.skeleton.reach == 2
    before = teacher.look()

    scene_file(ROD + "length = 2,5\n")
    teacher.wait(20)
    assert "line 4: pendulum 1, length" in teacher.session.hud.problem
    assert "decimal comma" in teacher.session.hud.problem
    assert teacher.simulation.time > 20
    assert (teacher.look()[300:660, :40] != before[300:660, :40]).mean() > 0.3

    path.unlink()
    teacher.wait(0.1)
    scene_file(ROD + "length = 2.5\n")
    teacher.wait(0.5)
    teacher.key(pygame.K_r)
    assert (teacher.pendulum.model.skeleton.reach, teacher.session.hud.problem) == (2.5, "")


def test_a_dropped_file_opens_or_says_why_not(teacher_in, scene_file):
    teacher = teacher_in("double")
    teacher.send(pygame.DROPFILE, file=str(scene_file("mass = 1 kg", "bad.toml")))
    assert teacher.session.live.scene.name == "double"
    assert "line 1" in teacher.session.hud.notice
    scene_file(ROD, "bad.toml")
    teacher.wait(0.5)
    assert teacher.session.live.scene.name == "bad"
    teacher.send(pygame.DROPFILE, file=str(scene_file(ROD, "mon pendule é.toml")))
    assert teacher.player.title.startswith("mon pendule é")
    scene_file(ROD + "length = 3", "bad.toml")
    teacher.key(pygame.K_LEFT)
    teacher.wait(0.5)
    assert teacher.pendulum.model.skeleton.reach == 3


def test_own_scenes_join_the_gallery_and_a_broken_one_hides_none(teacher_in, scene_file, tmp_path):
    (tmp_path / "Pendularium").mkdir()
    scene_file("oops", "Pendularium/a.toml")
    scene_file(ROD, "Pendularium/b.toml")
    teacher = teacher_in()
    assert "a.toml: line 1" in teacher.session.hud.notice
    scene_file(ROD, "Pendularium/c.toml.txt")
    teacher.key(pygame.K_TAB)
    gallery = teacher.player.screens["gallery"]
    assert [gallery.scenes[i].name for i in gallery.groups["Your scenes"]] == ["b", "c"]
    assert len(Playlist.from_names([str(tmp_path / "Pendularium")]).scenes) == 2
    with pytest.raises(SceneError):
        Playlist.from_names([str(tmp_path / "Pendularium/a.toml")])


@pytest.mark.parametrize(
    "name", ["inverted-triple", "bungee", "soliton", "magnets", "rod-race", "spring-crowd"]
)
def test_a_saved_moment_carries_on_with_the_same_motion(name, teacher_in):
    teacher = teacher_in(name)
    teacher.wait(0.7)
    teacher.lab.settings.set("mass", 0.7)
    teacher.skip(0.337)
    reopened = teacher_in(save(teacher))
    assert reopened.simulation.tick == 0
    for each in (teacher, reopened):
        each.simulation.advance(400)
    for one, other in zip(teacher.simulation.pendulums, reopened.simulation.pendulums, strict=True):
        assert other.motion(0) == pytest.approx(one.motion(0), abs=1e-8)
        assert other.model.copies == one.model.copies


def test_a_save_keeps_instruments_and_builder_work_and_replaces_nothing(teacher_in):
    teacher = teacher_in("build")
    teacher.session.editor.add_pendulum()
    first = save(teacher)
    assert len(library.load(first).entries) == 2
    for key in (pygame.K_e, pygame.K_g):
        teacher.key(key)
    teacher.tap("plot.kind", "plot.kind.phase")
    save(teacher)
    (second,) = set(first.parent.iterdir()) - {first}
    reopened = teacher_in(second)
    assert (reopened.lab.arrangement.opened, reopened.lab.cards["plot"].choice.kind) == (
        ["plot", "energy"],
        "phase",
    )
    assert len(reopened.simulation.pendulums) == 2
    assert teacher.session.playlist.index_of(second)


@pytest.mark.parametrize("number", [errno.ENOSPC, errno.EROFS])
def test_a_failed_save_is_reported_and_loses_nothing(number, teacher_in, monkeypatch):
    def fail(path, data):
        path.write_text("half")
        raise OSError(number, os.strerror(number))

    teacher = teacher_in("double")
    teacher.wait(1)
    with monkeypatch.context() as patch:
        patch.setattr(Path, "write_bytes", fail)
        assert save(teacher) is None
    assert os.strerror(number) in teacher.session.hud.notice
    assert not list(teacher.session.capture.saver.folder.iterdir())
    assert teacher.simulation.time == pytest.approx(1)
    assert save(teacher)


def test_a_view_beyond_a_files_range_is_saved_as_the_nearest(teacher_in, scene_file):
    soft = '[[pendulum]]\nmodel = "spring"\nstiffness = 1e-6\nangle = [100, 10]'
    teacher = teacher_in(scene_file(soft))
    teacher.session.view.framing.zoom((9, 9), 0.5)
    assert library.load(save(teacher)).view.height <= 1e6


@pytest.mark.parametrize("language", ["en", "fr", "ja"])
def test_a_copy_of_a_bundled_scene_keeps_its_explanation(language, scene_file):
    words = Catalogue(language)
    for scene in library.bundled():
        copy = library.load(scene_file(scene.path.read_text("utf-8"), "mine.toml"))
        assert explanation(copy, words) == words(f"about.{scene.name}")
        reworded = replace(copy, title={"en": "Ours"}, caption={"en": "Look."})
        assert explanation(reworded, words) == words(f"about.{scene.name}")


def test_a_saved_moment_is_explained_but_a_rebuilt_or_unrelated_scene_is_not(
    teacher_in, scene_file
):
    words, teacher = Catalogue("fr"), teacher_in("double")
    teacher.wait(1)
    assert explanation(library.load(save(teacher)), words) == words("about.double")
    teacher.player.act(Action.BUILD)
    teacher.session.editor.add_pendulum()
    text = library.find("double").path.read_text("utf-8")
    for other in (
        teacher.session.editor.draft.scene,
        library.load(scene_file(ROD, "double.toml")),
        library.load(scene_file(text.replace('"chain"', '"spring"'))),
    ):
        assert explanation(other, words) == words("kiosk.any_scene")
