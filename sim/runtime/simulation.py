"""A scene's pendulums on one integer tick, changed only by commands."""

import bisect
from collections.abc import Callable, Iterable

import numpy as np

from sim.core.editing import carried_start
from sim.core.model import MOST_MASSES, Model
from sim.integrate.step_control import TooFastError
from sim.runtime.commands import (
    Brake,
    Carry,
    Command,
    Edit,
    Force,
    Grab,
    Limit,
    Move,
    Place,
    Probe,
    Release,
    Restart,
    Stop,
)
from sim.runtime.history import History, Snapshot
from sim.runtime.pendulum import Advance, Pendulum
from sim.tick import TICKS_PER_SECOND

_STRIDE_NUMBERS = 500_000
"""A stride keeps every tick's states, so its length is limited to about this many numbers."""


class Simulation:
    """How the ticks are divided into strides and slices never changes the motion."""

    def __init__(
        self, models: Iterable[Model], crowd_masses: int = MOST_MASSES, tick: int = 0
    ) -> None:
        """A crowd starts with only as many members as have `crowd_masses` masses in all."""
        self.pendulums = [Pendulum(model, crowd_masses, tick) for model in models]
        self.tick = tick
        self._queue: list[Command] = []
        self._strides: list[Advance] = []
        self._finished = 0
        self.start_tick = tick
        self.starts = [pendulum.model.start() for pendulum in self.pendulums]
        """Each pendulum's state when the clock is zero."""
        self.history: History | None = None
        self.when_future_is_lost: list[Callable[[int], None]] = []
        """Each is called with the present tick when a command interrupts a replay."""

    def remember(self) -> None:
        """Keep a history from now on. Call it before sending any command."""
        self.history = History(self._snapshot())

    @property
    def is_replaying(self) -> bool:
        return self.history is not None and self.tick < self.history.newest

    def go_back(self, tick: int) -> None:
        """Return to the last snapshot at or before `tick`. From there the commands that were sent
        play again by themselves, until a new one is sent."""
        assert self.history
        if not self.is_replaying:
            self._strides = []
            while self._queue:
                self._carry_out(self._queue.pop(0))
            self._release_all()  # or the replay would end in a hand that is no longer there
        snapshot = self.history.snapshot_for(tick)
        self.tick, self.start_tick = snapshot.tick, snapshot.start_tick
        self.starts[:] = snapshot.starts
        self.pendulums[:] = [pendulum.restored() for pendulum in snapshot.pendulums]
        self._strides, self._queue = [], self.history.commands_from(self.tick)
        self._replay_due()

    @property
    def time(self) -> float:
        """Seconds on the clock."""
        return (self.tick - self.start_tick) / TICKS_PER_SECOND

    @property
    def open_tick(self) -> int:
        """The earliest tick at which a new command can take effect."""
        return self.tick + (self._strides[0].ticks if self._strides else 0)

    def send(self, command: Command) -> None:
        if command.tick < self.open_tick:
            raise ValueError(f"tick {command.tick} has passed; the earliest is {self.open_tick}")
        if self.is_replaying:
            self._lose_future()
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

        Returns the ticks gained, which is 0 until the stride is finished. After TooFastError
        the simulation stands at its last good state, with every hand let go.
        """
        if not self._strides:
            longest = max(1, _STRIDE_NUMBERS // sum(each.states.size for each in self.pendulums))
            ticks = min(each.longest_stride(min(ticks, longest)) for each in self.pendulums)
            if self.history and self.is_replaying:
                ticks = min(ticks, self.history.newest - self.tick)
            if self._queue:
                ticks = min(ticks, self._queue[0].tick - self.tick)
            self._strides = [pendulum.begin(self.tick, ticks) for pendulum in self.pendulums]
            self._finished = 0
        try:
            self._finished += self._strides[self._finished].work()
        except TooFastError as error:
            error.pendulum, error.seconds = self._finished, self.time + error.seconds
            self._lose_future()
            raise
        if self._finished < len(self._strides):
            return 0

        gained = self.open_tick - self.tick
        for pendulum, stride in zip(self.pendulums, self._strides, strict=True):
            pendulum.accept(stride)
        replayed, self.tick, self._strides = self.is_replaying, self.tick + gained, []
        if replayed:
            self._replay_due()
        else:
            if self.history:
                self.history.newest = self.tick
                if self.history.is_due(self.tick):
                    self.history.add(self._snapshot())
            self._obey_due()
        return gained

    def get_ahead(self) -> None:
        """Put idle cores to work on what will be needed next."""
        for stride in self._strides:
            if stride.crowd:
                stride.crowd.get_ahead()
        if not self._strides:
            for pendulum in self.pendulums:
                pendulum.get_ahead()

    def keep_pace(self, spent_share: float) -> bool:
        """As `WorkAhead.keep_pace`, so that no one frame is left with all of that work."""
        return any(pendulum.keep_pace(spent_share) for pendulum in self.pendulums)

    def abandon_stride(self) -> None:
        """Forget unfinished work, and carry out now the commands that were waiting for it."""
        waited_for, self._strides = self.open_tick, []
        while self._queue and self._queue[0].tick <= waited_for and not self.is_replaying:
            self._carry_out(self._queue.pop(0))

    def holder_of(self, hand: int) -> Pendulum | None:
        return next((pendulum for pendulum in self.pendulums if hand in pendulum.hands), None)

    def _obey_due(self) -> None:
        if not self._strides:
            self.abandon_stride()

    def _replay_due(self) -> None:
        while self._queue and self._queue[0].tick <= self.tick:
            self._obey(self._queue.pop(0))

    def _carry_out(self, command: Command) -> None:
        if self.history:
            self.history.note(command, self.tick)
        self._obey(command)

    def _lose_future(self) -> None:
        """Forget all that was to come, and let go with every hand."""
        self._strides, self._queue = [], []
        if self.history:
            self.history.forget_after(self.tick)
        for listener in self.when_future_is_lost:
            listener(self.tick)
        self._release_all()

    def _release_all(self) -> None:
        for hand in [hand for pendulum in self.pendulums for hand in pendulum.hands]:
            self._carry_out(Release(self.tick, hand))

    def _snapshot(self) -> Snapshot:
        pendulums = tuple(pendulum.snapshot() for pendulum in self.pendulums)
        return Snapshot(self.tick, self.start_tick, tuple(self.starts), pendulums)

    def _obey(self, command: Command) -> None:
        match command:
            case Grab():
                self._obey(Release(self.tick, command.hand))
                pendulum = self.pendulums[command.pendulum]
                if not pendulum.hands:
                    pendulum.gather(command.copy)
                pendulum.disturb(self.tick)
                pendulum.grab(command.hand, command.grip, command.agility)
            case Move():
                holder = self.holder_of(command.hand)
                if holder and np.isfinite(command.target).all():
                    holder.move(command.hand, command.target, command.ticks, command.eye)
            case Release():
                if holder := self.holder_of(command.hand):
                    holder.let_go(command.hand)
                    holder.disturb(self.tick)
            case Force():
                self.pendulums[command.pendulum].push(command.hand, command.grip, command.force)
            case Carry():
                self.pendulums[command.pendulum].carry(command.target, command.ticks)
            case Place():
                self.starts[command.pendulum] = np.array(command.state)
                self._obey(Restart(self.tick))
            case Restart():
                for pendulum, start in zip(self.pendulums, self.starts, strict=True):
                    pendulum.place(start)
                    pendulum.disturb(self.tick)
                self.start_tick = self.tick
            case Edit():
                index, pendulum = command.pendulum, self.pendulums[command.pendulum]
                self.starts[index] = carried_start(
                    self.starts[index], pendulum.model, command.model
                )
                pendulum.edit(command.model, self.tick)
                if pendulum.has_blown_up:  # from where it stands, it would do so again at once
                    pendulum.place(self.starts[index])
                    pendulum.reshaped_at = self.tick
                pendulum.disturb(self.tick)
            case Probe():
                self.pendulums[command.pendulum].probe(command.distance)
            case Stop():
                self.pendulums[command.pendulum].stop(command.reason)
            case Brake():
                self.pendulums[command.pendulum].brake(command.damping)
            case Limit():
                self.pendulums[command.pendulum].limit(command.members)
