"""The kinds of challenge, their keys, and the step from a [[challenge]] table to a level."""

import itertools
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace

import numpy as np

from scenes.format.challenge_values import LONGEST_HAND, Box, Boxes, HandRows, Marks
from scenes.format.vocabulary import WORDS, quoted
from scenes.scene import Challenge, Entry, Translations
from sim.core.model import Model
from sim.core.parameter import (
    Fault,
    Parameter,
    Shape,
    named,
    not_allowed,
    not_named,
    read_all,
    unknown_keys,
)

MOST_LEVELS = 30
_LONGEST = LONGEST_HAND // 2
"""Seconds that a level may last. Its round also has the time before a throw."""
_MOST_MASSES = 30


def _places(key: str, meaning: str) -> Parameter:
    return Parameter(key, meaning, "m", -1e4, 1e4, (), Shape.POINTS)


def _marks(meaning: str, unit: str, high: float, default: tuple[float, ...]) -> Marks:
    return Marks("marks", f"For one, two and three stars: {meaning}", unit, 1e-3, high, default)


def _times(meaning: str, *default: float) -> Marks:
    return _marks(meaning, "s", _LONGEST, default)


def _size(meaning: str, default: float) -> Parameter:
    return Parameter("size", meaning, "m", 1e-4, 1e3, default)


def _seconds(meaning: str, default: float) -> Parameter:
    return Parameter("seconds", meaning, "s", 1, _LONGEST, default)


def _steering(travel: tuple[float, ...], speed: float) -> tuple[Parameter, ...]:
    return (
        Box(
            "travel", "The box in which the pivot can move, from its place", "m", -1e3, 1e3, travel
        ),
        Parameter("speed", "The pivot's top speed", "m/s", 1e-3, 1e3, speed),
    )


HAND = HandRows("hand", "The finger's path in the demonstration", "", -1e4, 1e4, ())
FRAME = Box("frame", "What the camera shows; by default, all of the level", "m", -1e4, 1e4, ())
_SPIKES = _places("spikes", "Places that the tip must not touch")
_WALLS = Boxes("walls", "Boxes that the tip must not touch", "m", -1e4, 1e4, ())
_GUIDE = Parameter(
    "guide", "Whether a mark shows where the pivot should be", "", 0, 1, False, Shape.SWITCH
)


def _is_hinged(model: Model, most: int) -> bool:
    is_plain = model.name in ("chain", "rod", "compound") and not model.is_driven
    return is_plain and model.links <= most and model.gravity > 0


_ONE_LINK = 'model = "chain", "rod" or "compound", with one link, gravity, and no drive or torque'
_THREE_LINKS = _ONE_LINK.replace("one link", "up to three links")


def _can_travel(level: Challenge) -> Iterator[Fault]:
    low, high = level.places("travel")
    if (low > 0).any() or (high < 0).any():
        yield Fault("travel", "leaves out the pivot's place; make it hold [0, 0]")
    elif (low == high).all():
        yield Fault("travel", "leaves no room to move; give two opposite corners")


def _has_rail(level: Challenge) -> Iterator[Fault]:
    low, high = level.places("travel")
    if low[1] or high[1]:
        yield Fault("travel", "a cart's rail is level; use 0 for y, as in [[-8, 0], [8, 0]]")


def _reaches_pad(level: Challenge) -> Iterator[Fault]:
    model, (low, high) = level.entry.model, level.places("travel")
    needed = level.places("pad")[0] - model.pivot + (0, model.span)
    if np.abs(needed - needed.clip(low, high)).max() > 0.3 * level.number("size"):
        fix = "make travel hold [{:.3g}, {:.3g}]".format(*needed)
        yield Fault("pad", f"cannot be reached; move it, or {fix}")


def _lasts_for_marks(level: Challenge) -> Iterator[Fault]:
    if level.number("seconds") < level.marks[2]:
        yield Fault("marks", f"out of reach; also give seconds = {level.marks[2]:g} or more")


def _starts_upright(level: Challenge) -> Iterator[Fault]:
    model = level.entry.model
    if np.cos(np.radians(model.per_link("angle"))).max() > -0.99:
        yield Fault("kind", "the autopilot needs a pendulum that starts upright; use angle = 180")


def _shows_plate(level: Challenge) -> Iterator[Fault]:
    radius = max(level.entry.model.skeleton.reach, level.marks[2])
    if (frame := level.box("frame")) and min(frame.width, frame.height) < radius:
        yield Fault("frame", f"hides the rings; make it at least {radius:g} m across, or remove it")


@dataclass(frozen=True)
class Kind:
    task: str
    parameters: tuple[Parameter, ...]
    is_race: bool = False
    """If so, the score is a time to keep short, and the first mark is the time limit."""
    required: tuple[str, ...] = ()
    suits: Callable[[Model], bool] = lambda model: True
    needs: str = ""
    """The pendulum that it suits."""
    checks: tuple[Callable[[Challenge], Iterator[Fault]], ...] = ()


