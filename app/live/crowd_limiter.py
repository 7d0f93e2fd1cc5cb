"""Trims a crowd to what this computer can show smoothly."""

import statistics
from dataclasses import dataclass

from app.live.playback import LONGEST_FRAME, PHYSICS_SHARE, Playback
from app.live.scene import LiveScene
from sim.runtime.commands import Limit
from sim.runtime.crowd import Crowd
from sim.tick import TICK

_WHOLE_SHARE = 0.75
"""Of the time: what the physics and drawing may take together."""
_CHEAP_TO_DRAW = 10_000
"""With no more members than this, it is not the crowd that makes drawing slow."""
_LEAST_FRAMES, _LEAST_FRAMES_WHOLE = 0.93, 0.8
"""As shares of those that were due. To keep every member is worth a few late frames."""
_LIGHT, _AIM = 0.6, 0.85
"""Loads: below which the crowd is not to blame for late frames, and to trim it to."""
_JUDGE_AFTER = 0.5
"""Seconds."""


@dataclass
class _Tally:
    """Of the frames since the last judgement, in seconds."""

    frames: int = 0
    elapsed: float = 0.0
    played: float = 0.0
    physics: float = 0.0
    drawing: float = 0.0


class CrowdLimiter:
    def __init__(self, live: LiveScene, playback: Playback) -> None:
        self._live, self._playback = live, playback
        self._tally, self._loads = _Tally(), list[float]()
        self._tick, self._spent, self._ready = 0, playback.seconds_spent, 0.0

    def update(self, elapsed: float, drawing: float) -> None:
        """`drawing` is the seconds that the last picture took."""
        simulation, playback, tally = self._live.simulation, self._playback, self._tally
        crowds = {i: each.crowd for i, each in enumerate(simulation.pendulums) if each.crowd}
        tick, self._tick = self._tick, simulation.tick
        spent, self._spent = self._spent, playback.seconds_spent
        is_playing = not (playback.paused or playback.is_skipping or simulation.is_replaying)
        if not crowds or not is_playing or simulation.open_tick == tick or simulation.tick < tick:
            return
        tally.frames += 1
        tally.elapsed += min(elapsed, LONGEST_FRAME)
        tally.played += (simulation.tick - tick) * TICK
        tally.physics += self._spent - spent
        tally.drawing += min(drawing, LONGEST_FRAME)
        if tally.elapsed >= _JUDGE_AFTER:
            self._tally = _Tally()
            self._judge(tally, crowds)

    def _judge(self, tally: _Tally, crowds: dict[int, Crowd]) -> None:
        # Judged at ordinary speed: fast playback that falls short says so instead.
        # Motion is paid for before it is played, so what has been got ready counts too, and at
        # least the beat that is in hand.
        ready = max(each.ticks_ready for each in self._live.simulation.pendulums)
        gained, self._ready = ready - self._ready, ready
        played = tally.played + TICK * max(gained, *(crowd.beat for crowd in crowds.values()))
        physics, speed = tally.physics / played, self._playback.speed
        interval = self._playback.interval
        is_large = sum(len(crowd.members) for crowd in crowds.values()) > _CHEAP_TO_DRAW
        whole = is_large * (physics + tally.drawing / tally.frames / interval) / _WHOLE_SHARE
        load = max(physics / PHYSICS_SHARE, whole)
        is_whole = all(len(crowd.members) == crowd.model.copies for crowd in crowds.values())
        least = _LEAST_FRAMES_WHOLE if is_whole else _LEAST_FRAMES
        is_late = tally.frames < least * tally.elapsed / interval
        is_slow = tally.played < 0.9 * tally.elapsed * min(speed, 1)
        is_overloaded = (is_late or is_slow) and load > (_LIGHT if speed <= 1 else 1)
        # A good judgement cancels two bad ones, so an overload that comes and goes still adds up.
        self._loads = [*self._loads, load] if is_overloaded else self._loads[2:]
        if load < _LIGHT:
            self._scale(crowds, _AIM / max(load, 0.05))
        elif is_overloaded and _has_lasted(self._loads, is_whole):
            self._scale(crowds, _AIM / min(max(statistics.fmean(self._loads), 1), 20))
            self._loads = []
            self._live.abandon_stride()
            self._playback.reset_pacing()

    def _scale(self, crowds: dict[int, Crowd], factor: float) -> None:
        """A higher limit takes effect when the crowd next sets off."""
        simulation = self._live.simulation
        for index, crowd in crowds.items():
            members = min(int(float(f"{factor * len(crowd.members):.2g}")), crowd.model.copies)
            if factor < 1 or members > simulation.pendulums[index].most_members:
                self._live.send(Limit(simulation.open_tick, index, members))


def _has_lasted(loads: list[float], is_whole: bool) -> bool:
    """The slighter an overload is, the more judgements it must last.

    It may be only another program's, or pass once the members stop whipping round together.
    """
    least, is_slight = min(loads), is_whole and statistics.fmean(loads) < 1.5
    return len(loads) >= (1 if least > 15 else 2 if least > 2 else 10 if is_slight else 4)
