import itertools

import numpy as np
import pygame
import pytest

from app.input.actions import Action
from app.live.playback import Playback
from app.live.readings import readings
from app.live.scene import LiveScene
from app.shell.keys import KEYS
from assets.catalogue import Catalogue
from scenes import library
from scenes.format.instruments import CARDS
from sim.runtime.simulation import Simulation
from tests.helpers import Visitor


@pytest.mark.parametrize(
    ("key", "scancode", "name"),
    [
        (pygame.K_3, pygame.KSCAN_3, "simple"),
        (pygame.K_KP_2, pygame.KSCAN_KP_2, "triple"),
        (pygame.K_KP_0, pygame.KSCAN_KP_0, "double-spring"),
        (pygame.K_QUOTE, pygame.KSCAN_4, "rainbow"),  # a French keyboard
        (pygame.K_RIGHT, 0, "triple"),
        (pygame.K_LEFT, 0, library.bundled()[-1].name),
    ],
)
def test_keys_switch_scene_at_once(key, scancode, name):
    visitor = Visitor()
    visitor.key(key, scancode=scancode)
    assert visitor.session.live.scene.name == name


def test_the_gallery_shows_thumbnails_and_opens_a_scene():
    visitor = Visitor("double", "spring", "simple")
    visitor.key(pygame.K_TAB, mod=pygame.KMOD_LALT)
    assert not visitor.player.screens["gallery"]
    visitor.key(pygame.K_TAB)
    for _ in range(2000):
        red, green, blue = visitor.look().transpose(2, 0, 1)
        if has_pink := ((red > 200) & (green < 120) & (blue > 100)).any():
            break
    assert has_pink
    visitor.key(pygame.K_RIGHT)
    visitor.key(pygame.K_RETURN)
    assert (visitor.session.live.scene.name, visitor.player.screens["gallery"]) == ("spring", None)


def test_pause_step_and_speed():
    visitor = Visitor()
    visitor.key(pygame.K_PERIOD, ".")
    visitor.wait(1)
    assert visitor.simulation.tick == 5
    visitor.key(pygame.K_SPACE)
    for key, ticks in ((pygame.K_UP, 4800), (pygame.K_DOWN, 300 / 16)):
        for _ in range(12):
            visitor.key(key)
        before = visitor.simulation.tick
        visitor.wait(1)
        assert visitor.simulation.tick - before == pytest.approx(ticks, abs=1)


def test_reset_restores_everything():
    visitor = Visitor(paused=True)
    fresh = visitor.look()
    for key in (pygame.K_SPACE, pygame.K_UP, pygame.K_h):
        visitor.key(key)
    visitor.send(pygame.MOUSEWHEEL, precise_y=2)
    visitor.wait(1)
    visitor.key(pygame.K_r)
    assert np.array_equal(visitor.look(), fresh)


def test_trails_can_be_turned_off():
    visitor = Visitor()
    visitor.wait(3)
    lit = (visitor.look()[..., 0] > 120).sum()
    visitor.key(pygame.K_t)
    assert (visitor.look()[:, :480, 0] > 120).sum() < 0.8 * lit


def test_frame_rate_speed_and_stalls_never_change_the_motion():
    scene = library.find("triple")
    live, playback = LiveScene(scene), Playback(paused=False)
    random = np.random.default_rng(0)
    for _ in range(200):
        playback.change_speed(int(random.integers(-1, 2)))
        playback.advance(live, random.choice([0, 0.001, 0.016, 0.05, 3.0]))
    straight = Simulation(scene.models)
    straight.advance(live.simulation.tick)
    assert straight.tick > 300
    assert np.array_equal(straight.pendulums[0].states, live.simulation.pendulums[0].states)


def test_slowed_playback_draws_between_ticks():
    visitor = Visitor("simple")
    visitor.wait(0.5)
    for _ in range(4):
        visitor.key(pygame.K_DOWN)
    places = []
    for _ in range(20):
        visitor.wait(1 / 60)
        places.append(visitor.session.live.figures()[0].points[0, -1, 0])
    assert np.diff(places) == pytest.approx(np.diff(places).mean(), rel=0.03)


