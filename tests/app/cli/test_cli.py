import io
import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from app.cli.arguments import parse
from app.cli.main import main
from app.shell.stats import Stats
from scenes import library
from tests.helpers import COMMAND, ROOT, run_command


def table(text):
    return np.atleast_1d(np.genfromtxt(io.StringIO(text), delimiter=",", names=True))


def status_of(arguments):
    try:
        return main([str(argument) for argument in arguments])
    except SystemExit as stop:
        return stop.code


def test_list_prints_one_scene_a_line_name_first(capsys):
    assert main(["list"]) == 0
    names = [line.split()[0] for line in capsys.readouterr().out.splitlines()]
    assert names == [scene.name for scene in library.bundled()]


def test_simulate_writes_the_documented_columns(capsys, scene_file):
    path = scene_file(
        '[[pendulum]]\nmodel = "rod"\npoints = 2\nangle = 90\nangular_velocity = 90\n'
        'pivot = [1, 2]\n[[pendulum]]\nmodel = "spring"\nstretch = 0.5\nangle = 450\ncopies = 3'
    )
    assert main(["simulate", str(path), "--seconds", "0.3"]) == 0
    output = capsys.readouterr()
    assert output.out.splitlines()[0] == (
        "t,p1_x1,p1_y1,p1_vx1,p1_vy1,p1_angle1,p1_x2,p1_y2,p1_vx2,p1_vy2,p1_angle2,"
        "p1_kinetic,p1_potential,p1_energy,"
        "p2_x1,p2_y1,p2_vx1,p2_vy1,p2_angle1,p2_kinetic,p2_potential,p2_energy"
    )
    rows = table(output.out)
    assert rows["t"].tolist() == [n / 100 for n in range(31)]
    kinetic = 0.25 * (np.pi / 2) ** 2 * 1.25
    rod = [1.5, 2, 0, np.pi / 4, 90, 2, 2, 0, np.pi / 2, 90, kinetic, 19.62, kinetic + 19.62]
    assert list(rows[0]) == pytest.approx([0, *rod, 1.5, 0, 0, 0, 90, 0, 5, 5])
    assert rows["p2_energy"] == pytest.approx(5, abs=1e-11)
    assert output.err == ""


@pytest.mark.parametrize(
    ("seconds", "every", "times"),
    [("0", "1", [0]), ("1", "0.4", [0, 0.4, 0.8, 1]), ("1", "0.3333333333", [0, 1 / 3, 2 / 3, 1])],
)
def test_rows_end_at_the_time_asked_for(tmp_path, seconds, every, times):
    out = tmp_path / "out.csv"
    assert status_of(["simulate", "simple", "--seconds", seconds, "--every", every, "-o", out]) == 0
    assert table(out.read_text())["t"] == pytest.approx(times)
    assert list(tmp_path.iterdir()) == [out]


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        (["doubel"], 'did you mean "double"'),
        (["--size", "big"], "1280x720"),
        (["--theme", "sepia"], "light"),
        (["--quit-after", "nan"], "use seconds"),
        (["--trace", "no/such/folder.csv"], "cannot be written"),
        (["--trace", "scene.toml"], "end its name with .csv"),
        (["map", "double", "-o", "x.jpg"], ".png or .npy"),
        (["simulate", "double"], "--seconds"),
        (["simulate", "double", "--seconds", "-1"], "use seconds"),
        (["simulate", "double", "--seconds", "1", "--every", "0"], "use seconds"),
        (["simulate", "double", "--seconds", "1", "-o", "out.xls"], ".csv"),
        (["simulate", "double", "--seconds", "1", "-o", "no/such/x.csv"], "cannot be written"),
        (["simulate", ".", "--seconds", "1"], "folder"),
    ],
)
def test_bad_input_gets_a_message_and_status_two(arguments, expected):
    result = run_command(*arguments)
    assert (result.returncode, result.stdout) == (2, "")
    assert expected in result.stderr
    assert "Traceback" not in result.stderr


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
def test_no_display_points_to_simulate():
    unset = ("SDL_VIDEODRIVER", "DISPLAY", "WAYLAND_DISPLAY", "XDG_RUNTIME_DIR")
    result = run_command("--quit-after", "0", unset=unset)
    assert result.returncode == 2
    assert "pendularium simulate" in result.stderr


