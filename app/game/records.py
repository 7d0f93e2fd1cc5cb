"""The best results so far, kept in one small file. It holds no names."""

import contextlib
import datetime
import functools
import hashlib
import json
import math
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import Any, TypeAlias

from app.system.errors import UserError
from app.system.store import change_stored, read_stored, stored_file
from scenes.scene import Challenge

FORMAT = 1
_LOOKS = ("caption", "hand", "guide")

Entry: TypeAlias = dict[str, Any]
"""It has a "rank", of which the highest is the best, and whatever else its writer needs."""
_Lists: TypeAlias = dict[str, list[Entry]]


def key_of(level: Challenge) -> str:
    """It follows the rules and the pendulum, so a level that is edited starts with no best."""
    rules = {key: value for key, value in level.given.items() if key not in (*_LOOKS, "set")}
    model = level.entry.model
    text = json.dumps([rules, model.name, dict(model.given)], sort_keys=True, default=str)
    return f"{level.kind} {hashlib.sha256(text.encode()).hexdigest()[:16]}"


class Records:
    def __init__(self, path: Path | None = None, day: Callable[[], str] = lambda: "") -> None:
        """All is forgotten when `day` changes. Without a `path`, nothing is read or written."""
        self._path, self._today, self._day = path, day, day()
        self._lists: _Lists | None = None
        self._writer = ThreadPoolExecutor(1)
        self._writes: list[Future[None]] = []

    @classmethod
    def personal(cls) -> "Records":
        return cls(stored_file("scores.json"))

    @classmethod
    def daily(cls) -> "Records":
        return cls(stored_file("today.json"), lambda: datetime.date.today().isoformat())

    def __getitem__(self, key: str) -> list[Entry]:
        """The best first."""
        return self._current().get(key, [])

    def offer(self, key: str, entry: Entry, most: int = 1) -> bool:
        """Keep it, if it is among the `most` best. Says whether it is the very best."""
        lists = self._current()
        lists[key] = _merged(self[key], entry, most)
        if self._path and any(each is entry for each in lists[key]):
            self._writes.append(self._writer.submit(self._write, self._day, key, entry, most))
        return lists[key][0] is entry

    def failure(self) -> UserError | None:
        """Why a result was not saved, if one has failed since this was last asked."""
        while self._writes and self._writes[0].done():
            try:
                self._writes.pop(0).result()
            except UserError as error:
                return error
        return None

    def close(self) -> None:
        self._writer.shutdown()

    def _current(self) -> _Lists:
        if self._lists is None or self._day != self._today():
            self._day, self._lists = self._today(), {}
            with contextlib.suppress(OSError, ValueError, UserError):  # saving will say why
                parse = functools.partial(_parsed, self._day)
                self._lists = (self._path and read_stored(self._path, FORMAT, parse)) or {}
        return self._lists

    def _write(self, day: str, key: str, entry: Entry, most: int) -> None:
        def changed(lists: _Lists | None) -> dict[str, Any]:
            lists = lists or {}
            return {"day": day, "best": lists | {key: _merged(lists.get(key, []), entry, most)}}

        assert self._path
        change_stored(self._path, FORMAT, functools.partial(_parsed, day), changed)


def _parsed(day: str, found: Any) -> _Lists:
    lists = {key: list(entries) for key, entries in found["best"].items()}
    if not all(math.isfinite(each["rank"]) for own in lists.values() for each in own):
        raise ValueError("a rank is not a number")
    return lists if found["day"] == day else {}


def _merged(entries: list[Entry], entry: Entry, most: int) -> list[Entry]:
    """Of two that tie, the earlier stays ahead."""
    return sorted([*entries, entry], key=lambda each: -each["rank"])[:most]
