import copy
import io
import math
import os
import pickle
import re
import signal
import subprocess
import sys
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from scipy.integrate import solve_ivp

import pendularium
from app.cli.main import main
from pendularium import SceneError, load, simulate
from tests.helpers import ROOT

CHAIN = {"pendulum": [{"model": "chain", "length": [1, 0.5], "angle": [100, 30]}]}


def same(first, second):
    return list(first) == list(second) and all((first[k] == second[k]).all() for k in first)


@pytest.mark.parametrize(
    ("name", "seconds", "every"),
    [("double", 12, 0.01), ("rod-race", 1, 0.007), ("kapitza", 0.3, 0.1), ("butterfly", 1, 1 / 7)],
)
def test_the_table_has_every_bit_of_the_commands(name, seconds, every, capsys):
    arguments = ["--seconds", str(seconds), "--every", str(every), "--set", "gravity=5"]
    assert main(["simulate", name, *arguments]) == 0
    printed = pd.DataFrame(
        np.genfromtxt(io.StringIO(capsys.readouterr().out), delimiter=",", names=True)
    )
    motion = simulate(name, seconds, every, set={"gravity": 5})
    pd.testing.assert_frame_equal(pd.DataFrame(motion), printed, check_exact=True)
    assert same(dict(motion), printed)
    assert capsys.readouterr() == ("", "")


def test_every_way_to_name_a_scene_gives_the_same_motion(scene_file):
    path = scene_file('[[pendulum]]\nmodel = "chain"\nlength = [1, 0.5]\nangle = [100, 30]')
    scene, expected = load(path), simulate(CHAIN, 1)
    for source in (path, str(path), scene, load(scene), scene.to_dict()):
        assert same(simulate(source, 1), expected)
    path.unlink()
    assert same(simulate(scene, 1, set={"mass": 1}), expected)
    assert same(simulate("double", 1, set={"length": [1, 0.5], "angle": [100, 30]}), expected)


@pytest.mark.parametrize(
    "values",
    [
        {"length": (1, 2), "Links": np.int64(2), "gravity": np.float32(4)},
        {"length": range(1, 3), "gravity": np.array(4.0), "drive.running": np.False_},
        {"length": np.array([1, 2], np.longdouble), "gravity": Fraction(4)},
        {"length": pd.Series([1.0, 2.0]), "gravity": Decimal(4), "pivot": [np.uint8(0), 0]},
    ],
)
def test_values_may_be_as_notebooks_have_them(values):
    given = {"drive": {"amplitude": np.zeros(2), "frequency": 1}} | values
    expected = simulate(CHAIN, 1, set={"length": [1, 2], "gravity": 4})
    assert same(simulate(CHAIN, np.int64(1), np.float32(0.01), set=given), expected)
    top = {"gravity": given.pop("gravity")}
    assert same(simulate(top | {"pendulum": (CHAIN["pendulum"][0] | given,)}, 1), expected)


def test_a_scene_and_its_callers_dicts_never_change_each_other():
    given, values = copy.deepcopy(CHAIN), {"drive": {"amplitude": [0, 0.1]}, "drive.frequency": 2}
    scene = load(given, set=values)
    assert (given, values["drive"]) == (CHAIN, {"amplitude": [0, 0.1]})
    before = scene.to_dict()
    given["pendulum"][0]["length"][0] = scene.to_dict()["pendulum"][0]["length"][0] = 7
    load(scene, set={"drive.frequency": 3, "length": 4})
    assert scene.to_dict() == before
    assert before["pendulum"][0]["drive"] == {"amplitude": [0, 0.1], "frequency": 2}


ENDLESS = []
ENDLESS.append(ENDLESS)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"scene": "doubel"}, 'did you mean "double"'),
        ({"scene": None}, "scene: found None; use a bundled"),
        ({"scene": {}}, "scene: pendulum: none found"),
        ({"scene": {1: 2}}, "found the key 1"),
        (
            {"scene": {"pendulum": {"model": "rod", "mass": -1}}},
            "scene: pendulum 1, mass: found -1",
        ),
        *(
            ({"seconds": bad}, "seconds: found")
            for bad in (-1, math.nan, math.inf, "1", None, True)
        ),
        *(({"every": bad}, "every: found") for bad in (0, -0.1, np.ones(2), 10**5000, 1j)),
        ({"seconds": 1e9, "every": 1e-9}, "more than the free memory; use a larger every"),
        ({"set": ["length"]}, "set: found ['length']; use a dict"),
        ({"set": {"lenght": 1}}, 'set["lenght"]: pendulum 1, lenght: unknown key; did you mean'),
        ({"set": {"length": np.nan}}, 'set["length"]: pendulum 1, length: found nan'),
        ({"set": {"mass": -1}}, 'double: set["mass"]'),
        ({"scene": {"model": "chain"}}, 'in a dict, [[pendulum]] is {"pendulum": [{'),
        ({"set": {"length": None}}, "found None"),
        ({"set": {"length": range(10**30)}}, "found over 100,000 values"),
        ({"set": {"length": ENDLESS}}, "nested too deeply"),
    ],
)
def test_bad_input_is_a_scene_error_that_gives_the_fix(change, message):
    with pytest.raises(ValueError, match=re.escape(message)) as caught:
        simulate(**{"scene": "double", "seconds": 1} | change)
    assert caught.type is SceneError


def test_motion_too_fast_to_follow_is_a_scene_error():
    values = {"length": [1e4, 1e-6], "mass": [1e-6, 1e6], "angular_velocity": [1e6, -1e6]}
    with pytest.raises(SceneError, match=r"pendulum 1: after .* too fast to follow"):
        simulate("double", 1, set=values)


