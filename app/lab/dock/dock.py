"""The lab's panes as they are laid out, with any menus or keypad that lie over them."""

import functools
from collections.abc import Iterator, Mapping
from typing import TypeGuard

import pygame

from app.lab.dock.pixels import PanePixels
from assets.catalogue import Catalogue
from render import overdraw
from render.text import Anchor
from render.theme import Theme
from render.ui.boxes import draw_box, draw_tag
from render.ui.pane import Content, Pane, Placed, height_of
from render.ui.widgets import Button, Field, Menu, Note, Picture, PictureView, Row, Style, Widget
from sim.arrays import Point

_MENU_WIDTH, _KEYPAD_WIDTH = 23, 16
"""In units of the type size."""
_KEYPAD = "keypad"
_KEYS = (("7", "8", "9", "←"), ("4", "5", "6", "-"), ("1", "2", "3", "e"), ("0", ".", "ok"))


def _is_icon(widget: Widget) -> TypeGuard[Button]:
    return isinstance(widget, Button) and bool(widget.icon)


class Dock:
    """Opening a menu or refusing a value moves nothing, since both lie over the panes."""

    def __init__(self, words: Catalogue, theme: Theme) -> None:
        self._words, self.style = words, Style(theme, 12)
        self.panes: dict[str, Pane] = {}
        self.boxes: dict[str, Pane] = {}
        """The open menus by their keys, and the keypad, from the lowest up."""
        self.focus = ""
        """The key of the control that the keyboard works; empty while the scene has the keys."""
        self.typing: str | None = None
        self.refusal = ""
        self._field = self._refused = self._revealed = ""
        self._menus: list[str] = []
        self._whole = pygame.Rect(0, 0, 0, 0)
        self._pointed_at: PictureView | None = None
        self._pointer: Point | None = None
        self.pixels = PanePixels()

    def lay_out(self, whole: pygame.Rect, parts: Mapping[str, tuple[pygame.Rect, Content]]) -> None:
        self._whole, self.panes = whole, {name: self.panes.get(name) or Pane() for name in parts}
        for name, (area, content) in parts.items():
            self._fill(self.panes[name], area, content)
        before, self.boxes = self.boxes, {}
        for key in self._menus:
            if not ((found := self.find(key)) and isinstance(found.widget, Menu)):
                break
            self._open(key, before, found.place, _MENU_WIDTH, list(found.widget.rows()))
        self._menus = list(self.boxes)
        if self.typing is not None and (found := self.find(self._field)):
            self._open(_KEYPAD, before, found.place, _KEYPAD_WIDTH, list(self._keypad(found)))
        else:
            self.typing = None
        if self.focus and self.focus not in (keys := self.controls()):
            self.focus = keys[0] if keys else ""
        self._revealed = ""

    def draw(self, surface: pygame.Surface) -> None:
        style, theme, size = self.style, self.style.theme, self.style.size
        self.pixels.draw(surface, self.panes.values(), style)
        for pane in self.panes.values():
            pane.draw_over(surface, style)
        for box in self.boxes.values():
            overdraw.note(surface, box.area)  # its widgets draw on it without noting
            draw_box(surface, box.area, 0.6 * size, theme.panel, theme.quiet_text, size / 12)
            box.draw(surface, style)
        if self.typing is None and (found := self.find(self.focus)):
            ring = found.place.inflate(size // 3, size // 3)
            draw_box(surface, ring, 0.5 * size, None, theme.text, size / 9)
        if self.refusal and (found := self.find(self._refused)):
            keypad = self.boxes.get(_KEYPAD)
            self._tag(surface, self.refusal, keypad.area if keypad else found.place)
        elif (found := self._pointer and self.at(self._pointer)) and _is_icon(found.widget):
            self._tag(surface, found.widget.label, found.place)

    @property
    def placed(self) -> list[Placed]:
        return [each for pane in self._from_the_top() for each in pane.placed]

    def find(self, key: str) -> Placed | None:
        return next((each for each in self.placed if each.widget.key == key), None) if key else None

    def controls(self) -> list[str]:
        """The keys of those that the keyboard can reach."""
        panes = [self.boxes[self._menus[-1]]] if self._menus else self.panes.values()
        return [each.widget.key for pane in panes for each in pane.placed if each.widget.key]

    def pane_at(self, pixel: Point) -> Pane | None:
        return next((pane for pane in self._from_the_top() if pane.area.collidepoint(pixel)), None)

    def at(self, pixel: Point) -> Placed | None:
        return pane.at(pixel) if (pane := self.pane_at(pixel)) else None

    def reveal(self, key: str) -> None:
        """Scroll to that control, when the panes are next laid out."""
        self._revealed = key

    def hover(self, pixel: Point) -> None:
        found, self._pointer = self.at(pixel), pixel
        view = found.widget.view if found and isinstance(found.widget, Picture) else None
        if self._pointed_at and self._pointed_at is not view:
            self._pointed_at.hover(None)
        self._pointed_at = view
        if view:
            view.hover(pixel)

    def work(self, key: str) -> None:
        """Do what a tap on that control does."""
        match found.widget if (found := self.find(key)) else None:
            case Menu():
                self._menus.append(key)
            case Button() as button:
                button.action()
                if button.closes:
                    self.close_menu()
            case Field():
                self._field, self.typing = key, ""

    def answer(self, key: str, refusal: str | None) -> None:
        self._refused, self.refusal = key, refusal or ""

    def type(self, key: str) -> None:
        """A character, "←" or "ok"."""
        found = self.find(self._field)
        if self.typing is None or not found or not isinstance(found.widget, Field):
            return
        if key == "ok":
            refusal = found.widget.enter(self.typing.strip()) if self.typing.strip() else None
            self.typing = "" if refusal else None
            self.answer(self._field, refusal)
        else:
            self.typing = self.typing[:-1] if key == "←" else (self.typing + key)[:30]

    def close_menu(self) -> bool:
        """The topmost. Says whether there was one."""
        if had_one := bool(self._menus):
            key = self._menus.pop()
            self.focus = self.focus and key
        return had_one

    def close_above(self, pane: Pane | None) -> list[str]:
        """For a press on `pane`. Returns the keys of the menus that it closes."""
        self.focus, self.refusal, self._pointer = "", "", None
        if pane and pane is self.boxes.get(_KEYPAD):
            return []
        kept = next((n for n, box in enumerate(self.boxes.values(), 1) if box is pane), 0)
        self._menus, closed, self.typing = self._menus[:kept], self._menus[kept:], None
        return closed

    def leave(self) -> None:
        self.close_above(None)

    def _from_the_top(self) -> list[Pane]:
        return [*reversed(self.boxes.values()), *self.panes.values()]

    def _fill(self, pane: Pane, area: pygame.Rect, content: Content) -> None:
        pane.lay_out(area, self.style, content)
        for each in pane.placed if self._revealed else ():
            if each.widget.key == self._revealed and each.clip == pane.body:
                pane.reveal(each)
                pane.lay_out(area, self.style, content)

    def _open(
        self, key: str, before: dict[str, Pane], anchor: pygame.Rect, width: int, rows: list[Row]
    ) -> None:
        """Under `anchor`, or else over it."""
        whole, gap = self._whole.inflate(-4, -4), self.style.size // 4
        width, content = min(width * self.style.size, whole.width), Content(rows)
        area = pygame.Rect(0, 0, width, min(height_of(content, self.style, width), whole.height))
        area.topright = (anchor.right, anchor.bottom + gap)
        if area.bottom > whole.bottom and anchor.top - gap - area.height >= whole.top:
            area.bottom = anchor.top - gap
        self.boxes[key] = before.get(key) or Pane()
        self._fill(self.boxes[key], area.clamp(whole), content)

    def _keypad(self, field: Placed) -> Iterator[Row]:
        assert isinstance(field.widget, Field)
        yield [Note(field.widget.label)]
        yield [Note(f"{self.style.decimals(self.typing or '')[-20:]}|", "accent")]
        labels = {"ok": self._words("lab.ok"), ".": self._words("language.decimal"), "-": "−"}
        for keys in _KEYS:
            yield [
                Button(
                    labels.get(key, key),
                    functools.partial(self.type, key),
                    is_primary=key == "ok",
                    key=f"pad.{key}",
                    share=4.2 if key == "ok" else 1,
                )
                for key in keys
            ]

    def _tag(self, surface: pygame.Surface, words: str, beside: pygame.Rect) -> None:
        theme, size, whole = self.style.theme, self.style.size, self._whole
        within = beside.inflate(14 * size, 0).move_to(top=whole.top, height=whole.height)
        is_under = beside.top - whole.top < 5 * size
        place = beside.inflate(0, size // 2).midbottom if is_under else beside.move(0, -2).midtop
        anchor: Anchor = "midtop" if is_under else "midbottom"
        draw_tag(surface, theme, words, size, theme.accent, place, anchor, 1, within.clamp(whole))
