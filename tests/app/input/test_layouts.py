"""The real program in an X window under other keyboard layouts, sent key codes by xdotool."""

import contextlib
import shutil
import subprocess
import sys
import time

import pytest

from scenes import library
from tests.helpers import COMMAND, ROOT

pytestmark = pytest.mark.skipif(
    sys.platform != "linux" or not shutil.which("setxkbmap"), reason="needs X11 and setxkbmap"
)

# X's codes for the positions that an American keyboard labels so.
CODES = {"2": 11, "5": 14, "6": 15, "q": 24, "w": 25, "p": 33, "a": 38, "z": 52, "m": 58}
CODES |= {"enter": 36, "ctrl": 37, "shift": 50, "backspace": 22, "down": 116}
CHAIN = '[[pendulum]]\nmodel = "chain"\nlinks = {}\n'
WATCHED = """
import sys
from app.cli.main import main
from app.shell.player import Player
update, log = Player.update, open(sys.argv.pop(1), "a", buffering=1)
def watched(player, *arguments):
    update(player, *arguments)
    work, dock = player.session.work, player.session.view.lab.dock
    scene = work.latest if work else player.session.live.scene
    model, mode = scene.models[0], "builder" if player.screens["build"] else "play"
    speed = player.session.playback.speed
    print(scene.name, mode, model.links, model.gravity, speed, dock.focus, file=log)
Player.update = watched
sys.exit(main())
"""


class Typist:
    def __init__(self, display, process, log):
        self.display, self.process, self.log = display, process, log

    def xdotool(self, *words):
        subprocess.run(["xdotool", *map(str, words)], env=self.display, check=True, timeout=60)

    def hold(self, chord):
        self.xdotool(*(word for name in chord for word in ("keydown", CODES[name])))

    def press(self, *chords):
        for chord in chords:
            codes = [CODES[name] for name in chord.split("+")]
            steps = [("keydown", code) for code in codes] + [
                ("keyup", code) for code in codes[::-1]
            ]
            self.xdotool(*(word for step in steps for word in step))

    def until(self, words):
        deadline = time.monotonic() + 200
        while words not in self.log.read_text():
            assert self.process.poll() is None
            assert time.monotonic() < deadline, self.log.read_text()[-200:]
            time.sleep(0.05)


@pytest.fixture
def typist_at(display, tmp_path):
    log = tmp_path / "log"
    log.touch()
    (tmp_path / "user-dirs.dirs").write_text(f'XDG_DOCUMENTS_DIR="{tmp_path}"\n')
    display |= {"XDG_CONFIG_HOME": str(tmp_path), "XDG_DOCUMENTS_DIR": str(tmp_path)}

    with contextlib.ExitStack() as stack:

        def start(layout, *arguments, ready):
            subprocess.run(["setxkbmap", layout], env=display, check=True)
            command = [sys.executable, "-c", WATCHED, log, *arguments, "--size", "640x480"]
            if arguments[0] == "kiosk":
                command = [*COMMAND, *arguments, "--log", log]
            process = stack.enter_context(subprocess.Popen(command, env=display, cwd=ROOT))
            stack.callback(process.kill)
            typist = Typist(display, process, log)
            typist.until(ready)
            typist.xdotool(
                "search",
                "--sync",
                "--onlyvisible",
                "--class",
                "pendularium",
                "windowfocus",
                "--sync",
            )
            return typist

        yield start


@pytest.mark.parametrize("layout", ["ru", "gr"])
def test_letters_work_by_position_and_quitting_saves_the_build(
    layout, typist_at, scene_file, tmp_path
):
    typist = typist_at(layout, scene_file(CHAIN.format(3)), ready="scene play 3")
    typist.press("w", "backspace", "backspace")
    typist.until("scene builder 1")
    typist.press("ctrl+z")
    typist.until("scene builder 2")
    typist.hold(["q"])
    assert typist.process.wait(60) == 0
    (saved,) = tmp_path.glob("Pendularium/*.toml")
    assert library.load(saved).models[0].links == 2


def test_a_french_keyboard_slows_down_chooses_scenes_and_types_digits(typist_at, scene_file):
    scenes = [scene_file(CHAIN.format(1), f"s{number}.toml") for number in range(1, 7)]
    typist = typist_at("fr", *scenes, ready="s1 play")
    typist.press("6")
    typist.until("s1 play 1 9.81 0.5")
    typist.press("shift+6")
    typist.until("s6 play")
    typist.press("q", "q", "2", "p", "enter")  # that is its A, and must not quit
    typist.until("s2 play 1 9.81 0.5 tab.")
    typist.press(*["down"] * 7)
    typist.until("gravity")
    typist.press("2", "m", "5", "enter")
    typist.until("s2 play 1 2.5")
    typist.hold(["a"])
    assert typist.process.wait(60) == 0


def test_a_letter_that_the_layout_has_elsewhere_does_not_also_work_by_position(
    typist_at, scene_file
):
    typist = typist_at("fr(bepo)", scene_file(CHAIN.format(3)), ready="scene play 3")
    typist.press("w", "down")  # it has é there
    typist.until("scene play 3 9.81 0.5")
    assert "builder" not in typist.log.read_text()


def test_staff_leave_the_kiosk_in_russian(typist_at, scene_file):
    exhibit = scene_file('scenes = ["simple"]\nstaff_seconds = 1')
    typist = typist_at("ru", "kiosk", exhibit, ready="window ready")
    typist.hold(["ctrl", "shift", "q"])
    assert typist.process.wait(60) == 0
