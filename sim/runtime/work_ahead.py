"""A crowd's next beats, begun before they are needed. The motion is the same either way."""

from sim.integrate.crowd.stride import CrowdStride
from sim.runtime.crowd import Crowd

_MOST_BEATS = 2
"""The second evens out the load, which can double while every member whips round at once."""

_PACING_SLICE = 0.3
"""Of a whole slice, so that a frame does little more than its share."""


class WorkAhead:
    def __init__(self, crowd: Crowd) -> None:
        self._start = crowd.later
        self._strides = [crowd.next_beats(1)]
        self._first_lead: int | None = None
        """How many ticks were left when the first of the strides became the next to be needed."""

    def suits(self, crowd: Crowd | None) -> bool:
        return bool(crowd and crowd.later is self._start and self._strides)

    def hand_out(self, crowd: Crowd) -> None:
        """Have the other cores work for a frame or so, whenever they are idle."""
        last = self._strides[-1]
        if last.is_finished and len(self._strides) < _MOST_BEATS:
            self._strides.append(crowd.moved_on(crowd.lead + crowd.beat, last).next_beats(1))
        self._strides[-1].get_ahead()

    def keep_pace(self, crowd: Crowd) -> bool:
        """Do a slice if the other cores would not finish the next beat in time, and say so."""
        self._first_lead = self._first_lead or crowd.lead + 1
        is_behind = self._strides[0].share_done < 1 - (crowd.lead + 1) / self._first_lead
        if is_behind:
            self._strides[0].do_slice(_PACING_SLICE)
        return is_behind

    def take(self) -> CrowdStride:
        """The next beat, finished or not."""
        stride = self._strides.pop(0)
        self._start, self._first_lead = stride.later, None
        return stride
