"""A crowd's next beats, begun before they are needed. The motion is the same either way.

They even out the load, which is several times the usual while every member whips round at once.
"""

import math

from sim.integrate.crowd.stride import CrowdStride
from sim.runtime.crowd import Crowd
from sim.tick import TICKS_PER_SECOND

_FURTHEST, _MOST_BYTES = 0.5 * TICKS_PER_SECOND, 220_000_000
_FEWEST_BEATS, _MOST_BEATS = 2, 16
_PACING_SLICE = 0.25
"""Of a whole slice, so that a frame does little more than its share."""


class WorkAhead:
    def __init__(self, crowd: Crowd) -> None:
        self._start = crowd.later
        self._strides = [crowd.next_beats(1)]
        size = self._strides[0].nbytes
        beats = min(math.ceil(_FURTHEST / crowd.beat), _MOST_BYTES // size, _MOST_BEATS)
        self._beats = max(beats, _FEWEST_BEATS)

    @property
    def beats_done(self) -> float:
        return len(self._strides) - 1 + self._strides[-1].share_done

    def suits(self, crowd: Crowd | None) -> bool:
        return bool(crowd and crowd.later is self._start and self._strides)

    def hand_out(self, crowd: Crowd) -> None:
        """Have the other cores work for a frame or so, whenever they are idle."""
        self._unfinished(crowd).get_ahead()

    def keep_pace(self, crowd: Crowd, spent_share: float) -> bool:
        """Do a slice on this thread too if one is wanted, and say so.

        `spent_share` is of the frame's spare time. The less motion is ready, the more of that time
        is wanted, and all of it once half is gone. To have the very next beat in time is
        worth even more, since a late frame shows less than motion that halts.
        """
        stride, ready = self._unfinished(crowd), (crowd.lead + 1) / crowd.beat + self.beats_done
        wanted_share = min(2 * (1 - ready / self._beats), 1)
        is_wanted = stride.share_done < 1 and (ready < 1 or spent_share < wanted_share)
        if is_wanted:
            stride.do_slice(_PACING_SLICE)
        return is_wanted

    def take(self) -> CrowdStride:
        """The next beat, finished or not."""
        stride = self._strides.pop(0)
        self._start = stride.later
        return stride

    def _unfinished(self, crowd: Crowd) -> CrowdStride:
        """Or else the last that there is room for."""
        last, count = self._strides[-1], len(self._strides)
        if last.is_finished and count < self._beats:
            then = crowd.moved_on(crowd.lead + count * crowd.beat, last)
            self._strides.append(then.next_beats(1))
        return self._strides[-1]
