"""One pendulum in motion: its copies' states, the hands on it, and its energy accounts."""

import copy
from dataclasses import dataclass, replace

import numpy as np

from sim.arrays import Floats, Ints, Vector, places, spread
from sim.core import keys
from sim.core.cloud import Cloud, Places
from sim.core.editing import carried
from sim.core.keys import MOST_SINGLE_COPIES
from sim.core.model import Model
from sim.core.skeleton import Grip
from sim.forcing.hand import Hand
from sim.forcing.mount import Mount
from sim.integrate.crowd.stride import CrowdStride
from sim.integrate.derivative import DAMPING_WORK, DRIVE_WORK, HAND_WORK, LEDGER
from sim.integrate.fixed_stride import FixedStride, Steps
from sim.integrate.step_control import TooFastError
from sim.integrate.stride import Stride, coasted, with_ledger
from sim.runtime.accounts import Accounts, Energies
from sim.runtime.crowd import Crowd, is_crowd
from sim.runtime.probes import LONGEST_STRIDE, Probes
from sim.runtime.surplus import ASTRAY, BLOWN_UP, surplus
from sim.runtime.work_ahead import WorkAhead
from sim.tick import TICK

_MOST_IN_HAND = 100_000
"""Tips that are drawn for a crowd that is held. More would only lie on top of each other."""


def shape_of(model: Model) -> tuple[object, ...]:
    """An edit that changes this lines the copies up afresh."""
    return model.equations.count, model.layout, model.copies, model.number("nudge")


def _build_of(model: Model) -> tuple[object, ...]:
    """A hand is made to suit this."""
    return shape_of(model), model.span, model.masses.gravitational.tobytes()


@dataclass
class _Standstill:
    """In place of a stride, for a pendulum that has been stopped or has blown up."""

    history: Floats

    def work(self) -> bool:
        return True


@dataclass
class Advance:
    """The work that takes one pendulum on by some ticks."""

    ticks: int
    own: Stride | FixedStride | _Standstill
    crowd: CrowdStride | None
    probes: Stride | FixedStride | None
    lost_probes: bool = False

    def work(self) -> bool:
        return self.own.work() and self._work_probes() and (not self.crowd or self.crowd.work())

    def _work_probes(self) -> bool:
        """A measurement that fails must not stop what it measures."""
        try:
            return not self.probes or self.probes.work()
        except TooFastError:
            self.probes, self.lost_probes = None, True
            return True


