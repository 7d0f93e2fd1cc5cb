"""Typesets formulas with ziamath, and breaks them into lines.

Each piece is set once, as outlines measured in ems, and can then be drawn at any size.
"""

import functools
import io
import math
import re
import threading
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any
from xml.etree import ElementTree

import pygame

from render.text.mathml import Piece

_EM = 100
_MOST_WORK = 2500
"""Elements in one piece, each counted twice for every row around it, as ziamath sets them."""
_INDENT, _LEADING, _MARGIN = 1.2, 0.3, 0.15
_ASCENT, _DESCENT = 0.75, 0.25
"""Every line has at least this room."""
_lock = threading.Lock()


@dataclass(frozen=True)
class _Outline:
    shapes: str
    left: float
    width: float
    ascent: float
    descent: float


@dataclass(frozen=True)
class Layout:
    """In ems."""

    placed: tuple[tuple[_Outline, float, float], ...]
    """Each piece, with its left edge and its baseline."""
    width: float
    height: float
    lines: int
    splits_a_term: bool

    def drawn(self, size: float, color: tuple[int, int, int]) -> pygame.Surface:
        """With `size` pixels to the em."""
        width, height = (math.ceil(size * each) + 1 for each in (self.width, self.height))
        groups = "".join(
            f'<g transform="translate({size * x - size * outline.left:.2f} {round(size * y)}) '
            f'scale({size / _EM})">{outline.shapes}</g>'
            for outline, x, y in self.placed
        )
        svg = f'<svg width="{width}" height="{height}">{groups}</svg>'
        image = pygame.image.load(io.BytesIO(svg.encode()), "formula.svg")
        image.fill((*color, 0), special_flags=pygame.BLEND_RGBA_MAX)  # it was black
        return image


def can_be_set(piece: Piece) -> bool:
    """False if the font lacks one of its characters, or if some part is beyond all reason."""
    characters = set(re.sub(r"<[^>]*>", "", piece.xml))
    with _lock:
        font = _ziamath().Math("<math><mi>x</mi></math>").font
        has_glyphs = all(font.glyphindex(each) for each in characters)
    return has_glyphs and _is_reasonable(piece)


def laid_out(piece: Piece, width: float) -> Layout:
    """Lines break between the largest parts that fit. What cannot be broken may be too wide."""
    lines: list[list[tuple[_Outline, float]]] = [[]]
    x = right = 0.0
    for outline, gap in _fitting(piece, 0.0, width - _MARGIN, width - _MARGIN - _INDENT):
        if lines[-1] and x + gap + outline.width > width - _MARGIN:
            lines.append([])
            x, gap = _INDENT, 0.0
        lines[-1].append((outline, x + gap))
        x += gap + outline.width
        right = max(right, x)
    placed, y = [], -_LEADING
    for line in lines:
        y += _LEADING + max(_ASCENT, *(outline.ascent for outline, _ in line)) + 0.03
        placed += [(outline, x, y) for outline, x in line]
        y += max(_DESCENT, *(outline.descent for outline, _ in line)) + 0.03
    return Layout(
        tuple(placed), right + _MARGIN, y, len(lines), len(placed) > max(len(piece.parts), 1)
    )


def _fitting(
    piece: Piece, gap: float, room: float, later: float
) -> Iterator[tuple[_Outline, float]]:
    """`room` is for its first part, and `later` for the others."""
    if not piece.parts or (_is_small(piece) and _outline(piece.xml).width <= room):
        yield _outline(piece.xml), gap
        return
    for i, part in enumerate(piece.parts):
        yield from _fitting(part, part.gap if i else gap, later if i else room, later)


def _is_small(piece: Piece) -> bool:
    depth = work = 0
    for closing, tag in re.findall(r"<(/?)(\w+)", piece.xml):
        work += 0 if closing else 2**depth
        depth += (tag == "mrow") * (-1 if closing else 1)
    return work <= _MOST_WORK


def _is_reasonable(piece: Piece) -> bool:
    return all(map(_is_reasonable, piece.parts)) if piece.parts else _is_small(piece)


@functools.cache
def _ziamath() -> Any:
    import ziamath

    ziamath.config.svg2 = False  # pygame cannot read the symbols of SVG 2
    return ziamath


@functools.lru_cache(maxsize=2000)
def _outline(xml: str) -> _Outline:
    with _lock:
        # A tree, since ziamath would rewrite some runs of characters in a string.
        tree = ElementTree.fromstring(f'<math display="block">{xml}</math>')
        made = _ziamath().Math(tree, size=_EM)
        shapes = "".join(ElementTree.tostring(each, "unicode") for each in made.svgxml())
    box = made.node.bbox
    left = min(box.xmin, 0)
    return _Outline(shapes, *(x / _EM for x in (left, box.xmax - left, box.ymax, -box.ymin)))
