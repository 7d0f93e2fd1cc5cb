"""The running program, apart from its window. It offers input to the screens, and draws them."""

from collections.abc import Callable
from functools import partial

import pygame

from app.input.actions import Action
from app.input.inputs import Input
from app.live.playback import LONGEST_FRAME
from app.screens.scene.screen import SceneScreen
from app.screens.waiting import Request, WaitingScreen
from app.session.playlist import Playlist
from app.session.rules import Rules
from app.session.scene_view import Setup
from app.session.screen import Level, Screen
from app.session.session import Session
from app.shell.hand import SteeredHand
from app.shell.kernel_sets import sets_for_action, sets_for_scene
from app.shell.keys import KEYS
from app.shell.warmup import Warmup
from assets.catalogue import Catalogue
from render import overdraw
from render.theme import Theme
from scenes.scene import Scene

_WAITING = "waiting"


class Player:
    def __init__(
        self,
        playlist: Playlist,
        theme: Theme,
        words: Catalogue,
        size: tuple[int, int],
        rules: Rules = Rules(),  # noqa: B008 (it is immutable)
        before_scene: Callable[[Scene], None] = lambda scene: None,
        warmup: Warmup | None = None,
        film: Setup | None = None,
    ) -> None:
        """Without a `warmup`, nothing waits: a kernel that is not ready is compiled on the spot."""
        self._warmup = warmup
        self.running, self.fullscreen, self.seconds = True, False, 0.0
        self.session = Session(
            playlist,
            theme,
            words,
            rules,
            size,
            KEYS,
            self.act,
            before_scene,
            self._put_off_scene,
            film,
        )
        if warmup:
            self.session.is_ready = lambda scene: warmup.has_yet(sets_for_scene(scene))
        self.screens = self.session.screens
        self.hand = SteeredHand(self.session, self.handle)
        self._made: dict[str, Screen] = {}
        """A screen is made when it is first opened, and then kept."""
        self.screens.push("scene", SceneScreen(self.session))
        self._overdrawn: overdraw.Record | None = None
        """What the last frame drew over the canvas, the panes and the map. None means anything."""
        self.session.open_if_asked()

    @property
    def title(self) -> str:
        words = self.session.words
        return words("window.title", scene=words.pick(self.session.live.scene.title))

    def act(self, action: str) -> None:
        if (
            not self.session.rules.allows(action)
            or self._put_off_action(action)
            or self.handle(action)
        ):
            return
        session = self.session
        match action:
            case Action.PREVIOUS_SCENE | Action.NEXT_SCENE:
                index = self._request.index if self._request else session.playlist.index
                session.show(index + (1 if action == Action.NEXT_SCENE else -1))
            case Action.RESET:
                session.reset()
            case Action.HAND if self.hand.has_keys:
                self.hand.put_down()
            case Action.HAND:
                self.hand.take_up(with_keys=True)
            case Action.THROW:
                self.hand.aim()
                self.hand.release()
            case Action.SCREENSHOT:
                session.capture.wants_screenshot = True
            case Action.CLIP:
                session.capture.toggle_clip(session.live.scene.name, session.size)
            case Action.THEME:
                session.next_theme()
            case Action.FULL_SCREEN | Action.BACK:
                self.fullscreen = action == Action.FULL_SCREEN and not self.fullscreen
            case Action.QUIT:
                self.running = False
            case _ if make := KEYS[action].opens:
                self._made[action] = self._made.get(action) or make(session)
                self._open(action)

    def handle(self, given: Input) -> bool:
        """Says whether a screen took it."""
        main, is_taken = self.screens.main, self.screens.handle(given)
        if main is not self.screens.main:
            self.session.pointers.cancel()
        return is_taken

    def update(self, elapsed: float, size: tuple[int, int]) -> None:
        request = self._request
        if self._warmup and self._warmup.work_on(request.needs if request else ()) and request:
            request.carry_out()
        self.seconds += min(elapsed, LONGEST_FRAME)
        self.hand.update(min(elapsed, LONGEST_FRAME))
        self.session.update(elapsed, size)

    def draw(self, surface: pygame.Surface, is_kept: bool = False) -> None:
        """`is_kept` says that `surface` is as the last call left it, so what is unchanged stays."""
        canvas, last = self.session.canvas, self._overdrawn if is_kept else None
        self._overdrawn, is_all_noted = None, self.screens.is_all_noted and not self.hand.is_seen
        with (
            canvas.in_place(but_for=last.areas if last else None, may_wait=is_all_noted),
            overdraw.recorded(surface, last) as overdrawn,
        ):
            self._draw(surface)
        if is_all_noted:
            self._overdrawn = overdrawn

    def _draw(self, surface: pygame.Surface) -> None:
        session, main = self.session, self.screens.main
        self.screens.draw(surface)
        session.capture.take(surface, session.live.scene.name)
        main.draw_controls(surface)
        session.hud.write_alerts(surface, session.theme, is_browsing=main.level is Level.MENU)
        if not self.hand.window:  # whoever has the whole window draws it, over everything
            self.hand.draw(surface)

    def close(self) -> None:
        for screen in self._made.values():
            screen.stop()
        self.session.close()

    @property
    def _request(self) -> Request | None:
        """What the user is waiting for."""
        screen = self.screens[_WAITING]
        return screen.request if isinstance(screen, WaitingScreen) else None

    def _put_off_scene(self, index: int, show: Callable[[], None]) -> bool:
        session, scene = self.session, self.session.playlist.scenes[index]
        needs = sets_for_scene(scene, with_lab=session.view.lab.is_shown)
        return self._put_off(Request(session.words.pick(scene.title), needs, show, index))

    def _put_off_action(self, action: str) -> bool:
        session = self.session
        needs = sets_for_action(action, session.live.scene)
        if not needs or (action == Action.BUILD and not session.can_build):
            return False
        name = action if action in (Action.BUILD, Action.CLIP, Action.TWIN) else Action.LAB
        title, act = session.words(f"waiting.{name}"), partial(self.act, action)
        return self._put_off(Request(title, needs, act, session.playlist.index))

    def _put_off(self, request: Request) -> bool:
        """Says whether it has to wait. Either way, any earlier request is dropped."""
        self.screens.close(_WAITING)
        if not self._warmup or self._warmup.has(request.needs):
            return False
        self.session.pointers.cancel()
        progress = partial(self._warmup.progress, request.needs)
        self.screens.push(_WAITING, WaitingScreen(self.session, request, progress))
        return True

    def _open(self, name: str) -> None:
        """It is laid out at once, since more input may come before the next frame."""
        if self._made[name].level is not Level.PANEL:
            self.session.pointers.cancel()
        self.screens.push(name, self._made[name])
        if self.screens[name]:
            self.screens.update(0, pygame.Rect((0, 0), self.session.size))
