"""Files as people save and type them."""

from pathlib import Path

import pytest

from app.cli.main import main
from scenes import library
from scenes.format.document import SceneError, document_of
from scenes.format.writing import text_of

CLEAN = """title = "Été"
instruments = ["clock"]

[[pendulum]]
model = "mixed"
length = [1.0, 0.5]
stiffness = ["rigid", 60.0]
angle = -30.0
color = "#ff0000"
drive = { amplitude = [0.0, 0.1], frequency = 2.0 }
"""
CHAIN = '[[pendulum]]\nmodel = "chain"\n'


def loaded(data):
    data = data.encode() if isinstance(data, str) else data
    return library.scene_of(document_of(Path("a.toml"), data))


def complaint(data):
    with pytest.raises(SceneError) as error:
        loaded(data)
    return str(error.value)


@pytest.mark.parametrize(
    "variant",
    [
        *(
            CLEAN.encode(name)
            for name in ("utf-8-sig", "utf-16", "utf-16-be", "utf-16-le", "utf-32")
        ),
        *(CLEAN.replace("\n", ending) for ending in ("\r\n", "\r", "\r\r\n", " \t\n\n")),
        CLEAN.upper().replace("ÉTÉ", "Été"),
        CLEAN.replace(".0", ""),
        CLEAN.replace("-30.0", '" -30 "').replace("0.5", '"5e-1"'),
        CLEAN.replace("-30.0", "−30").replace(" = ", "\xa0=\u3000").replace("60", "６０"),
        CLEAN.replace('"#ff0000"', '"Red"'),
        CLEAN.replace('color = "#ff0000"', 'colour = "#F00"'),
        CLEAN.replace("[[pendulum]]", "[Pendulum]  # mine").replace('["clock"]', '"clock"'),
        CLEAN.split("drive")[0] + "[pendulum.drive]\namplitude = [0, 0.1]\nfrequency = 2",
        CLEAN.split("drive")[0] + "Drive.Amplitude = [\n0, # x\n0.1,\n]\ndrive.frequency = 2",
    ],
    ids=lambda _: "",
)
def test_a_variant_is_the_same_scene(variant):
    assert text_of(loaded(variant)) == text_of(loaded(CLEAN))


