"""Challenges, played with real events."""

import itertools
import math

import numpy as np
import pygame
import pytest

from app.input.actions import Action
from render.ui.scoreboard import Scoreboard
from scenes import library

ARC = [(math.sin(a), -math.cos(a)) for a in np.radians(np.linspace(0, 80, 30))]


class Play:
    def __init__(self, visitor):
        self.visitor, self.session = visitor, visitor.session

    @property
    def screen(self):
        return self.session.screens[Action.CHALLENGE]

    @property
    def game(self):
        return self.screen.game

    def pixel(self, place):
        return tuple(self.screen.view.camera.to_pixels(np.array(place, float)))

    def stroke(self, places, rest=0.5):
        self.visitor.press(self.pixel(places[0]))
        for place in places:
            self.visitor.move(self.pixel(place))
            self.visitor.wait(1 / 60)
        self.visitor.wait(rest)
        self.visitor.lift()

    def tap(self, button):
        self.visitor.press(self.screen.view.board.buttons[button][0])
        self.visitor.lift()
        self.visitor.wait(1 / 60)

    def win(self):
        self.stroke(ARC)
        self.visitor.wait(1.4)


@pytest.fixture
def play(teacher_in):
    return lambda *arguments, **options: Play(teacher_in(*arguments, **options))


def test_the_hand_shows_it_once_and_its_win_is_not_the_players(play):
    own = play("stars")
    assert own.game.ghost
    own.visitor.wait(3.8)
    assert own.game.round.stars == 3
    own.visitor.wait(2)
    assert (own.game.ghost, own.game.best, own.game.round.fingers) == (None, None, [])
    own.tap("next")
    assert (own.game.index, own.game.ghost) == (1, None)


def test_a_win_is_celebrated_replayed_and_kept(play):
    own = play("stars")
    own.win()  # the press ends the demonstration
    win = own.game.win
    assert (win.stars, own.game.is_new_best) == (3, True)
    assert list(own.session.sounds)[-4:] == ["gain", "gain", "gain", "win"]
    own.visitor.wait(2.3)
    assert own.game.ghost
    own.visitor.wait(3)
    assert (own.game.round.score, own.game.round.stars) == (win.score, 3)
    own.visitor.wait(3)
    own.stroke(ARC[:12])
    own.visitor.wait(0.1)
    assert own.game.round.is_thrown

    own.session.records.close()
    later = play("stars")
    assert (later.game.index, later.game.ghost) == (1, None)
    assert later.game.bests[0].score == win.score


def test_one_press_in_mid_flight_starts_again_with_the_weight_in_hand(play):
    own = play("stars")
    own.stroke(ARC[:12])
    own.visitor.wait(0.5)
    assert own.game.round.is_thrown
    own.visitor.press(own.pixel((1, 0)))
    own.visitor.wait(0.5)
    assert own.game.round.is_held
    assert own.game.round.tip == pytest.approx([1, 0], abs=0.03)


def test_a_tap_is_no_throw_and_a_second_finger_does_not_take_over(play):
    own = play("stars")
    own.stroke([(0.5, -0.8)], rest=0)
    own.visitor.wait(0.2)
    assert not own.game.round.is_thrown
    assert own.game.round.tip == pytest.approx([0, -1])
    own.visitor.finger(pygame.FINGERDOWN, 1, own.pixel((1, 0)))
    own.visitor.finger(pygame.FINGERDOWN, 2, own.pixel((-1, 0)))
    own.visitor.wait(0.6)
    assert own.game.round.tip[0] > 0.9


def test_a_quick_flick_is_a_throw_and_so_is_the_throwing_key(play):
    own = play("stars")
    own.stroke([(0, -1), (0.15, -1), (0.3, -0.95)], rest=0)
    own.visitor.wait(0.1)
    assert own.game.round.is_thrown
    own.tap("reset")
    own.visitor.key(pygame.K_z, "z")
    own.visitor.wait(0.6)
    assert own.game.round.is_thrown


def test_a_best_keeps_its_decimal_comma(play):
    own = play("stars")
    own.win()
    own.tap("reset")
    own.session.words.switch("fr")
    assert f"{own.game.best.score:.2f}".replace(".", ",") in own.screen.view._note


def test_slow_motion_earns_stars_but_no_record(play):
    own = play("stars")
    own.visitor.player.act(Action.SLOWER)
    own.stroke(ARC, rest=1)
    own.visitor.wait(2.6)
    assert own.game.win
    assert own.game.best is None


