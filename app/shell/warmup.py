"""Compiles, or loads, every kernel before play, so that nothing freezes the window later."""

import functools
import sys
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pygame

from app.live.scene import LiveScene
from app.maps.job import scale_for
from app.shell.keys import KEYS
from app.shell.window import Window
from assets.catalogue import Catalogue
from render.raster.canvas import Canvas, new_surface
from render.raster.yuv import YuvFrame
from render.theme import Theme
from render.ui.splash import draw_splash
from render.world.camera import Camera
from scenes import library
from sim.analysis.chaos_map import ChaosMap, Patch
from sim.analysis.forces import forces_on
from sim.core.figure import Grip
from sim.core.model import Model
from sim.forcing.impulse import apparent_mass
from sim.forcing.mount import STILL
from sim.models.registry import MODELS
from sim.runtime.crowd import MOST_EXACT_COPIES
from sim.runtime.simulation import Simulation

_INPUT = (
    pygame.MOUSEMOTION,
    pygame.MOUSEBUTTONDOWN,
    pygame.FINGERDOWN,
    pygame.FINGERMOTION,
    pygame.KEYDOWN,
)
_EXPLAIN_AFTER = 1.5
"""Seconds. A start from the cache is over sooner, and needs no excuse."""


def steps(theme: Theme) -> list[tuple[float, Callable[[], object]]]:
    """Each step, with its rough share of a first start."""
    models = [model() for model in MODELS.values()]
    crowd = models[0].changed(copies=MOST_EXACT_COPIES + 1)
    return [
        *((1.3, functools.partial(_exercise, model)) for model in models),
        (2.0, lambda: Simulation(models).advance(1)),
        (0.5, lambda: forces_on(Simulation(models).pendulums[0], 0)),
        (2.5, lambda: Simulation([crowd]).advance(1)),
        (2.5, lambda: _draw_a_map(MODELS["chain"](links=2), theme)),
        (2.0, lambda: _draw_a_map(MODELS["magnetic"](), theme)),
        (0.5, lambda: YuvFrame((2, 2)).of(np.zeros((2, 2), np.uint32))),
        (0.3, lambda: STILL.at_times(np.zeros(1))),
        (4.0, lambda: Canvas().finish(new_surface((16, 16)), theme)),
        (2.5, lambda: _draw("double", theme)),
        (2.0, lambda: _draw("butterfly", theme)),
    ]


def warm_up(
    window: Window, theme: Theme, words: Catalogue, beat: Callable[[], None] | None = None
) -> bool:
    """Keep the window alive while another thread compiles. False if the user closed it.

    An exhibit gives a `beat` to call every frame. It cannot be closed.
    """
    work = steps(theme)
    total = sum(share for share, _ in work)
    began, shown = time.perf_counter(), 0.0
    usual_interval = sys.getswitchinterval()
    sys.setswitchinterval(0.0005)  # or each drawing call would wait 5 ms for the compiler
    compiler = ThreadPoolExecutor(1)
    try:
        pending = [(share, compiler.submit(step)) for share, step in work]
        while not pending[-1][1].done():
            if beat:
                beat()
                pygame.event.clear(_INPUT)
            elif any(KEYS.is_quit(event) for event in pygame.event.get()):
                return False
            seconds = time.perf_counter() - began
            done = sum(share * (job.done() + 0.7 * job.running()) for share, job in pending)
            shown += 0.08 * (done / total - shown)
            sentence = words("window.preparing") if seconds > _EXPLAIN_AFTER else ""
            draw_splash(window.surface, theme, (words("window.name"), sentence), shown, seconds)
            window.present()
        for _, job in pending:
            job.result()
        return True
    finally:
        compiler.shutdown(wait=False, cancel_futures=True)
        sys.setswitchinterval(usual_interval)


def _exercise(model: Model) -> None:
    apparent_mass(model, model.start(), Grip.on_mass(1))
    assert model.equations.crowd_addresses


def _draw(name: str, theme: Theme) -> None:
    live, canvas = LiveScene(library.load(library.BUNDLED / f"{name}.toml"), 1000), Canvas()
    while not live.work(3):
        pass
    live.draw(canvas, Camera(0, 0, 1), theme, picture=16)
    canvas.finish(new_surface((16, 16)), theme)


def _draw_a_map(model: Model, theme: Theme) -> None:
    first, second = (ChaosMap(model, (4, 4), 0.1, Patch.of(model)) for _ in range(2))
    first.compute(next(first.batches()))
    second.inherit(first)
    scale_for(second, theme).paint(second.times, new_surface((4, 4)))
