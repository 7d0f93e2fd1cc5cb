"""Turning a time column into seconds that only increase."""

import dataclasses
import re
from itertools import pairwise
from pathlib import Path

import numpy as np

from app.recordings.headings import plain
from app.recordings.recording import Column, Kind, RecordingError, Run
from app.recordings.tables import CLOCK_UNIT, FEWEST_ROWS, Rows, left_out
from sim.arrays import Floats

_STEPS = {"ns": 1e-9, "µs": 1e-6, "ms": 1e-3, "s": 1.0}
_WORDS = {"ns": "nanoseconds", "µs": "microseconds", "ms": "milliseconds", "s": "seconds"}
_SCALED = re.compile(r"(10+|0[.,]0*1)(ths?|\W*-\d)?\W*([mµu]?s|sec\w*)\b")
"""A unit with a factor, such as 1/100 s."""
_SINCE_1970 = 1e9
"""Seconds that no stopwatch reaches."""


def _finite(column: Column) -> Floats:
    return column.values[np.isfinite(column.values)]


def _step(values: Floats) -> float:
    steps = np.abs(np.diff(values))
    return float(np.median(steps[steps > 0])) if steps.any() else 0.0


def goes_one_way(column: Column, share: float) -> bool:
    steps = np.diff(_finite(column))
    up, down = int((steps > 0).sum()), int((steps < 0).sum())
    return max(up, down) >= max(1, share * (up + down))


def is_counter(column: Column) -> bool:
    values = _finite(column)
    return _step(values) == 1 and not (values % 1).any() and values[0] < _SINCE_1970


