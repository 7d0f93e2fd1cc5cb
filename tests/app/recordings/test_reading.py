import math
import os
import re
import zipfile

import numpy as np
import pytest

from app.recordings import files
from app.recordings.files import is_recording
from app.recordings.reading import read
from app.recordings.recording import Kind, RecordingError

TIMES = [step / 20 for step in range(12)]
ANGLES = [round(9 * math.cos(step), 2) for step in range(12)]


def rows(pattern, comma=False):
    """A line a sample: {t} in seconds, {ms}, the row {n}, an angle {a} and its opposite {b}."""
    lines = []
    for n, (t, a) in enumerate(zip(TIMES, ANGLES, strict=True)):
        cells = {"t": f"{t:.2f}", "a": f"{a:.2f}", "b": f"{-a:.2f}"}
        cells = {key: cell.replace(".", ",") if comma else cell for key, cell in cells.items()}
        lines.append(pattern.format(n=n, ms=50 * n, **cells) + "\n")
    return "".join(lines)


@pytest.fixture
def runs_of(tmp_path):
    def runs_of(text, name="swing.csv", **flags):
        path = tmp_path / name
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return read(path, **flags).runs

    return runs_of


def check(run, times=TIMES, values=ANGLES):
    assert run.times == pytest.approx(times, abs=1e-6)
    assert run.columns[-1].values == pytest.approx(values, nan_ok=True)


def zipped(path, members):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in members.items():
            archive.writestr(name, text)
    return path


