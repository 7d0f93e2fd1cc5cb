import numpy as np
import pygame
import pytest

from app.kiosk.chimes import Chimes
from app.kiosk.exhibit import TOUR
from app.shell.keys import KEYS
from scenes import library

HANGING = '[[pendulum]]\nmodel = "chain"\nlinks = 2\ndamping = 3\n'


def test_the_tour_moves_on_and_dissolves_without_a_flash(public_at):
    public = public_at('scenes = ["double", "chaos-map"]\nscene_seconds = 2', size=(480, 300))
    names, levels = [], []
    for _ in range(330):
        public.wait(1 / 60)
        levels.append(public.look().mean())
        names += [public.session.live.scene.name]
    assert names[::130] == ["double", "chaos-map", "double"]
    assert np.abs(np.diff(levels)).max() < 0.25 * np.ptp(levels)


def test_drumming_and_a_flat_hand_are_slowed_to_single_presses(public_at):
    public = public_at('scenes = ["double", "simple"]')
    for frame in range(60):
        public.finger(pygame.FINGERDOWN, frame, public.place_of("next"))
        public.wait(1 / 60)
    assert public.session.scenes_begun == 1 + 3


def test_a_nudged_mouse_leaves_the_map_running_and_a_sloppy_tap_lets_go(public_at):
    public = public_at('scenes = ["chaos-map"]')
    x, y = public.session.view.map.panel.plot.topleft
    for step in range(3):
        public.move((x + 90 + step, y + 90))
        public.wait(0.5)
    assert (bool(public.kiosk.tour), public.simulation.start_tick) == (True, 0)
    for kind, slip in ((pygame.FINGERDOWN, 0), (pygame.FINGERUP, 4)):
        public.finger(kind, 1, (x + 50 + slip, y + 50))
    assert public.simulation.start_tick > 0


def test_the_demonstration_throws_what_hangs_still_again_and_again(public_at, scene_file):
    scene_file(HANGING)
    public = public_at('scenes = ["scene.toml"]\nscene_seconds = 600')
    heights = []
    for _ in range(80):
        public.wait(0.5)
        heights.append(public.motion()[1])
    assert min(max(heights[first : first + 26]) for first in range(54)) > -0.5
    assert public.pendulum.hand_work > 20


@pytest.mark.parametrize(
    "name", [name for name in TOUR if name != "butterfly" and not library.find(name).challenges]
)
def test_the_demonstration_gets_hold_of_every_scene(name, public_at):
    public = public_at(f'scenes = ["{name}"]\nscene_seconds = 600')
    public.kiosk.demo_hand.perform()
    public.wait(1.8)
    public.look()
    for _ in range(70):
        public.wait(0.1, step=1 / 30)
        assert public.kiosk.demo_hand.pixel.min() > 0
    if name == "build":
        assert (public.player.screens["build"], public.pendulum.model.links) == (None, 3)
    else:
        assert any(each.hand_work.any() for each in public.simulation.pendulums)
        assert not public.session.pointers.gestures


def test_the_first_touch_takes_over_from_the_demonstration_and_grabs(public_at):
    public = public_at('scenes = ["double", "rope"]\nscene_seconds = 4')
    public.wait(3.6)
    assert public.pendulum.hands
    place = public.motion(1)[:2]
    public.finger(pygame.FINGERDOWN, 1, public.pixel(place))
    public.wait(2)
    assert [hand.grip.outer for hand in public.pendulum.hands.values()] == [1]
    assert public.motion(1)[:2] == pytest.approx(place, abs=0.03)


def test_the_idle_reset_restores_everything_unless_the_countdown_is_cancelled(public_at):
    public = public_at(
        'scenes = ["double"]\nidle_seconds = 20\n'
        'languages = ["fr", "ja"]\ninstruments = "parameters"'
    )
    scale = public.session.view.framing.camera.scale
    for control in ("language", "about", "lab"):
        public.tap(control)
    public.key(pygame.K_UP)
    public.key(pygame.K_t)
    public.send(pygame.MOUSEWHEEL, precise_y=4)
    public.session.view.lab.settings.set("gravity", 1.62)
    public.wait(19, step=0.1)
    assert public.kiosk.countdown == pytest.approx((1, 10))
    public.look()
    public.send(pygame.JOYBUTTONDOWN, instance_id=0, button=9)
    public.wait(9, step=0.1)
    assert (public.kiosk.countdown, public.kiosk.words.language) == (None, "ja")

    public.wait(11.2, step=0.1)
    player = public.player
    assert (public.kiosk.words.language, public.kiosk.view.explains) == ("fr", False)
    assert (player.session.playback.speed, public.pendulum.model.gravity) == (1, 9.81)
    assert (player.session.live.show_trails, player.session.view.lab.is_shown) == (True, False)
    assert player.session.view.framing.camera.scale == pytest.approx(scale, rel=0.01)


