import csv
import json
import math

import numpy as np
import pytest
from scipy.stats import linregress

from app.lab.numbers import with_uncertainty
from scenes import library
from sim.analysis.line_fit import fitted_line
from sim.analysis.signals import Estimate


def record(teacher, key, *values):
    for value in values:
        teacher.dial(key, value)
        teacher.tap("record")
        teacher.skip(6)


def column(teacher, heading):
    _, headings, rows = teacher.lab.notebook.table()
    return [row[headings.index(heading)] for row in rows]


def notes(teacher):
    return " | ".join(teacher.lab.notebook.plot().notes)


def test_a_line_and_its_standard_errors_are_scipys():
    random = np.random.default_rng(1)
    x = random.uniform(1, 5, 12)
    y = 3 * x - 2 + random.normal(0, 0.3, 12)
    line, other = fitted_line(np.append(x, 2), np.append(y, np.nan)), linregress(x, y)
    assert [*vars(line.slope).values(), *vars(line.intercept).values()] == pytest.approx(
        [other.slope, other.stderr, other.intercept, other.intercept_stderr]
    )
    assert math.isnan(fitted_line(x[:2], y[:2]).slope.uncertainty)
    assert fitted_line(np.ones(3), y[:3]) is None


@pytest.mark.parametrize(
    ("value", "uncertainty", "shown"),
    [(9.8123, 0.024, "9.81 ± 0.02 m"), (-0.00001, 0.3, "0.0 ± 0.3 m"), (2.5, math.nan, "2.500 m")],
)
def test_a_value_has_no_more_places_than_its_uncertainty(value, uncertainty, shown):
    assert with_uncertainty(Estimate(value, uncertainty), "m") == shown


def test_one_tap_waits_for_the_period_and_a_change_meanwhile_is_reported(teacher_in):
    teacher = teacher_in("period")
    teacher.tap("record")
    assert not teacher.session.notebook.trials
    teacher.tap("moon")
    assert teacher.session.hud.notice.startswith("Not recorded")
    teacher.tap("record")
    teacher.skip(12)
    assert column(teacher, "Gravity (m/s²)") == [1.62]
    assert column(teacher, "Period (s)") == pytest.approx(column(teacher, "Exact period (s)"))
    assert column(teacher, "Amplitude (°)") == pytest.approx([30], abs=1e-6)
    assert "notebook" in teacher.lab.dock.panes


@pytest.mark.parametrize(
    "keys",
    [
        ["notebook.y", "notebook.y.squared"],
        ["notebook.x", "notebook.x.root"],
        [
            *("notebook.y", "notebook.y.setting.length", "notebook.x", "notebook.x.reading.period"),
            *("notebook.x", "notebook.x.squared"),
        ],
    ],
)
def test_any_axes_that_straighten_the_pendulums_law_give_g(keys, teacher_in):
    teacher = teacher_in("period")
    record(teacher, "length", 0.3, 0.8, 1.7)
    teacher.tap("notebook.graph", "notebook.line")
    assert "g =" not in notes(teacher)
    teacher.tap(*keys)
    assert "small, g = 9.477" in notes(teacher)  # swings of 30° take 1.74% longer
    assert "size, g = 9.8100" in notes(teacher)


def test_logarithms_give_the_power_and_a_second_change_withholds_g(teacher_in):
    teacher = teacher_in("period")
    record(teacher, "length", 0.3, 0.8, 1.7)
    teacher.tap("notebook.graph", "notebook.line")
    teacher.tap("notebook.x", "notebook.x.log", "notebook.y", "notebook.y.log")
    assert notes(teacher).startswith("Slope 0.50000")
    teacher.tap("notebook.x", "notebook.x.plain", "notebook.y", "notebook.y.squared")
    record(teacher, "gravity", 20)
    assert "Also changed: Gravity" in notes(teacher)
    assert "g =" not in notes(teacher)