DIALECTS = {
    "tracker": ("mass A\nt\tx\tθ_{r}\n" + rows("{t}\t{b}\t{a}\t"), "θ_{r}"),
    "tracker with commas": (",mass_A,\nt,x,y,\n" + rows("{t},{b},{a},"), "y"),
    "semicolons": ('"Zeit (s)";"Winkel (°)"\n' + rows("{t};{a}", True), "Winkel (°)"),
    "quoted decimal commas": ("t,angle\n" + rows('"{t}","{a}"', True), "angle"),
    "commas for both": ("mass A\nt,x,y,\n" + rows("{t}E0,{b}E0,{a}E0,", True), "y"),
    "comma and space": ("t, angle\n" + rows("{t}, {a}", True), "angle"),
    "spaces": ("# Time (s) Angle (deg)\n" + rows("  {t}   {a}", True), "Angle (deg)"),
    "aligned": ("Time   Rotor angle\n----   -----\n" + rows("{t}   {a}"), "Rotor angle"),
    "real minus": ("t,x\n" + rows("{t},{a}").replace("-", "−"), "x"),
    "minus as brackets": ("t,x\n" + re.sub(r"-(.+)", r"(\1)", rows("{t},{a}")), "x"),
    "wide signs": ("t,x\n" + rows("{t},{a}").replace("-", "－").replace(".", "．"), "x"),
    "old line ends": (("t,x\n" + rows("{t},{a}")).replace("\n", "\r"), "x"),
    "vernier text": (
        "Vernier Format 2\nswing.cmbl 1/2/2020 9:00:00 .\nLatest\nTime\tAngle\nt\tθ\ns\trad\n\n"
        + rows("{t}\t{a}"),
        "Angle (rad)",
    ),
    "line of units": ("time,angle\n[ms],[deg]\n" + rows("{ms},{a}"), "angle (deg)"),
    "heading on two lines": ('"Time\n(ms)","Angle\n(deg)"\n' + rows("{ms},{a}"), "Angle (deg)"),
    "cassy": (
        "MIN=0\t-1\t-9\nMAX=5\t1\t9\nSCALE=1\t1\t1\nDEC=2\t2\t2\n"
        'DEF="Zeit" t / s\t"Spannung" U / V\t"Winkel" &a_A1 / rad\n' + rows("{t}\t{b}\t{a}", True),
        "Winkel &a_A1 / rad",
    ),
    "settings and footer": (
        "Length,0.5\nMass,0.2\n\nt,x\n" + rows("{t},{a}") + "\nMean,0.1\nEnd of data\n",
        "x",
    ),
    "date beside time": (
        "Date and Time,Time (s),Angle (rad)\n" + rows("1/2/2020 9:00:00 AM,{t},{a}"),
        "Angle (rad)",
    ),
    "time last": ("x,t\n" + rows("{a},{t}"), "x"),
    "index first": (",t,x\n" + rows("{n},{t},{a}"), "x"),
    "column of words": ("state,t,x\n" + rows("ok,{t},{a}"), "x"),
    "units in cells": ("a;b\n" + rows("{ms} ms;{a}°"), "b"),
    "no heading": ("Starting sensor 1\nready\n" + rows("{ms},{a}"), ""),
    "micros": (rows("{ms}000 {a}"), ""),
    "serial monitor": ("9:00:00.000 -> ready\n" + rows("9:00:00.{ms:03} -> {ms},{a}"), ""),
    "serial monitor's heading": (
        "9:00:00.000 -> millis,pitch\n" + rows("9:00:00.{ms:03} -> {ms},{a}"),
        "pitch",
    ),
    "serial monitor's clock": (rows("9:00:00.{ms:03} -> {a}"), ""),
    "labels": ("ready\n" + rows("t={ms} angle={a}"), "angle"),
    "plotter labels": (rows("time:{ms},angle1:{a}"), "angle1"),
    "labels and units": (rows("9:00:00.{ms:03} -> Time: {ms} ms | A: {a} deg"), "A (deg)"),
    "labels on lines of their own": (rows("Time: {ms}\nAngle: {a}"), "Angle"),
    "labels without marks": (rows("Time {ms} Angle {a}"), "Angle"),
    "label after a clock": (rows("9:00:00.{ms:03} -> Angle: {a}"), "Angle"),
    "sensors in turn": (
        rows("9:00:00.{ms:03} -> Acc X: {b}\n9:00:00.{ms:03} -> Gyro X: {a}\n9:00:00.{ms:03} -> "),
        "Gyro X",
    ),
    "axes that share a label": (rows("t: {ms}, Gyro X: 0, Y: 0, Z: {a} rad/s"), "Gyro Z (rad/s)"),
    "json lines": (rows('{{"t":{ms},"angle":{a}}}'), "angle"),
    "clock in brackets": (rows("[9:00:00.{ms:03}] {a}"), ""),
    "lost line end": (rows("{ms},{a}") + "600,1.00650,2.00\n", ""),
    "excel's hint": ("sep=;\nt;x\n" + rows("{t};{a}", True), "x"),
    "totals": ("t,x\n" + rows("{t},{a}") + "\n3.3,0.1\n", "x"),
    "runs headed by numbers": ("t,10°,20°\n" + rows("{t},{b},{a}"), "20°"),
    "russian": ("Время (мс),Угол (рад)\n" + rows("{ms},{a}"), "Угол (рад)"),
    "unpadded clock": ("time,gFx\n" + rows("9:5:0:{ms},{a}"), "gFx"),
    "stopwatch": ("t,x\n" + rows("'0:0:{t},{a}"), "x"),
    "minutes": ("t;x\n" + rows("1:0{t};{a}", True), "x"),
    "iso": ("when,x\n" + rows("2020-01-02T09:00:0{t}+01:00,{a}"), "x"),
    "physics toolbox": ("time,gFx\n" + rows("09:00:00:{ms:03},{a}"), "gFx"),
    "epoch": ("timestamp,x\n" + rows("1700000000{ms:03},{a}"), "x"),
    "reversed": ("t,x\n" + "".join(reversed(rows("{t},{a}").splitlines(True))), "x"),
}


@pytest.mark.parametrize("name", DIALECTS)
def test_a_dialect_gives_its_times_values_and_heading(runs_of, name):
    text, heading = DIALECTS[name]
    (run,) = runs_of(text)
    check(run)
    assert run.columns[-1].heading == heading


