"""Counting visits, keeping the counts, and reporting them."""

import csv
import json
import subprocess
import sys
from collections import Counter
from datetime import date, datetime
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pygame
import pytest
from PIL import Image

from app.cli.main import main
from app.input.actions import Action
from app.kiosk.usage import archive as archives
from app.kiosk.usage.archive import Archive, Counts, folder_for
from app.kiosk.usage.tally import SAVE_SECONDS, Tally
from tests.helpers import ROOT


def test_a_visit_runs_from_first_input_to_last_and_skips_what_was_passed_through(guarded):
    public = guarded(
        'scenes = ["simple", "double", "triple"]\nlanguages = ["en", "fr"]\nidle_seconds = 8'
    )
    public.wait(2)
    for key, seconds in (
        (pygame.K_l, 1),
        (pygame.K_x, 5),
        (pygame.K_RIGHT, 1),
        (pygame.K_RIGHT, 2),
    ):
        public.key(key)
        public.wait(seconds, step=1)
    public.guard.kiosk.obey("large_text")
    public.key(pygame.K_x)
    public.wait(8, step=1)
    public.key(pygame.K_x)  # someone else, just after the reset
    assert public.counts() == {
        "visits": 2, "seconds": 9, "language/fr": 1, "language/en": 1,
        "scene/simple": 1, "scene/triple": 2, "access/large_text": 1,
        "seconds/simple": 6, "seconds/double": 1, "seconds/triple": 2,
    }  # fmt: skip


def test_time_in_the_gallery_is_no_scenes_and_ends_when_the_finger_lifts(guarded):
    public = guarded('scenes = ["simple", "double"]')
    kiosk = public.guard.kiosk
    public.key(pygame.K_x)
    kiosk.obey("scenes")
    public.key(pygame.K_x)
    public.wait(6, step=1)
    tile = kiosk.session.screens[Action.GALLERY].page.card(1, 0)
    x, y = np.add(tile.center, kiosk.view.scene_area.topleft) / public.surface.size
    for kind in (pygame.FINGERDOWN, pygame.FINGERUP):
        public.frame(0.01, pygame.Event(kind, touch_id=1, finger_id=1, x=x, y=y))
    public.wait(3, step=1)
    public.key(pygame.K_x)
    assert public.counts() == {
        "visits": 1, "seconds": 9, "language/en": 1,
        "gallery_seconds": 6, "seconds/double": 3, "scene/double": 1,
    }  # fmt: skip


def test_the_staffs_keys_are_no_visit(guarded):
    public = guarded('scenes = ["simple"]')
    for key in (pygame.K_LCTRL, pygame.K_LSHIFT, pygame.K_q):
        public.key(key, [pygame.KEYDOWN])
    public.wait(3.5)
    assert public.guard.kiosk.is_dismissed
    assert public.counts() == {}


def test_a_visitors_win_counts_once_and_the_ghosts_rounds_never(guarded):
    public = guarded('scenes = ["stars"]')
    public.wait(1, step=0.05)
    screen = public.guard.kiosk.session.screens[Action.CHALLENGE]
    places = screen.view.camera.to_pixels(np.linspace((0.3, -1), (1, -0.15), 15))
    places += public.guard.kiosk.view.scene_area.topleft

    def finger(kind, pixel):
        x, y = (pixel / public.surface.size).tolist()
        public.frame(1 / 30, pygame.Event(kind, touch_id=1, finger_id=1, x=x, y=y))

    finger(pygame.FINGERDOWN, places[0])
    for pixel in places:
        finger(pygame.FINGERMOTION, pixel)
    public.wait(0.5, step=0.05)
    finger(pygame.FINGERUP, places[-1])
    public.wait(6, step=0.05)
    assert screen.game.win
    assert screen.game.ghost  # the replay
    counts = public.counts()
    assert (counts["tries/stars"], counts["wins/stars"]) == (1, 1)


def touch(tally, seconds=0, scene="double", access=()):
    news = {"what": "input", "seconds": seconds, "patience": 60, "language": "en"}
    tally.hear(news | {"scene": scene, "title": scene.title(), "access": access})


def on(day, **counts):
    made = Counts()
    made.days[date.fromisoformat(day)] = Counter(counts)
    return day[:7], made


def visits_in(archive, month):
    return sum(day["visits"] for day in archive.read(month)[0].days.values())


@pytest.fixture
def archive(tmp_path):
    return Archive(folder_for(tmp_path / "exhibit.log"))


