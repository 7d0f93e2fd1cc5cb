"""Finds a font for each character: an exhibit's own, Inter, or the best that the system has."""

import functools
import io
import os
import re
import sys
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import fontpkg
import pygame
import pygame.freetype

_PREFERRED = (
    "notosanscjkjpregular",
    "notosanscjkregular",
    "notosansjpregular",
    "sourcehansansjpregular",
    "sourcehansansregular",
    "ヒラギノ角ゴシックw4",
    "ヒラギノ角ゴシックw3",
    "yugothm",
    "meiryo",
    "ipaexg",
    "ipagp",
    "notosanscjkvf",
    "droidsansfallbackfull",
    "dejavusans",
)
"""File names, less their punctuation, of faces that sit well beside Inter. Japanese ones lead,
because Chinese fonts draw some of the same characters differently."""
_OTHER_STYLES = re.compile("bold|black|heavy|light|thin|italic|oblique|condensed|narrow|mono")
_PLACEHOLDERS = re.compile("lastresort|blank|notdef|coloremoji")
"""Fonts that claim characters, but draw a box, nothing, or a picture of a fixed size."""
_MOST_REMEMBERED = 20_000

MOST_BYTES = 60_000_000
_TRIED_GLYPHS = 400


@dataclass(frozen=True)
class OwnFont:
    """A user's font. It is held in memory, since its file may be replaced while it is in use."""

    path: Path
    data: bytes = field(repr=False)
    characters: frozenset[str] = field(repr=False, compare=False)
    is_main: bool
    """Whether it goes before Inter, or only supplies what that lacks."""

    @classmethod
    def load(cls, path: Path, is_main: bool) -> "OwnFont":
        """Raises ValueError, with the fix."""
        from fontTools.pens.basePen import NullPen
        from fontTools.ttLib import TTFont

        try:
            if path.stat().st_size > MOST_BYTES:
                raise ValueError(f"it is over {MOST_BYTES // 10**6} MB; use a smaller font")
            data = path.read_bytes()
        except OSError as error:
            raise ValueError(f"it cannot be read: {error.strerror}") from None
        try:
            font = TTFont(io.BytesIO(data), fontNumber=0, lazy=True)
            characters = frozenset(map(chr, font.getBestCmap()))
            if font.flavor or not (_is_whole(path) and {"glyf", "CFF ", "CFF2"} & {*font.keys()}):
                raise ValueError
            glyphs = font.getGlyphSet()
            for name in [name for _, name in sorted(font.getBestCmap().items())][:_TRIED_GLYPHS]:
                glyphs[name].draw(NullPen())  # pygame raises at a damaged outline
        except Exception:  # a damaged file can make fontTools raise almost anything
            raise ValueError("it is damaged, or no TTF or OTF font; use one of those") from None
        return cls(path, data, characters, is_main)


_file_of: dict[str, Path | None] = {}
_own: dict[Path, OwnFont] = {}


@functools.cache
def bundled() -> Path:
    return Path(fontpkg.path("Inter"))


def use(own: Sequence[OwnFont]) -> bool:
    """Says whether that is a change."""
    if list(own) == list(_own.values()):
        return False
    _own.clear()
    _own.update({font.path: font for font in own})
    _file_of.clear()
    sized.cache_clear()
    return True


def main() -> Path:
    """The font that is tried first."""
    return next((font.path for font in _own.values() if font.is_main), bundled())


def system_folders() -> list[Path]:
    home, setting = Path(os.path.expanduser("~")), os.environ.get  # noqa: PTH111 (never raises)
    if sys.platform == "win32":
        own = Path(setting("LOCALAPPDATA") or home / "AppData/Local") / "Microsoft/Windows"
        roots = [Path(setting("WINDIR") or "C:/Windows"), own]
        return [root / "Fonts" for root in roots]
    if sys.platform == "darwin":
        return [root / "Library/Fonts" for root in (Path("/System"), Path("/"), home)]
    shared = [*setting("XDG_DATA_DIRS", "").split(":"), "/usr/local/share", "/usr/share"]
    data = [setting("XDG_DATA_HOME") or home / ".local/share", *filter(None, shared)]
    return [home / ".fonts", *dict.fromkeys(Path(folder, "fonts") for folder in data)]


