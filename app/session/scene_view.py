"""One scene as the window shows it: running, with its camera, hands, map and lab."""

from dataclasses import dataclass, field, replace

import numpy as np
import pygame

from app.input.pointers import Pointers
from app.lab.context import LabContext
from app.lab.lab import Lab, LabSetup
from app.live.brake import AutoBrake
from app.live.crowd_limiter import CrowdLimiter
from app.live.framing import Framing
from app.live.handling import Handling
from app.live.hud import Hud
from app.live.playback import Playback
from app.live.recovery import Recovery
from app.live.scene import LiveScene
from app.maps.view import MapView
from assets.catalogue import Catalogue
from render import text
from render.raster.canvas import Canvas
from render.raster.strips import clipped
from render.theme import Theme
from render.ui.hud import unit_for
from render.ui.widgets import type_size
from render.world.camera import Camera, Viewport
from render.world.cues import draw_dots
from scenes.saving import starting_at
from scenes.scene import Scene
from sim.arrays import Floats
from sim.core.model import MOST_MASSES, Model
from sim.integrate.step_control import TooFastError


@dataclass(frozen=True)
class Setup:
    lab: LabSetup = field(default_factory=LabSetup)
    is_film: bool = False
    """A film shows every member of a crowd, however long that takes, and keeps no history."""
    is_poster: bool = False
    """Whether it will be drawn in strips."""
    has_brake: bool = False
    """Whether wild motion is calmed, apart from in the lab or a timed experiment."""


