"""The real program in a real window, driven by real input and watched through --trace."""

import math
import subprocess
import time

import pytest

from tests.helpers import COMMAND

HANGING = '[view]\ncenter = [0, 0]\nheight = 4\n[[pendulum]]\nmodel = "chain"\n'


class Running:
    def __init__(self, process, trace):
        self.process, self.trace = process, trace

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
def running(desktop, scene_file, tmp_path):
    trace = tmp_path / "trace.csv"
    command = [*COMMAND, str(scene_file(HANGING)), "--size", "800x600", "--trace", str(trace)]
    with subprocess.Popen(command, env=desktop.environment) as process:
        try:
            yield Running(process, trace)
        finally:
            process.kill()


def test_grab_fling_and_switch_scene(desktop, running):
    running.until(lambda row: row["t"] > 0)
    desktop.focus()

    def to(angle, radius=150):
        return round(400 + radius * math.sin(angle)), round(300 + radius * math.cos(angle))

    def grab_and_carry(*places):
        desktop.move(to(0), pause=0.2, button="down")
        desktop.move(to(0), *places, pause=0.2)

    grab_and_carry(to(-0.8), to(-math.pi / 2))
    running.until(lambda row: abs(row["p1_angle1"] + 90) < 1 and row["p1_kinetic"] < 1e-4)

    desktop.move(*(to(-1.5 + 0.2 * step) for step in range(13)), pause=0.012, button="up")
    flung = running.until(lambda row: row["p1_y1"] > 0.9)
    assert flung["p1_energy"] > 9.81
    later = running.until(lambda row: row["t"] > flung["t"] + 0.5)
    assert later["p1_energy"] == pytest.approx(flung["p1_energy"], rel=1e-9)

    # Hold it again, and let go outside the window.
    desktop.tap("r")
    running.until(lambda row: row["p1_kinetic"] == 0)
    grab_and_carry(to(1), to(math.pi / 2, 500))
    running.until(lambda row: abs(row["p1_angle1"] - 90) < 1 and row["p1_kinetic"] < 1e-4)
    desktop.move(button="up")
    running.until(lambda row: row["p1_angle1"] < -45)

    desktop.move(to(0))
    desktop.tap("3")
    running.until(lambda row: "p1_x3" in row)
    desktop.tap("q")
    assert running.process.wait(60) == 0
