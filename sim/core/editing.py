"""Changing one parameter of a model while keeping the rest, and its motion, as they are."""

from sim.arrays import Floats
from sim.core import keys
from sim.core.model import Model
from sim.core.parameter import Shape, Value


def edited(model: Model, key: str, value: Value, link: int | None = None) -> Model:
    """Set `key`, for one link or axis or for all. Raises FaultsError if that is not allowed."""
    changes: dict[str, object] = {key: value}
    if link is not None:
        changes[key] = [value if i == link else old for i, old in enumerate(_listed(model, key))]
    if key == "links":
        links = keys.LINKS.read(value)
        assert isinstance(links, float)
        for parameter in model.parameters:
            if parameter.shape is Shape.PER_LINK:
                changes[parameter.key] = _resized(_listed(model, parameter.key), int(links))
    return model.changed(**changes)


def carried(state: Floats, old: Model, new: Model) -> Floats:
    """The same angles and rates in another model. Added links continue the last one."""
    if new.layout == old.layout:
        return state
    described = {
        key: _resized(values.tolist(), new.links) for key, values in old.described(state).items()
    }
    return new.starting_from(described)


def carried_start(start: Floats, old: Model, new: Model) -> Floats:
    if new.start_follows_parameters and (start == old.start()).all():
        return new.start()
    return carried(start, old, new)


def _listed(model: Model, key: str) -> list[object]:
    value = model.values[key]
    return list(value) if isinstance(value, tuple) else [value] * model.links


def _resized(values: list[object], links: int) -> list[object]:
    return values[:links] + values[-1:] * (links - len(values))
