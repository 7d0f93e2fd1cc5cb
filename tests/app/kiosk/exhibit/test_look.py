import io

import matplotlib
import numpy as np
import pygame
import pytest
from fontTools.ttLib import TTFont
from PIL import Image

from app.cli.main import main
from app.kiosk.exhibit import is_exhibit, load_exhibit
from app.live.scene import LiveScene
from render import text
from render.picture import Picture, PictureError
from render.raster.canvas import Canvas, new_surface
from render.theme import contrast
from render.ui.splash import Splash
from render.world.camera import Camera
from scenes.format.document import SceneError
from tests.helpers import ROOT

RED, GREEN, BLUE, WHITE = (255, 0, 0), (0, 255, 0), (0, 0, 255), (255, 255, 255)
STYLED = (
    '<svg xmlns="http://www.w3.org/2000/svg" width="20mm" height="10mm" viewBox="0 0 2 1">'
    '<style>.a{fill:#0f0}</style><rect class="a" width="2" height="1"/></svg>'
)
MONOSPACED = (ROOT / matplotlib.get_data_path() / "fonts/ttf/DejaVuSansMono.ttf").read_bytes()


def hints_of(folder, capsys, status=0):
    assert main(["check", str(folder)]) == status
    return capsys.readouterr().err.splitlines()


def test_a_folder_is_an_exhibit_whatever_its_file_is_called(museum):
    folder = museum({"Show.TOML": 'name = "Ours"', "rod.toml": '[[pendulum]]\nmodel = "rod"'})
    assert load_exhibit(folder).brand.name == {"en": "Ours"}
    assert [is_exhibit(p) for p in (folder, *sorted(folder.iterdir()))] == [True, True, False]
    museum({"other.toml": "idle_seconds = 5"})
    with pytest.raises(SceneError, match=r"name one of Show\.TOML, other\.toml"):
        load_exhibit(folder)
    museum({"exhibit.toml.txt": 'name = "Main"'})
    assert load_exhibit(folder).brand.name == {"en": "Main"}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_the_logo_is_on_the_splash_with_its_styles_and_under_a_windows_name(museum, encoding):
    folder = museum(
        {"exhibit.toml": r'logo = "art\new.SVG"', "Art/new.svg": STYLED.encode(encoding)}
    )
    exhibit, surface = load_exhibit(folder), new_surface((400, 300))
    Splash(exhibit.brand.logo).draw(surface, exhibit.theme, "")
    columns, rows = np.nonzero((pygame.surfarray.array3d(surface) == GREEN).all(axis=-1))
    assert np.ptp(columns) / np.ptp(rows) == pytest.approx(2, abs=0.05)


def test_a_photograph_stands_as_the_camera_was_held(museum):
    photo, data, exif = Image.new("CMYK", (60, 40), (0, 255, 255, 0)), io.BytesIO(), Image.Exif()
    exif[0x0112] = 6
    photo.save(data, "JPEG", exif=exif)
    image = Picture.load(museum({"a.jpg": data.getvalue()}) / "a.jpg").fitted(600, 600)
    assert (image.size, image.get_at((9, 9))[:3]) == ((400, 600), pytest.approx(RED, abs=3))


def test_a_4k_backdrop_keeps_lines_one_pixel_wide(museum):
    lines, data = np.tile(np.array([0, 255], np.uint8), (2160, 1920)), io.BytesIO()
    Image.fromarray(lines).save(data, "PNG")
    files = {"a.png": data.getvalue(), "exhibit.toml": 'backdrop = "a.png"\nlogo = "a.png"'}
    exhibit = load_exhibit(museum(files))
    assert exhibit.brand.logo.reduced.width < 2800
    image = exhibit.theme.backdrop.picture.covering((3840, 2160))
    assert [image.get_at((x, 9)).r for x in range(100, 104)] == [0, 255, 0, 255]


@pytest.mark.parametrize("name", ["a.png", "a.svg"])
@pytest.mark.parametrize("data", [b"", b"%PDF-1.4", b"\x89PNG\r\n\x1a\n\0\0", b"<svg><rect"])
def test_what_is_no_picture_is_refused(museum, name, data):
    with pytest.raises(PictureError, match="PNG, JPEG or SVG"):
        Picture.load(museum({name: data}) / name)


