import itertools
import time
from dataclasses import replace

import numpy as np
import pygame
import pytest

from app.input.actions import Action
from app.screens.gallery.subjects import subject_of
from app.session.pictures import Pictures, Shape
from app.session.playlist import Playlist
from app.session.rules import Rules
from app.session.sizes import control_unit
from app.shell.events import Events
from app.shell.player import Player
from assets.catalogue import Catalogue
from render.raster.canvas import Canvas, new_surface
from render.theme import Theme
from render.ui.gallery import GalleryPage
from scenes import library
from tests.helpers import Visitor, pixels_of

AREAS = [
    ((480, 320), 320), ((800, 420), 480), ((1420, 1080), 1080), ((1920, 480), 1080),
    ((1080, 800), 1080), ((1080, 1700), 1404), ((3840, 2160), 2160),
]  # fmt: skip
"""Each with the shorter side of its window, times any scale for large text."""


class InPublic(Visitor):
    """Has opened an exhibit's gallery. The playlist outlasts each visitor."""

    def __init__(self, playlist, size=(800, 480)):
        rules = Rules(is_locked=True)
        self.player = Player(playlist, Theme.load("dark"), Catalogue(), size, rules)
        self.events, self.size, self.held = Events(self.player), size, False
        self.player.act(Action.GALLERY)
        self.gallery = self.player.screens[Action.GALLERY]


@pytest.fixture
def browsing(scene_file):
    def open_gallery(groups):
        paths = [
            scene_file(f'group = "{group}"\n[[pendulum]]\nmodel = "chain"', f"s{number}.toml")
            for number, group in enumerate(groups)
        ]
        visitor = Visitor(*paths, size=(800, 600))
        visitor.key(pygame.K_TAB)
        return visitor, visitor.player.screens["gallery"]

    return open_gallery


def test_headings_come_from_the_catalogue_or_the_scene(browsing):
    _, gallery = browsing(["make", "Year 9", "", "make"])
    assert gallery.groups == {"Make and play": [0, 3], "Year 9": [1], "Your scenes": [2]}


def test_arrows_follow_the_page_and_keep_the_selection_in_view(browsing):
    visitor, gallery = browsing(["a", "b"] * 20 + ["c", "d"])
    visitor.key(pygame.K_RIGHT)
    assert gallery.selected == 2
    for _ in range(4):
        before = gallery.page.card(gallery.selected, 0)
        visitor.key(pygame.K_DOWN)
        card = gallery.page.card(gallery.selected, 0)
        assert card.top > before.top
        assert card.left <= before.centerx + gallery.page.gap <= card.right + 2 * gallery.page.gap
        assert gallery.page.area.contains(gallery.page.card(gallery.selected, gallery.scrolled))
    assert gallery.scrolled > 0
    assert gallery.page.card(40, 0).top == gallery.page.card(41, 0).top


def test_a_drag_scrolls_and_glides_and_only_a_tap_chooses(browsing):
    visitor, gallery = browsing(["a"] * 80)
    x, y = gallery.page.card(gallery.page.visible(0)[-1], 0).move(20, 5).topleft
    visitor.press((x, y))
    for step in range(1, 6):
        visitor.move((x, y - 20 * step))
        visitor.wait(1 / 60)
    assert gallery.scrolled == 100
    visitor.lift()
    visitor.wait(3)
    assert visitor.player.screens["gallery"]
    assert gallery.scrolled > 200

    index = gallery.page.visible(gallery.scrolled)[4]
    x, y = gallery.page.card(index, gallery.scrolled).center
    visitor.press((x, y))
    visitor.move((x + 4, y + 4))
    assert visitor.player.screens["gallery"]
    visitor.lift()
    assert (visitor.player.screens["gallery"], visitor.session.live.scene.name) == (
        None,
        f"s{index}",
    )


@pytest.mark.parametrize("size", [(960, 540), (1080, 1920), (3840, 2160)])
def test_a_tab_or_a_paging_key_jumps_to_a_group(teacher_in, size):
    teacher = teacher_in(size=size)
    teacher.key(pygame.K_TAB)
    teacher.wait(1 / 60)
    gallery = teacher.session.screens[Action.GALLERY]
    firsts = [cards[0] for cards in gallery.groups.values()]
    assert len(gallery.page.tabs) == len(firsts)
    for kind in (pygame.FINGERDOWN, pygame.FINGERUP):
        teacher.finger(kind, 1, gallery.page.tabs[-2].center)
    assert gallery.selected == firsts[-2]
    for key, group in ((pygame.K_PAGEUP, -3), (pygame.K_END, -1), (pygame.K_HOME, 0)):
        teacher.key(key)
        assert gallery.selected == firsts[group]
        assert gallery.page.area.contains(gallery.page.card(gallery.selected, gallery.scrolled))


