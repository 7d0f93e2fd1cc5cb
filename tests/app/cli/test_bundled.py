"""The real bundle is tried by .ci/bundle."""

import os
import subprocess
import sys

import pygame
import pytest

from app.cli import bundled
from app.system import dialog, launch
from pendularium._packaging.bundle import contents
from tests.helpers import ROOT


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setattr(os, "environ", dict(os.environ))
    monkeypatch.setattr(dialog.platformdirs, "user_log_path", lambda *_, **__: tmp_path / "logs")
    (tmp_path / "Pendularium").mkdir()
    return tmp_path / "Pendularium"


@pytest.fixture
def commands(monkeypatch):
    run = []
    monkeypatch.setattr(bundled, "main", lambda arguments: run.append(arguments) or 0)
    return run


def boxes(monkeypatch, pressed=0):
    shown = []
    monkeypatch.setattr(
        pygame.display, "message_box", lambda _, text, **__: shown.append(text) or pressed
    )
    return shown


def test_each_program_does_what_its_name_says(folder, commands):
    bundled.start(folder / "Exhibit.exe", [])
    (beside := folder.parent / "Exhibit").mkdir()
    bundled.start(folder / "EXHIBIT.EXE", [])
    bundled.start(folder / "Exhibit", ["dropped"])
    bundled.start(folder / "Exhibit", ["kiosk"])
    bundled.start(folder / "Play", [])
    bundled.start(folder / "pendularium", ["list"])
    expected = [["kiosk"], ["kiosk", str(beside)], ["kiosk", "dropped"], ["kiosk"], [], ["list"]]
    assert commands == expected


@pytest.mark.parametrize(
    ("pressed", "expected"), [(0, [["autostart", "a"]]), (1, [["autostart", "--remove"]]), (2, [])]
)
def test_starting_at_login_is_asked_first(folder, commands, monkeypatch, pressed, expected):
    answers = iter([pressed, 0])
    monkeypatch.setattr(pygame.display, "message_box", lambda *_, **__: next(answers))
    assert bundled.start(folder / "Start at login", ["a"]) == 0
    assert commands == expected


def test_with_no_console_a_mistake_is_shown_and_kept(folder, monkeypatch):
    shown = boxes(monkeypatch)
    monkeypatch.setattr(sys, "stderr", None)
    assert bundled.start(folder / "Play", ["--size", "huge"]) == 2
    assert '"huge"' in shown[0]
    assert '"huge"' in (folder.parent / "logs/last-error.txt").read_text()
    assert dialog.showing_failure(lambda: 1 / 0) == 1
    assert "ZeroDivisionError" in shown[1]
    assert bundled.start(folder / "Play", ["--version"]) == 0
    assert dialog.showing_failure(lambda: 130) == 130
    assert len(shown) == 2
    dialog.ask("Musée: wrong", "OK")
    assert shown[2] == ("Musee: wrong" if sys.platform == "linux" else "Musée: wrong")


@pytest.mark.skipif(sys.platform != "linux", reason="the search path and permissions are Linux's")
def test_other_programs_get_the_systems_libraries_and_ours_may_run(folder, commands):
    os.environ |= {"LD_LIBRARY_PATH": "/ours:/theirs", "LD_LIBRARY_PATH_ORIG": "/theirs"}
    (folder / "Exhibit").touch(0o644)
    bundled.start(folder / "Play", [])
    assert os.environ["LD_LIBRARY_PATH"] == "/theirs"
    assert os.access(folder / "Exhibit", os.X_OK)


def test_a_child_of_any_program_runs_the_module_that_was_asked_for(monkeypatch):
    monkeypatch.setattr(sys, "frozen", True, raising=False)
    python, *arguments = launch.own_command(["--version"])
    printed = subprocess.check_output(
        [python, "-m", "pendularium._packaging.bundle.entry", *arguments], cwd=ROOT
    )
    assert printed.startswith(b"pendularium ")


def test_the_bundle_takes_our_data_and_the_modules_that_nothing_imports():
    names = {path.as_posix() for path in contents.own_files()}
    assert {"assets/text/ja.toml", "sim/native/jit.py"} <= names
    assert not [name for name in names if name.endswith(".pyc")]
    assert "app.cli.__main__" in contents.own_modules()