def test_trials_outlast_a_scene_a_restart_and_another_window(teacher_in):
    first, other = teacher_in("period"), teacher_in("mystery-planet")
    record(other, "length", 0.4)
    record(first, "length", 0.5, 1, 2)
    second = first.session.notebook.on(first.lab.notebook.page)[1]
    first.tap(f"notebook.delete.{second.id}", "notebook.undo", f"notebook.delete.{second.id}")
    record(other, "length", 0.6)
    first.session.present(library.find("double"))
    assert column(first, "Length (m)") == [0.5, 2]
    assert first.session.notebook.removed == [[second]]
    assert column(teacher_in("period"), "Length (m)") == [0.5, 2]
    again = teacher_in("mystery-planet")
    assert "notebook" in again.lab.dock.panes
    assert column(again, "Length (m)") == [0.4, 0.6]
    record(again, "length", 1)
    again.tap("notebook.options", "notebook.new")
    record(again, "length", 0.2)
    assert column(again, "Length (m)") == [0.2]


def test_a_release_by_hand_is_not_recorded_as_the_angle_that_was_set(teacher_in):
    teacher = teacher_in("period")
    teacher.press(teacher.pixel(teacher.motion()))
    teacher.drag([*np.linspace(teacher.motion()[:2], (1, 0), 20), *[(1, 0)] * 40])
    teacher.lift()
    teacher.wait(0.1)
    teacher.tap("record")
    teacher.skip(6)
    assert column(teacher, "Amplitude (°)") == pytest.approx([90], abs=3)
    assert "Angle (°)" not in teacher.lab.notebook.table()[1]


def test_another_hidden_gravity_begins_another_page(teacher_in, scene_file):
    for gravity in (3, 12):
        text = (
            f'gravity = {gravity}\nlab.hide = "gravity"\n[[pendulum]]\nmodel = "chain"\nangle = 5'
        )
        teacher = teacher_in(scene_file(text))
        teacher.lab.show(True)
        record(teacher, "length", 0.5)
        assert column(teacher, "Trial") == [1]
    assert len(teacher.session.notebook.trials) == 2


def test_a_pendulum_that_was_only_just_chosen_is_timed_first(teacher_in):
    teacher = teacher_in("wave")
    teacher.skip(31)
    teacher.lab.show(True)
    teacher.tap("pendulum", "pendulum.5", "record")
    teacher.skip(5)
    assert column(teacher, "Period (s)") == pytest.approx(column(teacher, "Exact period (s)"))


def test_the_csv_is_tidy_and_text_stays_text(teacher_in, scene_file, tmp_path):
    pendulum = '[[pendulum]]\nmodel = "chain"\nlength = [1, 0.5]\nangle = 5\n'
    teacher = teacher_in(scene_file(f'title = "=1+1, é"\n{pendulum}label = "@A1"\n{pendulum}'))
    teacher.lab.show(True)
    record(teacher, "angle", -4, 6)
    teacher.tap("notebook.options", "notebook.save")
    teacher.session.capture.saver.close()
    (path,) = tmp_path.rglob("*.csv")
    rows = list(csv.DictReader(path.read_text("utf-8-sig").splitlines()))
    assert [row["Angle (°)"] for row in rows] == ["-4.0", "6.0"]
    assert [rows[0][name] for name in ("Trial", "Scene", "Pendulum", "Length 2 (m)")] == [
        *("1", "'=1+1, é", "'@A1", "0.5")
    ]
    assert all(cell for row in rows for cell in row.values())


@pytest.mark.parametrize("content", ["{", '{"format": 1, "trials": [{"id": 1}]}', '{"format": 2}'])
def test_a_file_that_cannot_be_read_is_never_lost(content, teacher_in, tmp_path):
    (folder := tmp_path / "data").mkdir()
    (folder / "notebook.json").write_text(content)
    teacher = teacher_in("period")
    record(teacher, "length", 0.5)
    assert column(teacher, "Length (m)") == [0.5]
    assert content in [path.read_text() for path in folder.glob("notebook*.json")]
    is_newer = content == '{"format": 2}'
    assert ("newer Pendularium" in teacher.session.hud.notice) == is_newer
    assert json.loads((folder / "notebook.json").read_text())["format"] == 1 + is_newer
