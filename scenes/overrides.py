"""Values given in place of a scene's own: `--set KEY=VALUE`, and `set` in Python.

They change the file's values before those are checked, so they reach every key that a file may
have, and obey the same rules.
"""

import copy
import json
import re
import tomllib
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import Any

from scenes.format.document import SceneError, one_line, tidied
from sim.core.parameter import Fault, suggestion

_TOKEN = re.compile(r""""(?:[^"\\]|\\.)*"|'[^']*'|[^\s\[\]{}=,"'](?:[^\[\]{}=,]*[^\s\[\]{}=,])?""")
"""Within a list or a table: a string in quotes, or anything between the punctuation."""
_DECLARING = ("constants", "coordinates", "definitions")
"""Any name is allowed in these tables, so a misspelt one would pass unnoticed."""


@dataclass(frozen=True)
class Override:
    key: str
    """Top-level (`gravity`), the first pendulum's (`drive.phase`), or another's (`p2.mass`)."""
    value: object
    source: str
    """How the user wrote it, for messages."""

    @classmethod
    def parse(cls, text: str) -> "Override":
        """From KEY=VALUE. Raises SceneError."""
        key, _, value = (part.strip() for part in text.partition("="))
        source = one_line(f"--set {text if len(text) <= 80 else text[:77] + '...'}")
        if not (key and value):
            raise SceneError(f"{source}: write KEY=VALUE with no spaces, such as --set gravity=1.6")
        if value[0] not in "[{":
            return cls(key, _toml_or(value, value), source)
        # Shells remove the quotes round words.
        quoted = _TOKEN.sub(lambda word: _quoted_if_bare(word[0]), value)
        if (parsed := _toml_or(value, _toml_or(quoted, None))) is None:
            raise SceneError(
                f"{source}: not a whole list or table; write it as in a file, with quotes round "
                'it all, such as --set "length=[1, 0.5]"'
            )
        return cls(key, parsed, source)


def _toml_or(text: str, otherwise: object) -> object:
    try:
        (value,) = tomllib.loads(f"value = {text}").values()
    except (ValueError, RecursionError):
        return otherwise
    return value


def _quoted_if_bare(word: str) -> str:
    is_bare = _toml_or(word, None) is None
    return json.dumps(word, ensure_ascii=False) if is_bare else word


def _list_without_brackets(value: object) -> str:
    """Gives back text such as "1,0.5", and otherwise nothing."""
    if not isinstance(value, str) or "," not in value or len(value) > 80:
        return ""
    return value if _toml_or(f"[{value}]", None) else ""


class Overridden:
    """A scene's values with some overrides applied, in order. Raises SceneError."""

    def __init__(
        self, values: dict[str, Any], overrides: Sequence[Override], top_keys: Collection[str]
    ) -> None:
        self.values, self._top_keys = copy.deepcopy(values), top_keys
        self._places = [(self._apply(override), override) for override in overrides]

    def explain(self, fault: Fault) -> str:
        """Names the override that caused a fault, or all of them if that cannot be told."""
        place = re.split(r", |\.", fault.key)
        causes = [
            override
            for own, override in self._places
            if all(a == b for a, b in zip(own, place, strict=False))
        ] or [override for _, override in self._places]
        message = fault.message
        if message.startswith("unknown key; the"):
            message = message.replace("; ", f"; {suggestion(place[-1], self._top_keys)}", 1)
        if "or a list" in message and (items := _list_without_brackets(causes[-1].value)):
            message += f"; a list goes in brackets, as in [{items}]"
        sources = " ".join(override.source for override in causes)
        return one_line(f"{sources}: {replace(fault, message=message).told()}")

    def _apply(self, override: Override) -> list[str]:
        """Returns the place that it changed, in the words of a fault's key."""

        def refusal(message: str) -> SceneError:
            return SceneError(one_line(f"{override.source}: {message}"))

        parts = override.key.split(".")
        if len(parts) > 10 or not all(part.strip() for part in parts):
            raise refusal("not a key; use one such as gravity, drive.frequency or p2.length")
        numbered = re.fullmatch(r"p([0-9]{1,9})", parts[0].strip().lower())
        if numbered and not (parts := parts[1:]):
            raise refusal(f"name one of its keys, such as {numbered[0]}.length")
        names, value = _as_in_a_file(parts, override.value)

        if names[0] == "pendulum" and names[1:]:
            raise refusal(f"give the pendulum's number, as in p1.{'.'.join(names[1:])}")
        if names[0] in self._top_keys:
            if numbered:
                raise refusal(f"{names[0]} belongs to the whole scene; leave out {numbered[0]}.")
            table, place = self.values, names
        else:
            number, tables = int(numbered[1]) if numbered else 1, self._pendulums()
            if not tables:
                return []  # the scene's own fault is reported
            if not 1 <= number <= len(tables):
                choice = "p1" if len(tables) == 1 else f"p1 to p{len(tables)}"
                raise refusal(f"the scene has no pendulum {number}; use {choice}")
            table, place = tables[number - 1], [f"pendulum {number}", *names]

        for name in names[:-1]:
            if not isinstance(table := table.setdefault(name, {}), dict):
                raise refusal(f"{name} is not a table here; set {name} as a whole")
        if names[0] in _DECLARING and names[1:] and names[-1] not in table:
            known = f"{suggestion(names[-1], table)}it has {', '.join(table) or 'none'}"
            raise refusal(f'the scene has no "{names[-1]}" in its {names[0]}; {known}')
        table[names[-1]] = value
        return place

    def _pendulums(self) -> list[dict[str, Any]]:
        given = self.values.get("pendulum")
        tables: list[Any] = given if isinstance(given, list) else [given]
        return tables if all(isinstance(table, dict) for table in tables) else []


def _as_in_a_file(parts: list[str], value: Any) -> tuple[list[str], object]:
    """Keys are respelt by the same rules as a file's."""
    for part in reversed(parts):
        value = {part: value}
    names, value = [], tidied(value)
    for _ in parts:
        ((name, value),) = value.items()
        names.append(name)
    return names, value
