"""A crowd's next beats, begun before they are needed. The motion is the same either way.

They even out the load, which is several times the usual while every member whips round at once.
"""

import math

from sim.integrate.crowd.stride import CrowdStride
from sim.runtime.crowd import Crowd
from sim.tick import TICKS_PER_SECOND

_FURTHEST, _MOST_BYTES = 0.8 * TICKS_PER_SECOND, 170_000_000
_FEWEST_BEATS, _MOST_BEATS = 2, 16
_PACING_SLICE = 0.25
"""Of a whole slice, so that a frame does little more than its share."""


class WorkAhead:
    def __init__(self, crowd: Crowd) -> None:
        self._start = crowd.later
        self._strides = [crowd.next_beats(1)]
        size = sum(part.nbytes for part in crowd.later)
        beats = min(math.ceil(_FURTHEST / crowd.beat), _MOST_BYTES // size, _MOST_BEATS)
        self._beats = max(beats, _FEWEST_BEATS)

    def suits(self, crowd: Crowd | None) -> bool:
        return bool(crowd and crowd.later is self._start and self._strides)

    def hand_out(self, crowd: Crowd) -> None:
        """Have the other cores work for a frame or so, whenever they are idle."""
        self._unfinished(crowd).get_ahead()

    def keep_pace(self, crowd: Crowd, effort: float) -> bool:
        """Do a slice on this thread too if one is wanted, and say so.

        `effort` is the share of the frame's spare time that is spent. The less motion is ready,
        the more is wanted, and all of it once half is gone. To have the very next beat in time is
        worth even more, since a late frame shows less than motion that halts.
        """
        stride = self._unfinished(crowd)
        done = stride.share_done
        ready = (crowd.lead + 1) / crowd.beat + len(self._strides) - 1 + done
        is_wanted = done < 1 and (ready < 1 or effort < min(2 - 2 * ready / self._beats, 1))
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
