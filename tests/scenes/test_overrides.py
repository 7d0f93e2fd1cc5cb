import re

import numpy as np
import pygame
import pytest

from app.cli.main import main
from app.session.playlist import Playlist
from scenes import library
from scenes.format.document import SceneError
from scenes.overrides import Override

ROD = '[[pendulum]]\nmodel = "rod"\nangle = 40\n'


def parsed(*texts):
    return [Override.parse(text) for text in texts]


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("1e-3", 0.001),
        (" [1, 0.5] ", [1, 0.5]),
        ("false", False),
        ('"a, b"', "a, b"),
        ("uniform", "uniform"),
        ("#ff8000", "#ff8000"),
        ("E = mc², it's said", "E = mc², it's said"),
        ("[rigid, 40,'rigid']", ["rigid", 40, "rigid"]),
        ("{amplitude=[0,.1], frequency=2}", {"amplitude": [0, ".1"], "frequency": 2}),
        ("{en=On the Moon, fr=l'été}", {"en": "On the Moon", "fr": "l'été"}),
        ("1\nmass = 2", "1\nmass = 2"),
    ],
)
def test_a_value_is_toml_whose_quotes_the_shell_may_have_removed(text, value):
    assert Override.parse(f"key={text}").value == value


def test_keys_reach_the_scene_any_pendulum_and_their_tables():
    texts = ["gravity=2", "mass=5", "Mass=3", "P3.length=4", "p2.colour=#ff8000", "view.height=7"]
    texts += ["p2.drive.amplitude=[0,.1]", "p2.drive.frequency=6"]
    scene = library.find("rod-race", parsed(*texts))
    assert [model.gravity for model in scene.models] == [2, 2, 2]
    assert [model.masses.total for model in scene.models] == pytest.approx([3, 1, 1])
    assert [model.skeleton.reach for model in scene.models] == pytest.approx([1, 1, 4])
    assert [model.shake for model in scene.models] == [0, 0.1, 0]
    assert (scene.entries[1].color, scene.view.height) == ("#ff8000", 7)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("length", "write KEY=VALUE"),
        ("length=", "write KEY=VALUE"),
        ("length=[1,", "quotes round it all"),
        ("length=-1", "pendulum 1, length: found -1; use a number from"),
        ("length=1,0.5", "a list goes in brackets, as in [1,0.5]"),
        ("length=1m", "with a unit after the number"),
        ("lenght=1", 'did you mean "length"'),
        ("gravty=1", 'did you mean "gravity"'),
        ("view.hieght=1", 'did you mean "height"'),
        ("p2.length=1", "no pendulum 2; use p1"),
        ("p0.length=1", "no pendulum 0"),
        ("p1=1", "such as p1.length"),
        ("p1.gravity=1", "leave out p1."),
        ("pendulum.length=1", "as in p1.length"),
        ("length.first=1", "length is not a table"),
        ("drive..phase=1", "not a key"),
        ("drive.frequency=2", "has no amplitude"),
        ("links=3", '"links" makes the number of links 3'),
    ],
)
def test_a_fault_names_the_override_and_the_fix(text, message):
    with pytest.raises(SceneError, match=f"--set {re.escape(text)}: .*{re.escape(message)}"):
        library.find("double", parsed("damping=0.1", text))


def test_faults_are_blamed_on_whatever_made_them(scene_file):
    path = scene_file(ROD + "mass = -1")
    with pytest.raises(SceneError, match=r"scene.toml: line 4: pendulum 1, mass: found -1"):
        library.load(path, parsed("length=2"))
    with pytest.raises(SceneError, match=r"scene.toml: --set mass=-2: pendulum 1, mass: found -2"):
        library.load(path, parsed("length=2", "mass=-2"))
    assert library.load(path, parsed("mass=2")).models[0].masses.total == 2


@pytest.mark.parametrize(
    "command",
    [
        "simulate --seconds=1 -o out.csv",
        "map --size=8x8 --seconds=3 -o out.npy",
        "record --seconds=1 --size=64x64 -o out.png",
        "--size=200x200 --paused --quit-after=0 --trace out.csv",
    ],
)
def test_each_command_gives_what_it_would_from_an_edited_file(
    command, scene_file, tmp_path, monkeypatch, capsys
):
    monkeypatch.chdir(tmp_path)
    words, outputs = [*command.split(), "scene.toml"], []
    for length, options in ((1, []), (1, ["--set", "length=[1,0.2]"]), (0.2, [])):
        scene_file(f'[[pendulum]]\nmodel = "chain"\nangle = 99\nlength = [1, {length}]')
        assert main([*words, *options]) == 0
        outputs.append((tmp_path / words[-2]).read_bytes())
    assert outputs[0] != outputs[1] == outputs[2]
    assert main([*words, "--set", "mass=0"]) == 2
    assert "--set mass=0: pendulum 1, mass: found 0" in capsys.readouterr().err


def test_only_the_named_scenes_change_or_else_the_first(scene_file, tmp_path):
    def changed(*names):
        playlist = Playlist.from_names(list(names), parsed("gravity=7"))
        assert playlist.current.models[0].gravity == 7
        return [scene.name for scene in playlist.scenes if scene.models[0].gravity == 7]

    scene_file(ROD, "a.toml"), scene_file(ROD, "b.toml")
    assert changed() == [library.bundled()[0].name]
    assert changed("spring") == ["spring"]
    assert changed("spring", str(tmp_path)) == ["spring", "a", "b"]


def test_an_own_scene_stays_changed_when_its_folder_is_read_again(
    scene_file, tmp_path, monkeypatch
):
    (tmp_path / "Pendularium").mkdir()
    monkeypatch.chdir(scene_file(ROD, "Pendularium/a.toml").parent)
    playlist = Playlist.from_names(["a.toml"], parsed("gravity=7"))
    playlist.look_for_own_scenes()
    assert playlist.current.models[0].gravity == 7


def test_in_play_it_outlasts_reset_and_reload_and_never_reaches_the_file(
    teacher_in, scene_file, monkeypatch
):
    path, from_names = scene_file(ROD), Playlist.from_names
    monkeypatch.setattr(Playlist, "from_names", lambda n: from_names(n, parsed("length=3")))
    teacher = teacher_in(path)
    scene_file(edited := ROD + "length = 2\ndamping = 0.5\n")
    teacher.wait(0.5)
    for key in (pygame.K_r, pygame.K_RIGHT, pygame.K_LEFT):
        teacher.key(key)
    model = teacher.pendulum.model
    assert (model.skeleton.reach, model.damping) == (3, 0.5)

    teacher.key(pygame.K_s, mod=pygame.KMOD_LCTRL)
    (saved,) = teacher.session.capture.close()
    assert np.isclose(library.load(saved).models[0].skeleton.reach, 3)
    assert path.read_text() == edited
