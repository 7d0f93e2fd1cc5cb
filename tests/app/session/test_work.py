"""No single key or tap destroys what the user has made."""

import gc
import weakref

import pygame
import pytest

from app.input.actions import Action
from app.session import kept_work as kept_work
from scenes import library

CONTROL = pygame.KMOD_LCTRL
CHAIN = '[[pendulum]]\nmodel = "chain"\nangle = 30\n'


def count(teacher):
    player = teacher.player
    return len(
        (
            player.screens["build"].editor.draft.scene
            if player.screens["build"]
            else player.session.live.scene
        ).entries
    )


def build(teacher, added=2):
    if not teacher.player.screens["build"]:
        teacher.key(pygame.K_w)
    for _ in range(added):
        teacher.player.screens["build"].editor.add_pendulum()
    return teacher


def saved(tmp_path):
    return [library.load(path) for path in sorted(tmp_path.glob("Pendularium/*.toml"))]


@pytest.mark.parametrize("is_played", [False, True])
@pytest.mark.parametrize("way", ["arrow", "digit", "same digit", "gallery", "drop"])
def test_a_build_and_its_undo_are_there_on_return(way, is_played, teacher_in, scene_file):
    teacher = build(teacher_in("build", "simple"))
    if is_played:
        teacher.key(pygame.K_SPACE)
    match way:
        case "arrow":
            teacher.key(pygame.K_LEFT)
        case "digit":
            teacher.key(pygame.K_2, "2", pygame.KSCAN_2)
        case "gallery":
            for key in (pygame.K_TAB, pygame.K_RIGHT, pygame.K_LEFT, pygame.K_RETURN):
                teacher.key(key)
        case "drop":
            teacher.send(pygame.DROPFILE, file=str(scene_file(CHAIN)))
    teacher.look()
    teacher.key(pygame.K_1, "1", pygame.KSCAN_1)
    teacher.look()
    assert (count(teacher), bool(teacher.player.screens["build"])) == (3, not is_played)
    build(teacher, added=0).key(pygame.K_z, mod=CONTROL)
    assert count(teacher) == 2


@pytest.mark.parametrize("keys", [[pygame.K_LEFT, pygame.K_RIGHT], [pygame.K_r, pygame.K_r]])
def test_settings_and_poses_come_back(keys, teacher_in):
    teacher = teacher_in("simple", "double", paused=True)
    teacher.lab.settings.set("gravity", 3.0)
    teacher.press(teacher.pixel(teacher.motion()))
    teacher.drag([(-0.5, -0.5), (-1, 0)])
    teacher.lift()
    for key in keys:
        teacher.key(key)
    if pygame.K_r in keys:
        assert teacher.pendulum.model.gravity == 9.81
        assert "Ctrl+Z" in teacher.session.hud.notice
        teacher.key(pygame.K_z, mod=CONTROL)
    assert teacher.pendulum.model.gravity == 3
    assert teacher.motion() == pytest.approx([-1, 0, 0, 0], abs=1e-6)


def test_the_offer_to_undo_is_not_carried_into_another_scene(teacher_in):
    teacher = build(teacher_in("simple", "double"))
    teacher.key(pygame.K_r)
    assert "Ctrl+Z" in teacher.session.hud.notice
    teacher.key(pygame.K_RIGHT)
    assert not teacher.session.hud.notice


def test_resets_are_undone_and_redone_in_order_even_by_touch(teacher_in):
    teacher = build(teacher_in("build"), added=2)
    teacher.key(pygame.K_r)
    build(teacher, added=1)
    seen = []
    for name in ("undo", "undo", "undo", "redo", "redo", "redo"):
        teacher.look()
        teacher.press(teacher.player.screens["build"].knob_named(name).centre)
        teacher.lift()
        seen.append(count(teacher))
    assert seen == [1, 3, 2, 3, 1, 2]


def test_a_changed_file_wins_and_the_build_is_one_undo_away(teacher_in, scene_file):
    teacher = build(teacher_in(scene_file(CHAIN)))
    scene_file(CHAIN + "length = 2.5\n")
    teacher.wait(0.5)
    assert (count(teacher), teacher.pendulum.model.skeleton.reach) == (1, 2.5)
    assert "Ctrl+Z" in teacher.session.hud.notice
    teacher.move((5, 5))
    teacher.look()
    teacher.press(teacher.player.screens["scene"].buttons.places[Action.UNDO].center)
    teacher.lift()
    teacher.wait(0.5)
    teacher.key(pygame.K_LEFT)
    teacher.key(pygame.K_RIGHT)
    assert count(teacher) == 3


def test_a_scene_that_was_only_watched_is_not_work(teacher_in, tmp_path):
    teacher = teacher_in("build", "kapitza", "chaos-map", "rainbow")
    teacher.key(pygame.K_SPACE)
    for _ in range(4):
        teacher.wait(0.1)
        teacher.key(pygame.K_RIGHT)
    assert teacher.player.screens["build"]
    assert (teacher.session.kept_work.everything, teacher.session.hud.notice) == ([], "")


def test_quitting_saves_every_unsaved_build_once(teacher_in, scene_file, tmp_path, capsys):
    teacher = teacher_in(*(scene_file(CHAIN, f"{name}.toml") for name in "abcdefg"))
    for added in range(1, 6):
        build(teacher, added).key(pygame.K_RIGHT)
    teacher.lab.settings.set("gravity", 3.0)
    teacher.key(pygame.K_RIGHT)
    build(teacher).key(pygame.K_s, mod=CONTROL)
    teacher.key(pygame.K_q)
    teacher.player.close()
    assert [len(scene.entries) for scene in saved(tmp_path)] == [2, 3, 4, 5, 6, 3]
    assert capsys.readouterr().err.count("saved ") == 6


def test_memory_is_bounded_and_a_crowded_out_build_is_saved(teacher_in, tmp_path, monkeypatch):
    monkeypatch.setattr(kept_work, "MOST_KEPT", 2)
    teacher = teacher_in("simple", "double", "triple", "spring")
    builders, stages = [], []
    for key in [pygame.K_r] * 4 + [pygame.K_RIGHT] * 3:
        builders.append(weakref.ref(build(teacher).session.editor))
        stages.append(weakref.ref(teacher.session.live))
        teacher.key(key)
    gc.collect()
    assert [ref() is not None for ref in builders] == [False] * 5 + [True] * 2
    assert not any(ref() for ref in stages)
    assert [len(scene.entries) for scene in saved(tmp_path)] == [3] * 5


def test_quitting_saves_builds_that_are_an_undo_or_a_redo_away(teacher_in, tmp_path):
    teacher = teacher_in("simple")
    build(teacher, 1).key(pygame.K_r)
    build(teacher, 2).key(pygame.K_SPACE)
    teacher.key(pygame.K_z, mod=CONTROL)
    teacher.key(pygame.K_r)
    teacher.player.close()
    assert sorted(len(scene.entries) for scene in saved(tmp_path)) == [2, 3]
