"""A recording together with the simulation that was fitted to it."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from app.fitting.candidate import label_of
from app.fitting.choice import run_and_columns, source_of
from app.fitting.request import Request
from app.fitting.sensors import ambiguous
from app.fitting.source import FEWEST_ROWS, Source, Span, hypotheses_for
from app.recordings.recording import Column, Kind, MisfitError, Recording, RecordingError, Run
from app.system.files import replacing
from app.system.write_errors import unknown_kind
from scenes import library
from scenes.format.document import document_from
from scenes.format.vocabulary import LONGEST_TEXT
from scenes.saving import file_of, starting_at
from scenes.scene import Scene, name_of
from sim.analysis.fit.fitting import AmbiguousError, fitted
from sim.analysis.fit.hypothesis import Hypothesis
from sim.analysis.fit.mechanisms import GRAVITY
from sim.analysis.fit.own import own
from sim.analysis.fit.result import Fit
from sim.analysis.fit.signal import Signal
from sim.analysis.fit.uncertainty import Estimate
from sim.core.model import Model
from sim.core.parameter import FaultsError, suggestion
from sim.models.custom.model import Custom

_ROUGH = 0.1
"""Of the motion, that the model misses."""
_ODD_GRAVITY = 0.05
"""Of the Earth's g, which itself varies by 0.5%."""


@dataclass(frozen=True, eq=False)
class Twin:
    recording: Recording
    request: Request
    run: Run
    source: Source
    fit: Fit

    @property
    def run_number(self) -> int:
        return self.recording.runs.index(self.run) + 1

    @property
    def unit(self) -> str:
        """In which the signal and its errors are shown."""
        return "°" if self.source.unit == "rad" else self.source.unit

    @property
    def to_unit(self) -> float:
        """What to multiply the fit's signal and errors by, to have them in `unit`."""
        return math.degrees(1) if self.source.unit == "rad" else 1.0

    @property
    def gravity(self) -> Estimate | None:
        """If the length of a simple pendulum was given."""
        length, effective = self.request.length, self.fit.constants.get("L")
        if not (length and effective and self.fit.hypothesis.name == "simple"):
            return None
        value = GRAVITY * length / effective.value
        return Estimate(value, value * effective.uncertainty / effective.value, "m/s²")

    @property
    def has_odd_gravity(self) -> bool:
        return bool(self.gravity and abs(self.gravity.value / GRAVITY - 1) > _ODD_GRAVITY)

    @property
    def is_rough(self) -> bool:
        return not self.fit.failure and self.fit.trial.misfit > _ROUGH

    def scene(self, time: float | None = None) -> Scene:
        """It starts as the recording is at `time`, or else where the fit begins."""
        model: Model = self.fit.model
        if self.gravity:
            model = model.changed(
                gravity=self.gravity.value, **{"constants.L": self.request.length}
            )
        model = starting_at(model, self.fit.state_at(self.fit.start if time is None else time))
        if scene := self.request.scene:
            return replace(scene, entries=(replace(scene.entries[0], model=model),), challenges=())
        name = name_of(self.recording.path)
        values = {"title": name[:LONGEST_TEXT], "pendulum": [{"model": "custom", "trail": 2}]}
        return library.scene_of(document_from(Path(f"{name}.toml"), values)).with_models([model])


def save(scene: Scene, path: Path) -> None:
    """The ending is checked so that a slip cannot replace the recording."""
    if path.suffix.lower() != ".toml":
        raise unknown_kind(path, ".toml")
    with replacing(path) as draft:
        draft.write_bytes(file_of(scene))


def twin_of(
    recording: Recording, request: Request, report: Callable[[float], None] = lambda share: None
) -> Twin:
    """Raises RecordingError. `report` is given the share that is done, and may raise to stop it."""
    request = _completed(request, recording)
    span, path = Span(request.start, request.end), recording.path
    with np.errstate(all="ignore"):
        run, columns = run_and_columns(recording, request)
        if request.scene:
            source, hypotheses = _for_scene(recording, run, columns, request, request.scene)
        else:
            source = source_of(recording, run, columns, request)
            try:
                hypotheses = hypotheses_for(source, request.model, span)
            except FaultsError:
                cause = "its size or speed is beyond any model's; check --unit and --rate"
                raise MisfitError(path, cause) from None
        try:
            fit = fitted(source.signal, hypotheses, request.start, request.end, report)
        except AmbiguousError:
            raise ambiguous(path, source) from None
    return Twin(recording, request, run, source, fit)


