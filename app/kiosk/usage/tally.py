"""Turns what the window sees into counts, in the supervisor, where no crash can lose them."""

import threading
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from app.kiosk.usage.archive import LONGEST_NAME, MOST_MONTHS, Archive, Counts
from app.system.errors import UserError

SAVE_SECONDS = 45.0
USED_SECONDS = 5.0
"""A scene, language or mode that is on for less of a visit than this was only passed through."""
_GRACE_SECONDS = 1.0
_CLOSING_SECONDS = 5.0


@dataclass
class _Visit:
    """It is never stored."""

    patience: float = 0.0
    """The seconds left until it is over, if no input comes."""
    place: str = ""
    """The count that has the seconds since the last input: a scene's, or the gallery's."""
    on: list[str] = field(default_factory=list)
    """The language, the modes and any scene since the last input."""
    seconds: dict[str, float] = field(default_factory=dict)
    counted: set[str] = field(default_factory=set)


class Tally:
    def __init__(
        self,
        archive: Archive,
        warn: Callable[[str], None],
        now: Callable[[], datetime] = datetime.now,
    ) -> None:
        self._archive, self._warn, self._now = archive, warn, now
        self._visit: _Visit | None = None
        self._fractions: dict[str, float] = {}
        self._unsaved: dict[str, Counts] = {}
        self._unwritten: dict[str, Counts] = {}
        """By month, as `_unsaved` is. While the writer runs, it alone touches this."""
        self._writer: threading.Thread | None = None
        self._since_save, self._is_failing = SAVE_SECONDS - 1, False

    def hear(self, news: Mapping[str, Any]) -> None:
        """What a `Watcher` tells."""
        match news["what"]:
            case "input":
                self._take_input(news)
            case "left":
                self._end_visit()
            case "tries" | "wins":
                self._add(f"{news['what']}/{news['scene'][:LONGEST_NAME]}")

    def count_fault(self, kind: str) -> None:
        self._add(f"faults/{kind}")

    def update(self, seconds: float, is_playing: bool) -> None:
        self._add("running", seconds)
        self._add("down", seconds * (not is_playing))
        if self._visit:
            self._visit.patience -= seconds
            if self._visit.patience < 0:  # the window that would have seen the reset is gone
                self._end_visit()
        self._since_save += seconds
        if self._since_save >= SAVE_SECONDS:
            self._save()

    def close(self) -> None:
        self._end_visit()
        self._finish_writing()
        self._save()
        self._finish_writing()

    def _take_input(self, news: Mapping[str, Any]) -> None:
        if visit := self._visit:
            self._spend(visit, float(news["seconds"]))
        else:
            visit = self._visit = _Visit()
            self._add("visits")
            self._month().hours[self._now().hour] += 1
        scene = news["scene"][:LONGEST_NAME]
        self._month().titles[scene] = news["title"][:LONGEST_NAME]
        visit.patience = news["patience"] + _GRACE_SECONDS
        visit.on = [f"language/{news['language']}", *(f"access/{mode}" for mode in news["access"])]
        if news.get("in_gallery"):
            visit.place = "gallery_seconds"
        else:
            visit.place = f"seconds/{scene}"
            visit.on.append(f"scene/{scene}")

    def _spend(self, visit: _Visit, seconds: float) -> None:
        self._add("seconds", seconds)
        self._add(visit.place, seconds)
        for key in visit.on:
            visit.seconds[key] = visit.seconds.get(key, 0.0) + seconds
            if visit.seconds[key] >= USED_SECONDS:
                self._count_once(visit, key)

    def _end_visit(self) -> None:
        visit, self._visit = self._visit, None
        if visit:
            for key in visit.on:
                self._count_once(visit, key)

    def _count_once(self, visit: _Visit, key: str) -> None:
        if key not in visit.counted:
            visit.counted.add(key)
            self._add(key)

    def _add(self, key: str, amount: float = 1) -> None:
        """Counts are whole, so a part of a second waits for the rest."""
        total = self._fractions.get(key, 0.0) + amount
        whole = max(round(total), 0)
        self._fractions[key] = total - whole
        if whole:
            self._month().days[self._now().date()][key] += whole

    def _month(self) -> Counts:
        return self._unsaved.setdefault(self._now().isoformat()[:7], Counts())

    def _save(self) -> None:
        """On a thread, since a disk that stalls must not delay a restart."""
        if self._writer and self._writer.is_alive():
            return
        for month, counts in self._unsaved.items():
            self._unwritten.setdefault(month, Counts()).add(counts)
        self._unwritten = dict([*self._unwritten.items()][-MOST_MONTHS:])
        self._unsaved, self._since_save = {}, 0.0
        self._writer = threading.Thread(target=self._write, daemon=True)
        self._writer.start()

    def _write(self) -> None:
        for month in list(self._unwritten):
            try:
                self._archive.add(month, self._unwritten[month])
                del self._unwritten[month]
            except UserError as error:
                if not self._is_failing:
                    self._warn(f"the counts of visits are kept in memory for now: {error}")
                self._is_failing = True
        if self._is_failing and not self._unwritten:
            self._is_failing = False
            self._warn("the counts of visits are being saved again")

    def _finish_writing(self) -> None:
        if self._writer:
            self._writer.join(_CLOSING_SECONDS)
