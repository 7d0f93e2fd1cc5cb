"""The running program, apart from its window. It offers input to the screens, and draws them."""

from collections.abc import Callable

import pygame

import assets
from app.input.actions import Action
from app.input.inputs import Input
from app.live.playback import LONGEST_FRAME
from app.screens.scene.screen import SceneScreen
from app.session.playlist import Playlist
from app.session.rules import Rules
from app.session.screen import Level, Screen
from app.session.session import Session
from app.shell.keys import KEYS
from assets.catalogue import Catalogue
from render.theme import Theme
from scenes.scene import Scene


class Player:
    def __init__(
        self,
        playlist: Playlist,
        theme: Theme,
        words: Catalogue,
        size: tuple[int, int],
        rules: Rules = Rules(),  # noqa: B008 (it is immutable)
        before_scene: Callable[[Scene], None] = lambda scene: None,
    ) -> None:
        self.running, self.fullscreen, self.seconds = True, False, 0.0
        self.session = Session(playlist, theme, words, rules, size, KEYS, self.act, before_scene)
        self.screens = self.session.screens
        self._made: dict[str, Screen] = {}
        """A screen is made when it is first opened, and then kept."""
        self.screens.push("scene", SceneScreen(self.session))
        self.session.build_if_asked()

    @property
    def title(self) -> str:
        words = self.session.words
        return words("window.title", scene=words.pick(self.session.live.scene.title))

    def act(self, action: str) -> None:
        if not self.session.rules.allows(action) or self.handle(action):
            return
        session = self.session
        match action:
            case Action.PREVIOUS_SCENE | Action.NEXT_SCENE:
                session.show(session.playlist.index + (1 if action == Action.NEXT_SCENE else -1))
            case Action.RESET:
                session.reset()
            case Action.SCREENSHOT:
                session.capture.wants_screenshot = True
            case Action.CLIP:
                session.capture.toggle_clip(session.live.scene.name, session.size)
            case Action.THEME:
                names = assets.names("themes")
                session.theme = Theme.load(
                    names[(names.index(session.theme.name) + 1) % len(names)]
                )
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
        session = self.session
        session.update(elapsed)
        elapsed = min(elapsed, LONGEST_FRAME)
        self.seconds += elapsed
        session.is_resized, session.size = size != session.size, size
        if session.is_resized:
            session.pointers.cancel()  # the scene has moved under the pointer
        session.pointers.update(elapsed, min(size))
        session.hud.age_notice(elapsed)
        self.screens.update(elapsed, pygame.Rect((0, 0), size))

    def draw(self, surface: pygame.Surface) -> None:
        session, main = self.session, self.screens.main
        self.screens.draw(surface)
        session.capture.take(surface, session.live.scene.name)
        main.draw_controls(surface)
        session.hud.write_alerts(surface, session.theme, is_browsing=main.level is Level.MENU)

    def close(self) -> None:
        for screen in self._made.values():
            screen.stop()
        self.session.close()

    def _open(self, name: str) -> None:
        """It is laid out at once, since more input may come before the next frame."""
        if self._made[name].level is not Level.PANEL:
            self.session.pointers.cancel()
        self.screens.push(name, self._made[name])
        if self.screens[name]:
            self.screens.update(0, pygame.Rect((0, 0), self.session.size))
