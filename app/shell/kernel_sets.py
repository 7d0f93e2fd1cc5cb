"""The window's kernels, in sets that are compiled together, and which sets each thing needs.

A set is defined by a small job that calls its kernels with the same types as play does. Run as a
program, this module compiles the sets that it is given into the cache, and prints each one's name.
"""

import gc
import sys
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from app.drafts.pendulum import EDITABLE
from app.input.actions import Action
from app.maps.job import scale_for
from app.shell.compilers import DRAWING
from app.system.process import end_with
from render.raster.bands import Raster
from render.raster.canvas import Canvas, new_surface
from render.raster.spark_lists import Sparks, listed_by_band
from render.raster.yuv import YuvFrame
from render.theme import Theme
from render.world.camera import Camera
from render.world.orbit import Orbit
from render.world.trail import Trail
from scenes.format.instruments import CARDS, OVERLAYS
from scenes.scene import Scene
from sim.analysis.chaos_map import ChaosMap, Patch
from sim.analysis.forces import forces_on
from sim.analysis.sweep.run import swept
from sim.analysis.sweep.watch import new_watches, record_samples
from sim.core.keys import METHODS, MOST_SINGLE_COPIES
from sim.core.model import Model
from sim.core.skeleton import Grip
from sim.forcing.impulse import apparent_mass
from sim.forcing.mount import STILL
from sim.integrate.timed import states_at
from sim.models.long_chain import FEWEST_LINKS
from sim.models.registry import MODELS
from sim.runtime.crowd import is_crowd
from sim.runtime.simulation import Simulation


def _draw() -> None:
    canvas, theme = Canvas(), Theme.load("dark")
    canvas.discs(np.zeros((1, 2)), 1.0, np.ones(3))
    canvas.finish(new_surface((16, 16)), theme)
    _ = Raster((16, 16), theme).backdrop


def _make_marks() -> None:
    canvas, theme, trail = Canvas(), Theme.load("dark"), Trail(1, copies=1)
    trail.path.extend(3, np.zeros((3, 1, 2)))
    trail.draw(canvas, Camera(0, 0, 1), theme, 4, np.zeros((1, 2)), np.ones((1, 3)), 1.0)
    ends = Orbit((0, 0, 0), 3, 0, 0).project(np.eye(3))
    canvas.strokes(ends[0], ends[1], 1.0, np.ones(3))


def _swing(kind: type[Model]) -> None:
    model = kind()
    Simulation([model]).advance(1)
    apparent_mass(model, model.start(), Grip.on_mass(1))
    STILL.at_times(np.zeros(1))


def _swing_by_every_method() -> None:
    Simulation(MODELS["chain"](method=name) for name in METHODS).advance(1)


def _swing_a_crowd(kind: type[Model]) -> None:
    simulation = Simulation([kind().changed(copies=MOST_SINGLE_COPIES + 1)])
    simulation.advance(1)
    simulation.pendulums[0].interpolated(np.arange(2), 0.5)
    cloud = simulation.pendulums[0].cloud(0.5)
    listed_by_band([Sparks(cloud.tips, (0.0, 0.0, 1.0), np.ones((1, 3)), 1, 1)], (16, 16))


def _draw_a_map(model: Model) -> None:
    first, second = (ChaosMap(model, (4, 4), 0.1, Patch.of(model)) for _ in range(2))
    first.compute(next(first.batches()))
    second.inherit(first)
    scale_for(second, Theme.load("dark")).paint(second.times, new_surface((4, 4)))


def _draw_maps_of_formulas() -> None:
    """Which of the two kinds a scene needs depends on its formulas."""
    _draw_a_map(MODELS["custom"]())
    _draw_a_map(
        MODELS["custom"](coordinates={"a": 0, "b": 0}, lagrangian="a'^2 + b'^2 + cos(a - b)")
    )


def _sweep(kind: type[Model]) -> None:
    list(swept([kind()], "section", 0, 0.01))
    record_samples(new_watches([]), np.zeros((0, 3)), np.zeros((0, 3)))


def _fit() -> None:
    model = MODELS["custom"]()
    states_at(model, model.equations.constants, model.start()[None], np.zeros(1), np.arange(2))


