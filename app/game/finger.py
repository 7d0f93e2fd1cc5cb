"""A round's only input is one finger, read once a beat. Its path is all that a replay needs."""

import itertools
from collections.abc import Callable, Iterator, Sequence
from typing import TypeAlias

import numpy as np

from sim.arrays import Floats, Point, as_point
from sim.tick import TICKS_PER_SECOND

BEAT_TICKS = 5
BEATS_PER_SECOND = TICKS_PER_SECOND // BEAT_TICKS
BEAT = 1 / BEATS_PER_SECOND

Finger: TypeAlias = Point | None
"""Where it presses, in metres; None while it is lifted."""
Driver: TypeAlias = Callable[[], Finger]
"""It is asked for the finger once in each beat."""
Rows: TypeAlias = Sequence[Sequence[float]]
"""As the `hand` of a scene file: [seconds, x, y], or [seconds] for a lift."""


def rounded(finger: Finger) -> Finger:
    """To what a file holds, so that a path that was written down plays back bit for bit."""
    return finger and (round(float(finger[0]), 5) + 0.0, round(float(finger[1]), 5) + 0.0)


def path_of(rows: Rows) -> Iterator[Finger]:
    """The finger at each beat from its first press. It moves evenly from row to row."""
    rows = list(itertools.dropwhile(lambda row: len(row) == 1, rows))
    for row, later in itertools.zip_longest(rows, rows[1:]):
        beats = round(later[0] / BEAT) - round(row[0] / BEAT) if later else 1
        if len(row) == 1:
            yield from itertools.repeat(None, beats)
            continue
        start, end = np.array(row[1:]), np.array((later if later and len(later) == 3 else row)[1:])
        yield from (rounded(as_point(start + n / beats * (end - start))) for n in range(beats))


def rows_of(path: Sequence[Finger]) -> list[list[float]]:
    """The inverse of `path_of`. A finger that keeps still needs only two rows."""
    rows, beat = [], 0
    for finger, run in itertools.groupby(path):
        count = len(list(run))
        for at in sorted({beat, beat + count - 1}) if finger else [beat]:
            rows.append([round(at * BEAT, 3), *(finger or ())])
        beat += count
    return rows


def following(rows: Rows) -> Driver:
    path = path_of(rows)
    return lambda: next(path, None)


def moving(*stops: tuple[float, Floats | None]) -> Driver:
    """A finger that is at each place at its time."""
    return following([(t,) if at is None else (t, *as_point(at)) for t, at in stops])
