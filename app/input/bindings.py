"""From a key press to an action, and from an action to the key caps that help shows."""

from dataclasses import dataclass
from typing import Any, Generic, TypeVar

import pygame

from app.input import keyboard
from app.input.actions import Action
from assets.catalogue import Catalogue

Opener = TypeVar("Opener", covariant=True)

GESTURES = ("grab", "pose", "push", "pan", "zoom")
_NAMES = {
    pygame.K_LEFT: "left",
    pygame.K_RIGHT: "right",
    pygame.K_UP: "up",
    pygame.K_DOWN: "down",
    pygame.K_TAB: "tab",
    pygame.K_RETURN: "enter",
    pygame.K_SPACE: "space",
    pygame.K_BACKSPACE: "backspace",
    pygame.K_DELETE: "delete",
    pygame.K_ESCAPE: "escape",
}


@dataclass(frozen=True)
class Binding(Generic[Opener]):
    action: str
    keys: tuple[int, ...]
    characters: str = ""
    """Symbols are matched as typed, since keyboards keep them on different keys."""
    repeats: bool = False
    with_control: bool = False
    with_shift: bool = False
    """As well as Control."""
    opens: Opener | None = None
    """Makes the screen that this action opens."""


class KeyMap(Generic[Opener]):
    def __init__(self, *bindings: Binding[Opener]) -> None:
        self.bindings = bindings
        self._by_action = {each.action: each for each in bindings}
        self._by_character = {symbol: each for each in bindings for symbol in each.characters}
        self._by_key = {
            (key, each.with_control, each.with_shift): each
            for each in bindings
            for key in each.keys
        }

    def __getitem__(self, action: str) -> Binding[Opener]:
        return self._by_action[action]

    def scene_number(self, event: pygame.Event) -> int | None:
        """0 for the key 1, and 9 for the key 0.

        Some layouts have a symbol that help lists on a digit's key, and it does what help says.
        """
        digit, typed = keyboard.digit_of(event), keyboard.character_of(event)
        is_listed = typed in self._by_character and typed == self._by_character[typed].characters[0]
        return None if digit is None or is_listed else (int(digit) - 1) % 10

    def binding_for(self, event: pygame.Event) -> Binding[Opener] | None:
        key = keyboard.key_of(event)
        if keyboard.is_shortcut(event):
            # Most of these belong to the system, and Alt+Tab must not open the gallery.
            if key == pygame.K_q:
                return self[Action.QUIT]
            if event.mod & pygame.KMOD_ALT:
                return None
            is_shifted = bool(event.mod & pygame.KMOD_SHIFT)
            key = pygame.K_y if key == pygame.K_z and is_shifted else key
            return self._by_key.get((key, True, is_shifted)) or self._by_key.get((key, True, False))
        if self.scene_number(event) is not None:
            return self[Action.CHOOSE_SCENE]
        typed = keyboard.character_of(event)
        if typed in self._by_character:
            return self._by_character[typed]
        if keyboard.has_alt_gr(event) and typed and ord(typed.lower()[0]) != key:
            return None  # a German @ is not Q
        return self._by_key.get((key, False, False))

    def is_quit(self, event: pygame.Event) -> bool:
        """Whether an event of any kind asks to end the program."""
        if event.type == pygame.KEYDOWN:
            return self.binding_for(event) is self[Action.QUIT]
        return event.type in (pygame.QUIT, pygame.WINDOWCLOSE)

    def rows(self, words: Catalogue, on_mac: bool = False) -> list[tuple[tuple[str, ...], str]]:
        """The key caps of each action, and what it does."""
        return [
            (_caps(each, words, on_mac), words(f"action.{each.action}")) for each in self.bindings
        ]

    def cap_of(self, action: str, words: Catalogue) -> str:
        """The first key for `action`, as this computer names it."""
        return _caps(self[action], words, keyboard.is_mac())[0]


def gesture_rows(words: Catalogue) -> list[tuple[str, str]]:
    return [(words(f"gesture.{name}"), words(f"gesture.{name}_effect")) for name in GESTURES]


def _caps(binding: Binding[Any], words: Catalogue, on_mac: bool) -> tuple[str, ...]:
    if binding.action == Action.CHOOSE_SCENE:
        return (words("key.digits"),)
    names = (
        words(f"key.{_NAMES[key]}") if key in _NAMES else pygame.key.name(key).upper()
        for key in binding.keys
    )
    if binding.with_control:
        shift = ("⇧" if on_mac else f"{words('key.shift')}+") * binding.with_shift
        control = "key.command" if on_mac else "key.control"
        return tuple(words(control, key=shift + name) for name in names)
    return (*names, *binding.characters[:1])
