"""Finding the tables in a grid, and their headings, among titles, notes and chatter."""

from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from app.recordings import files
from app.recordings.cells import CELL_UNITS, CLOCK, EMPTY, NUMBER, WORD, parse
from app.recordings.grid import Grid
from app.recordings.headings import Meaning, meaning
from app.recordings.recording import Column, Kind, RecordingError
from app.recordings.units import unit_named

Rows = NDArray[np.intp]

FEWEST_ROWS = 3
CLOCK_UNIT = "h:min:s"
_HEADING_LINES = 12
"""How far above its numbers a heading may be."""


@dataclass(frozen=True)
class Table:
    columns: list[Column]
    lines: Rows
    """The line of the file that each row came from."""
    notes: list[str]


def left_out(lines: Rows, why: str, what: str = "row") -> list[str]:
    if len(lines) == 1:
        return [f"Left out 1 {what} {why} (line {lines[0]})."]
    return [f"Left out {len(lines)} {what}s {why} (from line {lines[0]})."] if len(lines) else []


def _number_columns(grid: Grid, rows: Rows | slice) -> list[int]:
    """Those with enough numbers not to be notes at the side."""
    forms = grid.forms[rows]
    numbers, words = (forms >= CLOCK).sum(axis=0), (forms == WORD).sum(axis=0)
    enough = np.clip(numbers.max() // 2, 1, 8)
    return list(map(int, np.flatnonzero((numbers >= enough) & (numbers > words // 20))))


def tables_in(path: Path, grid: Grid) -> list[Table]:
    places = _number_columns(grid, slice(None))
    if not places:
        return []
    forms = grid.forms[:, places]
    filled, numbers = forms != EMPTY, (forms >= NUMBER).sum(axis=1)
    # A word in front makes a line a remark, such as "Mean" or "MAX=10".
    remark = forms[np.arange(len(forms)), filled.argmax(axis=1)] == WORD
    is_data = (numbers > 0) & (numbers >= (forms == WORD).sum(axis=1)) & ~remark
    rows, others = np.flatnonzero(is_data), np.flatnonzero(~is_data & filled.any(axis=1))
    if not len(rows):
        return []

    # Text between two rows starts a new table if it reads as headings.
    after_text = np.searchsorted(rows, others)
    starts = {0: others[after_text == 0]}
    known: dict[str, bool] = {}
    for row, start in zip(others.tolist(), after_text.tolist(), strict=True):
        line = grid.lines[row]
        if line not in known and len(known) < 5000:
            known[line] = min(_heading_score(grid, row, places)) > 0
        if known.get(line) and start < len(rows) and start not in starts:
            starts[start] = others[after_text == start]
            files.check_size(path, sheets=len(starts))

    tables: list[Table] = []
    for start, end in pairwise([*starts, len(rows)]):
        following = starts[end][0] if end in starts else len(forms)
        text = others[(others > rows[start]) & (others < following)]
        notes = left_out(text + grid.first_line, "of text or cut short", "line")
        tables.append(_table(path, grid, rows[start:end], starts[start], notes))
    return tables


def _words(grid: Grid, row: int, places: list[int]) -> list[str]:
    cells = dict(enumerate(grid.words(row, places[-1] + 1)))
    return [cells.get(place, "") for place in places]


def _heading_score(grid: Grid, row: int, places: list[int]) -> tuple[int, int]:
    """How many of a line's words name a quantity, and how many there are. Zeros for a title."""
    cells = _words(grid, row, places)
    words = [cell for cell in cells if parse(cell)[1] == WORD]
    numbers = sum(parse(cell)[1] >= NUMBER for cell in cells)
    wanted = len(cells) - (parse(cells[0])[1] == CLOCK)
    # Runs may be headed by numbers alone, as in Time, 10°, 20°.
    by_number = numbers == len(cells) - 1 > 1 and meaning(cells[0]).kind == Kind.TIME
    if 2 * len(words) <= wanted and not (len(words) > 1 and not numbers) and not by_number:
        return 0, 0
    named = [word for word in words if not unit_named(word.strip("()[]"))]
    return sum(meaning(word).kind not in (Kind.UNKNOWN, Kind.OTHER) for word in named), len(words)


def _headings(grid: Grid, above: Rows, places: list[int]) -> list[tuple[str, str]]:
    """For each column, the label over its heading, and the heading with any unit below it."""
    scores = {row: _heading_score(grid, row, places) for row in above[-_HEADING_LINES:].tolist()}
    if not any(words for _, words in scores.values()):
        return [("", "")] * len(places)

    def units_in(row: int) -> list[str]:
        cells = [cell.strip("()[] ") for cell in _words(grid, row, places)]
        known = [cell for cell in cells if unit_named(cell)]
        return cells if 2 * len(known) >= sum(map(bool, cells)) and known else []

    # A banner is not separated as the numbers are, and is above a line of headings that is.
    split = [row for row in scores if grid.separator in grid.lines[row]]
    last = max((row for row in split if scores[row][1] == len(places)), default=-1)
    scores = {row: score for row, score in scores.items() if row in split or row > last}
    best = max(scores, key=lambda row: (scores[row][0] > 0, scores[row][1], not units_in(row), row))
    # Of a name with its short form below it, the name says more.
    while scores.get(best - 1, (0, 0)) >= max(scores[best], (1, 0)):
        best -= 1
    names = [cell if parse(cell)[1] != CLOCK else "" for cell in _words(grid, best, places)]
    units = next((cells for row in reversed(scores) if row > best and (cells := units_in(row))), [])
    for place, unit in enumerate(units):
        names[place] += f" ({unit})" if unit else ""

    labels = [""] * len(places)
    if best - 1 in scores and len(set(names)) < len(names):
        label = ""
        for place, cell in enumerate(_words(grid, best - 1, places)):
            labels[place] = label = cell or label
    return list(zip(labels if len(set(labels)) > 1 else [""] * len(places), names, strict=True))


def _table(path: Path, grid: Grid, rows: Rows, above: Rows, notes: list[str]) -> Table:
    places = _number_columns(grid, rows)
    headings = _headings(grid, above, places)
    # Where a log loses a line end, two rows run together.
    joined = (grid.forms[rows, places[-1] + 1 : places[-1] + 2] >= NUMBER).any(axis=1)
    if not any(name for _, name in headings):
        notes += left_out(rows[joined] + grid.first_line, "with too many numbers")
        rows = rows[~joined]
    columns, lines = [], rows + grid.first_line
    for place, (label, name) in zip(places, headings, strict=True):
        forms, values = grid.forms[rows, place], grid.values[rows, place]
        counts = np.bincount(forms, minlength=NUMBER + 1)
        units = [CELL_UNITS[form] for form in np.flatnonzero(counts[NUMBER:]) if form]
        if counts[WORD] > counts[CLOCK:].sum():
            line = lines[np.argmax(forms == WORD)]
            notes.append(f"Left out column {place + 1}, which is mostly text (from line {line}).")
            continue
        if len(units) > 1:
            line = lines[np.argmax(forms == NUMBER + CELL_UNITS.index(units[1]))]
            raise RecordingError(
                f"{path}: column {place + 1} mixes units (line {line}). Use one unit in it."
            )
        if counts[CLOCK] > counts[NUMBER:].sum():
            sense, unreadable = Meaning(Kind.TIME, CLOCK_UNIT, 1.0, ""), forms == WORD
        else:
            sense, unreadable = meaning(name, *units), (forms == WORD) | (forms == CLOCK)
        values[unreadable] = np.nan
        if mark := grid.thousands.get(place):
            notes.append(f'In column {place + 1}, "{mark}" is taken to separate thousands.')
        notes += left_out(lines[unreadable], f"of column {place + 1} with no number", "cell")
        columns.append(Column(place + 1, f"{label}: {name}" if label else name, values, *sense))
    return Table(columns, lines, notes)
