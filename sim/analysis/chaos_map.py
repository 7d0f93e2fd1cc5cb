"""What becomes of each start in a square of a model's plane, filled in from coarse to fine."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from sim.analysis.basins import catches
from sim.analysis.flip import flip_times
from sim.analysis.parting import parting_times
from sim.arrays import Floats, Ints, Point
from sim.core.model import Model
from sim.core.plane import Outcome, Plane
from sim.native.jit import kernel

DEEPEST_ZOOM = 1e-9
_COARSEST = 16
_SAMPLES_PER_BATCH = 4096

Grains: TypeAlias = NDArray[np.float32]


_FINDERS: dict[Outcome, Callable[..., Floats]] = {
    Outcome.FLIP: flip_times,
    Outcome.BASIN: catches,
    Outcome.PARTING: parting_times,
}


def can_be_mapped(model: Model) -> bool:
    return model.plane is not None and not (model.has_drive or model.has_torque)


def plane_of(model: Model) -> Plane:
    """For a model that can be mapped."""
    assert model.plane
    return model.plane


def outcomes(
    model: Model, points: Floats, seconds: float, tolerance: float, most_steps: Ints
) -> Floats:
    return _FINDERS[plane_of(model).outcome](model, points, seconds, tolerance, most_steps)


@dataclass(frozen=True)
class Patch:
    """A square of a model's plane of starts."""

    center: Point = (0.0, 0.0)
    span: float = math.tau
    whole: float = math.tau
    """The span of the whole plane."""

    @classmethod
    def of(cls, model: Model) -> "Patch":
        """The whole plane."""
        span = plane_of(model).span
        return cls((0.0, 0.0), span, span)

    def point_at(self, across: float, down: float) -> Point:
        """At fractions of the way across and down."""
        return self.center[0] + (across - 0.5) * self.span, self.center[1] - (
            down - 0.5
        ) * self.span

    def place_of(self, point: Point) -> Point:
        x, y = self.center
        return 0.5 + (point[0] - x) / self.span, 0.5 - (point[1] - y) / self.span

    def showing(self, point: Point, across: float, down: float, span: float) -> "Patch":
        """With `point` at that place, as nearly as the edges of the plane allow."""
        span = min(max(span, DEEPEST_ZOOM * self.whole), self.whole)
        most = (self.whole - span) / 2
        x, y = point[0] - (across - 0.5) * span, point[1] + (down - 0.5) * span
        return Patch((min(max(x, -most), most), min(max(y, -most), most)), span, self.whole)


@dataclass(frozen=True)
class Batch:
    """The samples that are `spacing` pixels apart in some rows."""

    spacing: int
    rows: range

    @property
    def cost(self) -> float:
        return len(self.rows) / self.spacing