@pytest.mark.parametrize("encoding", ["cp1252", "utf-8-sig", "utf-16"])
def test_encodings(runs_of, encoding):
    (run,) = runs_of(("t;a (m/s²);ángulo (°)\n" + rows("{t};{b};{a}")).encode(encoding))
    assert [column.heading for column in run.columns] == ["a (m/s²)", "ángulo (°)"]


@pytest.mark.parametrize(("mark", "decimal"), [(",", "."), (".", ","), (" ", ",")])
def test_thousands_are_not_decimals(runs_of, mark, decimal):
    times = [f"{ms:,}".replace(",", mark) for ms in range(900, 1200, 50)]
    (run,) = runs_of("t (ms);x\n" + "".join(f"{t};0{decimal}5\n" for t in times))
    check(run, np.arange(900, 1200, 50) / 1000, [0.5] * 6)
    assert mark == " " or f'In column 1, "{mark}" is taken to separate thousands.' in run.notes


def test_two_numbers_under_each_heading_are_one_with_a_decimal_comma(runs_of):
    check(*runs_of("t,x\n0,1,2,5\n0,2,-3,5\n0,3,4,5\n"), [0.1, 0.2, 0.3], [2.5, -3.5, 4.5])


def test_missing_cells_are_nan_and_unreadable_ones_are_counted(runs_of):
    cells = ["", "NaN", "#N/A", "inf", "1.2.3", *"45678"]
    (run,) = runs_of("t,x,y\n" + "".join(f"0.{n},1,{cell}\n" for n, cell in enumerate(cells)))
    check(run, np.arange(10) / 10, [math.nan] * 5 + [4, 5, 6, 7, 8])
    assert run.notes == ("Left out 1 cell of column 3 with no number (line 6).",)


def test_tracker_masses_share_one_time(runs_of):
    (run,) = runs_of("#multi:\n,mass A,,mass B,\nt,x,y,x,y\n" + rows("{t},{b},{b},{b},{a}"))
    assert [(each.heading, each.kind, each.axis) for each in run.columns[1:3]] == [
        ("mass A: y", Kind.POSITION, "y"),
        ("mass B: x", Kind.POSITION, "x"),
    ]


@pytest.mark.parametrize(
    "heading",
    [
        "Time (s) Run #1,Angle (rad) Run #1,Time (s) Run #2,Angle (rad) Run #2",
        "Run #1,,Run #2,\nTime (s),Angle (rad),Time (s),Angle (rad)",
        "Data Set 1:Time(s),Data Set 1:Angle(rad),Data Set 2:Time(s),Data Set 2:Angle(rad)",
    ],
)
def test_runs_side_by_side_keep_their_own_lengths(runs_of, heading):
    text = heading + "\n" + rows("{t},{b},{t},{a}") + ",,0.6,1\n"
    first, second = runs_of(text)
    check(first, values=-np.array(ANGLES))
    check(second, [*TIMES, 0.6], [*ANGLES, 1])
    assert [column.number for column in second.columns] == [4]
    assert "2" in second.columns[0].heading
    (chosen,) = runs_of(text, time="3")
    check(chosen, [*TIMES, 0.6], [*ANGLES, 1])


@pytest.mark.parametrize(
    "text",
    [
        "t,x\n" + rows("{t},{b}") + rows("{t},{a}"),
        "t,x\n" + rows("{t},{b}") + "\nSecond try\nt,x\n" + rows("{t},{a}"),
        "t,x\n" + rows("{t},{b}") + "t (ms),y\n" + rows("{ms},{a}"),
        rows("{ms},{b}") + "reset\n" + rows("{ms},{a}"),
        "Time,x Run #1,x Run #2\n" + rows("{t},{b},{a}"),
    ],
)
def test_two_runs(runs_of, text):
    first, second = runs_of(text)
    check(first, values=-np.array(ANGLES))
    check(second)


