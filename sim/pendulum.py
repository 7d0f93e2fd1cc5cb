"""One pendulum in motion: its copies' states, the hands on it, and its energy accounts."""

from dataclasses import dataclass

import numpy as np

from sim.arrays import Floats, Ints, spread
from sim.crowd import MOST_EXACT_COPIES, Crowd, is_crowd
from sim.crowd_stride import CrowdStride
from sim.dop853 import LEDGER
from sim.figure import Cloud
from sim.hand import Hand
from sim.model import Model
from sim.stride import Stride, coasted, with_ledger


@dataclass
class Advance:
    """The work that takes one pendulum on by some ticks."""

    ticks: int
    exact: Stride
    crowd: CrowdStride | None

    def work(self) -> bool:
        return self.exact.work() and (not self.crowd or self.crowd.work())


class Pendulum:
    _rows: Floats
    """The exactly integrated copies: each one's state, then its ledger."""

    def __init__(self, model: Model, most_members: int) -> None:
        self.model = model
        self.hands: dict[int, Hand] = {}
        self.crowd: Crowd | None = None
        """The copies, if they are many and nobody holds them."""
        self._ahead: tuple[Floats, CrowdStride] | None = None
        self.most_members = min(max(most_members, MOST_EXACT_COPIES), model.copies)
        self._exact_copies = np.arange(1 if is_crowd(model) else model.copies)
        self.place(model.start())

    @property
    def states(self) -> Floats:
        """Shaped (copy, state). Of a crowd, the first copy alone."""
        return self._rows[:, :-LEDGER]

    @property
    def hand_work(self) -> Floats:
        """Joules put into each of `states` by hands since it was last placed."""
        return self._rows[:, -1]

    @property
    def damping_work(self) -> Floats:
        return self._rows[:, -2]

    def glimpse(self, copies: Ints, between: float = 1.0) -> Floats:
        """States for drawing, `between` the last tick and this one."""
        own = np.minimum(copies, len(self._rows) - 1)
        states = self.states[own]
        if between < 1:
            states -= (1 - between) * self.model.difference(states, self._previous[own])
        if is_crowd(self.model) and copies.any():
            if not self.crowd:
                return self.model.copies_of(states[0], copies)
            states[copies > 0] = self.crowd.glimpse(copies[copies > 0], between)
        return states

    def cloud(self, between: float) -> Cloud:
        """Where a crowd's tips are, for drawing."""
        if self.crowd:
            return Cloud(self.crowd.tips(between), self.crowd.members)
        # In the hand the members lie on a smooth arc, which a sample is enough to trace.
        members, sample = (spread(n, self.model.copies) for n in (self.most_members, 500))
        tips = self.model.equations.motion(self.glimpse(sample, between))[:, -1]
        return Cloud(
            np.array([np.interp(members, sample, tips[:, axis]) for axis in (0, 1)], np.float32),
            members,
        )

    def state_of(self, copy: int) -> Floats:
        state: Floats = self.glimpse(np.array([copy]))[0]
        return state

    def every_state(self, seconds: float) -> Floats:
        """Every member of the crowd, less than a tick from now."""
        assert self.crowd
        states = self.crowd.exact(seconds)[0].copy()
        states[:1] = (
            coasted(self.model, self.states, np.array([seconds])) if seconds else self.states
        )
        return states

    def place(self, state: Floats) -> None:
        """Jump to `state`, let go, and open fresh accounts."""
        self._jump_to(state)
        self.let_go(*self.hands)

    def _jump_to(self, state: Floats) -> None:
        self.leader = 0
        """The copy that hands hold, and the others follow."""
        self._lead_with(with_ledger(state[None])[0], self.model.energy(state).total.item())
        self._previous = self.states
        self.path = self.states[None, :][:0]
        """The states after each tick of the last stride, shaped (tick, copy, state).

        While the pendulum is held it has the leader alone."""
        self._largest_energy = np.abs(self._opening_energy - self.model.pivot_energy)

    def gather(self, copy: int) -> None:
        """Let `copy` lead, with the others beside it at their nudges. In a crowd, whose members
        cannot be told apart, the first copy takes its place."""
        if copy >= len(self._rows):
            self._jump_to(self.state_of(copy))
        elif len(self._rows) > 1:
            self.leader = copy
            self._lead_with(self._rows[copy], self._opening_energy[copy])
            self._previous = self.states
        self.crowd = None

    def let_go(self, *hands: int) -> None:
        self.hands = {number: hand for number, hand in self.hands.items() if number not in hands}
        if is_crowd(self.model) and not self.hands and not self.crowd:
            self.crowd = Crowd.setting_off(self.model, self.states[0], self.most_members)

    def limit(self, members: int) -> None:
        self.most_members = min(max(members, MOST_EXACT_COPIES), self.model.copies)
        if self.crowd and len(self.crowd.members) > self.most_members:
            self.crowd = self.crowd.thinned(self.most_members)

    def energy_error(self) -> Floats:
        """|E − E₀ − work| of each copy, over the energy scale or the largest energy seen here.

        A crowd's accounts run from when it last set off.
        """
        model = self.model
        energy = model.energy(self.states).total
        self._largest_energy = np.maximum(self._largest_energy, np.abs(energy - model.pivot_energy))
        least = max(model.energy_scale, 1e-300)
        imbalance = energy - self._opening_energy - self.hand_work - self.damping_work
        errors: Floats = np.abs(imbalance) / np.maximum(self._largest_energy, least)
        if not self.crowd:
            return errors
        states, work = self.crowd.exact()
        opening = model.energy(model.copies_of(self.crowd.origin, self.crowd.members)).total
        imbalance = model.energy(states).total - opening - work
        others = np.abs(imbalance) / np.maximum(np.abs(opening - model.pivot_energy), least)
        return np.concatenate([errors, others[1:]])

    def get_ahead(self) -> None:
        """Let idle cores begin a crowd's next beat. The motion is the same either way."""
        if self.crowd and not self._work_ahead():
            stride = self.crowd.begin(self.crowd.lead + self.crowd.beat)
            assert stride
            stride.get_ahead()
            self._ahead = (self.crowd.later, stride)

    def longest_stride(self, ticks: int) -> int:
        """`ticks`, or fewer so as to use the work that is being done ahead."""
        return (
            min(ticks, self.crowd.lead + self.crowd.beat)
            if self.crowd and self._work_ahead()
            else ticks
        )

    def _work_ahead(self) -> CrowdStride | None:
        valid = self._ahead and self.crowd and self._ahead[0] is self.crowd.later
        return self._ahead[1] if self._ahead and valid else None

    def begin(self, first_tick: int, ticks: int) -> Advance:
        crowd = None
        if self.crowd:
            ahead = self._work_ahead()
            if ahead and ticks > self.crowd.lead:
                crowd, self._ahead = ahead, None
            else:
                crowd = self.crowd.begin(ticks)
        rows = self._rows[self.leader, None] if self.hands else self._rows
        exact = Stride(self.model, rows, ticks, first_tick, list(self.hands.values()))
        return Advance(ticks, exact, crowd)

    def accept(self, advance: Advance) -> None:
        """Move on to the end of finished work."""
        history = advance.exact.history
        self.path = history[..., :-LEDGER]
        self._previous = self.path[-2] if len(self.path) > 1 else self.states
        if len(history[-1]) == len(self._rows):
            self._rows = history[-1].copy()
        else:
            self._previous = (
                self._followers(self.path[-2, 0]) if len(self.path) > 1 else self.states
            )
            self._lead_with(history[-1, 0], self._opening_energy[self.leader])
        if self.crowd:
            self.crowd = self.crowd.moved_on(advance.ticks, advance.crowd)

    def _followers(self, state: Floats) -> Floats:
        return self.model.copies_of(state, self._exact_copies - self.leader)

    def _lead_with(self, row: Floats, opening_energy: float) -> None:
        """Every copy takes over the leader's accounts, corrected for its nudge."""
        rows = with_ledger(self._followers(row[:-LEDGER]))
        rows[:, -LEDGER:] = row[-LEDGER:]
        energies = self.model.energy(rows[:, :-LEDGER]).total
        self._rows = rows
        self._opening_energy: Floats = opening_energy + (energies - energies[self.leader])
        self.crowd = None
