"""Challenges and today's best, in an exhibit."""

import numpy as np
import pygame

from app.input.actions import Action
from app.kiosk.chimes import Chimes


def game_of(public):
    return public.player.screens[Action.CHALLENGE].game


def stroke(public, start, end):
    camera = public.player.screens[Action.CHALLENGE].view.camera
    pixels = camera.to_pixels(np.linspace(start, end, 30))
    public.finger(pygame.FINGERDOWN, 1, pixels[0])
    for pixel in pixels:
        public.finger(pygame.FINGERMOTION, 1, pixel)
        public.wait(1 / 60)
    public.wait(0.5)
    public.finger(pygame.FINGERUP, 1, pixels[-1])


def test_the_tour_plays_the_first_levels_and_sets_no_record(public_at):
    public, levels = public_at('scenes = ["stars", "double"]'), []
    for _ in range(40):
        public.wait(0.5)
        levels.append(game_of(public).index)
    assert list(dict.fromkeys(levels)) == [0, 1, 2]
    assert not any(game_of(public).bests)


def test_one_touch_takes_over_and_todays_best_outlasts_the_reset(public_at, tmp_path):
    public = public_at('scenes = ["stars"]\nidle_seconds = 5')
    public.wait(1.5)
    stroke(public, (0.3, -1), (1, -0.15))
    public.wait(1.5)
    score = game_of(public).win.score
    public.wait(5)
    assert (public.kiosk.resets, game_of(public).best.score) == (1, score)
    assert [path.name for path in (tmp_path / "data").iterdir()] == ["today.json"]


def test_the_tour_paints_a_visitors_picture_again(public_at):
    public = public_at('scenes = ["paint"]')
    stroke(public, (0, 0), (0.9, 0.4))
    theirs = game_of(public).round
    while theirs.stars is None:
        public.wait(0.1, 0.1)
    public.kiosk.reset()
    game = game_of(public)
    again = game.round
    while again.stars is None:
        public.wait(1 / 30, 1 / 30)
    assert game.is_visitors_work
    assert np.array_equal(again._line, theirs._line)


def test_the_tour_shows_a_visitors_build_after_the_builders_scene(public_at):
    public = public_at('scenes = ["build", "double"]\nscene_seconds = 1')
    builder = public.player.screens[Action.BUILD]
    for name, pull in (("bud", 90), ("play", 0)):
        x, y = builder.knob_named(name).centre
        public.finger(pygame.FINGERDOWN, 1, (x, y))
        public.finger(pygame.FINGERMOTION, 1, (x + pull, y))
        public.wait(0.1)
        public.finger(pygame.FINGERUP, 1, (x + pull, y))
        public.wait(0.5)
    lengths = public.session.live.scene.models[0].per_link("length")
    public.wait(6, 0.1)
    public.kiosk.reset()
    public.wait(1.2)
    scene = public.session.live.scene
    assert scene.caption == {"en": "A visitor built this here today."}
    assert np.array_equal(scene.models[0].per_link("length"), lengths)
    public.wait(15, 0.1)
    assert public.session.live.scene.name == "double"


def test_a_scene_that_a_visitor_turns_to_begins_later(public_at):
    public = public_at('scenes = ["double", "rainbow"]')
    public.tap("next")
    assert public.simulation.time > public.session.live.scene.tour.start > 5
    public.tap("reset")
    assert public.simulation.time < 1


def test_a_win_is_heard(monkeypatch):
    monkeypatch.setenv("SDL_AUDIODRIVER", "dummy")
    chimes = Chimes(0.3)
    chimes.announce(["gain", "win"])
    assert chimes._fanfare.get_num_channels() == 1
    pygame.mixer.quit()


def test_a_visitor_is_shown_a_game_that_the_tour_has_passed(public_at):
    public = public_at('scenes = ["stars", "double"]\nscene_seconds = 1')
    public.wait(1.2)
    public.tap("next")
    assert game_of(public).ghost


def test_the_lab_button_does_not_take_a_visitor_out_of_a_game(public_at):
    public = public_at('scenes = ["stars"]\ninstruments = ["energy"]')
    public.kiosk.obey("lab")
    assert game_of(public)


def test_what_the_demonstration_built_is_nobodys_best(public_at):
    public = public_at('scenes = ["build"]\nscene_seconds = 600')
    while not (public.session.editor and public.session.editor.played):
        public.wait(0.5, 0.1)
    for kind in (pygame.FINGERDOWN, pygame.FINGERUP):
        public.finger(kind, 1, (600, 30))
    public.wait(7, 0.1)
    public.kiosk.reset()
    assert public.session.records["builds"] == []