@pytest.mark.parametrize(("size", "side"), AREAS)
@pytest.mark.parametrize(
    "groups", [[4], [7], [23], [24], [200], [1, 1], [10, 5, 4, 4, 3, 2], [1] * 30, [3, 190, 7]]
)
def test_every_row_is_full_and_every_card_is_large_enough_and_can_be_reached(size, side, groups):
    count, ends = sum(groups), itertools.accumulate(groups, initial=0)
    area, names = pygame.Rect((0, 0), size), ["Group"] * len(groups) * (len(groups) > 1)
    unit = control_unit(area, replace(Theme.load("dark"), scale=side / min(size)))
    page = GalleryPage(size, [range(*pair) for pair in itertools.pairwise(ends)], unit, "", names)
    cards = [page.card(index, 0) for index in range(count)]
    assert cards == sorted(cards, key=lambda card: (card.top, card.left))
    assert all(
        card.collidelistall([*cards, *page.arrows.values()]) == [i] for i, card in enumerate(cards)
    )
    rows = [list(row) for _, row in itertools.groupby(cards, lambda card: card.top)]
    assert {row[0].left for row in rows} == {page.margin}
    assert np.ptp([row[-1].right for row in rows]) <= 2
    assert 0.8 * size[0] < rows[0][-1].right <= size[0]
    assert names or np.ptp([len(row) for row in rows]) <= 1
    assert page.label_size >= page.size >= side / 40
    assert min(min(card.size) for card in cards) >= side / 12
    for index in (0, count // 2, count - 1):
        scroll = page.scroll_to_show(index, 0)
        assert page.area.contains(page.card(index, scroll))
        assert page.card_at(page.card(index, scroll).center, scroll) == index


def test_an_exhibit_keeps_its_order_and_its_arrows_reach_every_scene():
    visitor = InPublic(Playlist(library.bundled()[::-1] * 2))
    visitor.session.is_ready = lambda scene: False  # no pictures
    visitor.wait(1 / 60)
    gallery, seen = visitor.gallery, []
    for _ in range(40):
        visible = gallery.page.visible(gallery.scrolled)
        seen += [index for index in visible if index not in seen]
        visitor.press(gallery.page.arrows["down"].center)
        visitor.lift()
        visitor.wait(0.7)
    assert seen == list(range(len(gallery.scenes)))
    visitor.key(pygame.K_END)
    assert gallery.selected == seen[-1]
    visitor.press(gallery.page.card(seen[-2], gallery.scrolled).center)
    visitor.lift()
    assert visitor.session.live.scene.name == library.bundled()[1].name


def test_pictures_wait_for_the_next_visitor_and_follow_a_change_of_theme():
    playlist = Playlist([library.find(name) for name in ("simple", "double", "spring", "beats")])
    first = InPublic(playlist)
    while first.look() is not None and first.gallery.is_working:
        pass
    dark, second = first.look(), InPublic(playlist)
    assert np.array_equal(second.look(), dark)
    second.session.theme = replace(Theme.load("light"), scale=2)
    assert second.look().mean() > 2 * dark.mean()
    assert second.gallery.page.size > 1.5 * first.gallery.page.size


def test_the_oldest_pictures_go_when_there_are_too_many():
    pictures, scenes, shape = Pictures(250), library.bundled()[:3], Shape((10, 10), 0)
    for scene in scenes:
        pictures.keep(scene, "dark", shape, new_surface(shape.size))
    assert [len(pictures.of(scene, "dark")) for scene in scenes] == [0, 1, 1]


@pytest.mark.parametrize("name", ["double", "copy-me", "resonance-curve"])
def test_a_motion_a_game_or_a_plot_fills_its_picture(name):
    theme, image, canvas = Theme.load("contrast"), new_surface((200, 150)), Canvas()
    subject = subject_of(library.find(name), image.size, Catalogue(), theme)
    subject.work()
    while not subject.is_ready:
        time.sleep(0.01 * subject.is_waiting)
        subject.work()
    subject.frame(canvas, image.get_frect(), theme)
    subject.draw(canvas, image.get_frect(), theme)
    canvas.finish(image, theme)
    pixels = pixels_of(image)
    x, y = np.nonzero(np.ptp(pixels, axis=2) > 40 if "curve" in name else pixels.max(axis=2) > 40)
    assert max(np.ptp(x) / 200, np.ptp(y) / 150) > 0.88
    if "curve" in name:  # it peaks at the pendulum's own frequency, half way along
        assert x[y.argmin()] == pytest.approx(100, abs=15)
