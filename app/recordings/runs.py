"""Choosing a table's time columns, and the columns that belong to each."""

import dataclasses
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from app.recordings.headings import COUNTER, RUN_LABEL, find_column, listed, plain
from app.recordings.recording import Column, Kind, RecordingError, Run
from app.recordings.tables import CLOCK_UNIT, Table
from app.recordings.times import (
    goes_one_way,
    in_seconds,
    is_counter,
    runs_along,
    seconds_per_count,
)


@dataclass
class _Group:
    """Columns that were measured together. Any of `clocks` could give their times."""

    clocks: list[Column]
    columns: list[Column]


def names_its_time(table: Table) -> bool:
    return any(column.kind == Kind.TIME for column in table.columns)


def runs_in(path: Path, table: Table, name: str | None, rate: float | None) -> list[Run]:
    chosen = None if name is None else find_column(path, table.columns, name, "--time")
    groups = _groups(table.columns, chosen is not None)
    if chosen is not None:
        by_heading = str(chosen.number) != (name or "").strip() and chosen.heading
        pairs = [
            (clock, group)
            for group in groups
            for clock in group.clocks
            if clock is chosen or (by_heading and clock.heading == chosen.heading)
        ] or [(chosen, _Group([], table.columns))]
    else:
        pairs = []
        longest = max(map(_size, groups))
        # A short table at the side holds results, such as the times of the peaks.
        groups = [each for each in groups if _size(each) >= min(20, longest / 4)]
        for group in groups:
            if (clock := _best_clock(path, group, rate, len(groups) == 1)) is None:
                return [_counted(path, table, rate)]
            pairs.append((clock, group))

    runs = []
    for clock, group in pairs:
        columns = [column for column in group.columns if column is not clock]
        if not columns:
            continue
        others = [other for other in group.clocks if other is not clock]
        is_named = chosen is not None or clock.kind == Kind.TIME
        time, notes = in_seconds(path, clock, rate, others, is_named)
        for part in _by_run_label(columns):
            for run in runs_along(path, time, part, table.lines):
                runs.append(dataclasses.replace(run, notes=(*notes, *table.notes, *run.notes)))
    return runs


def _size(group: _Group) -> int:
    return max((int(np.isfinite(each.values).sum()) for each in group.columns), default=0)


def _groups(columns: list[Column], one_clock: bool) -> list[_Group]:
    """Each time column starts a group, unless it directly follows another."""
    clocks = [each for each in columns if each.kind == Kind.TIME and goes_one_way(each, 0.7)]
    clocks = clocks or [each for each in columns if each.kind == Kind.TIME]
    time_last = columns[-1] in clocks and columns[0] not in clocks
    groups = [_Group([], [])]
    for column in reversed(columns) if time_last else columns:
        if column in clocks and groups[-1].clocks and groups[-1].columns:
            groups.append(_Group([], []))
        (groups[-1].clocks if column in clocks else groups[-1].columns).append(column)
    if time_last:
        groups = [_Group(group.clocks[::-1], group.columns[::-1]) for group in reversed(groups)]

    # Different quantities at the same times, as in t, x, t, y, are one measurement.
    merged = groups[:1]
    for group in groups[1:]:
        last = merged[-1]
        same_times = np.array_equal(last.clocks[0].values, group.clocks[0].values, equal_nan=True)
        names = {plain(column.heading.rpartition(": ")[2]) for column in last.columns}
        repeats = any(plain(each.heading.rpartition(": ")[2]) in names for each in group.columns)
        if not group.columns or (not repeats and (same_times or one_clock)):
            last.clocks += group.clocks
            last.columns += group.columns
        else:
            merged.append(group)
    return merged


def _best_clock(path: Path, group: _Group, rate: float | None, alone: bool) -> Column | None:
    """A stopwatch is better than the time of day, which is often when the row arrived."""
    found = [clock for clock in group.clocks if clock.unit != CLOCK_UNIT]
    if not found and alone:
        rising = [
            column
            for column in group.columns
            if (column.kind == Kind.UNKNOWN and not column.unit)
            or (column.kind == Kind.OTHER and COUNTER.search(plain(column.heading)))
            if goes_one_way(column, 0.9) and len(np.unique(column.values)) > len(column.values) / 20
        ]
        timed = [each for each in rising if each.kind == Kind.UNKNOWN and not is_counter(each)]
        if group.clocks:
            found = [
                column
                for column in timed
                if not column.heading and seconds_per_count(column, group.clocks[0])
            ]
        else:
            found = timed or rising[:1]
    found = found or group.clocks
    if not found:
        return None

    def rank(column: Column) -> tuple[bool, bool, bool]:
        return column.to_si is None, is_counter(column), bool(np.nanmax(column.values) > 1e9)

    best = min(found, key=rank)
    rivals = [column for column in found if column is not best and rank(column) == rank(best)]
    if not all(_agree(best, rival) for rival in rivals):
        raise RecordingError(
            f"{path}: the time could be any of the columns {listed(found)}. Name one with --time."
        )
    return best


def _agree(first: Column, second: Column) -> bool:
    """Whether they tell the same time, though perhaps in different units."""
    scale = seconds_per_count(first, second)
    if scale is None:
        return False
    powers = np.log10(scale / (first.to_si or 1)) / 3
    return bool(abs(powers - (0 if first.to_si else round(powers))) < 0.005)


def _by_run_label(columns: list[Column]) -> list[list[Column]]:
    """Runs may share one time column, as in Time, Angle Run #1, Angle Run #2."""
    labels = [match[0] if (match := RUN_LABEL.search(each.heading)) else "" for each in columns]
    return [
        [column for column, own in zip(columns, labels, strict=True) if own in (label, "")]
        for label in dict.fromkeys(filter(None, labels))
    ] or [columns]


def _counted(path: Path, table: Table, rate: float | None) -> Run:
    if rate is None:
        raise RecordingError(
            f"{path}: none of the columns {listed(table.columns)} looks like a time. "
            "Name the time column with --time, or give the rows a second with --rate."
        )
    # A garbled line in a log still took its turn, unless every row has such lines around it.
    stride = int(np.median(np.diff(table.lines))) if len(table.lines) > 1 else 1
    counts = np.cumsum(np.maximum(1, np.diff(table.lines, prepend=table.lines[0]) // stride)) - 1
    notes = (f"Took {rate:g} rows as a second.", *table.notes)
    return Run(None, counts / rate, tuple(table.columns), notes)
