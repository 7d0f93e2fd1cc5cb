"""A page of trials as columns."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from app.lab.notebook.book import Measurement, Trial
from app.lab.settings import label_of
from assets.catalogue import Catalogue
from sim.arrays import Floats

_ABSENT = (math.nan, "")


@dataclass(frozen=True)
class Column:
    key: str
    """Such as "setting.length" or "reading.period"."""
    name: str
    unit: str
    values: list[float | str]
    """NaN for a trial that lacks it."""

    @property
    def heading(self) -> str:
        return f"{self.name} ({self.unit})" if self.unit else self.name

    @property
    def is_setting(self) -> bool:
        return self.key.startswith("setting.")

    @cached_property
    def varies(self) -> bool:
        return len(set(map(str, self.values))) > 1

    @property
    def numbers(self) -> Floats:
        return np.array([math.nan if isinstance(v, str) else v for v in self.values], np.float64)


def columns_of(trials: Sequence[Trial], words: Catalogue) -> dict[str, Column]:
    """The trial's number, the settings, and then the readings."""
    found = [Column("trial", words("trials.trial"), "", [*range(1, len(trials) + 1)])]
    if any(trial.pendulum for trial in trials):
        labels: list[float | str] = [trial.pendulum for trial in trials]
        found.append(Column("setting.pendulum", words("trials.pendulum"), "", labels))
    for kind in ("setting", "reading"):
        tables: list[dict[str, Measurement]] = [getattr(trial, f"{kind}s") for trial in trials]
        for name, unit in {n: cell[1] for table in tables for n, cell in table.items()}.items():
            is_known = kind == "reading" and f"trials.{name}" in words
            label = words(f"trials.{name}") if is_known else label_of(name, words)
            values = [table.get(name, _ABSENT)[0] for table in tables]
            values = [v if isinstance(v, str) else float(v) for v in values]
            found.append(Column(f"{kind}.{name}", label, unit, values))
    return {column.key: column for column in found}
