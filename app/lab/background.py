"""Analyses that take too long for a frame."""

import contextlib
import itertools
import threading
from collections.abc import Callable

import numpy as np

from app.system.threads import between_frames
from scenes.scene import SweepChoice
from sim.analysis.linearised import NoModesError
from sim.analysis.modes import Mode, normal_modes
from sim.analysis.section import fill
from sim.analysis.sweep.run import swept
from sim.arrays import Floats
from sim.core.model import Model
from sim.core.parameter import FaultsError
from sim.integrate.step_control import TooFastError

_MOST_CROSSINGS, _MOST_SLICES = 20_000, 60_000
"""A slice takes about a millisecond."""


class SectionJob:
    def __init__(self, model: Model, state: Floats, last_mass: int | None) -> None:
        self.found: list[tuple[int, Floats]] = []
        """Batches of crossings, each with the number of its orbit."""
        self.progress = 0.0
        self._cancelled = False
        self._columns: list[int] = []
        self._orbits: list[Floats] = []
        self._batches_taken = 0
        threading.Thread(target=self._work, args=(model, state, last_mass), daemon=True).start()

    def cancel(self) -> None:
        self._cancelled = True

    def orbits(self, columns: list[int]) -> list[Floats]:
        """Those columns of each orbit's crossings so far. Only the new batches are gone through."""
        if columns != self._columns:
            self._columns, self._orbits, self._batches_taken = columns, [], 0
        new, orbits = self.found[self._batches_taken :], self._orbits
        self._batches_taken += len(new)
        for number, batches in itertools.groupby(new, lambda batch: batch[0]):
            orbits += [np.zeros((0, len(columns)))] * (number + 1 - len(orbits))
            points = np.concatenate([rows for _, rows in batches])[:, columns]
            orbits[number] = np.concatenate([orbits[number], points])
        return list(orbits)

    def _work(self, model: Model, state: Floats, last_mass: int | None) -> None:
        count, work = 0, between_frames(fill(model, state, last_mass))
        try:
            for slices, (orbit, done, rows) in enumerate(work):
                if self._cancelled or count > _MOST_CROSSINGS or slices > _MOST_SLICES:
                    break
                self.progress = min(max(done, slices / _MOST_SLICES), 0.999)
                if rows is not None:
                    self.found.append((orbit, rows))
                    count += len(rows)
        except TooFastError:
            pass  # what was found so far still stands
        self.progress = 1.0


class SweepJob:
    def __init__(
        self, model_for: Callable[[float], Model], values: Floats, given: SweepChoice
    ) -> None:
        self._values, self._results = values, dict[int, Floats]()
        self.progress = 0.0
        self._cancelled = False
        threading.Thread(target=self._work, args=(model_for, given), daemon=True).start()

    def cancel(self) -> None:
        self._cancelled = True

    def points(self, column: int) -> Floats:
        """Each value that is done, with its result; of a section, one `column` of each point."""
        done = sorted(self._results.copy().items())
        found = [result[:, column] if result.ndim == 2 else result for _, result in done]
        values = self._values[[index for index, _ in done]].repeat([len(each) for each in found])
        return np.stack([values, np.concatenate([np.zeros(0), *found])], axis=1)

    def _work(self, model_for: Callable[[float], Model], given: SweepChoice) -> None:
        """A value that the model refuses is left out."""
        try:
            models = {}
            for value in between_frames(self._values.tolist()):
                with contextlib.suppress(FaultsError):
                    models[value] = model_for(value)
                if self._cancelled:
                    return
            self._values = np.array(list(models))
            work = swept(list(models.values()), given.measure, given.settle, given.seconds)
            for results in between_frames(work):
                if self._cancelled:
                    return
                self._results |= results
                self.progress = min(len(self._results) / len(models), 0.999)
        finally:
            self.progress = 1.0


class ModeFinder:
    """Works on one model at a time, since a large eigenproblem cannot be broken off."""

    def __init__(self) -> None:
        self._found: tuple[Model, list[Mode]] | None = None
        self._thread: threading.Thread | None = None
        self.why_none = "no_modes"
        """The key of the words that explain an empty list."""

    def modes_of(self, model: Model) -> list[Mode] | None:
        """None until they are ready."""
        is_quick = len(model.equations.scales) <= 80 and model.equations.extra_links <= 10
        if is_quick and not self._has(model):
            self._work(model)
        if self._has(model) and self._found:
            return self._found[1]
        if not (self._thread and self._thread.is_alive()):
            self._thread = threading.Thread(target=self._work, args=(model,), daemon=True)
            self._thread.start()
        return None

    def _has(self, model: Model) -> bool:
        return self._found is not None and self._found[0] is model

    def _work(self, model: Model) -> None:
        try:
            self.why_none, self._found = "no_modes", (model, normal_modes(model))
        except NoModesError as error:
            self.why_none, self._found = str(error), (model, [])
