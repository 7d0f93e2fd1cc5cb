"""Custom models in files, and on the command line."""

import csv

import numpy as np
import pygame
import pytest

import pendularium
from app.cli.check import check
from scenes import library
from scenes.format.document import SceneError
from scenes.format.writing import text_of
from tests.helpers import Visitor, run_command

INLINE = """[[pendulum]]
model = "custom"
constants = { M = 2, m = 0.5, ω = "sqrt(g/M)" }
coordinates = { X = 0.1, θ = 1 }
rates = { θ = 0.5 }
potential = "M·ω²·X²/2"
point = [{ at = ["X", 0], mass = "M" }, { at = ["X + sin(θ)", "−cos(θ)"], mass = "m" }]
"""
HEADINGS = """[Pendulum]
Model = "Custom"
rates.θ = 0.5
Potential = '''
M*ω^2
  * X**2 / 2'''

[pendulum.Constants]
M = 2
m = "0.5"
"ω" = "sqrt(g/M)"

[pendulum.coordinates]
X = 0.1
θ = 1  # a comment with θ = 2

[pendulum.point]
at = ["X", 0]
Mass = "M"

[[pendulum.point]]
at = [
    "X + sin(θ)",
    "-cos(θ)",
]
mass = "m"
"""
FAILING = """[[pendulum]]
model = "custom"
coordinates = { x = 1 }
rates = { x = -0.99 }
kinetic = "x^2*x'^2/2"
"""


def test_every_way_to_write_it_gives_the_same_motion_and_saves(scene_file):
    paths = [scene_file(text, f"{n}.toml") for n, text in enumerate((INLINE, HEADINGS))]
    paths.append(scene_file(text_of(library.load(paths[1])), "saved.toml"))
    first, *others = (pendularium.simulate(path, 1, 0.5) for path in paths)
    assert list(first)[-4:] == ["p1_q_X", "p1_q_θ", "p1_rate_X", "p1_rate_θ"]
    assert (first["p1_q_θ"][0], first["p1_rate_θ"][0]) == (1, 0.5)
    for other in others:
        assert {k: v.tolist() for k, v in other.items()} == {
            k: v.tolist() for k, v in first.items()
        }


@pytest.mark.parametrize(
    ("text", "old", "new", "message"),
    [
        (INLINE, "M·ω²", "2M·ω²", 'line 6: pendulum 1, potential: character 15, at "M·ω²·X²/2": '),
        (INLINE, "g/M", "g/N", "line 3: pendulum 1, constants.ω: character 43, .*unknown name"),
        (INLINE, "−cos(θ)", "−cos θ", "line 7: pendulum 1, point 2, at: character 65, .*cos.θ."),
        (HEADINGS, "X**2", "Y**2", "line 6: pendulum 1, potential: character 5, "),
        (HEADINGS, "-cos(θ)", "-cos(θ", "line 24: pendulum 1, point 2, at: character 10, .*closed"),
        (HEADINGS, 'mass = "m"', "rods = []", "line 26: pendulum 1, point 2, rods: .*move it"),
        (HEADINGS, 'mass = "m"', "mass = 0", "line 15: pendulum 1, coordinates.θ: .*no inertia"),
        (HEADINGS, "θ = 1", "θ = pi/2", "line 15: pendulum 1, coordinates.θ: .*double quotes"),
        (INLINE, '"M·ω²·X²/2"', "'X'^2'", "line 6: pendulum 1, potential: .*double quotes"),
        (INLINE, "θ = 1", "θ = 30°", 'line 4: pendulum 1, coordinates: .*write "30°"'),
        (INLINE, "θ = 1", "θ = 1 rad", "line 4: pendulum 1, coordinates: .*or radians"),
        (INLINE, "θ = 0.5", "θ' = 0.5", "line 5: pendulum 1, rates: .*bare name"),
        (INLINE, "potential =", 'rods = [["pivot", "bob"]]\nkinetic =', 'line 6: .*named "bob"'),
    ],
    ids=lambda value: value[:12],
)  # fmt: skip
def test_a_fault_is_placed_by_line_and_character(scene_file, text, old, new, message):
    with pytest.raises(SceneError, match=message):
        library.load(scene_file(text.replace(old, new)))