def test_a_scene_is_drawn_on_its_backdrop_with_its_pictures_for_weights(museum):
    settings = (
        'scenes = ["double", "triple"]\nbackdrop = "b.png"\nbackdrop_strength = 1\n'
        '[scene.Double]\nweights = ["r.png", "g.jpg"]\nbackdrop = "w.png"\n'
    )
    pictures = {"r.png": RED, "g.jpg": GREEN, "b.png": BLUE, "w.png": WHITE}
    exhibit = load_exhibit(museum({"exhibit.toml": settings, **pictures}))
    surface, canvas, camera = new_surface((400, 400)), Canvas(), Camera(200, 200, 80)
    for scene, corner in zip(exhibit.scenes, (WHITE, BLUE), strict=True):
        live = LiveScene(scene)
        live.draw(canvas, camera, exhibit.theme, 400)
        canvas.finish(surface, exhibit.theme)
        assert surface.get_at((0, 399))[:3] == corner
        bobs = camera.to_pixels(live.figures_and_sizes(camera, 400)[0][0].points[0, 1:3])
        seen = [surface.get_at(bob.astype(int))[:3] for bob in bobs]
        assert np.allclose(seen, [RED, GREEN], atol=3) == (scene.name == "double")


def test_high_contrast_sets_the_museums_colours_and_pictures_aside(museum):
    settings = 'accent = "Teal"\nbackdrop = "b.png"\nhigh_contrast = true'
    exhibit = load_exhibit(museum({"exhibit.toml": settings, "b.png": BLUE}))
    assert (exhibit.theme.name, exhibit.theme.backdrop) == ("contrast", None)
    assert exhibit.plain_theme.accent == (0, 128, 128)


def test_a_light_ground_alone_gives_a_legible_theme(museum, capsys):
    folder = museum({"exhibit.toml": 'scenes = "double"\n[palette]\nground = "#fdf6e3"'})
    theme = load_exhibit(folder).theme
    assert theme.ground == (0xFD, 0xF6, 0xE3)
    assert contrast(theme.quiet_text, theme.panel) > 4.5
    assert hints_of(folder, capsys) == []


def test_contrast_is_wcags():
    assert contrast(WHITE, (0, 0, 0)) == pytest.approx(21)
    assert contrast((0x76,) * 3, WHITE) == pytest.approx(4.54, abs=0.005)


def test_check_names_what_is_too_dim_and_its_advice_cures_it(museum, capsys):
    settings = 'scenes = "double"\naccent = "{}"\nlogo = "{}"\nbackdrop = "w.png"\n{}'
    files = {"k.png": (0, 0, 0), "w.png": WHITE}
    files["exhibit.toml"] = settings.format("navy", "k.png", "backdrop_strength = 0.9")
    accent, logo, backdrop = hints_of(museum(files), capsys)
    assert 'line 2: accent: hint: "#000080" is too dim' in accent
    assert "line 3: logo: hint: most of this picture is too dim" in logo
    cured = settings.format(accent[-8:-1], "w.png", backdrop.rpartition("use ")[2])
    assert hints_of(museum({"exhibit.toml": cured}), capsys) == []


def test_the_museums_font_sets_every_word_and_outlives_its_file(museum):
    folder = museum({"exhibit.toml": 'font = "fonts/a.ttf"', "fonts/a.ttf": MONOSPACED})
    assert text.width_of("iiii", 30) < 0.5 * text.width_of("mmmm", 30)
    load_exhibit(folder).adopt()
    (folder / "fonts/a.ttf").write_bytes(b"")
    assert text.width_of("iiii", 30) == text.width_of("mmmm", 30) > 0


def test_a_font_with_damaged_outlines_is_refused(museum):
    table = TTFont(io.BytesIO(MONOSPACED)).reader.tables["glyf"]
    damaged = bytearray(MONOSPACED)
    damaged[table.offset : table.offset + 9000] = b"\x7f" * 9000
    with pytest.raises(SceneError, match="it is damaged"):
        load_exhibit(museum({"exhibit.toml": 'font = "a.ttf"', "a.ttf": bytes(damaged)}))


def test_a_font_in_the_folder_only_fills_gaps(museum):
    load_exhibit(museum({"exhibit.toml": "sound = false", "fonts/a.ttf": MONOSPACED})).adopt()
    assert [file.name == "a.ttf" for file, _ in text.font_runs("aԱ")] == [False, True]


def test_check_names_each_missing_or_damaged_file(museum, capsys):
    settings = 'logo = "logo.jpg"\nfont = "a.ttf"\n[scene.double]\nweights = 3\nname = "Ours"\n'
    files = {"exhibit.toml": settings, "logo.png": RED, "a.ttf": MONOSPACED[:3000]}
    fixes = ['1: logo: "logo.jpg": there is no such file; did you mean "logo.png"?']
    fixes += ['2: font: "a.ttf": it is damaged', "4: scene.double, weights: found 3"]
    fixes += ["5: scene.double, name: move this line above"]
    for line, fix in zip(hints_of(museum(files), capsys, 2), fixes, strict=True):
        assert f"exhibit.toml: line {fix}" in line