def test_cut_and_garbled_lines_are_left_out_and_counted(runs_of):
    lines = rows("7{ms:03},{a}").splitlines(True)
    lines[5] = "50,1.00\n"
    lines[8] = "sensor error\n"
    (run,) = runs_of("50,2.00\n" + "".join(lines) + "7600,3.")
    kept = [n for n in range(12) if n not in (5, 8)]
    check(run, np.array(TIMES)[kept] + 7, np.array(ANGLES)[kept])
    assert "Left out 2 lines of text or cut short (from line 10)." in run.notes
    assert "Left out 2 rows with a time out of place (from line 1)." in run.notes
    assert any("milliseconds" in note for note in run.notes)


def test_rows_at_one_time_become_one(runs_of):
    (run,) = runs_of("t,x,y\n" + rows("{t},{b},\n{t},,{a}"))
    check(run)
    assert run.columns[0].values == pytest.approx(-np.array(ANGLES))
    assert run.notes == ("Left out 12 rows with a repeated time (from line 3).",)


def test_a_clock_that_passes_midnight(runs_of):
    (run,) = runs_of("t,x\n23:59:59.8,1\n23:59:59.9,2\n00:00:00.0,3\n00:00:00.3,4\n")
    check(run, [0, 0.1, 0.2, 0.5], [1, 2, 3, 4])


def test_a_clock_of_whole_seconds_is_spread_over_its_rows(runs_of):
    (run,) = runs_of("t,x\n" + "".join(f"9:00:0{n // 10},{n % 7}\n" for n in range(4, 45)))
    assert run.times == pytest.approx(np.arange(41) / 10)


def test_a_timecode_counts_frames(runs_of):
    lines = (f"0:00:0{n // 25}:{n % 25:02},{n % 7}\n" for n in range(80))
    (run,) = runs_of("t,x\n" + "".join(lines))
    assert run.times == pytest.approx(np.arange(80) / 25)
    assert "25 to a second" in run.notes[0]


@pytest.mark.parametrize(
    ("heading", "time", "said"),
    [
        ("Time (s)", "{ms}", "steps of 50 s, which is unusual"),
        ("Time (ms)", "{t}", "steps of 0.05 ms, which is unusual"),
        ("Time (jiffies)", "{t}", "in seconds"),
        ("Time", "{ms}", "in milliseconds"),
        ("p", "{t}", "as the time, in seconds"),
    ],
)
def test_a_doubtful_unit_of_time_gets_a_note(runs_of, heading, time, said):
    (run,) = runs_of(f"{heading},x\n" + rows(time + ",{a}"))
    (note,) = run.notes
    assert said in note
    assert "--rate" in note


def test_results_at_the_side_are_no_run(runs_of):
    lines = (f"{n / 20},{n % 7},," + (f"{1.5 * n},9\n" if n < 10 else ",\n") for n in range(50))
    (run,) = runs_of("t,x,,Peak time,Peak\n" + "".join(lines))
    assert [column.heading for column in run.columns] == ["x"]


def test_sensor_logger(runs_of):
    text = "time,seconds_elapsed,z,y,x\n" + rows("1700000000{ms:03}000000,{t},0,0,{a}")
    (run,) = runs_of(text, "Gyroscope.csv")
    check(run)
    assert (run.time.heading, run.columns[-1].kind) == ("seconds_elapsed", Kind.RATE)


@pytest.mark.parametrize(
    ("text", "said", "flags"),
    [
        ("frame,x\n" + rows("{n},{a}"), "frame goes in steps of 1.*--rate", {"rate": 20}),
        ("t,x\n" + rows("{n},{a}"), "t goes in steps of 1.*--rate", {"rate": 20}),
        ("t (1/1000 s),x\n" + rows("{ms},{a}"), "not clear.*--rate", {"rate": 1000}),
        ("angle\n" + rows("{a}"), '1 "angle" looks like a time.*--rate', {"rate": 20}),
        ("Winkel\n" + rows("{a}", True), '1 "Winkel" looks like a time', {"rate": 20}),
        ("p,q,x\n" + rows("{t},{n}.{n:02},{a}"), '1 "p", 2 "q".*--time', {"time": "p"}),
    ],
)
def test_an_unclear_time_asks_for_the_flag_that_settles_it(runs_of, text, said, flags):
    with pytest.raises(RecordingError, match=said):
        runs_of(text)
    check(*runs_of(text, **flags))


