"""Finds what a pointer is on."""

from collections.abc import Sequence

import numpy as np

from app.stage import Spot
from render.camera import Camera
from render.figures import Sizes
from sim.arrays import Floats, Ints, Point
from sim.figure import Figure, Grip

_MASS_MARGIN, _ROD_MARGIN = 0.05, 0.028
"""How far outside a mass or a rod a press still takes it, as a share of the picture."""
_CROWD_SAMPLE = 4000
_NEAREST_THE_PIVOT = 0.08
"""A rod has no leverage at its pivot, so a press there takes it this far along."""


def pick(
    pixel: Point,
    figures: Sequence[Figure],
    sizes: Sequence[Sizes],
    shown: Sequence[Ints],
    camera: Camera,
    picture: float,
) -> Spot | None:
    """The nearest mass or rod. A mass wins over the rod that leads to it."""
    candidates: list[tuple[float, Spot]] = []
    for index, (figure, size) in enumerate(zip(figures, sizes, strict=True)):
        # Of a crowd's arms, which are only a haze, those of the solid first copy can be taken.
        points = camera.to_pixels(figure.points[: 1 if figure.crowd else None]) - pixel
        gaps = np.linalg.norm(points[:, 1:], axis=-1) - size.bobs
        copy, mass = _least(gaps)
        if gaps[copy, mass] <= _MASS_MARGIN * picture:
            spot = Spot(index, Grip.on_mass(mass + 1), int(shown[index][copy]))
            candidates.append((gaps[copy, mass] - 0.02 * picture, spot))

        if figure.crowd:
            every = max(1, len(figure.crowd.members) // _CROWD_SAMPLE)
            x, y = figure.crowd.tips[:, ::every] * camera.scale
            gaps = np.hypot(points[0, 0, 0] + x, points[0, 0, 1] - y)
            if gaps.min() <= _MASS_MARGIN * picture:
                copy = int(figure.crowd.members[::every][gaps.argmin()])
                spot = Spot(index, Grip.on_mass(len(size.bobs)), copy)
                candidates.append((gaps.min() - 0.02 * picture - size.bobs[-1], spot))

        pairs = np.concatenate([figure.skeleton.rods, figure.skeleton.bars])
        if len(pairs):
            starts, ways = points[:, pairs[:, 0]], np.diff(points[:, pairs], axis=-2)[..., 0, :]
            along = -(starts * ways).sum(axis=-1) / ((ways * ways).sum(axis=-1) + 1e-12)
            fractions = np.clip(along, _NEAREST_THE_PIVOT * (pairs[:, 0] == 0), 1)
            gaps = np.linalg.norm(starts + fractions[..., None] * ways, axis=-1)
            copy, rod = _least(gaps)
            if gaps[copy, rod] <= _ROD_MARGIN * picture + size.rod:
                grip = Grip(int(pairs[rod, 0]), int(pairs[rod, 1]), float(fractions[copy, rod]))
                candidates.append((gaps[copy, rod], Spot(index, grip, int(shown[index][copy]))))
    return min(candidates, key=lambda candidate: candidate[0])[1] if candidates else None


def _least(values: Floats) -> tuple[int, int]:
    return divmod(int(values.argmin()), int(values.shape[1]))
