"""A TOML file as people really save it: its values, and the line of each key."""

import json
import re
import tomllib
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from scenes.format.backslashes import as_meant
from scenes.format.foreign import foreign_kind
from scenes.format.formulas import (
    REPEATED_PARTS,
    defines_names,
    has_names,
    place_in,
    unquoted_formula,
    with_names_quoted,
)
from scenes.format.statements import Statement, statements
from scenes.format.syntax import cause_of, objection_to
from sim.core.parameter import Fault

LARGEST_FILE = 50_000_000
"""Room for every number of the most pendulums with the most links, at full precision."""
_FIRST_READ = 100_000
_MOST_LINES = 2_000_000
MOST_STATEMENTS = 20_000
_MOST_SYNTAX_FAULTS = 100
_REPEATED_TABLES = ("pendulum", "plot", "challenge")
_EXHIBIT_KEYS = {
    *(
        "scenes",
        "scene",
        "scene_seconds",
        "idle_seconds",
        "countdown_seconds",
        "languages",
        "theme",
    ),
    *("builder", "display", "staff_keys", "staff_seconds", "buttons", "sound", "volume"),
    *("large_text", "high_contrast", "reduced_motion"),
    *("name", "logo", "accent", "palette", "font", "backdrop", "backdrop_strength", "written_in"),
}
_PATH_KEYS = re.compile(r"scenes|logo|font|backdrop|scene\..*(backdrop|weights)")
_TRANSLATED = ("title", "caption", "about", "group", "name")
_SPELLINGS = {"colour": "color", "centre": "center"}


class SceneError(ValueError):
    """A scene cannot be used. Each line of the message names a place and the fix."""


