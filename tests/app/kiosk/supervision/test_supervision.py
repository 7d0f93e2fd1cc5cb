import contextlib
import logging
import os
import re
import subprocess
import sys
import time
from collections import Counter
from pathlib import Path

import numpy as np
import psutil
import pygame
import pytest

from app.kiosk.exhibit import load_exhibit
from app.kiosk.guard import Guard
from app.kiosk.processes.look import Look, packed
from app.kiosk.supervision import log, pulse, supervisor
from app.kiosk.supervision.child import Child
from app.kiosk.supervision.failures import Failures
from app.kiosk.usage.archive import Archive
from app.kiosk.usage.tally import Tally
from app.session.scene_view import SceneView
from render.raster.canvas import new_surface
from sim.native.cache_folder import cache_folder
from tests.desktops import OWN_TERMINAL, X11, first_screen, press_ctrl_c, started, until, x_server
from tests.helpers import COMMAND, ROOT, run_command

STAND_IN = """
import os, subprocess, sys, time
from app.kiosk.supervision.messages import Link, tell
link = Link()
while link.role == "cover":
    if "front" in (orders := link.orders()):
        print("cover in front:", orders["front"], flush=True)
        tell("covering", "in front" if orders["front"] else "behind")
    link.beat()
    time.sleep(0.02)
if not link.has_played:
    time.sleep(1.2)  # a compile, longer than a hang
tell("look", "{}")
while not (orders := link.orders().get("play")):
    link.beat()
    time.sleep(0.02)
strikes = len(orders["strikes"])
tell("scene", "0 bad")
tell("ready")
"""


@pytest.fixture
def supervised(caplog, tmp_path, monkeypatch):
    """Runs a supervisor whose windows go on with `script`. Gives the counts that it kept."""
    caplog.set_level(logging.INFO)
    monkeypatch.setenv("PYTHONPATH", str(ROOT))

    def run(script, hang=1):
        archive, command = Archive(tmp_path / "usage"), [sys.executable, "-c", STAND_IN + script]
        supervisor.Supervisor(command, logging.getLogger(), Tally(archive, print), hang).run()
        days = [day for month in archive.months() for day in archive.read(month)[0].days.values()]
        return sum(days, Counter())

    return run


FAILING = """
tell("usage", '{"what": "tries", "scene": "bad"}')
tell("usage", '{"what": "tri')
match strikes:
    case 0:
        while True: pass
    case 1: raise ValueError("boom")
    case 2: os._exit(0)
tell("dismissed")
"""


def test_hangs_and_crashes_are_restarted_until_their_scene_is_skipped(supervised, caplog):
    counts = supervised(FAILING, hang=0.7)
    story = [m for m in caplog.messages if m.startswith(("fault", "restart", "skip", "stop"))]
    assert story == [
        "fault: the window hung", "restarting in 0 s",
        "fault: the window ended with status 1", "restarting in 0 s",
        "fault: the window ended with status 0", "skipping scene bad: it failed 3 times running",
        "restarting in 1 s", "stopped by the staff keys",
    ]  # fmt: skip
    assert "  ValueError: boom" in caplog.messages
    assert sys.platform == "win32" or "most recent call first" in caplog.text  # where it hung
    assert "cover in front: True" in caplog.text.partition("restarting in 1 s")[2]
    assert [counts[key] for key in ("tries/bad", "faults/hang", "faults/crash")] == [4, 1, 2]
    assert counts["running"] >= counts["down"] >= 1
    assert [supervisor.backoff(n) for n in (4, 5, 10, 10**6)] == [2, 4, 60, 60]


@pytest.mark.parametrize(
    ("state", "seconds"),
    [
        ({"is_stopped": True}, 3.5),
        ({"used": 1, "is_queuing": True}, 3.5),  # spinning
        ({"spare": 2}, 3.5),  # deadlocked
        ({}, 9),  # deadlocked, or waiting for the display, on a busy computer
        ({"used": 0.2, "is_queuing": True}, 14.5),
        ({"spare": 2, "is_queuing": True}, 30),  # waiting for the disk, or for a limited core
        ({"spare": 2, "page_faults": 50}, 30),
    ],
)
def test_silence_counts_only_while_the_process_could_have_spoken(state, seconds, monkeypatch):
    """The state's totals are for one second."""

    def reading(pid):
        flags = {key: value for key, value in state.items() if value is True}
        totals = {key: value * beating.silence for key, value in state.items()}
        return pulse.Reading(**{"used": 0, "spare": 0, **totals, **flags})

    monkeypatch.setattr(pulse, "reading_of", reading)
    beating = pulse.Pulse()
    while not beating.has_hung(pulse.HANG_SECONDS):
        beating.wait(0.03, 0)
    assert beating.silence == pytest.approx(seconds, abs=0.2)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux reports on each thread")
def test_a_real_process_is_read_as_asleep_as_spinning_in_a_thread_and_as_stopped():
    script = """
import threading
def spin():
    while True: pass
input()
threading.Thread(target=spin).start()
"""
    with started([sys.executable, "-c", script], stdin=subprocess.PIPE) as child:
        until(lambda: not pulse.reading_of(child.pid).is_queuing)
        child.stdin.write(b"\n")
        child.stdin.flush()
        process = psutil.Process(child.pid)
        until(lambda: process.num_threads() == 2 and process.status() == psutil.STATUS_SLEEPING)
        until(lambda: pulse.reading_of(child.pid).is_queuing)
        process.suspend()
        until(lambda: pulse.reading_of(child.pid).is_stopped)
        child.kill()


