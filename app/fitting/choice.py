"""Choosing the run and the columns that show the motion."""

import math
from collections.abc import Sequence
from pathlib import Path

from app.fitting.candidate import Candidate, candidates_among, label_of
from app.fitting.request import Request
from app.fitting.sensors import from_axes, from_force, with_felt_weight
from app.fitting.source import (
    FEWEST_ROWS,
    Source,
    Span,
    from_column,
    from_path,
    from_two_angles,
    from_two_paths,
)
from app.recordings.headings import find_column
from app.recordings.recording import Column, Kind, MisfitError, Recording, RecordingError, Run
from app.recordings.units import with_unit
from sim.analysis.fit.signal import Signal

_KINDS = (Kind.ANGLE, Kind.POSITION, Kind.RATE, Kind.VELOCITY, Kind.ACCELERATION, Kind.UNKNOWN)
"""The best first."""
_FAINT = 0.05
"""Of the strongest column of its kind."""


def run_and_columns(recording: Recording, request: Request) -> tuple[Run, list[Column]]:
    """The columns are those named, or else all that might show the motion."""
    runs, path = list(recording.runs), recording.path
    if request.run is not None:
        if not 1 <= request.run <= len(runs):
            fix = f"use --run from 1 to {len(runs)}" if runs[1:] else "leave out --run"
            raise RecordingError(f"{path}: there is no run {request.run}; {fix}")
        runs = [runs[request.run - 1]]
    every = [column for run in runs for column in run.columns]
    numbers = [find_column(path, every, name, "--signal").number for name in request.signals]
    span, offers = Span(request.start, request.end), []
    for run in runs:
        own = {column.number: column for column in run.columns}
        if numbers and not own.keys() >= set(numbers):
            continue
        columns = [own[number] for number in dict.fromkeys(numbers)]
        columns = columns or [column for column in run.columns if column.kind in _KINDS]
        if request.unit:
            try:
                columns = [with_unit(column, request.unit) for column in columns]
            except ValueError as error:
                raise RecordingError(f"--unit: {error}") from None
        offers.append((run, columns))
        if any(each.swings for each in candidates_among(run, columns, span)):
            return run, columns
    if not offers:
        raise RecordingError(f"{path}: those columns belong to different runs; name one run's")
    return offers[0]


def source_of(
    recording: Recording, run: Run, columns: Sequence[Column], request: Request
) -> Source:
    span, path = Span(request.start, request.end), recording.path
    candidates = candidates_among(run, columns, span)
    if not candidates:
        raise _nothing_moves(path, run, columns, span)
    lively = [each for each in candidates if request.signals or each.swings]
    lively = lively or [max(candidates, key=lambda each: each.signal.peak.share)]
    kind = min((each.column.kind for each in lively), key=lambda k: (*_KINDS, k).index(k))
    if request.signals and any(each.column.kind is not kind for each in lively):
        raise _no_combination(path, lively)
    moving = {each.column: each for each in lively}
    paths = [each for each in _paths(run, columns, span) if moving.keys() & set(each)]
    same = [each for each in lively if each.column.kind is kind]
    axes = [each for each in candidates if each.column.kind is kind]

    # An arm that spins has no clear swing, so all columns of the kind count if there are two.
    arms = [each.column for each in (axes if len(axes) == 2 else same)]
    if request.model in (None, "double") and (found := _double(run, paths, arms, span)):
        return found
    if request.model == "double":
        cause = f"no double pendulum moves as {_names(lively)} {'do' if lively[1:] else 'does'}"
        fix = "with --signal, name both arms' angles, or x and y of the elbow and of the tip"
        raise MisfitError(path, f"{cause}; {fix}")
    if paths:
        leaders = [
            max((moving[c] for c in p if c in moving), key=lambda e: e.strength) for p in paths
        ]
        return from_path(run, paths[leaders.index(_only(recording, leaders))], span)
    sensor = axes if kind is Kind.ACCELERATION and len(same) == 1 else same
    if len(sensor) > 1 and len({each.column.axis for each in sensor} - {""}) == len(sensor):
        return from_axes(run, same, axes)
    source = from_column(run, _only(recording, same).column)
    if source.columns[0].unit == "N":
        return from_force(path, source, request.model, span)
    if request.model == "simple" and source.is_height:
        cause = f"{label_of(source.columns[0])} is a height, which comes twice in each swing"
        raise RecordingError(f"{path}: {cause}; name both x and y with --signal")
    return with_felt_weight(source, axes)


