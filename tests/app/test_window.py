"""The real program in a real X window, driven by xdotool and watched through --trace."""

import math
import subprocess
import time

import pytest

from tests.helpers import COMMAND

HANGING = '[view]\ncenter = [0, 0]\nheight = 4\n[[pendulum]]\nmodel = "chain"\n'


class Running:
    def __init__(self, display, process, trace):
        self.display, self.process, self.trace = display, process, trace

    def xdotool(self, *words):
        command = ["xdotool", *map(str, words)]
        return subprocess.check_output(command, env=self.display, text=True, timeout=60).strip()

    def until(self, condition):
        """Wait for the newest row of the trace to meet `condition`."""
        deadline = time.monotonic() + 120
        while time.monotonic() < deadline and self.process.poll() is None:
            lines = self.trace.read_text().split("\n")[:-1] if self.trace.exists() else []
            if len(lines) > 1 and not lines[-1].startswith("t"):
                names = next(line for line in reversed(lines) if line.startswith("t")).split(",")
                row = dict(zip(names, map(float, lines[-1].split(",")), strict=True))
                if condition(row):
                    return row
            time.sleep(0.01)
        pytest.fail("the trace never showed what was expected")


@pytest.fixture
def running(display, scene_file, tmp_path):
    trace = tmp_path / "trace.csv"
    command = [*COMMAND, str(scene_file(HANGING)), "--size", "800x600", "--trace", str(trace)]
    with subprocess.Popen(command, env=display) as process:
        try:
            yield Running(display, process, trace)
        finally:
            process.kill()


def test_grab_fling_and_switch_scene(running):
    running.until(lambda row: row["t"] > 0)
    window = running.xdotool("search", "--onlyvisible", "--class", "pendularium").split()[0]
    running.xdotool("windowfocus", "--sync", window)

    def to(angle, radius=150):
        x, y = 400 + radius * math.sin(angle), 300 + radius * math.cos(angle)
        return ["mousemove", "--window", window, "--", round(x), round(y)]

    running.xdotool(
        *to(0), "sleep", 0.2, "mousedown", 1, "sleep", 0.2, *to(-0.8), *to(-math.pi / 2)
    )
    running.until(lambda row: abs(row["p1_angle1"] + 90) < 1 and row["p1_kinetic"] < 1e-4)

    swing = [word for step in range(13) for word in [*to(-1.5 + 0.2 * step), "sleep", 0.012]]
    running.xdotool(*swing, "mouseup", 1)
    flung = running.until(lambda row: row["p1_y1"] > 0.9)
    assert flung["p1_energy"] > 9.81
    later = running.until(lambda row: row["t"] > flung["t"] + 0.5)
    assert later["p1_energy"] == pytest.approx(flung["p1_energy"], rel=1e-9)

    # Hold it again, and let go outside the window.
    running.xdotool("key", "r")
    running.until(lambda row: row["p1_kinetic"] == 0)
    running.xdotool(
        *to(0), "sleep", 0.2, "mousedown", 1, "sleep", 0.2, *to(1), *to(math.pi / 2, 500)
    )
    running.until(lambda row: abs(row["p1_angle1"] - 90) < 1 and row["p1_kinetic"] < 1e-4)
    running.xdotool("mouseup", 1)
    running.until(lambda row: row["p1_angle1"] < -45)

    running.xdotool(*to(0), "key", "3")
    running.until(lambda row: "p1_x3" in row)
    running.xdotool("key", "q")
    assert running.process.wait(60) == 0
