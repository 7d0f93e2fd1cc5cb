"""Everything public that needs the physics."""

from collections.abc import Mapping
from typing import Any, SupportsFloat

from pendularium._motion import Motion
from pendularium._scene import Scene, Source, load
from pendularium._values import seconds_of
from scenes.format.document import SceneError
from sim.runtime.sampling import Schedule

__all__ = ["Motion", "Scene", "SceneError", "load", "simulate"]


def simulate(
    scene: Source,
    seconds: SupportsFloat,
    every: SupportsFloat = 0.01,
    set: Mapping[str, Any] | None = None,
) -> Motion:
    """Run a scene, and give its table of motion with rows at 0, `every`, 2·`every`, … `seconds`.

    `scene` and `set` are as for `load`. Raises SceneError for bad input, for a table too large
    for the free memory, and for motion too fast to follow.
    """
    schedule = Schedule(seconds_of("seconds", seconds, "0"), seconds_of("every", every, "1e-9"))
    return Motion(load(scene, set), schedule)


# Tracebacks, `help` and pickles then give the public names.
for _public in (Motion, Scene, SceneError, load, simulate):
    _public.__module__ = "pendularium"