class ChaosMap:
    """Any threads may `compute` its pieces. The finished map does not depend on their order."""

    def __init__(self, model: Model, size: tuple[int, int], seconds: float, patch: Patch) -> None:
        self.model, self.size, self.seconds, self.patch = model, size, seconds, patch
        (width, height), self.plane = size, plane_of(model)
        self.times = np.full((height, width), np.nan)
        """Outcomes, sampled at pixel centres; inf for none, LOST, or NaN if not yet known."""
        self.grains: Grains = np.full((height, width), np.inf, np.float32)
        """How many pixels wide the sample that each pixel shows is; 0 once it has its own."""
        # Chaos magnifies an error as it does a step to the next pixel, so errors must be smaller.
        # The tolerance is on a fifth-order estimate; the true error is near its 3/2 power.
        # Damping soon ends the chaos among magnets, and neighbours share their errors.
        pixel = math.tau * patch.span / (patch.whole * max(size))
        loosest = 1e-10 if self.plane.outcome is Outcome.FLIP else 1e-7
        self.tolerance = min(max(1e-4 * pixel, 1e-14), loosest) ** (2 / 3)
        self._mirrored = patch.center == (0, 0) and self.plane.is_mirrored
        self._most_steps = np.array([2**62])

    def inherit(self, other: "ChaosMap") -> None:
        """Show what `other` knows until it is worked out afresh. After a pan, it stays valid."""
        height, width = self.times.shape
        scale = self.patch.span / other.patch.span
        left, top = other.patch.place_of(self.patch.point_at(0, 0))
        x = (left + scale * (np.arange(width) + 0.5) / width) * other.size[0]
        y = (top + scale * (np.arange(height) + 0.5) / height) * other.size[1]
        aligned = max(np.abs(x % 1 - 0.5).max(), np.abs(y % 1 - 0.5).max()) < 1e-3
        panned = bool(
            aligned and scale == 1 and (self.size, self.model) == (other.size, other.model)
        )
        columns, rows = np.floor(x).astype(np.int64), np.floor(y).astype(np.int64)
        zoom = width / (scale * other.size[0])
        if self.model is not other.model:  # then even the coarsest new sample is better
            zoom = max(zoom, 2.0 * _COARSEST)
        _resample(other.times, other.grains, rows, columns, zoom, panned, self.times, self.grains)

    def batches(self) -> Iterator[Batch]:
        width, height = self.size
        rows = (height + 1) // 2 if self._mirrored else height
        spacing = _COARSEST
        while spacing:
            count = spacing * max(1, _SAMPLES_PER_BATCH * spacing // width)
            for top in range(0, rows, count):
                yield Batch(spacing, range(top, min(top + count, rows), spacing))
            spacing //= 2

    def compute(self, batch: Batch) -> None:
        width, height = self.size
        known = self.grains[batch.rows.start : batch.rows.stop : batch.spacing, :: batch.spacing]
        rows, columns = np.nonzero(known)
        rows, columns = batch.rows.start + batch.spacing * rows, batch.spacing * columns
        # Written so that mirrored pixels get exactly opposite points.
        first = self.patch.center[0] + (columns + (1 - width) / 2) * (self.patch.span / width)
        second = self.patch.center[1] - (rows + (1 - height) / 2) * (self.patch.span / height)
        starts = np.stack([first, second], axis=-1)
        found = outcomes(self.model, starts, self.seconds, self.tolerance, self._most_steps)
        _paint(rows, columns, found, batch.spacing, self._mirrored, self.times, self.grains)

    def cancel(self) -> None:
        self._most_steps[0] = 0

    @property
    def is_cancelled(self) -> bool:
        return not self._most_steps[0]


@kernel
def _paint(
    rows: Ints,
    columns: Ints,
    found: Floats,
    spacing: int,
    mirrored: bool,
    times: Floats,
    grains: Grains,
) -> None:
    """Each sample fills the square around it, except where something finer is shown."""
    height, width = times.shape
    for i in range(len(found)):
        if math.isnan(found[i]):
            continue
        top, left = rows[i] - spacing // 2, columns[i] - spacing // 2
        for row in range(max(top, 0), min(top + spacing + spacing // 2, height)):
            for column in range(max(left, 0), min(left + spacing + spacing // 2, width)):
                # The overhang covers the far edges, and gives way to any neighbour.
                grain = spacing + (row >= top + spacing or column >= left + spacing)
                if row == rows[i] and column == columns[i]:
                    grain = 0
                if grain < grains[row, column]:
                    times[row, column], grains[row, column] = found[i], grain
                y, x = height - 1 - row, width - 1 - column
                if mirrored and grain < grains[y, x]:
                    times[y, x], grains[y, x] = found[i], grain


@kernel
def _resample(
    old_times: Floats,
    old_grains: Grains,
    rows: Ints,
    columns: Ints,
    zoom: float,
    panned: bool,
    times: Floats,
    grains: Grains,
) -> None:
    for y in range(len(rows)):
        for x in range(len(columns)):
            if 0 <= rows[y] < old_times.shape[0] and 0 <= columns[x] < old_times.shape[1]:
                grain = old_grains[rows[y], columns[x]]
                grains[y, x] = grain if panned else max(max(grain, 1.0) * zoom, 1.0)
                times[y, x] = old_times[rows[y], columns[x]]
