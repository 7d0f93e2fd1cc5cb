"""The counts of some days, added up, and set out as text or as a table."""

import itertools
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from functools import cached_property

from babel import Locale, UnknownLocaleError

from app.kiosk.usage.archive import Counts

FAULTS = {"crash": "crashes", "hang": "hangs", "scene": "scene_failures"}
MOST_DAYS = 3660
"""The longest period that is filled out to the dates that were asked for."""
_LONGEST_CLOSURE = timedelta(366)
"""Days that are further apart than this may come from a clock that was wrong."""
_BAR = 24
_MOST_LISTED_DAYS = 31
_COLUMNS = {
    "scene": "scene_visits",
    "seconds": "scene_minutes",
    "tries": "challenge_tries",
    "wins": "challenge_wins",
    "language": "language",
    "access": "access",
}


@dataclass(frozen=True)
class Report:
    counts: Counts
    """With at least one day, unless both `start` and `end` are given."""
    start: date | None = None
    end: date | None = None
    museum: str = ""

    @cached_property
    def total(self) -> Counter[str]:
        return _summed(self.counts.days.values())

    @cached_property
    def stretches(self) -> list[list[date]]:
        """Unbroken runs of days, with those on which the exhibit was off."""
        known = sorted(self.counts.days)
        runs = [known[:1]]
        for before, day in itertools.pairwise(known):
            if day - before > _LONGEST_CLOSURE:
                runs.append([day])
            else:
                runs[-1] += [before + timedelta(n + 1) for n in range((day - before).days)]
        return runs

    @cached_property
    def ends(self) -> tuple[date, date]:
        """As asked for, or else those of the stretch in which the exhibit ran for longest."""
        main = max(self.stretches, key=lambda run: sum(self.on(day)["running"] for day in run))
        return self.start or main[0], self.end or main[-1]

    @cached_property
    def days(self) -> list[date]:
        first, last = self.ends
        return [first + timedelta(n) for n in range((last - first).days + 1)]

    @property
    def period(self) -> str:
        first, last = self.ends
        return str(first) if first == last else f"{first} to {last}"

    @property
    def strays(self) -> str:
        """A sentence about the days outside `days`, if there are any."""
        if not (days := sorted(self.counts.days.keys() - set(self.days))):
            return ""
        return (
            f"The totals include {counted(len(days), 'day')} far from the rest, such as {days[0]}. "
            "The computer's clock may have been wrong."
        )

    @property
    def visits_a_day(self) -> float:
        """Of the days on which it was switched on."""
        return self.total["visits"] / max(len(self.counts.days), 1)

    @property
    def average_visit(self) -> float:
        return self.total["seconds"] / max(self.total["visits"], 1)

    @property
    def uptime(self) -> str:
        """Rounded down, so that 100% means that it never stopped."""
        running, down = self.total["running"], self.total["down"]
        return f"{10000 * max(running - down, 0) // running / 100:g}%" if running else "–"

    def on(self, day: date) -> Counter[str]:
        return self.counts.days.get(day) or Counter()

    def by_name(self, kind: str) -> dict[str, int]:
        """The totals of one kind, largest first."""
        parts = ((key.partition("/"), count) for key, count in self.total.most_common())
        return {name: count for (own, _, name), count in parts if own == kind and name}

    def scenes(self) -> list[str]:
        """Those that visitors spent longest on come first."""
        return list(self.by_name("seconds") | self.by_name("scene"))

    def title(self, scene: str) -> str:
        """With its name, if another scene here has the same title."""
        title = self._titles[scene]
        return f"{title} ({plain(scene)})" if self._title_uses[title] > 1 else title

    @cached_property
    def _titles(self) -> dict[str, str]:
        names = [*self.scenes(), *self.by_name("tries")]
        return {name: plain(self.counts.titles.get(name) or name) for name in names}

    @cached_property
    def _title_uses(self) -> Counter[str]:
        return Counter(self._titles.values())

    def languages(self) -> list[tuple[str, int]]:
        return [(plain(_language(code)), n) for code, n in self.by_name("language").items()]

    def modes(self) -> list[tuple[str, int]]:
        modes = self.by_name("access").items()
        return [(plain(name).replace("_", " ").capitalize(), n) for name, n in modes]

    @property
    def gallery(self) -> str:
        """A sentence about the time that belongs to no scene, if there is any."""
        seconds = self.total["gallery_seconds"]
        return f"Visitors also spent {duration(seconds)} choosing in the gallery." * bool(seconds)


def _language(code: str) -> str:
    try:
        return Locale.parse(code.replace("-", "_")).english_name or code
    except (ValueError, UnknownLocaleError):
        return code


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def duration(seconds: float) -> str:
    minutes, rest = divmod(round(seconds), 60)
    if minutes < 60:
        return f"{minutes} min {rest} s" if minutes else f"{rest} s"
    return f"{minutes // 60:,} h" + f" {minutes % 60} min" * (minutes < 6000)