KINDS = {
    "stars": Kind(
        "With one throw, the tip must touch every star.",
        (
            _times("the time from letting go to the last star", 6, 3, 2),
            _places("stars", "Places that the tip must touch"),
            *(_SPIKES, _WALLS, _size("The radius of a star or a spike", 0.09)),
            Parameter("aim", "How much of the coming path is shown before a throw", "s", 0, 5, 0.5),
        ),
        is_race=True,
        required=("stars",),
    ),
    "pump": Kind(
        "Move only the pivot, and get the weight over the top.",
        (_times("the time taken", 30, 18, 12), *_steering((-0.15, -0.2, 0.15, 0.2), 2), _GUIDE),
        is_race=True,
        suits=lambda model: _is_hinged(model, 1),
        needs=_ONE_LINK,
        checks=(_can_travel,),
    ),
    "crane": Kind(
        "Carry the tip past the obstacles, and bring it to rest on the pad.",
        (
            _times("the time taken", 25, 12, 7),
            Parameter("pad", "Where the load must rest", "m", -1e4, 1e4, (0, 0), Shape.POINT),
            *(_SPIKES, _WALLS, _size("The radius of the load, and of a spike", 0.25)),
            *_steering((0, 0, 4, 1.5), 3),
        ),
        is_race=True,
        required=("pad",),
        suits=lambda model: _is_hinged(model, 3),
        needs=_THREE_LINKS,
        checks=(_can_travel, _reaches_pad),
    ),
    "balance": Kind(
        "Move the cart, and keep the pole up while pieces of it drop off.",
        (
            _times("how long it stays up", 4, 8, 12),
            _seconds("The time allowed for swinging it up, and the most that can be scored", 25),
            Parameter(
                "shrink", "The share of the pole that drops off each second", "", 0, 0.2, 0.05
            ),
            *(*_steering((-8, 0, 8, 0), 30), _GUIDE),
        ),
        suits=lambda model: _is_hinged(model, 1),
        needs=_ONE_LINK,
        checks=(_can_travel, _has_rail, _lasts_for_marks),
    ),
    "topple": Kind(
        "An autopilot balances the pendulum. Knock it over with a weak finger.",
        (
            _times("the time taken", 25, 10, 5),
            Parameter("push", "The finger's force, over the pendulum's weight", "", 1e-3, 10, 0.05),
            *_steering((-8, 0, 8, 0), 30),
        ),
        is_race=True,
        suits=lambda model: _is_hinged(model, 3),
        needs=_THREE_LINKS,
        checks=(_can_travel, _has_rail, _starts_upright),
    ),
    "which-magnet": Kind(
        "Choose a magnet, let go outside the first ring, and see whether it was the right one.",
        (_marks("how far from the centre it was let go", "m", 1e4, (0.3, 0.4, 0.5)),),
        suits=lambda model: model.name == "magnetic" and model.dissipates and not model.has_drive,
        needs='model = "magnetic", with some damping and no drive',
        checks=(_shows_plate,),
    ),
    "copy-me": Kind(
        "Throw twice from above the line. The first throw plays again beside the second.",
        (
            _times("how long the two stay together", 2, 4, 7),
            _seconds("The most that can be scored", 15),
            Parameter("height", "The line's height above the pivot", "m", -1e4, 1e4, 0),
            _size("How far apart the tips may be, and still count as together", 0.3),
        ),
        checks=(_lasts_for_marks,),
    ),
    "paint": Kind(
        "The tip draws its path on a sheet, which is the `frame`.",
        (
            _marks("the share of the sheet that is painted", "%", 100, (25, 40, 55)),
            _seconds("How long the paint lasts", 22),
        ),
    ),
}
COMMON_KEYS = {
    "kind": ("What the player must do; required", f"one of {quoted(KINDS)}"),
    "caption": ("What this level teaches. It replaces the scene's caption", WORDS),
    "set": (
        "Keys that replace those of the first [[pendulum]] in this level, and `gravity`",
        "a table, such as { length = 2, damping = 0.1 }",
    ),
}


def challenge_of(
    table: Mapping[str, object],
    caption: Translations,
    entry_with: Callable[[Mapping[str, object], list[Fault]], Entry | None],
    faults: list[Fault],
) -> Challenge | None:
    """`entry_with` reads the scene's first pendulum with some keys replaced."""
    if (name := named(table.get("kind"))) not in KINDS:
        allowed = COMMON_KEYS["kind"][1]
        faults.append(
            not_named("kind", table["kind"], KINDS, allowed)
            if "kind" in table
            else Fault("kind", f"missing; use {allowed}")
        )
        return None
    kind = KINDS[name]
    parameters = {each.key: each for each in (*kind.parameters, FRAME, HAND)}
    faults += unknown_keys(table, (*COMMON_KEYS, *parameters))
    faults += [
        Fault(key, f"missing; use {parameters[key].allowed}")
        for key in kind.required
        if key not in table
    ]
    values = read_all(parameters.values(), table, faults)
    if not isinstance(changes := table.get("set", {}), dict):
        faults.append(not_allowed("set", changes, COMMON_KEYS["set"][1]))
        return None
    found: list[Fault] = []
    entry = entry_with(changes, found)
    faults += [replace(fault, key=f"set.{fault.key}") for fault in found]
    if not entry:
        return None
    challenge = Challenge(name, caption, entry, values, table)
    faults += _conflicts(challenge, kind)
    return challenge


def _conflicts(level: Challenge, kind: Kind) -> Iterator[Fault]:
    """Faults in values that are each allowed alone."""
    model, equations = level.entry.model, level.entry.model.equations
    if any((a < b) if kind.is_race else (a > b) for a, b in itertools.pairwise(level.marks)):
        order = "longest" if kind.is_race else "lowest"
        yield Fault("marks", f"out of order; put the mark for one star, the {order}, first")
    if (frame := level.box("frame")) and not min(frame.width, frame.height) > 1e-4:
        yield Fault("frame", "has no area; give two opposite corners")
    if equations.dimensions != 2 or model.copies > 1 or equations.count > _MOST_MASSES:
        fix = f"two dimensions, one copy and at most {_MOST_MASSES} masses"
        yield Fault("kind", f"a challenge needs a pendulum with {fix}")
    elif not kind.suits(model):
        yield Fault("kind", f'"{level.kind}" needs a pendulum with {kind.needs}')
    else:
        for check in kind.checks:
            yield from check(level)
