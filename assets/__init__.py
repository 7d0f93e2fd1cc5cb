"""Themes and translations, as data files."""

import tomllib
from pathlib import Path
from typing import Any

_FOLDER = Path(__file__).parent
EXAMPLE_RECORDING = _FOLDER / "recordings" / "simulated-double-pendulum.csv"


def names(kind: str) -> list[str]:
    """What the subfolder `kind` offers."""
    return sorted(path.stem for path in (_FOLDER / kind).glob("*.toml"))


def read(kind: str, name: str) -> dict[str, Any]:
    return tomllib.loads((_FOLDER / kind / f"{name}.toml").read_text(encoding="utf-8"))
