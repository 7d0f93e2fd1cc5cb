"""Opening a text file, workbook or zip as sheets of text, within the size limits."""

import contextlib
import datetime
import io
import os
import re
import zipfile
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from app.recordings.recording import RecordingError

MAX_BYTES = 200_000_000
MAX_ROWS = 2_000_000
MAX_COLUMNS = 2_000
MAX_CELLS = 20_000_000
MAX_SHEETS = 200

_TEXTS = (".csv", ".tsv", ".txt", ".dat", ".log", ".tab")
_WORKBOOKS = (".xls", ".xlsx", ".xlsm", ".xlsb", ".ods")
_ENCODINGS = ["utf_8", "utf_16", "cp1252", "latin_1"]
_SCENE_LINE = re.compile(rb"\[\[ *pendulum *\]\]|\bpendulum *= *\[|\bscenes *= *\[")
_ZIP = b"PK\x03\x04"
_EXPORT = "Export the measurements as CSV, and give that file."
_TRACK = "Track the bob in a program such as Tracker, export the table, and give that file."
_NOT_TABLES = {
    ".trk .trz": "a Tracker project. In Tracker, choose File > Export > Data, and give that file.",
    ".cmbl .gmbl .ambl .qmbl": f"a Vernier project. {_EXPORT}",
    ".cap .spklab": f"a PASCO project. {_EXPORT}",
    ".lab .labx .labs": f"a CASSY project. {_EXPORT}",
    ".phyphox": f"a phyphox experiment. {_EXPORT}",
    ".mp4 .mov .avi .mkv .webm .m4v .wmv .gif": f"a video. {_TRACK}",
    ".png .jpg .jpeg .heic .bmp .webp .svg .tif .tiff": f"a picture. {_EXPORT}",
    ".pdf .doc .docx .odt .rtf .numbers .html": f"a document. {_EXPORT}",
    ".json .xml .mat .npy .npz .h5 .gz .7z .rar": f"a format that cannot be read. {_EXPORT}",
}


class Sheet(NamedTuple):
    name: str
    text: str


def is_recording(path: Path) -> bool:
    """A scene file may have any ending, and Notepad gives it .txt."""
    name = path.name.lower()
    if name.endswith(_TEXTS) and os.path.isfile(path):  # noqa: PTH113 (it never raises)
        with contextlib.suppress(OSError), path.open("rb") as file:
            return not _SCENE_LINE.search(file.read(2**16).replace(b"\0", b""))
    return name.endswith((*_TEXTS, *_WORKBOOKS, ".zip")) and not name.endswith(".toml.txt")


def check_size(path: Path, **counts: int) -> None:
    limits = {
        "bytes": MAX_BYTES,
        "rows": MAX_ROWS,
        "columns": MAX_COLUMNS,
        "cells": MAX_CELLS,
        "sheets": MAX_SHEETS,
    }
    for what, count in counts.items():
        if count > limits[what]:
            raise RecordingError(
                f"{path}: it holds {count:,} {what}, and the limit is {limits[what]:,}. "
                "Export only the run and the columns that you need, as CSV."
            )


def sheets_of(path: Path) -> list[Sheet]:
    data = _bytes_of(path)
    # The contents decide, since some programs save plain text under the ending .xls.
    if not data.startswith((_ZIP, b"\xd0\xcf\x11\xe0")):
        return [Sheet("", _text(data))]
    try:
        return _unzipped(path, data) if data.startswith(_ZIP) else _workbook(path, data)
    except RecordingError:
        raise
    except Exception as error:  # each damaged part fails in a way of its own
        raise RecordingError(
            f"{path}: it is damaged, is too large or needs a password ({error}). {_EXPORT}"
        ) from error


def _bytes_of(path: Path) -> bytes:
    try:
        if path.is_dir():
            raise RecordingError(f"{path} is a folder. Give one of the files in it.")
        size = path.stat().st_size
        if not path.is_file():
            raise RecordingError(f"{path} is a pipe or a device. Save the data to a file first.")
        for endings, what in _NOT_TABLES.items():
            if path.suffix.lower() in endings.split():
                raise RecordingError(f"{path} is {what}")
        if not size:
            raise RecordingError(f"{path} is empty. Export the measurements again.")
        check_size(path, bytes=size)
        return path.read_bytes()
    except (OSError, ValueError) as error:
        reason = getattr(error, "strerror", error)
        raise RecordingError(
            f"{path} cannot be opened: {reason}. Check its name, and that you may read it."
        ) from error


def _text(data: bytes) -> str:
    from charset_normalizer import from_bytes

    # The first encoding that fits is wanted: a table has too few words to be judged as prose.
    return str(
        from_bytes(data, steps=1, chunk_size=1, threshold=10, cp_isolation=_ENCODINGS).best()
    )


def _unzipped(path: Path, data: bytes) -> list[Sheet]:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        check_size(path, bytes=sum(member.file_size for member in archive.infolist()))
        names = archive.namelist()
        if "[Content_Types].xml" in names or "content.xml" in names or "xl/workbook.xml" in names:
            return _workbook(path, data)
        tables = [
            name
            for name in names
            if name.lower().endswith(_TEXTS) and not PurePosixPath(name).name.startswith(".")
        ]
        if not tables:
            raise RecordingError(f"{path} holds no CSV file. Unpack it, and give the table in it.")
        check_size(path, sheets=len(tables))
        return [Sheet(name, _text(archive.read(name))) for name in tables]


def _workbook(path: Path, data: bytes) -> list[Sheet]:
    from python_calamine import CalamineWorkbook

    book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    check_size(path, sheets=len(book.sheet_names))
    sheets, cells = [], 0
    for name in book.sheet_names:
        sheet = book.get_sheet_by_name(name)
        rows, columns = (last + 1 for last in sheet.end or (0, 0))
        cells += rows * columns
        check_size(path, rows=rows, columns=columns, cells=cells)
        lines = ("\t".join(map(_cell_text, row)) for row in sheet.to_python(skip_empty_area=False))
        sheets.append(Sheet(name, "\n".join(lines) + "\n"))
    return sheets


def _cell_text(cell: object) -> str:
    if isinstance(cell, datetime.timedelta):
        return f"0:{cell.total_seconds():.6f}"
    # A whole number must not suggest that points are decimal marks in the cells typed as text.
    return " ".join(cell.split()) if isinstance(cell, str) else str(cell).removesuffix(".0")
