"""A scene on show: its simulation, its trails, and its picture between ticks."""

from dataclasses import dataclass

import numpy as np

from render.camera import Camera
from render.canvas import Canvas
from render.figures import Sizes, bob_room, draw_figures, sizes_of
from render.theme import Theme
from render.trail import Trail
from scenes.scene import Scene
from sim.arrays import Floats, Ints
from sim.commands import Grab, Place, Restart
from sim.figure import Bounds, Figure, Grip
from sim.simulation import Simulation

_GATHER_TICKS = 110
_MOST_POINTS = 1500
"""Of one pendulum's copies, only as many are drawn as have about this many points in all."""
_MOST_COPIES = 200


@dataclass(frozen=True)
class Spot:
    """A place on one copy of one pendulum."""

    pendulum: int
    grip: Grip
    copy: int = 0


@dataclass(frozen=True, eq=False)
class _Gathering:
    """A grab gathers the copies at once; the picture lets them glide in from where they were."""

    offsets: Floats
    first_tick: int
    ticks: float

    def offsets_at(self, tick: float) -> Floats:
        left = 1 - min(max((tick - self.first_tick) / self.ticks, 0), 1)
        return self.offsets * (left * left * (3 - 2 * left))


class Stage:
    def __init__(self, scene: Scene) -> None:
        self.scene = scene
        self.simulation = Simulation(scene.models)
        self.between = 1.0
        """How far the picture is from the tick before towards the present one."""
        self.show_trails = True
        self.shown = [_sample_of(model.copies, model.equations.count) for model in scene.models]
        """Which copies of each pendulum are drawn."""
        self._trails = {
            index: Trail(entry.trail, len(self.shown[index]))
            for index, entry in enumerate(scene.entries)
            if entry.trail > 0
        }
        self._gatherings: dict[int, _Gathering] = {}
        self._colors: tuple[Theme, list[Floats]] | None = None

    def work(self, ticks: int) -> int:
        """As `Simulation.work`, laying trails."""
        gained = self.simulation.work(ticks)
        if gained:
            for index, trail in self._trails.items():
                model = self.scene.entries[index].model
                trail.extend(self.simulation.tick, model.motion(self._path(index))[..., -1, :2])
            self._gatherings = {
                index: gathering
                for index, gathering in self._gatherings.items()
                if self.simulation.tick <= gathering.first_tick + gathering.ticks
            }
        return gained

    def grab(self, hand: int, spot: Spot, agility: float) -> None:
        simulation = self.simulation
        simulation.abandon_stride()
        pendulum = simulation.pendulums[spot.pendulum]
        before = self._states(spot.pendulum, 1.0)
        simulation.send(Grab(simulation.tick, hand, spot.pendulum, spot.grip, spot.copy, agility))
        if pendulum.model.copies > 1:
            offsets = pendulum.model.difference(before, pendulum.states[self.shown[spot.pendulum]])
            ticks = _GATHER_TICKS / agility
            self._gatherings[spot.pendulum] = _Gathering(offsets, simulation.tick, ticks)

    def place(self, pendulum: int, state: Floats) -> None:
        self._jump(Place(self.simulation.tick, pendulum, tuple(state.tolist())))

    def restart(self) -> None:
        self._jump(Restart(self.simulation.tick))

    def hold_still(self) -> None:
        """Show the present tick exactly."""
        self.simulation.abandon_stride()
        self._gatherings.clear()
        self.between = 1.0

    def figures(self) -> list[Figure]:
        return [
            model.figure(self._states(index, self.between))
            for index, model in enumerate(self.scene.models)
        ]

    def motion_at(self, spot: Spot) -> Floats:
        """(x, y, vx, vy) at the present tick."""
        pendulum = self.simulation.pendulums[spot.pendulum]
        return spot.grip.of(pendulum.model.motion(pendulum.states[spot.copy]))

    def outline(self) -> Floats:
        """Points around all that the pendulums have the energy to reach, with some elbow room."""
        outlines = []
        for pendulum, shown in zip(self.simulation.pendulums, self.shown, strict=True):
            model = pendulum.model
            least = model.pivot + model.skeleton.reach * np.array([[-0.6, -1], [0.6, 0.12]])
            box = model.envelope(pendulum.states[shown]) | Bounds.around(least)
            outlines.append(box.padded(1.3 * bob_room(model.skeleton)).rounded(model.pivot))
        return np.concatenate(outlines)

    def colors(self, theme: Theme) -> list[Floats]:
        if not self._colors or self._colors[0] is not theme:
            colors = [
                theme.colors(entry.color, index, len(self.shown[index]))
                for index, entry in enumerate(self.scene.entries)
            ]
            self._colors = (theme, colors)
        return self._colors[1]

    def draw(
        self, canvas: Canvas, camera: Camera, theme: Theme, picture: float
    ) -> tuple[list[Figure], list[Sizes]]:
        """`picture` is the shorter side of the picture, in pixels. Returns what was drawn."""
        figures, colors = self.figures(), self.colors(theme)
        sizes = sizes_of(figures, camera, picture)
        if self.show_trails:
            now, radius = self.simulation.tick + self.between - 1, max(0.0024 * picture, 0.7)
            for index, trail in self._trails.items():
                tips = figures[index].points[:, -1]
                trail.draw(canvas, camera, theme, now, tips, colors[index], radius)
        draw_figures(canvas, camera, theme, figures, colors, sizes, picture)
        return figures, sizes

    def _jump(self, command: Place | Restart) -> None:
        self.hold_still()
        self.simulation.send(command)
        for trail in self._trails.values():
            trail.clear()

    def _states(self, index: int, between: float) -> Floats:
        pendulum, shown = self.simulation.pendulums[index], self.shown[index]
        states = pendulum.states[shown]
        if between < 1:
            states -= (1 - between) * pendulum.model.difference(states, pendulum.previous[shown])
        if gathering := self._gatherings.get(index):
            states += gathering.offsets_at(self.simulation.tick + between - 1)
        return states

    def _path(self, index: int) -> Floats:
        """The shown copies' states, as drawn, after each tick of the last stride."""
        pendulum, shown = self.simulation.pendulums[index], self.shown[index]
        if pendulum.path.shape[1] == pendulum.model.copies:
            path = pendulum.path[:, shown]
        else:
            nudges = pendulum.model.nudges[shown]
            path = np.array([pendulum.model.turned(state, nudges) for state in pendulum.path[:, 0]])
        if gathering := self._gatherings.get(index):
            for age in range(len(path)):
                path[-1 - age] += gathering.offsets_at(self.simulation.tick - age)
        return path


def _sample_of(copies: int, masses: int) -> Ints:
    count = min(copies, _MOST_COPIES, max(1, _MOST_POINTS // masses))
    return np.linspace(0, copies - 1, count).round().astype(np.int64)
