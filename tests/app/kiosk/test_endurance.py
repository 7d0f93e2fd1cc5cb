import functools

import pytest

from app.live import scene as live
from benchmarks.monkey import Monkey
from sim.runtime.simulation import Simulation


@pytest.mark.parametrize("in_kiosk", [False, True])
def test_random_input_breaks_nothing(in_kiosk, tmp_path):
    monkey = Monkey(seed=7, in_kiosk=in_kiosk, folder=tmp_path)
    monkey.run(5000)
    assert monkey.counts["frames with a grab"] > 20


@pytest.mark.parametrize("name", ["kapitza", "rainbow", "horizon"])
def test_sixty_days_on_the_clocks_change_nothing(name, teacher_in, monkeypatch):
    def visit(days):
        monkeypatch.setattr(
            live, "Simulation", functools.partial(Simulation, tick=300 * 86400 * days)
        )
        teacher = teacher_in(name)
        teacher.player.seconds = 86400 * days
        teacher.session.playback.clock = lambda: 86400.0 * days
        teacher.wait(1)
        teacher.press(teacher.pixel(teacher.motion()))
        teacher.drag([(0.01 * frame, 0.3) for frame in range(30)])
        teacher.lift()
        teacher.wait(1)
        return teacher.motion().tolist(), teacher.look()

    (fresh, picture), (aged, aged_picture) = visit(0), visit(60)
    assert aged == fresh
    assert abs(aged_picture - picture).max() <= 2
