"""The wall label and the buttons: what they say, and that all of it fits."""

import functools
import itertools

import pygame
import pytest

from app.kiosk.aids import AIDS
from app.kiosk.offers import offer_for
from app.kiosk.wording import explanation
from app.system.languages import usable_languages
from assets.catalogue import Catalogue, entries_of
from render import text
from render.picture import Picture
from render.theme import Theme
from render.ui.kiosk.brand import Brand
from render.ui.kiosk.controls import ControlBar
from render.ui.kiosk.label import WallLabel, Wording
from render.ui.kiosk.layout import KioskLayout
from render.ui.pills import Emphasis
from scenes import library
from tests import gamepads as pad

LANGUAGES, _ = usable_languages(["en", "fr", "de", "es", "ja"])
SIZES = [(640, 360), (800, 480), (1024, 768), (1920, 1080), (1080, 1920), (3840, 2160)]
SMALL = (640, 360)
MUSEUM = Brand({"en": "Museum"})
bundled = functools.cache(library.bundled)


def layouts(size):
    return [KioskLayout(size, *aids) for aids in itertools.product((1, 1.3), (False, True))]


def overlap(areas):
    return [(a, b) for a, b in itertools.combinations(areas, 2) if a.colliderect(b)]


@pytest.mark.parametrize("size", SIZES)
def test_every_button_is_whole_and_apart_in_every_language(size, public_at):
    public = public_at('scenes = ["double", "rope", "simple", "triple"]', size=SMALL)
    names = {code: Catalogue(code).name for code in LANGUAGES}
    for code, menu in itertools.product(LANGUAGES, ("", "access", "languages", "more")):
        public.kiosk.words.switch(code)
        offer = offer_for(public.session, public.kiosk.access, names, menu, False)
        for layout in layouts(size):
            bar = ControlBar(layout, offer)
            assert not overlap(bar.cells.values())
            for placed in bar.placed:
                lines, type_size = placed.lines
                assert "".join(lines).replace(" ", "") == placed.control.label.replace(" ", "")
                assert type_size >= min(size) / 40, placed
                assert pygame.Rect((0, 0), size).contains(placed.cell)
                assert placed.cell.top >= layout.reach_line


@pytest.mark.parametrize("size", [SMALL, (1920, 1080), (1080, 1920)])
@pytest.mark.parametrize("code", sorted({"fr", "de", "ja"} & {*LANGUAGES}))
def test_the_longest_words_fit_on_the_label(size, code):
    words, scenes = Catalogue(code), bundled()
    invitations = [v for k, v in entries_of(code).items() if k.startswith(("invitation.", "goal."))]
    wording = Wording(
        max((words.pick(each.title) for each in scenes), key=len),
        max((words.pick(each.caption) for each in scenes), key=len),
        invitation=max(invitations, key=len),
    )
    for layout in layouts(size):
        label = WallLabel(layout, wording, MUSEUM)
        assert not overlap([label.brand, *(block.area for block in label.blocks)])
        assert {"title", "invitation"} <= {block.role for block in label.blocks}
        for role, lines, type_size, area in label.blocks:
            assert layout.label.contains(area)
            assert type_size >= min(size) / 40
            assert max(text.width_of(line, type_size) for line in lines) <= area.width
            assert not lines[-1].endswith("…"), role


@pytest.mark.parametrize("size", [SMALL, (360, 640)])
def test_the_label_grows_for_the_longest_explanation(size, public_at):
    words = Catalogue("fr")
    scene = max(bundled(), key=lambda each: len(explanation(each, words)))
    public = public_at(f'scenes = ["{scene.name}"]\nlanguages = ["fr"]\nname = "Musée"', size=size)
    public.tap("about")
    view = public.kiosk.view
    assert view.label.is_legible
    assert view.layout.label.contains(view.label.blocks[-1].area)
    assert " ".join(view.label.blocks[-1].lines) == explanation(scene, words)


def test_each_kind_of_screen_invites_for_as_long_as_it_shows(public_at):
    public = public_at('scenes = ["double", "cradle", "stars", "build", "magnets"]', size=SMALL)
    said, view = [], public.kiosk.view
    for control in (*["next"] * 5, "scenes"):
        public.tap(control)
        said.append(view.label.wording.invitation.split()[:3])
    assert list(map(" ".join, said)) == [
        *("Pull back a", "Swing the weight", "Pull the +", "Move a magnet,"),
        *("Grab a weight", "Touch a picture"),
    ]
    public.tap("back")
    public.wait(20, 1)
    assert view.label.wording.invitation == "Grab a weight and throw it"


def test_only_one_action_stands_out(public_at):
    public = public_at('scenes = ["double", "kapitza", "stars", "build"]', size=SMALL)
    primary = []
    for _ in range(4):
        placed = public.kiosk.view.bar.placed
        primary.append(
            [p.control.command for p in placed if p.control.emphasis is Emphasis.PRIMARY]
        )
        public.tap("next")
    assert primary == [["next"], [], [], []]  # the others have their own, on the stage


def test_a_language_is_chosen_directly_and_the_arcade_button_cycles(public_at):
    public = public_at('scenes = ["double"]\nlanguages = ["en", "fr", "de", "es"]', size=SMALL)
    public.tap("languages")
    public.tap("speak de")
    assert (public.kiosk.view.label.wording.title, public.kiosk.view.menu) == ("Doppelpendel", "")
    public.key(pygame.K_l)
    assert public.kiosk.words.language == "es"