def is_gone(process):
    with contextlib.suppress(psutil.NoSuchProcess):
        return not process.is_running() or process.status() == psutil.STATUS_ZOMBIE
    return True


WITH_A_CHILD = """
child = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(600)"], stdout=1)
tell("note", f"child {child.pid}")
if strikes:
    tell("dismissed")
elif failure == "hang":
    child.wait()
else:
    print("last words", end="", flush=True)
os._exit(3)
"""


@pytest.mark.parametrize("failure", ["crash", "hang"])
def test_a_child_that_holds_the_pipe_delays_neither_restart_nor_exit(failure, supervised, caplog):
    """The window that hangs stands for a launcher too: its child must go with it."""
    supervised(f"failure = {failure!r}{WITH_A_CHILD}", hang=1 if failure == "hang" else 600)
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


@pytest.mark.parametrize("has_visitor", [False, True])
def test_an_edit_fades_in_when_the_tour_next_begins_a_scene(has_visitor, guarded, scene_file):
    public = guarded('scenes = ["simple", "double"]\nscene_seconds = 1\nidle_seconds = 2')
    edited = 'scenes = ["triple", "simple", "double"]\ntheme = "light"'
    public.guard.renew(lambda: (load_exhibit(scene_file(edited)), ["fr"]))
    if has_visitor:
        public.key(pygame.K_x)
    first, greys = public.guard.kiosk, []
    for _ in range(80):
        public.wait(0.05)
        greys.append(pygame.transform.average_color(public.surface)[0])
        if first is public.guard.kiosk:
            kept_for = 0.05 * len(greys)
    assert kept_for == pytest.approx(2 if has_visitor else 1, abs=0.2)
    session = public.guard.kiosk.session
    assert session.live.scene.name == ("simple" if has_visitor else "double")
    assert (session.words.language, session.theme.name) == ("fr", "light")
    assert greys[-1] - greys[0] > 150
    assert max(np.diff(greys)) < 30


def test_an_edit_is_taken_even_if_no_scene_lasts_its_time(guarded, scene_file):
    public = guarded('scenes = "simple"\nscene_seconds = 600')
    public.guard.renew(lambda: (load_exhibit(scene_file('scenes = "double"')), ["en"]))
    public.wait(0.1)
    public.guard.close()  # as after a scene has failed
    public.wait(0.1)
    assert public.guard.kiosk.session.live.scene.name == "double"


def test_a_scene_in_three_dimensions_plays_with_sound(guarded, monkeypatch):
    monkeypatch.setenv("SDL_AUDIODRIVER", "dummy")
    notes = []
    monkeypatch.setattr("app.kiosk.chimes.Chimes._play", lambda *note: notes.append(note))
    guarded('scenes = ["spherical"]\nsound = true').wait(2.5, step=0.05)
    pygame.mixer.quit()
    assert notes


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
        children = psutil.Process(kiosk.pid).children(recursive=True)
        assert len(children) >= 3
        if ending == "staff keys":
            desktop.hold("ctrl", "shift", "q")
        elif ending == "asked to stop" and sys.platform == "win32":  # which has no SIGTERM
            press_ctrl_c(kiosk)
        elif ending == "asked to stop":
            kiosk.terminate()
        else:
            psutil.Process(int(re.search(r"process (\d+)", path.read_text())[1])).kill()
        assert (kiosk.wait(60) == 0) == (ending != "killed")
        until(lambda: all(map(is_gone, children)))
        assert len(re.findall("fault: the window ended with s", path.read_text())) == 1
    finally:
        if kiosk.poll() is None:
            kiosk.kill()


def test_the_cover_hides_the_desktop_and_lets_the_staff_leave(tmp_path, monkeypatch):
    """A real cover on a real screen, with no window that can play."""
    picture = pygame.Surface((40, 10))
    picture.fill("blue")
    picture.fill("red", (15, 2, 10, 6))
    look = Look(0, packed(picture), ["ctrl", "q"], 0.2)
    with x_server("400x300", pictures=tmp_path) as environment:
        for name in ("DISPLAY", "SDL_VIDEODRIVER"):
            monkeypatch.setenv(name, environment[name])
        cover = Child([*COMMAND, "kiosk"], "cover", False, logging.getLogger())

        def has_said(word, detail):
            list(cover.news())
            return cover.said.get(word) == detail

        try:
            cover.order("look", str(look))
            until(lambda: has_said("covering", "behind"))
            screen = until(lambda: (seen := first_screen(tmp_path))[-1, -1, 2] and [seen])[0]
            assert screen.max(axis=2).min() > 100
            assert screen[200, 150, 0] > 250
            cover.order("front", True)
            until(lambda: has_said("covering", "in front"))
            X11(environment).hold("ctrl", "q")
            until(lambda: has_said("dismissed", ""))
        finally:
            cover.end()
