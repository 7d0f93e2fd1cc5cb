"""A scene on show: its simulation, its trails, and its picture between ticks."""

import contextlib
import itertools
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from app.live.forecast import Forecast
from app.live.lookahead import is_affordable
from app.live.space import Space
from render.raster.canvas import Canvas
from render.theme import ScenePictures, Theme
from render.world.camera import Camera
from render.world.figures import bob_room, draw_figures, sizes_of, with_faces
from render.world.painter import Sizes
from render.world.trail import Trail
from scenes.scene import Entry, Scene
from sim.arrays import Floats, Ints, as_xyz, in_space, places, smoothstep, spread
from sim.core.cloud import Places
from sim.core.figure import Bounds, Figure
from sim.core.model import Model
from sim.core.parameter import FaultsError
from sim.core.skeleton import Grip, Links
from sim.native.team import WORKERS
from sim.runtime.commands import (
    Brake,
    Command,
    Edit,
    Grab,
    Limit,
    Move,
    Place,
    Release,
    Restart,
)
from sim.runtime.crowd import is_crowd
from sim.runtime.history import HORIZON
from sim.runtime.simulation import Simulation

_GATHER_TICKS = 110
_BEYOND = 0.12
"""The least room on the far side of a pivot, in lengths of the pendulum."""
_MOST_MASSES_DRAWN = 4000
"""The pendulums that have copies share this, and each draws as many copies as its share allows."""
_CROWD_ARMS = 400
"""How many rods are drawn for a crowd. A spring counts as several."""
LIVE_CROWD_MASSES = 1_000_000 * WORKERS
"""More than this could not run in real time, and would be slow even to set up."""


@dataclass(frozen=True)
class Spot:
    """A place on one copy of one pendulum."""

    pendulum: int
    grip: Grip
    copy: int = 0
    magnet: int | None = None
    """If set, the place is this magnet."""


@dataclass(frozen=True, eq=False)
class _Gathering:
    """A grab gathers the copies at once; the picture lets them glide in from where they were."""

    offsets: Floats
    before: Figure
    first_tick: int
    ticks: float

    def left_at(self, tick: float) -> float:
        left = 1 - min(max((tick - self.first_tick) / self.ticks, 0), 1)
        return smoothstep(left)