def test_a_touch_on_the_stage_closes_a_menu_and_still_grabs(public_at):
    public = public_at('scenes = ["double"]', size=SMALL)
    public.tap("more")
    public.finger(pygame.FINGERDOWN, 1, public.pixel(public.motion()))
    assert (public.kiosk.view.menu, len(public.session.pointers.holding)) == ("", 1)


@pytest.mark.parametrize(("buttons", "tip"), [("", "Push the stick up"), ("hand = []", "")])
def test_a_gamepad_brings_a_tip_if_its_stick_takes_up_the_hand(buttons, tip, public_at):
    public = public_at(f'scenes = ["double"]\n[buttons]\n{buttons}', size=SMALL)
    assert not public.kiosk.view.label.wording.tip
    pad.push(public, 0.1, 0)
    public.wait(0.1)
    assert public.kiosk.view.label.wording.tip[:17] == tip


def test_visitors_are_told_nothing_about_the_computer(public_at, monkeypatch):
    public = public_at('scenes = ["chaos-map"]\nreduced_motion = true', size=SMALL)
    session, written, write = public.session, [], text.write
    monkeypatch.setattr(
        text, "write", lambda *all_, **k: written.append(all_[1]) or write(*all_, **k)
    )
    monkeypatch.setattr(type(session.view.map.job), "progress", 0.27, raising=False)
    monkeypatch.setattr(type(session.playback), "slow_motion", 0.3, raising=False)
    session.hud.notify("notice.went_back")
    session.hud.problem = "line 3: a fault"
    public.look()
    assert "A map of chaos" in written
    assert not [w for w in written if any(s in w for s in ("%", "×", "too fast", "fault"))]


@pytest.mark.parametrize("size", [(1920, 1080), (1080, 1920)])
def test_a_scene_about_a_plot_gives_it_half_the_window(size, public_at):
    public = public_at('scenes = ["driven-chaos"]', size=size)
    (pane,) = public.session.view.lab.dock.panes.values()
    assert pane.area.width * pane.area.height >= 0.5 * size[0] * size[1]


def test_the_brand_is_on_every_screen_whatever_the_aids(public_at, tmp_path):
    logo = pygame.Surface((8, 8))
    logo.fill((1, 200, 99))
    pygame.image.save(logo, tmp_path / "logo.png")
    scenes = 'scenes = ["double", "stars", "build", "simple"]'
    public = public_at(f'{scenes}\nlogo = "logo.png"', size=SMALL)
    for control in ("scenes", "back", "next", "next", "about", "more", *AIDS):
        public.tap(control)
        public.look()
        public.wait(0.5, 0.05)  # for the dissolve
        assert (public.look() == (1, 200, 99)).all(axis=2).sum() > 900, control


@pytest.mark.parametrize("size", [(64, 48), (900, 60), (60, 900)])
def test_a_window_of_any_shape_can_be_drawn(size, public_at):
    public = public_at('scenes = ["stars", "kapitza"]\nname = "Museum"', size=size)
    for command in (*AIDS, "about", "next", "more"):
        public.kiosk.obey(command)
        public.wait(0.4, 0.2)
        public.look()
    assert public.session.live.scene.name == "kapitza"


@pytest.fixture
def written(monkeypatch):
    """The arguments of each piece of text that is drawn, after its surface."""
    calls, write = [], text.write
    monkeypatch.setattr(
        text, "write", lambda *all_, **k: calls.append(all_[1:]) or write(*all_, **k)
    )
    return calls


def test_a_wordmark_fills_the_column_and_the_name_keeps_its_words(tmp_path, written):
    logo = pygame.Surface((140, 20))
    logo.fill((1, 200, 99))
    pygame.image.save(logo, tmp_path / "logo.png")
    name, theme = "Technikmuseum Überlingen", Theme.load("dark")
    brand = Brand({"de": name}, Picture.load(tmp_path / "logo.png"))
    label = WallLabel(KioskLayout((1920, 1080), 1, False), Wording(), brand)
    label.draw_brand(surface := pygame.Surface((500, 300)), theme, theme, name, brand.logo)
    assert " ".join(each[0] for each in written) == name
    columns = (pygame.surfarray.array3d(surface) == (1, 200, 99)).all(axis=2).any(axis=1)
    assert columns.sum() > 0.9 * label.brand.width


@pytest.mark.parametrize("size", [(1920, 1080), (1080, 1920)])
@pytest.mark.parametrize("is_low", [False, True])
def test_large_text_makes_nothing_on_the_label_smaller(size, is_low):
    caption = "Das Gewicht steigt so hoch, wie es gestartet ist."
    wording = Wording("Sternenjagd", caption, invitation="Schwing das Gewicht durch alle Sterne")
    plain, large = (
        {b.role: b.size for b in WallLabel(KioskLayout(size, n, is_low), wording, MUSEUM).blocks}
        for n in (1, 1.3)
    )
    assert all(large[role] >= plain[role] for role in plain)
    assert large["caption"] > 1.15 * plain["caption"]


def test_one_title_fades_out_before_the_next_fades_in(public_at, written):
    public = public_at('scenes = ["double", "simple"]', size=SMALL)
    public.look()
    public.wait(1.3, 0.05)
    public.look()
    public.kiosk.tour = None
    public.kiosk.obey("next")
    written.clear()
    for _ in range(10):
        public.look()
        public.wait(0.05, 0.05)
    old, new = ([it[-1] for it in written if it[0].startswith(w)] for w in ("Double", "Simple"))
    assert len(old) + len(new) == 10
    assert old[0] == new[-1] == 1
    assert max(old[-1], new[0]) < 0.3
