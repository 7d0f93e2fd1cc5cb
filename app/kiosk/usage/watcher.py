"""Watches a kiosk from outside, and tells the supervisor's `Tally` what visitors do."""

import json
from collections.abc import Callable, Iterable

import pygame

from app.input.actions import Action
from app.kiosk.exhibit import Exhibit
from app.kiosk.input.buttons import Buttons
from app.kiosk.kiosk import Kiosk
from app.screens.challenge.screen import ChallengeScreen


class Watcher:
    """For one kiosk."""

    def __init__(self, kiosk: Kiosk, exhibit: Exhibit, tell: Callable[[str, object], None]) -> None:
        self._kiosk, self._exhibit, self._tell = kiosk, exhibit, tell
        self._language, self._buttons = kiosk.words.language, Buttons()
        self._resets, self._has_input = kiosk.resets, False
        self._since_input: float | None = None
        self._round: object = None
        self._has_won = self._in_gallery = False

    def see_events(self, events: Iterable[pygame.Event]) -> None:
        """After the kiosk has handled them, and before its update."""
        pressed = {self._buttons.newly_pressed(event) for event in events}
        exhibit, kiosk = self._exhibit, self._kiosk
        # The staff may share a button with visitors, but not all of them.
        only_staffs = exhibit.staff_keys - {*exhibit.commands, *exhibit.presses}
        is_staff = pressed & exhibit.staff_keys and (pressed | self._buttons.held) & only_staffs
        self._has_input = not (kiosk.tour or kiosk.idle or is_staff)

    def update(self, elapsed: float) -> None:
        """After the kiosk's."""
        if self._since_input is not None:
            self._since_input += elapsed
        in_gallery = bool(self._kiosk.session.screens[Action.GALLERY])
        # A scene is chosen as the finger lifts, which the kiosk does not take for an input.
        has_chosen = self._since_input is not None and in_gallery != self._in_gallery
        self._in_gallery = in_gallery
        if self._resets != self._kiosk.resets:
            self._resets, self._since_input = self._kiosk.resets, None
            self._say("left")
        elif self._has_input or has_chosen:
            self._say_input()
        self._watch_challenge()

    def _say_input(self) -> None:
        kiosk, scene = self._kiosk, self._kiosk.session.playlist.current
        self._say(
            "input",
            seconds=round(self._since_input or 0.0, 4),
            patience=self._exhibit.number("idle_seconds"),
            scene=scene.name,
            title=scene.title.get(self._language) or scene.title.get("en", scene.name),
            in_gallery=self._in_gallery,
            language=kiosk.words.language,
            access=sorted(kiosk.access.chosen),
        )
        self._since_input = 0.0

    def _watch_challenge(self) -> None:
        """Demonstrations and replays have a ghost."""
        session = self._kiosk.session
        screen = session.screens[Action.CHALLENGE]
        if not isinstance(screen, ChallengeScreen) or screen.game.ghost:
            self._round = None
            return
        played, scene = screen.game.round, session.playlist.current.name
        if played is not self._round and played.fingers:
            self._round, self._has_won = played, False
            self._say("tries", scene=scene)
        if played is self._round and played.stars and not self._has_won:
            self._has_won = True
            self._say("wins", scene=scene)

    def _say(self, what: str, **details: object) -> None:
        self._tell("usage", json.dumps({"what": what, **details}))
