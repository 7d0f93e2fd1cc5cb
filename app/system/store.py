"""Small JSON files that the program keeps for its user. Each says which version it is in."""

import json
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import platformdirs

from app.system.errors import UserError
from app.system.files import replacing, write_new
from app.system.write_errors import cannot_write

_LARGEST_FILE = 20_000_000
_Kept = TypeVar("_Kept")


def stored_file(name: str) -> Path:
    return platformdirs.user_data_path("pendularium", appauthor=False) / name


def read_stored(path: Path, version: int, parse: Callable[[Any], _Kept]) -> _Kept | None:
    """Raises ValueError if the file is damaged, and UserError if it is from a later version."""
    if not os.path.lexists(path):
        return None
    with path.open("rb") as file:
        data = file.read(_LARGEST_FILE)
    try:
        found = json.loads(data)
        if found["format"] > version:
            raise UserError(f"{path}: a newer Pendularium wrote this; update, or move it")
        return parse(found)
    except (TypeError, KeyError, AttributeError, OverflowError, RecursionError) as error:
        raise ValueError(str(error)) from None


def change_stored(
    path: Path,
    version: int,
    parse: Callable[[Any], _Kept],
    change: Callable[[_Kept | None], dict[str, Any]],
) -> None:
    """The file is read again first, since another window may have added to it. If it is damaged,
    a copy is left beside it. Raises UserError."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            kept = read_stored(path, version, parse)
        except ValueError:
            kept, damaged = None, path.read_bytes()
            write_new(
                path.parent, f"{path.stem} damaged", ".json", lambda to: to.write_bytes(damaged)
            )
    except OSError as error:
        raise cannot_write(path, error) from None
    text = json.dumps({"format": version, **change(kept)})
    if len(text) >= _LARGEST_FILE:
        raise UserError(f"{path}: it is full; move it elsewhere to begin a new one")
    with replacing(path) as draft:
        draft.write_text(text, "utf-8")