def _completed(request: Request, recording: Recording) -> Request:
    """Times that count from 1970 may be given as the file has them."""
    epoch = recording.nearest_run(request.run).epoch
    start, end = (t - epoch if t and t > epoch / 2 else t for t in (request.start, request.end))
    return replace(
        request, start=start, end=end, model="simple" if request.length else request.model
    )


def _for_scene(
    recording: Recording, run: Run, columns: Sequence[Column], request: Request, scene: Scene
) -> tuple[Source, list[Hypothesis]]:
    """A column belongs to the coordinate that it is named after, or else to the next one."""
    model, span = _checked(scene, request.constants), Span(request.start, request.end)
    names = model.coordinates
    if not request.signals:
        named = [c for c in columns if _coordinate_of(c, names) is not None]
        places = [c for c in columns if c.kind in (Kind.ANGLE, Kind.POSITION, Kind.UNKNOWN)]
        columns = named or places
    found = [_coordinate_of(column, names) for column in columns]
    coordinates = [i for i in found if i is not None]
    coordinates = (
        coordinates if len(set(coordinates)) == len(columns) else list(range(len(columns)))
    )
    if not 0 < len(columns) <= len(names):
        offered = ", ".join(label_of(each) for each in run.columns[:12])
        fix = f"with --signal, name the columns of {', '.join(names)} in that order"
        raise RecordingError(f"{recording.path}: {fix}; it has {offered}")
    for column in columns:
        if column.kind in (Kind.RATE, Kind.VELOCITY, Kind.ACCELERATION):
            cause = f"{label_of(column)} is no angle or position, which a scene's coordinates need"
            raise RecordingError(f"{recording.path}: {cause}; name another with --signal")
    values = [column.values * (column.to_si or 1) for column in columns]
    signal = Signal.of(run.times, *values)
    if len(span.of(signal)) < FEWEST_ROWS or not np.ptp(span.of(signal).values, axis=0).all():
        fix = f"each needs at least {FEWEST_ROWS} values that change; choose others with --signal"
        raise RecordingError(f"{recording.path}: of {', '.join(map(label_of, columns))}, {fix}")
    units = {model.named_coordinates[i].unit.replace("°", "rad") for i in coordinates}
    is_angle = model.is_angle[coordinates] > 0
    signal.values[:, is_angle] = np.unwrap(signal.values[:, is_angle], axis=0)
    pairs = zip(columns, coordinates, strict=True)
    notes = tuple(f"The coordinate {names[i]} is {label_of(column)}." for column, i in pairs)
    unit = units.pop() if len(units) == 1 else ""
    source = Source(tuple(columns), signal, Kind.UNKNOWN, unit, 1.0, notes=notes)
    return source, [own(span.sample_of(signal), model, request.constants, coordinates)]


def _coordinate_of(column: Column, names: Sequence[str]) -> int | None:
    word = column.heading.partition("(")[0].partition("/")[0].strip().removeprefix("p1_q_")
    return names.index(word) if word in names else None


def _checked(scene: Scene, constants: Sequence[str]) -> Custom:
    model = scene.models[0]
    if not isinstance(model, Custom):
        fix = 'use a scene with model = "custom", or --model in place of --scene'
        raise RecordingError(f'{scene.path}: its first pendulum is "{model.name}"; {fix}')
    if model.shake:
        raise RecordingError(f"{scene.path}: drive: cannot be fitted; write it into the formulas")
    prefix = "constants."
    known = [key.removeprefix(prefix) for key in model.mechanism.numbers if key.startswith(prefix)]
    for name in constants or [""]:
        if name not in known:
            cause = name and f'no constant "{name}" is a plain number; {suggestion(name, known)}'
            fix = (
                f"with --constant, name any of {', '.join(known)}" if known else "give it constants"
            )
            raise RecordingError(f"{scene.path}: {cause}{fix}")
    return model
