"""The exhibit's brake: when wild motion is calmed, and how the brake is shown."""

import math
from dataclasses import dataclass

import numpy as np

from app.live.scene import LiveScene
from render.raster.canvas import Canvas
from render.theme import Theme
from render.world import cues
from render.world.camera import Camera
from sim.core.model import Model
from sim.core.skeleton import Axle, Brackets, Carts, Skeleton
from sim.runtime.commands import Brake
from sim.runtime.pendulum import Pendulum
from sim.tick import TICK

_WILD, _LIVELY = 8.0, 2.4
"""Energies above rest, in units of weight times length. A simple pendulum needs 2 to go over."""
_CALM_RATE = 1.0
"""In lengths a second. It sets the unit where gravity is too weak to."""
_WILD_OVER_OWN, _LIVELY_OVER_OWN = 3.0, 1.3
"""The least that those limits may be, against the most that the scene has had by itself."""
_GOOD_THROW = 2.5
"""Pictures a second. All of its mass at this speed is not yet wild."""
_MOVING_SHARE = 0.25
"""Of either limit. Energy that is less kinetic than this is only stored, as in a held spring."""
_AVERAGE_SECONDS, _LOOK_TICKS = 0.5, 15
_DAMPING_STEP = 0.6
"""In 1/s, for each factor of 5 by which there is too much energy."""
_HEATING_SECONDS, _COOLING_SECONDS = 0.35, 1.5


@dataclass
class _Gauge:
    """What is known of one pendulum's energy, in joules."""

    model: Model
    start_tick: int
    rest: float
    own: float
    """The most above `rest` that it has had with no help."""
    thrown: float
    """What a good throw gives."""
    kinetic: float = 0.0
    """A running average."""

    @classmethod
    def of(cls, model: Model, start_tick: int, view: float) -> "_Gauge":
        start = model.energy(model.start())
        rest = float(np.fmin(model.energy(model.at_rest()).potential, start.potential))
        thrown = 0.5 * model.masses.total * (_GOOD_THROW * view) ** 2
        return cls(model, start_tick, rest, start.total.item() - rest, thrown)

    def damping_for(self, pendulum: Pendulum, seconds: float) -> float:
        """Take a reading, `seconds` after the last, and say how hard to brake."""
        model, energy = self.model, self.model.energy(pendulum.states[pendulum.leader])
        above_rest = energy.total.item() - self.rest
        weight = -math.expm1(-seconds / _AVERAGE_SECONDS)
        self.kinetic += weight * (energy.kinetic.item() - self.kinetic)
        if pendulum.hands:  # shaking puts energy in and takes it out again, many times a second
            above_rest = max(above_rest, self.kinetic)
        elif pendulum.disturbed_at <= self.start_tick:
            self.own = max(self.own, above_rest)
        length = min(model.span, model.skeleton.reach)
        unit = max(model.energy_scale, model.masses.total * (length * _CALM_RATE) ** 2)
        lively = max(_LIVELY * unit, _LIVELY_OVER_OWN * self.own)
        wild = max(_WILD * unit, _WILD_OVER_OWN * self.own, self.thrown)
        limit = lively if pendulum.braking else wild
        if not (model.masses.total and 0 < limit < min(above_rest, self.kinetic / _MOVING_SHARE)):
            return 0.0
        return max(_DAMPING_STEP * math.ceil(math.log(above_rest / lively, 5)), pendulum.braking)


class AutoBrake:
    def __init__(self, live: LiveScene, view: float) -> None:
        """`view` is the picture's shorter side as the scene begins, in metres."""
        self._live, self._view, self._looked_at = live, view, 0
        self._gauges: dict[int, _Gauge] = {}
        self.heats = [0.0] * len(live.simulation.pendulums)
        """How brightly each pendulum's brake glows, from 0 to 1."""

    def update(self, elapsed: float, may_act: bool) -> None:
        simulation = self._live.simulation
        ticks = abs(simulation.tick - self._looked_at)
        if not simulation.is_replaying and (ticks >= _LOOK_TICKS or not may_act):
            self._looked_at = simulation.tick
            for index, pendulum in enumerate(simulation.pendulums):
                damping = self._gauge(index).damping_for(pendulum, ticks * TICK) if may_act else 0.0
                if damping != pendulum.braking:
                    self._live.send(Brake(simulation.open_tick, index, damping))
        for index, pendulum in enumerate(simulation.pendulums):
            change = elapsed / (_HEATING_SECONDS if pendulum.braking else -_COOLING_SECONDS)
            self.heats[index] = min(max(self.heats[index] + change, 0.0), 1.0)

    def draw(self, canvas: Canvas, camera: Camera, theme: Theme, picture: float) -> None:
        if not any(self.heats):
            return
        hottest: dict[tuple[float, ...], float] = {}  # pendulums may share a pivot
        figures = self._live.figures_and_sizes(camera, picture)[0]
        for figure, heat in zip(figures, self.heats, strict=True):
            joint = figure.skeleton.joints(figure.points[0])[_bearing_of(figure.skeleton)]
            pixel = tuple(camera.to_pixels(joint).round(1).tolist())
            hottest[pixel] = max(hottest.get(pixel, 0.0), heat)
        for pixel, heat in hottest.items():
            if heat:
                cues.draw_brake(canvas, theme, np.array(pixel), heat, picture / 840)

    def _gauge(self, index: int) -> _Gauge:
        simulation, gauge = self._live.simulation, self._gauges.get(index)
        model = simulation.pendulums[index].model
        if not (gauge and gauge.model is model and gauge.start_tick == simulation.start_tick):
            gauge = self._gauges[index] = _Gauge.of(model, simulation.start_tick, self._view)
        return gauge


def _bearing_of(skeleton: Skeleton) -> int:
    """The joint at which the brake is shown. A mechanism may have nothing at its pivot."""
    parts = [] if skeleton.all(Axle) else [*skeleton.all(Carts), *skeleton.all(Brackets)]
    return int(parts[0].joints[len(parts[0].joints) // 2]) if parts else 0
