"""Changing one parameter of a model while keeping the rest, and its motion, as they are."""

import numpy as np

from sim import keys
from sim.arrays import Floats
from sim.model import Model
from sim.parameter import Shape, Value


def edited(model: Model, key: str, value: Value, link: int | None = None) -> Model:
    """Set `key`, for one link or for all. Raises FaultsError if the result is not allowed."""
    changes: dict[str, object] = {key: value}
    if link is not None:
        changes[key] = [value if i == link else old for i, old in enumerate(model.per_link(key))]
    if key == "links":
        links = keys.LINKS.read(value)
        assert isinstance(links, float)
        for parameter in model.parameters:
            if parameter.shape is Shape.PER_LINK:
                changes[parameter.key] = _resized(model.per_link(parameter.key), int(links))
    return model.changed(**changes)


def carried(state: Floats, old: Model, new: Model) -> Floats:
    """The same angles and rates in another model. Added links continue the last one."""
    if new.links == old.links:
        return state
    described = {key: _resized(values, new.links) for key, values in old.described(state).items()}
    return new.starting_from(described)


def _resized(values: Floats, links: int) -> list[float]:
    return [float(values[index]) for index in np.minimum(np.arange(links), len(values) - 1)]
