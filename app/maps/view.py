"""The chaos map beside its live pendulum: pointing poses it, and a click lets it go."""

import math

import numpy as np
import pygame

from app.input.gesture import Drag
from app.input.pointers import Pointers
from app.live.ghost import draw_ghost
from app.live.playback import Playback
from app.live.scene import LiveScene
from app.maps.fine import SKETCH, FineMap
from app.maps.job import MapJob, scale_for
from app.maps.picture import MapPicture
from app.maps.watch import WATCHES
from assets.catalogue import Catalogue
from render.plot import Axis
from render.raster.canvas import Canvas
from render.raster.color_scale import BasinScale, ColorScale
from render.theme import Theme
from render.ui.hud import Reading, Tag, unit_for
from render.ui.map_panel import MapPanel
from render.world import cues
from render.world.camera import Camera
from render.world.painter import Sizes
from sim.analysis.chaos_map import ChaosMap, Patch, plane_of
from sim.arrays import Floats, Point, as_point
from sim.core.model import Model
from sim.core.plane import Outcome, Plane

_SETTLE_SECONDS = 0.45
"""After a click, the pointer must move and then rest this long before it poses the pendulum
again, so that it can cross the map without ending the run."""


class MapView:
    def __init__(
        self,
        live: LiveScene,
        playback: Playback,
        words: Catalogue,
        area: pygame.Rect,
        size: int,
        is_poster: bool = False,
    ) -> None:
        """`size` is that of its type."""
        self._is_poster = is_poster
        self._fine: FineMap | None = None
        self._live, self._playback, self._words = live, playback, words
        model = live.scene.models[0]
        self.panel, self.patch = self._panel_in(area, size), Patch.of(model)
        self._seconds, outcome = self._plane.seconds, self._plane.outcome
        self.watch = WATCHES[outcome](live.simulation, self._seconds)
        live.watchers.append(self.watch.after_stride)
        self.job = MapJob(self._new_map())
        self.hint = "magnets" if outcome is Outcome.BASIN else "map"
        self.is_aiming = False
        """The pendulum stands still, in the pose that is pointed at."""
        self._clicked_at: Point | None = None
        self._pixel: Point | None = None
        self._resting = self._job_age = 0.0
        self.picture = MapPicture(self._paint_around, self._paint_over)

    @property
    def _plane(self) -> Plane:
        return plane_of(self._live.scene.models[0])

    @property
    def _samples(self) -> tuple[int, int]:
        return SKETCH if self._is_poster else self.panel.plot.size

    def close(self) -> None:
        self.job.cancel()
        if self._fine:
            self._fine.close()

    def covers(self, pixel: Point) -> bool:
        return self.panel.plot.collidepoint(pixel)

    def show_all(self) -> None:
        self.patch = Patch.of(self._live.scene.models[0])

    def zoom(self, pixel: Point, factor: float) -> None:
        self.move(self.point_at(pixel), pixel, self.patch.span / factor)

    def move(self, point: Point, pixel: Point, span: float) -> None:
        self.patch = self.patch.showing(point, *self.panel.place_of(pixel), span)

    def point_at(self, pixel: Point) -> Point:
        return self.patch.point_at(*self.panel.place_of(pixel))

    def release(self, pixel: Point) -> None:
        self._pose(pixel)
        self.is_aiming, self._clicked_at = False, pixel
        self._playback.set_paused(False, self._live)

    def update(self, elapsed: float, area: pygame.Rect, size: int, pointers: Pointers) -> None:
        if (area, size) != (self.panel.whole, self.panel.size):
            self.panel = self._panel_in(area, size)
        old = self.job.map
        wanted = (self._live.scene.models[0], self.patch, self._samples)
        if (whole := Patch.of(wanted[0])).whole != self.patch.whole:
            self.patch = whole
        # While the model keeps changing, each map gets to show its coarsest picture.
        self._job_age += elapsed
        is_early = old.model is not wanted[0] and self.job.progress < 0.004 and self._job_age < 0.15
        if (old.model, old.patch, old.size) != wanted and not is_early:
            self._job_age = 0.0
            self.job.cancel()
            new = self._new_map()
            new.inherit(old)
            self.job = MapJob(new)
        self._aim(elapsed, None if pointers.holding else pointers.pixel)
        self.watch.refresh()

    def readings(self) -> list[Reading]:
        return self.watch.readings(self._words, self.is_aiming)

    def draw_cues(self, canvas: Canvas, theme: Theme, camera: Camera, sizes: Sizes) -> list[Tag]:
        """The neighbouring start, or a pale copy of the link where it went over."""
        unit, model = unit_for(self.panel.whole.size, theme.scale), self._live.scene.models[0]
        if (state := self.watch.neighbour(self._live.between)) is not None:
            draw_ghost(canvas, camera, theme, model.skeleton, model.motion(state), sizes, unit)
        if not (flip := self.watch.seen):
            return []
        hinge, mass = camera.to_pixels(np.array([flip.hinge, flip.mass]))
        cues.draw_flipped_link(
            canvas, theme, hinge, mass, unit, self._live.simulation.time - flip.seconds
        )
        words = self._words("map.flip", value=f"{flip.seconds:.2f}")
        return [Tag(words, (mass[0], mass[1] - 52 * unit))]

    def draw(self, surface: pygame.Surface, theme: Theme) -> None:
        panel, words, job = self.panel, self._words, self.job
        progress, patch = job.progress, job.map.patch
        if self._is_poster:
            self._fine = self._fine or FineMap(job.map, panel.plot)
            self._fine.draw(surface, scale := scale_for(job.map, theme))
            self._paint_around(surface, theme, scale)
            self._paint_over(surface)
        else:
            self.picture.draw(surface, job, panel, theme, words.language)
        labels = []
        if (zoom := patch.whole / patch.span) > 1:
            labels.append(words("map.zoom", factor=f"{zoom:,.0f}" if zoom >= 10 else f"{zoom:.1f}"))
        if self._live.is_public:
            progress = 1.0
        elif job.has_lost:
            labels.append(words("map.lost"))
        if progress < 1:
            labels.append(words("map.working", percent=int(100 * progress)))
        panel.draw_status(surface, theme, labels, progress)
        if self.watch.start:
            panel.draw_marker(surface, patch.place_of(self.watch.start))

    def _paint_around(
        self, picture: pygame.Surface, theme: Theme, scale: ColorScale | BasinScale
    ) -> None:
        panel, words, chaos_map = self.panel, self._words, self.job.map
        panel.draw_ground(picture, theme)
        kind = self.watch.table
        if panel.has_axes:
            panel.draw_axes(picture, theme, words, _axes_of(chaos_map, kind, words))
        if isinstance(scale, ColorScale):
            panel.draw_legend(picture, theme, words, kind, scale)
        else:
            panel.draw_magnets(picture, theme, words, scale.magnets)

    def _paint_over(self, picture: pygame.Surface) -> None:
        patch, model = self.job.map.patch, self.job.map.model
        if self.job.map.plane.outcome is Outcome.BASIN:
            places = [patch.place_of(as_point(at / model.span)) for at in model.skeleton.anchors]
            self.panel.draw_numbers(picture, places)

    def _panel_in(self, area: pygame.Rect, size: int) -> MapPanel:
        """In public it is larger, and a map of the plate that lies beside it has no axes."""
        if not self._live.is_public:
            return MapPanel(area, size)
        is_of_plate = self._plane.outcome is Outcome.BASIN
        return MapPanel(area, size, 0.57 if is_of_plate else 0.68, has_axes=not is_of_plate)

    def _new_map(self) -> ChaosMap:
        return ChaosMap(self._live.scene.models[0], self._samples, self._seconds, self.patch)

    def _aim(self, elapsed: float, pixel: Point | None) -> None:
        """A pose that the pointer leaves is let go, so that the pendulum never hangs frozen."""
        moved, self._pixel = pixel != self._pixel, pixel
        self._resting = 0.0 if moved else self._resting + elapsed
        # A pose would cost a replay its future, so there it takes a click.
        if (
            not (pixel and self.panel.plot.collidepoint(pixel))
            or self._live.simulation.is_replaying
        ):
            self.is_aiming = False
        elif self._clicked_at:
            away = math.dist(pixel, self._clicked_at) > 0.012 * self.panel.plot.width
            if away and self._resting >= _SETTLE_SECONDS:
                self._pose(pixel)
        elif moved or self.is_aiming:
            start = self._live.simulation.starts[0]
            if not (self.watch.start and np.array_equal(self._state_at(pixel), start)):
                self._pose(pixel)

    def _state_at(self, pixel: Point) -> Floats:
        return self._plane.states(np.array(self.point_at(pixel)))

    def _pose(self, pixel: Point) -> None:
        """A place where the formulas give no number is passed over."""
        state, model = self._state_at(pixel), self._live.scene.models[0]
        if model.coordinates and not _is_defined(model, state):
            return
        self.is_aiming, self._clicked_at = True, None
        self._live.place(0, state)
        self._playback.reset_pacing()
        self.watch.refresh()


