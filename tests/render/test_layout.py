import itertools

import numpy as np
import pygame
import pytest

import assets
from app.input.actions import Action
from app.system.languages import usable_languages
from assets.catalogue import languages
from render import text
from render.raster.canvas import new_surface
from render.theme import Theme, contrast
from scenes import library
from tests.helpers import Visitor

SIZES = [(480, 320), (800, 600), (600, 1000), (1920, 1080), (3840, 2160)]


@pytest.mark.parametrize("size", SIZES)
@pytest.mark.parametrize("helping", [False, True])
def test_words_and_panels_never_cover_the_motion(size, helping):
    visitor = Visitor(size=size)
    if helping:
        visitor.key(pygame.K_h)
    for index in range(len(library.bundled())):
        player = visitor.player
        player.session.show(index)
        room = player.session.view.framing._room
        for pixel in player.session.view.framing.camera.to_pixels(player.session.live.outline()):
            assert room.whole.collidepoint(pixel)
            assert not (
                player.session.view.map and player.session.view.map.panel.area.collidepoint(pixel)
            )
            assert not any(block.inflate(-1, -1).collidepoint(pixel) for block in room.taken)
    player.close()


def test_text_wraps_within_its_width_and_loses_nothing():
    words = "A long caption with an Unbreakablyoverlongcompoundword in it"
    lines = text.wrap(words, 20, 150)
    assert all(text.width_of(line, 20) <= 150 for line in lines)
    assert "".join(lines).replace(" ", "") == words.replace(" ", "")
    assert text.wrap(words, 20, 150, 2)[-1].endswith("…")


@pytest.mark.parametrize("name", assets.names("themes"))
def test_themes_offer_the_same_colours_and_legible_text(name):
    theme = Theme.load(name)
    assert theme.palette.keys() == Theme.load("dark").palette.keys()

    for ink, paper in itertools.product(
        (theme.text, theme.quiet_text, theme.accent), (theme.ground, theme.panel)
    ):
        assert contrast(ink, paper) >= 4.5


@pytest.fixture
def written(monkeypatch):
    """Gathers each line that is drawn, with its surface and its place."""
    lines, write = [], text.write

    def spy(surface, words, *arguments, **options):
        area = write(surface, words, *arguments, **options)
        if len(words) > 1 and (shown := area.clip(surface.get_clip())):
            lines.append((surface, words, area, shown.inflate(0, -0.35 * area.height)))
        return area

    monkeypatch.setattr(text, "write", spy)
    return lines


@pytest.mark.parametrize("language", languages())
@pytest.mark.parametrize(("size", "scale"), [((800, 600), 1), ((720, 1280), 1.3)])
def test_no_words_are_cut_short_or_collide(language, size, scale, written, teacher_in):
    if withheld := usable_languages([language])[1]:
        pytest.skip(withheld[0])
    teacher = teacher_in(size=size, scale=scale)
    player, faults = teacher.player, []
    player.session.words.switch(language)

    def inspect():
        written.clear()
        player.update(0, size)
        player.draw(new_surface(size))
        assert written
        for surface, words, area, _ in written:
            is_cut = words.endswith("…") and words != player.session.words("lab.measuring")
            if is_cut or area.left < 0 or area.right > surface.width:
                faults.append(words)
        for first, second in itertools.combinations(written, 2):
            if first[0] is second[0] and first[3].colliderect(second[3]):
                faults.append((first[1], second[1]))

    for index in range(len(library.bundled())):
        player.session.show(index)
        inspect()
    player.session.present(library.find("kapitza"))
    for card in teacher.lab.arrangement.offered:
        teacher.lab.arrangement.close(*teacher.lab.arrangement.opened)
        teacher.lab.arrangement.open(card)
        inspect()
    teacher.lab.show(False)
    for action in (Action.HELP, Action.GALLERY):
        player.act(action)
        inspect()
    assert faults == []


def test_larger_text_enlarges_the_heading_the_readings_and_the_lab(written, teacher_in):
    def heights(scale):
        teacher = teacher_in("simple", size=(1920, 1080), scale=scale)
        teacher.lab.show(True)
        written.clear()
        teacher.look()
        found = {words: area.height for _, words, area, _ in written}
        return np.array(
            [found[each] for each in ("Simple pendulum", "Small-angle formula", "Record")]
        )

    assert (heights(1.3) > 1.15 * heights(1)).all()
