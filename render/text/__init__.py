"""Type: measured, wrapped and cached. It is Inter or an exhibit's font, and others for gaps."""

import contextlib
import functools
import itertools
import re
import unicodedata
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Literal, NamedTuple, TypeVar

import pygame

from render import overdraw
from render.text import fonts
from render.text.line_breaks import Break, breaks
from render.theme import Rgb

Anchor = Literal[
    "topleft", "midtop", "topright", "midleft", "center", "midright", "bottomleft", "midbottom"
]

SMALLEST = 11
"""Pixels. Below this, type cannot be read."""
STAND_IN = "•"
"""Drawn for a character that no font has."""
_Cache = TypeVar("_Cache")
_forgetters: list[Callable[[], None]] = []
_DECIMAL_MARK = re.compile(r"(?<=\d)([.,])(?=\d)")


def font(size: int) -> pygame.font.Font:
    return fonts.sized(fonts.bundled(), size)


def use_fonts(own: Sequence[fonts.OwnFont]) -> None:
    """For all that this process writes from now on."""
    if fonts.use(own):
        for forget in _forgetters:
            forget()


def depends_on_fonts(cache: _Cache) -> _Cache:
    """Marks an `lru_cache` whose results depend on the fonts."""
    _forgetters.append(cache.cache_clear)  # type: ignore[attr-defined]
    return cache


@depends_on_fonts
@functools.lru_cache(maxsize=1)
def fonts_in_use() -> object:
    """For the key of any other cache. It is the same object until the fonts change."""
    return object()


def points(size: float) -> int:
    return max(SMALLEST, round(size))


def font_runs(text: str) -> list[tuple[Path, str]]:
    """`text` in stretches that one font draws."""
    inter = fonts.bundled()
    if text.isascii() and text.isprintable() and fonts.main() == inter:
        return [(inter, text)]
    text = unicodedata.normalize("NFC", text)
    characters = set(text)
    files = fonts.files_for(each for each in characters if not fonts.is_invisible(each))
    if len(files) == len(characters) and set(files.values()) == {inter}:
        return [(inter, text)]
    drawn = []
    for character in text:
        if file := files.get(character):
            drawn.append((file, character))
        elif character.isspace():
            drawn.append((inter, " "))
        elif character in files:
            drawn.append((inter, STAND_IN))
    runs = itertools.groupby(drawn, key=lambda each: each[0])
    return [(file, "".join(character for _, character in run)) for file, run in runs]


def _pieces(text: str) -> list[tuple[Path, str]]:
    """A decimal mark is drawn apart, since kerning would tuck it under a 1 or a 7."""
    return [(file, piece) for file, run in font_runs(text) for piece in _DECIMAL_MARK.split(run)]


@depends_on_fonts
@functools.lru_cache(maxsize=1400)
def width_of(text: str, size: int) -> int:
    return sum(fonts.sized(file, size).size(run)[0] for file, run in _pieces(text))


@depends_on_fonts
@functools.lru_cache(maxsize=400)
def _rendered(text: str, size: int, color: Rgb) -> pygame.Surface:
    """Whatever the fonts, it has Inter's height and baseline."""
    runs, inter = _pieces(text), font(size)
    if len(runs) == 1 and runs[0][0] == fonts.bundled():
        with contextlib.suppress(pygame.error):  # it has no width
            return inter.render(runs[0][1], True, color)
    image, x = pygame.Surface((width_of(text, size), inter.get_height()), pygame.SRCALPHA), 0
    for file, run in runs:
        face = fonts.sized(file, size)
        if width := face.size(run)[0]:
            # An accent that rises above the font's ascent pushes the whole line down.
            top = max([face.get_ascent(), *(each[3] for each in face.metrics(run) if each)])
            place = (x, inter.get_ascent() - top)
            image.blit(face.render(run, True, color), place, special_flags=pygame.BLEND_RGBA_MAX)
            x += width
    return image


def line_height(size: int) -> int:
    return round(1.36 * size)


class _Lines(NamedTuple):
    lines: tuple[str, ...]
    jarring: int
    is_cut: bool


@depends_on_fonts
@functools.lru_cache(maxsize=400)
def wrap(text: str, size: int, width: int, most_lines: int = 99) -> tuple[str, ...]:
    """Lines no wider than `width`, broken where the language allows, and cut short with "…"."""
    return _wrapped(text, size, width, most_lines).lines


