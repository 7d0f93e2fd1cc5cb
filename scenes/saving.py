"""From a scene in play, whose values may be anything, to a file that is known to open."""

import math
from dataclasses import replace
from pathlib import Path

import numpy as np

from scenes import library
from scenes.format.document import document_of
from scenes.format.instruments import INSTRUMENTS
from scenes.format.lab import suited
from scenes.format.vocabulary import CENTER, HEIGHT, LONGEST_TEXT
from scenes.format.writing import text_of
from scenes.scene import Scene, View
from sim.arrays import Floats
from sim.core.model import Model
from sim.core.parameter import Parameter


def starting_at(model: Model, state: Floats) -> Model:
    """Raises FaultsError if the state is beyond what the keys allow."""
    parameters, values = {each.key: each for each in model.parameters}, {}
    for key, numbers in model.described(state).items():
        parameter = parameters[key]
        if parameter.unit == "degrees" and np.abs(numbers).max() > parameter.high >= 360:
            # The same whole turns come off every link, which keeps a twist.
            numbers = numbers - 360 * np.round((numbers.max() + numbers.min()) / 720)
        # A value that began at its limit may be a rounding error beyond it.
        within = numbers.clip(parameter.low, parameter.high)
        values[key] = np.where(np.isclose(numbers, within, 1e-9, 0), within, numbers).tolist()
    return model.changed(**values)


def file_of(scene: Scene) -> bytes:
    """Raises SceneError if it would not load. How it is shown gives way; the physics never does."""
    scene = replace(
        suited(scene),
        title={language: text[:LONGEST_TEXT] for language, text in scene.title.items()},
        view=scene.view and _allowed(scene.view),
        instruments=tuple(n for n in scene.instruments if INSTRUMENTS[n].suits(scene.models)),
    )
    data = text_of(scene).encode(errors="replace")
    library.scene_of(document_of(Path(scene.path.name), data))
    return data


def _allowed(view: View) -> View | None:
    """The nearest that a file may have."""
    center, height = view.center, view.height
    if not all(map(math.isfinite, (*(center or ()), height or 0))):
        return None
    return replace(
        view,
        center=center and (_nearest(center[0], CENTER), _nearest(center[1], CENTER)),
        height=height and _nearest(height, HEIGHT),
    )


def _nearest(number: float, parameter: Parameter) -> float:
    return float(min(max(number, parameter.low), parameter.high))
