"""Fitting a recording, as the API's users see it."""

import os
import tomllib
from collections.abc import Iterable
from pathlib import Path
from typing import Any, SupportsFloat

from app.fitting import report
from app.fitting.request import Request
from app.fitting.twin import Twin, save, twin_of
from app.recordings.reading import read
from app.system.errors import UserError
from pendularium._scene import Scene, Source, load
from pendularium._values import shown
from scenes import library
from scenes.format.document import SceneError
from scenes.saving import file_of
from scenes.scene import Scene as LoadedScene


class Fit:
    """What `fit` found. Print it for the report."""

    def __init__(self, twin: Twin) -> None:
        self._twin = twin

    @property
    def fits(self) -> bool:
        """If not, there are no periods and no scene, and the report says why."""
        return not self._twin.fit.failure

    @property
    def model(self) -> str:
        """ "simple", "double", "spring" or "custom"."""
        return self._twin.fit.hypothesis.name

    @property
    def periods(self) -> list[float]:
        """Of small swings in s, longest first."""
        return [each.value for each in self._twin.fit.periods]

    def to_dict(self) -> dict[str, Any]:
        """All of the result, as `pendularium fit --json` gives it."""
        return report.data_of(self._twin)

    def scene(self, at: SupportsFloat | None = None) -> Scene:
        """The twin. It starts where the fit does, or as the recording is `at` that time."""
        return load(tomllib.loads(file_of(self._scene(at)).decode()))

    def save(self, path: str | os.PathLike[str], at: SupportsFloat | None = None) -> None:
        """Write that scene to a file."""
        scene = self._scene(at)
        try:
            save(scene, _path("path", path))
        except UserError as error:
            raise SceneError(str(error)) from None

    def _scene(self, at: SupportsFloat | None) -> LoadedScene:
        twin, time = self._twin, _number("at", at)
        if not self.fits:
            raise SceneError(f"{twin.recording.path}: {report.failure_of(twin)}")
        first, last = twin.fit.recorded.times[[0, -1]] if time is not None else (0, 0)
        if time is not None and not min(first, twin.fit.start) <= time <= max(last, twin.fit.end):
            raise SceneError(f"at: found {time:g}; use a time from {first:.10g} to {last:.10g} s")
        return twin.scene(time)

    def __str__(self) -> str:
        return report.text_of(self._twin)

    def __repr__(self) -> str:
        periods = " and ".join(map(report.plus_minus, self._twin.fit.periods))
        found = f"{self.model}, {periods}".strip(", ") if self.fits else "does not fit"
        return f"<Fit of {self._twin.recording.path.name!r}: {found}>"


def fit(
    file: str | os.PathLike[str],
    model: str | None = None,
    *,
    time: str | int | None = None,
    signal: str | int | Iterable[str | int] = (),
    start: SupportsFloat | None = None,
    end: SupportsFloat | None = None,
    run: int | None = None,
    unit: str | None = None,
    rate: SupportsFloat | None = None,
    length: SupportsFloat | None = None,
    scene: Source | None = None,
    constants: str | Iterable[str] = (),
) -> Fit:
    """Fit a model to a file of measurements. Raises SceneError for bad input.

    The arguments are the options of `pendularium fit`, with `start` and `end` for --from and --to.
    """
    loaded = None if scene is None else load(scene)
    try:
        request = Request(
            model,
            _names(signal),
            _number("start", start),
            _number("end", end),
            run,
            None if unit is None else str(unit),
            _number("length", length),
            library.scene_of(loaded._document, loaded._overrides) if loaded else None,
            _names(constants),
        )
        column = None if time is None else str(time)
        return Fit(twin_of(read(_path("file", file), column, _number("rate", rate)), request))
    except UserError as error:
        raise SceneError(str(error)) from None


def _names(given: object) -> tuple[str, ...]:
    if isinstance(given, Iterable) and not isinstance(given, str):
        return tuple(map(str, given))
    return () if given is None else (str(given),)


def _number(name: str, given: SupportsFloat | None) -> float | None:
    try:
        return None if given is None else float(given)
    except (TypeError, ValueError, OverflowError):
        raise SceneError(f"{name}: found {shown(given)}; use a number") from None


def _path(name: str, given: object) -> Path:
    if not isinstance(given, str | os.PathLike):
        raise SceneError(f"{name}: found {shown(given)}; use the path of a file")
    return Path(os.path.expanduser(given))  # noqa: PTH111 (it never raises)


Fit.__module__ = fit.__module__ = "pendularium"
