"""The exhibit, apart from its window: touring, handing over, and starting afresh."""

import math
import random
from collections.abc import Callable, Sequence

import pygame

from app.input.actions import Action
from app.input.steering import pads
from app.kiosk.access import Access
from app.kiosk.aids import AIDS
from app.kiosk.exhibit import Exhibit
from app.kiosk.input.buttons import STICK_UP, Buttons
from app.kiosk.input.hand_buttons import HandButtons
from app.kiosk.input.presence import Presence
from app.kiosk.offers import FEWEST_FOR_GALLERY, MENUS, SPEAK
from app.kiosk.touring.builds import Builds
from app.kiosk.touring.cards import GalleryPictures
from app.kiosk.touring.demo_hand import DemoHand
from app.kiosk.touring.tour import Tour
from app.kiosk.view import KioskView
from app.live.playback import LONGEST_FRAME
from app.session.playlist import Playlist
from app.session.screen import Level
from app.session.session import Session
from app.shell.events import Events
from app.shell.keys import KEYS
from app.shell.player import Player
from scenes.format.instruments import CARDS
from scenes.scene import Scene

_ACTIONS = {
    "previous": Action.PREVIOUS_SCENE,
    "next": Action.NEXT_SCENE,
    "reset": Action.RESET,
    "scenes": Action.GALLERY,
    "lab": Action.LAB,
    "build": Action.BUILD,
}
_FLASHING = {Action.CHOOSE_SCENE, *_ACTIONS.values(), *CARDS}
"""Actions that change much of the picture at once."""
_CURSOR_SECONDS = 3.0
_COMMAND_SECONDS = 0.35
_BUILD_SECONDS = 15.0
_HAND_MARGIN = 0.06
"""The steered hand stops on the lowest buttons, and not under them."""