class Pendulum:
    """Its arrays are replaced and never written to, so snapshots can share them."""

    model: Model
    mount: Mount
    _accounts: Accounts
    """Since it was last placed."""
    _previous: Floats
    _rows: Floats
    """The copies that are integrated one by one: each one's state, then its ledger."""
    _steps: Steps
    """The same rows at the last whole step, if the model's method has a fixed one."""

    def __init__(self, model: Model, crowd_masses: int, tick: int) -> None:
        self._crowd_masses = crowd_masses
        self.tick = tick
        self.probes: Probes | None = None
        self.disturbed_at = tick
        """The last tick at which a hand, an edit or a restart touched it."""
        self.reshaped_at = 0
        self.stopped_by = ""
        """Why it stands still, if it has been stopped."""
        self.has_blown_up = False
        """Whether its method has run away. It then stands as it last was, until it is disturbed."""
        self.is_astray = False
        """Whether its method has given it far more energy than it should have. It may yet blow
        up, so a camera should not follow it."""
        self._braked: Model | None = None
        """Its model with the brake's damping added, while the brake is on."""
        self.braking = 0.0
        """The brake's damping, in 1/s."""
        self.hands: dict[int, Hand] = {}
        self.crowd: Crowd | None = None
        """The copies, if they are many and nobody holds them."""
        self._ahead: WorkAhead | None = None
        self._take_shape(model)
        self.place(model.start())

    @property
    def states(self) -> Floats:
        """Shaped (copy, state). Of a crowd, the first copy alone."""
        return self._rows[:, :-LEDGER]

    @property
    def hand_work(self) -> Floats:
        """Joules put into each of `states` by hands since it was last placed."""
        return self._rows[:, HAND_WORK]

    @property
    def damping_work(self) -> Floats:
        return self._rows[:, DAMPING_WORK]

    @property
    def drive_work(self) -> Floats:
        """Joules put in through the pivot, by its drive, its torque or a hand on it."""
        return self._rows[:, DRIVE_WORK] + self._energies().carry - self._accounts.opening.carry

    @property
    def opening_energy(self) -> Floats:
        """What each of `states` would have, as seen from the pivot, if no work had been done."""
        return self._accounts.opening.energy

    @property
    def edit_work(self) -> float:
        return self._accounts.edit_work

    @property
    def _moving_model(self) -> Model:
        """The one that is integrated."""
        return self._braked or self.model

    def shift(self, between: float = 1.0) -> Floats:
        """(x, y, vx, vy) of the pivot from its place, `between` the last tick and this one."""
        return self.mount.at(self.tick, (between - 1) * TICK)[:4]

    def motion(self, copy: int, between: float = 1.0) -> Floats:
        """Of one copy's points, in the room's frame."""
        return self.model.motion(
            self.interpolated(np.array([copy]), between)[0], self.shift(between)
        )

    def moment(self) -> tuple[Model, Floats]:
        """The first copy's state, and a model whose drive and torque go on from their phases."""
        cycles = {"drive.phase": self.mount.cycle} if self.model.has_drive else {}
        if self.mount.torque.amplitude:
            cycles["torque.phase"] = self.mount.torque.cycle
        phases = {key: cycle.phases(self.tick, 1).item() for key, cycle in cycles.items()}
        return self.model.changed(**phases) if phases else self.model, self.states[0]

    def _energies(self) -> Energies:
        return Energies.of(self.model, self.states, self.shift())

    def interpolated(self, copies: Ints, between: float = 1.0) -> Floats:
        """States for drawing, `between` the last tick and this one."""
        own = np.minimum(copies, len(self._rows) - 1)
        states = self.states[own]
        if between < 1:
            states -= (1 - between) * self.model.difference(states, self._previous[own])
        if is_crowd(self.model) and copies.any():
            if not self.crowd:
                return self.model.copies_of(states[0], copies)
            states[copies > 0] = self.crowd.interpolated(copies[copies > 0], between)
        return states

    def cloud(self, between: float) -> Cloud:
        """Where a crowd's tips are, for drawing."""
        if self.crowd:
            return Cloud(self.crowd.tips(between), self.crowd.members)
        # In the hand the members lie on a smooth arc, which a sample is enough to trace.
        most = min(self.most_members, _MOST_IN_HAND)
        members, sample = (spread(n, self.model.copies) for n in (most, 500))
        tips = self.model.equations.motion(self.interpolated(sample, between))[:, -1]
        axes = [np.interp(members, sample, axis) for axis in places(tips).T]
        return Cloud(Places.of(np.array(axes, np.float32)), members)

    def state_of(self, copy: int) -> Floats:
        state: Floats = self.interpolated(np.array([copy]))[0]
        return state

    def every_state(self, seconds: float) -> Floats:
        """Every member of the crowd, less than a tick from now."""
        assert self.crowd
        states = self.crowd.exact(seconds)[0].copy()
        states[:1] = (
            coasted(self._moving_model, self.states, np.array([seconds]), self.mount, self.tick)
            if seconds
            else self.states
        )
        return states

    @property
    def size(self) -> int:
        """The bytes that a snapshot keeps alive."""
        return 4000 + 3 * self._rows.nbytes + (2 * self.crowd.first.nbytes if self.crowd else 0)

    def snapshot(self) -> "Pendulum":
        twin = copy.copy(self)
        twin.hands, twin._ahead, twin._previous = dict(self.hands), None, self.states
        twin.crowd = self.crowd.stored() if self.crowd else None
        twin._forget_path()
        if self.probes:
            twin.probes = replace(self.probes, ghost_path=twin.path[:, 0])
        return twin

    def restored(self) -> "Pendulum":
        """One that can move on from this snapshot."""
        twin = self.snapshot()
        twin.crowd = self.crowd.restored() if self.crowd else None
        return twin

    def disturb(self, tick: int) -> None:
        """Whatever was being measured begins again."""
        self.disturbed_at, self.stopped_by, self.has_blown_up = tick, "", False
        self.is_astray &= self.model.has_fixed_step
        self._step_afresh()

    def _step_afresh(self) -> None:
        """A fixed step is counted from now, and so the probes must begin again too."""
        self._steps = Steps(self._rows, self.tick)
        self.probe(self.probes.distance if self.probes else None)

    def stop(self, reason: str) -> None:
        """Its speed is taken away, so that it can be dragged clear, and is booked as an edit."""
        before, rows = self._energies(), self._rows.copy()
        rows[:, :-LEDGER] = [self.model.equations.stilled(state) for state in self.states]
        self._rows, self.crowd = rows, None
        self._open(self._accounts.after_edit(before, self._energies(), 0.0))
        self._previous = self.states
        self.disturb(self.tick)
        self.stopped_by = reason

    def brake(self, damping: float) -> None:
        """The ledger books the brake's work with that of the model's own damping."""
        total = min(self.model.damping + damping, keys.DAMPING.high)
        self._braked = self.model.changed(damping=total) if damping else None
        self.braking = damping
        self._renew_crowd()
        self.disturb(self.tick)

    def _renew_crowd(self) -> None:
        """Let it go on from where it is, under other equations."""
        if crowd := self.crowd:
            states = crowd.exact()[0]
            self.crowd = Crowd.of(self._moving_model, self.mount, self.tick, crowd.members, states)

    def probe(self, distance: float | None) -> None:
        self.probes = Probes.beside(self.model, self.states[0], distance) if distance else None
        if self.probes and self.model.has_fixed_step:
            self.probes = self.probes.in_step_with(self.model, self._steps)

    def edit(self, model: Model, tick: int) -> None:
        """Whatever energy this adds is booked as the work of the edit."""
        old, before, accounts = self.model, self._energies(), self._accounts
        self._braked, self.braking = None, 0.0
        mount, self.mount = self.mount, self.mount.retuned(model, tick)
        keeps_hands = mount is self.mount and _build_of(model) == _build_of(old)
        if shape_of(model) == shape_of(old):
            self.model = model
            self._renew_crowd()
        else:
            row = np.append(carried(self.states[0], old, model), self._rows[0, -LEDGER:])
            before, accounts = before.of_copy(0), accounts.of_copy(0)
            self._take_shape(model)
            self.leader, self.reshaped_at = 0, tick
            self._line_up(row)
        rise = model.resting_energy - old.resting_energy
        self._open(accounts.after_edit(before, self._energies(), rise))
        self._previous = self.states
        self._forget_path()
        self.let_go(*(() if keeps_hands else self.hands))

    def _take_shape(self, model: Model) -> None:
        self.model, self.crowd = model, None
        self._exact_copies = np.arange(1 if is_crowd(model) else model.copies)
        self.limit(self._crowd_masses // model.equations.effort)

    def _forget_path(self) -> None:
        self.rows_path: Floats = np.empty((0, *self._rows.shape))
        """Each row after each tick of the last stride. While it is held, the leader's alone."""
        self.shift_path: Floats = np.empty((0, 4))
        """The pivot's `shift` at the same ticks."""

    @property
    def path(self) -> Floats:
        """The states in `rows_path`, shaped (tick, copy, state)."""
        return self.rows_path[..., :-LEDGER]

    def place(self, state: Floats) -> None:
        """Jump to `state`, let go, and open fresh accounts."""
        self.mount, self.hands = Mount.of(self.model, self.tick), {}
        self._braked, self.braking = None, 0.0
        self._jump_to(state)
        self.let_go()

    def _jump_to(self, state: Floats) -> None:
        self.leader = 0
        """The copy that hands hold, and the others follow."""
        self._line_up(with_ledger(state[None])[0])
        self._open(Accounts(self._energies()))
        self._placed_energy = float(self._accounts.opening.energy.max()) - self.model.pivot_energy
        self._steps, self.is_astray = Steps(self._rows, self.tick), False
        self._previous = self.states
        self._forget_path()

    def _open(self, accounts: Accounts) -> None:
        self._accounts = accounts
        self._largest_energy = np.abs(accounts.opening.energy - self.model.pivot_energy)

    def gather(self, copy: int) -> None:
        """Let `copy` lead, with the others beside it at their nudges. In a crowd, whose members
        cannot be told apart, the first copy takes its place."""
        if copy >= len(self._rows):
            self._jump_to(self.state_of(copy))
        elif len(self._rows) > 1:
            self.leader = copy
            self._lead_with(self._rows[copy])
            self._previous = self.states
        self.crowd = None

    def grab(self, number: int, grip: Grip, agility: float) -> None:
        state = self.states[self.leader]
        self.hands[number] = Hand.closing_on(
            self.model, state, self.shift(), grip, self.tick, agility
        )

    def push(self, number: int, grip: Grip, force: Vector) -> None:
        self.hands[number] = Hand.pushing(self.model, grip, force, self.tick)

    def carry(self, target: Vector, ticks: int) -> None:
        self.mount = self.mount.carried(np.array(target[:2]) - self.model.pivot, self.tick, ticks)
        if self.model.has_fixed_step:  # a glide says nothing of the time before it began
            self._step_afresh()

    def move(self, number: int, target: Vector, ticks: int, eye: Vector | None = None) -> None:
        hand = self.hands[number]
        if hand.grip.is_pivot:
            self.mount = self.mount.following(self.model, target, self.tick, ticks, hand.agility)
        else:
            self.hands[number] = hand.gliding(self.model, target, self.tick, ticks, eye)

    def let_go(self, *hands: int) -> None:
        if any(self.hands[number].grip.is_pivot for number in hands):
            self.mount = self.mount.released(self.tick)
        self.hands = {number: hand for number, hand in self.hands.items() if number not in hands}
        if is_crowd(self.model) and not self.hands and not self.crowd:
            self.crowd = Crowd.setting_off(
                self._moving_model, self.mount, self.tick, self.states[0], self.most_members
            )

    def limit(self, members: int) -> None:
        self.most_members = min(max(members, MOST_SINGLE_COPIES), self.model.copies)
        if self.crowd and len(self.crowd.members) > self.most_members:
            self.crowd = self.crowd.thinned(self.most_members)

    def energy_error(self, with_crowd: bool = True) -> Floats:
        """|E − E₀ − work| of each copy, over the energy scale or the largest energy seen here.

        A crowd's accounts run from when it last set off.
        """
        model = self.model
        now, least = self._energies(), max(model.energy_scale, 1e-300)
        self._largest_energy = np.maximum(
            self._largest_energy, abs(now.energy - model.pivot_energy)
        )
        imbalance = self._accounts.imbalance(now, self._rows[:, -LEDGER:])
        errors: Floats = imbalance / np.maximum(self._largest_energy, least)
        if not (self.crowd and with_crowd):
            return errors
        least = max(least, float(self._largest_energy[0]))
        return np.concatenate([errors, self.crowd.energy_errors(least)[1:]])

    @property
    def energy_imbalance(self) -> float:
        """|E − E₀ − work| of the leading copy, in joules."""
        imbalance = self._accounts.imbalance(self._energies(), self._rows[:, -LEDGER:])
        return float(imbalance[self.leader])

    def get_ahead(self) -> None:
        """Let idle cores work on a crowd's next beats."""
        self._ahead = self._work_ahead() or (WorkAhead(self.crowd) if self.crowd else None)
        if self.crowd and self._ahead:
            self._ahead.hand_out(self.crowd)

    def keep_pace(self, spent_share: float) -> bool:
        ahead = self._work_ahead()
        return bool(self.crowd and ahead and ahead.keep_pace(self.crowd, spent_share))

    @property
    def ticks_ready(self) -> float:
        """Of a crowd's motion that has been worked out but not yet played."""
        crowd, ahead = self.crowd, self._work_ahead()
        return crowd.lead + crowd.beat * (ahead.beats_done if ahead else 0) if crowd else 0

    def longest_stride(self, ticks: int) -> int:
        """`ticks`, or fewer if the probes or the work that is being done ahead need it."""
        ticks = min(ticks, LONGEST_STRIDE) if self.probes else ticks
        return (
            min(ticks, self.crowd.lead + self.crowd.beat)
            if self.crowd and self._work_ahead()
            else ticks
        )

    def _work_ahead(self) -> WorkAhead | None:
        return self._ahead if self._ahead and self._ahead.suits(self.crowd) else None

    def begin(self, first_tick: int, ticks: int) -> Advance:
        if self.stopped_by or self.has_blown_up:
            return Advance(ticks, _Standstill(np.tile(self._rows, (ticks, 1, 1))), None, None)
        crowd = None
        if self.crowd:
            ahead = self._work_ahead()
            crowd = ahead.take() if ahead and ticks > self.crowd.lead else self.crowd.begin(ticks)
        rows = self._rows[self.leader, None] if self.hands else self._rows
        model = self._moving_model
        # A hand is so stiff a spring that it would make any explicit method blow up.
        own = (
            FixedStride(model, self._steps, self._steps.seconds_to(first_tick, ticks), self.mount)
            if model.has_fixed_step and not self.hands
            else Stride(model, rows, ticks, first_tick, list(self.hands.values()), mount=self.mount)
        )
        probes = (
            self.probes.begin(model, self.mount, first_tick, ticks)
            if self.probes and not self.probes.is_lost and not self.hands
            else None
        )
        return Advance(ticks, own, crowd, probes)

    def accept(self, advance: Advance) -> None:
        """Move on to the end of finished work."""
        if isinstance(advance.own, FixedStride):
            self._accept_steps(advance.own, advance)
        history = advance.own.history
        self.rows_path = history
        self.shift_path = self.mount.path(self.tick + 1, advance.ticks)
        self.tick += advance.ticks
        if self.probes and advance.probes:
            self.probes = self.probes.moved_on(
                self.model, advance.probes, self.path[:, 0], self._steps
            )
        elif self.probes and advance.lost_probes:
            self.probes = self.probes.lost()
        self._previous = self.path[-2] if len(self.path) > 1 else self.states
        if len(history[-1]) == len(self._rows):
            self._rows = history[-1].copy()
        else:
            self._previous = (
                self._followers(self.path[-2, 0]) if len(self.path) > 1 else self.states
            )
            self._lead_with(history[-1, 0])
        if self.crowd:
            self.crowd = self.crowd.moved_on(advance.ticks, advance.crowd)

    def _accept_steps(self, stride: FixedStride, advance: Advance) -> None:
        """From the tick at which it blows up, it stands as it was a tick before."""
        given = (self._placed_energy, float(self._accounts.opening.energy.max()))
        history, surpluses = stride.history, surplus(self.model, stride.history, *given)
        self._steps = stride.reached
        self.has_blown_up = bool(surpluses.max() > BLOWN_UP)
        self.is_astray = self.has_blown_up or bool(surpluses[-1] > ASTRAY)
        if self.has_blown_up:
            first = int((surpluses > BLOWN_UP).argmax())
            history[first:] = history[first - 1] if first else self._rows
            self._steps = Steps(history[-1].copy(), self.tick)
        if advance.probes and (
            self.has_blown_up
            or surplus(self.model, advance.probes.history, *given).max() > BLOWN_UP
        ):
            advance.probes, advance.lost_probes = None, True

    def _followers(self, state: Floats) -> Floats:
        return self.model.copies_of(state, self._exact_copies - self.leader)

    def _lead_with(self, row: Floats) -> None:
        """Every copy takes over the leader's accounts, corrected for its nudge."""
        self._line_up(row)
        now = self._energies()
        self._accounts = self._accounts.of_copy(self.leader).after_jump(
            now.of_copy(self.leader), now
        )

    def _line_up(self, row: Floats) -> None:
        rows = with_ledger(self._followers(row[:-LEDGER]))
        rows[:, -LEDGER:] = row[-LEDGER:]
        self._rows, self.crowd = rows, None
