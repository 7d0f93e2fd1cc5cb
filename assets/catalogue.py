"""The interface's words, looked up by key. Each language is one file in `assets/text`."""

import functools
import re
import string
from collections.abc import Mapping
from decimal import Decimal
from typing import TYPE_CHECKING, TypeAlias

import assets

if TYPE_CHECKING:
    from babel.plural import PluralRule

DEFAULT_LANGUAGE = "en"
Entry: TypeAlias = str | dict[str, str]
"""A text, or its form for each of the language's kinds of number, such as "one" and "other"."""
OwnWords: TypeAlias = Mapping[str, Mapping[str, Entry]]
"""An exhibit's entries, by language."""
NO_WORDS: OwnWords = {}
_PLURALS = ("zero", "one", "two", "few", "many", "other")

_QUANTITY = re.compile(r"[-−+]?\d[\d,]*(\.\d+)?(e[-−+]?\d+)?(°|\s\S{1,5})?")
_NUMBER = re.compile(r"\d[\d,]*(\.\d+)?")
_DECIMAL_POINT = re.compile(r"(?<=\d)\.(?=\d)")


def languages(own: OwnWords = NO_WORDS) -> list[str]:
    """The code of every language that has a file, with English first."""
    return sorted({*assets.names("text"), *own}, key=lambda code: (code != DEFAULT_LANGUAGE, code))


def entries_of(language: str) -> dict[str, Entry]:
    """What the bundled file for that language holds, if there is one."""
    return entries_in(assets.read("text", language)) if language in languages() else {}


def entries_in(tables: Mapping[str, object]) -> dict[str, Entry]:
    """Keyed as "table.name"."""
    return {
        f"{section}.{name}": entry
        for section, table in tables.items()
        if isinstance(table, dict)
        for name, entry in table.items()
        if all(isinstance(text, str) for text in forms_of(entry))
    }


def forms_of(entry: Entry) -> list[str]:
    return list(entry.values()) if isinstance(entry, dict) else [entry]


def fault_of(key: str, entry: Entry, english: Mapping[str, Entry]) -> str | None:
    """Why a translated entry cannot be used, with the fix."""
    if key.startswith("scenes."):
        return None if entry and isinstance(entry, str) else "use plain text in quotes"
    if key not in english:
        return "the program has no such entry; remove it"
    allowed = {name for text in forms_of(english[key]) for name in placeholders(text) or ()}
    if isinstance(entry, dict) and not ("other" in entry and entry.keys() <= {*_PLURALS}):
        return f"give the form other, and any of {', '.join(_PLURALS[:-1])}"
    if isinstance(entry, dict) and not allowed:
        return "this has no number; use plain text in quotes"
    if any((used := placeholders(text)) is None or used - allowed for text in forms_of(entry)):
        names = " ".join(f"{{{name}}}" for name in sorted(allowed))
        return f"keep {names} as in English, and no other braces" if names else "remove the braces"
    return None


def original_text(translations: Mapping[str, str]) -> str:
    """The English, or else the first."""
    return translations.get(DEFAULT_LANGUAGE, next(iter(translations.values()), ""))


def placeholders(text: str) -> set[str] | None:
    """The {names} in `text`, or None if they cannot be filled in."""
    try:
        fields = [field[1:] for field in string.Formatter().parse(text) if field[1] is not None]
    except ValueError:
        return None
    return None if any(any(field[1:]) for field in fields) else {str(name) for name, *_ in fields}


class Catalogue:
    def __init__(self, language: str = DEFAULT_LANGUAGE, own: OwnWords = NO_WORDS) -> None:
        """`own` entries lie over the bundled ones."""
        self._english, self._own = entries_of(DEFAULT_LANGUAGE), own
        self.switch(language)

    def switch(self, code: str) -> None:
        """Change language. English stands in for whatever its files lack or have garbled."""
        self.language = code
        base = self._entries_in(code.partition("_")[0]) if "_" in code else {}  # de, for de_AT
        base.pop("language.name", None)
        self.translated = base | self._entries_in(code)
        """The entries for which English does not have to stand in."""
        english = self._english | self._own_in(DEFAULT_LANGUAGE)
        self._entries = english | {"language.name": code} | self.translated
        self._decimal = self("language.decimal")
        self._marks = {ord("."): self._decimal, ord(","): self("language.thousands")}

    def __call__(self, key: str, /, **values: object) -> str:
        """Numbers among `values` are given the English way, and come out in this language's."""
        if isinstance(entry := self._entries[key], dict):
            language = self.language if key in self.translated else DEFAULT_LANGUAGE
            entry = (
                entry.get(_plural_rule(language)(Decimal(_count_among(values)))) or entry["other"]
            )
        return entry.format(**{name: self._local(value) for name, value in values.items()})

    def __contains__(self, key: str) -> bool:
        return key in self._entries

    @property
    def name(self) -> str:
        """The language's name for itself."""
        return self("language.name")

    @property
    def characters(self) -> set[str]:
        """Every character that this language may need drawn."""
        return set("".join(text for entry in self._entries.values() for text in forms_of(entry)))

    def decimals(self, text: str) -> str:
        """`text` with this language's decimal mark."""
        return _DECIMAL_POINT.sub(lambda _: self._decimal, text)

    def pick(self, translations: Mapping[str, str]) -> str:
        """A scene's own text in this language, else the catalogue's translation of its original,
        else that original."""
        if (own := self.own_text(translations)) is not None:
            return own
        original = original_text(translations)
        return str(self._entries.get(f"scenes.{original}", original))

    def own_text(self, translations: Mapping[str, str]) -> str | None:
        """A scene file's codes are in lower case, and may have either kind of dash."""
        code = self.language.lower()
        spellings = (code, code.replace("_", "-"), code.partition("_")[0])
        return next((translations[each] for each in spellings if each in translations), None)

    def _entries_in(self, code: str) -> dict[str, Entry]:
        bundled = self._english if code == DEFAULT_LANGUAGE else self._sound(entries_of(code))
        return bundled | self._own_in(code)

    def _sound(self, entries: Mapping[str, Entry]) -> dict[str, Entry]:
        return {
            key: each for key, each in entries.items() if not fault_of(key, each, self._english)
        }

    def _own_in(self, code: str) -> dict[str, Entry]:
        """An empty entry is a blank that has yet to be filled in."""
        return {
            key: entry
            for key, entry in self._sound(self._own.get(code, {})).items()
            if (entry["other"] if isinstance(entry, dict) else entry)
        }

    def _local(self, value: object) -> object:
        if isinstance(value, str | float) and _QUANTITY.fullmatch(str(value)):
            return str(value).translate(self._marks)
        return value


def _count_among(values: Mapping[str, object]) -> str:
    """The one that is named `count`, or else the first number."""
    numbers = (_NUMBER.match(str(each)) for each in (values.get("count"), *values.values()))
    return next((number[0].replace(",", "") for number in numbers if number), "0")


def plural_forms(language: str) -> list[str]:
    return [form for form in _PLURALS if form in {*_plural_rule(language).tags, "other"}]


@functools.cache
def _plural_rule(language: str) -> "PluralRule":
    """Unicode's (CLDR), in which 1 and 1.0 may differ. An unknown language counts as English."""
    from babel import Locale, localedata

    code = language.partition("_")[0]
    return Locale(code if localedata.exists(code) else DEFAULT_LANGUAGE).plural_form
