"""The skeleton that a custom model's drawing keys describe."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from sim.arrays import Floats, Ints
from sim.core.parameter import Fault, FaultsError, suggestion
from sim.core.skeleton import BRACKET, Bars, Part, Rods, Skeleton, Springs, Strings, in_series
from sim.models.custom import keys


def skeleton_of(
    values: Mapping[str, Any], masses: Floats, places: Floats, reach: float
) -> Skeleton:
    """`places` are those of the points at the start. Raises FaultsError."""
    faults: list[Fault] = []
    joints = _joints_by_name(values["point"], faults)
    links = {each.key: _pairs(each.key, values[each.key], joints, faults) for each in keys.LINKS}
    if faults:
        raise FaultsError(faults)
    if not values["point"]:
        links["rods"] = in_series(len(places))
    starts = np.vstack([0 * places[:1], places])
    rest = np.linalg.norm(np.diff(starts[links["springs"]], axis=1)[:, 0], axis=-1)
    parts: list[Part] = [Rods(links["rods"]), Bars(links["bars"]), Strings(links["strings"])]
    parts.append(Springs(links["springs"], np.maximum(rest, 0.05 * reach)))
    pairs, parents = np.concatenate(list(links.values())), np.zeros(len(places), np.int64)
    parents[pairs[::-1, 1] - 1] = pairs[::-1, 0]
    if (pairs == 0).any():
        parts.insert(0, BRACKET)
    return Skeleton(masses if masses.any() else masses + 1, reach, tuple(parts), hung_from=parents)


def _joints_by_name(points: tuple[Mapping[str, Any], ...], faults: list[Fault]) -> dict[str, int]:
    joints = {"pivot": 0}
    for number, point in enumerate(points, 1):
        if (name := point.get("name")) in joints:
            meaning = "the origin" if name == "pivot" else f"point {joints[name]}"
            faults.append(Fault(f"point {number}, name", f'"{name}" is {meaning}; choose another'))
        elif name:
            joints[name] = number
    return joints


def _pairs(
    key: str, pairs: tuple[tuple[str, str], ...], joints: Mapping[str, int], faults: list[Fault]
) -> Ints:
    """The earlier point of each pair comes first."""
    known = ", ".join(f'"{name}"' for name in joints)
    for name in dict.fromkeys(name for pair in pairs for name in pair if name not in joints):
        fix = f"{suggestion(name, joints)}give a point that name, or use one of {known}"
        faults.append(Fault(key, f'no point is named "{name[:40]}"; {fix}'))
    faults += [Fault(key, f'"{a[:40]}" is joined to itself; name two') for a, b in pairs if a == b]
    numbers = [sorted(joints.get(name, 0) for name in pair) for pair in pairs]
    return np.array(numbers, np.int64).reshape(-1, 2)