class SceneView:
    def __init__(
        self,
        scene: Scene,
        playback: Playback,
        hud: Hud,
        pointers: Pointers,
        words: Catalogue,
        theme: Theme,
        area: pygame.Rect,
        setup: Setup,
    ) -> None:
        self._playback, self._hud, self._pointers, self._words = playback, hud, pointers, words
        self._is_film, rewinds = setup.is_film, "timeline" in setup.lab.offered
        self.live = (
            LiveScene(scene, MOST_MASSES, is_public=hud.is_public)
            if setup.is_film
            else LiveScene(scene, rewinds=rewinds, is_public=hud.is_public)
        )
        playback.reset_pacing()
        context = LabContext(self.live, playback, words, theme, hud.notify)
        self.lab = Lab(context, setup.lab)
        if not (setup.lab.offered or self.lab.is_shown):
            context.stop_recording()
        self._beside_lab = self.lab.lay_out(area)
        self.map: MapView | None = None
        if "map" in scene.instruments:
            size = self._map_type(area, theme)
            self.map = MapView(self.live, playback, words, self._beside_lab, size, setup.is_poster)
        self.framing = Framing(self.live, self._room(0, theme))
        self.handling = Handling(self.live, self.framing, playback, pointers, min(area.size))
        self._limiter = CrowdLimiter(self.live, playback)
        self._recovery = Recovery(self.live, playback, may_stop=not hud.is_public)
        self.brake = AutoBrake(self.live, min(area.size) / self.framing.camera.scale)
        self.has_brake = setup.has_brake and "clock" not in scene.instruments
        self._drawing_cost = 0.0
        self._first_models = scene.models
        self.has_run = False
        self.began_changed = False
        """Whether its scene was already the user's work, and not a file's."""

    @property
    def poses(self) -> dict[int, Floats]:
        """The starts that the user has set, by pendulum. Pointing at a map does not count."""
        starts = enumerate(zip(self.live.simulation.starts, self.live.scene.models, strict=True))
        return {
            index: start
            for index, (start, model) in starts
            if not (self.map or np.array_equal(start, model.start()))
        }

    @property
    def is_changed(self) -> bool:
        models = self.live.scene.models
        return self.began_changed or models != self._first_models or bool(self.poses)

    @property
    def area(self) -> pygame.Rect:
        """What the panels leave for the pendulums."""
        return self.map.panel.rest if self.map else self._beside_lab

    @property
    def unit(self) -> float:
        """Beside the lab, the tools' numbers are as large as its ticks."""
        least = self.lab.dock.style.tick_size / 17 * self.lab.is_shown
        return max(unit_for(self.area.size, self.lab.context.theme.scale), least)

    @property
    def is_working(self) -> bool:
        """On a map or a section."""
        return bool(self.map and self.map.job.progress < 1) or self.lab.is_working

    def moment(self) -> Scene:
        """A scene that starts where this one is now, with the same view and instruments open."""
        models = [starting_at(*pendulum.moment()) for pendulum in self.live.simulation.pendulums]
        return self._showing(models)

    def set_up(self) -> Scene:
        """As `moment`, but it starts where this one does when it is begun again."""
        models = self.live.scene.models
        for index, start in self.poses.items():
            models[index] = starting_at(models[index], start)
        return self._showing(models)

    def _showing(self, models: list[Model]) -> Scene:
        scene = self.live.scene.with_models(models)
        return replace(self.lab.as_shown(scene), view=self.framing.view)

    def continue_from(self, old: "SceneView", camera: Camera) -> None:
        """For a scene that the builder has made out of `old`."""
        self.began_changed, self.framing.camera = old.is_changed, camera
        self.lab.continue_from(old.lab)

    def frame_afresh(self, theme: Theme) -> None:
        """At once, for when the words around it have changed before it was ever seen."""
        self.framing.update(0, self._room(0, theme), True, [], self._playback.paused)

    def fit(self) -> None:
        self.framing.fit()
        if self.map:
            self.map.show_all()

    def close(self) -> None:
        """Stop all background work."""
        self.lab.close()
        if self.map:
            self.map.close()

    def update(
        self, elapsed: float, area: pygame.Rect, size: tuple[int, int], theme: Theme, resized: bool
    ) -> None:
        """`area` is its part of a picture of `size`."""
        pointers, self.lab.context.theme, self.has_run = self._pointers, theme, True
        self.lab.update(elapsed)
        if self.map:
            self.map.update(elapsed, self._beside_lab, self._map_type(area, theme), pointers)
        self.brake.update(elapsed, may_act=self.has_brake and not self.lab.is_shown)
        try:
            self._playback.advance(self.live, 0 if self.map and self.map.is_aiming else elapsed)
        except TooFastError as error:
            if self._is_film:
                raise
            pointers.cancel()
            if notice := self._recovery.recover(error):
                self._hud.notify(notice)
        if not self._is_film:
            self._limiter.update(elapsed, self._drawing_cost)
        self.lab.overlays.update()
        self._beside_lab = self.lab.lay_out(area)
        if self.map and self.map.panel.whole != self._beside_lab:
            self.map.update(0, self._beside_lab, self._map_type(area, theme), pointers)
        if self._hud.is_public:  # beside a large plot, room at the sides would make it tiny
            self.live.elbow_room = 0.6 if 2 * self.area.width > self.area.height else 0.2
        hands = [gesture.pixel for gesture in pointers.holding]
        self.framing.spring_back(elapsed, is_touched=bool(pointers.gestures))
        self.framing.update(
            elapsed, self._room(elapsed, theme), resized, hands, self._playback.paused
        )
        self.handling.update(elapsed, min(size))

    def draw(
        self, surface: pygame.Surface, canvas: Canvas, theme: Theme, invitation: float | None
    ) -> None:
        if not self.lab.fills_window:
            with clipped(surface, self._beside_lab):
                self._draw_scene(surface, canvas, theme, invitation)
        if self.lab.is_shown:
            self.lab.dock.draw(surface)

    def _draw_scene(
        self, surface: pygame.Surface, canvas: Canvas, theme: Theme, invitation: float | None
    ) -> None:
        live, camera, began = self.live, self.framing.camera, self._playback.clock()
        sizes = live.draw(canvas, camera, theme, min(surface.size))
        self.brake.draw(canvas, camera, theme, min(surface.size))
        labels = self.lab.overlays.draw(canvas, camera, sizes[self.lab.context.index], self.unit)
        labels.tags += self.handling.draw(canvas, theme, self._words, sizes, invitation)
        if self._playback.paused:
            labels.cover(np.array([self.handling.arrow.ring]), 24 * self.unit)
        if self.map:
            labels.tags += self.map.draw_cues(canvas, theme, camera, sizes[0])
        if "distance" in live.scene.instruments:
            first, second = (camera.to_pixels(live.place_of(spot)) for spot in live.rivals)
            draw_dots(canvas, theme, first, second, 0, self.unit)
        self._hud.add_marks(canvas)
        canvas.finish(surface.subsurface(self.area.clip(surface.get_rect())), theme)
        self._drawing_cost = self._playback.clock() - began  # a crowd's drawing is never put off

        size = max(text.points(17 * self.unit), self._least_type)
        with clipped(surface, self.area):
            spacing = self._hud.write(surface, theme, self._playback, labels.tags, labels.covered)
            labels.write_bare(surface, theme, spacing, size)
        if self.map:
            self.map.draw(surface, theme)

    @property
    def _least_type(self) -> int:
        return max(self.lab.dock.style.size * self.lab.is_shown, self._hud.least_type)

    def _map_type(self, area: pygame.Rect, theme: Theme) -> int:
        if self._hud.is_public:
            return type_size(area.size, theme.scale)
        return text.points(20 * unit_for(self._beside_lab.size, theme.scale))

    def _room(self, elapsed: float, theme: Theme) -> Viewport:
        readings = [*self.lab.readings, *(self.map.readings() if self.map else ())]
        hint = self.map.hint if self.map else "space" if self.live.space else "playing"
        hint = "paused" if self._playback.paused else hint
        return self._hud.update(
            elapsed, self.live, theme, self.area, hint, readings, self._least_type
        )