def test_a_costly_scene_runs_in_slow_motion_and_says_so(scene_file):
    visitor = Visitor(scene_file('[[pendulum]]\nmodel = "chain"\nlinks = 900\nangle = 90'))
    playback, clock = visitor.session.playback, itertools.count(step=0.005)
    playback.clock = lambda: next(clock)  # each slice seems to take 5 ms
    visitor.wait(4)
    assert next(clock) < 240 * 0.0151
    assert playback.slow_motion == pytest.approx(visitor.simulation.time / 4, rel=0.15)
    assert "Slow motion" in visitor.session.hud.statuses(playback)[0]
    playback.clock = lambda: 0.0
    visitor.key(pygame.K_RIGHT)
    assert visitor.session.hud.statuses(playback) == []


def test_an_overflow_goes_back_with_a_notice_and_then_starts_over():
    visitor = Visitor()
    visitor.wait(0.5)
    visitor.pendulum.states[0, 2] = 1e150
    visitor.wait(1 / 60)
    assert "last good moment" in visitor.session.hud.notice
    assert np.isfinite(visitor.pendulum.states).all()
    visitor.wait(0.5)
    assert "started over" in visitor.session.hud.notice
    assert 0 < visitor.simulation.time < 0.5


def test_help_lists_every_action_with_the_keys_that_do_it():
    assert sorted(binding.action for binding in KEYS.bindings) == sorted(
        {*Action, *CARDS} - {"second_plot", "sweep", "notebook", Action.SLOW_MOTION}
    )
    assert (("H", "?"), "This help") in KEYS.rows(Catalogue())
    visitor = Visitor()
    visitor.key(pygame.K_SLASH, "?", mod=pygame.KMOD_LSHIFT)
    visitor.wait(1 / 60)
    assert not visitor.session.view.area.collidepoint(950, 530)


def test_the_simple_scene_shows_both_periods():
    shown = readings(LiveScene(library.find("simple")), Catalogue())
    assert [reading.value for reading in shown] == ["2.1529 s", "2.0061 s"]


@pytest.mark.parametrize("seed", range(3))
def test_random_input_leaves_everything_finite_and_no_grab_stuck(seed, teacher_in):
    visitor, random = teacher_in(size=(400, 300)), np.random.default_rng(seed)
    keys = [key for binding in KEYS.bindings for key in binding.keys]
    sizes = [(400, 300), (120, 120), (130, 700), (900, 121)]
    for _ in range(500):
        pixel = tuple(random.uniform(-50, 450, 2))
        match random.integers(9):
            case 0:
                visitor.key(int(random.choice(keys)))
            case 1:
                visitor.press(visitor.pixel(visitor.motion()), int(random.integers(1, 4)))
            case 2:
                visitor.press(pixel)
            case 3:
                visitor.move(pixel)
                visitor.lift()
            case 4:
                visitor.send(pygame.MOUSEWHEEL, precise_y=random.normal(0, 9))
            case 5 if random.random() < 0.1:
                visitor.size = sizes[random.integers(len(sizes))]
            case 6:
                visitor.look()
            case _:
                visitor.move(pixel)
        visitor.wait(1 / 60)
        assert np.isfinite(visitor.pendulum.states).all()
    visitor.send(pygame.WINDOWFOCUSLOST)
    visitor.simulation.advance(200)
    assert not any(pendulum.hands for pendulum in visitor.simulation.pendulums)


def test_any_scene_can_be_presented_without_changing_the_playlist():
    player = Visitor("build", "simple").player
    player.session.present(library.find("triple"))
    assert (player.session.live.scene.name, player.screens["build"]) == ("triple", None)
    player.act(Action.RESET)
    assert [scene.name for scene in player.session.playlist.scenes] == ["build", "simple"]
    assert player.screens["build"]