def files_for(characters: Iterable[str]) -> dict[str, Path | None]:
    """The font that draws each character, or None where there is none."""
    if len(_file_of) > _MOST_REMEMBERED:
        _file_of.clear()
    wanted = set(characters)
    if unknown := wanted - _file_of.keys():
        for file in (main(), bundled(), *_own):
            unknown -= _claim(file, unknown)
    # Each font gives private characters a meaning of its own, so none can be trusted with them.
    sought = {each for each in unknown if unicodedata.category(each) not in ("Co", "Cs")}
    for file in _system_files() if sought else ():
        if not (sought := sought - _claim(file, sought)):
            break
    return {character: _file_of.setdefault(character, None) for character in wanted}


def uncovered(characters: Iterable[str]) -> list[str]:
    """Those that should show, but that no font has."""
    files = files_for(each for each in characters if not (each.isspace() or is_invisible(each)))
    return sorted(character for character, file in files.items() if file is None)


def is_invisible(character: str) -> bool:
    """Joiners, direction marks, variation selectors and the like."""
    return (
        unicodedata.category(character) in ("Cc", "Cf")
        or "\ufe00" <= character <= "\ufe0f"
        or "\U000e0100" <= character <= "\U000e01ef"
    )


@functools.lru_cache(maxsize=64)
def sized(file: Path, size: int) -> pygame.font.Font:
    pygame.font.init()
    font = pygame.font.Font(io.BytesIO(_own[file].data) if file in _own else file, size)
    # A variable font opens at its default weight, which in Noto's Japanese is a hairline.
    font.bold = font.style_name in ("Thin", "ExtraLight") and file != main()
    return font


@functools.cache
def _bundled_face() -> pygame.freetype.Font:
    """Its first question takes milliseconds, and it is asked about every new character."""
    return pygame.freetype.Font(bundled(), 16)


def _claim(file: Path, characters: set[str]) -> set[str]:
    """Give `file` those of the characters that it has."""
    if file in _own:
        held = characters & _own[file].characters
        _file_of.update(dict.fromkeys(held, file))
        return held
    if file != bundled() and not _is_whole(file):
        return set()
    pygame.freetype.init()
    try:
        face = _bundled_face() if file == bundled() else pygame.freetype.Font(file, 16)
        whole = (each for each in characters if not "\ud800" <= each <= "\udfff")
        held = {each for each in whole if face.scalable and any(face.get_metrics(each))}
    except (OSError, ValueError, pygame.error):
        return set()
    _file_of.update(dict.fromkeys(held, file))
    return held


def _is_whole(file: Path) -> bool:
    """On Windows, pygame crashes when it is given a font that it cannot open."""
    from fontTools.ttLib import TTFont

    try:
        with file.open("rb") as stream:
            font = TTFont(stream, fontNumber=0, lazy=True)
            end = max(table.offset + table.length for table in font.reader.tables.values())
            is_sound = font["head"].unitsPerEm and font["maxp"].numGlyphs and "hmtx" in font
            return bool(is_sound and end <= file.stat().st_size)
    except Exception:  # a damaged file can make fontTools raise almost anything
        return False


@functools.cache
def _system_files() -> list[Path]:
    """The best match for Inter first."""
    names = {
        Path(parent, name): re.sub(r"[\W_]", "", unicodedata.normalize("NFC", name[:-4])).lower()
        for folder in system_folders()
        for parent, _, files in os.walk(folder)
        for name in files
        if name.lower().endswith((".ttf", ".otf", ".ttc", ".otc"))
    }

    def rank(file: Path) -> tuple[int, bool, bool, str]:
        name = names[file]
        place = _PREFERRED.index(name) if name in _PREFERRED else len(_PREFERRED)
        return place, bool(_OTHER_STYLES.search(name)), not re.search("sans|goth", name), name

    return sorted((file for file in names if not _PLACEHOLDERS.search(names[file])), key=rank)