def test_a_visit_outlasts_a_crash_and_midnight_and_is_saved_within_a_minute(archive):
    clock = [datetime(2027, 1, 31, 23, 59)]
    tally = Tally(archive, pytest.fail, lambda: clock[0])
    touch(tally, access=["low_reach"])
    touch(tally, 10)
    tally.count_fault("crash")
    clock[0] = datetime(2027, 2, 1)
    touch(tally)  # the first input that the new window sees
    tally.update(SAVE_SECONDS, True)
    tally._finish_writing()
    assert SAVE_SECONDS < 60
    assert json.loads((archive.folder / "2027-01.json").read_text()) == {
        "format": 1, "hours": {"23": 1}, "titles": {"double": "Double"},
        "days": {"2027-01-31": {
            "visits": 1, "seconds": 10, "seconds/double": 10, "scene/double": 1,
            "language/en": 1, "access/low_reach": 1, "faults/crash": 1,
        }},
    }  # fmt: skip
    assert visits_in(archive, "2027-02") == 0
    tally.update(20, True)
    touch(tally)
    tally.close()
    assert visits_in(archive, "2027-02") == 1


def test_counts_wait_in_memory_while_they_cannot_be_written(archive):
    warnings = []
    tally = Tally(archive, warnings.append, lambda: datetime(2027, 1, 1))
    archive.folder.touch()
    for _ in range(3):
        touch(tally)
        tally.close()
    archive.folder.unlink()
    tally.close()
    assert (visits_in(archive, "2027-01"), len(warnings)) == (3, 2)


@pytest.mark.parametrize(
    "damage", ["", "[]", '{"format": 1, "days": {"2027-01-01": {"visits": NaN}}, "hours": {}}']
)
def test_a_damaged_month_is_mended_from_its_backup(damage, archive):
    archive.add(*on("2027-01-01", visits=5))
    (archive.folder / "2027-01.json").write_text(damage)
    assert "damaged" in archive.read("2027-01")[1]
    archive.add(*on("2027-01-02", visits=2))
    assert (visits_in(archive, "2027-01"), archive.read("2027-01")[1]) == (7, "")


def test_a_log_that_is_a_device_has_its_counts_beside_the_default_one():
    assert folder_for(Path("/dev/null")) == folder_for(None)
    assert folder_for(Path("/dev/shm/a.log")) == Path("/dev/shm/a-usage")


def test_a_newer_versions_file_is_left_alone(archive):
    archive.folder.mkdir()
    (path := archive.folder / "2027-01.json").write_text('{"format": 2}')
    tally = Tally(archive, (warnings := []).append, lambda: datetime(2027, 1, 1))
    touch(tally)
    tally.close()
    assert path.read_text() == '{"format": 2}'
    assert "newer" in warnings[0]


def test_the_size_is_bounded_and_a_wild_clock_pushes_out_no_real_month(archive, monkeypatch):
    monkeypatch.setattr(archives, "MOST_MONTHS", 4)
    real = ["2027-01", "2027-02", "2027-03"]
    for month in real:
        archive.add(*on(f"{month}-01", running=30_000))
    for year in (1970, 2099, 2040, 2000):
        archive.add(*on(f"{year}-01-01", running=50))
    assert archive.months() == ["2000-01", *real]
    archive.add(*on("2027-04-01", running=30_000))
    archive.add(*on("2027-05-01", **{f"scene/{n}": 1 for n in range(900)}, visits=3))
    assert archive.months() == [*real[1:], "2027-04", "2027-05"]
    (day,) = archive.read("2027-05")[0].days.values()
    assert (len(day), day["visits"]) == (archives.MOST_COUNTS + 1, 3)


@pytest.fixture
def usage(archive, tmp_path, capsys):
    named = {"scene/=1+1": 2, "seconds/=1+1": 90, "tries/$a<b$": 4, "wins/$a<b$": 1}
    archive.add(*on("2027-01-30", visits=3, seconds=90, running=3600, down=36, **named))
    archive.add(*on("2027-02-01", visits=1, seconds=30, running=3600, **{"faults/hang": 1}))
    archive.add(*on("1970-01-01", running=20))

    def run(*arguments, log="exhibit.log"):
        status = main(["usage", "--log", str(tmp_path / log), *map(str, arguments)])
        return status, *capsys.readouterr()

    return run


def test_the_summary_adds_up_the_chosen_days(usage):
    assert "clock may have been wrong" in usage()[1]
    status, text, _ = usage("--from", "2027-01-01")
    assert status == 0
    for words in ("4, or 2.0 a day", "2 min 0 s, or 30 s a visit", "99.5%", "1 (1 hang)"):
        assert words in text
    assert "1, or 1.0 a day" in usage("--from", "2027-01-31", "--to", "2027-02-01")[1]


