"""Splits TOML text into statements, which gives every key a line and lets each be tried alone."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass

STRING = r'''"""(?:\\.|[^\\])*?"{3,5}|\'\'\'.*?\'{3,5}|"(?:\\[^\n]|[^"\\\n])*+"|'[^'\n]*+\''''
_TOKEN = re.compile(rf"({STRING})|(#[^\n]*)|([\[\]{{}}\n])|([^\[\]{{}}\n\"'#]+|.)", re.DOTALL)
_BEGINS_STATEMENT = re.compile(r"[ \t]*(\[+[ \t]*[A-Za-z_]{4}|[\w.\"-]+[ \t]*=)")
_CLOSES_TABLE = re.compile(r"[^{}]{0,300}\}")
_LOOKALIKES = str.maketrans({"−": "-", "–": "-", "\u200b": None, "\ufeff": None, "\x1a": None})


@dataclass(frozen=True)
class Statement:
    """A table's heading, or one key with its value."""

    line: int
    text: str
    bare: str
    """The text without comments, and with nothing between its quotes."""
    depth: int

    @property
    def heading(self) -> str | None:
        found = re.fullmatch(r"\s*\[+\s*([^\]=]*?)\s*\]*\s*", self.text.split("#")[0])
        return _plain(found[1]).lower() if found else None

    @property
    def key(self) -> str:
        return self.key_as_typed.lower()

    @property
    def key_as_typed(self) -> str:
        return _plain(re.split(r"[=:\n]", self.text, maxsplit=1)[0])[:80]


def statements(text: str) -> Iterator[Statement]:
    """Outside quotes, odd spaces, dashes and full-width digits become the plain ones."""
    parts: list[str] = []
    bare: list[str] = []
    line, depth, deepest = 1, 0, 0
    for token in _TOKEN.finditer(text + "\n"):
        string, comment, mark, other = token.groups()
        if other and not other.isascii():
            other = "".join(map(_tidied, other.translate(_LOOKALIKES)))
        parts.append(token[0] if other is None else other)
        bare.append('""' if string else "" if comment else parts[-1])
        depth += (mark in ("[", "{")) - (mark in ("]", "}"))
        deepest = max(deepest, depth)
        # A bracket that was never closed must not swallow the rest of the file.
        is_over = depth <= 0 or token.end() > len(text)
        begins = _BEGINS_STATEMENT.match(text, token.end()) if mark == "\n" else None
        if mark == "\n" and (is_over or (begins and not _CLOSES_TABLE.match(text, token.end()))):
            whole, stripped = "".join(parts), "".join(bare).strip()
            if stripped:
                yield Statement(line, whole, stripped, deepest)
            line, depth, deepest, parts, bare = line + whole.count("\n"), 0, 0, [], []


def _tidied(character: str) -> str:
    is_wide = "\uff01" <= character <= "\uff5e"
    return (
        " "
        if character.isspace()
        else unicodedata.normalize("NFKC", character)
        if is_wide
        else character
    )


def _plain(key: str) -> str:
    return re.sub(r"""["']|\s*(?=\.)|(?<=\.)\s*""", "", key[:200].strip())
