import pygame
import pytest

from app.input.actions import Action
from tests.helpers import Visitor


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
        assert (card.left, card.top > before.top) == (before.left, True)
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

    index = gallery.page.visible(gallery.scrolled)[8]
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
    assert len(gallery.tabs) == len(firsts)
    for kind in (pygame.FINGERDOWN, pygame.FINGERUP):
        teacher.finger(kind, 1, gallery.tabs[-2].center)
    assert gallery.selected == firsts[-2]
    for key, group in ((pygame.K_PAGEUP, -3), (pygame.K_END, -1), (pygame.K_HOME, 0)):
        teacher.key(key)
        assert gallery.selected == firsts[group]
        assert gallery.page.area.contains(gallery.page.card(gallery.selected, gallery.scrolled))
