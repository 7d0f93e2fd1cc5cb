"""Messages and hints name the true cause, and only that."""

import io
import json
import zipfile
from pathlib import Path

import pytest

from app.cli.main import main
from app.kiosk.exhibit import load_exhibit
from scenes import library
from scenes.format.document import SceneError, document_of
from sim.core.parameter import suggestion

CHAIN = '[[pendulum]]\nmodel = "chain"\n'


def workbook():
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        archive.writestr("xl/workbook.xml", "")
    return data.getvalue()


@pytest.mark.parametrize(
    ("data", "kind"),
    [
        (b"t,p1_x1\n" + b"0.01,-0.5\n" * 300, "table of data"),
        (b"t,x\n0,1\n", "table of data"),
        ('"Zeit (s)";"Winkel (°)"\r\n0,1;2,5\r\n'.encode("cp1252"), "table of data"),
        ("t\tx\n0\t1\n".encode("utf-16"), "table of data"),
        (json.dumps({"pendulum": [{"model": "chain"}]}, indent=1).encode(), "JSON"),
        (b'[{"t": 0, "x": 1}]', "JSON"),
        (b"\x89PNG\r\n\x1a\n\0\0", "a picture"),
        (b"%PDF-1.7\n", "PDF"),
        (workbook(), "a spreadsheet"),
        (b"\x93NUMPY\x01\0" + bytes(range(256)), "binary"),
        (b"<html>\n<p>a</p>\n</html>", "web page"),
        (b"Dear class\n" * 200, "not a scene"),
        (b"import math\n" * 99 + b'title = "a"\n', "not a scene"),
        (b"".join(b"[tool.a%d]\ntitle = 1\n" % n for n in range(9)), "not a scene"),
        (b"[project]\n" + b"".join(b"key%d = 1\n" % n for n in range(9)), "not a scene"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_is_no_scene_gets_one_message(data, kind):
    with pytest.raises(SceneError) as error:
        library.scene_of(document_of(Path("a.toml"), data))
    (line,) = str(error.value).splitlines()
    assert kind in line


@pytest.mark.parametrize(
    ("typed", "meant", "has_hint"),
    [
        (r'"\theta and \beta, \frac"', r"\theta and \beta, \frac", True),
        (r'"\rho and \nu,\nor \\tau"', r"\rho and \nu, or \tau", True),
        (r'"One\nnext\tTwo\r\nthree \u03b8"', "One next Two three θ", False),
        (r"'\theta' # \beta", r"\theta", False),
        (r'"\\beta"', r"\beta", False),
        (r'"at \nu"', "at u", True),
    ],
)
def test_backslashes_are_read_as_meant(typed, meant, has_hint, scene_file, capsys):
    path = scene_file(f"title = {typed}\n{CHAIN}")
    assert library.load(path).title == {"en": meant}
    assert main(["check", str(path)]) == 0
    assert ("backslash" in capsys.readouterr().err) == has_hint


@pytest.mark.parametrize(
    "typed",
    [r'"mine\new.toml"', r'"mine\\new.toml"', r"'mine\new.toml'", r'".\mine"', '"~/new.toml"'],
)
def test_an_exhibit_finds_a_path_as_it_was_meant(typed, scene_file, tmp_path, monkeypatch):
    (tmp_path / "mine").mkdir()
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path / "mine"))
    scene = scene_file(CHAIN, "mine/new.toml")
    exhibit = scene_file(f'scenes = [{typed}, "double"]')
    assert load_exhibit(exhibit).scenes[0].path == scene


def test_a_missing_path_is_reported_whole(scene_file):
    with pytest.raises(SceneError, match=r"mine/new\.toml: no such file"):
        load_exhibit(scene_file(r'scenes = ["mine\new.toml"]'))


NAMES = ["plate", "drive", "length", "mass", "angle", "angular_velocity", "damping", "rod"]
NAMES += ["drive.amplitude", "drive.frequency", "label", "stiffness", "points", "trail", "pivot"]


@pytest.mark.parametrize(
    ("word", "meant"),
    [
        *((word, None) for word in ("latitude", "relative", "radius", "table", "height", "rope")),
        *(("lenght", "length"), ("lenth", "length"), ("len", "length"), ("masses", "mass")),
        *(("msas", "mass"), ("angel", "angle"), ("dampening", "damping"), ("rdo", "rod")),
        *(("velocity", "angular_velocity"), ("angularvelocity", "angular_velocity")),
        *(("frequency", "drive.frequency"), ("stifness", "stiffness"), ("lable", "label")),
    ],
)
def test_only_a_likely_slip_gets_a_suggestion(word, meant):
    assert suggestion(word, NAMES) == (f'did you mean "{meant}"? ' if meant else "")


@pytest.mark.parametrize(
    ("line", "degrees"),
    [
        *((f"angle = {value}", 90) for value in ("1.5708", "1.57", "1.5707963267948966", "1.571")),
        *(("angle = [0, -3.14]", -180), ("angle = 0.785", 45), ("angle = 0.1745", 10)),
        *(("angle = 3.1415", 180), ("angle = 2.094", 120), ("angular_velocity = 6.283", 360)),
        *((f"angle = {value}", None) for value in (0, 1, 3, 1.5, 0.5, 0.25, 1.05, 0.001, 5.73)),
        ("angle = [120, 1.57]", None),
        ("length = 1.5708", None),
    ],
)
def test_check_hints_at_radians(line, degrees, scene_file, capsys):
    assert main(["check", str(scene_file(CHAIN + line))]) == 0
    hint = capsys.readouterr().err
    if degrees:
        assert "line 3: pendulum 1, ang" in hint
        assert hint.endswith(f"write {degrees}\n")
    else:
        assert hint == ""


def test_the_bundled_scenes_need_no_hints(capsys, monkeypatch):
    monkeypatch.setattr("app.game.trial.hints_for_levels", lambda _: [])  # test_levels plays them
    assert main(["check", str(library.BUNDLED)]) == 0
    assert capsys.readouterr().err == ""


def test_a_long_text_far_down_a_file_is_not_taken_for_prose(scene_file):
    about = 'about = """\n' + "some words\n" * 70 + '"""\n'
    text = 'title = "x"\n' + "# notes\n" * 1980 + about + '[[pendulum]]\nmodel = "chain"'
    assert library.load(scene_file(text)).about["en"].startswith("some words")
