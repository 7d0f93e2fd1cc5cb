"""The interface's words, looked up by key. Each language is one file in `assets/text`."""

import re
import string
from collections.abc import Mapping

import assets

DEFAULT_LANGUAGE = "en"

_QUANTITY = re.compile(r"[-−+]?\d[\d,]*(\.\d+)?(e[-−+]?\d+)?(°|\s\S{1,5})?")
_DECIMAL_POINT = re.compile(r"(?<=\d)\.(?=\d)")


def languages() -> list[str]:
    """The code of every language that has a file, with English first."""
    return sorted(assets.names("text"), key=lambda code: code != DEFAULT_LANGUAGE)


def entries_of(language: str) -> dict[str, str]:
    """What that language's file holds, keyed as "table.name"."""
    return {
        f"{section}.{name}": text
        for section, table in assets.read("text", language).items()
        if isinstance(table, dict)
        for name, text in table.items()
        if isinstance(text, str)
    }


def placeholders(text: str) -> set[str] | None:
    """The {names} in `text`, or None if they cannot be filled in."""
    try:
        fields = [field[1:] for field in string.Formatter().parse(text) if field[1] is not None]
    except ValueError:
        return None
    return None if any(any(field[1:]) for field in fields) else {str(name) for name, *_ in fields}


class Catalogue:
    def __init__(self, language: str = DEFAULT_LANGUAGE) -> None:
        self._english = entries_of(DEFAULT_LANGUAGE)
        self.switch(language)

    def switch(self, code: str) -> None:
        """Change language. English stands in for whatever its file lacks or has garbled."""
        own = self._english if code == DEFAULT_LANGUAGE else entries_of(code)
        self.language = code
        self._entries = self._english | {"language.name": code}
        self._entries |= {key: text for key, text in own.items() if self._is_sound(key, text)}
        self._decimal = self._entries["language.decimal"]
        self._marks = {ord("."): self._decimal, ord(","): self._entries["language.thousands"]}

    def __call__(self, key: str, /, **values: object) -> str:
        """Numbers among `values` are given the English way, and come out in this language's."""
        return self._entries[key].format(**{n: self._local(v) for n, v in values.items()})

    def __contains__(self, key: str) -> bool:
        return key in self._entries

    @property
    def name(self) -> str:
        """The language's name for itself."""
        return self._entries["language.name"]

    @property
    def characters(self) -> set[str]:
        """Every character that this language may need drawn."""
        return set("".join(self._entries.values()))

    def decimals(self, text: str) -> str:
        """`text` with this language's decimal mark."""
        return _DECIMAL_POINT.sub(lambda _: self._decimal, text)

    def pick(self, translations: Mapping[str, str]) -> str:
        """A scene's own text in this language, else the catalogue's translation of its English,
        else its English, else whichever it has."""
        if self.language in translations:
            return translations[self.language]
        if (english := translations.get(DEFAULT_LANGUAGE)) is not None:
            return self._entries.get(f"scenes.{english}", english)
        return next(iter(translations.values()), "")

    def _is_sound(self, key: str, text: str) -> bool:
        if key.startswith("scenes."):
            return bool(text)
        if key not in self._english or (used := placeholders(text)) is None:
            return False
        return used <= (placeholders(self._english[key]) or set())

    def _local(self, value: object) -> object:
        if isinstance(value, str | float) and _QUANTITY.fullmatch(str(value)):
            return str(value).translate(self._marks)
        return value
