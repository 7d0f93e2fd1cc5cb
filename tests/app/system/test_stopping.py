"""Ctrl+C, a request to terminate, and a terminal that closes."""

import ctypes
import os
import signal
import subprocess
import sys
import time

import imageio_ffmpeg
import pytest

from app.system.stopping import SIGNALS, Stopped, stoppable, undisturbed
from tests.desktops import OWN_TERMINAL
from tests.helpers import ROOT

# The program, which presses V if it plays. Once the file "stop" exists, its whole process group
# gets the signal, as from a terminal. On Windows only Ctrl+C can be sent so, to its console.
PROGRAM = """
import os, pathlib, signal, sys, threading, time
import platformdirs
from app.cli.main import main

folder, number, *arguments = sys.argv[1:]
platformdirs.user_documents_path = lambda: pathlib.Path(folder)
signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job is deaf to it
if hasattr(signal, "SIGHUP"):
    signal.signal(signal.SIGHUP, signal.SIG_DFL)

def terminal():
    while not (pathlib.Path(folder) / "stop").exists():
        time.sleep(0.02)
    if sys.platform != "win32":
        os.killpg(0, int(number))
    elif int(number) == signal.SIGINT:
        os.kill(0, signal.CTRL_C_EVENT)
    else:
        signal.raise_signal(int(number))

if "--size" in arguments[:2]:
    from app.input.actions import Action
    from app.shell.player import Player

    def update(self, *arguments, update=Player.update):
        if not self.session.capture.clip:
            self.act(Action.CLIP)
        elif self.session.capture.clip.frames > 20:
            (pathlib.Path(folder) / "stop").touch()
        update(self, *arguments)

    Player.update = update

threading.Thread(target=terminal, daemon=True).start()
sys.exit(main(arguments))
"""
CLOSING = signal.SIGBREAK if sys.platform == "win32" else signal.SIGHUP


def started(folder, number, *arguments):
    command = [sys.executable, "-c", PROGRAM, folder, str(int(number)), *arguments]
    return subprocess.Popen(command, cwd=ROOT, stderr=subprocess.PIPE, **OWN_TERMINAL)


@pytest.mark.filterwarnings("ignore::ResourceWarning")
@pytest.mark.parametrize(
    ("number", "status"), [(signal.SIGINT, 130), (signal.SIGTERM, 0), (CLOSING, 128 + CLOSING)]
)
def test_a_clip_is_finished_however_the_program_is_stopped(number, status, tmp_path):
    with started(tmp_path, number, "double", "--size", "320x240") as process:
        if number == CLOSING:
            process.stderr.close()
        said = b"" if number == CLOSING else process.stderr.read()
        assert process.wait(200) == status
    (path,) = (tmp_path / "Pendularium").iterdir()
    assert sum(1 for _ in imageio_ffmpeg.read_frames(str(path))) > 21
    assert number == CLOSING or said.decode(errors="replace").strip().endswith(path.name)


@pytest.mark.parametrize(
    ("number", "arguments", "name"),
    [
        (signal.SIGINT, "record double --seconds 900 --size 320x180", "a.mp4"),
        (CLOSING, "record double --seconds 900 --size 320x180", "a.gif"),
        (signal.SIGTERM, "simulate double --seconds 1e5 --every 1", "a.npz"),
        (CLOSING, "simulate double --seconds 1e5 --every 1", "a.csv"),
        (CLOSING, "map double --seconds 100", "a.npy"),
    ],
)
def test_an_interrupted_command_leaves_only_the_old_file(number, arguments, name, tmp_path):
    (folder := tmp_path / "out").mkdir()
    (path := folder / name).write_text("old")
    least = 1000 if arguments.startswith("record") else 0
    with started(tmp_path, number, *arguments.split(), "-o", path) as process:
        while not any(draft.stat().st_size >= least for draft in folder.glob(".*.part")):
            assert process.poll() is None
            time.sleep(0.05)
        (tmp_path / "stop").touch()
        assert (process.stderr.read(), process.wait(200)) == (b"", 128 + number)
    assert (list(folder.iterdir()), path.read_text()) == ([path], "old")


# Ctrl+C comes just after another thread has begun a frame, and that thread is then held up.
MID_FRAME = """
import signal, sys, threading, time
from app.cli.main import main
from render.raster import bands
from sim.native.team import ParallelJob

def together(job, workers, usual=bands.together):
    if workers == 1 or threading.current_thread() is not threading.main_thread():
        return usual(job, workers)
    has_begun = threading.Event()
    def late(worker):
        if worker:
            has_begun.set()
            time.sleep(1)
        job(worker)
    drawing = ParallelJob(late, workers)
    has_begun.wait()
    signal.raise_signal(signal.SIGINT)
    drawing.join()

bands.together = together
signal.signal(signal.SIGINT, signal.default_int_handler)
sys.exit(main())
"""


@pytest.mark.parametrize("arguments", ["double", "record double --seconds 1 -o a.png"])
def test_no_thread_is_left_drawing_on_a_picture_that_is_gone(arguments, tmp_path):
    command = [sys.executable, "-c", MID_FRAME, *arguments.split(), "--size", "3840x2400"]
    environment = {**os.environ, "PYTHONPATH": str(ROOT), "NUMBA_NUM_THREADS": "2"}
    assert subprocess.call(command, cwd=tmp_path, env=environment, timeout=200) == 130


@pytest.fixture
def _own_handlers(monkeypatch):
    monkeypatch.setattr(sys, "unraisablehook", sys.unraisablehook)
    before = {number: signal.getsignal(number) for number in SIGNALS}
    yield
    for number, handler in before.items():
        signal.signal(number, handler)


@pytest.mark.usefixtures("_own_handlers")
def test_a_signal_that_lands_in_a_callback_is_not_lost():
    def work():
        ctypes.CFUNCTYPE(None)(lambda: signal.raise_signal(signal.SIGTERM))()
        for _ in range(3000):
            time.sleep(0.01)

    with pytest.raises(Stopped), stoppable():
        work()


@pytest.mark.usefixtures("_own_handlers")
def test_what_a_stop_leaves_half_made_goes_without_a_traceback():
    class HalfMade:
        def __del__(self):
            raise AttributeError

    sys.unraisablehook = (complaints := []).append
    with stoppable():
        HalfMade()
    assert len(complaints) == 1
    left = HalfMade()
    with pytest.raises(Stopped), stoppable():
        signal.raise_signal(signal.SIGTERM)
    del left
    assert len(complaints) == 1


@pytest.mark.usefixtures("_own_handlers")
def test_neither_a_first_nor_a_second_signal_cuts_tidying_short():
    done = []

    def work():
        try:
            with undisturbed():
                signal.raise_signal(signal.SIGTERM)
                done.append("finished")
            done.append("carried on")
        finally:
            signal.raise_signal(signal.SIGTERM)
            done.append("tidied")

    with pytest.raises(Stopped), stoppable():
        work()
    assert done == ["finished", "tidied"]
