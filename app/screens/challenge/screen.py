"""What presses and keys do to a challenge."""

from dataclasses import replace

import pygame

from app.drafts.pendulum import is_editable
from app.game.finger import Finger
from app.game.game import Game
from app.game.kinds.paint import Paint
from app.game.view import GameView
from app.input.actions import Action
from app.input.gesture import Gesture
from app.input.inputs import Input, Key, Press
from app.live.scene import LiveScene
from app.screens.challenge.guide import ChallengeGuide
from app.session.screen import Level, Screen
from app.session.session import Session
from scenes.format.instruments import CARDS
from scenes.scene import Scene
from sim.arrays import Point

_PICTURE_PIXELS = 3000
_STUDYING = (Action.LAB, Action.ENTER_LAB, Action.BUILD, *CARDS)
"""These leave the game for its pendulum."""
_MEANINGLESS = (Action.UNDO, Action.REDO, Action.TRAILS, Action.FIT, Action.DRIVE, Action.EXPORT)
_LARGE = ("reset", "next")
_SWITCH_SECONDS = 0.35
"""Drumming on the buttons must not make the picture flash."""


class _Touch(Gesture):
    """The finger that plays. A round sees its last place, even if it lifts between two beats."""

    holds = True

    def __init__(self, pixel: Point, view: GameView) -> None:
        super().__init__(pixel)
        self._view, self.is_down = view, True
        self._seen: Point | None = None

    def finger(self) -> Finger:
        is_news, self._seen = self.pixel != self._seen, self.pixel
        return self._view.camera.to_metres(self.pixel) if self.is_down or is_news else None

    def update(self, elapsed: float, snapping: bool) -> None:
        """The round asks, once a beat."""

    def finish(self, elapsed: float, snapping: bool) -> None:
        self.is_down = False

    def cancel(self) -> None:
        self.is_down = False


