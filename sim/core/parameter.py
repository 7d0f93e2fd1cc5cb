"""A parameter's unit, range and meaning, declared once for validation and for the manual."""

import difflib
import enum
import re
import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any, TypeAlias

Value: TypeAlias = float | str | tuple[Any, ...]
MOST_POINTS = 12
_NUMBER = r"[-+]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?"


@dataclass(frozen=True)
class Fault:
    """What is wrong with one key, and what would be right."""

    key: str
    message: str
    formula: str = ""
    at: int = 0
    """If the fault is in a formula, the index of the character where it lies."""

    def within(self, table: str) -> "Fault":
        return replace(self, key=f"{table}, {self.key}")

    def told(self, character: int | None = None) -> str:
        """The key and the message. `character` is counted from 1 along a line of a file."""
        if not self.formula:
            return f"{self.key}: {self.message}"
        place = f"character {character}" if character else f"character {self.at + 1} of the formula"
        rest = self.formula[self.at :].strip().split("\n")[0]
        excerpt = f'"{rest[:16]}{"..." * (len(rest) > 16)}"' if rest else "the end"
        return f"{self.key}: {place}, at {excerpt}: {self.message}"


class FaultsError(ValueError):
    """Every fault found in one set of values."""

    def __init__(self, faults: Iterable[Fault]) -> None:
        self.faults = tuple(faults)
        super().__init__("\n".join(fault.told() for fault in self.faults))


class Shape(enum.Enum):
    NUMBER = enum.auto()
    COUNT = enum.auto()
    PER_LINK = enum.auto()
    POINT = enum.auto()
    POINTS = enum.auto()
    SWITCH = enum.auto()
    WORD = enum.auto()
    """One of the parameter's `words`, and never a number."""


@dataclass(frozen=True)
class Parameter:
    """One key of a scene file. Values are in the file's units, so angles are in degrees."""

    key: str
    meaning: str
    unit: str
    low: float
    high: float
    default: Value
    shape: Shape = Shape.NUMBER
    words: tuple[str, ...] = ()
    usual: tuple[float, float] | None = None
    """The range of its slider, if it has one; logarithmic if it is wide and above zero."""

    @property
    def allowed(self) -> str:
        words = [f'"{word}"' for word in self.words]
        if self.shape is Shape.WORD:
            return f"one of {', '.join(words)}"
        span = f"from {_plain(self.low)} to {_plain(self.high)} {self.unit}".rstrip()
        phrase = {
            Shape.NUMBER: f"a number {span}",
            Shape.COUNT: f"a whole number {span}",
            Shape.PER_LINK: f"a number {span}, or a list with one for each link",
            Shape.POINT: f"[x, y], each {span}",
            Shape.POINTS: f"a list of 1 to {MOST_POINTS} places [x, y], each number {span}",
            Shape.SWITCH: "true or false",
        }[self.shape]
        return ", or ".join([phrase, *words])

    def read(self, given: object) -> Value:
        """`given` as a float, a word or a tuple of them. Raises FaultsError if not allowed."""
        is_list = isinstance(given, list | tuple)
        items = tuple(given) if isinstance(given, list | tuple) else ()
        match self.shape:
            case Shape.SWITCH if isinstance(given, bool):
                return given
            case Shape.SWITCH if named(given) in ("true", "false"):
                return named(given) == "true"
            case Shape.WORD if named(given) in self.words:
                return named(given)
            case Shape.WORD:
                raise FaultsError([not_named(self.key, given, self.words, self.allowed)])
            case Shape.POINT:
                return self._point(given)
            case Shape.POINTS if 0 < len(items) <= MOST_POINTS:
                return tuple(self._point(item) for item in items)
            case Shape.PER_LINK if items:
                return tuple(self._single(item) for item in items)
            case Shape.NUMBER | Shape.COUNT | Shape.PER_LINK if not is_list:
                return self._single(given)
        raise self._refusal(given)

    def _point(self, given: object) -> tuple[float, ...]:
        if not isinstance(given, list | tuple) or len(given) != 2:
            raise self._refusal(given)
        return tuple(self._number(item) for item in given)

    def _single(self, given: object) -> float | str:
        return named(given) if named(given) in self.words else self._number(given)

    def _number(self, given: object) -> float:
        if isinstance(given, str):
            given = self._unquoted(given)
        if isinstance(given, bool) or not isinstance(given, int | float):
            raise self._refusal(given)
        if not self.low <= given <= self.high or (self.shape is Shape.COUNT and given % 1):
            raise self._refusal(given)
        return float(given)

    def _unquoted(self, given: str) -> float:
        text = given[:100].strip().replace("−", "-")
        if self.shape is Shape.COUNT and re.fullmatch(r"[1-9][0-9]{0,2}\.[0-9]{3}", text):
            cause = "whose point may separate thousands"
        elif re.fullmatch(_NUMBER, text) and len(given) <= 100:
            return float(text)
        elif re.fullmatch(r"[-+]?[0-9]+,[0-9]+", text):
            cause = "with a decimal comma or a thousands separator"
        elif re.fullmatch(rf"(?>{_NUMBER})\s*[^\d\s.,].*", text):
            cause = "with a unit after the number"
        else:
            raise FaultsError([not_named(self.key, given, self.words, self.allowed)])
        message = f"found {_as_written(given)}, {cause}; use {self.allowed}"
        raise FaultsError([Fault(self.key, message)])

    def _refusal(self, given: object) -> FaultsError:
        return FaultsError([not_allowed(self.key, given, self.allowed)])


