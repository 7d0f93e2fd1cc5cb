"""From values as Python programs have them to values as a scene file has them."""

import numbers
import reprlib
from collections.abc import Mapping, Sequence
from decimal import Decimal
from fractions import Fraction
from typing import Any

import numpy as np

from scenes.format.document import SceneError

_DEEPEST, _LONGEST = 10, 100_000
"""Far beyond any scene. They stop a list that holds itself, and a vast range."""


def plain(value: Any, name: str, depth: int = 0) -> Any:
    """A copy made of dicts, lists and Python's own numbers. `name` is for messages."""
    if depth > _DEEPEST:
        raise SceneError(f"{name}: lists or dicts nested too deeply; shape it like a scene file")
    if isinstance(value, Mapping):
        return {key_of(key, name): plain(each, name, depth + 1) for key, each in value.items()}
    if isinstance(value, range):
        value = value[: _LONGEST + 1]
    if hasattr(value, "__array__"):
        array = np.asarray(value)
        _check_length(array.size, name)
        value = array.tolist()
    if isinstance(value, Sequence) and not isinstance(value, str | bytes):
        _check_length(len(value), name)
        return [plain(each, name, depth + 1) for each in value]
    if isinstance(value, numbers.Real | Decimal) and not isinstance(value, int):
        try:
            return float(value)
        except (OverflowError, ValueError):
            raise SceneError(f"{name}: found a number that no float can hold") from None
    return value


def _check_length(length: int, name: str) -> None:
    if length > _LONGEST:
        raise SceneError(f"{name}: found over {_LONGEST:,} values; give one for each link")


def key_of(key: object, name: str) -> str:
    if not isinstance(key, str):
        raise SceneError(f'{name}: found the key {shown(key)}; use a string, such as "length"')
    return str(key)


def seconds_of(name: str, value: object, least: str) -> Fraction:
    """A float counts as the decimal that it prints as, so thirty rows of 0.01 s end at 0.3."""
    number: Any = value[()] if isinstance(value, np.ndarray) else value
    is_number = isinstance(number, numbers.Real | Decimal) and not isinstance(number, bool)
    try:
        if is_number and float(least) <= float(number) <= 1e9:
            return number if isinstance(number, Fraction) else round(Fraction(str(number)), 18)
    except (OverflowError, ValueError):
        pass
    raise SceneError(
        f"{name}: found {shown(value)}; use a number of seconds from {least} to 1e9, such as 2.5"
    )


def shown(value: object) -> str:
    try:
        return reprlib.repr(value)
    except ValueError:
        return "an enormous number"
