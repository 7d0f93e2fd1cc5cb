"""Measurements as CSV files that a spreadsheet opens as they were meant."""

import csv
import io
import itertools
import math
import re
from collections.abc import Iterable, Sequence
from typing import TypeAlias

from sim.arrays import Floats

Cell: TypeAlias = float | str
Rows: TypeAlias = Sequence[Sequence[Cell]] | Floats
Table: TypeAlias = tuple[str, Sequence[str], Rows]
"""A name, headings and rows."""

_FORMULA = re.compile(r"[\t\r\n]|\s*[-=+@－＝＋＠]")
_NUMBER = re.compile(r"[-+]?\d+(\.\d*)?([eE][-+]?\d+)?")


def csv_of(headings: Sequence[str], rows: Rows) -> bytes:
    """Empty columns are left out, unless all are. A byte-order mark tells Excel it is UTF-8."""
    cells = [[*map(_written, row), *[""] * (len(headings) - len(row))] for row in rows]
    is_kept = [any(row[column] for row in cells) for column in range(len(headings))]
    if not any(is_kept):
        is_kept, cells = [True] * len(headings), []
    text = io.StringIO()
    lines = [[_written(heading.strip()) for heading in headings], *cells]
    csv.writer(text).writerows(itertools.compress(line, is_kept) for line in lines)
    return text.getvalue().encode("utf-8-sig", errors="replace")


def side_by_side(tables: Iterable[Table]) -> tuple[list[str], Rows]:
    """The headings and rows of one wide table."""
    headings: list[str] = []
    columns: list[Sequence[Cell]] = []
    for _, own, rows in tables:
        headings += own
        columns += ([row[column] for row in rows] for column in range(len(own)))
    return headings, list(itertools.zip_longest(*columns, fillvalue=""))


def _written(cell: Cell) -> str:
    """An apostrophe keeps a spreadsheet from running text as a formula."""
    if not isinstance(cell, str) and not math.isinf(cell):
        return "" if math.isnan(cell) else str(cell)
    text = str(cell)
    return f"'{text}" if _FORMULA.match(text) and not _NUMBER.fullmatch(text) else text
