"""The running program, apart from its window: what is on show, and what each action does."""

import pygame

import assets
from app import bindings
from app.bindings import Action
from app.framing import Framing
from app.gallery import Gallery
from app.governor import Governor
from app.hud import Hud
from app.map_view import MapView
from app.playback import LONGEST_FRAME, Playback
from app.playlist import Playlist
from app.pointer import Pointer
from app.stage import Stage
from assets.catalogue import Catalogue
from render.camera import Room
from render.canvas import Canvas
from render.cues import draw_dots
from render.help_panel import HelpPanel
from render.theme import Theme
from sim.arrays import Point
from sim.step_control import NonFiniteError


class Player:
    def __init__(
        self,
        playlist: Playlist,
        theme: Theme,
        words: Catalogue,
        paused: bool,
        size: tuple[int, int],
    ) -> None:
        self.playlist, self.theme, self.words = playlist, theme, words
        self.running, self.fullscreen, self.helping = True, False, False
        self.playback = Playback(paused)
        self.hud = Hud(words)
        self.gallery = Gallery(playlist, words, size)
        self.size = size
        self._starts_paused = paused
        self._canvas = Canvas()
        self._help: HelpPanel | None = None
        self._invitation: float | None = 0.0
        """Seconds for which a ripple has invited a first grab; None once there has been one."""
        self.map: MapView | None = None
        self._drawing_cost = 0.0
        self._stage_scene()

    @property
    def title(self) -> str:
        return self.words("window.title", scene=self.words.pick(self.stage.scene.title))

    @property
    def pointing(self) -> bool:
        return not self.gallery.is_open and self.pointer.is_on_something

    @property
    def scene_area(self) -> pygame.Rect:
        return self.map.panel.rest if self.map else self._free_area

    @property
    def _free_area(self) -> pygame.Rect:
        return self._help_panel().rest if self.helping else pygame.Rect((0, 0), self.size)

    def covers(self, pixel: Point) -> bool:
        """Whether a panel lies over `pixel`."""
        return not self.scene_area.collidepoint(pixel)

    def show(self, index: int) -> None:
        """Start scene `index` afresh."""
        before = (self.stage.show_trails, self.pointer.pixel, self.pointer.snapping)
        self.playlist.index = index % len(self.playlist.scenes)
        self.gallery.is_open = False
        self._stage_scene()
        self.stage.show_trails, self.pointer.pixel, self.pointer.snapping = before

    def close(self) -> None:
        """Stop all background work."""
        self.gallery.close()
        if self.map:
            self.map.close()

    def act(self, action: Action) -> None:
        playback, stage = self.playback, self.stage
        if action in (Action.GALLERY, Action.PAUSE, Action.STEP, Action.RESTART):
            self.pointer.cancel()
        match action:
            case Action.PREVIOUS_SCENE:
                self.show(self.playlist.index - 1)
            case Action.NEXT_SCENE:
                self.show(self.playlist.index + 1)
            case Action.GALLERY | Action.BACK if self.gallery.is_open:
                self.gallery.is_open = False
            case Action.GALLERY:
                self.gallery.open()
            case Action.PAUSE:
                playback.set_paused(not playback.paused, stage)
                self.hud.show_hint(playback.paused)
            case Action.STEP:
                playback.step(stage)
            case Action.SLOWER | Action.FASTER:
                playback.change_speed(1 if action is Action.FASTER else -1)
            case Action.RESTART:
                stage.restart()
                playback.begin_scene()
            case Action.RESET:
                playback.speed, playback.paused = 1.0, self._starts_paused
                stage.show_trails, self.helping = True, False
                self.hud.show_hint(True)
                self.show(self.playlist.index)
            case Action.TRAILS:
                stage.show_trails = not stage.show_trails
                self.hud.notify("notice.trails_on" if stage.show_trails else "notice.trails_off")
            case Action.FIT:
                self.framing.fit()
                if self.map:
                    self.map.show_all()
            case Action.THEME:
                names = assets.names("themes")
                self.theme = Theme.load(names[(names.index(self.theme.name) + 1) % len(names)])
            case Action.FULL_SCREEN:
                self.fullscreen = not self.fullscreen
            case Action.HELP:
                self.helping = self.gallery.is_open or not self.helping
                self.gallery.is_open = False
            case Action.BACK if self.helping:
                self.helping = False
            case Action.BACK:
                self.fullscreen = False
            case Action.QUIT:
                self.running = False

    def update(self, elapsed: float, size: tuple[int, int]) -> None:
        elapsed = min(elapsed, LONGEST_FRAME)
        resized, self.size = size != self.size, size
        if resized:
            self.pointer.cancel()  # the scene has moved under the pointer
        self.pointer.picture = min(size)
        if not self.gallery.is_open:
            self.pointer.update(elapsed)
            if self.map:
                self.map.update(elapsed, self._free_area, self.pointer)
            try:
                self.playback.advance(self.stage, 0 if self.map and self.map.is_aiming else elapsed)
            except NonFiniteError:
                self._recover()
        if self._invitation is not None:
            self._invitation = None if self.pointer.has_grabbed else self._invitation + elapsed
        self._governor.update(elapsed, self._drawing_cost)
        room = self._room(elapsed)
        hand = (
            self.pointer.gesture.pixel
            if self.pointer.gesture and self.pointer.is_handling
            else None
        )
        self.framing.update(elapsed, room, resized, hand, self.playback.paused)

    def draw(self, surface: pygame.Surface) -> None:
        if self.gallery.is_open:
            self.gallery.draw(surface, self.theme)
            return
        canvas, theme, began = self._canvas, self.theme, self.playback.clock()
        drawn = self.stage.draw(canvas, self.framing.camera, theme, min(self.size))
        tags = self.pointer.draw(canvas, theme, self.words, drawn, self._invitation)
        if self.map:
            tags += self.map.draw_flip(canvas, theme, self.framing.camera)
        if "distance" in self.stage.scene.instruments:
            ends = (
                self.stage.motion_at(spot, self.stage.between)[:2] for spot in self.stage.rivals
            )
            first, second = map(self.framing.camera.to_pixels, ends)
            draw_dots(canvas, theme, first, second, 0, min(self.size) / 1080)
        self.hud.add_marks(canvas)
        canvas.finish(surface, theme)
        self._drawing_cost = self.playback.clock() - began
        self.hud.write(surface, theme, self.playback, tags)
        if self.map:
            self.map.draw(surface, theme)
        if self.helping:
            self._help_panel().draw(surface)

    def _stage_scene(self) -> None:
        self.stage = Stage(self.playlist.current)
        self.playback.begin_scene()
        self._governor = Governor(self.stage, self.playback)
        if self.map:
            self.map.close()
        self.map = None
        if "map" in self.stage.scene.instruments:
            self.map = MapView(self.stage, self.playback, self.words, self._free_area)
        self.framing = Framing(self.stage, self._room(0))
        self.pointer = Pointer(self.stage, self.framing, self.playback, min(self.size))
        self._failed_at: int | None = None

    def _room(self, elapsed: float) -> Room:
        return self.hud.update(
            elapsed,
            self.stage,
            self.theme,
            self.scene_area,
            self.map.readings() if self.map else [],
        )

    def _help_panel(self) -> HelpPanel:
        if not self._help or (self._help.window, self._help.theme) != (self.size, self.theme):
            rows = bindings.gesture_rows(self.words), bindings.key_rows(self.words)
            self._help = HelpPanel(self.size, self.theme, self.words("help.title"), *rows)
        return self._help

    def _recover(self) -> None:
        """The simulation stands at its last good state. If that fails too, go further back."""
        simulation = self.stage.simulation
        self.pointer.cancel()
        self.playback.begin_scene()
        if self._failed_at is None or simulation.tick > self._failed_at + 30:
            self.hud.notify("notice.went_back")
        elif simulation.time > 0:
            self.stage.restart()
            self.hud.notify("notice.restarted")
        else:
            self.playback.set_paused(True, self.stage)
            self.hud.notify("notice.stopped")
        self._failed_at = simulation.tick
