"""The state that all screens share, and the ways in which the open scene is replaced."""

import functools
from collections import deque
from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path

import pygame

import assets
from app.capture.capture import Capture
from app.drafts.draft import Draft
from app.drafts.editor import Editor
from app.drafts.pendulum import is_editable
from app.game.records import Records
from app.input.actions import Action
from app.input.bindings import KeyMap
from app.input.pointers import Pointers
from app.lab.lab import LabSetup
from app.lab.notebook.book import Notebook
from app.live.hud import Hud
from app.live.playback import LONGEST_FRAME, Playback
from app.live.scene import LiveScene
from app.recordings.files import is_recording
from app.session.autosave import Autosave
from app.session.kept_work import KeptWork
from app.session.playlist import Playlist
from app.session.rules import Rules
from app.session.scene_files import SceneFiles
from app.session.scene_view import SceneView, Setup
from app.session.screen import Level, ScreenStack
from app.session.work import Work
from app.system.display import USUAL_INTERVAL
from assets.catalogue import Catalogue
from render.raster.canvas import Canvas
from render.theme import Theme
from render.world.camera import Camera
from scenes.scene import Scene


class Session:
    def __init__(
        self,
        playlist: Playlist,
        theme: Theme,
        words: Catalogue,
        rules: Rules,
        size: tuple[int, int],
        keys: KeyMap[object],
        act: Callable[[str], None],
        before_scene: Callable[[Scene], None],
        put_off: Callable[[int, Callable[[], None]], bool],
        film: Setup | None = None,
    ) -> None:
        """`put_off(index, show)` is True if a scene is not ready. It then calls `show` later.

        A `film` is the same on every computer: no frame is late, and it has nobody's scores.
        """
        self.is_film, self._setup = film is not None, film or Setup()
        self.playlist, self.theme, self.words, self.rules = playlist, theme, words, rules
        self.keys, self._before_scene, self._put_off = keys, before_scene, put_off
        self.act = act
        """Does what the key for an action would."""
        self.is_ready: Callable[[Scene], bool] = lambda scene: True
        """Whether a scene could run now, with nothing to compile."""
        self.size, self.is_resized = size, False
        self.frame_interval = USUAL_INTERVAL
        """Seconds from one frame to the next, unless it is late."""
        self.playback = (
            Playback.for_film(rules.speed) if film else Playback(rules.starts_paused, rules.speed)
        )
        self.hud = Hud(words, is_public=rules.is_locked, is_poster=self._setup.is_poster)
        self.pointers, self.canvas = Pointers(), Canvas()
        self.screens = ScreenStack(pygame.Rect((0, 0), size))
        self.capture, self._autosave = Capture(self.hud), Autosave(self.hud)
        self.kept_work = KeptWork(playlist.current, self._keep)
        self.files = SceneFiles(playlist, self.hud)
        records = Records.daily if rules.is_locked else Records.personal
        self.records = Records() if film else records()
        self.notebook = Notebook() if rules.is_locked else Notebook.personal()
        self.sounds: deque[str] = deque(maxlen=8)
        """The names of events that wait to be heard, if there is sound."""
        self.scenes_begun = 0
        self.editor: Editor | None = None
        """The open scene's draft, once the builder has been opened on it."""
        self.recording: Path | None = None
        """The last that was opened."""
        self.view = self._new_view(playlist.current, [])

    @property
    def live(self) -> LiveScene:
        return self.view.live

    @property
    def running(self) -> LiveScene:
        """The open scene, or the round of its game."""
        return self.screens.main.live or self.live

    @property
    def work(self) -> Work | None:
        """What the user has made of the open scene."""
        return Work.of(self.view, self.editor)

    def follow_display(self, interval: float, slack: float) -> None:
        self.frame_interval = interval
        self.playback.follow_display(interval, slack)

    @property
    def can_build(self) -> bool:
        scene = self.live.scene
        return any(map(is_editable, scene.models)) and not (self.live.space or scene.challenges)

    def update(self, elapsed: float, size: tuple[int, int]) -> None:
        self._follow_files(elapsed)
        elapsed = min(elapsed, LONGEST_FRAME)
        self.is_resized, self.size = size != self.size, size
        if self.is_resized:
            self.pointers.cancel()  # the scene has moved under the pointer
        self.pointers.update(elapsed, min(size))
        self.hud.age_notice(elapsed)
        self.screens.update(elapsed, pygame.Rect((0, 0), size))

    def next_theme(self) -> None:
        names = assets.names("themes")
        self.theme = Theme.load(names[(names.index(self.theme.name) + 1) % len(names)])

    def show(self, index: int, afresh: bool = False) -> None:
        """Open scene `index` of the playlist, as `present` does, once its kernels are ready."""
        index, self.files.awaited = index % len(self.playlist.scenes), None
        if not self._put_off(index, functools.partial(self.show, index, afresh)):
            self.playlist.index = index
            self.present(self.playlist.current, afresh)

    def open_file(self, path: Path) -> None:
        """A recording, a scene or a folder of scenes that was dropped on the window."""
        if is_recording(path) and not path.is_dir():
            self.recording = path
            self.screens.close_levels(Level.MENU)
            self.screens.close(Action.TWIN)
            self.act(Action.TWIN)
        elif (index := self.files.open(path)) is not None:
            self.show(index)

    def present(self, scene: Scene, afresh: bool = False) -> None:
        """Open any scene, leaving the playlist as it is.

        It is as the user left it, unless it is wanted `afresh`; their work is then one undo away.
        """
        self.pointers.cancel()
        work, is_set_aside = self.kept_work.go_to(scene, self.work, afresh)
        if scene.path != self.live.scene.path:
            self.hud.forget_notice("notice.work_kept", "notice.work_set_aside")
        if work:
            self._resume(work)
            self._tell_of("notice.work_kept", Action.RESET)
            return
        self._replace_view(scene)
        self.editor = None
        self.open_if_asked()
        if is_set_aside:
            self._tell_of("notice.work_set_aside", Action.UNDO)

    def open_if_asked(self) -> None:
        """The screen that the scene is for, if it is for one."""
        if self.live.scene.challenges:
            self.act(Action.CHALLENGE)
        elif "builder" in self.live.scene.instruments and self.can_build:
            self.act(Action.BUILD)

    def edit_draft(self) -> None:
        """Give the open scene an editor, or bring the one that it has up to date."""
        scene, simulation = self.live.scene, self.live.simulation
        self.live.hold_still()
        states = [pendulum.state_of(0) for pendulum in simulation.pendulums]
        self.editor = self.editor or Editor(Draft.of(scene, states))
        self.editor.resume(scene, simulation.starts)

    def play_draft(self, camera: Camera) -> None:
        """Run what was built. The editor keeps its undo, for coming back."""
        assert self.editor
        old = self.view
        self._replace_view(self.editor.play())
        self.view.continue_from(old, camera)
        self.playback.set_paused(False, self.live)

    def reset(self) -> None:
        self.playback.speed, self.playback.paused = self.rules.speed, self.rules.starts_paused
        self.live.show_trails = True
        self.view.lab.show(False)
        self.hud.show_hint(True)
        self.screens.close_levels(Level.PANEL)
        # In an exhibit, a visitor who starts their creation again wants to see it again.
        is_creation = self.rules.is_locked and bool(self.work and self.work.is_built)
        self.show(self.playlist.index, afresh=not is_creation)
        if is_creation and self.screens[Action.BUILD]:
            self.act(Action.BUILD)

    def undo_or_redo(self, action: str) -> None:
        """Of a reset. The builder has its own undo for edits."""
        self.pointers.cancel()
        if work := self.kept_work.step(self.work, action):
            self._resume(work)
            self.hud.notify("notice.work_restored")

    def save(self, scene: Callable[[], Scene], name: str = "") -> None:
        self._autosave.note_saving(self.work)
        self.capture.save_scene(scene, name)

    def close(self) -> None:
        """Stop all background work, finish any files, and save any unsaved builds."""
        self.view.close()
        self.records.close()
        self._autosave.finish(self.capture)
        for work in filter(None, [*self.kept_work.everything, self.work]):
            self._keep(work)

    def _follow_files(self, elapsed: float) -> None:
        """Keep up with the files that are being written, by the program or by an editor."""
        saved = self.capture.update(elapsed)
        self._autosave.note_written(saved)
        if saved and saved.suffix == ".toml":
            self.playlist.look_for_own_scenes()
        follows_files = not (self.screens.main.level is Level.MENU or self.rules.is_locked)
        if follows_files and (index := self.files.follow(elapsed)) is not None:
            self.show(index)

    def _resume(self, work: Work) -> None:
        self._replace_view(work.scene)
        self.view.began_changed, self.editor = True, work.editor
        work.pose(self.live)
        if self.editor and not self.editor.played:
            self.act(Action.BUILD)

    def _tell_of(self, notice: str, action: Action) -> None:
        if not self.rules.is_locked:  # an exhibit has no keyboard
            self.hud.notify(notice, key=self.keys.cap_of(action, self.words))

    def _keep(self, work: Work) -> None:
        if not self.rules.is_locked:
            self._autosave.keep(work, self.capture.saver.folder)

    def _replace_view(self, scene: Scene) -> None:
        """Instruments that the user opened stay open."""
        old = self.view
        self.pointers.cancel()
        old.close()
        self.screens.close_levels(Level.TOOL, Level.MENU)
        if challenge := self.screens[Action.CHALLENGE]:
            challenge.stop()
            self.screens.close(Action.CHALLENGE)
        self.view = self._new_view(
            scene, old.lab.arrangement.opened_by_user if old.lab.is_shown else []
        )
        self.live.show_trails = old.live.show_trails

    def _new_view(self, scene: Scene, instruments: Iterable[str]) -> SceneView:
        export = None if self.rules.is_locked else self.capture.export_table
        lab = LabSetup(list(instruments), self.rules.instruments, self.act, self.notebook, export)
        self._before_scene(scene)
        self.scenes_begun += 1
        return SceneView(
            self.rules.applied_to(scene),
            self.playback,
            self.hud,
            self.pointers,
            self.words,
            self.theme,
            self.screens.area,
            replace(self._setup, lab=lab, has_brake=self.rules.is_locked),
        )