def flattened(given: Mapping[str, object], tables: Iterable[str]) -> dict[str, object]:
    """The keys inside `tables` become dotted ones, such as "drive.phase"."""
    flat: dict[str, object] = {}
    for key, value in given.items():
        if key in tables and isinstance(value, Mapping):
            flat |= {f"{key}.{name}": each for name, each in value.items()}
        else:
            flat[key] = value
    return flat


def read_all(
    parameters: Iterable[Parameter], given: Mapping[str, object], faults: list[Fault]
) -> dict[str, Value]:
    """Each parameter's value. One that is missing or at fault takes its default."""
    values = {}
    for parameter in parameters:
        values[parameter.key] = parameter.default
        if parameter.key in given:
            try:
                values[parameter.key] = parameter.read(given[parameter.key])
            except FaultsError as error:
                faults.extend(error.faults)
    return values


def not_allowed(key: str, given: object, allowed: str) -> Fault:
    return Fault(key, f"found {_as_written(given)}; use {allowed}")


def not_named(key: str, given: object, names: Iterable[str], allowed: str) -> Fault:
    return Fault(key, f"found {_as_written(given)}; {suggestion(named(given), names)}use {allowed}")


def named(given: object) -> str:
    """A value that is a name, whatever its letter case; nothing for any other value."""
    return (
        unicodedata.normalize("NFKC", given[:100]).strip().lower() if isinstance(given, str) else ""
    )


def unknown_keys(given: Iterable[str], known: Iterable[str]) -> list[Fault]:
    names = list(known)

    def fault(key: str) -> Fault:
        beside = [name for name in names if name.rpartition(".")[0] == key.rpartition(".")[0]]
        listed = ", ".join(beside or names)
        return Fault(key[:80], f"unknown key; {suggestion(key, names)}the keys here are {listed}")

    return [fault(key) for key in given if key not in names]


def suggestion(word: str, names: Iterable[str]) -> str:
    """A "did you mean" clause for the nearest name, or nothing."""
    word = word[:80].lower()
    known = {name.lower(): name for name in names}
    nearest = (name for name in difflib.get_close_matches(word, known, 5) if _is_slip(word, name))
    return next((f'did you mean "{known[name]}"? ' for name in nearest), "")


def _is_slip(word: str, name: str) -> bool:
    """Whether `word` is `name` cut short, with words added or missing, or with letters astray."""
    shorter, longer = sorted((word, name), key=len)
    parts, more = (set(re.split(r"[\W_]+", each)) for each in (shorter, longer))
    if longer.startswith(shorter) or parts <= more or sorted(word) == sorted(name):
        return True
    shared = sum(
        run.size for run in difflib.SequenceMatcher(None, word, name).get_matching_blocks()
    )
    return len(longer) - shared <= (1 if len(longer) < 6 else 2 if len(longer) < 14 else 3)


def _plain(number: float) -> str:
    if number % 1 == 0 and abs(number) <= 1e6:
        return f"{number:.0f}"
    return f"{number:g}".replace("e+", "e").replace("e0", "e").replace("e-0", "e-")


def _as_written(given: object) -> str:
    if isinstance(given, bool):
        return str(given).lower()
    if isinstance(given, dict):
        return "a table"
    if isinstance(given, int) and abs(given) > 1e300:
        return "an enormous number"
    if isinstance(given, list | tuple):
        text = f"[{', '.join(map(_as_written, given[:30]))}]"
    else:
        text = f'"{given}"' if isinstance(given, str) else str(given)
    return text if len(text) <= 60 else text[:57] + "..."
