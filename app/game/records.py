"""The best results so far, kept in one small file. It holds no names."""

import contextlib
import datetime
import hashlib
import json
import math
import os
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import Any, TypeAlias

import platformdirs

from app.system.errors import UserError
from app.system.files import replacing, write_new
from app.system.write_errors import cannot_write
from scenes.scene import Challenge

FORMAT = 1
_LARGEST_FILE = 20_000_000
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
        return cls(_folder() / "scores.json")

    @classmethod
    def daily(cls) -> "Records":
        return cls(_folder() / "today.json", lambda: datetime.date.today().isoformat())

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
                self._lists = self._read(self._day)
        return self._lists

    def _read(self, day: str) -> _Lists:
        """Raises ValueError if the file is damaged, and UserError if it is from a later version."""
        if not (self._path and os.path.lexists(self._path)):
            return {}
        with self._path.open("rb") as file:
            data = file.read(_LARGEST_FILE)
        try:
            found = json.loads(data)
            if found["format"] > FORMAT:
                raise UserError(f"{self._path}: a newer Pendularium wrote this; update, or move it")
            lists = {key: list(entries) for key, entries in found["best"].items()}
            if not all(math.isfinite(each["rank"]) for own in lists.values() for each in own):
                raise ValueError("a rank is not a number")
            return lists if found["day"] == day else {}
        except (TypeError, KeyError, AttributeError, OverflowError, RecursionError) as error:
            raise ValueError(str(error)) from None

    def _write(self, day: str, key: str, entry: Entry, most: int) -> None:
        """The file is read again first, since another window may have added to it."""
        path = self._path
        assert path
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            try:
                lists = self._read(day)
            except ValueError:
                lists, damaged = {}, path.read_bytes()
                write_new(
                    path.parent, f"{path.stem} damaged", ".json", lambda to: to.write_bytes(damaged)
                )
        except OSError as error:
            raise cannot_write(path, error) from None
        lists[key] = _merged(lists.get(key, []), entry, most)
        with replacing(path) as draft:
            draft.write_text(json.dumps({"format": FORMAT, "day": day, "best": lists}), "utf-8")


def _merged(entries: list[Entry], entry: Entry, most: int) -> list[Entry]:
    """Of two that tie, the earlier stays ahead."""
    return sorted([*entries, entry], key=lambda each: -each["rank"])[:most]


def _folder() -> Path:
    return platformdirs.user_data_path("pendularium", appauthor=False)
