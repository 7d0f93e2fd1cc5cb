"""Lays out the lab's rows beside the scene, and works them by pointer or by keyboard."""

import functools
from collections.abc import Sequence

import pygame

from app.input import keyboard
from app.input.gesture import Gesture
from assets.catalogue import Catalogue
from render import text
from render.theme import Theme
from render.ui.boxes import draw_box
from render.ui.hud import unit_for
from render.ui.widgets import Button, Note, Picture, Row, Slider, Style, Widget
from sim.arrays import Point

_SIGNS = frozenset(".,-+")
"""These are typed as they are, even from a digit's key."""
_COLUMN = 31
"""A column's width, in units of the type size."""


class Dock:
    def __init__(self, words: Catalogue, theme: Theme) -> None:
        self._words, self.style = words, Style(theme, 12)
        self.area = self.rest = pygame.Rect(0, 0, 0, 0)
        self.row_width = 0
        self.focus = ""
        """The key of the control that the keyboard works; empty while the scene has the keys."""
        self.typing: str | None = None
        self._refusal = ("", "")
        self._placed: list[tuple[Widget, pygame.Rect]] = []
        self._rules: list[pygame.Rect] = []
        self._scroll = self._most_scroll = 0.0
        self._reveal = False
        self._by_touch = False

    def lay_out(self, whole: pygame.Rect, theme: Theme, cards: Sequence[Sequence[Row]]) -> None:
        """On the right of a wide area, or at the foot of a tall one. Cards flow into columns."""
        size = text.points(18.5 * unit_for(whole.size, theme.scale))
        self.style, pad = Style(theme, size, self._words.decimals), round(0.8 * size)
        if whole.width >= whole.height:
            width = min(_COLUMN * size, round(0.56 * whole.width))
            tall = sum(self._height(card, width - 2 * pad) for card in cards) > whole.height
            columns = 2 if tall and len(cards) > 2 and 2 * width <= 0.62 * whole.width else 1
        else:
            columns = max(1, whole.width // (28 * size))
            width = whole.width // columns
        self.row_width = width - 2 * pad
        stacks: list[list[Sequence[Row]]] = [[] for _ in range(columns)]
        heights = [0.0] * columns
        for card in cards:
            column = heights.index(min(heights))
            stacks[column].append(card)
            heights[column] += self._height(card, width - 2 * pad)
        if whole.width >= whole.height:
            self.rest = pygame.Rect(whole.topleft, (whole.width - columns * width, whole.height))
            self.area = pygame.Rect(self.rest.topright, (columns * width, whole.height))
        else:
            height = round(min(max(heights), 0.52 * whole.height))
            self.rest = pygame.Rect(whole.topleft, (whole.width, whole.height - height))
            self.area = pygame.Rect(self.rest.bottomleft, (whole.width, height))

        self._placed, self._rules, bottoms = [], [], [0.0] * columns
        for column, stack in enumerate(stacks):
            # Plots grow into whatever room is spare, or shrink a little to avoid scrolling.
            pictures = [w for card in stack for row in card for w in row if isinstance(w, Picture)]
            for picture in pictures:
                spare = (self.area.height - heights[column] - 1) / len(pictures)
                picture.lines = max(picture.lines + min(spare / size, 10), 0.75 * picture.lines, 11)
            left = self.area.left + column * width + pad
            for card in stack:
                top = self.area.top + bottoms[column] - self._scroll
                if bottoms[column]:
                    self._rules.append(pygame.Rect(left, top, width - 2 * pad, 1))
                rows = [each for row in card for each in self._with_extras(row)]
                bottoms[column] += self._place(rows, left, top, width - 2 * pad)
        self._most_scroll = max(max(bottoms) - self.area.height, 0)
        if self.focus and not self.find(self.focus):
            self.focus, self.typing = self._controls()[0].key, None
        if self._reveal and (found := self.find(self.focus)):
            below = (
                found[1].bottom + (6 if self.typing is not None else 2) * size - self.area.bottom
            )
            self.scroll(max(below, 0) + min(found[1].top - pad - self.area.top, 0))
        self._reveal = False
        self.scroll(0)

    def draw(self, surface: pygame.Surface) -> None:
        theme, size, area = self.style.theme, self.style.size, self.area
        surface.fill(theme.panel, area)
        surface.set_clip(area)
        for rule in self._rules:
            surface.fill(theme.line, rule)
        for widget, place in self._placed:
            if place.colliderect(area):
                widget.draw(surface, place, self.style)
                if widget.key and widget.key == self.focus:
                    ring = place.inflate(size // 2, size // 3)
                    draw_box(surface, ring, 0.5 * size, None, theme.text, size / 9)
        if self._most_scroll:
            share = area.height / (area.height + self._most_scroll)
            top = area.top + self._scroll * share
            surface.fill(
                theme.quiet_text, (area.right - size // 4, top, size // 4, area.height * share)
            )
        surface.set_clip(None)

    def find(self, key: str) -> tuple[Widget, pygame.Rect] | None:
        return next((each for each in self._placed if key and each[0].key == key), None)

    def scroll(self, pixels: float) -> bool:
        """Says whether it moved."""
        before, self._scroll = self._scroll, min(max(self._scroll + pixels, 0), self._most_scroll)
        return self._scroll != before

    def press(self, pixel: Point) -> Gesture:
        for widget, place in self._placed:
            if widget.key and place.inflate(4, 4).collidepoint(pixel):
                across = (pixel[0] - place.left) / place.width
                on_track = (
                    isinstance(widget, Slider)
                    and widget.TRACK[0] - 0.03 <= across <= widget.TRACK[1] + 0.03
                )
                if not widget.key.startswith("pad."):
                    self.leave()
                return (_Slide if on_track else _Tap)(pixel, self, widget.key)
        return _Tap(pixel, self, "")

    def tap(self, key: str, across: float, by_touch: bool) -> None:
        if found := self.find(key):
            if isinstance(found[0], Slider):
                self.focus, self.typing, self._by_touch, self._reveal = key, "", by_touch, True
            else:
                found[0].tap(across)

    def answer(self, key: str, refusal: str | None) -> None:
        self._refusal = (key, refusal or "")

    def enter(self) -> None:
        self.focus, self._reveal = self._controls()[0].key, True

    def leave(self) -> None:
        self.focus, self.typing, self._refusal = "", None, ("", "")

    def key_down(self, event: pygame.Event) -> bool:
        """Says whether the key was for the focused control."""
        if not (found := self.find(self.focus)):
            return False
        widget, self._reveal = found[0], True
        is_enter = event.key in (pygame.K_RETURN, pygame.K_KP_ENTER)
        typed = keyboard.character_of(event)
        # French has - on its 6, and a sign can only begin a number or its exponent.
        is_amid_digits = (self.typing or "e")[-1] not in "eE" and typed in "-+"
        if typed not in _SIGNS or is_amid_digits:
            typed = keyboard.digit_of(event) or typed
        begins_number = typed.isdecimal() or typed in _SIGNS - {"+"}  # + stays Faster
        if self.typing is not None:
            if event.key == pygame.K_ESCAPE:
                self._stop_typing()
            elif is_enter or event.key == pygame.K_BACKSPACE:
                self._type("ok" if is_enter else "←")
            elif typed:
                self._type(typed)
        elif isinstance(widget, Slider) and begins_number:
            self.typing, self._by_touch = typed, False
        elif is_enter:
            self.tap(widget.key, 1.0, by_touch=False)
        elif event.key == pygame.K_ESCAPE:
            self.leave()
        elif event.key in (pygame.K_LEFT, pygame.K_RIGHT):
            steps = (1 if event.key == pygame.K_RIGHT else -1) * (
                10 if event.mod & pygame.KMOD_SHIFT else 1
            )
            if isinstance(widget, Slider):
                self.answer(widget.key, widget.nudge(steps))
            elif not widget.adjust(steps):
                self._move_focus(1 if steps > 0 else -1)
        elif event.key in (pygame.K_UP, pygame.K_DOWN, pygame.K_TAB):
            self._move_focus(-1 if event.key == pygame.K_UP or event.mod & pygame.KMOD_SHIFT else 1)
        else:
            return False
        return True

    def _controls(self) -> list[Widget]:
        return [widget for widget, _ in self._placed if widget.key]

    def _move_focus(self, step: int) -> None:
        keys = [widget.key for widget in self._controls()]
        self.focus, self._refusal = keys[(keys.index(self.focus) + step) % len(keys)], ("", "")

    def _type(self, key: str) -> None:
        found = self.find(self.focus)
        if self.typing is None or not found or not isinstance(found[0], Slider):
            return
        if key == "ok":
            refusal = found[0].enter(self.typing.strip()) if self.typing.strip() else None
            if refusal:
                self.typing = ""
            else:
                self._stop_typing()
            self.answer(found[0].key, refusal)
        else:
            self.typing = self.typing[:-1] if key == "←" else (self.typing + key)[:30]

    def _stop_typing(self) -> None:
        """Whoever came by pointer hands the keys back to the scene."""
        self.typing = None
        if self._by_touch:
            self.leave()

    def _with_extras(self, row: Row) -> list[Row]:
        """A refusal, and a keypad for fingers, appear right under their slider."""
        rows, first = [row], row[0]
        if first.key and first.key == self._refusal[0] and self._refusal[1]:
            rows.append([Note(self._refusal[1], "accent")])
        if isinstance(first, Slider) and first.key == self.focus and self.typing is not None:
            first.typing = self.typing
            for keys in (list("12345.-e"), [*"67890←", "ok"]) if self._by_touch else ():
                rows.append([self._pad_key(key) for key in keys])
        return rows

    def _pad_key(self, key: str) -> Button:
        label, is_ok = self._words("lab.ok") if key == "ok" else key, key == "ok"
        return Button(
            label, functools.partial(self._type, key), is_ok, key=f"pad.{key}", share=1 + is_ok
        )

    def _height(self, card: Sequence[Row], width: int) -> float:
        gap = 0.35 * self.style.size
        return 3 * gap + sum(
            gap + max(each.height(self.style, width) for each in row) for row in card
        )

    def _place(self, card: Sequence[Row], left: int, top: float, width: int) -> float:
        gap = 0.35 * self.style.size
        y = top + 2 * gap
        for row in card:
            height, x = max(each.height(self.style, width) for each in row), float(left)
            between = gap if row[0].key else 4 * gap
            for widget in row:
                own = (width + between) * widget.share / sum(each.share for each in row)
                self._placed.append((widget, pygame.Rect(x, y, max(own - between, 4), height)))
                x += own
            y += height + gap
        return y + gap - top


class _Tap(Gesture):
    """A tap works a control; a drag scrolls, as a finger expects."""

    def __init__(self, pixel: Point, dock: Dock, key: str) -> None:
        super().__init__(pixel)
        self._dock, self._key, self._done, self._travel = dock, key, pixel, 0.0

    def update(self, elapsed: float, snapping: bool) -> None:
        self._travel += abs(self._done[1] - self.pixel[1])
        if self._travel > self._dock.style.size:
            self._dock.scroll(self._done[1] - self.pixel[1])
        self._done = self.pixel

    def across(self) -> float:
        found = self._dock.find(self._key)
        return (self.pixel[0] - found[1].left) / found[1].width if found else 0.0

    def finish(self, elapsed: float, snapping: bool) -> None:
        self.update(elapsed, snapping)
        if self._travel <= self._dock.style.size:
            self._dock.tap(self._key, self.across(), by_touch=True)


class _Slide(_Tap):
    _position: float | None = None

    def update(self, elapsed: float, snapping: bool) -> None:
        found = self._dock.find(self._key)
        if found and isinstance(slider := found[0], Slider):
            position = slider.position_at(self.across())
            if position != self._position:
                self._position = position
                self._dock.answer(self._key, slider.slide(position))

    def finish(self, elapsed: float, snapping: bool) -> None:
        self.update(elapsed, snapping)
