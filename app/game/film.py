"""A challenge as `record` shows it: the ghost hand plays each level in turn."""

import time

import pygame

from app.game.game import Game
from app.game.records import Records
from app.game.view import GameView
from app.live.hud import Hud
from app.live.playback import Playback
from assets.catalogue import Catalogue
from render.raster.canvas import Canvas
from render.theme import Theme
from scenes.scene import Scene


class GameFilm:
    """It is driven as a `SceneView` is."""

    is_working = False

    def __init__(self, scene: Scene, playback: Playback, hud: Hud, words: Catalogue) -> None:
        self._game, self._playback = Game(scene, playback, Records()), playback
        self._view = GameView(self._game, hud, words)
        self._game.tour(len(scene.challenges))

    def update(
        self, elapsed: float, area: pygame.Rect, size: tuple[int, int], theme: Theme, resized: bool
    ) -> None:
        while self._game.round.is_working:
            time.sleep(0.05)
        self._game.update(elapsed, self._playback.speed)
        self._view.update(elapsed, area, theme, (), ())

    def draw(self, surface: pygame.Surface, canvas: Canvas, theme: Theme, invitation: None) -> None:
        self._view.draw(surface, canvas, theme, self._playback)

    def close(self) -> None:
        self._game.close()
