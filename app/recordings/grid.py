"""A sheet of text as a grid of numbers."""

import csv
import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from itertools import zip_longest
from pathlib import Path

import numpy as np

from app.recordings import files, serial
from app.recordings.cells import CLOCK, WORD, Forms, parse, parse_all, thousands_marks
from app.recordings.headings import meaning
from app.recordings.recording import Kind, RecordingError
from sim.arrays import Floats

_SPACES = " "
_SEPARATORS = ("\t", ";", "|", ", ", ",", _SPACES)
_CHUNK = 2000
_BARE_ROW = re.compile(r",*-?\d[-+\d,eE]*")
_PAIR = r"(?<![^,\n])(-?(?:0|[1-9]\d*)),(\d+(?:[eE][-+]?\d+)?)(?![^,\n])"
_TWO_LINE_CELL = re.compile(r'(?<![^,;\t\n])("[^"\n]{1,80})\n([^"\n]{1,80}")(?=[,;\t\n])')


@dataclass(frozen=True)
class Grid:
    lines: list[str]
    first_line: int
    """The number that the file gives to `lines[0]`."""
    separator: str
    values: Floats
    forms: Forms
    thousands: dict[int, str]
    """For each column, the mark that was taken to separate thousands, if any."""

    def words(self, row: int, width: int) -> list[str]:
        """A line as headings, which are often not separated quite as the numbers are."""
        line = re.sub(r"^(#+|%|//|DEF=) *(?=[^\s,;])", "", self.lines[row][:100_000])
        cells = _split(line, self.separator)
        if len(cells) < width or (self.separator == _SPACES and len(cells) > width):
            others = [
                *(_split(line, separator) for separator in _SEPARATORS[:-1]),
                re.split(r"\s{2,}", line.strip()),
                re.split(r"(?<![/\s])\s+(?![\s(\[/])", line.replace(" -> ", " ").strip()),
            ]
            cells = next((other for other in others if len(other) == width), cells)
        return [" ".join(cell.replace('"', " ").split()) for cell in cells]


def _split(line: str, separator: str) -> list[str]:
    # The Arduino serial monitor puts an arrow after the time at which a line arrived.
    line = line.replace(" -> ", separator, 1)
    if '"' in line and separator in line and len(line) < csv.field_size_limit():
        line = line.strip() if separator == _SPACES else line
        return next(csv.reader([line], delimiter=separator[0], skipinitialspace=True))
    return line.split(None if separator == _SPACES else separator)


def _separator(sample: list[str]) -> str:
    """The one that leaves the most digits in cells that are numbers."""

    def digits(separator: str) -> int:
        total = 0
        for line in sample:
            numbers = [cell for cell in _split(line[:500], separator) if parse(cell)[1] >= CLOCK]
            if len(numbers) > 1:
                total += sum(map(str.isdigit, "".join(numbers)))
        return total

    scores = {separator: digits(separator) for separator in _SEPARATORS}
    # A margin keeps a stray line from deciding between two that otherwise tie.
    return next(each for each, score in scores.items() if score >= 0.95 * max(scores.values()))


def _columns(lines: list[str], separator: str) -> list[list[str]]:
    text = separator.join(lines)
    counts = {line.count(separator) for line in lines}
    if len(counts) == 1 and separator != _SPACES and '"' not in text and ">" not in text:
        cells, width = text.split(separator), counts.pop() + 1
        return [cells[place::width] for place in range(width)]
    rows = (_split(line, separator) for line in lines)
    return [list(column) for column in zip_longest(*rows, fillvalue="")]


def _with_decimal_points(path: Path, lines: list[str], sample: list[str]) -> list[str] | None:
    """Where commas are both separators and decimal marks, as in 0,05,-1,25."""
    rows = [line for line in sample if _BARE_ROW.fullmatch(line)]
    if 2 * len(rows) <= len(sample):
        return None
    first = next(place for place, line in enumerate(lines) if _BARE_ROW.fullmatch(line))
    above = max((_split(line.strip(","), ",") for line in lines[:first]), key=len, default=[""])
    named, width = len(above), max(len(row.strip(",").split(",")) for row in rows)
    # No whole number is written 05 or -0, and no table has two columns under each heading.
    is_split = re.search(r",0\d|(?<![eE])-0,", "\n".join(rows)) or (
        2 * named == width > 2 and meaning(above[0]).kind == Kind.TIME
    )
    if named >= width or not is_split:
        return None
    if all(re.fullmatch(rf"(?:,*{_PAIR})+,*|-?\d+", row) for row in rows):
        return re.sub(_PAIR, r"\1.\2", "\n".join(lines)).split("\n")
    if named < 2:
        return None
    raise RecordingError(
        f"{path}: commas both separate the columns and mark the decimals (line {first + 1}). "
        "Export it again with tabs or semicolons between the columns."
    )


def grid_of(path: Path, text: str, cells_before: int, go_on: Callable[[], None]) -> Grid:
    text = re.sub("\r+\n?", "\n", text) if "\r\r" in text else text.replace("\r\n", "\n")
    text = text.replace("\r", "\n").replace("\ufeff", "").replace("\0", "")
    files.check_size(path, rows=text.count("\n"))
    text = serial.EMPTY_LINE.sub("", text) if " -> " in text else text
    lines = (_TWO_LINE_CELL.sub(r"\1 \2", text[:5000]) + text[5000:]).split("\n")
    if serial.ends_cut(lines):
        lines[-1] = "cut"
    sample, first_line = serial.sample_of(lines), 1
    if table := serial.without_labels(lines, sample):
        lines, sample, first_line = table, serial.sample_of(table), 0
    separator = _separator(sample)
    if separator == "," and (table := _with_decimal_points(path, lines, sample)):
        lines, sample = table, serial.sample_of(table)
    if separator == _SPACES:
        widths = [len(line.replace(" -> ", " ").split(None, 100_000)) for line in lines]
        width = max(widths)
    else:
        width = max(line.count(separator) for line in lines) + 1 + (" -> " in text)
    files.check_size(path, columns=width, cells=cells_before + width * len(lines))

    values = np.full((len(lines), width), np.nan, order="F")
    forms = np.zeros(values.shape, np.uint8, order="F")
    marks = dict(enumerate(thousands_marks(_columns(sample, separator))))
    for start in range(0, len(lines), _CHUNK):
        go_on()
        rows = slice(start, start + _CHUNK)
        for place, cells in enumerate(_columns(lines[rows], separator)[:width]):
            values[rows, place], forms[rows, place] = parse_all(cells, marks.get(place, ""))
    if separator == _SPACES:
        # Spaces do not show which cell is missing from a short line.
        usual = Counter(count for count in widths if count).most_common(1)[0][0]
        odd = (np.array(widths) < usual) & (forms[:, 0] >= CLOCK)
        values[odd], forms[odd] = np.nan, WORD
    return Grid(lines, first_line, separator, values, forms, marks)