def test_a_stuck_key_and_a_trembling_lost_finger_do_not_hold_the_exhibit(public_at):
    public = public_at('scenes = ["double", "rope", "triple"]\nidle_seconds = 5')
    for frame in range(60):
        public.send(pygame.KEYDOWN, key=pygame.K_RIGHT, scancode=79, mod=0, unicode="")
        public.finger(
            pygame.FINGERMOTION if frame % 9 else pygame.FINGERDOWN, 1, (400 + frame % 3, 200)
        )
        public.wait(0.1, step=0.1)
    assert (public.kiosk.resets, public.session.live.scene.name) == (1, "rope")
    assert public.kiosk.tour
    assert not public.session.pointers.gestures


def test_screen_buttons_keys_and_a_gamepad_give_the_same_commands(public_at):
    public = public_at('scenes = ["double", "rope", "triple"]\n[buttons]\nnext = ["a", "button 1"]')
    visited = []
    for act in (
        lambda: public.tap("next"),
        lambda: public.key(pygame.K_a),
        lambda: public.send(pygame.JOYBUTTONDOWN, instance_id=0, button=1),
        lambda: public.send(pygame.JOYHATMOTION, instance_id=0, hat=0, value=(-1, 0)),
        lambda: [
            public.send(pygame.JOYAXISMOTION, instance_id=0, axis=0, value=v)
            for v in (-0.7, -0.5, -1)
        ],
    ):
        act()
        public.wait(0.4)
        visited.append(public.session.playlist.index)
    assert visited == [1, 2, 0, 2, 1]
    public.send(pygame.JOYBUTTONDOWN, instance_id=0, button=0)
    public.wait(2.5)
    assert public.pendulum.hand_work.any()


def test_no_input_quits_saves_or_opens_what_the_curator_withheld(public_at, tmp_path, scene_file):
    public = public_at('scenes = ["period", "double"]\nbuilder = false')
    dropped = scene_file(HANGING)
    for mod in (0, pygame.KMOD_LCTRL, pygame.KMOD_LALT):
        for key in [key for binding in KEYS.bindings for key in binding.keys]:
            public.key(key, mod=mod)
            public.look()
            lab = public.session.view.lab
            assert not any(
                [public.player.screens["build"], lab.dock.controls(), public.player.fullscreen]
            )
            public.wait(0.4, step=0.4)
    public.send(pygame.QUIT)
    public.send(pygame.DROPFILE, file=str(dropped))
    public.wait(0.5)
    assert public.player.running
    assert len(public.session.playlist.scenes) == 2
    assert {path.name for path in tmp_path.iterdir()} == {"exhibit.toml", "scene.toml"}


def test_only_the_whole_chord_held_for_long_enough_exits(public_at):
    public = public_at('scenes = ["double"]\nstaff_keys = ["Ctrl", "f9"]\nstaff_seconds = 2')

    def hold(keys, seconds):
        for kind in (pygame.KEYDOWN, pygame.KEYUP):
            for key in keys:
                public.send(kind, key=key, scancode=0, mod=0, unicode="")
            public.wait(seconds if kind == pygame.KEYDOWN else 0, step=0.1)
        dismissed = public.kiosk.is_dismissed
        public.wait(1 / 60)
        return dismissed

    both = (pygame.K_RCTRL, pygame.K_F9)
    assert [hold(both[1:], 3), hold(both, 1.5), hold(both, 1.5), hold(both, 2.2)] == [0, 0, 0, 1]


def test_every_bundled_scene_is_explained(public_at):
    words = public_at('scenes = ["double"]').kiosk.words
    assert all(f"about.{scene.name}" in words for scene in library.bundled())


def test_reduced_motion_and_high_contrast(public_at):
    public = public_at('scenes = ["double"]\nreduced_motion = true\nhigh_contrast = true')
    public.tap("reset")
    public.wait(2)
    assert public.simulation.time == pytest.approx(1.2, abs=0.02)
    assert np.median(public.look()) == 0


@pytest.mark.parametrize("driver", ["dummy", "none-such"])
def test_sound_follows_the_swing_and_needs_no_device(driver, public_at, monkeypatch):
    monkeypatch.setenv("SDL_AUDIODRIVER", driver)
    public, chimes, notes = public_at('scenes = ["simple"]'), Chimes(0.3), []
    play = chimes._play
    chimes._play = lambda *note: (notes.append(public.motion()[0]), play(*note))
    for _ in range(300):
        public.wait(1 / 60)
        chimes.update(1 / 60, public.session.live)
    pygame.mixer.quit()
    assert bool(chimes.problem) == (not notes) == (driver != "dummy")
    assert np.abs(notes).max(initial=0) < 0.1
