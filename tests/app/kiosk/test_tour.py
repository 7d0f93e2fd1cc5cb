"""A scene's [tour] table."""

import itertools
from dataclasses import replace

import numpy as np
import pygame
import pytest

from scenes import library
from scenes.format.document import SceneError
from scenes.saving import file_of
from scenes.scene import TourCues
from sim.runtime.simulation import Simulation
from tests.helpers import Visitor

SWING = '[[pendulum]]\nmodel = "chain"\nlinks = 2\nangle = 100\n'


def slowly(public, frames):
    """As if each slice of work took 30 ms. Returns the scene's time in each frame."""
    public.session.playback.clock = itertools.count(0, 0.03).__next__
    times = []
    for _ in range(frames):
        public.kiosk.update(0.05, public.size)
        times.append(public.simulation.time)
    return np.array(times)


def test_the_tour_starts_later_on_the_same_motion_and_the_window_does_not(public_at, scene_file):
    path = scene_file("[tour]\nstart = 12\n" + SWING)
    public, ordinary = public_at('scenes = ["scene.toml"]'), Visitor(path)
    public.wait(1)
    ordinary.wait(1)
    assert (public.simulation.time, ordinary.simulation.time) == pytest.approx((13, 1), abs=0.02)
    alone = Simulation(public.session.live.scene.models)
    alone.advance(public.simulation.tick)
    assert np.array_equal(alone.pendulums[0].states, public.pendulum.states)


def test_a_long_skip_is_spread_over_frames_and_cut_short_and_keeps_its_crowd(public_at, scene_file):
    scene_file(SWING + "copies = 1000\n")
    public = public_at('scenes = ["scene.toml"]')
    public.session.playback.skip(600)
    times = slowly(public, 70)
    assert public.session.playback.is_skipping
    assert 0 < times[-1] < 60
    assert len(public.pendulum.crowd.members) == 1000
    slowly(public, 15)
    assert not public.session.playback.is_skipping


def test_a_grab_ends_a_skip(public_at):
    public = public_at('scenes = ["double"]')
    public.session.playback.skip(600)
    slowly(public, 3)
    public.finger(pygame.FINGERDOWN, 1, public.pixel(public.motion()))
    public.wait(0.5)
    assert public.pendulum.hands
    assert public.simulation.time < 5


@pytest.mark.parametrize(("cue", "is_thrown"), [("", False), ("throw = 0", True)])
def test_the_hand_can_come_at_once_even_to_a_clock(public_at, scene_file, cue, is_thrown):
    scene_file(f'instruments = ["clock"]\n[tour]\n{cue}\n{SWING}')
    public = public_at('scenes = ["scene.toml"]')
    public.wait(4, step=1 / 30)
    assert (public.pendulum.hand_work.any(), public.pendulum.hands) == (is_thrown, {})


@pytest.mark.parametrize("name", ["rainbow", "twins"])
def test_copies_set_out_as_one_and_have_parted_by_five_seconds(public_at, name):
    public = public_at(f'scenes = ["{name}"]')

    def spread():
        figure = public.session.live.figures()[0]
        return np.ptp(figure.points[:, -1], axis=0).max() / figure.skeleton.reach

    assert spread() < 0.05
    public.wait(5, step=0.1)
    assert spread() > 0.25


def test_the_cues_survive_saving(scene_file):
    scene = library.load(scene_file("[tour]\nstart = 2.5\nthrow = 0\n" + SWING))
    assert library.load(scene_file(file_of(scene).decode(), "saved.toml")).tour == TourCues(2.5, 0)
    assert b"[tour]" not in file_of(replace(scene, tour=TourCues()))


@pytest.mark.parametrize(
    ("text", "told"),
    [
        ("[tour]\nstart = -1", "from 0 to 600"),
        ("[tour]\nstrat = 1", "start"),
        ('[tour]\nthrow = "soon"', "throw"),
        ("tour = 3", r"a \[tour\] table"),
    ],
)
def test_a_bad_cue_is_explained(scene_file, text, told):
    with pytest.raises(SceneError, match=told):
        library.load(scene_file(f"{text}\n{SWING}"))