@pytest.mark.parametrize(
    ("text", "old", "new", "message"),
    [
        (INLINE, "m = 0.5", "m = 0,5", "decimal comma"),
        (HEADINGS, "[[pendulum.point]]", "[[point]]", "write [[pendulum.point]]"),
    ],
    ids=["constants", "heading"],
)
def test_one_slip_gives_one_message(scene_file, text, old, new, message):
    with pytest.raises(SceneError) as caught:
        library.load(scene_file(text.replace(old, new)))
    [line] = str(caught.value).splitlines()
    assert message in line


@pytest.mark.parametrize(
    ("old", "new", "hint"),
    [
        ("θ = 1", "θ = 30", "line 4: pendulum 1, coordinates.θ: hint: 30 looks like degrees"),
        ("M·ω²·X²/2", "X² + m*g*(1 - cos(θ))", "line 6: pendulum 1, potential: hint: the points'"),
        ("X = 0.1", "X = 30", ""),
        ("M·ω²·X²/2", "X² + m*g*cos(θ)", ""),
    ],
)
def test_check_hints_at_degrees_and_at_a_weight_counted_twice(scene_file, capsys, old, new, hint):
    check([str(scene_file(INLINE.replace(old, new)))])
    said = capsys.readouterr().err
    assert hint in said if hint else not said


def test_set_reaches_a_constant_by_its_exact_name(scene_file):
    path = scene_file(INLINE)
    motion = pendularium.simulate(path, 0, set={"constants.m": 2, "coordinates.θ": "pi/2"})
    assert motion["p1_kinetic"][0] == pytest.approx(0.5 * 2 * 0.5**2)
    assert motion["p1_x2"][0] == pytest.approx(1.1)
    with pytest.raises(SceneError, match='no "k" in its constants; it has M, m, ω'):
        pendularium.simulate(path, 0, set={"constants.k": 2})


def test_simulate_keeps_the_rows_before_a_failure_and_the_earlier_file(scene_file, tmp_path):
    (output := tmp_path / "out.csv").write_text("earlier")
    done = run_command("simulate", scene_file(FAILING), "--seconds", "2", "-o", output)
    assert done.returncode == 2
    assert "after 0.505051 s, x has lost its inertia" in done.stderr
    assert output.read_text() == "earlier"
    rows = list(csv.DictReader((tmp_path / "out.partial.csv").read_text().splitlines()))
    assert [float(row["t"]) for row in rows] == [i / 100 for i in range(51)]
    assert float(rows[-1]["p1_q_x"]) == pytest.approx(0.1)


def test_an_npz_keeps_the_rows_before_a_failure_too(scene_file, tmp_path):
    done = run_command("simulate", scene_file(FAILING), "--seconds", "2", "-o", tmp_path / "a.npz")
    assert (done.returncode, (tmp_path / "a.npz").exists()) == (2, False)
    with np.load(tmp_path / "a.partial.npz") as kept:
        assert kept["t"].tolist() == [i / 100 for i in range(51)]
        assert kept["p1_velocity"].shape[:2] == (51, 1)


@pytest.mark.parametrize(
    ("potential", "cause"),
    [("sqrt(0.5 - t)", "square root"), ("log(0.5 - t)", "logarithm"), ("log(x)/1e30", "logarithm")],
)
def test_an_energy_with_no_value_stops_it_on_time_though_the_force_has_one(potential, cause):
    keys = {"coordinates": {"x": 1}, "rates": {"x": -2}, "kinetic": "x'^2", "potential": potential}
    with pytest.raises(SceneError, match=f"after 0.5 s, in potential, .*{cause}"):
        pendularium.simulate({"pendulum": [{"model": "custom", **keys}]}, 3)


def test_the_window_says_why_it_stopped_until_it_starts_again(scene_file):
    visitor = Visitor(scene_file(FAILING))
    visitor.wait(1)
    visitor.look()
    [reason] = visitor.session.hud.stoppages
    assert reason.startswith("pendulum 1: after 0.505051 s, x has lost its inertia")
    assert visitor.simulation.time > 0.9
    visitor.key(pygame.K_r)
    visitor.wait(0.1)
    assert not visitor.session.hud.stoppages
    assert visitor.pendulum.states[0, 1] < -1


def test_a_greek_column_keeps_its_name_on_any_console(scene_file, monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "cp1252")
    done = run_command("simulate", scene_file(INLINE), "--seconds", "0", encoding="utf-8")
    assert "p1_q_θ" in done.stdout
