import json
import math

import numpy as np
import pytest

import pendularium
from app.cli.main import main
from tests import recordings

TIMES = np.arange(400) / 40
SWING = recordings.pendulum(TIMES, 0.6, 50, viscous=0.1)
NOISE = np.random.default_rng(0).normal(0, 0.001, len(TIMES))
DUFFING = """
[[pendulum]]
model = "custom"
constants = { m = 1.0, k = 18.0, hardening = 20.0 }
coordinates = { x = 0.1 }
lagrangian = "m*(x'^2)/2 - k*x^2/2 - hardening*x^4/4"
point = [{ name = "weight", at = ["x", 0], mass = "m" }]
"""


@pytest.fixture
def command(capsys):
    def run(*arguments):
        try:
            status = main(["fit", *map(str, arguments)])
        except SystemExit as stop:
            status = stop.code
        return status, *capsys.readouterr()

    return run


@pytest.fixture
def swing(tmp_path):
    columns = {"t": 100 + TIMES, "angle (rad)": 1 + SWING.place + NOISE}
    return recordings.write(tmp_path / "swing.csv", columns)


@pytest.fixture
def duffing(tmp_path, scene_file):
    """A recording in which k is 20 and the hardening 30, and the options to fit it."""
    place = recordings.oscillator(TIMES, lambda x: 20 * x + 30 * x**3, 0.7).place
    path = recordings.write(tmp_path / "duffing.csv", {"t": TIMES, "x (cm)": 100 * (place + NOISE)})
    return path, "--scene", scene_file(DUFFING), "--constant", "k", "--constant", "hardening"


def test_the_report_and_the_json_are_those_of_python(command, swing):
    fit = pendularium.fit(swing)
    assert command(swing) == (0, str(fit), "")
    assert json.loads(command(swing, "--json")[1]) == fit.to_dict()
    for line in ("Period of small swings   1.553", "Friction   ", "Forecast error", "(column 2)"):
        assert line in str(fit)


def test_the_saved_twin_starts_at_the_time_asked_for(command, swing, tmp_path):
    assert command(swing, "--from", 103, "-o", tmp_path / "twin.toml")[0] == 0
    path = pendularium.simulate(tmp_path / "twin.toml", seconds=5, every=1 / 40)
    assert path["p1_q_θ"] == pytest.approx(SWING.place[120:321], abs=0.002)


def test_times_since_1970_are_given_as_the_file_has_them(tmp_path):
    columns = {"timestamp": 1.7e9 + TIMES, "angle (rad)": SWING.place + NOISE}
    found = pendularium.fit(recordings.write(tmp_path / "a.csv", columns), start=1.7e9 + 3)
    assert found.to_dict()["to"] - found.to_dict()["from"] == pytest.approx(7, abs=0.1)


def test_the_recording_is_never_replaced(command, swing):
    before = swing.read_bytes()
    assert ".toml" in command(swing, "-o", swing)[2]
    with pytest.raises(pendularium.SceneError, match=r"\.toml"):
        pendularium.fit(swing).save(swing)
    assert swing.read_bytes() == before


def test_noise_fails_and_saves_nothing(command, tmp_path):
    path = recordings.write(tmp_path / "noise.csv", {"t": TIMES, "angle": NOISE})
    status, out, err = command(path, "--json", "-o", tmp_path / "twin.toml")
    assert status != 0
    assert (json.loads(out)["fits"], json.loads(out)["periods"]) == (False, [])
    assert "noise.csv: this does not fit" in err
    assert not (tmp_path / "twin.toml").exists()


def test_a_scenes_constants_are_fitted(command, duffing):
    found = json.loads(command(*duffing, "--json")[1])
    for name, truth in {"k": 20, "hardening": 30}.items():
        value, uncertainty, _ = found["constants"][name].values()
        assert abs(value - truth) < 3 * uncertainty < 0.03 * truth
    assert found["periods"] == [pytest.approx(math.tau / math.sqrt(20), rel=5e-3)]


@pytest.mark.parametrize(
    ("more", "message"),
    [
        (("--constant", "m"), "the motion does not fix all of these constants"),
        (("--constant", "hardenning"), 'no constant "hardenning"'),
        (("--scene", "double"), 'use a scene with model = "custom"'),
        (("--model", "simple"), "not both"),
    ],
)
def test_constants_that_cannot_be_fitted_are_refused(command, duffing, more, message):
    status, out, err = command(*duffing, *more)
    assert (bool(status), out) == (True, "")
    assert message in err
