"""An exhibit's wall label: whose it is, what is showing, and what to do with it."""

import bisect
import itertools
from collections.abc import Sequence
from typing import NamedTuple

import pygame

from render import text
from render.picture import Picture
from render.theme import Theme, accent_ink, contrast
from render.ui.boxes import draw_box
from render.ui.icons import draw_button
from render.ui.kiosk.brand import Brand, draw_brand
from render.ui.kiosk.layout import KioskLayout
from render.ui.pills import size_to_fit, unbroken

_SIZES = {"title": 66, "caption": 31, "explanation": 33, "invitation": 50, "tip": 29}
"""In units, while there is room."""
_LEADING = {"title": 1.12, "caption": 1.36, "explanation": 1.4, "invitation": 1.16, "tip": 1.25}
_BRAND = 80
_ROOMY = 1.4
"""In low reach, the label has half the window and fills it with larger type."""
_TIP_INDENT = 2.5
"""In sizes of its type."""


class Wording(NamedTuple):
    title: str = ""
    caption: str = ""
    explanation: str = ""
    invitation: str = ""
    tip: str = ""
    """For a visitor with a stick."""


class Block(NamedTuple):
    role: str
    lines: tuple[str, ...]
    size: int
    area: pygame.Rect


class WallLabel:
    """The type shrinks until all of it fits. Before it would be too small to read from afar, the
    caption is left out. `is_legible` says whether that was enough."""

    def __init__(self, layout: KioskLayout, wording: Wording, brand: Brand) -> None:
        self.layout, self.wording = layout, wording
        inner = layout.label.inflate(-2 * layout.margin, -2 * layout.margin)
        inner.height += layout.margin // (3 if layout.is_wide else 2)
        self._is_split = layout.is_low and layout.is_wide
        self._upper = self._lower = inner
        if self._is_split:
            self._upper = inner.move_to(width=inner.width // 2 - layout.margin)
            self._lower = self._upper.move_to(right=inner.right)
        height = brand.height_in(
            self._upper.width, max(_BRAND * layout.unit, layout.type_size / 0.36)
        )
        self.brand = self._upper.move_to(height=height)
        least, shorter = layout.type_size, wording._replace(caption="")
        largest = layout.scale * (_ROOMY if layout.is_low else 1)
        factors = [largest * 0.95**step for step in range(24)]
        whole = [(wording, each, least) for each in factors if each >= 0.68]
        self._floors: dict[str, int] = {}
        """The least size for each role."""
        blocks = self._enlarged(whole, brand) if layout.scale > 1 else []
        blocks = blocks or self._first_fit(whole)
        blocks = blocks or self._first_fit(
            [(shorter, each, least) for each in factors if each >= 0.5]
        )
        self.is_legible = bool(blocks)
        smaller = [(shorter, 0.5, each) for each in range(least, text.SMALLEST - 1, -1)]
        blocks = blocks or self._first_fit(smaller) or self._set(*smaller[-1])[0]
        self.blocks = [self._balanced(block) for block in blocks]

    def draw(
        self, surface: pygame.Surface, theme: Theme, covered: pygame.Rect, opacity: float
    ) -> None:
        """A paragraph that a menu would cut is left out."""
        inks = {"caption": theme.quiet_text, "invitation": accent_ink(theme)}
        surface.set_clip(self.layout.label)
        for role, lines, size, area in self.blocks:
            if area.colliderect(covered):
                continue
            left = area.left + _TIP_INDENT * size * (role == "tip")
            if role == "tip":
                icon = (theme.ground_edge, theme.ground_edge, theme.text)
                draw_button(
                    surface, "stick", (area.left + size, area.centery), 1.3 * size, icon, opacity
                )
            for number, line in enumerate(lines):
                y = area.centery + (number - (len(lines) - 1) / 2) * _LEADING[role] * size
                text.write(
                    surface, line, size, inks.get(role, theme.text), (left, y), "midleft", opacity
                )
        surface.set_clip(None)

    def erase(self, surface: pygame.Surface, theme: Theme) -> None:
        """What `draw` wrote."""
        for _, _, size, area in self.blocks:
            surface.fill(theme.ground_edge, area.inflate(size, size // 2).clip(self.layout.label))

    def draw_brand(
        self, surface: pygame.Surface, theme: Theme, own: Theme, name: str, logo: Picture | None
    ) -> None:
        """A logo was made for the museum's `own` ground, so it brings that where it differs."""
        room = self.brand
        if min(room.size) < 1:
            return
        if logo and contrast(theme.ground_edge, own.ground_edge) > 2:
            theme, pad = own, self.layout.margin // 2
            plate = draw_brand(pygame.Surface((1, 1)), theme, name, logo, room, "midleft")
            draw_box(
                surface, plate.inflate(2 * pad, pad), pad / 2, own.ground_edge, own.ground_edge
            )
        draw_brand(surface, theme, name, logo, room, "midleft")

    def _enlarged(self, tries: Sequence[tuple[Wording, float, int]], brand: Brand) -> list[Block]:
        """Large text makes nothing smaller than it was. The small type has first call on the
        room, and the brand has the last."""
        layout, own = self.layout, self.brand
        usual = KioskLayout(layout.size, 1, layout.is_low, layout.stretch)
        plain = WallLabel(usual, self.wording, brand)
        for growth, height in itertools.product((1.2, 1.1, 1), (own.height, plain.brand.height)):
            self.brand = own.move_to(height=height)
            self._floors = {
                role: round(size * (1 if role in ("title", "invitation") else growth))
                for role, _, size, _ in plain.blocks
            }
            if self._set(*tries[-1])[1]:
                return self._first_fit(tries)
        self.brand, self._floors = own, {}
        return []

    def _first_fit(self, tries: Sequence[tuple[Wording, float, int]]) -> list[Block]:
        """Each is smaller than the one before. Setting type is slow, so few are tried."""
        blocks, fits = self._set(*tries[0])
        if fits:
            return blocks
        first = bisect.bisect_left(tries, True, lo=1, key=lambda each: self._set(*each)[1])
        return self._set(*tries[first])[0] if first < len(tries) else []

    def _balanced(self, block: Block) -> Block:
        role, lines, size, area = block
        if role == "explanation":
            return block
        words, width = getattr(self.wording, role), _width_for(role, size, area)
        return block._replace(lines=text.balanced(words, size, width, len(lines)))

    def _set(self, wording: Wording, factor: float, least: int) -> tuple[list[Block], bool]:
        """The title hangs from the brand, and the invitation stands on the label's foot."""
        upper, lower, gap = self._upper, self._lower, 18 * self.layout.unit * factor
        gap /= self.layout.scale**2  # large text needs the room for its words
        top = self.brand.bottom + (2.6 if self.layout.is_wide else 1.5) * gap * bool(self.brand)
        bottom, blocks = float(lower.bottom), list[Block]()
        hanging = ("title", "caption", *["explanation"] * (not self._is_split))
        for role in filter(lambda role: getattr(wording, role), hanging):
            block = self._block(role, getattr(wording, role), factor, least, upper)
            block.area.top = round(top)
            top, blocks = block.area.bottom + gap, [*blocks, block]
        for role in ("tip", "invitation", *["explanation"] * self._is_split):
            if words := getattr(wording, role):
                block = self._block(role, words, factor, least, lower)
                block.area.bottom = round(bottom)
                bottom, blocks = block.area.top - gap, [*blocks, block]
        if self._is_split:
            return blocks, top - gap <= upper.bottom and bottom + gap >= lower.top
        return blocks, top + gap * bool(wording.invitation) * self.layout.is_wide - gap <= bottom

    def _block(self, role: str, words: str, factor: float, least: int, room: pygame.Rect) -> Block:
        size = max(round(_SIZES[role] * self.layout.unit * factor), least)
        width = _width_for(role, size, room)
        if role == "title" and (snug := size_to_fit(words, size, width)) >= 0.8 * size:
            size = snug  # that beats a second line
        floor = unbroken(words, self._floors.get(role, least), width)
        size = max(unbroken(words, size, width), floor, least)
        lines = text.wrap(words, size, width)
        height = max(len(lines), 1.6 * (role == "tip")) * _LEADING[role] * size
        return Block(role, lines, size, room.move_to(height=round(height)))


def _width_for(role: str, size: int, room: pygame.Rect) -> int:
    return max(round(room.width - _TIP_INDENT * size * (role == "tip")), size)
