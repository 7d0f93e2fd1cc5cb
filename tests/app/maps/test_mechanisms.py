"""The map beside a model that is written as formulas."""

import numpy as np
import pytest

from app.cli.main import main
from scenes import library
from scenes.saving import file_of
from tests.mechanisms import DOUBLE, FORCED

MAPPED = 'instruments = ["map"]\n'
HALF_DEFINED = FORCED.replace('"k*x^2/2"', '"x + 1/sqrt(x)"') + "map = { x_range = [-2, 2] }"


def click(visitor, across, down):
    plot = visitor.session.view.map.panel.plot
    column, row = int(across * plot.width), int(down * plot.height)
    visitor.press((plot.left + column, plot.top + row))
    visitor.lift()
    return row, column


def test_a_tap_flips_when_the_map_says(teacher_in, scene_file):
    visitor = teacher_in(scene_file(MAPPED + DOUBLE + "map.seconds = 3"), size=(500, 300))
    view, pixel = visitor.session.view.map, click(visitor, 0.93, 0.3)
    assert np.degrees(visitor.pendulum.states[0]) == pytest.approx([155, 72, 0, 0], abs=2.5)
    visitor.wait(3)
    visitor.look()
    assert view.job.wait(60)
    assert view.watch.seen.seconds == pytest.approx(view.job.map.times[pixel], abs=1e-4)


def test_a_tap_parts_from_its_neighbour_when_the_map_says(teacher_in, scene_file):
    keys = 'map = { y = "b\'", x_range = ["90°", "180°"], y_range = [-1, 3], seconds = 5 }'
    scene = scene_file(MAPPED + DOUBLE + keys)
    visitor = teacher_in(scene, size=(500, 300))
    view, pixel = visitor.session.view.map, click(visitor, 0.8, 0.25)
    assert visitor.pendulum.states[0] == pytest.approx([0.9 * np.pi, 2.0944, 0, 2], abs=0.03)
    visitor.wait(5)
    visitor.look()
    assert view.job.wait(60)
    assert view.watch.parted_after == pytest.approx(view.job.map.times[pixel], abs=0.004)
    assert view.watch.predicted == pytest.approx(view.watch.parted_after, abs=0.004)
    assert view.readings()[1].label == "They parted after"
    saved = library.find(str(scene_file(file_of(visitor.session.view.moment()).decode(), "2.toml")))
    assert saved.models[0].plane.axes == visitor.pendulum.model.plane.axes


def test_a_start_with_no_solution_is_nan_and_cannot_be_played(teacher_in, scene_file, tmp_path):
    scene, output = scene_file(MAPPED + HALF_DEFINED), tmp_path / "map.npy"
    assert main(["map", str(scene), "--size", "6x4", "--seconds", "1", "-o", str(output)]) == 0
    assert np.isnan(np.load(output)).tolist() == [[True] * 3 + [False] * 3] * 4
    visitor = teacher_in(scene, size=(500, 300))
    click(visitor, 0.2, 0.5)
    visitor.wait(0.2)
    visitor.look()
    assert visitor.pendulum.states[0, 0] > 0