def _paths(run: Run, columns: Sequence[Column], span: Span) -> list[tuple[Column, ...]]:
    """Pairs of x and y. Columns without headings count only if a pair of them lies on an arc."""
    by_axis = ([c for c in columns if c.kind is Kind.POSITION and c.axis == a] for a in "xy")
    if named := list(zip(*by_axis, strict=False)):
        return [pair for pair in named if _share_rows(run, pair, span)]
    if len(columns) not in (2, 4) or {column.kind for column in columns} != {Kind.UNKNOWN}:
        return []
    pairs = [tuple(columns[first : first + 2]) for first in range(0, len(columns), 2)]
    pairs = [pair for pair in pairs if _share_rows(run, pair, span)]
    return pairs if any(from_path(run, pair, span).kind is Kind.ANGLE for pair in pairs) else []


def _double(
    run: Run, paths: list[tuple[Column, ...]], arms: list[Column], span: Span
) -> Source | None:
    if len(paths) == 2 and (found := from_two_paths(run, [*paths[0], *paths[1]], span)):
        return found
    are_angles = len(arms) == 2 and arms[0].kind in (Kind.ANGLE, Kind.UNKNOWN)
    return from_two_angles(run, arms, span) if are_angles else None


def _no_combination(path: Path, named: list[Candidate]) -> RecordingError:
    fix = "with --signal, name one column, or x and y, or two angles, or one sensor's axes"
    return RecordingError(f"{path}: {_names(named)} cannot be fitted together; {fix}")


def _only(recording: Recording, candidates: list[Candidate]) -> Candidate:
    """Raises RecordingError if they show more than one motion."""
    strongest = max(each.strength for each in candidates)
    if candidates[0].column.kind is not Kind.UNKNOWN:
        candidates = [each for each in candidates if each.strength >= _FAINT * strongest]
    for leader in sorted(candidates, key=lambda e: -round(math.log(e.signal.peak.period), 1)):
        if all(each is leader or each.follows(leader) for each in candidates):
            return leader
    example = candidates[0].column.number
    fix = f"choose one with --signal, such as --signal {example}"
    raise RecordingError(f"{recording.path}: {_names(candidates)} swing differently; {fix}")


def _share_rows(run: Run, columns: Sequence[Column], span: Span) -> bool:
    return len(span.of(Signal.of(run.times, *(each.values for each in columns)))) >= FEWEST_ROWS


def _nothing_moves(path: Path, run: Run, columns: Sequence[Column], span: Span) -> RecordingError:
    if not columns:
        names = ", ".join(f'{each.number} "{each.name}"' for each in run.columns[:12])
        cause = "no column is an angle, a place, a rate or an acceleration"
        return RecordingError(f"{path}: {cause}; name one with --signal: {names}")
    if any(_share_rows(run, [column], span) for column in columns):
        return MisfitError(path, "the values never change; check that the sensor was recording")
    cause = f"{path}: there are fewer than {FEWEST_ROWS} rows"
    if span == Span(None, None):
        return RecordingError(f"{cause} of values; record at least two whole swings")
    times = f"its times run from {run.times[0]:.10g} to {run.times[-1]:.10g} s"
    return RecordingError(f"{cause} between --from and --to; {times}")


def _names(candidates: Sequence[Candidate]) -> str:
    names = [label_of(each.column) for each in candidates[:8]] + ["others"] * (len(candidates) > 8)
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))
