"""The number in a cell, however it is written."""

import math
import re
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from app.recordings.units import UNITS, unit_named
from sim.arrays import Floats

Forms = NDArray[np.uint8]

# The forms of a cell. A number with a unit after it has the form NUMBER + its place in CELL_UNITS.
EMPTY, WORD, CLOCK, NUMBER = range(4)
CELL_UNITS = (None, *dict.fromkeys(UNITS.values()))

_SIGNS = str.maketrans("−–－＋．，：", "---+.,:")
_NEGATIVE = re.compile(r"\((\d[\d.,]*)\)|(\d[\d.,]*)-")
"""As a spreadsheet's formats for money write it."""
_MISSING = re.compile(r"|[-–—?.]+|n/?a|null|none|ovf|#[A-Z/0¡]+[!?]?", re.IGNORECASE)
# The date is passed over: day and month cannot be told apart, and no run lasts a day.
_CLOCK = re.compile(
    r"(?:\d{1,4}[-/.]\w{1,3}[-/.]\d{1,4}[T ,_]+)?(?:(\d{1,4}):)?(\d{1,4}):(\d+)"
    r"(?:[.,](\d+)|:(\d+))?\s*(?:[AaPp]\.? ?[Mm]\.?)? ?(?:Z|UTC|GMT)?(?:[-+]\d\d:?(?:\d\d)?)?"
)
_NUMBER = re.compile(
    r"([-+]?(?:\d{1,3}(?:[\s'’]\d{3})+(?:[.,]\d+)?|[.,]?\d[\d.,]*)(?:[eE][-+]?\d+)?)\s*(\D.*)?"
)
_GROUPED = {
    ",": re.compile(r"[-+−]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?"),
    ".": re.compile(r"[-+−]?[1-9]\d{0,2}(\.\d{3})+(,\d*)?"),
}


def parse(cell: str) -> tuple[float, int]:
    """Its value and its form. A comma is a decimal mark."""
    try:
        value = float(cell.replace(",", ".").replace("_", "?"))
        return (value, NUMBER) if abs(value) < 1e100 else (math.nan, EMPTY)
    except ValueError:
        cell = cell.strip().strip("'\"").translate(_SIGNS)
    if len(cell) > 60:
        return math.nan, WORD
    if negative := _NEGATIVE.fullmatch(cell):
        cell = f"-{negative[1] or negative[2]}"
    if clock := _CLOCK.fullmatch(cell):
        hours, minutes, seconds, fraction, thousandths = clock.groups("0")
        fraction = thousandths.zfill(3) if clock[5] else fraction
        return int(hours) * 3600 + int(minutes) * 60 + float(f"{seconds}.{fraction}"), CLOCK
    if number := _NUMBER.fullmatch(cell):
        digits, unit = re.sub(r"[\s'’]", "", number[1]), number[2] and unit_named(number[2])
        for mark, grouped in _GROUPED.items():
            if digits.count(",") + digits.count(".") > 1 and grouped.fullmatch(digits):
                digits = digits.replace(mark, "")
        digits = digits.replace(",", ".")
        if digits.count(".") < 2 and (unit or not number[2]) and abs(float(digits)) < 1e100:
            return float(digits), NUMBER + CELL_UNITS.index(unit or None)
    return math.nan, EMPTY if _MISSING.fullmatch(cell) else WORD


def parse_all(cells: Sequence[str], thousands: str) -> tuple[Floats, Forms]:
    """As `parse`, and far quicker where all the cells are plain numbers or empty."""
    text = "\n".join(cells)
    text = (text.replace(thousands, "") if thousands else text).replace("−", "-")
    try:
        plain = text.replace(",", ".").replace("_", "?").split("\n")
        values = np.array([cell or "nan" for cell in plain], dtype=float)
    except ValueError:
        numbers, forms = zip(*map(parse, text.split("\n")), strict=True)
        return np.array(numbers), np.array(forms, np.uint8)
    filled = np.abs(values) < 1e100
    return np.where(filled, values, np.nan), np.where(filled, NUMBER, EMPTY).astype(np.uint8)


def thousands_marks(columns: Sequence[Sequence[str]]) -> list[str]:
    """For each column, the mark that makes 1,250 or 1.250 a whole number, or "".

    It has to fit every cell, and something has to show that it is no decimal mark: the file uses
    the other mark for that, or the column also has plain hundreds.
    """
    numbers = [[cell.strip() for cell in cells if parse(cell)[1] == NUMBER] for cells in columns]

    def is_decimal(mark: str, cells: list[str]) -> bool:
        return any(mark in cell and not _GROUPED[mark].fullmatch(cell) for cell in cells)

    decimal = {mark for mark in ",." for cells in numbers if is_decimal(mark, cells)}

    def groups(mark: str, cells: list[str]) -> bool:
        if is_decimal(mark, cells) or not any(mark in cell for cell in cells):
            return False
        hundreds = any(re.fullmatch(r"-?\d{3}", cell) for cell in cells)
        return mark not in decimal and bool(decimal or hundreds)

    return [next((mark for mark in ",." if groups(mark, cells)), "") for cells in numbers]