def _is_defined(model: Model, state: Floats) -> bool:
    with np.errstate(all="ignore"):
        return bool(np.isfinite(model.energy(state).total + model.motion(state).sum()))


def _axes_of(chaos_map: ChaosMap, kind: str, words: Catalogue) -> list[Axis]:
    corners = np.array([chaos_map.patch.point_at(*corner) for corner in ((0, 1), (1, 0))])
    states, axes = chaos_map.plane.states(corners), []
    for axis, which in zip(chaos_map.plane.axes, ("first", "second"), strict=True):
        ends = np.degrees(states) if axis.unit.startswith("°") else states
        if axis.name:
            unit = f" ({axis.unit})" * (axis.unit not in ("", "°"))
            label = words("map.named", name=axis.name + unit)
        else:
            label = words(f"{kind}.{which}_angle")
        low, high = ends[:, axis.index].tolist()
        axes.append(Axis(label, axis.unit, low, max(high, math.nextafter(low, math.inf))))
    return axes


class MapDrag(Drag):
    """Moves the map; without movement it is a click, which lets the pendulum go."""

    def __init__(self, pixel: Point, view: MapView) -> None:
        super().__init__(pixel)
        self._view, self.slop = view, max(0.014 * view.panel.plot.width, 3)

    def carry(self, start: Point, end: Point, zoom: float) -> None:
        self._view.move(self._view.point_at(start), end, self._view.patch.span / zoom)

    def finish(self, elapsed: float, snapping: bool) -> None:
        self.update(elapsed, snapping)
        if not self.dragged:
            self._view.release(self._done)
