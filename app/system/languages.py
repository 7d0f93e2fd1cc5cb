"""Which languages can be shown, and which one to speak."""

import contextlib
import ctypes
import locale
import os
import plistlib
import re
import sys
from collections.abc import Iterable
from pathlib import Path
from xml.parsers.expat import ExpatError

from app.system.errors import UserError
from assets.catalogue import DEFAULT_LANGUAGE, NO_WORDS, Catalogue, OwnWords, languages


def choose_language(asked: str | None, own: OwnWords = NO_WORDS) -> tuple[str, list[str]]:
    """The language asked for, or else the system's; and why, if English has to stand in."""
    if asked is None:
        matches = (_match(name, own) for name in _system_languages())
        code = next(filter(None, matches), DEFAULT_LANGUAGE)
    else:
        code = language_code(asked, own)
    usable, messages = usable_languages([code], own)
    return (code if usable else DEFAULT_LANGUAGE), messages


def usable_languages(codes: Iterable[str], own: OwnWords = NO_WORDS) -> tuple[list[str], list[str]]:
    """The codes of those that can be drawn, and a message for each that is withheld."""
    known = (language_code(code, own) for code in codes)
    faults = {code: _fault_of(code, own) for code in known}
    usable = [code for code, fault in faults.items() if not fault]
    return usable, [fault for fault in faults.values() if fault]


def language_code(asked: str, own: OwnWords = NO_WORDS) -> str:
    """The language that "FR", "fr-FR" or "fr_CA.UTF-8" means."""
    if code := _match(asked, own):
        return code
    raise UserError(f'There is no language "{asked}". Choose from: {", ".join(languages(own))}.')


def _match(name: str, own: OwnWords) -> str | None:
    """The most specific file: pt_BR if there is one, and otherwise pt."""

    def parts(tag: str) -> tuple[str, ...]:
        return tuple(re.split("[-_]", re.split("[.@]", tag.strip().lower())[0]))

    known, wanted = {parts(code): code for code in languages(own)}, parts(name)
    shortened = (wanted[:count] for count in range(len(wanted), 0, -1))
    return next((known[each] for each in shortened if each in known), None)


def _fault_of(code: str, own: OwnWords) -> str | None:
    if code == DEFAULT_LANGUAGE:
        return None
    from render.text import fonts

    try:
        words = Catalogue(code, own)
    except (OSError, ValueError) as error:
        return f"The language {code} is withheld: {code}.toml cannot be read. {error}"
    if not (missing := fonts.uncovered(words.characters)):
        return None
    font = words("language.font") or "that has " + ", ".join(f"U+{ord(c):04X}" for c in missing[:3])
    return (
        f"The language {code} is withheld: no installed font has all its characters. "
        f"Install the font {font}, or put it in an exhibit's folder named fonts."
    )


def _system_languages() -> list[str]:
    """The user's languages, best first."""
    wanted = [name for name in os.environ.get("LANGUAGE", "").split(":") if name]
    settings = (os.environ.get(name) for name in ("LC_ALL", "LC_MESSAGES", "LANG"))
    if setting := next(filter(None, settings), None):
        return [*wanted, setting]
    return wanted + _desktop_languages()


def _desktop_languages() -> list[str]:
    found: list[str] = []
    if sys.platform == "win32":
        found = [locale.windows_locale.get(ctypes.windll.kernel32.GetUserDefaultUILanguage(), "")]
    elif sys.platform == "darwin":
        with contextlib.suppress(OSError, ValueError, KeyError, RuntimeError, ExpatError):
            settings = Path.home() / "Library/Preferences/.GlobalPreferences.plist"
            found = list(map(str, plistlib.loads(settings.read_bytes())["AppleLanguages"]))
    return found
