import math

import pygame
import pytest

from app.cli.main import main
from scenes import library
from scenes.overrides import Override
from scenes.sweeping import variants

TWO = '[[pendulum]]\nmodel = "chain"\nangle = 1e-3\n[[pendulum]]\nmodel = "rod"\nangle = 1e-3\n'
PERIOD = ("--measure", "period", "--seconds", 10)


def status_of(*arguments):
    try:
        return main(["sweep", *map(str, arguments)])
    except SystemExit as stop:
        return stop.code


def test_the_table_has_round_values_and_measures_the_pendulum_that_is_named(capsys, scene_file):
    changes = ("--set", "p2.points=uniform", "--set", "gravity=4")
    assert status_of(scene_file(TWO), "--vary", "p2.length=0.5:0.1:5", *changes, *PERIOD) == 0
    output = capsys.readouterr()
    header, *rows = (line.split(",") for line in output.out.splitlines())
    assert (header, output.err) == (["value", "period"], "")
    assert [value for value, _ in rows] == ["0.5", "0.4", "0.3", "0.2", "0.1"]
    for value, period in rows:
        assert float(period) == pytest.approx(math.tau * math.sqrt(float(value) / 6), rel=1e-9)


def test_a_section_has_a_row_for_each_point_even_with_no_torque(tmp_path):
    path, times = tmp_path / "out.csv", ("--settle", 2, "--seconds", 2)
    vary = ("--vary", "torque.amplitude=0:1:2")
    assert status_of("period-doubling", *vary, "--measure", "section", *times, "-o", path) == 0
    header, *rows = path.read_text().splitlines()
    assert header == "value,angle,rate"
    assert [row.split(",")[0] for row in rows] == ["0.0"] * 3 + ["1.0"] * 3


def test_a_value_with_no_result_is_nan_and_is_counted(capsys):
    assert status_of("simple", "--vary", "angle=0:10:2", *PERIOD) == 0
    output = capsys.readouterr()
    assert output.out.splitlines()[1] == "0.0,nan"
    assert "no period for 1 of 2 values" in output.err


def test_the_key_that_varies_completes_a_table(capsys):
    drive = ("--set", "drive.amplitude=[0.1, 0]")
    assert status_of("simple", "--vary", "drive.frequency=1:2:2", *drive, *PERIOD) == 0
    assert status_of("simple", "--vary", "length=1:2:2", *drive, *PERIOD) == 2
    assert "has no frequency" in capsys.readouterr().err


def test_pictures(tmp_path):
    for name in ("out.png", "out.svg"):
        assert status_of("simple", "--vary", "angle=0:170:9", *PERIOD, "-o", tmp_path / name) == 0
    assert pygame.image.load(tmp_path / "out.png").width > 1000
    assert "<svg" in (tmp_path / "out.svg").read_text("utf-8")


def test_a_number_goes_to_every_link_and_is_the_size_of_a_point():
    assert variants(library.find("double"), "Length", [3])[0].per_link("length").tolist() == [3, 3]
    shaken = library.find("simple", [Override.parse("drive={amplitude=[3, 4], frequency=1}")])
    assert variants(shaken, "drive.amplitude", [0.5])[0].amplitude == pytest.approx([0.3, 0.4])


@pytest.mark.parametrize(
    ("scene", "vary", "more", "message"),
    [
        ("simple", "angle=1:2", (), "use KEY=FROM:TO:COUNT"),
        ("simple", "angle=1:inf:3", (), "use KEY=FROM:TO:COUNT"),
        ("simple", "angle=1:2:1e9", (), "from 1 to 100,000"),
        ("simple", "lenght=1:2:3", (), 'did you mean "length"'),
        ("simple", "length=0:2:3", (), "use a number from 1e-6"),
        ("simple", "links=1:2:3", (), "found 1.5; use a whole number"),
        ("simple", "p2.length=1:2:3", (), "no pendulum 2"),
        ("simple", "view.height=1:2:3", (), "use gravity, or a number of a pendulum"),
        ("simple", "pendulum=1:2:3", (), "use gravity, or a number of a pendulum"),
        ("hoop", "constants.nothing=1:2:3", (), 'no "nothing" in its constants'),
        ("simple", "angle=1:2:3", ("--settle", 1e9), "fewer values or fewer seconds"),
        ("kapitza", "angle=1:2:3", ("--measure", "section", "--seconds", 1e6), "points"),
        ("simple", "angle=1:2:3", ("-o", "out.npz"), ".csv, .png or .svg"),
    ],
)
def test_bad_input_is_refused(capsys, scene, vary, more, message):
    assert status_of(scene, "--vary", vary, *PERIOD, *more) == 2
    output = capsys.readouterr()
    assert message in output.err
    assert not output.out
