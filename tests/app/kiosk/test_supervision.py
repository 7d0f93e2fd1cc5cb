import contextlib
import logging
import os
import re
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest

from app.kiosk.exhibit import load_exhibit
from app.kiosk.guard import Guard
from app.kiosk.supervision import log, supervisor
from app.kiosk.supervision.failures import Failures
from app.session.scene_view import SceneView
from render.raster.canvas import new_surface
from sim.native.cache_folder import cache_folder
from tests.desktops import OWN_TERMINAL, press_ctrl_c, until
from tests.helpers import COMMAND, run_command

STAND_IN = """
import json, os, sys, time
orders = json.loads(os.environ["PENDULARIUM_KIOSK"])
def tell(words): print("\\x1e" + words, flush=True)
if not orders["strikes"]:
    time.sleep(1.5)  # a compile, longer than a hang
tell("ready")
tell("scene 0 bad")
match len(orders["strikes"]):
    case 0: time.sleep(60)
    case 1: raise ValueError("boom")
    case 2: os._exit(0)
tell("dismissed")
"""


def test_hangs_and_crashes_are_restarted_until_their_scene_is_skipped(caplog):
    caplog.set_level(logging.INFO)
    supervisor.Supervisor([sys.executable, "-c", STAND_IN], logging.getLogger(), hang=1).run()
    story = [
        m for m in caplog.messages if m.startswith(("fault", "restart", "skip", "stop", "window r"))
    ]
    assert [line for line in story if "ready" not in line] == [
        "fault: the window hung", "restarting in 0 s",
        "fault: the window ended with status 1", "restarting in 0 s",
        "fault: the window ended with status 0", "skipping scene bad: it failed 3 times running",
        "restarting in 1 s", "stopped by the staff keys",
    ]  # fmt: skip
    assert "ready" in story[0]
    assert "  ValueError: boom" in caplog.messages
    assert [supervisor.backoff(n) for n in (4, 5, 10, 10**6)] == [2, 4, 60, 60]


def is_gone(process):
    with contextlib.suppress(psutil.NoSuchProcess):
        return not process.is_running() or process.status() == psutil.STATUS_ZOMBIE
    return True


WITH_A_CHILD = """
import json, os, subprocess, sys, time
child = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(600)"], stdout=1)
print("\\x1enote child", child.pid, "\\n\\x1eready\\n\\x1escene 0 bad", flush=True)
if json.loads(os.environ["PENDULARIUM_KIOSK"])["strikes"]:
    print("\\x1edismissed", flush=True)
elif sys.argv[1] == "hang":
    child.wait()
else:
    print("last words", end="", flush=True)
os._exit(3)
"""


@pytest.mark.parametrize("failure", ["crash", "hang"])
def test_a_child_that_holds_the_pipe_delays_neither_restart_nor_exit(failure, caplog):
    """The window that hangs stands for a launcher too: its child must go with it."""
    caplog.set_level(logging.INFO)
    command = [sys.executable, "-c", WITH_A_CHILD, failure]
    supervisor.Supervisor(command, logging.getLogger(), hang=1 if failure == "hang" else 600).run()
    children = [int(pid) for pid in re.findall(r"child (\d+)", caplog.text)]
    try:
        assert len(children) == 2
        assert caplog.messages[-1] == "stopped by the staff keys"
        if failure == "hang":
            assert "fault: the window hung" in caplog.messages
            with contextlib.suppress(psutil.NoSuchProcess):
                until(lambda: is_gone(psutil.Process(children[0])))
        else:
            assert {"  last words", "fault: the window ended with status 3"} < set(caplog.messages)
            assert not is_gone(psutil.Process(children[0]))  # so it was not waited for
    finally:
        for pid in children:
            with contextlib.suppress(psutil.NoSuchProcess):
                psutil.Process(pid).kill()


def test_a_scene_that_raises_is_passed_over_and_then_skipped(scene_file, monkeypatch):
    draw = SceneView.draw

    def failing(show, *arguments):
        assert show.live.scene.name != "triple", "a bug"
        draw(show, *arguments)

    monkeypatch.setattr(SceneView, "draw", failing)
    exhibit, told = (
        load_exhibit(scene_file('scenes = ["double", "triple", "simple"]\nscene_seconds = 1')),
        [],
    )
    guard, surface = (
        Guard(exhibit, ["en"], lambda *words: told.append(words), 0, Failures()),
        new_surface((200, 200)),
    )
    for _ in range(60):
        guard.frame([], 1, 0.25, surface)
    guard.close()
    scenes = "".join(detail[0] for word, detail in told if word == "scene")
    assert scenes.startswith("0120120120202")
    assert sum(word == "failed" and "a bug" in detail for word, detail in told) == 3


