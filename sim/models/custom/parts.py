"""The skeleton that a custom model's drawing keys describe, or a guess at one if it has none."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from sim.arrays import Floats, Ints, as_xyz
from sim.core import skeleton
from sim.core.parameter import Fault, FaultsError, suggestion
from sim.core.skeleton import Part, Skeleton
from sim.models.custom import keys

LARGEST = 1e6
"""Metres, for a radius or a length."""
_CART, _PULLEY = 0.2, 0.055
"""Their usual radii, in lengths of the mechanism."""
_LINKS = ("rods", "bars", "strings", "springs")

Flags: TypeAlias = NDArray[np.bool_]
Constant: TypeAlias = Callable[[str, object], float]
"""From a key and its formula to a number."""


@dataclass(frozen=True, eq=False)
class Points:
    """What is known of each joint. The first is the pivot."""

    turned: Floats
    """Shaped (pose, joint, axis): at the start, and then with the angles turned at random."""
    nudged: Floats
    """At the start, and then with every coordinate and the time changed a little."""
    masses: Floats
    is_free: Flags
    """Whether a coordinate moves it."""
    is_still: Flags
    """Whether the time does not move it either."""

    @classmethod
    def of(
        cls,
        turned: Floats,
        nudged: Floats,
        masses: Floats,
        is_free: Sequence[bool],
        is_driven: Sequence[bool],
    ) -> "Points":
        """From the same without the pivot. Poses that the formulas do not allow are left out."""
        turned, nudged = (
            np.insert(poses[(np.abs(poses) < 1e30).all(axis=(1, 2))], 0, 0.0, axis=1)
            for poses in (turned, np.concatenate([turned[:1], nudged]))
        )
        free, driven = np.array([False, *is_free]), np.array([False, *is_driven])
        return cls(turned, nudged, np.append(0, masses), free, ~free & ~driven)

    @property
    def start(self) -> Floats:
        start: Floats = self.turned[0]
        return start

    @property
    def is_level(self) -> Flags:
        """Whether only its x changes."""
        level: Flags = np.logical_and.reduce(self.is_steady(self.nudged[..., 1:]), axis=-1)
        return level

    def is_steady(self, values: Floats) -> Flags:
        """Whether lengths stay the same from pose to pose, apart from rounding."""
        steady: Flags = np.ptp(values, axis=0) <= 1e-11 * np.abs(self.nudged).max()
        return steady


@dataclass(frozen=True)
class _Named:
    """One entry of a drawing key."""

    joints: tuple[int, ...]
    length: float | None = None


def skeleton_of(given: Mapping[str, Any], points: Points, constant: Constant) -> Skeleton:
    """Raises FaultsError."""
    faults: list[Fault] = []
    radii = _radii(given.get("point", ()), len(points.masses), constant, faults)
    named = _read(given, constant, faults)
    if faults:
        raise FaultsError(faults)
    if not any(each.key in given for each in (*keys.PARTS, keys.CURVE)):
        named |= _guessed(points, joins_all=not given.get("point"))
    if "carts" not in given and "curve" not in given:
        others = [j for key in ("plates", "pulleys") for each in named[key] for j in each.joints]
        named["carts"] = _guessed_carts(points, [*others, *np.flatnonzero(~np.isnan(radii))])

    carts, pulleys = (_joints(named[key], 1)[:, 0] for key in ("carts", "pulleys"))
    if both := set(carts) & set(pulleys):
        raise FaultsError([Fault("pulleys", f"point {both.pop()} is a cart; name another point")])
    # A cart may start anywhere along its rail, and is no larger for that.
    origin = points.turned[:, carts[0] if len(carts) else 0, None]
    reach = float(np.linalg.norm(points.turned[:, 1:] - origin, axis=-1).max())
    reach = reach if reach > 1e-9 else 1.0

    links = {key: _upper_first(_joints(named[key], 2), points) for key in _LINKS}
    plates = [plate for plate in named["plates"] if len(plate.joints) > 2]
    discs = _joints([plate for plate in named["plates"] if len(plate.joints) == 2], 2)
    spokes = [_Named((plate.joints[0], other)) for plate in plates for other in plate.joints[1:]]
    pairs = _upper_first(np.concatenate([*links.values(), discs, _joints(spokes, 2)]), points)
    upper, lower = pairs.T
    brackets = np.unique(upper[points.is_still[upper] & ~points.is_still[lower] | (upper == 0)])
    brackets = brackets[radii[brackets] != 0]
    parents = np.zeros(len(radii), np.int64)
    parents[lower[::-1]] = upper[::-1]
    is_loose = np.isnan(radii) & ~np.isin(np.arange(len(radii)), [*pairs.ravel(), *carts, *pulleys])
    bodies, centres = _bodies(links["bars"], is_loose, points)
    parents[centres], parents[bodies.joints[:, 1]] = bodies.joints[:, 0], centres
    radii[centres] = 0

    has_bob = np.ones(len(radii), np.bool_)
    has_bob[[0, *carts, *pulleys]] = False
    masses = points.masses if points.masses.any() else points.is_free.astype(np.float64)
    masses = masses * has_bob * np.isnan(radii)
    pins = np.setdiff1d(np.flatnonzero(has_bob & np.isnan(radii) & (masses == 0)), brackets)
    pins = np.union1d(pins, np.intersect1d(carts, pairs))

    def sizes(joints: Ints, usual: float) -> Floats:
        return np.where(radii[joints] > 0, radii[joints], usual * reach)

    rigid = np.concatenate([links["rods"], links["bars"]])
    rods, bars = (links[key][~points.is_still[links[key][:, 1]]] for key in ("rods", "bars"))
    starting = np.linalg.norm(np.diff(points.start[links["springs"]], axis=1)[:, 0], axis=-1)
    rest = _lengths(named["springs"], starting.clip(0.05 * reach))
    offsets, wheels = _threaded(links["strings"], pulleys, sizes(pulleys, _PULLEY), points.start)
    parts: tuple[Part, ...] = (
        skeleton.Brackets(brackets),
        skeleton.Frame(rigid[points.is_still[rigid[:, 1]]]),
        skeleton.Carts(carts, sizes(carts, _CART), _rails(carts, points)),
        skeleton.Plates(_joints(plates, max((len(each.joints) for each in plates), default=3))),
        skeleton.Discs(discs, _axes(discs, points)),
        skeleton.Bars(bars[~(bars[:, None] == bodies.joints).all(axis=-1).any(axis=-1)]),
        bodies,
        skeleton.Springs(links["springs"], rest),
        skeleton.Cords(links["strings"], _lengths(named["strings"], 0 * offsets[:, 0]), offsets),
        wheels,
        skeleton.Rods(rods),
        skeleton.Pins(pins),
    )
    return Skeleton(
        masses[1:],
        reach,
        tuple(part for part in parts if len(part.joints)),
        hung_from=parents[1:],
        radii=np.where(has_bob, radii, np.nan)[1:],
        fixed=tuple(np.flatnonzero(~points.is_free)[1:].tolist()),
        hidden=tuple(np.flatnonzero(has_bob & (radii == 0)).tolist()),
    )


def _bodies(bars: Ints, is_loose: Flags, points: Points) -> tuple[skeleton.Bodies, Ints]:
    """The bars that have a loose mass on their line, which is their centre of mass; and those."""
    poses, found = np.concatenate([points.turned, points.nudged]), {}
    candidates = np.flatnonzero(is_loose & points.is_free & (points.masses > 0))
    for upper, lower in bars.tolist() if len(candidates) else ():
        ways, offsets = (poses[:, each] - poses[:, upper, None] for each in ([lower], candidates))
        if length := math.hypot(*ways[0, 0]):
            shares = offsets[0] @ ways[0, 0] / length**2
            is_on = points.is_steady(offsets - shares[:, None] * ways).all(axis=-1)
            is_on &= np.abs(offsets[0] - shares[:, None] * ways[0]).max(axis=-1) < 1e-9 * length
            for centre, share in zip(candidates[is_on][:1], shares[is_on], strict=False):
                found[centre] = (upper, lower, share, points.masses[centre] / length)
    rows = np.array(list(found.values())).reshape(-1, 4)
    bodies = skeleton.Bodies(rows[:, :2].astype(np.int64), rows[:, 2], rows[:, 3])
    return bodies, np.array(list(found), np.int64)


def _radii(
    tables: Sequence[Mapping[str, Any]], joints: int, constant: Constant, faults: list[Fault]
) -> Floats:
    """NaN where none is given."""
    radii = np.full(joints, np.nan)
    for number, point in enumerate(tables, 1):
        if "radius" in point:
            radii[number] = _size(f"point {number}, radius", point["radius"], 0, constant, faults)
    return radii


def _size(
    key: str, formula: object, least: float, constant: Constant, faults: list[Fault]
) -> float:
    try:
        size = constant(key, formula)
    except FaultsError as error:
        faults += error.faults
        return 1.0
    if not least <= size <= LARGEST:
        fix = f"use from {least:g} to {LARGEST:,.0f} m"
        faults.append(Fault(key, f"{'its length' if least else 'it'} comes to {size:g}; {fix}"))
    return size


def _read(
    given: Mapping[str, Any], constant: Constant, faults: list[Fault]
) -> dict[str, list[_Named]]:
    joints = {"pivot": 0}
    for number, point in enumerate(given.get("point", ()), 1):
        if (name := point.get("name")) in joints:
            meaning = "the origin" if name == "pivot" else f"point {joints[name]}"
            faults.append(Fault(f"point {number}, name", f'"{name}" is {meaning}; choose another'))
        elif name:
            joints[name] = number

    known = ", ".join(f'"{name}"' for name in list(joints)[:30])
    named: dict[str, list[_Named]] = {each.key: [] for each in keys.PARTS}
    for key, parts in named.items():
        unknown: dict[str, None] = {}
        for entry in given.get(key, ()):
            names, length = [entry] if isinstance(entry, str) else list(entry), None
            if key in _LINKS and len(names) == 3:
                names, length = names[:2], _size(key, names[2], 1e-9, constant, faults)
            unknown |= dict.fromkeys(name for name in names if name not in joints)
            if twice := [name for name in names if names.count(name) > 1]:
                faults.append(Fault(key, f'"{twice[0][:40]}" is joined to itself; name another'))
            if key == "carts" and entry == "pivot":
                fix = 'name a point that moves, such as one with at = ["x", 0]'
                faults.append(Fault(key, f'"pivot" is the origin, which stays still; {fix}'))
            parts.append(_Named(tuple(joints.get(name, 0) for name in names), length))
        for name in unknown:
            fix = f"{suggestion(name, joints)}give a point that name, or use one of {known}"
            faults.append(Fault(key, f'no point is named "{name[:40]}"; {fix}'))
    return named


def _guessed(points: Points, joins_all: bool) -> dict[str, list[_Named]]:
    """A point that keeps its distance from another is on a rod. One that keeps it as long as only
    the angles change is on a string."""
    named: dict[str, list[_Named]] = {"rods": [], "strings": []}
    numbers = np.arange(len(points.masses))
    for joint in np.flatnonzero(~points.is_still).tolist():
        nudged, turned = (each[:, joint, None] - each for each in (points.nudged, points.turned))
        is_above = (numbers < joint) | points.is_still
        is_rigid = is_above & points.is_steady(np.linalg.norm(nudged, axis=-1))
        is_swung = is_above & points.is_steady(np.linalg.norm(turned, axis=-1))
        is_swung &= ~points.is_steady(turned).all(axis=-1)
        if is_rigid.any():
            named["rods"].append(_Named((numbers[is_rigid][-1], joint)))
        elif is_swung.any() or (joins_all and not points.is_level[joint]):
            upper = numbers[is_swung][-1] if is_swung.any() else joint - 1
            named["strings"].append(_Named((upper, joint)))
    return named


def _guessed_carts(points: Points, others: Sequence[int]) -> list[_Named]:
    """The weights that only move left and right."""
    is_weight = points.masses > 0 if points.masses.any() else points.is_free
    carts = np.setdiff1d(np.flatnonzero(points.is_level & points.is_free & is_weight), others)
    return [_Named((joint,)) for joint in carts[: keys.MOST_PARTS].tolist()]


def _joints(parts: Sequence[_Named], width: int) -> Ints:
    rows = [(*part.joints, *part.joints[-1:] * width)[:width] for part in parts]
    return np.array(rows, np.int64).reshape(-1, width)


def _lengths(parts: Sequence[_Named], usual: Floats) -> Floats:
    return np.array([part.length or other for part, other in zip(parts, usual, strict=True)])


def _upper_first(pairs: Ints, points: Points) -> Ints:
    """A point that no coordinate moves is the upper end. Otherwise the earlier point is."""
    ranks = np.arange(len(points.masses)) + keys.MOST_ROWS * (2 * points.is_free + ~points.is_still)
    return np.take_along_axis(pairs, ranks[pairs].argsort(axis=1), axis=1)


def _rails(carts: Ints, points: Points) -> Floats:
    """The way that each cart moves, to the right. Raises FaultsError if that is no one way."""
    ways = np.tile(np.eye(points.start.shape[1])[0], (len(carts), 1))
    for way, cart in zip(ways, carts, strict=True):
        moves = points.nudged[:, cart] - points.start[cart]
        if not points.is_steady(moves).all():
            longest = moves[np.linalg.norm(moves, axis=1).argmax()]
            way[:] = longest / np.linalg.norm(longest) * np.copysign(1, longest[0])
        if not points.is_steady(moves - np.outer(moves @ way, way)).all():
            fix = 'give it a place such as ["x", 0], or draw its track as a [[pendulum.curve]]'
            raise FaultsError([Fault("carts", f"point {cart} leaves a straight line; {fix}")])
    return ways


def _axes(discs: Ints, points: Points) -> Floats:
    """What each disc turns about at the start. One that does not turn faces the viewer."""
    if not len(discs):
        return np.zeros((0, 3))
    spokes = as_xyz(points.nudged[:, discs[:, 1]] - points.nudged[:, discs[:, 0]])
    normals = np.cross(spokes[0], spokes)
    axes = normals[np.linalg.norm(normals, axis=-1).argmax(axis=0), np.arange(len(discs))]
    sizes = np.linalg.norm(axes, axis=-1, keepdims=True)
    turns = sizes > 1e-9 * (spokes[0] ** 2).sum(axis=-1, keepdims=True)
    return np.where(turns, axes / sizes.clip(1e-300), (0, 0, 1))


def _threaded(
    cords: Ints, pulleys: Ints, radii: Floats, start: Floats
) -> tuple[Floats, skeleton.Pulleys]:
    """Each cord's offsets at its ends, and the pulleys.

    A string goes round the outside of the bend that it makes at the start, or else over the top.
    A pulley turns by the length of all the string on one side of it.
    """
    offsets, turning = np.zeros(cords.shape), np.zeros((len(cords), len(pulleys)))
    ends_at = {joint: np.argwhere(cords == joint)[:2].tolist() for joint in pulleys.tolist()}
    for number, (pulley, radius) in enumerate(zip(pulleys.tolist(), radii, strict=True)):
        if not (ends := ends_at[pulley]):
            continue
        ways = [start[cords[cord, 1 - end], :2] - start[pulley, :2] for cord, end in ends]
        before, after = ways[0], ways[1] if ways[1:] else -ways[0]
        bend = before[0] * after[1] - before[1] * after[0]
        is_straight = abs(bend) <= 1e-9 * np.abs(before).max() * np.abs(after).max()
        left = np.copysign(radius, after[0] - before[0] if is_straight else bend)
        for (cord, end), is_leaving in zip(ends, (False, True), strict=False):
            offsets[cord, end] = left if bool(end) != is_leaving else -left
        onward = ends[:1]
        while onward and not turning[onward[0][0], number]:
            cord, end = onward[0]
            turning[cord, number] = 1 / left
            onward = [each for each in ends_at.get(cords[cord, 1 - end], []) if each[0] != cord]
    return offsets, skeleton.Pulleys(pulleys, radii, cords, turning)
