"""`--stats`: how much work the frames took, in memory that does not grow."""

import json
import math
from collections import Counter

_BINS_PER_E = 1000
"""Times are counted in bins 0.1% wide."""


class Stats:
    def __init__(self) -> None:
        self._bins: Counter[int] = Counter()
        self.frames = 0
        self.fewest_members: int | None = None
        """The smallest that any crowd has been."""

    def add(self, seconds: float) -> None:
        self._bins[round(_BINS_PER_E * math.log(max(seconds, 1e-9)))] += 1
        self.frames += 1

    def count_members(self, members: int) -> None:
        self.fewest_members = min(members, self.fewest_members or members)

    def milliseconds_at(self, quantile: float) -> float:
        remaining = quantile * self.frames
        for key in sorted(self._bins):
            remaining -= self._bins[key]
            if remaining <= 0:
                return 1000 * math.exp(key / _BINS_PER_E)
        return 0.0

    def report(self, wall_seconds: float, sim_seconds: float) -> str:
        return json.dumps(
            {
                "frames": self.frames,
                "wall_seconds": round(wall_seconds, 4),
                "sim_seconds": round(sim_seconds, 4),
                "work_ms_median": round(self.milliseconds_at(0.5), 3),
                "work_ms_p99": round(self.milliseconds_at(0.99), 3),
                **({"fewest_members": self.fewest_members} if self.fewest_members else {}),
            }
        )