def test_a_garbled_line_keeps_its_turn_when_rows_are_counted(runs_of):
    (run,) = runs_of("1.5\n-2.5\noops\n3.5\n-4.5\n", rate=10)
    check(run, [0, 0.1, 0.3, 0.4], [1.5, -2.5, 3.5, -4.5])


@pytest.mark.parametrize(
    ("name", "text", "said"),
    [
        ("a.csv", "", "is empty"),
        ("a.csv", "t,x\n", "no table"),
        ("a.txt", "Dear all,\nsee you at 9.\n", "no table"),
        ("a.trk", "<object/>", "Tracker project.*Export"),
        ("a.MP4", "x", "video.*Tracker"),
        ("a.png", "x", "picture"),
        ("a.csv", bytes(range(256)) * 9, "no table"),
        ("a.xlsx", b"PK\3\4 cut", "damaged"),
        ("a.xls", b"\xd0\xcf\x11\xe0 cut", "damaged"),
        ("a.csv", "t,x\n" + rows("{a},{b}"), "do not increase.*line"),
        ("a.csv", "t,n,x\n" + rows("{t},{n},{a}", True), "comma.*line 2"),
        ("a.csv", "t,x\n0.1,1 cm\n0.2,2 cm\n0.3,3 m\n", "column 2 mixes units"),
        ("a.csv", "t,x\n" + rows("0:00:{n}0,{a}"), "whole seconds apart"),
        ("a.csv", "1," * 3000, "3,001 columns"),
    ],
)
def test_a_refusal_names_the_file_and_the_cause(runs_of, name, text, said):
    with pytest.raises(RecordingError, match=f"{name}.*{said}"):
        runs_of(text, name)


@pytest.mark.parametrize("rate", [0, -1, math.nan, math.inf])
def test_a_rate_must_be_positive(runs_of, rate):
    with pytest.raises(RecordingError, match="--rate must be"):
        runs_of(rows("{a}"), rate=rate)


def test_what_is_not_a_file(tmp_path):
    with pytest.raises(RecordingError, match="folder"):
        read(tmp_path)
    with pytest.raises(RecordingError, match="cannot be opened"):
        read(tmp_path / "gone.csv")
    if hasattr(os, "mkfifo"):
        os.mkfifo(tmp_path / "pipe")
        with pytest.raises(RecordingError, match="pipe or a device"):
            read(tmp_path / "pipe")


@pytest.mark.parametrize("limit", ["BYTES", "ROWS", "CELLS"])
def test_limits_hold_for_what_a_zip_unpacks_to(tmp_path, monkeypatch, limit):
    path = zipped(tmp_path / "big.zip", {"a.csv": "0,1\n" * 5000})
    monkeypatch.setattr(files, f"MAX_{limit}", 1000)
    with pytest.raises(RecordingError, match=f"{limit.lower()}, and the limit is 1,000"):
        read(path)


def test_a_phyphox_zip_gives_only_its_time_series(tmp_path):
    members = {
        "Autocorrelation.csv": "Time shift (s),Autocorrelation\n" + rows("{t},{b}"),
        "Raw Data.csv": "Time (s),Rotation x (rad/s)\n" + rows("{t},{a}"),
        "meta/time.csv": "event,experiment time,system time\n" + rows("START,{t},170000000{t}"),
    }
    (run,) = read(zipped(tmp_path / "export.zip", members)).runs
    check(run)
    assert run.name == "Raw Data.csv"
    assert run.notes == ()


def test_a_table_that_may_be_wanted_is_named_when_it_is_left_out(tmp_path):
    members = {
        "good.csv": "t,x\n" + rows("{t},{a}"),
        "bare.csv": rows("{t},{a}"),
        "frames.csv": "t,x\n" + rows("{n},{a}"),
    }
    (run,) = read(zipped(tmp_path / "export.zip", members)).runs
    assert run.notes == (
        'Left out "frames.csv": t goes in steps of 1, and its unit is not clear.',
        'Left out "bare.csv", which names no time column.',
    )


