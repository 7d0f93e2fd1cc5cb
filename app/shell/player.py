"""The running program, apart from its window: what is on show, and what each action does."""

import functools
from collections.abc import Callable, Iterable
from pathlib import Path

import pygame

import assets
from app.capture.capture import Capture
from app.drafts.pendulum import is_editable
from app.input import bindings, keyboard
from app.input.bindings import Action
from app.live.handling import Pointer
from app.live.hud import Hud
from app.live.playback import LONGEST_FRAME, Playback
from app.live.scene import LiveScene
from app.screens.builder.screen import Builder
from app.screens.gallery.screen import Gallery
from app.screens.scene.corner_buttons import CornerButtons
from app.session.autosave import Autosave
from app.session.kept_work import KeptWork
from app.session.playlist import Playlist
from app.session.rules import Rules
from app.session.scene_files import SceneFiles
from app.session.scene_view import SceneView, Setup
from app.session.work import Work
from assets.catalogue import Catalogue
from render.raster.canvas import Canvas
from render.theme import Theme
from render.ui.help_panel import HelpPanel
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
_NEEDING_MOTION = (Action.STEP, Action.LAB, Action.ENTER_LAB, Action.EXPORT)
"""Actions that, like opening an instrument, first play what is being built."""


class Player:
    def __init__(
        self,
        playlist: Playlist,
        theme: Theme,
        words: Catalogue,
        paused: bool,
        size: tuple[int, int],
        rules: Rules = Rules(),  # noqa: B008 (it is immutable)
        before_scene: Callable[[Scene], None] = lambda scene: None,
    ) -> None:
        self.rules, self._before_scene = rules, before_scene
        self.seconds, self.shows_begun = 0.0, 0
        self.playlist, self.theme, self.words = playlist, theme, words
        self.running, self.fullscreen, self.helping = True, False, False
        self.playback = Playback(paused)
        self.playback.speed = rules.speed
        self.hud = Hud(words, is_public=rules.is_locked)
        self.gallery = Gallery(playlist, words, size, has_keys=not rules.is_locked)
        self.size = size
        self._starts_paused = paused
        self._canvas, self._language = Canvas(), words.language
        self._help: HelpPanel | None = None
        self._invitation = None if rules.is_calm else 0.0
        """Seconds for which a ripple has invited a first grab; None once there has been one."""
        self.capture, self.offers = Capture(self.hud), CornerButtons(words, rules.is_locked)
        self.kept_work, self._autosave = KeptWork(playlist.current, self._keep), Autosave(self.hud)
        self._files = SceneFiles(playlist, self.hud)
        self.current = self._new_show(playlist.current, [])
        self._builder: Builder | None = None
        self._begin_building_if_asked()

    @property
    def title(self) -> str:
        return self.words("window.title", scene=self.words.pick(self.live.scene.title))

    @property
    def live(self) -> LiveScene:
        return self.current.live

    @property
    def pointer(self) -> Pointer:
        return self.current.pointer

    @property
    def editing(self) -> Builder | None:
        """The builder, while it is open."""
        return self._builder if self._builder and self._builder.is_open else None

    @property
    def work(self) -> Work | None:
        """What the user has made of the present scene."""
        return Work.of(self.current, self._builder)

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
        self.offers.since_pointed = 0.0

    def show(self, index: int, afresh: bool = False) -> None:
        """Start scene `index` of the playlist, as `present` does."""
        self.playlist.index = index % len(self.playlist.scenes)
        self.gallery.is_open, self._files.awaited = False, None
        self.present(self.playlist.current, afresh)

    def open_file(self, path: Path) -> None:
        """A file, or a folder of them, that was dropped on the window."""
        if (index := self._files.open(path)) is not None:
            self.show(index)

    def present(self, scene: Scene, afresh: bool = False) -> None:
        """Start any scene, leaving the playlist as it is.

        It is as the user left it, unless it is wanted `afresh`; their work is then one undo away.
        """
        self.pointer.cancel()
        work, is_set_aside = self.kept_work.go_to(scene, self.work, afresh)
        if scene.path != self.live.scene.path:
            self.hud.forget_notice("notice.work_")
        if work:
            self._resume(work)
            self._tell_of("notice.work_kept", Action.RESET)
            return
        self._replace_show(scene)
        self._builder = None
        self._begin_building_if_asked()
        if is_set_aside:
            self._tell_of("notice.work_set_aside", Action.UNDO)

    def close(self) -> None:
        """Stop all background work, finish any files, and save any unsaved builds."""
        self.gallery.close()
        self.current.close()
        self._autosave.finish(self.capture)
        for work in filter(None, [*self.kept_work.everything, self.work]):
            self._keep(work)

    def act(self, action: Action) -> None:
        if not self.rules.allows(action):
            return
        if action in _INTERRUPTING or (action is Action.BACK and self.gallery.is_open):
            self.pointer.cancel()
        if self.editing and not self.gallery.is_open and self._act_in(self.editing, action):
            return
        playback, live, lab = self.playback, self.live, self.current.lab
        match action:
            case Action.PREVIOUS_SCENE:
                self.show(self.playlist.index - 1)
            case Action.NEXT_SCENE:
                self.show(self.playlist.index + 1)
            case Action.GALLERY | Action.BACK if self.gallery.is_open:
                self.gallery.is_open = False
            case Action.GALLERY:
                self._files.look_for_own_scenes()
                self._open_gallery()
            case Action.PAUSE:
                playback.set_paused(not playback.paused, live)
                self.hud.show_hint(playback.paused)
            case Action.STEP:
                playback.step(live)
            case Action.SLOWER | Action.FASTER:
                playback.change_speed(1 if action is Action.FASTER else -1)
            case Action.RESTART:
                live.restart()
                playback.begin_scene()
            case Action.RESET:
                playback.speed, playback.paused = self.rules.speed, self._starts_paused
                live.show_trails, self.helping = True, False
                self.hud.show_hint(True)
                lab.show(False)
                self._reset()
            case Action.UNDO | Action.REDO if not self.gallery.is_open:
                self._step(action)
            case Action.TRAILS:
                live.show_trails = not live.show_trails
                self.hud.notify("notice.trails_on" if live.show_trails else "notice.trails_off")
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
                self.capture.wants_screenshot = True
            case Action.EXPORT:
                self.capture.export(lab, live.scene.name)
            case Action.SAVE:
                self._save()
            case Action.CLIP:
                self.capture.toggle_clip(live.scene.name, self.size)
            case Action.DRIVE if any(model.has_drive for model in live.scene.models):
                self.pointer.cancel()
                live.switch_drives()
            case Action.DRIVE if not self.rules.is_locked:
                self.hud.notify("notice.no_drive")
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
        saved = self.capture.update(elapsed)
        elapsed = min(elapsed, LONGEST_FRAME)
        resized, self.size = size != self.size, size
        if resized:
            self.pointer.cancel()  # the scene has moved under the pointer
        self.pointer.picture = min(size)
        self.offers.since_pointed += elapsed
        self.seconds += elapsed
        if self._language != self.words.language:
            self._translate()
        if self._invitation is not None:
            self._invitation = None if self.pointer.has_grabbed else self._invitation + elapsed
        self._autosave.note_written(saved)
        if saved and saved.suffix == ".toml":
            self.playlist.look_for_own_scenes()
        follows_files = not (self.gallery.is_open or self.rules.is_locked)
        if follows_files and (index := self._files.follow(elapsed)) is not None:
            self.show(index)
        if self.gallery.is_open:
            self.pointer.update(elapsed)
            self.gallery.update(elapsed)
            self.hud.age_notice(elapsed)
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
                self.editing.beyond = self.kept_work.steps
                self.editing.draw(surface, self._canvas, self.theme, self.pointer.pixel)
            else:
                self.current.draw(surface, self._canvas, self.theme, self._invitation)
            if self.helping:
                self._help_panel().draw(surface)
        self.capture.take(surface, self.live.scene.name)
        self.offers.places.clear()
        if not (self.gallery.is_open or self.editing):
            actions = [Action.GALLERY, *[Action.BUILD] * self.can_build]
            actions += [Action.LAB] * (not self.current.lab.is_shown)
            actions = [] if self.rules.is_locked else actions
            actions += [Action.UNDO] * (Action.UNDO in self.kept_work.steps and not self.work)
            self.offers.draw(surface, self.theme, self.current, actions)
        self.hud.write_alerts(surface, self.theme, is_browsing=self.gallery.is_open)

    @property
    def _free_area(self) -> pygame.Rect:
        return self._help_panel().rest if self.helping else pygame.Rect((0, 0), self.size)

    def _open_gallery(self) -> None:
        if self.gallery.scenes != self.playlist.scenes:
            self.gallery.close()
            self.gallery = Gallery(self.playlist, self.words, self.size)
        self.gallery.open()

    def _translate(self) -> None:
        self._language, self._help = self.words.language, None
        self.gallery.translate()
        self.hud.forget_notice()

    def _reset(self) -> None:
        """In an exhibit, a visitor who starts their creation again wants to see it again."""
        is_creation = self.rules.is_locked and bool(self.work and self.work.is_built)
        self.show(self.playlist.index, afresh=not is_creation)
        if is_creation:
            self._play()

    def _step(self, action: Action) -> None:
        """Undo or redo a reset."""
        self.pointer.cancel()
        if work := self.kept_work.step(self.work, action):
            self._resume(work)
            self.hud.notify("notice.work_restored")

    def _resume(self, work: Work) -> None:
        self._replace_show(work.scene)
        self.current.began_changed, self._builder = True, work.builder
        work.pose(self.live)
        if self.editing:
            self.editing.update(0, self._free_area, resized=True)

    def _tell_of(self, notice: str, action: Action) -> None:
        if not self.rules.is_locked:  # an exhibit has no keyboard
            self.hud.notify(notice, key=bindings.cap_of(action, self.words))

    def _save(self) -> None:
        self._autosave.note_saving(self.work)
        if self.editing:
            self.capture.save_scene(self.editing.editor.draft.scene)
        else:
            self.capture.save_moment(self.current)

    def _keep(self, work: Work) -> None:
        if not self.rules.is_locked:
            self._autosave.keep(work, self.capture.saver.folder)

    def _replace_show(self, scene: Scene) -> None:
        """Instruments that the user opened stay open."""
        old = self.current
        old.pointer.cancel()
        old.close()
        self.current = self._new_show(scene, old.lab.opened_by_user if old.lab.is_shown else [])
        self.live.show_trails = old.live.show_trails
        self.pointer.pixel, self.pointer.snapping = old.pointer.pixel, old.pointer.snapping

    @property
    def can_build(self) -> bool:
        return any(map(is_editable, self.live.scene.models))

    def _begin_building_if_asked(self) -> None:
        if "builder" in self.live.scene.instruments and self.can_build:
            self._build()
            if self.editing:
                self.editing.update(0, self._free_area, resized=True)

    def _build(self) -> None:
        if not self.can_build:
            self.hud.notify("notice.not_editable")
            return
        self.live.hold_still()
        self._builder = self._builder or Builder(self.live, self.hud, self.words, self.act)
        self._builder.invites = not self.rules.is_calm
        self._builder.open(self.live, self.current.framing.camera, self._free_area)

    def _play(self) -> None:
        """Put what was built on show. The builder keeps its history, for coming back."""
        if builder := self.editing:
            self.pointer.cancel()
            plots, is_changed = self.current.lab.plot_choices, self.current.is_changed
            self._replace_show(builder.finish())
            self.current.began_changed = is_changed
            self.current.lab.plot_choices = plots
            self.current.framing.camera = builder.camera
            self.playback.set_paused(False, self.live)

    def _act_in(self, builder: Builder, action: Action) -> bool:
        """Whether the builder has dealt with `action`."""
        if edit := builder.edit(action):
            self.pointer.cancel()
            edit()
            return True
        leaving = action in (Action.BUILD, Action.PAUSE) or (
            action is Action.BACK and not self.helping
        )
        if leaving or action in _NEEDING_MOTION or action in self.current.lab.cards:
            self._play()
        return leaving

    def _new_show(self, scene: Scene, instruments: Iterable[str]) -> SceneView:
        saves: dict[str, Callable[[], None]] = {
            action.value: functools.partial(self.act, action)
            for action in (Action.SCREENSHOT, Action.EXPORT, Action.SAVE)
        }
        self._before_scene(scene)
        self.shows_begun += 1
        setup = Setup(
            list(instruments), self.rules.instruments, {} if self.rules.is_locked else saves
        )
        return SceneView(
            self.rules.applied_to(scene),
            self.playback,
            self.hud,
            self.words,
            self.theme,
            self._free_area,
            setup,
        )

    def _help_panel(self) -> HelpPanel:
        if not self._help or (self._help.window, self._help.theme) != (self.size, self.theme):
            keys = bindings.key_rows(self.words, keyboard.is_mac())
            rows = bindings.gesture_rows(self.words), keys
            self._help = HelpPanel(self.size, self.theme, self.words("help.title"), *rows)
        return self._help