@depends_on_fonts
@functools.lru_cache(maxsize=100)
def balanced(text: str, size: int, width: int, most_lines: int) -> tuple[str, ...]:
    """As `wrap`, but with lines of similar length, so that no word is left alone on the last."""
    best = _wrapped(text, size, width, most_lines)
    for percent in range(95, 50, -5) if len(best.lines) > 1 else ():
        narrower = _wrapped(text, size, width * percent // 100, most_lines)
        if narrower.is_cut or len(narrower.lines) > len(best.lines):
            break
        if narrower.jarring <= best.jarring:
            best = narrower
    return best.lines


@depends_on_fonts
@functools.lru_cache(maxsize=400)
def shrunk(text: str, size: int, width: int, most_lines: int = 1, least: float = 0.75) -> int:
    """The largest type up to `size` in which all of `text` fits, but no less than `least` of it."""
    smallest = min(points(least * size), size)
    sizes = range(size, smallest, -1)
    return next((n for n in sizes if not _wrapped(text, n, width, most_lines).is_cut), smallest)


def fitted(text: str, size: int, width: float) -> tuple[str, int]:
    """One line and its size: in slightly smaller type if need be, and only then cut short."""
    room = max(int(width), 1)
    if width_of(text, size) <= room:
        return text, size
    size = shrunk(text, size, room)
    return "".join(wrap(text, size, room, 1)), size


def _wrapped(text: str, size: int, width: int, most_lines: int) -> _Lines:
    """At pauses if that takes no more lines, and within phrases only to avoid cutting short."""
    if width_of(text, size) <= width:
        return _Lines((text.rstrip(" ·"),) if text else (), 0, False)
    kinds = set(breaks(text).values())
    plain = _broken(text, size, width, most_lines, Break.WORD)
    if plain.is_cut and Break.CHARACTER in kinds:
        return _broken(text, size, width, most_lines, Break.CHARACTER)
    for pause in sorted(kinds & {Break.SENTENCE, Break.CLAUSE}):
        tidy = _broken(text, size, width, most_lines, pause)
        if not tidy.is_cut and len(tidy.lines) <= len(plain.lines):
            return tidy
    return plain


def _broken(text: str, size: int, width: int, most_lines: int, good: Break) -> _Lines:
    """Each line ends at its last break that is `good` or better, or else at the next best."""
    lines: list[str] = []
    start, jarring, kinds = 0, 0, breaks(text)

    def next_start(index: int) -> int:
        return len(text) - len(text[index:].lstrip(" ·"))

    while (rest := text[start:]) and len(lines) < most_lines:
        end = start + _longest_fit(rest, size, width)
        if end < len(text) and len(lines) == most_lines - 1:
            fits = _longest_fit(rest, size, width - width_of("…", size))
            return _Lines((*lines, rest[:fits].rstrip() + "…"), jarring, True)
        if end < len(text):
            within = (index for index in range(next_start(end), start, -1) if index in kinds)
            end = min(within, key=lambda index: max(kinds[index], good), default=end)
            jarring += kinds.get(end, Break.FORCED)
        lines.append(text[start:end].rstrip(" ·"))
        start = next_start(end)
    return _Lines(tuple(lines), jarring, False)


def _longest_fit(text: str, size: int, width: int) -> int:
    low, high = 1, len(text)
    while low < high:
        middle = (low + high + 1) // 2
        low, high = (middle, high) if width_of(text[:middle], size) <= width else (low, middle - 1)
    return low


def write(
    surface: pygame.Surface,
    text: str,
    size: int,
    color: Rgb,
    place: tuple[float, float],
    anchor: Anchor = "topleft",
    opacity: float = 1.0,
) -> pygame.Rect:
    image = _rendered(text, size, color)
    area = image.get_rect(**{anchor: (round(place[0]), round(place[1]))})
    if opacity > 0:
        overdraw.blit(surface, image, area, round(255 * min(opacity, 1)))
    return area


@depends_on_fonts
@functools.lru_cache(maxsize=400)
def figures_width(text: str, size: int) -> int:
    return sum(width_of("0" if character.isdigit() else character, size) for character in text)


def write_figures(
    surface: pygame.Surface, text: str, size: int, color: Rgb, place: tuple[float, float]
) -> None:
    """Write with every digit the same width, so that a changing number does not jiggle."""
    x, y = place
    for character in text:
        step = figures_width(character, size)
        write(surface, character, size, color, (x + step / 2, y), "midtop")
        x += step


@depends_on_fonts
@functools.lru_cache(maxsize=64)
def _upright(text: str, size: int, color: Rgb) -> pygame.Surface:
    return pygame.transform.rotate(_rendered(text, size, color), 90)


def write_upwards(
    surface: pygame.Surface, text: str, size: int, color: Rgb, centre: tuple[float, float]
) -> None:
    image = _upright(text, size, color)
    area = image.get_rect(center=(round(centre[0]), round(centre[1])))
    overdraw.blit(surface, image, area)