@dataclass
class Document:
    path: Path
    values: dict[str, Any] = field(default_factory=dict)
    """With our own keys in lower case, and without the statements that are at fault."""
    stamp: tuple[int, ...] = ()
    hints: list[Fault] = field(default_factory=list)
    """What loads, but perhaps not as it was meant."""
    _has_text: bool = True
    _statements: dict[str, Statement] = field(default_factory=dict)
    _faults: list[tuple[int, Fault]] = field(default_factory=list)

    @property
    def is_exhibit(self) -> bool:
        """Judged by its keys, misspelt ones too. A file that gives no sign is taken for a scene."""
        keys = {re.split("[,.]", name)[0] for name in self._statements} | {
            f.key for _, f in self._faults
        }
        if any(key.startswith("pendulum") for key in keys):
            return False
        if self.path.name.lower().removesuffix(".txt") == "exhibit.toml":
            return True
        is_bare = "instruments" in keys and keys <= {"format", "instruments"}
        return is_bare or any(
            get_close_matches(key[:40], _EXHIBIT_KEYS, 1, 0.8) for key in list(keys)[:50]
        )

    def raise_for(self, faults: Iterable[Fault]) -> None:
        """Raises SceneError for these and for the syntax, in the order of their lines."""
        # A statement that was left out would be reported again as missing.
        dropped = {fault.key for _, fault in self._faults}
        # So would every use of the names that it defined.
        nameless = tuple(f"{key.partition(',')[0]}, " for key in dropped if defines_names(key))
        faults = [f for f in faults if not (f.key.startswith(nameless) and _is_unknown_name(f))]
        found = self._faults + [(self._place_of(f)[0], f) for f in faults if f.key not in dropped]
        if found:
            found.sort(key=lambda each: each[0])
            raise SceneError("\n".join(self._message(*each) for each in found)) from None

    def located(self, fault: Fault) -> str:
        return self._message(self._place_of(fault)[0], fault)

    def _message(self, line: int, fault: Fault) -> str:
        place = f"{self.path}: line {line}" if self._has_text else self.path
        return one_line(f"{place}: {fault.told(self._place_of(fault)[1])}")

    def _place_of(self, fault: Fault) -> tuple[int, int | None]:
        """The line of its key, or of the nearest thing that holds it, and any character."""
        key = fault.key
        while key and key not in self._statements:
            listed = key.rpartition(" ")[0]  # "point 2" may be a part of "point = [...]"
            outer = key[: max(key.rfind("."), key.rfind(", "), 0)]
            key = listed if listed in self._statements else outer
        return place_in(self._statements[key], fault) if key else (1, None)

    def _take(self, text: str) -> None:
        kept: list[tuple[str, Statement, str]] = []
        table, counts = "", Counter[str]()
        for number, statement in enumerate(statements(text)):
            if number == MOST_STATEMENTS:
                raise SceneError(f"{self.path}: too many keys; use at most {MOST_STATEMENTS:,}")
            source = statement.text
            if (heading := statement.heading) is None:
                name = table + _tidy_key(statement.key_as_typed, table)
                source = with_names_quoted(source) if has_names(name) else source
                source, hint = as_meant(source, has_paths=bool(_PATH_KEYS.fullmatch(name)))
                self.hints += [Fault(name, hint)] if hint else []
            else:
                first, _, rest = heading.partition(".")
                if numbered := re.fullmatch(r"(pendulum) ?\d+", first):
                    fix = "a numbered heading; repeat [[pendulum]], with no number"
                    self._faults.append((statement.line, Fault(first, fix)))
                    first = heading = numbered[1]
                if first == "scenes" and rest:
                    fix = f"write [scene.{rest[:80]}], with no s"
                    self._faults.append((statement.line, Fault(first, fix)))
                    first, heading, source = "scene", f"scene.{rest}", source.replace("s.", ".", 1)
                if heading in REPEATED_PARTS and counts["pendulum"]:
                    fix = f"this belongs to a pendulum; write [[pendulum.{heading}]]"
                    self._faults.append((statement.line, Fault(heading, fix)))
                    first, rest, heading = "pendulum", heading, f"pendulum.{heading}"
                if first in _REPEATED_TABLES:
                    counts[first] += not rest
                    source = f"[{heading}]\n" if rest else f"[[{heading}]]\n"
                    name = f"{first} {counts[first]}" + f", {rest}" * bool(rest)
                    if rest in REPEATED_PARTS:
                        counts[name] += 1
                        source, name, rest = f"[[{heading}]]\n", f"{name} {counts[name]}", ""
                else:
                    name = heading
                is_dotted = (rest and first != "scene") or first in _TRANSLATED
                table = name + ("." if is_dotted else ", ")
            if problem := objection_to(statement):
                self._faults.append((statement.line, Fault(name, problem)))
            elif name in self._statements:
                problem = f"given twice; remove it here or on line {self._statements[name].line}"
                self._faults.append((statement.line, Fault(name, problem)))
            else:
                self._statements[name] = statement
                kept.append((name, statement, source))
        self.values = self._fold(self._parsed(kept), {})

    def _parsed(self, kept: list[tuple[str, Statement, str]]) -> dict[str, Any]:
        try:
            return tomllib.loads("".join(source for _, _, source in kept))
        except ValueError:
            pass
        sound = []
        for name, statement, source in kept:
            try:
                tomllib.loads(source)
                sound.append(source)
            except ValueError as error:
                cause = unquoted_formula(name, statement) or cause_of(statement, str(error))
                problem = f"not valid TOML: {cause}"
                self._faults.append((statement.line, Fault(name, problem)))
                if len(self._faults) >= _MOST_SYNTAX_FAULTS:
                    self.raise_for([])
        try:
            return tomllib.loads("".join(sound))
        except ValueError as error:
            problem = f"not valid TOML: {str(error).split(' (at ')[0]}; give each key once"
            at = re.search(r"at line (\d+)", str(error))
            text = "".join(sound).split("\n")[int(at[1]) - 1] if at else ""
            names = (name for name, _, source in reversed(kept) if text in source)
            self.raise_for([Fault(next(names), problem)])
            raise

    def _fold(self, table: dict[str, Any], into: dict[str, Any], outer: str = "") -> dict[str, Any]:
        """Our keys go to lower case. Tables that differ only in case are one table."""
        for key, value in table.items():
            name = _tidy_key(key, outer)
            if isinstance(value, dict) and isinstance(into.setdefault(name, {}), dict):
                self._fold(value, into[name], f"{name}.")
            elif name in into:
                fault = Fault(name, "given twice; keep one")
                self._faults.append((self._place_of(fault)[0], fault))
            elif isinstance(value, list):
                into[name] = [self._fold(v, {}) if isinstance(v, dict) else v for v in value]
            else:
                into[name] = value
        return into


