"""What the lab draws over the scene: arrows, the ruler, the protractor and the ghost."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np
import pygame

from app.input.gesture import Gesture
from app.lab.context import LabContext
from app.lab.numbers import written
from app.live.framing import Framing
from app.live.gestures import arrow_rate
from app.live.ghost import draw_ghost, linked_masses
from render import text
from render.raster.canvas import Canvas
from render.theme import Theme, linear
from render.ticks import fixed
from render.ui.boxes import draw_box
from render.ui.hud import Reading, Tag
from render.ui.spacing import Spacing
from render.world import cues, tools
from render.world.camera import Camera
from render.world.painter import Sizes
from sim.analysis.forces import forces_on, has_known_masses
from sim.arrays import Floats, Ints, Point, as_point, as_xyz, in_space, places, spread, velocities
from sim.core.skeleton import Bars

_MOST_ARROWS = 8
_REACH = 30
"""In units of the interface."""


@dataclass
class Labels:
    tags: list[Tag] = field(default_factory=list)
    numbers: list[tuple[str, Floats]] = field(default_factory=list)
    """Written small and bare, as on a scale."""
    symbols: list[tuple[str, Floats]] = field(default_factory=list)
    """The same, but they name arrows, and so are brought into view rather than left out."""
    covered: list[pygame.Rect] = field(default_factory=list)
    """What they should keep off."""

    def cover(self, places: Floats, side: float) -> None:
        corners = np.nan_to_num(places).clip(-1e6, 1e6) - side / 2
        self.covered += [pygame.Rect(corner, (side, side)) for corner in corners.tolist()]

    def spaced(self, spacing: Spacing, size: int) -> Iterator[tuple[str, pygame.Rect, bool]]:
        """The symbols and then the numbers, each with its place and whether it is a symbol. One
        that has no room is left out."""

        def box_of(words: str, place: Floats) -> pygame.Rect:
            box = pygame.Rect(0, 0, text.figures_width(words, size) + size / 3, 1.15 * size)
            return box.move_to(center=place.clip(-1e6, 1e6).round().tolist())

        for words, place in self.symbols:
            if found := spacing.near(box_of(words, place)):
                yield words, found, True
        for words, place in self.numbers:
            if spacing.exactly(box := box_of(words, place)):
                yield words, box, False

    def write_bare(
        self, surface: pygame.Surface, theme: Theme, spacing: Spacing, size: int
    ) -> None:
        for words, box, is_symbol in self.spaced(spacing, size):
            if is_symbol:
                draw_box(surface, box, size / 3, theme.ground, theme.ground, opacity=0.8)
            ink = theme.text if is_symbol else theme.quiet_text
            text.write(surface, words, size, ink, box.center, "center")


@dataclass(frozen=True, eq=False)
class _Arrows:
    """One for each mass. The last is named, and read out."""

    name: str
    unit: str
    color: str
    tails: Floats
    values: Floats
    metres_each: float

    @property
    def last_size(self) -> float:
        return float(np.linalg.norm(self.values[-1]))


class Overlays:
    def __init__(self, context: LabContext, shown: set[str]) -> None:
        self._context, self.shown = context, shown
        self._arrows: list[_Arrows] = []
        self._places: dict[str, Floats] = {}
        self._ridden_to: Floats = np.zeros(0)
        for name in ("ruler", "protractor"):
            self._put_out(name)

    def toggle(self, name: str) -> None:
        self.shown ^= {name}
        self._put_out(name)

    def handles(self) -> dict[str, Floats]:
        """The places, in metres, that can be moved. Write to them to move them."""
        return {name: at for name, at in self._places.items() if name.split("_")[0] in self.shown}

    def gesture_at(self, pixel: Point, framing: Framing, unit: float) -> Gesture | None:
        """The ruler is taken by an end, and the protractor by its rim."""
        for name, place in self.handles().items():
            distance = math.dist(pixel, framing.camera.to_pixels(place))
            if name == "protractor_centre":
                distance = 2 * abs(distance - self._protractor_radius * framing.camera.scale)
            if distance < _REACH * unit:
                return _Carry(pixel, place, framing, self._context, _REACH * unit / 2)
        return None

    @property
    def readings(self) -> list[Reading]:
        """The sizes of the last mass's arrows."""
        words = self._context.words
        return [
            Reading(
                words(f"lab.{each.name}"), words.decimals(written(each.last_size, each.unit, 3))
            )
            for each in self._arrows
        ]

    def update(self) -> None:
        context, self._arrows = self._context, []
        if "protractor" in self.shown:
            self._ride()
        if not self.shown & {"velocities", "forces"}:
            return
        pendulum, model = context.pendulum, context.model
        motion = pendulum.motion(pendulum.leader, context.live.between)
        points = places(motion)
        if "velocities" in self.shown:
            each = 0.6 / arrow_rate(model)
            self._arrows.append(
                _Arrows("velocity", "m/s", "green", points[1:], velocities(motion)[1:], each)
            )
        if "forces" in self.shown and has_known_masses(model):
            forces, masses = forces_on(pendulum, context.simulation.tick), model.masses
            is_row = len(model.skeleton.tips) > 1
            heaviest = masses.gravitational.max() if is_row else masses.total
            # The whole weight on Earth is a quarter of the pendulum's length, whatever gravity is.
            each = 0.25 * self._reach / (9.81 * heaviest)
            uniform = bool(model.skeleton.all(Bars)) and not model.coordinates
            centres = forces.centres if uniform else points[1:]
            hinges = model.skeleton.hinges(points) if uniform else centres
            # Formulas tell only the sum of all that holds a point, and nothing of one without mass.
            name = "others" if model.coordinates else "tension"
            kept = masses.gravitational > 0 if model.coordinates else slice(None)
            self._arrows += [
                _Arrows("weight", "N", "blue", centres[kept], forces.weights[kept], each),
                _Arrows(name, "N", "orange", hinges[kept], forces.supports[kept], each),
            ]

    def draw(self, canvas: Canvas, camera: Camera, sizes: Sizes, unit: float) -> Labels:
        context, labels = self._context, Labels()
        pendulum, model, theme = context.pendulum, context.model, context.theme
        for arrows in self._arrows:
            starts = camera.to_pixels(arrows.tails)
            labels.cover(starts[-1:], 2 * float(np.max(sizes.bobs, initial=0)))
            ends = camera.to_pixels(arrows.tails + arrows.metres_each * arrows.values)
            for mass in spread(_MOST_ARROWS, len(starts)):
                cues.draw_arrow(
                    canvas, linear(theme.palette[arrows.color]), starts[mass], ends[mass], unit
                )
            labels.cover(np.linspace(starts[-1], ends[-1], 6), 14 * unit)
            way = camera.apparent(arrows.tails[-1], arrows.values[-1])
            if size := math.hypot(*way):
                place = ends[-1] + way / size * (70, -26) * unit  # beyond its head
                value = context.words.decimals(written(arrows.last_size, arrows.unit, 3))
                symbol = context.words(f"lab.{arrows.name}_symbol")
                labels.symbols.append((f"{symbol} = {value}", place))
        if "ruler" in self.shown:
            ends = np.array([self._places["ruler_start"], self._places["ruler_end"]])
            metres, pixels = math.dist(*ends), camera.project(ends)
            numbers = tools.draw_ruler(canvas, theme, pixels, metres, unit)
            labels.numbers += [(context.words.decimals(each), place) for each, place in numbers]
            labels.cover(np.linspace(pixels[0, :2], pixels[1, :2], 24), 4 * unit)
            place = pixels[1, :2] + np.array([0, 44 * unit])
            labels.tags.append(
                Tag(context.words.decimals(written(metres, "m")), as_point(place), small=True)
            )
        if "protractor" in self.shown:
            points = places(pendulum.motion(pendulum.leader, context.live.between))
            self._draw_protractor(canvas, camera, points, unit, labels)
        if pendulum.probes and not pendulum.probes.is_lost and not pendulum.hands:
            ghost = model.motion(pendulum.probes.ghost, pendulum.shift(context.live.between))
            draw_ghost(canvas, camera, theme, model.skeleton, ghost, sizes, unit)
        return labels

    def _draw_protractor(
        self, canvas: Canvas, camera: Camera, points: Floats, unit: float, labels: Labels
    ) -> None:
        """It reads the direction of the mass after the joint that it is nearest to."""
        theme, place = self._context.theme, self._places["protractor_centre"]
        centre, radius = camera.to_pixels(place), min(self._protractor_radius * camera.scale, 1e4)
        points = as_xyz(points)[:, : len(place)]
        masses = self._measurable
        hinges = self._context.model.skeleton.hinges(points)[masses]
        joint = masses[np.linalg.norm(hinges - place, axis=1).argmin()]
        plane, angle = camera.upright_plane(place, points[joint + 1] - place)
        labels.numbers += tools.draw_protractor(canvas, theme, centre, radius, unit, plane)
        cues.draw_angle(canvas, theme, centre, angle, 0.6 * radius, unit, plane)
        degrees = fixed(math.degrees(angle), 1)
        words = self._context.words("unit.degrees", value=degrees)
        labels.tags.append(Tag(words, (centre[0], centre[1] - 0.3 * radius), small=True))

    @property
    def _measurable(self) -> Ints:
        """The masses that hang from links, or else all."""
        skeleton = self._context.model.skeleton
        return (
            linked if len(linked := linked_masses(skeleton)) else np.arange(len(skeleton.parents))
        )

    def _ride(self) -> None:
        """Until it is moved, a mechanism's protractor stays on the first hinge, which may move."""
        context, place = self._context, self._places["protractor_centre"]
        if context.model.coordinates and np.array_equal(place, self._ridden_to):
            points = places(context.pendulum.motion(context.pendulum.leader, context.live.between))
            hinge = context.model.skeleton.hinges(points)[self._measurable[0]]
            place[:] = as_xyz(hinge)[: len(place)]
            self._ridden_to = place.copy()

    @property
    def _protractor_radius(self) -> float:
        return 0.3 * self._reach

    @property
    def _reach(self) -> float:
        """What the picture has room for."""
        model = self._context.model
        return model.skeleton.reach * self._context.live.room_to_grow(model)

    def _put_out(self, name: str) -> None:
        model = self._context.model
        self._context.live.headroom = 0.38 * ("protractor" in self.shown)
        reach, axes = model.skeleton.reach, 3 if self._context.live.space else 2
        offsets = {
            "protractor_centre": (0, 0),
            "ruler_start": (-0.4 * self._reach, 0),
            "ruler_end": (-0.4 * self._reach, -reach),
        }
        for handle, offset in offsets.items():
            if handle.startswith(name):
                self._places[handle] = in_space(model.pivot + offset, axes)
        if name == "protractor":
            self._ridden_to = self._places["protractor_centre"].copy()


class _Carry(Gesture):
    """Moves a handle, which snaps to the pivot and the masses."""

    def __init__(
        self, pixel: Point, place: Floats, framing: Framing, context: LabContext, snap: float
    ) -> None:
        super().__init__(pixel)
        self._place, self._framing, self._context, self._snap = place, framing, context, snap
        self._offset = framing.camera.to_plane(place) - framing.camera.to_metres(pixel)

    def update(self, elapsed: float, snapping: bool) -> None:
        if self.dragged:
            camera, context = self._framing.camera, self._context
            target = self._offset + camera.to_metres(self.pixel)
            points = places(context.pendulum.motion(0))
            points = np.concatenate([points, context.model.skeleton.hinges(points)])
            gaps = np.linalg.norm(camera.to_plane(points) - target, axis=1) * camera.scale
            if gaps.min() < self._snap:
                self._place[:] = as_xyz(points[gaps.argmin()])[: len(self._place)]
            else:
                self._place[:] = camera.in_room(target, self._place)