def test_the_table_has_a_row_a_day_and_no_formula(usage, tmp_path):
    assert usage("-o", tmp_path / "use.csv")[0] == 0
    rows = list(csv.DictReader((tmp_path / "use.csv").read_text("utf-8-sig").splitlines()))
    assert [(row["date"], row["visits"], row["scene_minutes:=1+1"]) for row in rows] == [
        ("1970-01-01", "0", "0.0"), ("2027-01-30", "3", "1.5"),
        ("2027-01-31", "0", "0.0"), ("2027-02-01", "1", "0.0"),
    ]  # fmt: skip


@pytest.mark.parametrize(
    ("dates", "visits", "notice"),
    [
        ("--from 2027-01-28 --to 2027-02-02", "003010", ""),
        ("--from 2027-01-29", "0301", ""),
        ("--from 2027-03-01 --to 2027-03-03", "000", "nothing was counted"),
        ("--from 2000-01-01 --to 9999-12-31", "301", "over 3,660 days"),
    ],
)
def test_the_dates_that_are_asked_for_have_rows(dates, visits, notice, usage, tmp_path):
    status, _, message = usage("-o", path := tmp_path / "use.csv", *dates.split())
    rows = csv.DictReader(path.read_text("utf-8-sig").splitlines())
    assert (status, "".join(row["visits"] for row in rows)) == (0, visits)
    assert notice in message if notice else not message


@pytest.fixture
def museum(archive, tmp_path):
    named = {"seconds/double": 9, "seconds/simple": 8, "seconds/stars": 7, "gallery_seconds": 6}
    month, counts = on("2027-02-02", visits=1, **named, **{"access/low_reach": 1, "language/de": 1})
    counts.titles = {"double": "Old", "simple": "Old", "stars": "Star sweeper"}
    archive.add(month, counts)
    (folder := tmp_path / "museum").mkdir()
    (folder / "exhibit.toml").write_text(
        'name = { en = "Works", de = "Werk $a^$ <b>" }\nlogo = "logo.png"\nlanguages = ["de"]\n'
        'scenes = ["double"]\nscene.double.title = { en = "Moon", de = "Mond" }'
    )
    logo = Image.new("RGBA", (40, 40))
    logo.paste("white", (10, 10, 30, 30))
    logo.save(folder / "logo.png")
    return folder


def test_the_summary_is_in_plain_words_and_with_an_exhibit_in_its_own(usage, museum):
    plain, own = usage()[1], usage(museum)[1]
    for words in ("Low reach", "German", "Star sweeper", "Old (double)", "6 s choosing"):
        assert words in plain
    for words in ("Werk $a^$ <b>", "Mond", "Sternenjagd"):
        assert words in own


def test_the_chart_is_a4_with_margins_and_a_white_logo_has_a_ground(usage, museum, tmp_path):
    path = tmp_path / "use.png"
    assert usage(museum, "-o", path)[0] == 0
    with Image.open(path) as image:
        grey = np.asarray(image.convert("L"))
    a_millimetre = 300 / 25.4
    assert np.divide(grey.shape, a_millimetre) == pytest.approx((297, 210), abs=0.2)
    margin = round(15 * a_millimetre)
    assert (grey < 255).sum() == (grey[margin:-margin, margin:-margin] < 255).sum()
    corner = grey[200:420, 2040:2260]
    assert (corner[110, 110], np.median(corner) < 60) == (255, True)


def test_the_chart_shows_the_real_days(usage, tmp_path):
    assert usage("-o", path := tmp_path / "use.svg")[0] == 0
    assert ElementTree.parse(path).getroot().tag.endswith("svg")
    assert "30 January 2027 to 1 February 2027" in path.read_text("utf-8")
    assert usage("-o", path, "--to", "1999-01-01")[0] == 0  # a day that nobody came


@pytest.mark.parametrize(
    ("arguments", "log", "words"),
    [
        ((), "old.log", "no counts have been kept"),
        ((), "typo.log", "no such log"),
        (("--from", "2028-01-01"), "exhibit.log", "between 1970-01-01 and 2027-02-01"),
        (("--from", "2027-02-01", "--to", "2027-01-01"), "exhibit.log", "swap"),
        (("no-museum",), "exhibit.log", "no-museum"),
        (("-o", "use.doc"), "exhibit.log", ".csv, .png or .svg"),
    ],
)
def test_a_mistake_is_explained(arguments, log, words, usage, tmp_path):
    (tmp_path / "old.log").touch()
    status, text, message = usage(*arguments, log=log)
    assert (status, text) == (2, "")
    assert words in message


def test_neither_the_report_nor_the_supervisor_nor_the_cover_loads_the_physics():
    modules = "cli.usage kiosk.usage.chart kiosk.supervision.supervisor kiosk.processes.cover"
    script = "".join(f"import app.{name}\n" for name in modules.split())
    script += "import sys; assert 'numba' not in sys.modules"
    subprocess.run([sys.executable, "-c", script], cwd=ROOT, check=True)