class ChallengeScreen(Screen):
    level = Level.SCENE
    notes_overdraw = True
    game: Game
    view: GameView

    def __init__(self, session: Session) -> None:
        self._session = session
        self._touch: _Touch | None = None
        self._places: dict[object, int] = {}
        """The level that each scene was left at."""
        self._shown: set[tuple[object, str]] = set()
        """The kinds of challenge that have been demonstrated, by scene."""
        self._since_switch = _SWITCH_SECONDS
        self._is_playing = False
        self.guide = ChallengeGuide(lambda: self.view)

    @property
    def live(self) -> LiveScene:
        return self.game.round.live

    def open(self) -> bool:
        session, scene = self._session, self._session.live.scene
        if not scene.challenges:
            self._go_to_a_challenge()
            return False
        session.playback.speed = session.rules.speed  # there are no buttons here to restore it
        self.game, self._is_playing = Game(scene, session.playback, session.records), True
        self.view = GameView(
            self.game,
            session.hud,
            session.words,
            session.rules.is_calm,
            has_levels=not session.is_film,
        )
        unwon = (index for index, best in enumerate(self.game.bests) if not best)
        first = 0 if session.rules.is_locked else next(unwon, 0)
        self._choose(min(self._places.get(scene.path, first), len(scene.challenges) - 1))
        return True

    def tour(self) -> None:
        """Nobody is there, so whoever comes has still to be shown."""
        self._shown.clear()
        self.game.tour(start=self.game.scene.tour.start or 0)

    def stop(self) -> None:
        if self._is_playing:
            self.game.close()

    def handle(self, given: Input) -> bool:
        session, game = self._session, self.game
        match given:
            case Press():
                self._press(given)
            case Key():
                return False
            case Action.PAUSE:
                session.playback.set_paused(not session.playback.paused, self.live)
            case Action.STEP:
                session.playback.step(self.live)
            case Action.RESTART:
                self._obey("reset")
            case Action.RESET if session.rules.is_locked:  # its button looks like the game's own
                game.retry()
            case Action.RESET:
                self._places[game.scene.path] = 0
                self._shown = {each for each in self._shown if each[0] != game.scene.path}
                return False
            case Action.CHALLENGE:
                self._obey("next")
            case Action.DEMONSTRATE:
                self._obey("show")
            case Action.SAVE:
                session.capture.save_scene(self._with_best_hands)
            case str() if given in _STUDYING:
                return self._study(given)
            case str():
                return given in _MEANINGLESS
        return True

    def update(self, elapsed: float, area: pygame.Rect) -> pygame.Rect:
        session, game = self._session, self.game
        self._since_switch += elapsed
        game.update(elapsed, session.rules.speed)
        session.sounds.extend(event.name for event in game.events)
        is_public = session.rules.is_locked
        small = ["show", "replay", *["scenes"] * (not is_public)]
        small += ["save"] * (game.round.makes_picture and not is_public)
        self.view.update(elapsed, area, session.theme, small, _LARGE)
        if not is_public and (error := session.records.failure()):
            session.hud.notify("notice.not_saved", reason=error)
        pixel, board = session.pointers.pixel, self.view.board
        self.is_pointing = bool(
            pixel and (board.button_at(pixel) or board.level_at(pixel) is not None)
        )
        return area

    def draw(self, surface: pygame.Surface) -> None:
        session = self._session
        self.view.draw(surface, session.canvas, session.theme, session.playback)

    def draw_controls(self, surface: pygame.Surface) -> None:
        game = self.game
        is_lost = game.round.stars == 0 and not game.ghost
        lit = "next" if game.win else "reset" if is_lost else None
        theme, words = self._session.theme, self._session.words
        self.view.board.draw_buttons(
            surface, theme, lit, self._unusable, lambda name: words(f"game.{name}")
        )

    @property
    def _unusable(self) -> list[str]:
        game = self.game
        has_picture = isinstance(game.round, Paint) and game.round.finished is not None
        return ["replay"] * (not (game.win or game.best)) + ["save"] * (not has_picture)

    @property
    def _is_touched(self) -> bool:
        """One finger plays at a time."""
        touch = self._touch
        return bool(touch and touch.is_down and self.game.round.driver == touch.finger)

    def _study(self, action: str) -> bool:
        """Leave the game for its pendulum. An exhibit's visitor could not find the way back."""
        session, game = self._session, self.game
        if action == Action.BUILD and not is_editable(game.level.entry.model):
            return False  # the builder says why
        if not session.rules.is_locked:
            self._places[game.scene.path] = game.index
            # Under a name of its own, so that changes to it are never taken for the game.
            path = game.scene.path.with_name(f"{game.scene.name} {game.index + 1}.toml")
            session.present(replace(game.scene.of_level(game.level), path=path))
            session.act(action)
        return True

    def _go_to_a_challenge(self) -> None:
        """The nearest from here on."""
        scenes, here = self._session.playlist.scenes, self._session.playlist.index
        for index in range(here, here + len(scenes)):
            if scenes[index % len(scenes)].challenges:
                self._session.show(index, afresh=True)
                return

    def _press(self, press: Press) -> None:
        session, board = self._session, self.view.board
        if name := board.button_at(press.pixel):
            self._obey(name)
        elif (index := board.level_at(press.pixel)) is not None:
            if self._may_switch():
                self._choose(index)
        elif self.game.would_restart or not self._is_touched:
            touch = _Touch(press.pixel, self.view)
            if self.game.press(touch.finger):
                self._touch = touch
                session.playback.set_paused(False, self.live)
                session.pointers.begin(touch, press.who)

    def _obey(self, button: str) -> None:
        session, game = self._session, self.game
        if button in self._unusable or not self._may_switch():
            return
        match button:
            case "reset":
                game.retry()
            case "next" if game.index + 1 < len(game.bests):
                self._choose(game.index + 1)
            case "next":
                self._places[game.scene.path] = 0
                session.act(Action.NEXT_SCENE)
            case "show":
                game.demonstrate()
            case "replay":
                game.replay()
            case "scenes":
                session.act(Action.GALLERY)
            case "save" if isinstance(game.round, Paint):
                session.hud.notify("game.saving")
                picture = game.round.picture(_PICTURE_PIXELS, session.theme)
                session.capture.save_picture(picture, game.scene.name)

    def _may_switch(self) -> bool:
        if may := self._since_switch >= _SWITCH_SECONDS or not self._session.rules.is_locked:
            self._since_switch = 0.0
        return may

    def _choose(self, index: int) -> None:
        """Each kind is shown once, unless this player has won at it before."""
        game = self.game
        game.choose(index)
        self._places[game.scene.path], kind = index, game.level.kind
        levels = zip(game.scene.challenges, game.bests, strict=True)
        has_won = any(best and level.kind == kind for level, best in levels)
        is_known = has_won and not self._session.rules.is_locked
        if not (is_known or (game.scene.path, kind) in self._shown):
            game.demonstrate()
        self._shown.add((game.scene.path, kind))

    def _with_best_hands(self) -> Scene:
        """Each level that has been won is demonstrated by its best round."""
        scene = self.game.scene
        levels = (
            replace(level, given={**level.given, "hand": best.hand}) if best else level
            for level, best in zip(scene.challenges, self.game.bests, strict=True)
        )
        return replace(scene, challenges=tuple(levels))
