import pytest

from app.system import threads


class _Frame:
    """A clock, and a frame that never ends."""

    now = waited = 0.0

    def perf_counter(self):
        return self.now

    def wait(self, seconds):
        self.now, self.waited = self.now + seconds, self.waited + seconds


def test_work_gives_way_to_frames_but_is_never_starved(monkeypatch):
    frame = _Frame()
    monkeypatch.setattr(threads, "time", frame)
    monkeypatch.setattr(threads, "_between_frames", frame)
    for _ in threads.between_frames(range(1000)):
        frame.now += 0.001
    assert frame.waited == pytest.approx(2, abs=0.03)