def test_stepping_sets_no_record(play):
    own = play("stars")
    own.stroke(ARC)
    for _ in range(85):
        own.visitor.player.act(Action.STEP)
        own.visitor.wait(1 / 60)
    assert own.game.win
    assert own.game.best is None


def test_keys_alone_win_the_first_level(play):
    own = play("stars")
    visitor, keys = own.visitor, {"mod": 0, "unicode": ""}
    visitor.key(pygame.K_a, "a")
    visitor.send(pygame.KEYDOWN, key=pygame.K_RETURN, scancode=40, **keys)
    for key in (pygame.K_RIGHT, pygame.K_UP):
        visitor.send(pygame.KEYDOWN, key=key, scancode=key & 255, **keys)
        for _ in range(200):
            visitor.wait(1 / 60)
            x, y = own.screen.view.camera.to_metres(visitor.player.hand.pixel)
            if (x > 0.9) if key == pygame.K_RIGHT else (y > -0.3):
                break
        visitor.send(pygame.KEYUP, key=key, scancode=key & 255, **keys)
    visitor.wait(0.6)
    visitor.send(pygame.KEYUP, key=pygame.K_RETURN, scancode=40, **keys)
    visitor.wait(1.5)
    assert own.game.win


def test_the_lab_opens_on_the_levels_pendulum_and_j_returns(play):
    own = play("stars")
    own.game.choose(5)
    own.visitor.key(pygame.K_l, "l")
    assert own.screen is None
    assert own.session.view.lab.is_shown
    assert own.session.live.scene.models[0].gravity == 1.62
    own.visitor.key(pygame.K_j, "j")
    assert own.game.index == 5


def test_saving_makes_the_best_round_the_demonstration(play, tmp_path):
    own = play("stars")
    own.win()
    own.visitor.player.act(Action.SAVE)
    (path,) = own.session.capture.close()
    saved = library.load(path).challenges
    assert [list(row) for row in saved[0].values["hand"]] == own.game.best.hand
    assert saved[1].values == own.game.scene.challenges[1].values


def test_the_map_is_hidden_until_the_weight_is_caught(play):
    own = play("which-magnet")

    def lit():
        x, y = np.round(own.pixel((0.44, -0.13))).astype(int)
        return own.visitor.look()[x, y].max() > 70

    own.stroke([(-0.04, 0.2), *[(0.09, -0.44)] * 3])
    own.visitor.wait(0.3)
    assert own.game.round._map.wait(60)
    assert not lit()
    own.visitor.wait(7)
    assert own.game.win
    assert lit()


def test_a_picture_outlasts_a_stray_touch_and_can_be_saved(play):
    own = play("paint")
    own.stroke([(0, 0), (0.9, 0.3)])
    own.visitor.wait(1)
    own.stroke([(0, 0)], rest=0)
    own.game.round.play_out(lambda: None)
    own.visitor.wait(3)
    own.stroke([(0, 0)], rest=0)
    own.visitor.wait(0.2)
    own.tap("save")
    picture = pygame.image.load(own.session.capture.close()[0])
    assert picture.size == (3000, 3000)
    assert (pygame.surfarray.array_red(picture) > 150).mean() > 0.01


def test_a_celebration_does_not_flash(play):
    """The whole picture brightens, but by less than the tenth that counts as a flash."""
    own, levels = play("stars", size=(480, 270)), []
    own.stroke(ARC)
    for _ in range(100):
        own.visitor.wait(1 / 30)
        levels.append(((own.visitor.look() / 255) ** 2).mean())
    assert own.game.win
    assert max(levels) > 1.3 * levels[0]
    assert np.ptp(levels) < 0.1


@pytest.mark.parametrize("size", [(640, 360), (1024, 768), (800, 800), (720, 1280), (3840, 2160)])
@pytest.mark.parametrize("scale", [1, 1.3])
def test_controls_stay_in_the_window_and_apart(size, scale):
    area = pygame.Rect((0, 0), size)
    board = Scoreboard(area, 14, ("a", "b", "c", "d"), ("e", "f"), scale)
    places = [*board.controls, *map(tuple, board.star_centres)]
    assert all(area.inflate(-50 * board.unit, -50 * board.unit).collidepoint(at) for at in places)
    assert min(itertools.starmap(math.dist, itertools.combinations(places, 2))) > 60 * board.unit
