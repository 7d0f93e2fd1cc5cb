"""Many copies of one pendulum, moving on a beat of several ticks.

One step of high order is usually as accurate as a crowd needs over a whole beat. The crowd
keeps the two beats around the present: pictures interpolate between them, and exact states
come from a side branch.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from sim.arrays import Floats, Ints, smoothstep, spread
from sim.core.cloud import Places
from sim.core.keys import MOST_SINGLE_COPIES
from sim.core.model import Model
from sim.forcing.mount import Mount
from sim.integrate import blocks
from sim.integrate.blocks import as_lanes
from sim.integrate.crowd.state import CrowdState
from sim.integrate.crowd.stride import CrowdStride
from sim.native.jit import inlined, kernel
from sim.native.pointers import Pointer
from sim.native.trig import wrap
from sim.tick import TICK

_LONGEST_BEAT = 50
_TURN_PER_BEAT = 0.75
"""Radians. Brisk motion gets a shorter beat, so that pictures between beats stay true."""


def is_crowd(model: Model) -> bool:
    return model.copies > MOST_SINGLE_COPIES


@dataclass(frozen=True, eq=False)
class Crowd:
    """Its arrays are never written to, so any number of crowds may share them."""

    model: Model
    mount: Mount
    tick: int
    """The present."""
    members: Ints
    """Which copies are running, in order."""
    first: Floats
    """The blocks as they set off."""
    earlier: CrowdState
    later: CrowdState
    beat: int
    """In ticks."""
    lead: int = 0
    """Ticks by which `later` is ahead of the present."""

    @classmethod
    def setting_off(
        cls, model: Model, mount: Mount, tick: int, origin: Floats, most: int
    ) -> "Crowd":
        """Each member at its nudge from `origin`."""
        members = spread(most, model.copies)
        return cls.of(model, mount, tick, members, model.copies_of(origin, members))

    @classmethod
    def of(cls, model: Model, mount: Mount, tick: int, members: Ints, states: Floats) -> "Crowd":
        does_work = mount.moves_after(tick) or not model.is_conservative
        rate = max(model.fastest_rate(states[spread(32, len(states))]), mount.fastest_rate)
        turn_per_tick = rate * TICK
        beat = int(max(_TURN_PER_BEAT / max(turn_per_tick, _TURN_PER_BEAT / _LONGEST_BEAT), 1))
        first = blocks.packed(states, states.shape[1] + does_work + 1)
        first[:, -1] = 1.0  # longer than any beat
        start = CrowdState.of(model.equations, first)
        return cls(model, mount, tick, members, first, start, start, beat)

    def thinned(self, most: int) -> "Crowd":
        kept = spread(most, len(self.members))
        fewer = replace(self, members=self.members[kept], first=blocks.picked(self.first, kept))
        return fewer._with_beats(
            lambda state: CrowdState.of(self.model.equations, blocks.picked(state.blocks, kept))
        )

    def stored(self) -> "Crowd":
        """In less memory, for a snapshot. It must be `restored` before it is used."""
        return self._with_beats(CrowdState.without_tips)

    def restored(self) -> "Crowd":
        return self._with_beats(lambda state: CrowdState.of(self.model.equations, state.blocks))

    def _with_beats(self, changed: Callable[[CrowdState], CrowdState]) -> "Crowd":
        later = changed(self.later)
        earlier = later if self.earlier is self.later else changed(self.earlier)
        return replace(self, earlier=earlier, later=later)

    def begin(self, ticks: int) -> CrowdStride | None:
        """The work needed to move on by `ticks`, if any."""
        beats = -((self.lead - ticks) // self.beat)
        return self.next_beats(beats) if beats > 0 else None

    def next_beats(self, beats: int) -> CrowdStride:
        tick, seconds = self.tick + self.lead, self.beat * TICK
        return CrowdStride(self.model, self.mount, tick, self.later, beats, seconds)

    def moved_on(self, ticks: int, stride: CrowdStride | None) -> "Crowd":
        moved = replace(self, tick=self.tick + ticks, lead=(self.lead - ticks) % self.beat)
        return replace(moved, earlier=stride.earlier, later=stride.later) if stride else moved

    def exact(self, seconds: float = 0.0) -> tuple[Floats, Floats]:
        """Every member's state, less than a tick from now, and the work done on it."""
        start = self.earlier if self.lead else self.later
        behind = -self.lead % self.beat
        if span := behind * TICK + seconds:
            tick = self.tick - behind
            stride = CrowdStride(self.model, self.mount, tick, start.without_tips(), 1, span)
            while not stride.work():
                pass
            start = stride.later
        rows, size = blocks.unpacked(start.blocks, len(self.members)), self._size
        return rows[:, :size], rows[:, size:-1].sum(axis=1)

    def energy_errors(self, least: float = 1e-300) -> Floats:
        """Of every member since the crowd set off, over its larger energy, or at `least` that."""
        model, (states, work) = self.model, self.exact()
        opening = model.energy(blocks.unpacked(self.first, len(states))[:, : self._size]).total
        now = model.energy(states).total
        larger = np.abs(np.array([opening, now]) - model.pivot_energy).max(axis=0)
        errors: Floats = np.abs(now - opening - work) / larger.clip(max(model.energy_scale, least))
        return errors

    def interpolated(self, copies: Ints, between: float) -> Floats:
        """The interpolated states of the members nearest to `copies`."""
        places = np.minimum(np.searchsorted(self.members, copies), len(self.members) - 1)
        earlier, later = (blocks.picked(each.blocks, places) for each in (self.earlier, self.later))
        angle_count, size = self.model.equations.angle_count, self._size
        _interpolate_all(earlier, later, size // 2, angle_count, self._moment(between))
        return blocks.unpacked(later, len(places))[:, :size]

    def tips(self, between: float) -> Places:
        """Each member's last mass, on the cubic through its places and velocities at both beats."""
        (s, seconds), count = self._moment(between), len(self.members)
        rise, bulge = smoothstep(s), seconds * s * (1 - s)
        old, new, axes = self.earlier.tips, self.later.tips, self.model.equations.dimensions
        parts = old[:axes, :count], new[:axes, :count], old[axes:, :count], new[axes:, :count]
        return Places(parts, (1 - rise, rise, bulge * (1 - s), -bulge * s))

    @property
    def _size(self) -> int:
        return len(self.model.equations.scales)

    def _moment(self, between: float) -> tuple[float, float]:
        """The fraction of the way from `earlier` to `later`, and the seconds between them."""
        behind = 0.0 if self.earlier is self.later else self.lead + 1 - between
        return 1 - behind / self.beat, self.beat * TICK


@inlined
def _interpolate(
    earlier: Pointer,
    later: Pointer,
    half: int,
    angle_count: int,
    moment: tuple[float, float],
    out: Pointer,
) -> None:
    """The cubic through both beats' coordinates and rates, a fraction `s` of the way along."""
    s, seconds = moment
    for i in range(half):
        leaving, arriving = seconds * earlier[half + i], seconds * later[half + i]
        change = later[i] - earlier[i]
        if i < angle_count:
            expected = 0.5 * (leaving + arriving)  # tells how many whole turns were wrapped away
            change = expected + wrap(change - expected)
        early, late = leaving - change, arriving - change
        out[i] = later[i] + (s - 1) * change + s * (1 - s) * ((1 - s) * early - s * late)
        if i < angle_count:
            out[i] = wrap(out[i])
        rate = change + (1 - s) * (1 - 3 * s) * early + s * (3 * s - 2) * late
        out[half + i] = rate * (1 / seconds)


@kernel
def _interpolate_all(
    earlier: Floats, later: Floats, half: int, angle_count: int, moment: tuple[float, float]
) -> None:
    """In place, into `later`."""
    for block in range(len(later)):
        out = as_lanes(later[block])
        _interpolate(as_lanes(earlier[block]), out, half, angle_count, moment, out)