def read_document(path: Path) -> Document:
    """Raises SceneError only if nothing can be made of the file."""
    stamp = stamp_of(path)
    return replace(document_of(path, bytes_in(path)), stamp=stamp)


def bytes_in(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(_FIRST_READ)  # a read sets aside all the memory that it asks for
            if len(data) == _FIRST_READ:
                data += file.read(LARGEST_FILE + 1 - _FIRST_READ)
    except OSError as error:
        raise SceneError(f"{path}: cannot be read: {error.strerror}") from None
    return data


def stamp_of(path: Path) -> tuple[int, ...]:
    """It changes whenever the file is saved. What is no ordinary file has none."""
    try:
        status = path.stat()
    except OSError:
        return ()
    return (status.st_mtime_ns, status.st_size, status.st_ino) if path.is_file() else ()


def document_of(path: Path, data: bytes) -> Document:
    encoding = json.detect_encoding(data)
    if (kind := foreign_kind(data, encoding)) and not _is_plainly_ours(data, encoding):
        raise SceneError(f"{path}: line 1: this is {kind}")
    document = Document(path)
    document._take(text_in(path, data))
    return document


def text_in(path: Path, data: bytes) -> str:
    if len(data) > LARGEST_FILE:
        raise SceneError(f"{path}: too large; keep it under {LARGEST_FILE:,} bytes")
    text = re.sub(r"\r+\n?", "\n", _decoded(path, data))
    if text.count("\n") > _MOST_LINES:
        raise SceneError(f"{path}: too long; keep it under {_MOST_LINES:,} lines")
    return text


def document_from(path: Path, values: dict[str, Any]) -> Document:
    """For values that come from no file. `path` only names them."""
    document = Document(path, _has_text=False)
    document.values = document._fold(values, {})
    return document


def tidied(values: dict[str, Any]) -> dict[str, Any]:
    """A copy with its keys spelt as a document's are."""
    return document_from(Path(), values).values


def one_line(text: str) -> str:
    """A character that cannot be shown is written as its escape."""
    return re.sub(r"[\x00-\x1f\x7f\x85\u2028\u2029]", lambda c: ascii(c[0])[1:-1], text)


def _is_unknown_name(fault: Fault) -> bool:
    return bool(fault.formula) and "unknown name" in fault.message


def _is_plainly_ours(data: bytes, encoding: str) -> bool:
    """A guess from the start of a file must never refuse one that would load."""
    try:
        return bool({"pendulum", "scenes"} & tomllib.loads(data.decode(encoding)).keys())
    except (ValueError, RecursionError):
        return False


def _decoded(path: Path, data: bytes) -> str:
    try:
        return data.decode(json.detect_encoding(data))
    except UnicodeDecodeError as error:
        line = data[: error.start].count(b"\n") + 1
        raise SceneError(
            f"{path}: line {line}: not UTF-8 text, but a legacy encoding such as Windows-1252 or "
            "Shift JIS; save it again with the encoding UTF-8"
        ) from None


def _tidy_key(key: str, table: str) -> str:
    """`table` ends in its separator. Names that the user chose keep their case."""
    if has_names(table):
        return key.strip()
    first, dot, rest = key.strip().partition(".")
    first = _SPELLINGS.get(first.lower(), first.lower())
    return first + dot + (rest if has_names(table + first) else rest.lower())