class KernelSet(NamedTuple):
    group: str
    """Groups have few kernels in common, so each can be compiled on a core of its own."""
    run: Callable[[], object]


SETS = {
    DRAWING: KernelSet(DRAWING, _draw),
    # With the physics, because the rest of the drawing is what a first start waits longest for.
    "marks": KernelSet("physics", _make_marks),
    **{name: KernelSet("physics", partial(_swing, kind)) for name, kind in MODELS.items()},
    "lab": KernelSet("physics", lambda: forces_on(Simulation([MODELS["chain"]()]).pendulums[0], 0)),
    "long chain": KernelSet(
        "physics", lambda: Simulation([MODELS["chain"](links=FEWEST_LINKS)]).advance(1)
    ),
    "methods": KernelSet("physics", _swing_by_every_method),
    **{
        f"{name} crowd": KernelSet("physics", partial(_swing_a_crowd, kind))
        for name, kind in MODELS.items()
    },
    "chain map": KernelSet("maps", lambda: _draw_a_map(MODELS["chain"](links=2))),
    "compound map": KernelSet("maps", lambda: _draw_a_map(MODELS["compound"](links=2))),
    "magnetic map": KernelSet("maps", lambda: _draw_a_map(MODELS["magnetic"]())),
    "custom map": KernelSet("maps", _draw_maps_of_formulas),
    **{f"{name} sweep": KernelSet("maps", partial(_sweep, kind)) for name, kind in MODELS.items()},
    "fit": KernelSet("physics", _fit),
    "clip": KernelSet(DRAWING, lambda: YuvFrame((2, 2)).of(np.zeros((2, 2), np.uint32))),
}
"""In the order in which they are compiled in the background."""


def compile_all() -> None:
    """In this process, for scripts that must not be interrupted by the compiler later."""
    for each in SETS.values():
        each.run()


def sets_for_scene(scene: Scene, with_lab: bool = False) -> set[str]:
    with_lab |= bool(scene.plots or (scene.sweep and scene.sweep.open)) or any(
        name in CARDS + OVERLAYS for name in scene.instruments
    )
    needs = {DRAWING, "marks", *(model.name for model in scene.models)}
    # The lab can turn any pendulum into a crowd.
    needs |= {f"{model.name} crowd" for model in scene.models if with_lab or is_crowd(model)}
    if with_lab:
        needs |= {"lab", *(f"{model.name} sweep" for model in scene.models)}
    if with_lab or any(model.has_fixed_step for model in scene.models):
        needs.add("methods")
    if any(m.name == "chain" and (with_lab or m.links >= FEWEST_LINKS) for m in scene.models):
        needs.add("long chain")
    # With dry friction, which the lab can add, a chain moves by the equations of rigid bodies.
    if any(m.name == "chain" and (with_lab or m.number("dry_friction")) for m in scene.models):
        needs |= {"compound", "compound crowd", *["compound sweep"] * with_lab}
        needs |= {"compound map"} if "map" in scene.instruments else set()
    if "map" in scene.instruments:
        needs.add(f"{scene.models[0].name} map")
    for level in scene.challenges:
        needs |= sets_for_scene(scene.of_level(level), with_lab)
        needs |= {"magnetic map"} if level.kind == "which-magnet" else set()
    if "builder" in scene.instruments:
        needs |= sets_for_action(Action.BUILD, scene)
    return needs


def sets_for_action(action: str, scene: Scene) -> set[str]:
    if action in (Action.LAB, Action.ENTER_LAB, *CARDS):
        return sets_for_scene(scene, with_lab=True)
    if action == Action.BUILD:
        return {"lab", "long chain", *EDITABLE, *(f"{name} crowd" for name in EDITABLE)}
    if action == Action.TWIN:
        return {"custom", "fit"}
    return {"clip"} if action == Action.CLIP else set()


if __name__ == "__main__":
    end_with(int(sys.argv[1]))
    gc.set_threshold(200_000)  # the collector would take a tenth of the compiler's time
    for name in sys.argv[2:]:
        SETS[name].run()
        print(name, flush=True)
