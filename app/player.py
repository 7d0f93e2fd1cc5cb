"""The running program, apart from its window: what is on show, and what each action does."""

import functools
import math
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

import pygame

import assets
from app import bindings
from app.bindings import Action
from app.builder.builder import Builder
from app.builder.layout import Knob, corner_button
from app.builder.piece import is_editable
from app.gallery import Gallery
from app.hud import Hud
from app.lab.plots import everything
from app.playback import LONGEST_FRAME, Playback
from app.playlist import Playlist
from app.pointer import Pointer
from app.saving import Saver, csv_of, png_of
from app.show import Show
from app.stage import Stage
from assets.catalogue import Catalogue
from render import text
from render.boxes import draw_tag
from render.canvas import Canvas
from render.help_panel import HelpPanel
from render.icons import draw_button
from render.theme import Theme
from scenes.scene import Scene
from sim.arrays import Point

_OFFER_SECONDS = 4.0
_INTERRUPTING = (
    Action.GALLERY,
    Action.PAUSE,
    Action.STEP,
    Action.RESTART,
    Action.ENTER_LAB,
    Action.BUILD,
)
"""Actions that end any gesture."""
_NEEDING_MOTION = (Action.STEP, Action.RESTART, Action.LAB, Action.ENTER_LAB, Action.EXPORT)
"""Actions that, like opening an instrument, first play what is being built."""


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
        self.saver = Saver()
        self._wants_screenshot = False
        self._since_pointed = math.inf
        self.lab_button = pygame.Rect(0, 0, 0, 0)
        """Where the way into the lab is, while it is offered."""
        self.edit_button: Knob | None = None
        """The way into the builder, while it is offered."""
        self.current = self._new_show(playlist.current, [])
        self._builder: Builder | None = None
        self._begin_building_if_asked()

    @property
    def title(self) -> str:
        return self.words("window.title", scene=self.words.pick(self.stage.scene.title))

    @property
    def stage(self) -> Stage:
        return self.current.stage

    @property
    def pointer(self) -> Pointer:
        return self.current.pointer

    @property
    def editing(self) -> Builder | None:
        """The builder, while it is open."""
        return self._builder if self._builder and self._builder.is_open else None

    @property
    def pointing(self) -> bool:
        if self.editing and not self.gallery.is_open:
            pixel = self.pointer.pixel
            return bool(self.pointer.gesture or (pixel and self.editing.knob_at(pixel)))
        return not self.gallery.is_open and self.pointer.is_on_something

    def covers(self, pixel: Point) -> bool:
        """Whether a panel lies over `pixel`."""
        return not (self._free_area if self.editing else self.current.area).collidepoint(pixel)

    def notice_pointer(self) -> None:
        self._since_pointed = 0.0

    def show(self, index: int) -> None:
        """Start scene `index` of the playlist afresh."""
        self.playlist.index = index % len(self.playlist.scenes)
        self.gallery.is_open = False
        self.present(self.playlist.current)

    def present(self, scene: Scene) -> None:
        """Start any scene, leaving the playlist as it is. What was being built is dropped."""
        self._replace_show(scene)
        self._builder = None
        self._begin_building_if_asked()

    def close(self) -> None:
        """Stop all background work, and finish any files."""
        self.gallery.close()
        self.current.close()
        self.saver.close()

    def act(self, action: Action) -> None:
        if action in _INTERRUPTING or (action is Action.BACK and self.gallery.is_open):
            self.pointer.cancel()
        if self.editing and not self.gallery.is_open and self._act_in(self.editing, action):
            return
        playback, stage, lab = self.playback, self.stage, self.current.lab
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
                lab.show(False)
                self.show(self.playlist.index)
            case Action.TRAILS:
                stage.show_trails = not stage.show_trails
                self.hud.notify("notice.trails_on" if stage.show_trails else "notice.trails_off")
            case Action.FIT:
                self.current.framing.fit()
                if self.current.map:
                    self.current.map.show_all()
            case Action.BUILD if not self.gallery.is_open:
                self._build()
            case Action.LAB:
                lab.show(not lab.is_shown)
            case Action.ENTER_LAB:
                lab.show(True)
                lab.lay_out(self._free_area)
                lab.dock.enter()
            case _ if action in lab.cards:
                lab.toggle_by_key(action.value)
            case Action.SCREENSHOT:
                self._wants_screenshot = True
            case Action.EXPORT:
                self._export()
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
            case Action.BACK if lab.is_shown:
                lab.show(False)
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
        self._since_pointed += elapsed
        if self._invitation is not None:
            self._invitation = None if self.pointer.has_grabbed else self._invitation + elapsed
        if isinstance(outcome := self.saver.finished(), Path):
            self.hud.notify("notice.saved", path=outcome)
        elif outcome:
            self.hud.notify("notice.not_saved", reason=outcome)
        if self.gallery.is_open:
            self.pointer.update(elapsed)
            self.gallery.update(elapsed)
        elif self.editing:
            self.pointer.update(elapsed)
            self.editing.update(elapsed, self._free_area, resized)
        else:
            self.current.update(elapsed, self._free_area, self.theme, resized)

    def draw(self, surface: pygame.Surface) -> None:
        if self.gallery.is_open:
            self.gallery.draw(surface, self.theme)
        else:
            if self.editing:
                self.editing.draw(surface, self._canvas, self.theme, self.pointer.pixel)
            else:
                self.current.draw(surface, self._canvas, self.theme, self._invitation)
            if self.helping:
                self._help_panel().draw(surface)
        if self._wants_screenshot:
            self._wants_screenshot = False
            self.saver.save(
                self.stage.scene.name, ".png", functools.partial(png_of, surface.copy())
            )
        self._offer_builder(surface)
        self._offer_lab(surface)

    @property
    def _free_area(self) -> pygame.Rect:
        return self._help_panel().rest if self.helping else pygame.Rect((0, 0), self.size)

    def _replace_show(self, scene: Scene) -> None:
        """Instruments that the user opened stay open."""
        old = self.current
        old.pointer.cancel()
        old.close()
        self.current = self._new_show(scene, old.lab.opened_by_user if old.lab.is_shown else [])
        self.stage.show_trails = old.stage.show_trails
        self.pointer.pixel, self.pointer.snapping = old.pointer.pixel, old.pointer.snapping

    @property
    def _can_build(self) -> bool:
        return any(map(is_editable, self.stage.scene.models))

    def _begin_building_if_asked(self) -> None:
        if "builder" in self.stage.scene.instruments and self._can_build:
            self._build()
            if self.editing:
                self.editing.update(0, self._free_area, resized=True)

    def _build(self) -> None:
        if not self._can_build:
            self.hud.notify("notice.not_editable")
            return
        self.stage.hold_still()
        self._builder = self._builder or Builder(self.stage, self.hud, self.words, self._play)
        self._builder.open(self.stage.scene, self.current.framing.camera, self._free_area)

    def _play(self) -> None:
        """Put what was built on show. The builder keeps its history, for coming back."""
        if builder := self.editing:
            self.pointer.cancel()
            self._replace_show(builder.finish())
            self.current.framing.camera = builder.camera
            self.playback.set_paused(False, self.stage)

    def _act_in(self, builder: Builder, action: Action) -> bool:
        """Whether the builder has dealt with `action`."""
        bench = builder.bench
        edits = {Action.UNDO: bench.undo, Action.REDO: bench.redo}
        edits |= {Action.REMOVE: bench.remove_selected, Action.FIT: builder.fit}
        if action in edits:
            self.pointer.cancel()
            edits[action]()
            return True
        leaving = action in (Action.BUILD, Action.PAUSE) or (
            action is Action.BACK and not self.helping
        )
        if leaving or action in _NEEDING_MOTION or action in self.current.lab.cards:
            self._play()
        return leaving

    def _new_show(self, scene: Scene, instruments: Iterable[str]) -> Show:
        saves = {
            action.value: functools.partial(self.act, action)
            for action in (Action.SCREENSHOT, Action.EXPORT)
        }
        return Show(
            scene,
            self.playback,
            self.hud,
            self.words,
            self.theme,
            self._free_area,
            instruments,
            dict(saves),
        )

    def _help_panel(self) -> HelpPanel:
        if not self._help or (self._help.window, self._help.theme) != (self.size, self.theme):
            rows = bindings.gesture_rows(self.words), bindings.key_rows(self.words)
            self._help = HelpPanel(self.size, self.theme, self.words("help.title"), *rows)
        return self._help

    def _offer_builder(self, surface: pygame.Surface) -> None:
        """Offered as the lab is, and always in a scene that is meant for building."""
        self.edit_button, theme = None, self.theme
        always = "builder" in self.stage.scene.instruments
        opacity = 1.0 if always else _OFFER_SECONDS - self._since_pointed
        if opacity > 0 and self._can_build and not (self.editing or self.gallery.is_open):
            knob, inks = corner_button("edit", self.current.area), (theme.accent, theme.accent)
            if not always:
                knob, inks = replace(knob, radius=0.62 * knob.radius), (theme.line, theme.text)
            draw_button(surface, "edit", knob.centre, knob.radius, (theme.panel, *inks), opacity)
            self.edit_button = knob

    def _offer_lab(self, surface: pygame.Surface) -> None:
        """A way in without a keyboard, shown for a while after the pointer moves."""
        self.lab_button = pygame.Rect(0, 0, 0, 0)
        opacity = _OFFER_SECONDS - self._since_pointed
        if opacity > 0 and not (self.current.lab.is_shown or self.gallery.is_open or self.editing):
            area, size = self.current.area, text.points(24 * self.current.unit)
            place: Point = (area.right - size, area.bottom - 3.4 * size)
            if beside := self.edit_button:
                place = (beside.centre[0] - 1.2 * beside.radius - size / 2, beside.centre[1])
            words, ink = self.words("card.open"), self.theme.text
            tag = draw_tag(surface, self.theme, words, size, ink, place, "midright", opacity)
            self.lab_button = tag.inflate(size, size)

    def _export(self) -> None:
        """What the open plots show; with none open, every recorded quantity."""
        lab = self.current.lab
        tables = lab.plotted() or [everything(lab.bench)]
        self.saver.save(self.stage.scene.name, ".csv", functools.partial(csv_of, tables))
