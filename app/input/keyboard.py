"""What a key press means, whatever the keyboard's layout."""

import string
import sys
import unicodedata

import pygame

_DIGITS = {
    first + offset: digit
    for first in (pygame.KSCAN_1, pygame.KSCAN_KP_1)
    for offset, digit in enumerate("1234567890")
}
_LETTERS = dict(enumerate(string.ascii_lowercase, pygame.KSCAN_A))
_SYMBOLS = dict(enumerate("-=[]\\#;'`,./", pygame.KSCAN_MINUS))
"""With the two above, what an American keyboard has in each position."""
_SHIFTED = {"=": "+", "/": "?"}
_MARKS_FOR_LETTERS = {(pygame.KSCAN_Q, ";"), (pygame.KSCAN_Q, "/"), (pygame.KSCAN_W, "'")}
"""Greek and Hebrew have fewer letters than there are letter keys."""
_ALT_GR = pygame.KMOD_RALT | pygame.KMOD_MODE
_COMMANDING = pygame.KMOD_LALT | pygame.KMOD_CTRL | pygame.KMOD_GUI


def is_mac() -> bool:
    """Whether input comes from a Mac's window, and not from a test on a Mac."""
    return pygame.display.get_init() and pygame.display.get_driver() == "cocoa"


def key_of(event: pygame.Event) -> int:
    """The key as its cap names it, or by its position where the layout has no such name."""
    key, place = int(event.key), event.scancode
    if pygame.KSCAN_1 <= place <= pygame.KSCAN_0:
        return ord(_DIGITS[place])
    if place in _SYMBOLS and _is_of_another_script(key):
        return ord(_SYMBOLS[place])
    if place in _LETTERS and (key > 127 or (place, chr(key)) in _MARKS_FOR_LETTERS):
        letter = ord(_LETTERS[place])
        if _place_of(letter) in (pygame.KSCAN_UNKNOWN, place):  # else the layout has only moved it
            return letter
    return key


def character_of(event: pygame.Event) -> str:
    """What was typed, with the same fallback. Empty for a shortcut, a dead key or an arrow."""
    typed, key = str(event.unicode), key_of(event)
    if is_shortcut(event):
        return ""
    is_plain = bool(typed) and typed.isascii()
    if is_plain or key == event.key or has_alt_gr(event):
        return typed if typed.isprintable() else ""
    return _SHIFTED.get(chr(key), chr(key)) if event.mod & pygame.KMOD_SHIFT else chr(key)


def digit_of(event: pygame.Event) -> str | None:
    """By position, so that digits need no Shift on a French keyboard, nor Num Lock on a keypad."""
    return None if is_shortcut(event) or has_alt_gr(event) else _DIGITS.get(event.scancode)


def has_alt_gr(event: pygame.Event) -> bool:
    return bool(event.mod & _ALT_GR)


def is_shortcut(event: pygame.Event) -> bool:
    """Whether Ctrl, ⌘ or Alt is held. Windows may report AltGr as Ctrl with the right Alt."""
    return bool(event.mod & _COMMANDING) and not has_alt_gr(event)


def _is_of_another_script(key: int) -> bool:
    if not 127 < key <= sys.maxunicode:
        return False
    is_writing = unicodedata.category(chr(key))[0] in "LM"
    return is_writing and not unicodedata.name(chr(key), "").startswith("LATIN")


def _place_of(key: int) -> int:
    """The scancode that has `key` in the present layout. Only this wrapper looks that up."""
    return pygame.key.ScancodeWrapper(range(512))[key]  # type: ignore[arg-type]