class Kiosk:
    def __init__(
        self,
        exhibit: Exhibit,
        playlist: Playlist,
        languages: Sequence[str],
        size: tuple[int, int],
        before_scene: Callable[[Scene], None] = lambda scene: None,
    ) -> None:
        self._exhibit, self._playlist, self._languages = exhibit, playlist, list(languages)
        self._before_scene, self.access = before_scene, Access(exhibit)
        self.words = exhibit.words(languages[0])
        names = {code: exhibit.words(code).name for code in languages}
        self.view = KioskView(exhibit.brand, self.access, names, size)
        self._buttons, self._presence, self._chance = Buttons(), Presence(), random.Random(0)
        self._pads, self.gallery_pictures = pads.Pads(), GalleryPictures()
        self._chord_for, self._since_mouse, self._since_command = 0.0, math.inf, math.inf
        is_offered = len(playlist.scenes) >= FEWEST_FOR_GALLERY
        self._has_gallery = is_offered or "scenes" in exhibit.commands.values()
        self.idle = 0.0
        self.resets = 0
        self.tour: Tour | None = None
        """None while a visitor has the exhibit."""
        self._begin()

    @property
    def session(self) -> Session:
        return self.player.session

    @property
    def is_dismissed(self) -> bool:
        """Whether the staff's keys have been held for long enough."""
        return self._chord_for >= self._exhibit.number("staff_seconds")

    @property
    def shows_cursor(self) -> bool:
        return self._since_mouse < _CURSOR_SECONDS

    @property
    def countdown(self) -> tuple[float, float] | None:
        """The seconds left before the reset, and those that the countdown began with."""
        limit = self._exhibit.number("idle_seconds")
        length = min(self._exhibit.number("countdown_seconds"), limit / 2)
        return (limit - self.idle, length) if not self.tour and limit - self.idle < length else None

    def close(self) -> None:
        self.gallery_pictures.close()
        self._end()

    def handle(self, event: pygame.Event, density: float = 1.0) -> None:
        button = self._buttons.newly_pressed(event)
        changes = self._pads.changes(event)
        is_pressed = any(change.value and change.control not in pads.AXES for change in changes)
        is_there = self._presence.is_shown_by(event, self.view.size)
        event = self.view.on_stage(event, density)
        if is_there or button or is_pressed:
            self.idle = 0.0
            if self.tour or not (button or event.type in pads.EVENTS):
                self.demo_hand.stop()
            self.tour = None
            if event.type in (pygame.MOUSEMOTION, pygame.MOUSEBUTTONDOWN):
                self._since_mouse = math.inf if self._events.is_echo(event, density) else 0.0
        if self.tour and event.type in (pygame.MOUSEMOTION, pygame.FINGERDOWN):
            return  # a tremor
        if event.type == pygame.KEYDOWN and not button:
            return  # held keys do nothing, so a stuck one does no harm
        if self._hand_buttons.takes(event, button):
            button = None
            if event.type == pygame.KEYDOWN:
                return
        for change in changes:
            self._hand_buttons.pass_on(change, event, self._obey_pad)
        is_command = button in self._exhibit.commands and not self._keyboard_is_taken(event)
        if button and is_command:
            self.obey(self._exhibit.commands[button], by_button=True)
        elif event.type in pads.EVENTS:
            return
        elif not self._changes_picture(event) or self._takes_command():
            self._events.handle(event, density, self.view.size)

    def obey(self, command: str, by_button: bool = False) -> None:
        player, session, view = self.player, self.session, self.view
        if not self._takes_command():
            return
        was_open = view.menu
        view.menu = was_open if command in (*AIDS, "hand") else ""  # aids often go together
        if command in MENUS:
            view.menu = "" if command == was_open else command
        elif command in AIDS:
            self.access.toggle(command)
        elif command == "language":
            place = self._languages.index(self.words.language) + 1
            self._speak(self._languages[place % len(self._languages)])
        elif command.startswith(SPEAK):
            self._speak(command.removeprefix(SPEAK))
        elif command == "about":
            view.explains = not view.explains or bool(player.screens[Action.GALLERY])
            player.screens.close(Action.GALLERY)
        elif command == "hand" and player.hand.is_up:
            player.hand.put_down()
        elif command == "hand":
            player.hand.take_up(with_keys=True)
        elif command == "back" and (was_open or view.explains):
            view.explains &= bool(was_open)
        elif command in ("back", "pause"):
            player.act(command)
        elif command == "throw":
            if player.screens.main.level is not Level.SCENE:
                player.act(Action.PAUSE)  # plays the chosen scene, or the build
            elif player.screens[Action.CHALLENGE]:
                player.hand.take_up(with_keys=True)  # a game is for the visitor to play
            elif not self.demo_hand.is_busy:
                session.playback.set_paused(False, session.live)
                self.demo_hand.perform(is_brisk=True)
        else:
            view.explains &= command in ("previous", "next")
            if command != "scenes":
                player.screens.close(Action.GALLERY)
            player.act(_ACTIONS[command])
            if by_button and command in ("scenes", "build", "lab"):
                player.hand.take_up(with_keys=True)  # nothing there can be done without it

    def update(self, elapsed: float, size: tuple[int, int]) -> None:
        is_held = self._exhibit.staff_keys <= self._buttons.held
        self._chord_for = self._chord_for + elapsed if is_held else 0.0
        self._since_mouse += elapsed
        self._since_command += elapsed
        self.idle += elapsed
        if self.tour:
            self.tour.update(elapsed)
            self._builds.overlook()
            if self.tour.is_over:
                self._go_on_touring(self.tour)
        elif self.idle >= self._exhibit.number("idle_seconds"):
            self.reset()
        else:
            self._builds.watch(elapsed, self.idle)
            self._begin_later_if_new()
        self._hand_buttons.update(elapsed)
        if self.player.hand.is_pressing:
            self.demo_hand.stop()
        self.demo_hand.update(min(elapsed, LONGEST_FRAME))
        self.view.update(elapsed, self.session)
        self._lay_out(size)
        self.player.update(elapsed, self.view.scene_area.size)

    def draw(self, surface: pygame.Surface, is_kept: bool = False) -> None:
        """See `Player.draw`."""
        is_touring = bool(self.tour)
        self.view.draw(surface, self.player, self.demo_hand, self.countdown, is_touring, is_kept)

    def use_spare_time(self, spent: float) -> None:
        """After a frame that took `spent` seconds. A game's own hand demonstrates all the time."""
        session = self.session
        is_demonstrating = self.demo_hand.is_busy or session.screens[Action.CHALLENGE]
        if not self.tour or is_demonstrating or session.playback.is_skipping:
            self.gallery_pictures.rest()
        elif self._has_gallery:
            self.gallery_pictures.work(session, spent)

    def reset(self) -> None:
        """A new player has nothing that a visitor changed."""
        self._end()
        self.resets += 1
        self.words.switch(self._languages[0])
        self.access.reset()
        self.view.reset(self.view.size)
        self._begin()

    def _begin(self) -> None:
        size, rules, theme = self.view.scene_area.size, self._exhibit.rules, self.view.theme
        self.player = Player(self._playlist, theme, self.words, size, rules, self._before_scene)
        self._events = Events(self.player, self._take_press)
        hand, controls = self.player.hand, self._events.hand_controls
        hand.margin, self.session.hud.is_bare = _HAND_MARGIN, True
        self._lay_out(self.view.size)
        self.session.view.frame_afresh(theme)
        self._hand_buttons = HandButtons(self._exhibit, self._buttons, hand, controls)
        self.demo_hand, self._builds = DemoHand(self.session, self._chance), Builds(self.session)
        seconds = self._exhibit.seconds_for(self._playlist.current)
        self._take_tour(Tour(self.session, self.demo_hand, seconds))

    def _end(self) -> None:
        self._builds.keep()
        self.player.close()

    def _lay_out(self, size: tuple[int, int]) -> None:
        view, session = self.view, self.session
        view.lay_out(size, session, self._stick_tip)
        session.theme = view.theme
        session.hud.least_type = view.layout.type_size
        self.player.hand.keep_within(view.layout.touchable, view.scene_area.topleft, view.bar.sheet)

    @property
    def _stick_tip(self) -> str:
        """The key of what a visitor with a gamepad needs to be told."""
        if not self._pads.is_any:
            return ""
        if self.player.hand.is_up:
            return "kiosk.steer"
        return "kiosk.stick_up" if self._exhibit.commands.get(STICK_UP) == "hand" else ""

    def _speak(self, code: str) -> None:
        self.words.switch(code)
        self.session.hud.forget_notice()

    def _take_tour(self, tour: Tour) -> None:
        """Of the playlist's scene. Visitors' builds follow one that is for building."""
        scene, self._index = self._playlist.current, self._playlist.index
        self._next_builds = self._builds.best() if "builder" in scene.instruments else []
        self.tour = tour

    def _go_on_touring(self, tour: Tour) -> None:
        if self._next_builds:
            self.tour = tour.go_on(lambda scene: _BUILD_SECONDS, self._next_builds.pop(0))
        else:
            self._take_tour(tour.go_on(self._exhibit.seconds_for))

    def _begin_later_if_new(self) -> None:
        """A scene that a visitor turns to begins where the tour begins it."""
        session, is_new = self.session, self._index != self._playlist.index
        self._index, scene = self._playlist.index, session.live.scene
        if is_new and scene.tour.start and not (session.work or scene.challenges):
            session.playback.skip(scene.tour.start)

    def _obey_pad(self, action: str) -> None:
        commands = {each: command for command, each in _ACTIONS.items()}
        commands |= {Action.RESTART: "reset", Action.BACK: "back", Action.PAUSE: "pause"}
        self.obey(commands[Action(action)])

    def _takes_command(self) -> bool:
        """A flat hand is one press, and drumming on a button cannot make the picture flash."""
        if is_taken := self._since_command >= _COMMAND_SECONDS:
            self._since_command = 0.0
        return is_taken

    def _changes_picture(self, event: pygame.Event) -> bool:
        if event.type != pygame.KEYDOWN or self._keyboard_is_taken(event):
            return False
        binding = KEYS.binding_for(event)
        return bool(binding and binding.action in _FLASHING)

    def _take_press(self, pixel: tuple[float, float]) -> bool:
        left, top = self.view.scene_area.topleft
        pixel = (pixel[0] + left, pixel[1] + top)
        if command := self.view.press(pixel):
            self.obey(command)
        return self.view.covers(pixel)

    def _keyboard_is_taken(self, event: pygame.Event) -> bool:
        """By a number being typed into the lab, or by the gallery's arrows."""
        return event.type == pygame.KEYDOWN and self.player.screens.claims(event)
