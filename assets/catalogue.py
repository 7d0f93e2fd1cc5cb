"""The interface's words, looked up by key."""

from collections.abc import Mapping

import assets

DEFAULT_LANGUAGE = "en"


class Catalogue:
    def __init__(self, language: str = DEFAULT_LANGUAGE) -> None:
        self.language = language
        self._entries: dict[str, str] = {
            f"{section}.{name}": text
            for section, table in assets.read("text", language).items()
            for name, text in table.items()
        }

    def __call__(self, key: str, /, **values: object) -> str:
        return self._entries[key].format(**values)

    def __contains__(self, key: str) -> bool:
        return key in self._entries

    def pick(self, translations: Mapping[str, str]) -> str:
        """A scene's text in this language, else in English, else in whichever it has."""
        for language in (self.language, DEFAULT_LANGUAGE, *translations):
            if language in translations:
                return translations[language]
        return ""