def plain(name: str) -> str:
    """Without what a terminal would obey."""
    return "".join(letter if letter.isprintable() else " " for letter in name)


def table_of(report: Report) -> tuple[list[str], list[list[float | str]]]:
    """A row a day. A name only ever follows a word of ours, so a spreadsheet keeps it as text."""
    named = [(kind, name) for kind in _COLUMNS for name in sorted(report.by_name(kind))]

    def row(day: date) -> dict[str, float | str]:
        counts = report.on(day)

        def all_of(kind: str) -> int:
            return sum(n for key, n in counts.items() if key.startswith(f"{kind}/"))

        cells: dict[str, float | str] = {
            "date": str(day),
            "visits": counts["visits"],
            "visit_minutes": round(counts["seconds"] / 60, 2),
            "average_visit_seconds": round(counts["seconds"] / max(counts["visits"], 1), 1),
            "challenge_tries": all_of("tries"),
            "challenge_wins": all_of("wins"),
            "faults": all_of("faults"),
            **{column: counts[f"faults/{kind}"] for kind, column in FAULTS.items()},
            "uptime_hours": round(max(counts["running"] - counts["down"], 0) / 3600, 4),
            "downtime_seconds": counts["down"],
        }
        for kind, name in named:
            count = counts[f"{kind}/{name}"]
            cells[f"{_COLUMNS[kind]}:{name}"] = round(count / 60, 2) if kind == "seconds" else count
        return cells

    rows = [row(day) for day in sorted(set(report.days).union(*report.stretches))]
    return list(rows[0]), [list(each.values()) for each in rows]


def text_of(report: Report) -> str:
    total, faults = report.total, report.by_name("faults")
    kinds = [("crash", "crash", "crashes"), ("hang", "hang", ""), ("scene", "scene failure", "")]
    which = ", ".join(counted(faults[kind], *nouns) for kind, *nouns in kinds if kind in faults)
    up = duration(max(total["running"] - total["down"], 0))
    summary = {
        "Period": f"{report.period}, switched on for {counted(len(report.counts.days), 'day')}",
        "Visits": f"{total['visits']:,}, or {report.visits_a_day:,.1f} a day",
        "Time spent": f"{duration(total['seconds'])}, or {duration(report.average_visit)} a visit",
        "Uptime": f"{up}, which is {report.uptime} of the time that it was switched on",
        "Faults": f"{sum(faults.values()):,}" + f" ({which})" * bool(which),
    }
    scenes = [
        (report.title(name), f"{total[f'scene/{name}']:,}", duration(total[f"seconds/{name}"]))
        for name in report.scenes()
    ]
    challenges = [
        (report.title(name), f"{tries:,}", f"{total[f'wins/{name}']:,}")
        for name, tries in report.by_name("tries").items()
    ]
    hours = report.counts.hours
    parts = [
        plain(report.museum),
        "\n".join(f"{name:12}{value}" for name, value in summary.items()),
        report.strays,
        _calendar(report),
        _columns(("Scene", "Visits", "Time spent"), scenes),
        report.gallery,
        _columns(("Challenge", "Tries", "Wins"), challenges),
        _bars("Language", report.languages()),
        _bars("Access mode", report.modes()),
        _bars("Hour (whole months)", [(f"{hour:02}:00", hours[hour]) for hour in sorted(hours)]),
    ]
    return "\n\n".join(filter(None, parts))


def _calendar(report: Report) -> str:
    by_day = len(report.days) <= _MOST_LISTED_DAYS
    rows = []
    for name, days in itertools.groupby(report.days, lambda day: str(day)[: 10 if by_day else 7]):
        counts = _summed(map(report.on, days))
        rows.append((name, f"{counts['visits']:,}", duration(counts["seconds"])))
    return _columns(("Day" if by_day else "Month", "Visits", "Time spent"), rows)


def _bars(heading: str, visits: Sequence[tuple[str, int]]) -> str:
    most = max([1, *(n for _, n in visits)])
    rows = [(name, f"{n:,}", f"{'#' * round(_BAR * n / most):{_BAR}}") for name, n in visits]
    return _columns((heading, "Visits", ""), rows)


def _columns(headings: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    def line(cells: Sequence[str]) -> str:
        numbers = (f"{cell:>{width}}" for cell, width in zip(cells[1:], widths[1:], strict=True))
        return "  ".join(
            [cells[0] + " " * (max(widths[0], 20) - _width(cells[0])), *numbers]
        ).rstrip()

    widths = [max(map(_width, column)) for column in zip(headings, *rows, strict=True)]
    return "\n".join(map(line, [headings, *rows])) if rows else ""


def _width(words: str) -> int:
    """In a terminal, where a Japanese letter takes two places and a separate accent none."""
    spacing = (each for each in words if unicodedata.category(each) != "Mn")
    return sum(1 + (unicodedata.east_asian_width(each) in "WF") for each in spacing)


def _summed(days: Iterable[Counter[str]]) -> Counter[str]:
    total: Counter[str] = Counter()
    for counts in days:
        total.update(counts)
    return total
