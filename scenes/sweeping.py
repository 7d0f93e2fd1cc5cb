"""From a scene, a key and some values to the models that a sweep measures."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, overload

from scenes.format.document import SceneError, one_line
from scenes.format.vocabulary import SCENE_KEYS
from scenes.overrides import Overridden, Override
from scenes.scene import Scene
from sim.core import keys
from sim.core.editing import edited
from sim.core.model import Model
from sim.core.parameter import FaultsError, Parameter, Shape, Value, flattened

_PLACEHOLDER = math.inf
"""A value that no model has, by which to find where a key leads."""


@dataclass(frozen=True)
class Variants(Sequence[Model]):
    """`model` with each of `values` for one key. Each is made when it is asked for, which raises
    FaultsError if it is not allowed."""

    model: Model
    parameter: Parameter
    values: Sequence[float]
    pendulum: int = 0
    """Which of the scene's `model` is, from 0."""

    def __len__(self) -> int:
        return len(self.values)

    @overload
    def __getitem__(self, index: int) -> Model: ...
    @overload
    def __getitem__(self, index: slice) -> list[Model]: ...
    def __getitem__(self, index: int | slice) -> Model | list[Model]:
        if isinstance(index, slice):
            return [self[each] for each in range(len(self))[index]]
        return edited(self.model, self.parameter.key, self.written(self.values[index]))

    def written(self, value: float) -> Value:
        """As in a file. A point keeps its direction, or else lies along x; `value` is its size."""
        if self.parameter.shape is not Shape.POINT:
            return float(value)
        point: Any = self.model.values[self.parameter.key]
        size = math.hypot(*point)
        return (
            tuple(float(value) * (each / size) for each in point) if size else (float(value), 0.0)
        )


def variants(scene: Scene, key: str, values: Sequence[float], source: str = "") -> Variants:
    """`key` is written as for --set. `source` is how the user wrote it all, for messages.

    Raises SceneError, unless the key allows every value and the two ends make sound models.
    """
    source = source or key
    try:
        pendulum, name = _place_of(scene, Override(key, _PLACEHOLDER, source))
    except SceneError as error:
        raise SceneError(f"{scene.path}: {error}") from None
    model = scene.models[pendulum]
    declared = (*model.parameters, *keys.COMMON, keys.GRAVITY)
    try:
        if not (parameter := next((each for each in declared if each.key == name), None)):
            model.changed(**{name: float(values[0])})  # which says what keys there are
            raise SceneError(one_line(f"{scene.path}: {source}: the scene has no such key"))
        # Models that are changed from this one take over what it has worked out.
        _ = model.named_coordinates
        found = Variants(model, parameter, values, pendulum)
        _ = found[0], found[-1]
        for value in values if parameter.shape is Shape.COUNT else ():
            parameter.read(float(value))
    except FaultsError as error:
        told = (fault.within(f"pendulum {pendulum + 1}").told() for fault in error.faults)
        lines = (one_line(f"{scene.path}: {source}: {each}") for each in told)
        raise SceneError("\n".join(lines)) from None
    return found


def _place_of(scene: Scene, override: Override) -> tuple[int, str]:
    """The index of the pendulum that `override` changes, and its model's own name for the key."""
    tables = [_names_in_tables(model) for model in scene.models]
    changed = Overridden({"pendulum": tables}, [override], SCENE_KEYS).values
    if changed.get(keys.GRAVITY.key) == override.value:
        return 0, keys.GRAVITY.key
    pendulums = changed["pendulum"]
    for index, table in enumerate(pendulums if isinstance(pendulums, list) else ()):
        for name, value in flattened(table, table).items():
            if value == override.value:
                return index, name
    raise SceneError(one_line(f"{override.source}: use gravity, or a number of a pendulum"))


def _names_in_tables(model: Model) -> dict[str, dict[str, object]]:
    tables: dict[str, dict[str, object]] = {}
    for key in model.given:
        table, _, name = key.partition(".")
        if name:
            tables.setdefault(table, {})[name] = 0
    return tables
