"""One A4 page about an exhibit's visits: its headline figures, its days and hours, and rankings."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from render import text
from render.paper.logo import Logo, draw_logo
from render.paper.sheet import Kind, file_of, printable

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_INK, _QUIET, _RULE, _WASH = "#1b2430", "#5d6877", "#dfe3e8", "#f1f5f9"
_BLUE, _PALE, _GOLD = "#2a5d8f", "#a9c3dc", "#d98a12"
_PAGE_WIDTH, _PAGE_HEIGHT, _MARGIN, _TOP = 210 / 25.4, 297 / 25.4, 18 / 25.4, 16 / 25.4
_WIDTH, _COLUMN, _ROW, _HEADING, _GAP = _PAGE_WIDTH - 2 * _MARGIN, 3.25, 0.2, 0.3, 0.25
"""In inches, as are all places here. They are measured from the top left, inside the margins."""
_LOGO_WIDTH, _LOGO_HEIGHT = 2.0, 0.8
_LEAST_LABEL, _LEAST_BAR, _SMALL = 1.3, 0.7, 8.5
_MOST_SCENES, _MOST_CHALLENGES, _MOST_LANGUAGES, _MOST_MODES = 12, 8, 6, 3
_WEEK = 7


class Bar(NamedTuple):
    label: str
    length: float
    value: str
    part: float | None = None
    """How much of it stands out."""


class Ranking(NamedTuple):
    title: str
    measure: str
    bars: Sequence[Bar]
    """The longest first."""
    whole: float = 0
    """What the bars are shares of, if they are."""


@dataclass(frozen=True)
class Attendance:
    title: str
    period: str
    headlines: Sequence[tuple[str, str]]
    """Each a figure, and what it counts."""
    days: Mapping[date, int | None]
    """Visits on each of a run of days. None if the exhibit was off."""
    hours: Mapping[int, int]
    scenes: Ranking
    challenges: Ranking
    languages: Ranking
    access: Ranking
    notes: Sequence[str]
    museum: str = ""
    logo: Logo | None = None


def picture_of(page: Attendance, kind: Kind) -> bytes:
    def draw(figure: "Figure") -> None:
        figure.set_size_inches(1, 1)  # so that its coordinates are inches
        _draw_title(figure, page)
        _draw_headlines(figure, page.headlines, 0.98)
        _draw_days(figure, page.days, 1.98)
        left = _draw_ranking(figure, page.scenes, 0, 4.22, _MOST_SCENES)
        left = _draw_ranking(figure, page.challenges, 0, left, _MOST_CHALLENGES)
        right = _draw_hours(figure, page.hours, _WIDTH - _COLUMN, 4.22)
        right = _draw_ranking(figure, page.languages, _WIDTH - _COLUMN, right, _MOST_LANGUAGES)
        right = _draw_ranking(figure, page.access, _WIDTH - _COLUMN, right, _MOST_MODES)
        for row, note in enumerate(page.notes):
            _write_within(figure, max(left, right) + 0.16 * row, note, 8, _QUIET, _WIDTH)

    rankings = (page.scenes, page.challenges, page.languages, page.access)
    words = [page.museum, *(bar.label for each in rankings for bar in each.bars)]
    return file_of(draw, words, kind, (-_MARGIN, _TOP - _PAGE_HEIGHT, _PAGE_WIDTH, _PAGE_HEIGHT))


def _draw_title(figure: "Figure", page: Attendance) -> None:
    room = _WIDTH
    if page.logo:
        room -= draw_logo(figure, page.logo, _LOGO_WIDTH, _LOGO_HEIGHT, _WIDTH) + _GAP
    _write_within(figure, 0.14, printable(page.museum), 12, _BLUE, room)
    _write_within(figure, 0.5, page.title, 22, _INK, room)
    _write_within(figure, 0.77, page.period, 11.5, _QUIET, room)


def _write_within(
    figure: "Figure", y: float, words: str, size: float, color: str, room: float
) -> None:
    """From the left margin: in smaller type if need be, and only then cut short."""
    size *= max(room / max(_inches(words, size) + 0.01, room), 0.7)
    _write(figure, 0, y, _shortened(words, room, size), size, color)


def _write(
    figure: "Figure",
    x: float,
    y: float,
    words: str,
    size: float,
    color: str = _INK,
    align: str = "left",
) -> None:
    figure.text(x, -y, words, size=size, color=color, ha=align, va="baseline")


def _fill(figure: "Figure", x: float, y: float, width: float, height: float, color: str) -> None:
    from matplotlib.patches import Rectangle

    figure.add_artist(Rectangle((x, -y), width, -height, color=color, linewidth=0))


def _draw_heading(
    figure: "Figure", x: float, y: float, width: float, title: str, measure: str
) -> None:
    _write(figure, x, y + 0.12, title, 12)
    _write(figure, x + width, y + 0.12, measure, _SMALL, _QUIET, "right")
    _fill(figure, x, y + 0.2, width, 0.008, _RULE)


def _draw_headlines(figure: "Figure", headlines: Sequence[tuple[str, str]], y: float) -> None:
    _fill(figure, 0, y, _WIDTH, 0.8, _WASH)
    for place, (number, meaning) in enumerate(headlines):
        x = _WIDTH * (place + 0.5) / len(headlines)
        _write(figure, x, y + 0.4, number, 19, _BLUE, "center")
        _write(figure, x, y + 0.63, meaning, 9, _QUIET, "center")


def _axes(figure: "Figure", x: float, y: float, width: float, height: float, most: int) -> "Axes":
    from matplotlib.ticker import MaxNLocator

    indent = 0.1 + 0.075 * len(f"{most:,}")
    axes = figure.add_axes((x + indent, -y - height, width - indent, height))
    axes.set(ylim=(0, 1.06 * max(most, 1)), axisbelow=True)
    axes.spines[["left", "top", "right"]].set_visible(False)
    axes.spines["bottom"].set_color(_QUIET)
    axes.yaxis.set_major_locator(MaxNLocator(4, integer=True, steps=[1, 2, 5, 10]))
    axes.yaxis.set_major_formatter("{x:,.0f}")
    axes.tick_params(labelsize=_SMALL, colors=_QUIET, left=False)
    axes.grid(axis="y", color=_RULE, linewidth=0.6)
    return axes


def _draw_days(figure: "Figure", days: Mapping[date, int | None], y: float) -> None:
    visits = np.array([math.nan if count is None else count for count in days.values()])
    dates, count = list(days), len(days)
    has_average, busiest = count >= 5 * _WEEK, int(np.argmax(np.nan_to_num(visits)))
    most = days[dates[busiest]] or 0
    measure = f"the busiest was {_day(dates[busiest])} {dates[busiest].year}, with {most:,}"
    _draw_heading(figure, 0, y, _WIDTH, "Visits a day", measure if most else "")
    axes = _axes(figure, 0, y + _HEADING + 0.05, _WIDTH, 1.27, most)
    colors = [_PALE if has_average else _BLUE] * count
    colors[busiest] = _GOLD
    axes.bar(range(count), np.nan_to_num(visits), 0.8 if count < 150 else 1, color=colors)
    if has_average:  # of the days on which it was on
        sums, known = (
            np.convolve(each, np.ones(_WEEK), "same")
            for each in (np.nan_to_num(visits), np.isfinite(visits))
        )
        average = np.where(known > _WEEK / 2, sums / known.clip(1), math.nan)
        axes.plot(average, color=_BLUE, linewidth=1.5, label="average over a week")
        axes.legend(loc="best", frameon=False, fontsize=_SMALL, labelcolor=_QUIET)
    margin = 0.7 + max(_WEEK - count, 0) / 2
    axes.set_xlim(-margin, count - 1 + margin)
    marks = _calendar_marks(dates)
    axes.set_xticks(list(marks), list(marks.values()))


def _calendar_marks(dates: Sequence[date]) -> dict[int, str]:
    if len(dates) <= 14:
        return {place: f"{day:%a}\n{_day(day)}" for place, day in enumerate(dates)}
    if len(dates) <= 80:
        return {place: f"Mon\n{_day(day)}" for place, day in enumerate(dates) if not day.weekday()}
    step = next((n for n in (1, 2, 3, 6) if len(dates) <= 450 * n), 12)
    firsts = [at for at, day in enumerate(dates) if day.day == 1 and not (day.month - 1) % step]
    return {
        at: f"{dates[at]:%b}" + f"\n{dates[at].year}" * (at == firsts[0] or dates[at].month == 1)
        for at in firsts
    }


def _day(day: date) -> str:
    return f"{day.day} {day:%b}"


def _draw_hours(figure: "Figure", hours: Mapping[int, int], x: float, y: float) -> float:
    if not hours:
        return y
    _draw_heading(figure, x, y, _COLUMN, "Busy hours", "visits, in whole months")
    most, first, last = max(hours.values()), min(*hours, 9), max(*hours, 17) + 1
    axes = _axes(figure, x, y + _HEADING + 0.05, _COLUMN, 2.12, most)
    colors = [_GOLD if count == most else _BLUE for count in hours.values()]
    axes.bar([hour + 0.5 for hour in hours], list(hours.values()), 0.8, color=colors)
    marks = range(first, last, 2 if last - first <= 14 else 4)
    axes.set_xticks(marks, [f"{hour}:00" for hour in marks])
    axes.set_xlim(first, last)
    return y + _HEADING + _MOST_SCENES * _ROW + _GAP


def _draw_ranking(figure: "Figure", ranking: Ranking, x: float, y: float, most: int) -> float:
    """Gives the place for what comes under it."""
    if not (bars := ranking.bars[:most]):
        return y
    cut = f", top {most} of {len(ranking.bars)}" * (len(ranking.bars) > most)
    _draw_heading(figure, x, y, _COLUMN, ranking.title, ranking.measure + cut)
    longest_value = max(0.4, *(_inches(bar.value) + 0.1 for bar in bars))
    labels = [printable(bar.label) for bar in bars]
    indent = max(_LEAST_LABEL, *(_inches(label) + 0.1 for label in labels))
    indent = min(indent, _COLUMN - longest_value - _LEAST_BAR)
    scale = (_COLUMN - indent - longest_value) / max(bars[0].length, ranking.whole, 1)
    for row, bar in enumerate(bars):
        top, left = y + _HEADING + row * _ROW, x + indent
        _write(figure, x, top + 0.125, _shortened(labels[row], indent - 0.08), _SMALL)
        _fill(figure, left, top + 0.02, scale * ranking.whole, 0.135, _WASH)
        if bar.part is not None:
            _fill(figure, left, top + 0.02, scale * bar.length, 0.135, _PALE)
        length = bar.length if bar.part is None else bar.part
        _fill(figure, left, top + 0.02, scale * length, 0.135, _BLUE)
        _write(figure, x + _COLUMN, top + 0.125, bar.value, _SMALL, _QUIET, "right")
    return y + _HEADING + len(bars) * _ROW + _GAP


def _inches(words: str, size: float = _SMALL) -> float:
    return text.width_of(words, 100) / 100 * size / 72


def _shortened(label: str, room: float, size: float = _SMALL) -> str:
    while len(label) > 1 and _inches(label, size) > room:
        label = label.removesuffix("…")[:-1].rstrip() + "…"
    return label
