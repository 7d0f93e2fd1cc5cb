"""`--trace`: the table of motion, a row per frame."""

import contextlib
from pathlib import Path

import numpy as np

from app.system.write_errors import cannot_write, unknown_kind
from sim.runtime import table
from sim.runtime.simulation import Simulation


class Trace:
    """A log that can be read while it grows. A scene with other columns starts a new header."""

    def __init__(self, path: Path) -> None:
        self._path = path
        if path.suffix.lower() != ".csv":
            raise unknown_kind(path, ".csv")
        try:
            self._file = path.open("w", encoding="utf-8", newline="")
        except OSError as error:
            raise cannot_write(path, error) from None
        self._shape: list[object] = []

    def add(self, simulation: Simulation) -> None:
        """Raises UserError if the row cannot be written."""
        models = [pendulum.model for pendulum in simulation.pendulums]
        states = [pendulum.states[:1] for pendulum in simulation.pendulums]
        shifts = [pendulum.shift()[None] for pendulum in simulation.pendulums]
        text = table.lines(table.rows(models, np.array([simulation.time]), states, shifts))
        shape: list[object] = [
            (each.equations.count, each.equations.dimensions, each.coordinates) for each in models
        ]
        if shape != self._shape:
            self._shape, text = shape, table.header(models) + text
        try:
            self._file.write(text)
            self._file.flush()
        except OSError as error:
            raise cannot_write(self._path, error) from None

    def close(self) -> None:
        with contextlib.suppress(OSError):  # a failed write has been reported already
            self._file.close()
