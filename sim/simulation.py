"""A scene's pendulums on one integer tick, changed only by commands."""

import bisect
from collections.abc import Iterable

import numpy as np

from sim.commands import Command, Grab, Limit, Move, Place, Release, Restart
from sim.hand import Hand
from sim.model import MOST_MASSES, Model
from sim.pendulum import Advance, Pendulum
from sim.step_control import NonFiniteError
from sim.tick import TICKS_PER_SECOND

_STRIDE_NUMBERS = 500_000
"""A stride keeps every tick's states, so its length is limited to about this many numbers."""


class Simulation:
    """How the ticks are divided into strides and slices never changes the motion."""

    def __init__(self, models: Iterable[Model], crowd_masses: int = MOST_MASSES) -> None:
        """A crowd starts with only as many members as have `crowd_masses` masses in all."""
        self.pendulums = [
            Pendulum(model, crowd_masses // model.equations.count) for model in models
        ]
        self.tick = 0
        self._queue: list[Command] = []
        self._strides: list[Advance] = []
        self._finished = 0
        numbers = sum(pendulum.states.size for pendulum in self.pendulums)
        self._longest_stride = max(1, _STRIDE_NUMBERS // numbers)
        self._start_tick = 0
        self._starts = [pendulum.model.start() for pendulum in self.pendulums]

    @property
    def time(self) -> float:
        """Seconds on the clock."""
        return (self.tick - self._start_tick) / TICKS_PER_SECOND

    @property
    def open_tick(self) -> int:
        """The earliest tick at which a new command can take effect."""
        return self.tick + (self._strides[0].ticks if self._strides else 0)

    def send(self, command: Command) -> None:
        if command.tick < self.open_tick:
            raise ValueError(f"tick {command.tick} has passed; the earliest is {self.open_tick}")
        bisect.insort(self._queue, command, key=lambda queued: queued.tick)
        self._obey_due()

    def advance(self, ticks: int) -> None:
        """Run exactly `ticks` further, however long that takes."""
        self.abandon_stride()
        end = self.tick + ticks
        while self.tick < end:
            self.work(end - self.tick)

    def work(self, ticks: int) -> int:
        """Do a slice of the stride in hand, or of a new one of at most `ticks`.

        Returns the ticks gained, which is 0 until the stride is finished. After NonFiniteError
        the simulation stands at its last good state, with every hand let go.
        """
        if not self._strides:
            ticks = min(
                each.longest_stride(min(ticks, self._longest_stride)) for each in self.pendulums
            )
            if self._queue:
                ticks = min(ticks, self._queue[0].tick - self.tick)
            self._strides = [pendulum.begin(self.tick, ticks) for pendulum in self.pendulums]
            self._finished = 0
        try:
            self._finished += self._strides[self._finished].work()
        except NonFiniteError:
            self._strides, self._queue = [], []
            for pendulum in self.pendulums:
                pendulum.let_go(*pendulum.hands)
            raise
        if self._finished < len(self._strides):
            return 0

        gained = self.open_tick - self.tick
        for pendulum, stride in zip(self.pendulums, self._strides, strict=True):
            pendulum.accept(stride)
        self.tick += gained
        self._strides = []
        self._obey_due()
        return gained

    def get_ahead(self) -> None:
        """Put idle cores to work on what will be needed next."""
        if not self._strides:
            for pendulum in self.pendulums:
                pendulum.get_ahead()

    def abandon_stride(self) -> None:
        """Forget unfinished work, and carry out now the commands that were waiting for it."""
        waited_for, self._strides = self.open_tick, []
        while self._queue and self._queue[0].tick <= waited_for:
            self._obey(self._queue.pop(0))

    def holder_of(self, hand: int) -> Pendulum | None:
        return next((pendulum for pendulum in self.pendulums if hand in pendulum.hands), None)

    def _obey_due(self) -> None:
        if not self._strides:
            self.abandon_stride()

    def _obey(self, command: Command) -> None:
        match command:
            case Grab():
                self._obey(Release(self.tick, command.hand))
                pendulum = self.pendulums[command.pendulum]
                if not pendulum.hands:
                    pendulum.gather(command.copy)
                pendulum.hands[command.hand] = Hand.closing_on(
                    pendulum.model,
                    pendulum.states[pendulum.leader],
                    command.grip,
                    self.tick,
                    command.agility,
                )
            case Move():
                holder = self.holder_of(command.hand)
                if holder and np.isfinite(command.target).all():
                    holder.hands[command.hand] = holder.hands[command.hand].gliding(
                        holder.model, command.target, self.tick, command.ticks
                    )
            case Release():
                if holder := self.holder_of(command.hand):
                    holder.let_go(command.hand)
            case Place():
                self._starts[command.pendulum] = np.array(command.state)
                self._obey(Restart(self.tick))
            case Restart():
                for pendulum, start in zip(self.pendulums, self._starts, strict=True):
                    pendulum.place(start)
                self._start_tick = self.tick
            case Limit():
                self.pendulums[command.pendulum].limit(command.members)
