"""Computes a chaos map on background threads."""

import threading

from render.raster.color_scale import BasinScale, ColorScale
from render.theme import Theme
from sim.analysis.chaos_map import ChaosMap
from sim.analysis.lane_runs import LOST
from sim.core.plane import Outcome
from sim.native.team import WORKERS


class MapJob:
    def __init__(self, chaos_map: ChaosMap, workers: int = max(WORKERS - 1, 1)) -> None:
        """By default one core is left for the window."""
        self.map = chaos_map
        batches = list(chaos_map.batches())
        self._waiting = iter(batches)
        self._total, self._done = sum(batch.cost for batch in batches), 0.0
        self._left = len(batches)
        self.has_lost = False
        """Whether the motion from some start could not be followed."""
        self._lock = threading.Lock()
        self._threads = [threading.Thread(target=self._work, daemon=True) for _ in range(workers)]
        for thread in self._threads:
            thread.start()

    @property
    def progress(self) -> float:
        """From 0 to exactly 1."""
        return min(self._done / self._total, 0.999) if self._left else 1.0

    def wait(self, seconds: float) -> bool:
        """Says whether the threads have ended."""
        for thread in self._threads:
            thread.join(seconds / len(self._threads))
        return not any(thread.is_alive() for thread in self._threads)

    def cancel(self) -> None:
        """The threads end within one integration step."""
        self.map.cancel()

    def _work(self) -> None:
        while not self.map.is_cancelled:
            with self._lock:
                batch = next(self._waiting, None)
            if batch is None:
                return
            self.map.compute(batch)
            rows = batch.rows
            samples = self.map.times[rows.start : rows.stop : rows.step, :: batch.spacing]
            has_lost = bool((samples == LOST).any())
            with self._lock:
                self.has_lost |= has_lost
                self._done += batch.cost
                self._left -= 1


def scale_for(chaos_map: ChaosMap, theme: Theme) -> ColorScale | BasinScale:
    if chaos_map.plane.outcome is Outcome.BASIN:
        return BasinScale(len(chaos_map.model.skeleton.anchors), theme)
    return ColorScale.fitting(chaos_map.times, chaos_map.seconds)