def test_single_brackets_may_be_repeated_and_text_is_left_alone():
    scene = loaded(
        'caption = """a − b\n[pendulum]\nx = ６"""\n' + 2 * '[pendulum]\nmodel = "rod"\n'
    )
    assert (len(scene.entries), scene.caption["en"]) == (2, "a − b [pendulum] x = ６")


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("length = 1,5", "decimal comma"),
        ('length = "1,5"', "decimal comma"),
        ("length = [1,5, 2,5]", "decimal commas"),
        ("angle = [22,5, 45.5]", "decimal commas"),
        ("angle = [10,5 , 20]", "decimal commas"),
        ("length = [1,5,\n2,5]", "decimal commas"),
        ("drive = {\namplitude = [0, 1],\nfrequency = 2\n}", "on one line"),
        ("drive = { phase = 30 }", "no amplitude"),
        ("angular velocity = 3", "space in the key"),
        ('label = { gravity = "1.62" }', "not a language"),
        ("length = [1,5; 2,5]", "decimal comma"),
        ("copies = 1.000", "thousands"),
        ('copies = "1.000"', "thousands"),
        ("copies = 100 000", "spaces inside"),
        ("color = “red”", "curly quotes"),
        ("length = 1.5 m", "unit after"),
        ("angle = [90°, 10°]", "unit after"),
        ('mass = "2kg"', "unit after"),
        ("length = .5", "write 0.5"),
        ("angle = 180/2", "arithmetic"),
        ("color = red", "without quotes"),
        ("color = #ff0000", "needs quotes"),
        ('label = "mine', "quote that is not closed"),
        ("angle = [1, 2", "bracket"),
        ("angle = 1, 2", "without brackets"),
        ("length: 2", "colon"),
        ("drive = { frequency = 3, }", "trailing comma"),
        ("drive = { amplitude = [0, 1], frequency = 3,}", "trailing comma"),
        ("length = 2,", "trailing comma"),
        ('color = "red",', "trailing comma"),
        ("angle = [1, 2],", "trailing comma"),
        ("angle = [1,, 2]", "no value before it"),
        ("angle = [1 2]", "no comma between"),
        ('stiffness = ["rigid" 2]', "no comma between"),
        ("angle = [1, 2]]", "closes nothing"),
        ("angle = (1, 2)", "round brackets"),
        ("angle = (180/2)", "arithmetic"),
        ("angle = 90 + 5", "arithmetic"),
        ("angle = - 5", "space after a sign"),
        ("length = [1.5.2]", "two points"),
        ("length == 2", "one ="),
        ("länge = 2", "accent"),
        ("length = 2 mass = 3", "two keys on one line"),
        ("length = 2, mass = 3", "two keys on one line"),
        ("length = 2 // metres", "comment"),
        ("pivot = {1, 2}", "curly brackets"),
        ("drive = { frequency = 3", "{ that is not closed"),
        ("drive = { amplitude = [0, 1, frequency = 3 }", "bracket that is not closed"),
        ("drive = { amplitude = [0, 1] frequency = 3 }", "keys with no comma"),
        ("drive = { amplitude = 0, 1, frequency = 3 }", "without brackets"),
        ("drive = { frequency = 2,5 }", "decimal comma"),
        ("drive = { frequency = 3, frequency = 4 }", "twice"),
        ("drive = { frequency = 3, running = yes }", "without quotes"),
        ("drive = { frequency = 3, running = true, phase = .5 }", "write 0.5"),
        ("drive = { frequency: 3 }", "colon"),
        ("drive = [ frequency = 3 ]", "square brackets"),
        ('label = { en = "a", fr = "b", }', "trailing comma"),
        ('label = "the "big" one"', "quote inside"),
        ("label = 'Newton's'", "quote inside"),
        ("label = My first one", "without quotes"),
        ('label = "\\omega"', "backslash"),
        ('label = "folder\\"', "backslash"),
        ('label = "a\x07b"', "invisible"),
        ('Model = "rod"', "twice; remove it here or on line 2"),
        ("drive = { frequency = 2 }", "no amplitude"),
        ("drive = { amplitude = [0, 1], frequncy = 2 }", 'did you mean "drive.frequency"'),
        ("drive = { amplitude = [0, 1], frequency = 1e4 }", "to 1000 Hz"),
        ('color = "gren"', 'did you mean "green"'),
        ("mass = inf", "found inf"),
        ("mass = 0x" + "f" * 9000, "enormous"),
        ("mass = " + "[" * 50 + "]" * 50, "nested too deeply"),
        ("a." * 100_000 + "a = 1", "nested too deeply"),
    ],
    ids=lambda value: value[:30],
)
def test_a_cause_is_named_with_its_line(line, cause):
    lines = complaint(f"{CHAIN}\n{line}\ntrail = 2\n").splitlines()
    assert all(each.startswith("a.toml: line 4: pendulum 1, ") for each in lines)
    assert cause in "".join(lines)


def test_one_fault_hides_no_other():
    assert complaint(CHAIN + "drive = 5\nmass = -1").count("\n") == 1
    assert complaint('[[pendulum 2]]\nmodel = "double"\nmass = -1').count("\n") == 2
    assert complaint('order = "a"\n[[plot]]\nx = "angel1"\n' + CHAIN).count("\n") == 1


def test_a_legacy_encoding_is_named():
    assert "line 2: not UTF-8 text, but a legacy" in complaint(("\n" + CLEAN).encode("cp1252"))


def test_check_reports_every_fault_of_every_file_in_order(scene_file, capsys):
    good = scene_file(CLEAN, "très bien.toml")
    text = "gravity = 9,8\n" + CHAIN + "lenght = 1\nmass = [1, 2]\nangle = [1, 2, 3]\ntrail = 2 s\n"
    bad = scene_file(text + '[[pendulum]]\nmodel = "sprung"\n', "bad.toml")
    assert main(["check", str(bad.parent), "tripple", "Double"]) == 2
    out, errors = capsys.readouterr()
    assert out == f"{good}: ok\nDouble: ok\n"
    *faults, missing = errors.splitlines()
    assert [line.split(f"{bad}: line ")[1][0] for line in faults] == list("14679")
    assert 'did you mean "spring"' in faults[-1]
    assert 'did you mean "triple"' in missing