def seconds_per_count(column: Column, other: Column) -> float | None:
    """The scale that makes `column` keep pace with `other`, or None if it does not keep pace."""
    both = np.isfinite(column.values) & np.isfinite(other.values)
    ours, theirs = column.values[both], other.values[both]
    lag = max(1, len(ours) // 8)
    ours, theirs = ours[lag:] - ours[:-lag], theirs[lag:] - theirs[:-lag]
    moved = (ours != 0) & (theirs != 0)
    if not moved.any():
        return None
    low, middle, high = np.percentile(theirs[moved] / ours[moved], [35, 50, 65])
    return float(middle) * (other.to_si or 1) if high - low < 0.25 * middle else None


def in_seconds(
    path: Path, time: Column, rate: float | None, others: list[Column], is_named: bool
) -> tuple[Column, list[str]]:
    """The column with its unit settled, and what was assumed. `others` are other time columns."""

    def settled(unit: str, to_si: float, *notes: str) -> tuple[Column, list[str]]:
        return dataclasses.replace(time, kind=Kind.TIME, unit=unit, to_si=to_si), list(notes)

    if time.unit == CLOCK_UNIT:
        if rate is not None:
            raise RecordingError(f"{path}: {time.name} holds clock times. Leave out --rate.")
        return _clock(path, time)
    if rate is not None:
        return settled("", 1 / rate, f"Took {rate:g} counts of {time.name} as a second.")
    step, is_scaled = _step(_finite(time)), _SCALED.search(time.heading)
    if time.kind == Kind.TIME and time.to_si and not is_scaled:
        if 0.999e-4 < step * time.to_si < 0.999:
            return time, []
        note = f"{time.name} goes in steps of {step:g} {time.unit}, which is unusual for a swing."
        return time, [f"{note} Use --rate if its unit is wrong."]
    unit = "" if is_scaled else _unit_by_step(time, step)
    for other in others:
        if other.to_si and (scale := seconds_per_count(time, other)):
            unit = next((unit for unit, size in _STEPS.items() if 0.7 < scale / size < 1.4), "")
    if not unit:
        raise RecordingError(
            f"{path}: {time.name} goes in steps of {step:g}, and its unit is not clear. Say with "
            "--rate how many of its counts make a second, such as --rate 30 for the frames of a "
            "video or --rate 1000 for milliseconds, or name another column with --time."
        )
    # Anything more in the heading may be a unit that is not known here.
    if is_named and unit == "s" and 0.0019 < step < 0.251 and len(plain(time.heading).split()) < 2:
        return settled(unit, 1.0)
    took = f"{time.name} to be" if is_named else f"{time.name} as the time,"
    flags = "--rate" if is_named else "--time or --rate"
    note = f"Took {took} in {_WORDS[unit]}, from its steps of {step:g}."
    return settled(unit, _STEPS[unit], f"{note} Use {flags} if that is wrong.")


def _unit_by_step(time: Column, step: float) -> str:
    """A swing is sampled between once and a thousand times a second, which only one unit gives."""
    if time.kind == Kind.OTHER or time.unit or not 1e-5 < step < 1e9:
        return ""
    if 1 <= step < 2 and (first := _finite(time)[0]) < 10 * _SINCE_1970:
        return "s" if first >= _SINCE_1970 else ""
    return next((unit for unit, size in _STEPS.items() if step * size >= 0.999e-3), "s")


def _clock(path: Path, time: Column) -> tuple[Column, list[str]]:
    """What follows a clock's last colon may be seconds, hundredths or frames."""
    values = _finite(time)
    if not (values % 1).any() and np.median(np.abs(np.diff(values))) >= 1:
        raise RecordingError(
            f"{path}: the clock times in {time.name} are whole seconds apart, too far to follow a "
            "swing. If they end in parts of a second, put a point before those, as in 1:05.25."
        )
    counts = np.unique(np.round(values % 1 * 1000))
    if len(counts) < 4 or counts[-1] > 99 or np.ptp(values) < 2:
        return time, []
    rate = counts[-1] + np.gcd.reduce(counts.astype(int))
    stretched = np.floor(time.values) + time.values % 1 * 1000 / rate
    note = f"Took the last part of the clock times in {time.name} to count {rate:g} to a second."
    return dataclasses.replace(time, values=stretched), [note]


def _unwrapped(times: Floats) -> Floats:
    """Clocks start again at midnight, at one o'clock, or, with no hours shown, on the hour."""
    steps = np.diff(times, prepend=times[0])
    turns = np.zeros(len(times))
    for period in (3600, 43200, 86400):
        wrapped = np.abs(np.abs(steps) - period) < 60
        turns[wrapped] = -period * np.sign(steps[wrapped])
    return times + np.cumsum(turns)


def _strays(times: Floats, headless: bool) -> Rows:
    """Single times that do not lie between their neighbours, as a garbled line leaves them."""
    before, here, after = times[:-2], times[1:-1], times[2:]
    far = 5 * _step(times)
    stray = np.zeros(len(times), bool)
    stray[1:-1] = (before <= after) & ((here < before - far) | (here > after + far))
    # A log that starts in mid-line has lost the first digits of its first time.
    stray[0] = headless and times[1] - times[0] > far and times[0] < times[1] / 2
    # A row of totals under a table.
    stray[-1] = times[-1] - times[-2] > max(far, times[-2] - times[0])
    return np.flatnonzero(stray)


def runs_along(path: Path, time: Column, columns: list[Column], lines: Rows) -> list[Run]:
    """One run for each time that `time` starts again."""
    timed = np.isfinite(time.values)
    measured = np.logical_or.reduce([np.isfinite(column.values) for column in columns])
    notes = left_out(lines[measured & ~timed], "with no time")
    rows = np.flatnonzero(timed & measured)
    if len(rows) < FEWEST_ROWS:
        return []
    # Beside a longer run, times often go on after the values have ended.
    notes += left_out(lines[timed & ~measured], "with only a time")
    times = time.values[rows] * (time.to_si or 1)
    times = _unwrapped(times) if time.unit == CLOCK_UNIT else times
    if np.sign(np.diff(times)).sum() < 0:
        rows, times = rows[::-1], times[::-1]
        notes.append("The rows are in reverse order, and were turned round.")
    strays = _strays(times, not time.heading)
    notes += left_out(lines[rows[strays]], "with a time out of place")
    rows, times = np.delete(rows, strays), np.delete(times, strays)

    steps, step = np.diff(times), _step(times)
    again = (steps < -10 * step) | ((steps < -1.5 * step) & (times[1:] < times[0] + step))
    edges = np.array([0, *(np.flatnonzero(again) + 1), len(rows)])
    if len(edges) > 200 or not step or (steps < 0).mean() > 0.3:
        line = lines[rows[np.argmax(steps <= 0) + 1]]
        raise RecordingError(
            f"{path}: the times in {time.name} do not increase (line {line}). "
            "Sort the rows by time, or name the time column with --time."
        )
    return [
        _run(time, columns, rows[start:end], times[start:end], lines, notes.copy())
        for start, end in pairwise(edges)
    ]


def _run(
    time: Column, columns: list[Column], rows: Rows, times: Floats, lines: Rows, notes: list[str]
) -> Run:
    if (np.diff(times) < 0).any():
        order = np.argsort(times, kind="stable")
        rows, times = rows[order], times[order]
        notes.append("Some rows were out of order, and were sorted by time.")
    epoch = float(times[0]) if times[0] >= _SINCE_1970 else 0.0
    from_first = time.unit == CLOCK_UNIT or epoch
    times = times - times[0] if from_first else times
    is_new = np.diff(times, prepend=-np.inf) > 0
    firsts = np.flatnonzero(is_new)
    if len(firsts) > 2 and len(rows) > 2 * len(firsts) and _step(times) > 0.45:
        times = _spread(times, firsts)
        times = times - times[0] if from_first else times
        firsts = np.arange(len(rows))
        notes.append("The times are too coarse to tell rows apart, so the rows were spread evenly.")
    else:
        notes += left_out(lines[rows[~is_new]], "with a repeated time")

    def cut(column: Column) -> Column:
        # Sensors that share a time may each fill their own cells of different rows.
        values = np.append(column.values[rows], np.nan)
        filled = np.where(np.isfinite(values[:-1]), np.arange(len(rows)), len(rows))
        return dataclasses.replace(column, values=values[np.minimum.reduceat(filled, firsts)])

    kept = tuple(column for column in map(cut, columns) if np.isfinite(column.values).any())
    return Run(cut(time), times[firsts], kept, tuple(notes), epoch=epoch)


def _spread(times: Floats, firsts: Rows) -> Floats:
    """A time is exact only where it has just changed, which leaves out the very first row."""
    ticks, rows = firsts[1:], np.arange(len(times))
    step = (times[ticks[-1]] - times[ticks[0]]) / (ticks[-1] - ticks[0])
    beyond = rows - np.clip(rows, ticks[0], ticks[-1])
    spread: Floats = np.interp(rows, ticks, times[ticks]) + step * beyond
    return spread
