"""The values of a pendulum that can be set one at a time: by a slider, a sweep or a notebook."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from sim.arrays import Floats
from sim.core import keys
from sim.core.editing import edited
from sim.core.model import Model
from sim.core.parameter import Parameter, Shape, Value

NUMBERED_LINKS = 10
"""Only so many links have names of their own, such as "length.2"."""


@dataclass(frozen=True)
class Setting:
    name: str
    """A key of a scene file, and then any link's number or axis."""
    parameter: Parameter
    """In the setting's own unit."""
    value: Value | None
    """None where the links differ."""
    index: int | None = None
    """Of its link or axis."""
    is_start: bool = False
    factor: float = 1.0
    """Turns the file's unit into its own."""

    def applied(self, model: Model, value: Value) -> Model:
        """Raises FaultsError if that is not allowed."""
        if self.factor != 1:
            assert isinstance(value, float)
            value /= self.factor
        return edited(model, self.parameter.key, value, self.index)


def names_of(model: Model) -> list[str]:
    """Of all the settings that it has, or would have with a drive and a method."""
    names = ["gravity", "method", "drive.amplitude.x", "drive.amplitude.y"]
    for parameter in _adjustable(model):
        names.append(parameter.key)
        if parameter.shape is Shape.PER_LINK and model.links > 1:
            names += [f"{parameter.key}.{n + 1}" for n in range(min(model.links, NUMBERED_LINKS))]
    return names + [f"{t}.{name}" for name in model.coordinates for t in ("coordinates", "rates")]


def settings_of(model: Model, start: Floats, link: int | None = None) -> dict[str, Setting]:
    """Those of each link are for `link`, or for them all."""
    described, found = model.described(start), []
    for parameter in (*_adjustable(model), keys.GRAVITY, keys.METHOD):
        key = parameter.key
        if parameter.shape is Shape.PER_LINK:
            each = described[key].round(10) if key in described else model.per_link(key)
            is_one = link is not None or (each == each[0]).all()
            value: Value | None = float(each[link or 0]) if is_one else None
            value = parameter.words[0] if value == np.inf else value
            name = key if link is None else f"{key}.{link + 1}"
            found.append(Setting(name, parameter, value, link, key in described))
        else:
            value = model.links if key == "links" else model.values[key]
            found.append(Setting(key, _ranged(parameter, model), value))
    amplitude = replace(keys.DRIVE[0], shape=Shape.NUMBER)
    for axis, metres in enumerate(np.array(model.values[amplitude.key]).tolist()):
        found.append(Setting(f"{amplitude.key}.{'xy'[axis]}", amplitude, metres, axis))
    return {each.name: each for each in (*found, *_named_starts(model, described))}


def _adjustable(model: Model) -> list[Parameter]:
    return [p for p in (*model.parameters, *keys.COMMON) if p.usual and p.shape is not Shape.POINT]


def _ranged(parameter: Parameter, model: Model) -> Parameter:
    """A torque is of interest up to about that of the weight, held out level."""
    if not (parameter.key.startswith("torque.") and parameter.unit == "N·m"):
        return parameter
    most = float(f"{2 * model.energy_scale or 1:.1g}")
    return replace(parameter, usual=(-most * ("steady" in parameter.key), most))


def _named_starts(model: Model, described: dict[str, Floats]) -> Iterator[Setting]:
    """Each coordinate that the user has named, and its rate. Angles are in degrees."""
    if not model.coordinates:
        return
    scales, first = model.equations.scales.reshape(2, -1), model.start().reshape(2, -1)
    for i, each in enumerate(model.named_coordinates):
        factor = math.degrees(1) if each.unit == "°" else 1.0
        for half, (key, label, unit) in enumerate(
            (
                (f"coordinates.{each.name}", each.name, each.unit),
                (f"rates.{each.name}", each.rate_name, each.rate_unit),
            )
        ):
            most = 2 * factor * max((1 + half) * scales[half, i], abs(first[half, i]))
            most = 180 * math.ceil(most / 180) if factor > 1 else float(f"{most:.1g}")
            most = 180 if each.wraps and not half else most
            parameter = Parameter(key, label, unit, -1e9, 1e9, 0, usual=(-most, most))
            value = float(f"{factor * described[key]:.12g}")
            yield Setting(key, parameter, value, is_start=True, factor=factor)
