import itertools
import re

import numpy as np
import pygame
import pytest

import assets
from assets.catalogue import Catalogue
from render import text
from render.gallery import GalleryPage
from render.theme import Theme, linear
from scenes import library
from tests.helpers import ROOT, Visitor

SIZES = [(480, 320), (800, 600), (600, 1000), (1920, 1080), (3840, 2160)]


@pytest.mark.parametrize("size", SIZES)
@pytest.mark.parametrize("helping", [False, True])
def test_words_and_panels_never_cover_the_motion(size, helping):
    visitor = Visitor(size=size)
    if helping:
        visitor.key(pygame.K_h)
    for index in range(len(library.bundled())):
        player = visitor.player
        player.show(index)
        room = player.hud.update(0, player.stage, player.theme, player.current.area)
        for pixel in player.current.framing.camera.to_pixels(player.stage.outline()):
            assert room.whole.collidepoint(pixel)
            assert not (player.current.map and player.current.map.panel.area.collidepoint(pixel))
            assert not any(block.inflate(-1, -1).collidepoint(pixel) for block in room.taken)
    player.close()


@pytest.mark.parametrize("size", SIZES)
@pytest.mark.parametrize("groups", [[1], [10], [10, 5, 4, 4, 3, 2], [1] * 30, [3, 190, 7]])
def test_gallery_cards_are_apart_and_all_can_be_reached(size, groups):
    count, ends = sum(groups), itertools.accumulate(groups, initial=0)
    page = GalleryPage(size, [range(*pair) for pair in itertools.pairwise(ends)])
    cards = [page.card(index, 0) for index in range(count)]
    assert not any(a.colliderect(b) for a, b in itertools.combinations(cards, 2))
    assert all(card.left >= 0 and card.right <= size[0] for card in cards)
    assert not page.most_scroll or len({card.left for card in cards}) >= 3
    last = page.card(count - 1, page.most_scroll)
    assert (
        page.card_at((last.centerx, last.bottom - last.height / 4), page.most_scroll) == count - 1
    )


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

    def luminance(color):
        return np.dot(linear(color) ** 1.1, [0.2126, 0.7152, 0.0722]) + 0.05

    for ink, paper in itertools.product(
        (theme.text, theme.quiet_text, theme.accent), (theme.ground, theme.panel)
    ):
        assert max(luminance(ink) / luminance(paper), luminance(paper) / luminance(ink)) >= 4.5


def test_every_key_in_the_source_is_in_the_catalogue():
    sections = "|".join(assets.read("text", "en"))
    source = "".join(path.read_text(encoding="utf-8") for path in ROOT.glob("app/**/*.py"))
    used = set(re.findall(rf'"((?:{sections})\.\w+)"', source))
    assert len(used) > 20
    assert [key for key in used if key not in Catalogue()] == []
