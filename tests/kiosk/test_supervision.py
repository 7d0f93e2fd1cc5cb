import logging
import os
import signal
import subprocess
import sys
import time

import psutil
import pytest

from app.kiosk import log, supervisor
from app.kiosk.exhibit import load_exhibit
from app.kiosk.guard import Guard
from app.kiosk.strikes import Strikes
from app.show import Show
from render.canvas import new_surface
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


def test_a_scene_that_raises_is_passed_over_and_then_skipped(scene_file, monkeypatch):
    draw = Show.draw

    def failing(show, *arguments):
        assert show.stage.scene.name != "triple", "a bug"
        draw(show, *arguments)

    monkeypatch.setattr(Show, "draw", failing)
    exhibit, told = (
        load_exhibit(scene_file('scenes = ["double", "triple", "simple"]\nscene_seconds = 1')),
        [],
    )
    guard, surface = (
        Guard(exhibit, ["en"], lambda *words: told.append(words), 0, Strikes()),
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


def test_a_bad_exhibit_is_refused_and_not_retried(scene_file, tmp_path):
    result = run_command("kiosk", scene_file("idle_seconds = -1"), "--log", tmp_path / "log")
    assert (result.returncode, result.stdout) == (2, "")
    assert "line 1: idle_seconds: found -1" in result.stderr
    assert "Traceback" not in result.stderr


def until(condition):
    deadline = time.monotonic() + 200
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


@pytest.mark.parametrize("ending", ["staff keys", "SIGTERM", "SIGKILL"])
def test_in_a_real_window_it_comes_back_and_then_leaves_nothing(
    ending, display, tmp_path, scene_file
):
    def xdotool(*words):
        return subprocess.check_output(["xdotool", *words], env=display, text=True, timeout=60)

    path, exhibit = tmp_path / "log", scene_file("staff_seconds = 1")
    path.touch()
    display["HOME"] = os.devnull
    kiosk = psutil.Popen([*COMMAND, "kiosk", str(exhibit), "--log", str(path)], env=display)
    try:
        until(lambda: "window ready: 1200x900" in path.read_text())
        kiosk.children()[0].kill()
        until(lambda: path.read_text().count("window ready") == 2)
        (window,) = kiosk.children()
        xdotool(
            "search", "--sync", "--onlyvisible", "--class", "pendularium", "windowfocus", "--sync"
        )
        xdotool("key", "q", "Escape", "F11", "ctrl+q", "sleep", "1.5")
        assert kiosk.children() == [window]
        if ending == "staff keys":
            xdotool("keydown", "ctrl", "keydown", "shift", "keydown", "q")
        else:
            kiosk.send_signal(getattr(signal, ending))
        assert kiosk.wait(60) == (-9 if ending == "SIGKILL" else 0)
        until(lambda: not window.is_running() or window.status() == psutil.STATUS_ZOMBIE)
        assert "fault: the window ended with signal 9" in path.read_text()
    finally:
        if kiosk.poll() is None:
            kiosk.kill()
