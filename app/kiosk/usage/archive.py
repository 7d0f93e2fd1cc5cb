"""The counts on disk: a file for each month, in a folder beside the log.

Counts are only ever added to a month's file. So a wrong clock, or a damaged file, cannot touch the
other months.
"""

import contextlib
import os
import re
import shutil
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path
from typing import Any

from app.kiosk.supervision.log import default_log
from app.system.errors import UserError
from app.system.files import replacing
from app.system.store import change_stored, read_stored

FORMAT = 1
MOST_MONTHS, MOST_COUNTS, LONGEST_NAME = 60, 500, 80
"""`MOST_COUNTS` is for one day."""
_MOST_DAMAGED = 3
_LARGEST_COUNT = 10**12
_STRAY_SECONDS = 3600
"""A month in which the exhibit ran for less than this may come from a wrong clock."""
_DEVICE = re.compile(r"/dev/((fd|pts)/)?[^/]+|/proc/.*|(?i:nul|con)")
_MONTH = re.compile(r"\d{4}-\d\d\.(json|backup)")


@dataclass
class Counts:
    days: defaultdict[date, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))
    """A count is named by its kind, such as "visits", or by kind and name: "tries/crane"."""
    hours: Counter[int] = field(default_factory=Counter)
    """Visits by the hour at which they began. By the day, this could time one person."""
    titles: dict[str, str] = field(default_factory=dict)
    """By the scene's name."""

    def add(self, other: "Counts") -> None:
        for day, counts in other.days.items():
            own = self.days[day]
            for key, count in counts.items():
                if key in own or "/" not in key or len(own) < MOST_COUNTS:
                    own[key] += count
        self.hours.update(other.hours)
        self.titles = dict([*(self.titles | other.titles).items()][-MOST_COUNTS:])


def folder_for(log: Path | None) -> Path:
    """A log that is a device, such as /dev/null, has nothing beside it."""
    if not log or _DEVICE.fullmatch(log.as_posix()):
        log = default_log()
    return log.parent / f"{log.stem}-usage"


class Archive:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def months(self) -> list[str]:
        """Such as "2027-01", in order."""
        if not os.path.isdir(self.folder):  # noqa: PTH112 (this never raises)
            return []
        return sorted({path.stem for path in self.folder.iterdir() if _MONTH.fullmatch(path.name)})

    def read(self, month: str) -> tuple[Counts, str]:
        """What can be read of it, and what is wrong, if anything."""
        path = self._path(month)
        try:
            if counts := read_stored(path, FORMAT, _parsed):
                return counts, ""
            problem = "it is missing"
        except UserError as error:
            return Counts(), str(error)
        except OSError as error:
            problem = f"it cannot be read: {error.strerror}"
        except ValueError:
            problem = "it is damaged"
        if counts := self._backup(month):
            return counts, f"{path}: {problem}; using its backup, which may lack the last minute"
        return Counts(), f"{path}: {problem}; that month is left out"

    def add(self, month: str, counts: Counts) -> None:
        """Raises UserError, and has then added nothing."""
        path = self._path(month)

        def changed(kept: Counts | None) -> dict[str, Any]:
            kept = kept or self._backup(month) or Counts()
            kept.add(counts)
            days = {day.isoformat(): each for day, each in kept.days.items()}
            return {"days": days, "hours": kept.hours, "titles": kept.titles}

        try:
            change_stored(path, FORMAT, _parsed, changed)
        finally:
            with contextlib.suppress(OSError):
                self._prune(month)
        with contextlib.suppress(UserError), replacing(path.with_suffix(".backup")) as draft:
            shutil.copyfile(path, draft)

    def _path(self, month: str) -> Path:
        return self.folder / f"{month}.json"

    def _backup(self, month: str) -> Counts | None:
        with contextlib.suppress(OSError, ValueError, UserError):
            return read_stored(self._path(month).with_suffix(".backup"), FORMAT, _parsed)
        return None

    def _prune(self, current: str) -> None:
        """Stray months go first, so that a clock that jumps about cannot push out real ones."""

        def is_real(month: str) -> bool:
            days = self.read(month)[0].days.values()
            return sum(day["running"] for day in days) >= _STRAY_SECONDS

        others = [month for month in self.months() if month != current]
        if (excess := len(others) + 1 - MOST_MONTHS) > 0:
            for month in sorted(others, key=is_real)[:excess]:
                for ending in (".json", ".backup"):
                    self._path(month).with_suffix(ending).unlink(missing_ok=True)
        for path in sorted(self.folder.glob("????-?? damaged *.json"))[:-_MOST_DAMAGED]:
            path.unlink()
        for path in self.folder.glob("????-?? ([0-9]).*"):  # left when a reader held the real one
            path.unlink()


def _parsed(found: Any) -> Counts:
    counts = Counts()
    for day, each in found["days"].items():
        counts.days[date.fromisoformat(day)] = Counter({key: _count(n) for key, n in each.items()})
    counts.hours.update({int(hour) % 24: _count(n) for hour, n in found["hours"].items()})
    counts.titles = {name: str(title) for name, title in found["titles"].items()}
    return counts


def _count(found: object) -> int:
    if type(found) is not int or not 0 <= found <= _LARGEST_COUNT:
        raise ValueError("a count is not a whole number")
    return found
