"""Fast displays: the rate that is chosen, and play that does not depend on it."""

import itertools
import math

import numpy as np
import pygame
import pytest

from app.cli.arguments import parse
from app.live.playback import Playback
from app.live.scene import LiveScene
from app.shell import desktop
from app.shell.pace import Pace
from scenes import library
from tests.helpers import Visitor


class Display:
    """With a clock of its own. A synced one makes a flip wait for its next refresh."""

    def __init__(self, refresh, is_synced=False, flip=0.0003):
        self.now, self._refresh, self._is_synced, self._flip = 0.0, refresh, is_synced, flip
        self.pace = Pace(lambda: self.now, self._pass)
        self.pace.follow(int(refresh), is_synced, (1, 1))

    def _pass(self, seconds):
        self.now += seconds

    def rates(self, seconds, *milliseconds):
        """For each frame, one over the time since the last was shown. The works take turns."""
        shown, end, works = [], self.now + seconds, itertools.cycle(milliseconds)

        def flip():
            self.now += self._flip
            if self._is_synced:
                self.now = math.ceil(self.now * self._refresh) / self._refresh
            shown.append(self.now)

        while self.now < end:
            self.now += next(works) / 1000
            self.pace.present(flip)
        return 1 / np.diff(shown)


@pytest.mark.parametrize("is_synced", [False, True])
@pytest.mark.parametrize(
    ("refresh", "work", "rate"),
    [(60, 3, 60), (120, 3, 120), (144, 5, 144), (144, 8, 72), (240, 5, 120), (240, 10, 80)],
)
def test_it_settles_on_the_fastest_fraction_that_fits(refresh, work, rate, is_synced):
    display = Display(refresh, is_synced)
    display.rates(2, work)
    assert display.rates(5, work) == pytest.approx(rate)


def test_it_never_aims_lower_than_it_must():
    for refresh, slowest in ((60, 60), (120, 60), (144, 72)):
        display = Display(refresh)
        display.rates(5, 40)
        assert 1 / display.pace.interval == pytest.approx(slowest)


def test_a_stall_does_not_lower_it_and_it_rises_again_after_a_heavy_scene():
    display = Display(144)
    display.rates(3, 400, *[3] * 100)
    assert 1 / display.pace.interval == pytest.approx(144)
    assert display.rates(3, 12)[-1] == pytest.approx(72)
    assert display.rates(3, 3)[-1] == pytest.approx(144)
    display.rates(1, 12)
    display.pace.begin_afresh()
    assert display.rates(1, 6.3) == pytest.approx(144)


def test_a_slow_flip_counts_as_work():
    display = Display(144, flip=0.005)
    display.rates(1, 4)
    assert display.rates(9, 4) == pytest.approx(72)


def test_work_that_comes_and_goes_does_not_make_it_flap():
    display, intervals = Display(144), []
    for _ in range(20):
        for seconds, work in ((2.5, 3), (1.5, 9)):
            display.rates(seconds, work)
            intervals.append(display.pace.interval)
    assert len(list(itertools.groupby(intervals))) <= 5


def test_a_synced_display_sets_the_pace_though_its_rate_is_rounded_down():
    assert Display(143.9, is_synced=True).rates(9, 2, 5) == pytest.approx(143.9)
    display = Display(143.9, is_synced=True)
    display.rates(2, 9)
    assert display.rates(9, 2, 9, 12) == pytest.approx(143.9 / 2)


def test_the_rate_is_that_of_the_windows_own_display(monkeypatch):
    window = pygame.Window(size=(9, 9))
    monkeypatch.setattr(pygame.display, "get_desktop_refresh_rates", lambda: [75, 144])
    assert desktop.refresh_rate(window) == 75
    window.destroy()


def test_the_rate_can_be_set_within_limits(capsys):
    assert (parse(["--fps", "144"]).fps, parse([]).fps) == (144, None)
    with pytest.raises(SystemExit):
        parse(["--fps", "0"])
    assert "from 15 to 500" in capsys.readouterr().err


def test_motion_between_ticks_is_even_at_144_hertz(scene_file):
    visitor = Visitor(
        scene_file('gravity = 0\n[[pendulum]]\nmodel = "chain"\nangular_velocity = 90')
    )
    angles = []
    for _ in range(60):
        visitor.player.update(1 / 144, visitor.size)
        x, y = visitor.session.live.figures()[0].points[0, -1]
        angles.append(math.degrees(math.atan2(x, -y)))
    assert np.diff(angles) == pytest.approx(90 / 144, rel=1e-4)


@pytest.mark.parametrize("rate", [60, 144, 240])
def test_a_throw_is_as_hard_at_any_rate_with_a_mouse_of_125_hertz(scene_file, rate):
    visitor = Visitor(
        scene_file('[view]\ncenter = [0, 0]\nheight = 5\n[[pendulum]]\nmodel = "chain"')
    )
    visitor.press(visitor.pixel((0, -1)))
    for frame in range(rate // 3):
        angle = 5 * math.floor(125 * frame / rate) / 125
        visitor.move(visitor.pixel((math.sin(angle), -math.cos(angle))))
        visitor.player.update(1 / rate, visitor.size)
    visitor.lift()
    assert math.hypot(*visitor.motion()[2:]) == pytest.approx(5, rel=0.06)


@pytest.mark.parametrize(("drawing", "spare"), [(3, 9), (9, 5), (16, 0)])
def test_work_ahead_takes_a_frames_spare_time_and_no_more(drawing, spare, monkeypatch):
    """In milliseconds. There is no end to the work, and each slice takes one."""
    display, live, slices = Display(60), LiveScene(library.find("double")), []
    playback = Playback(paused=False, clock=lambda: display.now)

    def keep_pace(spent_share):
        slices[-1] += spent_share < 1
        display.now += 0.001 * (spent_share < 1)
        return spent_share < 1

    monkeypatch.setattr(live.simulation, "keep_pace", keep_pace)
    for _ in range(60):
        slices.append(0)
        playback.follow_display(display.pace.interval, display.pace.slack)
        playback.advance(live, 1 / 60)
        display.rates(1e-9, drawing)
    assert display.now == pytest.approx(1)
    assert slices[-10:] == pytest.approx([spare] * 10, abs=1)