class LiveScene:
    def __init__(
        self,
        scene: Scene,
        crowd_masses: int = LIVE_CROWD_MASSES,
        rewinds: bool = False,
        is_public: bool = False,
    ) -> None:
        self.is_public = is_public
        """In an exhibit, the view springs back."""
        self.has_large_weights = is_public
        """Whether they stay large enough for a finger."""
        self.elbow_room = 0.6
        """In lengths of the pendulum: the least that is framed on each side of its pivot."""
        self.scene = scene
        """With the models as they are now, edits included."""
        self.simulation = Simulation(
            scene.models, crowd_masses // max(1, sum(map(is_crowd, scene.models)))
        )
        if rewinds:
            self.simulation.remember()
            self.simulation.when_future_is_lost.append(self._cut_trails)
        self.between = 1.0
        """How far the picture is from the tick before towards the present one."""
        self.show_trails = True
        self.headroom = 0.0
        """Room that an instrument needs above the pivot, as a share of the pendulum's length."""
        self.shown = _samples_of(scene.models)
        """Which copies of each pendulum are drawn."""
        self.space = Space.of(scene.models, scene.view)
        """Its floor and eye, if any pendulum moves in three dimensions."""
        self._trails: dict[tuple[int, int], Trail] = {}
        self._outlines: dict[int, tuple[object, Floats]] = {}
        self._forecasts: dict[int, tuple[object, Forecast | None]] = {}
        self._gatherings: dict[int, _Gathering] = {}
        self.watchers: list[Callable[[], None]] = []
        """Called after every stride, while the pendulums' paths still hold its ticks."""
        self._hand_numbers = itertools.count()
        self._figures: tuple[object, list[Figure]] | None = None
        """With the moment that they show. Any command makes them out of date."""
        self._sizes: tuple[object, list[Sizes]] | None = None
        self._colors: tuple[Theme, list[Floats]] | None = None
        self._fixed_outlines: list[Floats] | None = None

    def work(self, ticks: int) -> int:
        """As `Simulation.work`, laying trails."""
        try:
            gained = self.simulation.work(ticks)
        finally:
            self._follow_simulation()
        if gained:
            for watcher in self.watchers:
                watcher()
            for index, entry in enumerate(self.scene.entries):
                if entry.trail and len(self.simulation.pendulums[index].path):
                    self._trail(index).path.extend(self.simulation.tick, self.tip_path(index))
            self._gatherings = {
                index: gathering
                for index, gathering in self._gatherings.items()
                if self.simulation.tick <= gathering.first_tick + gathering.ticks
            }
        return gained

    def grab(self, spot: Spot, agility: float) -> int:
        """Returns the number of the new hand."""
        simulation, hand = self.simulation, next(self._hand_numbers)
        self.abandon_stride()
        pendulum = simulation.pendulums[spot.pendulum]
        before, figure = self._states(spot.pendulum, 1.0), self._figure(spot.pendulum, 1.0, True)
        self.send(Grab(simulation.tick, hand, spot.pendulum, spot.grip, spot.copy, agility))
        if pendulum.model.copies > 1:
            offsets = pendulum.model.difference(
                before, pendulum.interpolated(self.shown[spot.pendulum])
            )
            ticks = _GATHER_TICKS / agility
            if figure.crowd:
                figure = replace(figure, crowd=figure.crowd.sample(len(pendulum.cloud(1).tips)))
            self._gatherings[spot.pendulum] = _Gathering(offsets, figure, simulation.tick, ticks)
        return hand

    def place(self, pendulum: int, state: Floats) -> None:
        self.send(Place(self.simulation.tick, pendulum, tuple(state.tolist())))

    def restart(self) -> None:
        self.send(Restart(self.simulation.tick))

    def send(self, command: Command) -> None:
        """Every command goes this way. One that makes the picture jump is carried out at once."""
        if not isinstance(command, Grab | Move | Release | Limit | Brake):
            self.hold_still()
        self.simulation.send(command)
        self._follow_simulation()

    def go_back(self, tick: int) -> None:
        self.simulation.go_back(tick)
        self.hold_still()

    def hold_still(self) -> None:
        """Show the present tick exactly."""
        self.abandon_stride()
        self._gatherings.clear()
        self.between = 1.0

    def abandon_stride(self) -> None:
        self.simulation.abandon_stride()
        self._follow_simulation()

    @property
    def rivals(self) -> tuple[Spot, Spot]:
        """The two tips whose distance is measured: of the first and last copies, or else of the
        first two pendulums."""
        tips = [Grip.on_mass(model.equations.count) for model in self.scene.models]
        last = self.scene.models[0].copies - 1
        return Spot(0, tips[0]), Spot(0, tips[0], last) if last else Spot(1, tips[1])

    def figures(self) -> list[Figure]:
        """Without the tips of any crowd."""
        return [self._figure(i, self.between, False) for i in range(len(self.shown))]

    def figures_and_sizes(self, camera: Camera, picture: float) -> tuple[list[Figure], list[Sizes]]:
        """As drawn. `picture` is the shorter side of the picture, in pixels."""
        moment = (self.simulation.tick, self.between)
        if not self._figures or self._figures[0] != moment:
            figures = [self._figure(i, self.between, True) for i in range(len(self.shown))]
            for index, pendulum in enumerate(self.simulation.pendulums):
                if (torque := pendulum.mount.torque).peak:
                    share = torque.at(pendulum.tick + self.between - 1) / torque.peak
                    figures[index] = replace(figures[index], torque=share)
            self._figures, self._sizes = (moment, figures), None
        figures, view = self._figures[1], (camera.scale, picture, self.has_large_weights)
        if not self._sizes or self._sizes[0] != view:
            self._sizes = (view, sizes_of(figures, camera, picture, self.has_large_weights))
        return figures, self._sizes[1]

    def motion_at(self, spot: Spot, between: float = 1.0) -> Floats:
        """The place and the velocity, by default at the present tick."""
        return spot.grip.of(self.simulation.pendulums[spot.pendulum].motion(spot.copy, between))

    def place_of(self, spot: Spot) -> Floats:
        """As it is drawn."""
        is_plain = not (spot.copy or self.shown[spot.pendulum][0] or self._gatherings)
        if is_plain and self._figures and self._figures[0] == (self.simulation.tick, self.between):
            return spot.grip.of(self._figures[1][spot.pendulum].points[0])
        return places(self.motion_at(spot, self.between))

    def outline(self) -> Floats:
        """Points around what the pendulums are about to do, with some elbow room."""
        outlines = [self._outline_of(index) for index in range(len(self.shown))]
        if self.scene.lab.experiment and self._fixed_outlines is None:
            self._fixed_outlines = list(map(self._at_longest, outlines, self.scene.models))
        return np.concatenate([*outlines, *(self._fixed_outlines or ())])

    def look_ahead(self) -> None:
        """A slice of one preview, so that `outline` need not make them all in one frame."""
        for index, (run, forecast) in self._forecasts.items():
            pendulum = self.simulation.pendulums[index]
            is_current = run == (pendulum.model, pendulum.disturbed_at) and not pendulum.is_astray
            if forecast and is_current and forecast.work(pendulum):
                return

    def room_to_grow(self, model: Model) -> float:
        """An experiment is framed for the top of its length slider, so that short looks short.
        This is how many times longer than `model` that is."""
        lab = self.scene.lab
        ends = next((each.ends for each in lab.sliders if each.name == "length"), None)
        if not (lab.experiment and ends and "length" in model.values):
            return 1.0
        return max(ends[1] / float(model.per_link("length").max()), 1.0)

    def travel(self) -> Floats | None:
        """How far the outline has gone with a cart that is rolling away, if one is."""
        forecast = self._forecasts.get(0, (None, None))[1]
        if not (forecast and forecast.is_following):
            return None
        return forecast.offset(self._figure(0, self.between, False))

    def colors(self, theme: Theme) -> list[Floats]:
        if not self._colors or self._colors[0] is not theme:
            colors = [
                theme.colors(entry.color, index, _hues_for(entry, len(self.shown[index])))
                for index, entry in enumerate(self.scene.entries)
            ]
            self._colors = (theme, colors)
        return self._colors[1]

    def trail_colors(self, index: int, theme: Theme) -> Floats:
        colors = self.colors(theme)[index]
        return colors[-1:] if self.scene.entries[index].model.copies == 1 else colors

    def tip_path(self, index: int) -> Floats:
        """Where the traced tips were after each tick of the last stride: (tick, copy, axis)."""
        pendulum = self.simulation.pendulums[index]
        motion = pendulum.model.motion(self._path(index), pendulum.shift_path[:, None])
        return self._with_depth(places(motion)[..., -1, :])

    def switch_drives(self) -> None:
        is_on = any(model.shake for model in self.scene.models)
        for index, model in enumerate(self.scene.models):
            if model.has_drive:
                with contextlib.suppress(FaultsError):  # too violent to run
                    switched = model.changed(**{"drive.running": not is_on})
                    self.send(Edit(self.simulation.tick, index, switched))

    def draw(self, canvas: Canvas, camera: Camera, theme: Theme, picture: float) -> list[Sizes]:
        (figures, sizes), colors = self.figures_and_sizes(camera, picture), self.colors(theme)
        floor = self.space.floor if self.space else None
        pictures = theme.scene_pictures.get(self.scene.name, ScenePictures())
        canvas.backdrop(pictures.backdrop or theme.backdrop)
        sizes = with_faces(sizes, figures, camera, pictures.weights)
        if self.show_trails:
            now, radius = self.simulation.tick + self.between - 1, max(0.0024 * picture, 0.7)
            for index, pendulum in enumerate(self.simulation.pendulums):
                if self.scene.entries[index].trail:
                    tips = self._with_depth(figures[index].points[: len(self.traced(index)), -1])
                    since = max(self.simulation.start_tick, pendulum.reshaped_at)
                    trail = self._trail(index)
                    own = self.trail_colors(index, theme)
                    stroke = (canvas, camera, theme, now, tips, own, radius, since)
                    trail.draw(*stroke, bob=sizes[index].bobs[-1])
                    if floor:
                        trail.draw(*stroke, floor=floor)
        draw_figures(canvas, camera, theme, figures, colors, sizes, picture, floor)
        return sizes

    def _at_longest(self, outline: Floats, model: Model) -> Floats:
        pivot = in_space(model.pivot, outline.shape[1])
        return pivot + (outline - pivot) * self.room_to_grow(model)

    def _with_depth(self, points: Floats) -> Floats:
        return as_xyz(points) if self.space else points

    def _outline_of(self, index: int) -> Floats:
        """Without a forecast it is all that the energy allows, kept until that can change."""
        pendulum = self.simulation.pendulums[index]
        model, skeleton = pendulum.model, pendulum.model.skeleton
        if pendulum.is_astray:  # it keeps its usual room, and is left to fly out of the picture
            box = Bounds.around(model.pivot).padded(skeleton.reach + model.shake)
            if self.space:
                return self.space.around(model, box, 0.0)
            return box.padded(1.3 * bob_room(skeleton)).rounded(model.pivot)
        forecast = self._forecast(index)
        if forecast and not forecast.has_envelope:
            figure, above = self._figure(index, self.between, False), self.headroom * model.span
            box = forecast.box(pendulum, figure)
            if self.space:
                return self.space.around(model, box, above)
            box |= Bounds.around(model.pivot + np.array([0, above])) if above else box
            return box.padded(1.3 * bob_room(skeleton)).edge()
        is_held = pendulum.hands or pendulum.mount.moves_after(pendulum.tick)
        is_free = model.is_conservative and not (is_held or forecast)
        room = (self.headroom, self.elbow_room)
        run = (model, pendulum.mount, pendulum.disturbed_at, room) if is_free else None
        if not run or self._outlines.get(index, (None,))[0] != run:
            length = skeleton.reach if len(skeleton.tips) == 1 else model.span
            box = model.envelope(pendulum.interpolated(self.shown[index]))
            above = max(self.headroom, _BEYOND)
            if self.space:
                outline = self.space.around(model, box, above * length)
            else:
                if forecast:
                    box = forecast.box(pendulum, self._figure(index, self.between, False), box)
                # Room for a hand: beside the pivot, and all the way down unless it stands upright.
                below = _BEYOND if box.bottom > model.pivot[1] - 0.3 * length else 1
                least = length * np.array([[-self.elbow_room, -below], [self.elbow_room, above]])
                box |= Bounds.around(model.pivot + least)
                outline = box.padded(1.3 * bob_room(skeleton)).rounded(model.pivot)
            self._outlines[index] = (run, outline)
        return self._outlines[index][1]

    def _forecast(self, index: int) -> Forecast | None:
        pendulum = self.simulation.pendulums[index]
        model, run = pendulum.model, (pendulum.model, pendulum.disturbed_at)
        if self._forecasts.get(index, (None,))[0] != run:
            forecast, preview = None, model.preview(pendulum.states[0])
            # A floor, or a plate seen from above, fills its part of the picture whatever moves.
            if preview or (model.fall and not self.space and is_affordable(self.scene.models)):
                figure, is_alone = self._figure(index, 1.0, False), len(self.shown) == 1
                forecast = Forecast(pendulum, preview, figure, is_alone)
            self._forecasts[index] = (run, forecast)
        return self._forecasts[index][1]

    def _follow_simulation(self) -> None:
        """The simulation owns the models, and all that is worked out from them follows it."""
        self._figures = None
        models = [pendulum.model for pendulum in self.simulation.pendulums]
        if models != self.scene.models:
            self.scene = self.scene.with_models(models)
            self.shown, self._colors = _samples_of(models), None
            self.space = Space.of(models, self.scene.view)
            self._gatherings.clear()

    def _trail(self, index: int) -> Trail:
        """One for each number of copies that a pendulum has lately had."""
        key, entries = (index, len(self.traced(index))), self.scene.entries
        if key not in self._trails:
            for stale in [other for other in self._trails if other[0] == index][1:-1]:
                del self._trails[stale]
            memory = HORIZON if self.simulation.history else 0
            share, axes = 1 / len(entries), 3 if self.space else 2
            self._trails[key] = Trail(entries[index].trail, key[1], memory, share, axes)
        return self._trails[key]

    def _cut_trails(self, tick: int) -> None:
        for trail in self._trails.values():
            trail.path.forget_after(tick)

    def _states(self, index: int, between: float) -> Floats:
        states = self.simulation.pendulums[index].interpolated(self.shown[index], between)
        if gathering := self._gatherings.get(index):
            states += gathering.offsets * gathering.left_at(self.simulation.tick + between - 1)
        return states

    def _figure(self, index: int, between: float, with_crowd: bool) -> Figure:
        pendulum = self.simulation.pendulums[index]
        if not (with_crowd and is_crowd(pendulum.model)):
            return pendulum.model.figure(self._states(index, between), pendulum.shift(between))
        figure = pendulum.model.figure(
            pendulum.interpolated(self.shown[index], between), pendulum.shift(between)
        )
        cloud, gathering = pendulum.cloud(between), self._gatherings.get(index)
        if gathering and (old := gathering.before.crowd) and len(old.tips) == len(cloud.tips):
            # A crowd is drawn straight into the hand, its arms along with it.
            left = gathering.left_at(self.simulation.tick + between - 1)
            now, then = cloud.tips.at(), old.tips.at()
            cloud = replace(cloud, tips=Places.of(now + np.float32(left) * (then - now)))
            figure.points[...] += left * (gathering.before.points - figure.points)
        return replace(figure, crowd=cloud)

    def traced(self, index: int) -> Ints:
        """The copies that leave trails: of a crowd, only the first."""
        return self.shown[index][: 1 if is_crowd(self.scene.entries[index].model) else None]

    def _path(self, index: int) -> Floats:
        """The shown copies' states, as drawn, after each tick of the last stride."""
        pendulum, shown = self.simulation.pendulums[index], self.traced(index)
        if pendulum.path.shape[1] == len(pendulum.states):
            path = pendulum.path[:, shown]
        else:
            steps = shown - pendulum.leader
            path = np.array(
                [pendulum.model.copies_of(state, steps) for state in pendulum.path[:, 0]]
            )
        if gathering := self._gatherings.get(index):
            for age in range(len(path)):
                path[-1 - age] += gathering.offsets[: len(shown)] * gathering.left_at(
                    self.simulation.tick - age
                )
        return path


def _hues_for(entry: Entry, copies: int) -> int:
    """A lone row spreads its hues along its masses."""
    is_row = len(entry.model.skeleton.tips) > 1
    return entry.model.equations.count if is_row and copies == 1 and entry.color else copies


def _samples_of(models: list[Model]) -> list[Ints]:
    sharing = max(sum(model.copies > 1 for model in models), 1)
    return [_sample_of(model, _MOST_MASSES_DRAWN // sharing) for model in models]


def _sample_of(model: Model, most_masses: int) -> Ints:
    most = max(most_masses // model.equations.count, 1)
    if not is_crowd(model):
        return spread(most, model.copies)
    arms = max(sum(part.strokes * len(part.joints) for part in model.skeleton.all(Links)), 1)
    return spread(max(min(4, most), min(200, most, _CROWD_ARMS // arms)), model.copies)