def exact(length, angle, rate, times):
    """SciPy's angles and rates for a simple pendulum, in degrees. It never wraps them."""

    def slope(_, state):
        return state[1], -9.81 / length * math.sin(state[0])

    start, span = np.radians([angle, rate]), (0, times[-1])
    return np.degrees(solve_ivp(slope, span, start, "DOP853", times, rtol=1e-12, atol=1e-12).y)


@pytest.mark.parametrize(
    ("length", "angle", "rate", "seconds", "every"),
    [
        (1, 170, -500, 8, 1.7013),  # several turns between rows
        (1, 170, -500, 0.1, 1e-4),  # many rows in a tick
        (1, 0, 3e5, 0.05, 0.0123),  # several turns in a tick
        (1e-5, 170, 0, 0.1, 0.0123),  # a swing of over half a turn in a tick
        (1, 20, 5, 0.001, 1),
    ],
)
def test_angles_count_every_turn(length, angle, rate, seconds, every):
    pendulum = {"model": "chain", "length": length, "angle": angle, "angular_velocity": rate}
    motion = simulate({"pendulum": [pendulum]}, seconds, every)
    angles, rates = exact(length, angle, rate, motion["t"])
    assert motion.angles()[:, 0] == pytest.approx(angles, abs=1e-3)
    assert motion.rates()[:, 0] == pytest.approx(rates, rel=1e-5, abs=1e-3)


@pytest.mark.parametrize("name", ["double-spring", "kapitza", "magnets", "soliton", "rod-race"])
def test_angles_and_rates_agree_with_a_fine_table(name):
    fine, coarse = simulate(name, 3, 1e-4), simulate(name, 3, 0.4321)
    columns = np.transpose([fine[key] for key in fine if key.startswith("p1_angle")])
    expected = np.unwrap(columns, period=360, axis=0)
    rows = np.rint(coarse["t"] / 1e-4).astype(int)
    assert coarse.angles() == pytest.approx(expected[rows], abs=1e-7)
    slopes = np.gradient(expected, 1e-4, axis=0, edge_order=2)[rows]
    assert coarse.rates() == pytest.approx(slopes, rel=1e-2, abs=0.2)


@pytest.mark.parametrize("copies", [3, 300])
def test_all_copies_are_those_of_the_npz_file(copies, tmp_path):
    values = {"p2.copies": copies, "p2.nudge": 0.1, "p2.angular_velocity": 900}
    options = [f"--set={key}={value}" for key, value in values.items()]
    path = tmp_path / "all.npz"
    assert (
        main(["simulate", "rod-race", "--seconds=1", "--every=0.555", *options, f"-o{path}"]) == 0
    )
    motion = simulate("rod-race", 1, 0.555, set=values)
    with np.load(path) as saved:
        assert np.array_equal(motion.positions(2, all_copies=True), saved["p2_position"])
        assert np.array_equal(motion.velocities(2, all_copies=True), saved["p2_velocity"])
    assert np.array_equal(motion.positions(2)[:, 2, 1], motion["p2_y3"])
    last = simulate("rod-race", 1, 0.555, set=values | {"p2.angle": 90 + 0.1 * (copies - 1)})
    assert last.angles(2)[-1, 0] > 720
    assert motion.angles(2, all_copies=True)[:, -1] == pytest.approx(last.angles(2), abs=1e-3)
    assert motion.rates(2, all_copies=True)[:, -1] == pytest.approx(last.rates(2), abs=1e-2)


def test_a_motion_explains_itself():
    motion = simulate("butterfly", 100, 1e-3)
    assert repr(motion).startswith("<Motion of 'butterfly': 100,001 rows from 0 to 100 s; col")
    assert repr(load("twins")) == "<Scene 'twins': chain with 2 masses in 2 copies>"
    with pytest.raises(KeyError, match='did you mean "p1_energy"'):
        motion["p1_enregy"]
    with pytest.raises(SceneError, match="pendulum: found 0; use 1"):
        motion.angles(0)
    with pytest.raises(SceneError, match="free memory"):
        motion.positions(all_copies=True)
    assert simulate("double", 0).angles().tolist() == [pytest.approx([120, 120])]
    assert all(getattr(pendularium, name) for name in dir(pendularium))


def test_scenes_motions_and_errors_can_go_to_another_process():
    motion = simulate("double", 1, set={"mass": [1, 3]})
    twin, error = pickle.loads(pickle.dumps((motion, SceneError("why"))))
    assert same(twin, motion)
    assert same(simulate(twin.scene, 1), motion)
    assert np.array_equal(twin.angles(), motion.angles())
    assert type(error) is SceneError


@pytest.mark.skipif(sys.platform == "win32", reason="Ctrl+C goes to a whole console there")
def test_ctrl_c_interrupts_a_long_run_and_the_next_one_works():
    script = """
import signal, pendularium
signal.signal(signal.SIGINT, signal.default_int_handler)
before = pendularium.simulate("double", 1)["p1_x2"][-1]
try:
    print(flush=True)
    pendularium.simulate("double", 1e9, 1e9)
except KeyboardInterrupt:
    print(before == pendularium.simulate("double", 1)["p1_x2"][-1])
"""
    with subprocess.Popen([sys.executable, "-c", script], cwd=ROOT, stdout=subprocess.PIPE) as run:
        try:
            run.stdout.readline()
            with pytest.raises(subprocess.TimeoutExpired):
                run.wait(0.3)
            os.kill(run.pid, signal.SIGINT)
            assert run.communicate(timeout=60)[0].strip() == b"True"
        finally:
            run.kill()
