"""Reading a file of measurements into runs."""

import dataclasses
from collections.abc import Callable, Iterator
from pathlib import Path

from app.recordings import files
from app.recordings.grid import grid_of
from app.recordings.headings import meaning
from app.recordings.recording import Kind, Recording, RecordingError, Run
from app.recordings.runs import names_its_time, runs_in
from app.recordings.tables import FEWEST_ROWS, Table, tables_in
from app.recordings.units import with_unit


def read(
    path: Path,
    time: str | None = None,
    rate: float | None = None,
    go_on: Callable[[], None] = lambda: None,
) -> Recording:
    """`time` is a heading or a column number. `rate` is the counts, or rows, in a second.

    `go_on` is called often, and may raise to stop the work.
    """
    if rate is not None and not 1e-9 < rate < 1e15:
        raise RecordingError(f"{path}: --rate must be a positive number, such as 30, not {rate:g}.")
    tables = list(_tables(path, go_on))
    longest = max((len(table.lines) for _, table in tables), default=0)
    # Beside a table that names its time, the others hold results or settings.
    any_named = time is None and any(
        names_its_time(table) and _is_enough(len(table.lines), longest) for _, table in tables
    )
    runs: list[Run] = []
    errors: list[RecordingError] = []
    unused: list[tuple[int, str]] = []
    for name, table in sorted(tables, key=lambda each: not names_its_time(each[1])):
        where = f'"{name}"' if name else f"the table at line {table.lines[0]}"
        if not _is_enough(len(table.lines), longest):
            continue
        if any_named and not names_its_time(table):
            if _may_be_motion(table):
                unused.append((len(table.lines), f"Left out {where}, which names no time column."))
            continue
        try:
            runs += [dataclasses.replace(r, name=name) for r in runs_in(path, table, time, rate)]
        except RecordingError as error:
            errors.append(error)
            if time is None:
                cause = str(error).removeprefix(f"{path}: ").split(". ")[0]
                unused.append((len(table.lines), f"Left out {where}: {cause}."))

    longest = max((len(run.times) for run in runs), default=0)
    kept = [run for run in runs if _is_enough(len(run.times), longest)]
    if not kept:
        raise (errors or [_no_table(path)])[0]
    notes = list(dict.fromkeys(note for rows, note in unused if 4 * rows >= longest))
    if short := sum(len(run.times) for run in runs if run not in kept):
        notes.append(f"Left out {_rows(short)} in pieces too short to be a run.")
    return Recording(path, tuple(dataclasses.replace(r, notes=(*r.notes, *notes)) for r in kept))


def _tables(path: Path, go_on: Callable[[], None]) -> Iterator[tuple[str, Table]]:
    """Each with the name of its sheet, if there are several."""
    sheets, cells = files.sheets_of(path), 0
    files.check_size(path, rows=sum(sheet.text.count("\n") for sheet in sheets))
    for name, text in sheets:
        grid = grid_of(path, text, cells, go_on)
        cells += grid.values.size
        for table in tables_in(path, grid):
            if table.columns:
                yield name if len(sheets) > 1 else "", _named_by_sensor(table, name or path.name)


def _may_be_motion(table: Table) -> bool:
    """A spectrum or a table of periods is not worth a note."""
    kinds = {column.kind for column in table.columns} - {Kind.UNKNOWN}
    return kinds != {Kind.OTHER}


def _rows(count: int) -> str:
    return "1 row" if count == 1 else f"{count} rows"


def _is_enough(rows: int, longest: int) -> bool:
    return rows >= max(FEWEST_ROWS, min(10, longest // 4))


def _no_table(path: Path) -> RecordingError:
    return RecordingError(
        f"{path}: found no table of measurements. It needs a column of times beside a column of "
        f"values such as angles, and at least {FEWEST_ROWS} rows. Export them as CSV."
    )


def _named_by_sensor(table: Table, name: str) -> Table:
    """Sensor Logger heads every sensor's columns x, y and z. Only the file's name tells which."""
    if all(column.heading != "seconds_elapsed" for column in table.columns):
        return table
    unit = {Kind.RATE: "rad/s", Kind.ACCELERATION: "m/s²"}.get(
        meaning(Path(name).stem.removeprefix("Total")).kind
    )
    columns = list(table.columns)
    for place, column in enumerate(columns):
        if column.heading in ("x", "y", "z"):
            unknown = dataclasses.replace(column, kind=Kind.UNKNOWN)
            columns[place] = with_unit(column, unit) if unit else unknown
    return dataclasses.replace(table, columns=columns)
