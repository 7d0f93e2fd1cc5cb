"""Every key in an exhibit does what the manual says, and none destroys a visitor's work."""

import re

import pygame
import pytest

from app.input.actions import Action
from app.shell.keys import KEYS
from assets.catalogue import Catalogue
from scenes.format.instruments import CARDS
from tests.helpers import ROOT

EXHIBIT = f'scenes = ["kapitza", "double"]\nlanguages = ["en", "fr"]\ninstruments = {list(CARDS)}'
BUILDING = 'scenes = ["build", "double", "simple", "rope"]\nidle_seconds = 30'


def exceptions():
    """What the manual says of each key that an exhibit treats differently."""
    manual = (ROOT / "docs/controls.md").read_text(encoding="utf-8")
    section = manual.split("### In an exhibit")[1].split("\n## ")[0]
    rows = re.findall(r"^\| (`.*`) \| (.*) \|$", section, re.MULTILINE)
    return {cap: does for caps, does in rows for cap in re.findall("`(.*?)`", caps)}


def every_key():
    for binding, (caps, _) in zip(KEYS.bindings, KEYS.rows(Catalogue()), strict=True):
        mod = pygame.KMOD_LCTRL * binding.with_control
        presses = [(key, "", 0, mod) for key in binding.keys]
        presses += [(ord(each), each, 0, 0) for each in binding.characters[:1]]
        presses = presses or [(pygame.K_2, "2", pygame.KSCAN_2, 0)]
        for cap, press in zip(caps, presses, strict=True):
            yield pytest.param(binding.action, cap, press, id=cap)


def state_of(player):
    lab, capture = player.session.view.lab, player.session.capture
    return (
        (
            player.session.playlist.index,
            player.session.live.simulation.time,
            player.session.live.scene.models[0].shake,
        ),
        (
            player.session.playback.paused,
            player.session.playback.speed,
            player.session.live.show_trails,
        ),
        (
            bool(player.screens["gallery"]),
            bool(player.screens["build"]),
            player.session.view.framing.view,
        ),
        (
            lab.is_shown,
            sorted(lab.arrangement.opened),
            lab.dock.focus,
            player.screens["help"],
            player.session.theme.name,
        ),
        (player.running, player.fullscreen, capture.wants_screenshot, capture.clip),
    )


@pytest.mark.parametrize(("action", "cap", "press"), list(every_key()))
def test_a_key_does_what_the_manual_says(action, cap, press, public_at, teacher_in, tmp_path):
    public, usual = public_at(EXHIBIT), teacher_in("kapitza", "double")
    kiosk, said = public.kiosk, exceptions().get(cap, "as usual")
    usual.wait(1 / 60)
    for each in (public, usual):
        each.player.session.view.framing._chosen = ((0, 0), 2)
    public.key(*press)
    commands = {
        "demonstration hand throws": kiosk.demo_hand.is_busy,
        "next language": kiosk.words.language == "fr",
        "What am I seeing": kiosk.view.explains,
    }
    assert commands == {words: words in said for words in commands}
    if said == "as usual" or "Start again" in said:
        usual.key(*press)
    assert state_of(public.player) == state_of(usual.player)
    kiosk.close()
    assert not (tmp_path / "Pendularium").exists()


def built(public):
    public.key(pygame.K_t)
    public.player.screens["build"].editor.add_pendulum()
    return public.player.screens["build"].editor


@pytest.mark.parametrize("keys", [(pygame.K_w, pygame.K_SPACE), (pygame.K_SPACE, pygame.K_w)])
def test_the_demonstration_never_edits_a_visitors_build(keys, public_at):
    public = public_at('scenes = ["simple"]')
    for key in keys:
        public.key(key)
        public.wait(0.4)
    for _ in range(50):
        assert not (public.player.screens["build"] and public.session.pointers.gestures)
        public.wait(0.1)
    assert bool(public.player.screens["build"]) == (keys[1] == pygame.K_w)
    assert public.session.work is None


def test_a_creation_outlasts_every_button_but_not_the_idle_reset(public_at, tmp_path):
    public = public_at(BUILDING)
    editor = built(public)
    for control in ("next", "previous", "scenes", "scenes", "reset"):
        public.tap(control)
    public.wait(2)
    public.tap("reset")
    assert (len(public.simulation.pendulums), public.simulation.time) == (
        2,
        pytest.approx(0.4, abs=0.01),
    )
    public.tap("build")
    assert public.player.screens["build"].editor is editor
    public.tap("next")
    public.wait(31, step=0.5)
    public.tap("previous")
    public.key(pygame.K_z, mod=pygame.KMOD_LCTRL)
    assert len(public.player.screens["build"].editor.draft.pendulums) == 1
    assert not (tmp_path / "Pendularium").exists()


def test_start_again_offers_a_visitors_settings_back(public_at):
    public = public_at(EXHIBIT)
    public.session.view.lab.settings.set("gravity", 3.0)
    public.tap("reset")
    public.look()
    assert public.pendulum.model.gravity == 9.81
    public.finger(
        pygame.FINGERDOWN, 1, public.player.screens["scene"].buttons.places[Action.UNDO].center
    )
    assert public.pendulum.model.gravity == 3


def test_the_tour_does_not_keep_what_the_demonstration_built(public_at):
    public = public_at('scenes = ["build"]\nscene_seconds = 2')
    public.player.screens["build"].editor.add_pendulum()
    public.wait(2.2, step=0.1)
    assert (public.session.work, public.session.kept_work.steps) == (None, [])


def test_a_layout_that_switches_under_a_held_key_leaves_it_not_stuck(public_at):
    public = public_at('scenes = ["simple"]\nstaff_keys = ["q"]\nstaff_seconds = 1')
    for kind, key in ((pygame.KEYDOWN, ord("й")), (pygame.KEYUP, pygame.K_q)):
        public.send(kind, key=key, scancode=pygame.KSCAN_Q, mod=0, unicode="")
        public.wait(1.5, step=0.5)
        assert public.kiosk.is_dismissed == (kind == pygame.KEYDOWN)
