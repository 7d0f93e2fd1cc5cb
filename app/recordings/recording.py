"""A file of measurements, as runs of numbered columns."""

import enum
from dataclasses import dataclass
from pathlib import Path

from app.system.errors import UserError
from sim.arrays import Floats


class RecordingError(UserError):
    """Its message names the file, the cause and the fix."""


class MisfitError(RecordingError):
    """No model could even be started on it."""

    def __init__(self, path: Path, cause: str) -> None:
        super().__init__(f"{path}: this does not fit: {cause}")
        self.cause = cause


class Kind(enum.StrEnum):
    """What a column measures, as far as its heading tells."""

    TIME = enum.auto()
    ANGLE = enum.auto()
    POSITION = enum.auto()
    RATE = enum.auto()
    """Of turn."""
    VELOCITY = enum.auto()
    ACCELERATION = enum.auto()
    """Along a line, as an accelerometer feels it."""
    OTHER = enum.auto()
    """Known to be none of those, such as a frequency, a count of frames, or a magnitude."""
    UNKNOWN = enum.auto()
    """It may still follow the motion, as a voltage or a force does."""


@dataclass(frozen=True, eq=False)
class Column:
    number: int
    """Its place in the file, from 1."""
    heading: str
    """As the file has it, or "" if there is none."""
    values: Floats
    """In the file's own unit, with NaN for an empty cell."""
    kind: Kind = Kind.UNKNOWN
    unit: str = ""
    """For showing, such as "°", "cm" or "px"."""
    to_si: float | None = None
    """What to multiply by for seconds, radians and metres, if the unit is known."""
    axis: str = ""
    """"x", "y" or "z", if the heading names one."""

    @property
    def name(self) -> str:
        return self.heading or f"column {self.number}"


@dataclass(frozen=True, eq=False)
class Run:
    """One measurement. Every column has a value, or NaN, for each time."""

    time: Column | None
    """None if the times come from counting rows."""
    times: Floats
    """In seconds, finite and strictly increasing. Clock times count from the first row."""
    columns: tuple[Column, ...]
    """All the others that hold numbers."""
    notes: tuple[str, ...] = ()
    """What was assumed or left out, each a short sentence."""
    name: str = ""
    """Its sheet, or its file inside a zip, if there are several."""
    epoch: float = 0.0
    """What was taken off times that counted from 1970."""


@dataclass(frozen=True, eq=False)
class Recording:
    path: Path
    runs: tuple[Run, ...]

    def nearest_run(self, number: int | None) -> Run:
        """Counted from 1. None means the first."""
        return self.runs[min(max(number or 1, 1), len(self.runs)) - 1]
