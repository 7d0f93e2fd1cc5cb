"""What rewinding needs: occasional snapshots, and the commands between them."""

from dataclasses import dataclass, replace

from sim.arrays import Floats
from sim.runtime.commands import Command, Place
from sim.runtime.pendulum import Pendulum
from sim.tick import TICKS_PER_SECOND

HORIZON = 90 * TICKS_PER_SECOND
_MOST_BYTES = 80_000_000
_USUAL_GAP, _WIDEST_GAP = 30, 150
"""Ticks between snapshots. Large ones are taken less often, and then kept for less long."""


@dataclass(frozen=True, eq=False)
class Snapshot:
    """A simulation as a tick begins, before that tick's commands."""

    tick: int
    start_tick: int
    starts: tuple[Floats, ...]
    pendulums: tuple[Pendulum, ...]

    @property
    def size(self) -> int:
        return sum(pendulum.size for pendulum in self.pendulums)


class History:
    def __init__(self, first: Snapshot) -> None:
        self._snapshots, self._size = [first], first.size
        self._commands: list[Command] = []
        self.newest = first.tick

    @property
    def oldest(self) -> int:
        return self._snapshots[0].tick

    def is_due(self, tick: int) -> bool:
        last = self._snapshots[-1]
        gap = min(max(_USUAL_GAP, HORIZON * last.size // _MOST_BYTES), _WIDEST_GAP)
        return tick >= last.tick + gap

    def add(self, snapshot: Snapshot) -> None:
        snapshots = self._snapshots
        snapshots.append(snapshot)
        self._size += snapshot.size
        while len(snapshots) > 1 and (
            self._size > _MOST_BYTES or snapshots[1].tick <= snapshot.tick - HORIZON
        ):
            self._size -= snapshots.pop(0).size
        if self._commands and self._commands[0].tick < self.oldest:
            self._commands = self.commands_from(self.oldest)

    def note(self, command: Command, tick: int) -> None:
        """Posing sends a Place every frame with the clock stopped; only the last one matters."""
        last = self._commands[-1] if self._commands else None
        if (
            isinstance(last, Place)
            and isinstance(command, Place)
            and (last.tick, last.pendulum) == (tick, command.pendulum)
        ):
            self._commands.pop()
        self._commands.append(replace(command, tick=tick))

    def snapshot_for(self, tick: int) -> Snapshot:
        return next(each for each in reversed(self._snapshots) if each.tick <= tick)

    def commands_from(self, tick: int) -> list[Command]:
        return [command for command in self._commands if command.tick >= tick]

    def forget_after(self, tick: int) -> None:
        self._commands = [command for command in self._commands if command.tick <= tick]
        self._snapshots = [each for each in self._snapshots if each.tick <= tick]
        self._size, self.newest = sum(each.size for each in self._snapshots), tick