def test_the_log_rotates_and_survives_having_nowhere_to_go(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(log, "FILE_BYTES", 200)
    logger = log.open_log(tmp_path / "logs/kiosk.log")
    for number in range(100):
        logger.info("line %d", number)
    logger.handlers[0].close()
    assert len(list(tmp_path.glob("logs/*"))) == 1 + log.OLD_FILES
    log.open_log(tmp_path / "logs/kiosk.log/under-a-file").info("still here")
    assert "still here" in capsys.readouterr().err


@contextlib.contextmanager
def held_open(path):
    """As a viewer holds it on Windows, where it can then be neither renamed nor replaced."""
    replace = Path.replace

    def refusing(source, target):
        if path in (source, target):
            raise PermissionError
        return replace(source, target)

    with path.open(), pytest.MonkeyPatch.context() as patch:
        if sys.platform != "win32":
            patch.setattr(Path, "replace", refusing)
        yield


@pytest.mark.parametrize("held", ["log", "log.1", "log.3", "log.5"])
def test_a_log_that_is_held_open_loses_nothing(held, tmp_path, monkeypatch):
    monkeypatch.setattr(log, "FILE_BYTES", 200)
    logger, numbers = log.open_log(tmp_path / "log"), iter(range(1000, 2000))

    def write(count):
        """Gives the number of lines kept, and the largest file's size."""
        for _ in range(count):
            logger.info("%d", last := next(numbers))
        files = sorted(tmp_path.iterdir(), reverse=True)
        assert [file.suffix for file in files] == [".5", ".4", ".3", ".2", ".1", ""]
        kept = [int(line[-4:]) for file in files for line in file.read_text().splitlines()]
        assert kept == list(range(kept[0], last + 1))
        return len(kept), max(file.stat().st_size for file in files)

    before, _ = write(100)
    with held_open(tmp_path / held):
        kept, largest = write(100)
    assert largest < 220 if held == "log" else kept == before + 100
    assert write(100)[1] < 220
    logger.handlers[0].close()


def test_a_bad_exhibit_is_refused_and_not_retried(scene_file, tmp_path):
    result = run_command("kiosk", scene_file("idle_seconds = -1"), "--log", tmp_path / "log")
    assert (result.returncode, result.stdout) == (2, "")
    assert "line 1: idle_seconds: found -1" in result.stderr
    assert "Traceback" not in result.stderr


@pytest.mark.parametrize("ending", ["staff keys", "asked to stop", "killed"])
def test_in_a_real_window_it_comes_back_and_then_leaves_nothing(
    ending, desktop, tmp_path, scene_file
):
    path, exhibit = tmp_path / "log", scene_file("staff_seconds = 1")
    path.touch()
    compiled = str(cache_folder().parent)  # which is usually in the home folder
    kiosk = subprocess.Popen(
        [*COMMAND, "kiosk", str(exhibit), "--log", str(path)],
        env={"NUMBA_CACHE_DIR": compiled, **desktop.environment, "HOME": os.devnull},
        **OWN_TERMINAL,
    )
    try:
        until(lambda: f"window ready: {desktop.size}" in path.read_text())
        psutil.Process(desktop.focus()).kill()
        until(lambda: path.read_text().count("window ready") == 2)
        window = psutil.Process(desktop.focus())
        for keys in ("q", "Escape", "F11", "ctrl q"):
            desktop.tap(*keys.split())
        time.sleep(1.5)
        assert not is_gone(window)
        if ending == "staff keys":
            desktop.hold("ctrl", "shift", "q")
        elif ending == "asked to stop" and sys.platform == "win32":  # which has no SIGTERM
            press_ctrl_c(kiosk)
        elif ending == "asked to stop":
            kiosk.terminate()
        else:
            psutil.Process(int(re.search(r"process (\d+)", path.read_text())[1])).kill()
        assert (kiosk.wait(60) == 0) == (ending != "killed")
        until(lambda: is_gone(window))
        assert len(re.findall("fault: the window ended with s", path.read_text())) == 1
    finally:
        if kiosk.poll() is None:
            kiosk.kill()