def test_a_reader_that_stops_early_ends_simulate_quietly():
    command = [*COMMAND, "simulate", "double", "--seconds", "1000"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.readline()
        process.stdout.close()
        assert (process.stderr.read(), process.wait(100)) == (b"", 0)


def test_play_traces_the_simulated_motion_and_reports_stats(tmp_path, capsys):
    trace = tmp_path / "trace.csv"
    result = run_command(
        "triple", "--size", "320x240", "--quit-after", 1, "--stats", "--trace", trace
    )
    stats, played = json.loads(result.stdout), table(trace.read_text())
    assert list(stats) == ["frames", "wall_seconds", "sim_seconds", "work_ms_median", "work_ms_p99"]
    assert stats["frames"] == len(played)
    assert stats["sim_seconds"] == pytest.approx(played["t"][-1], abs=1e-4)
    main(["simulate", "triple", "--seconds", repr(float(played["t"][-1]))])
    assert list(table(capsys.readouterr().out)[-1]) == pytest.approx(list(played[-1]), abs=1e-9)


@pytest.mark.parametrize(
    ("closed", "arguments", "status", "said"),
    [
        ("stdout", "list", 2, "standard output is closed"),
        ("stdout", "simulate simple --seconds 0 -o a.csv", 0, ""),
        ("stderr", "simulate simple --seconds 0 -o a.csv", 0, ""),
        ("stderr", "check doubel", 2, ""),
        ("stdin", "check double", 0, ""),
    ],
)
def test_a_closed_stream_costs_no_more_than_itself(closed, arguments, status, said, tmp_path):
    """Python starts with None for a closed stream, as it does under pythonw."""
    start = (
        f"import sys; sys.{closed} = None; sys.path.insert(0, {str(ROOT)!r}); import app.cli.main"
    )
    command = [sys.executable, "-c", f"{start}; sys.exit(app.cli.main.main())", *arguments.split()]
    result = subprocess.run(command, capture_output=True, text=True, cwd=tmp_path, timeout=200)
    assert (result.returncode, bool(result.stderr)) == (status, bool(said))
    assert said in result.stderr
    assert "doubel" not in result.stdout
    assert (tmp_path / "a.csv").exists() == ("-o" in arguments)


def test_check_still_fails_when_nobody_reads_it():
    command = [*COMMAND, "check", "double", "doubel"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        process.stderr.close()
        assert process.wait(100) == 2


def test_wildcards_and_the_home_folder_need_no_shell(tmp_path, monkeypatch, capsys):
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path))
    (folder := tmp_path / "year [9]").mkdir()
    for name in ("b.toml", "a.toml"):
        (folder / name).write_text('[[pendulum]]\nmodel = "rod"')
    assert main(["check", str(Path("~/year [9]/*.toml"))]) == 0
    assert capsys.readouterr().out == f"{folder / 'a.toml'}: ok\n{folder / 'b.toml'}: ok\n"
    assert parse([str(folder / "?.toml"), "double"]).scenes[1:] == [
        str(folder / "b.toml"),
        "double",
    ]
    assert parse(["kiosk", str(folder / "a*")]).exhibit == folder / "a.toml"
    assert status_of(["simulate", folder / "a*", "--seconds", 0, "--output=~/out.csv"]) == 0
    assert (tmp_path / "out.csv").exists()
    assert status_of(["simulate", folder / "*.toml", "--seconds", 0]) == 2
    assert "matches 2 files" in capsys.readouterr().err
    assert status_of(["check", folder / "*.tml"]) == 2
    assert "none that matches" in capsys.readouterr().err


def test_stats_find_quantiles():
    stats = Stats()
    for milliseconds in range(1, 201):
        stats.add(milliseconds / 1000)
    assert [stats.milliseconds_at(q) for q in (0.5, 0.99)] == pytest.approx([100, 198], rel=1e-3)
