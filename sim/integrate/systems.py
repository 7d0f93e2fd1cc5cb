"""Keeps each model's last `System`, which costs more to make than a few ticks do to run."""

import weakref

from sim.core.model import Model
from sim.forcing.mount import Mount
from sim.integrate.derivative import System, system_of

_last: weakref.WeakKeyDictionary[Model, tuple[object, System]] = weakref.WeakKeyDictionary()


def system_for_one(model: Model, tolerance: float, mount: Mount, tick: int) -> System:
    """As `system_of`, for one state at a time."""
    key, kept = (tolerance, mount, mount.moves_after(tick)), _last.get(model)
    if not kept or kept[0] != key:
        system = system_of(model, model.equations.addresses, tolerance, mount, tick)
        kept = _last[model] = (key, system)
    return kept[1]