def workbook(path, *sheets):
    """An xlsx file from {cell: value}. A value in a list is a time of day, in seconds."""
    office = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
    numbers = range(1, len(sheets) + 1)
    members = {
        "_rels/.rels": f'<Relationships><Relationship Id="w" Type="{office}/officeDocument" '
        'Target="xl/workbook.xml"/></Relationships>',
        "xl/workbook.xml": f'<workbook xmlns:r="{office}"><sheets>'
        + "".join(f'<sheet name="Try {n}" sheetId="{n}" r:id="s{n}"/>' for n in numbers)
        + "</sheets></workbook>",
        "xl/_rels/workbook.xml.rels": "<Relationships>"
        + "".join(
            f'<Relationship Id="s{n}" Type="{office}/worksheet" Target="worksheets/{n}.xml"/>'
            for n in numbers
        )
        + "</Relationships>",
        "xl/styles.xml": '<styleSheet><cellXfs><xf numFmtId="0"/><xf numFmtId="47"/></cellXfs>'
        "</styleSheet>",
    }

    def cell(place, value):
        if isinstance(value, str):
            return f'<c r="{place}" t="inlineStr"><is><t>{value}</t></is></c>'
        if isinstance(value, list):
            return f'<c r="{place}" s="1"><v>{value[0] / 86400}</v></c>'
        return f'<c r="{place}"><v>{value}</v></c>'

    for n, cells in zip(numbers, sheets, strict=True):
        body = "".join(cell(*each) for each in cells.items())
        members[f"xl/worksheets/{n}.xml"] = (
            f"<worksheet><sheetData><row>{body}</row></sheetData></worksheet>"
        )
    return zipped(path, members)


def down(letter, first, cells):
    return {f"{letter}{row}": cell for row, cell in enumerate(cells, first)}


def test_a_workbook_with_titles_side_notes_and_typed_times(tmp_path):
    notes = {"A1": "Our pendulum", "F4": "Length", "G4": 0.5, "F5": "Mass", "G5": 0.2, "A7": "go"}
    angles = down("D", 4, ["Angle", *ANGLES])
    path = workbook(
        tmp_path / "lab.xlsx",
        notes | down("C", 4, ["Time", *TIMES]) | angles,
        {},
        down("C", 4, ["Time", *([60 + t] for t in TIMES)]) | angles,
    )
    first, second = read(path).runs
    for run in (first, second):
        check(run)
        assert [(each.number, each.heading) for each in run.columns] == [(4, "Angle")]
    assert second.name == "Try 3"


def test_thousands_typed_as_text_among_numbers(tmp_path):
    times = down("A", 1, ["t (ms)", 900, 950, "1.000", "1.050"])
    (run,) = read(workbook(tmp_path / "a.xlsx", times | down("B", 1, ["x", 1, 2, 3, 4]))).runs
    check(run, [0.9, 0.95, 1, 1.05], [1, 2, 3, 4])


def test_a_workbook_with_a_far_off_cell_is_refused(tmp_path):
    with pytest.raises(RecordingError, match="limit"):
        read(workbook(tmp_path / "far.xlsx", {"A1": 1, "XFD1048576": 2}))


def test_dropped_files_are_told_from_scenes(tmp_path):
    names = ["a.CSV", "a.txt", "a.ods", "a.zip", "a.toml", "a.toml.txt", "a.png"]
    assert [name for name in names if is_recording(tmp_path / name)] == names[:4]


def test_a_scene_saved_as_text_is_no_recording(scene_file):
    assert not is_recording(scene_file('[[pendulum]]\nmodel = "chain"\n', "swing.txt"))
    assert is_recording(scene_file("t,pendulum\n0,1\n", "swing.txt"))


def test_a_banner_is_no_heading(runs_of):
    (run,) = runs_of("Pendulum v2\nReady\nmillis,raw\n10,1\n20,2\n30,4\n")
    assert (run.time.heading, run.columns[0].heading) == ("millis", "raw")
