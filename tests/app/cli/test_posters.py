"""Posters, which are drawn in strips, against the same pictures drawn whole."""

import numpy as np
import pytest
from PIL import Image

from app.cli.arguments import parse
from app.cli.record_request import request_of
from render.raster import fine_exposure, strips
from render.ui.hud import MARGIN
from tests.app.cli.test_record import recorded

DRAWING = """<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 40 30">
<rect width="40" height="30" fill="#035"/><circle cx="20" cy="15" r="9" fill="#fa0"/>
<rect width="100%" height="10%" fill="#fff"/><text x="12" y="28" font-size="5">Hall</text></svg>"""


@pytest.fixture
def poster(tmp_path, monkeypatch):
    """Draws in strips of so many rows, or else as an ordinary picture."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.svg").write_text(DRAWING)
    (tmp_path / "plot.toml").write_text(
        '[[plot]]\nkind = "time"\n[[pendulum]]\nmodel = "chain"\nangle = 90'
    )
    blotches = np.random.default_rng(0).integers(0, 255, (6, 8, 3), np.uint8)
    Image.fromarray(blotches).resize((80, 60)).save(tmp_path / "a.jpg")
    for kind in ("svg", "jpg"):
        (tmp_path / f"{kind}.toml").write_text(
            f'scenes = ["double"]\nname = "Museum"\nlogo = "a.svg"\nbackdrop = "a.{kind}"\n'
            'languages = ["en"]\n[scene.double]\nweights = ["a.jpg"]'
        )

    def draw(arguments, rows=None, size=(301, 420)):
        monkeypatch.setattr(strips, "_STRIP_PIXELS", (rows or 1) * size[0])
        more = ["--size", "{}x{}".format(*size), *["--dpi", 72] * bool(rows)]
        return recorded(tmp_path / "a.png", *arguments.split(), *more)

    return draw


@pytest.mark.parametrize(
    "arguments",
    [
        "double --seconds 2 --exhibit svg.toml",
        "jpg.toml --seconds 1",
        "plot.toml --seconds 2",
        "chaos-map --seconds 1",
        "stars --seconds 1 --no-text",
    ],
)
def test_strips_make_the_ordinary_picture(arguments, poster, usual_margin):
    difference = np.abs(poster(arguments, rows=53) - poster(arguments)).max(axis=-1)
    assert difference.mean() < 0.3
    assert (difference > 12).mean(axis=0).max() < 0.02  # no row stands out


def test_a_long_exposure_has_no_seams_in_space_or_in_time(poster, usual_margin, monkeypatch):
    arguments = "double --seconds 8 --long-exposure --no-text --exhibit jpg.toml"
    ordinary, whole = poster(arguments), poster(arguments, rows=420)
    monkeypatch.setattr(fine_exposure, "_BLOCK", 300)
    assert np.abs(poster(arguments, rows=53) - whole).max() <= 2
    assert np.abs(whole - ordinary).mean() < 0.5
    assert np.abs(whole - poster(arguments.replace("--long-exposure", ""))).mean() > 1


def test_a_crowd_of_discs_has_no_seams_and_is_as_bright_as_ever(poster):
    arguments, size = "butterfly --seconds 9 --set copies=3000 --no-text", (1200, 1200)
    whole, ordinary = poster(arguments, 1200, size), poster(arguments, None, size)
    assert np.array_equal(poster(arguments, 173, size), whole)
    differs = np.abs(whole - ordinary).max(axis=-1) > 3
    assert differs.sum() > 3000
    assert np.square(whole[differs]).sum() / np.square(ordinary[differs]).sum() == pytest.approx(
        1, abs=0.25
    )


def test_the_file_is_a_sound_png_with_its_dpi(tmp_path):
    recorded(tmp_path / "a.png", "double", "--seconds", 0, "--size", "a4-landscape", "--dpi", 30)
    with Image.open(tmp_path / "a.png") as image:
        assert (image.size, image.mode) == ((351, 248), "RGB")
        assert image.info["dpi"] == pytest.approx((30, 30), abs=0.01)
        image.verify()


@pytest.mark.parametrize(
    ("size", "pixels", "dpi"),
    [
        ("A0", (9933, 14043), 300),
        ("letter-landscape", (3300, 2550), 300),
        ("14043x9933", (14043, 9933), 300),
        ("4096x4096", (4096, 4096), None),
    ],
)
def test_sizes(size, pixels, dpi):
    given = parse(["record", "double", "--seconds", "1", "--size", size, "-o", "a.png"])
    _, options, _ = request_of(given)
    assert (options.size, options.dpi) == (pixels, dpi)


@pytest.fixture
def usual_margin(monkeypatch):
    """So that a poster can be compared with an ordinary picture."""
    for module in ("app.live.hud", "render.ui.kiosk.brand_band"):
        monkeypatch.setattr(f"{module}.POSTER_MARGIN", MARGIN)


def test_a_posters_title_is_well_clear_of_the_edge(poster):
    picture = poster("double --seconds 0", rows=420)
    rows, columns = np.nonzero(picture.min(axis=-1) > 150)
    assert min(rows.min(), columns.min()) > 15 / 210 * min(picture.shape[:2])  # 15 mm of A4
