"""The chaos map beside its live pendulum: pointing poses it, and a click lets it go."""

import math

import numpy as np
import pygame

from app.input.gesture import Drag
from app.input.pointers import Pointers
from app.live.playback import Playback
from app.live.scene import LiveScene
from app.maps.job import MapJob, scale_for
from app.maps.watch import BasinWatch, FlipWatch
from assets.catalogue import Catalogue
from render.raster.canvas import Canvas, new_surface
from render.raster.color_scale import ColorScale
from render.theme import Theme
from render.ui.hud import Reading, Tag, unit_for
from render.ui.map_panel import MapPanel
from render.world import cues
from render.world.camera import Camera
from sim.analysis.chaos_map import ChaosMap, Patch, has_basins, usual_seconds
from sim.arrays import Point, as_point

_SETTLE_SECONDS = 0.45
"""After a click, the pointer must move and then rest this long before it poses the pendulum
again, so that it can cross the map without ending the run."""


class MapView:
    def __init__(
        self, live: LiveScene, playback: Playback, words: Catalogue, panel: MapPanel
    ) -> None:
        self._live, self._playback, self._words = live, playback, words
        model = live.scene.models[0]
        self.panel, self.patch = panel, Patch.of(model)
        self._seconds = usual_seconds(model)
        self.watch = (BasinWatch if has_basins(model) else FlipWatch)(
            live.simulation, self._seconds
        )
        live.watchers.append(self.watch.after_stride)
        self.job = MapJob(self._new_map())
        self.hint = "magnets" if has_basins(model) else "map"
        self.is_aiming = False
        """The pendulum stands still, in the pose that is pointed at."""
        self._clicked_at: Point | None = None
        self._pixel: Point | None = None
        self._resting = self._job_age = 0.0
        self._painted: object = None
        self._image = self._picture = new_surface((1, 1))

    def close(self) -> None:
        self.job.cancel()

    def covers(self, pixel: Point) -> bool:
        return self.panel.plot.collidepoint(pixel)

    def show_all(self) -> None:
        self.patch = Patch.of(self._live.scene.models[0])

    def zoom(self, pixel: Point, factor: float) -> None:
        self.move(self.angles_at(pixel), pixel, self.patch.span / factor)

    def move(self, angles: Point, pixel: Point, span: float) -> None:
        self.patch = self.patch.showing(angles, *self.panel.place_of(pixel), span)

    def angles_at(self, pixel: Point) -> Point:
        return self.patch.angles_at(*self.panel.place_of(pixel))

    def release(self, pixel: Point) -> None:
        self._pose(pixel)
        self.is_aiming, self._clicked_at = False, pixel
        self._playback.set_paused(False, self._live)

    def update(self, elapsed: float, area: pygame.Rect, pointers: Pointers) -> None:
        if area != self.panel.whole:
            self.panel = MapPanel(area, self.panel.scale)
        old = self.job.map
        wanted = (self._live.scene.models[0], self.patch, self.panel.plot.size)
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

    def draw_flip(self, canvas: Canvas, theme: Theme, camera: Camera) -> list[Tag]:
        """Leave a pale copy of the link where it went over."""
        if not (flip := self.watch.seen):
            return []
        unit = unit_for(self.panel.whole.size, theme.scale)
        hinge, mass = camera.to_pixels(np.array([flip.hinge, flip.mass]))
        cues.draw_flipped_link(
            canvas, theme, hinge, mass, unit, self._live.simulation.time - flip.seconds
        )
        words = self._words("map.flip", value=f"{flip.seconds:.2f}")
        return [Tag(words, (mass[0], mass[1] - 52 * unit))]

    def draw(self, surface: pygame.Surface, theme: Theme) -> None:
        panel, words, job = self.panel, self._words, self.job
        progress, patch = job.progress, job.map.patch
        # Early passes change the whole picture; after them, a few repaints a second will do.
        live = progress if progress < 0.03 else math.floor(40 * progress)
        if self._painted != (painted := (job, live, theme, panel, words.language)):
            self._painted = painted
            self._paint(theme)
        surface.blit(self._picture, panel.area, panel.area)
        labels = []
        if (zoom := patch.whole / patch.span) > 1:
            labels.append(words("map.zoom", factor=f"{zoom:,.0f}" if zoom >= 10 else f"{zoom:.1f}"))
        if progress < 1:
            labels.append(words("map.working", percent=int(100 * progress)))
        panel.draw_status(surface, theme, labels, progress)
        if self.watch.start:
            panel.draw_marker(surface, patch.place_of(self.watch.start))

    def _paint(self, theme: Theme) -> None:
        """The map with its axes and legend, in the window's own coordinates."""
        panel, words, chaos_map = self.panel, self._words, self.job.map
        if self._picture.size != panel.area.bottomright:
            self._picture = new_surface(panel.area.bottomright)
        if self._image.size != chaos_map.size:
            self._image = new_surface(chaos_map.size)
        picture, patch, model = self._picture, chaos_map.patch, chaos_map.model
        scale = scale_for(chaos_map, theme)
        scale.paint(chaos_map.times, self._image)
        panel.draw_ground(picture, theme)
        picture.blit(self._image, panel.plot)
        low, high = (np.degrees(patch.angles_at(*corner)).tolist() for corner in ((0, 1), (1, 0)))
        panel.draw_axes(picture, theme, words, "basins" if has_basins(model) else "map", low, high)
        if isinstance(scale, ColorScale):
            panel.draw_legend(picture, theme, words, scale)
        else:
            magnets = model.skeleton.anchors
            places = [patch.place_of(as_point(each / model.span)) for each in magnets]
            panel.draw_magnets(picture, theme, words, places)

    def _new_map(self) -> ChaosMap:
        return ChaosMap(self._live.scene.models[0], self.panel.plot.size, self._seconds, self.patch)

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
        elif (moved or self.is_aiming) and self.angles_at(pixel) != self.watch.start:
            self._pose(pixel)

    def _pose(self, pixel: Point) -> None:
        self.is_aiming, self._clicked_at = True, None
        self._live.place(0, np.array([*self.angles_at(pixel), 0.0, 0.0]))
        self._playback.reset_pacing()
        self.watch.refresh()


class MapDrag(Drag):
    """Moves the map; without movement it is a click, which lets the pendulum go."""

    def __init__(self, pixel: Point, view: MapView) -> None:
        super().__init__(pixel)
        self._view, self.slop = view, max(0.014 * view.panel.plot.width, 3)

    def carry(self, start: Point, end: Point, zoom: float) -> None:
        self._view.move(self._view.angles_at(start), end, self._view.patch.span / zoom)

    def finish(self, elapsed: float, snapping: bool) -> None:
        self.update(elapsed, snapping)
        if not self.dragged:
            self._view.release(self._done)
