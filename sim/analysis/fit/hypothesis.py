"""What is fitted: a mechanism with some unknown constants, and how a sensor reads it."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from sim.analysis.fit.signal import Signal
from sim.arrays import Floats, Ints
from sim.formula.graph import Node, evaluated
from sim.integrate.timed import states_at
from sim.models.custom.model import Custom


@dataclass(frozen=True, eq=False)
class Motion:
    """Some states of a mechanism whose constants have the values `given`."""

    model: Custom
    given: Mapping[Node, Any]
    states: Floats

    def place(self, coordinate: int = 0) -> Floats:
        return self.states[:, coordinate]

    def rate(self, coordinate: int = 0) -> Floats:
        return self.states[:, self.states.shape[1] // 2 + coordinate]

    def acceleration(self, coordinate: int = 0) -> Floats:
        node = self.model.mechanism.dynamics.accelerations[coordinate]
        return np.asarray(
            evaluated([node], {**self.model.symbols(self.states), **self.given})[node]
        )

    def one(self) -> Floats:
        return np.ones(len(self.states))


class Term(NamedTuple):
    """A channel reads the sum of its terms, each a coefficient times a feature of the motion."""

    feature: Callable[[Motion], Floats]
    expected: float
    prior_sd: float = 0.0
    """How far the coefficient may be from what is expected: 0 if known, infinite if unknown."""
    channel: int = 0


def offset(expected: float, channel: int = 0, prior_sd: float = math.inf) -> Term:
    return Term(Motion.one, expected, prior_sd, channel)


class Unknown(NamedTuple):
    size: float
    """A large change in it."""
    unit: str | None
    """None if the signal's unknown scale is in it, so that its value means nothing."""
    friction: str = ""
    """The kind of friction that it is the strength of, if any."""


@dataclass(frozen=True, eq=False)
class Track:
    """States at some times."""

    times: Floats
    states: Floats


@dataclass(frozen=True, eq=False)
class Hypothesis:
    """Its *values* are those of the unknown constants, and then each term's coefficient."""

    name: str
    reading: str
    """What the signal is taken to be, such as "angle" or "rate"."""
    model: Custom
    """With a first guess at each unknown."""
    unknowns: Mapping[str, Unknown]
    terms: tuple[Term, ...]
    guess: Callable[[Signal], Floats]
    """Roughly the state at each time of a signal."""
    period: float
    """Roughly that of its slowest swing."""
    shown: Mapping[int, int] = field(default_factory=dict)
    """For each channel that is an offset and then a multiple of a coordinate, that coordinate."""

    @property
    def may_be_chaotic(self) -> bool:
        return len(self.model.start()) > 2

    @cached_property
    def first_values(self) -> Floats:
        constants = [self.model.number(f"constants.{name}") for name in self.unknowns]
        return np.array([*constants, *(term.expected for term in self.terms)])

    @cached_property
    def prior_sds(self) -> Floats:
        return np.array([*[math.inf] * len(self.unknowns), *(term.prior_sd for term in self.terms)])

    @cached_property
    def frictions(self) -> tuple[str, ...]:
        """For each value, its kind of friction or ""."""
        return (*(each.friction for each in self.unknowns.values()), *[""] * len(self.terms))

    def spreads(self, signal: Signal) -> Floats:
        """The size of each channel's motion. An angle that spins on counts as one radian."""
        spreads: Floats = signal.values.std(axis=0).clip(1e-150)
        for channel, coordinate in self.shown.items():
            if self.model.is_angle[coordinate]:
                spreads[channel] = min(spreads[channel], self.terms[2 * channel + 1].expected)
        return spreads

    def with_values(self, values: Floats) -> Custom:
        pairs = zip(self.unknowns, values.tolist(), strict=False)
        return self.model.changed(**{f"constants.{name}": value for name, value in pairs})

    def run(self, values: Floats, starts: Floats, lapses: Floats, bounds: Ints) -> Motion:
        """As `states_at`."""
        mechanism = self.model.mechanism
        nodes = (mechanism.numbers[f"constants.{name}"] for name in self.unknowns)
        given = dict(zip(nodes, values, strict=False))
        known = evaluated(mechanism.fixed, self.model.symbols() | given)
        constants = np.array([known[node] for node in mechanism.fixed])
        return Motion(self.model, given, states_at(self.model, constants, starts, lapses, bounds))

    def features(self, motion: Motion) -> Floats:
        """Shaped (time, channel, term)."""
        channels = 1 + max(term.channel for term in self.terms)
        found = np.zeros((len(motion.states), channels, len(self.terms)))
        for index, term in enumerate(self.terms):
            found[:, term.channel, index] = term.feature(motion)
        return found

    def readings(self, values: Floats, motion: Motion) -> Floats:
        """Shaped (time, channel)."""
        found = np.zeros((len(motion.states), 1 + max(term.channel for term in self.terms)))
        for term, coefficient in zip(self.terms, values[len(self.unknowns) :], strict=True):
            found[:, term.channel] += coefficient * term.feature(motion)
        return found

    def states_of(self, values: Floats, track: Track, times: Floats) -> Floats:
        """Each goes on from the track's last state before it, or is the track's first."""
        before = (np.searchsorted(track.times, times, "right") - 1).clip(0)
        lapses, bounds = times - track.times[before], np.arange(len(times) + 1)
        states = self.run(values, track.states[before], lapses, bounds).states
        states = np.where(np.isfinite(states), states, track.states[before])
        if self.model.equations.has_clock:
            states[:, states.shape[1] // 2 - 1] = times
        return states
