"""A name that is being typed."""

import unicodedata

import pygame

from app.system.files import LONGEST_NAME

_KATAKANA = {code: code + 0x60 for code in range(ord("ぁ"), ord("ゖ") + 1)}


def shifted(key: str) -> str:
    """Capitals, and katakana for hiragana."""
    return (key.upper() if len(key.upper()) == len(key) else key).translate(_KATAKANA)


class Name:
    def __init__(self, text: str = "") -> None:
        self.text, self.caret = text[:LONGEST_NAME], len(text[:LONGEST_NAME])
        self.is_selected = True
        """Whether typing would replace all of it."""
        self.is_edited = False

    def type(self, typed: str) -> None:
        spaced = (" " if each.isspace() else each for each in typed)
        if kept := "".join(c for c in spaced if unicodedata.category(c) not in ("Cc", "Cs")):
            self._replace(self.caret, self.caret, kept)

    def key(self, key: int) -> None:
        if key == pygame.K_BACKSPACE:
            self._replace(max(self.caret - 1, 0), self.caret, "")
        elif key == pygame.K_DELETE:
            self._replace(self.caret, self.caret + 1, "")
        elif key in (pygame.K_LEFT, pygame.K_RIGHT, pygame.K_HOME, pygame.K_END):
            ends = {pygame.K_HOME: 0, pygame.K_END: len(self.text)}
            place = ends.get(key, self.caret + (1 if key == pygame.K_RIGHT else -1))
            self.caret, self.is_selected = min(max(place, 0), len(self.text)), False

    def _replace(self, start: int, end: int, typed: str) -> None:
        before, after = ("", "") if self.is_selected else (self.text[:start], self.text[end:])
        before = unicodedata.normalize("NFC", before + typed)[: LONGEST_NAME - len(after)]
        self.text, self.caret = before + after, len(before)
        self.is_selected, self.is_edited = False, True
