"""Writing files: shared folders, locks, full disks and odd names."""

import errno
import os
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from app.cli.main import main
from app.system.errors import UserError
from app.system.files import replacing, write_new
from scenes import library
from tests.helpers import ROOT, run_command

OUTPUTS = {
    "csv": "simulate double --seconds 20",
    "npz": "simulate double --seconds 20",
    "npy": "map double --size 64x64 --seconds 1",
    "png": "record double --seconds 1 --size 320x180",
    "mp4": "record double --seconds 2 --size 320x180",
    "gif": "record double --seconds 1 --size 320x180",
}


def refuse(number):
    def fail(*arguments):
        raise OSError(number, os.strerror(number))

    return fail


@pytest.mark.parametrize("has_links", [True, False])
def test_saves_in_the_same_second_all_survive(has_links, tmp_path, monkeypatch):
    monkeypatch.setattr("time.strftime", lambda _: "2030-01-01 12.00.00")
    monkeypatch.setattr("os.path.lexists", lambda _: False)  # each looks before any has written
    if not has_links:
        monkeypatch.setattr("os.link", refuse(errno.EPERM))
    together = threading.Barrier(6)

    def save(text):
        return write_new(tmp_path, "a", ".csv", lambda to: (to.write_text(text), together.wait()))

    with ThreadPoolExecutor(6) as windows:
        paths = list(windows.map(save, "123456"))
    assert [path.read_text() for path in paths] == list("123456")
    assert set(tmp_path.iterdir()) == set(paths)


@pytest.mark.parametrize("name", ["振" * 85, ".hidden", "~$a", 'a:b?"c"', "", "🙂" * 63])
def test_a_scene_of_any_name_is_saved_where_the_gallery_finds_it(name, tmp_path):
    path = write_new(tmp_path, name, ".toml", lambda draft: draft.write_text("a"))
    assert library.files_in(tmp_path) == [path]


@pytest.mark.parametrize("ending", OUTPUTS)
def test_a_long_japanese_name_is_written(ending, tmp_path):
    path = tmp_path / f"{'振' * 80}.{ending}"
    assert main([*OUTPUTS[ending].split(), "-o", str(path)]) == 0
    assert list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize(
    ("number", "advice"),
    [
        (errno.ENOSPC, "make room"),
        (errno.EACCES, "where you may write"),
        (errno.EROFS, "read-only"),
    ],
)
def test_a_failed_write_leaves_the_old_file_with_advice_that_fits(number, advice, tmp_path):
    (path := tmp_path / "kept.csv").write_text("old")
    with pytest.raises(UserError, match=rf"kept\.csv.*{advice}") as error, replacing(path):
        refuse(number)()
    assert ("room" in str(error.value)) == (number == errno.ENOSPC)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


@pytest.mark.parametrize(
    ("name", "cause"), [("no/a.csv", "no folder"), ("a" * 300, "shorter name")]
)
def test_a_bad_name_is_refused_before_the_work(name, cause, tmp_path):
    with pytest.raises(UserError, match=cause), replacing(tmp_path / name):
        pytest.fail("the work began")


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no limit on a process's files")
@pytest.mark.parametrize("ending", OUTPUTS)
def test_a_disk_that_takes_no_more_is_named(ending, tmp_path):
    import resource

    (path := tmp_path / f"a.{ending}").write_text("old")
    arguments = [*OUTPUTS[ending].split(), "-o"]
    assert main([*arguments, str(tmp_path / f"b.{ending}")]) == 0  # compiles, without the limit
    (tmp_path / f"b.{ending}").unlink()
    result = run_command(
        *arguments, path, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (3000, 3000))
    )
    assert result.returncode == 2
    assert f"{path}: cannot be written: File too large; this disk allows" in result.stderr
    assert (list(tmp_path.iterdir()), path.read_text()) == ([path], "old")


@pytest.mark.skipif(sys.platform != "win32", reason="only Windows protects a file that is open")
def test_a_file_open_in_a_spreadsheet_is_refused_before_the_work(tmp_path):
    (path := tmp_path / "é 振.csv").write_text("old")
    with path.open(), pytest.raises(UserError, match="open in another"), replacing(path):
        pytest.fail("the work began")


def test_a_file_that_becomes_locked_costs_no_work(tmp_path, monkeypatch):
    (path := tmp_path / "a.csv").write_text("old")
    if sys.platform != "win32":
        monkeypatch.setattr(Path, "replace", refuse(errno.EBUSY))
    work = replacing(path)
    work.__enter__().write_text("new")
    with path.open(), pytest.raises(UserError, match=r"kept as .*a \(2\)\.csv"):
        work.__exit__(None, None, None)
    found = {file.name: file.read_text() for file in tmp_path.iterdir()}
    assert found == {"a.csv": "old", "a (2).csv": "new"}


def test_a_killed_programs_draft_goes_but_a_running_ones_stays(tmp_path):
    die = (
        "import os, sys, pathlib, app.system.files\n"
        "with app.system.files.replacing(pathlib.Path(sys.argv[1])): os._exit(0)"
    )
    subprocess.run([sys.executable, "-c", die, tmp_path / "a.csv"], cwd=ROOT, check=True)
    assert len(list(tmp_path.iterdir())) == 1
    with replacing(tmp_path / "b.csv"), replacing(tmp_path / "c.csv"):
        pass
    assert {path.name for path in tmp_path.iterdir()} == {"b.csv", "c.csv"}
