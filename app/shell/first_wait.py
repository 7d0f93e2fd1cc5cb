"""Keeps the window alive until there is something to play."""

import time
from collections.abc import Callable, Collection

import pygame

from app.input.actions import Action
from app.session.playlist import Playlist
from app.shell.kernel_sets import SETS, sets_for_scene
from app.shell.keys import KEYS
from app.shell.warmup import Warmup
from app.shell.window import Window
from assets.catalogue import Catalogue
from render.theme import Theme
from render.ui.kiosk.brand import Brand
from render.ui.splash import Splash

_INPUT = (
    pygame.MOUSEMOTION,
    pygame.MOUSEBUTTONDOWN,
    pygame.FINGERDOWN,
    pygame.FINGERMOTION,
    pygame.KEYDOWN,
)
_EXPLAIN_AFTER = 1.5
"""Seconds. A start from the cache is over sooner, and needs no excuse."""
_DRAW_EVERY = 0.03
"""Seconds. Drawing more often would slow the compilers down."""


def wait_for_scene(
    warmup: Warmup, window: Window, theme: Theme, words: Catalogue, playlist: Playlist
) -> bool:
    """For the playlist's current scene, which the keys may change. False if the user quit."""
    first = playlist.index

    def title() -> str:
        """Shows that a key has chosen another scene."""
        is_first = playlist.index == first
        return words("window.name") if is_first else words.pick(playlist.current.title)

    def wanted() -> Collection[str] | None:
        for event in pygame.event.get():
            if KEYS.is_quit(event):
                return None
            if event.type == pygame.KEYDOWN:
                _press(event, window, words, playlist)
        return sets_for_scene(playlist.current)

    return _wait(warmup, window, theme, words, wanted, title, Splash())


def wait_for_everything(
    warmup: Warmup,
    window: Window,
    theme: Theme,
    words: Catalogue,
    beat: Callable[[], None],
    brand: Brand = Brand(),  # noqa: B008 (it is immutable)
) -> None:
    """For an exhibit, so that no visitor ever waits. `beat` is called every frame."""

    def wanted() -> Collection[str]:
        beat()
        pygame.event.clear(_INPUT)
        return SETS

    title = words.pick(brand.name) or ("" if brand.logo else words("window.name"))
    _wait(warmup, window, theme, words, wanted, lambda: title, Splash(brand.logo))


def _press(event: pygame.Event, window: Window, words: Catalogue, playlist: Playlist) -> None:
    binding, number = KEYS.binding_for(event), KEYS.scene_number(event)
    action = binding.action if binding else None
    if action in (Action.PREVIOUS_SCENE, Action.NEXT_SCENE):
        step = 1 if action == Action.NEXT_SCENE else -1
        playlist.index = (playlist.index + step) % len(playlist.scenes)
    elif action == Action.CHOOSE_SCENE and number is not None and number < len(playlist.scenes):
        playlist.index = number
    elif action in (Action.FULL_SCREEN, Action.BACK):
        fullscreen = action == Action.FULL_SCREEN and not window.is_fullscreen
        window.show(words("window.name"), fullscreen, pointing=False)


def _wait(
    warmup: Warmup,
    window: Window,
    theme: Theme,
    words: Catalogue,
    wanted: Callable[[], Collection[str] | None],
    title: Callable[[], str],
    splash: Splash,
) -> bool:
    drawn_at = time.perf_counter()
    while (names := wanted()) is not None:
        if warmup.work_on(names):
            return True
        if (elapsed := time.perf_counter() - drawn_at) < _DRAW_EVERY:
            time.sleep(0.01)
            continue
        drawn_at += elapsed
        splash.update(elapsed, warmup.progress(names))
        sentence = words("waiting.first") if splash.seconds > _EXPLAIN_AFTER else ""
        splash.draw(window.surface, theme, title(), sentence)
        window.present()
    return False
