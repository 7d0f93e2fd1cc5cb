"""Finds what a pointer is on."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from app.live.scene import Spot
from render.world.camera import Camera
from render.world.figures import Sizes
from render.world.fixtures import magnet_radius
from sim.arrays import Floats, Ints, Point
from sim.core.figure import PIVOT, Figure, Grip, Skeleton

_MASS_MARGIN, _ROD_MARGIN = 0.05, 0.028
"""How far outside a mass or a rod a press still takes it, as a share of the picture."""
_PIVOT_MARGIN = 0.026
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
    pivots: bool = True,
    taken: Sequence[Spot] = (),
) -> Spot | None:
    """The nearest mass, rod, magnet or pivot. A mass or a pivot wins over its rod."""
    candidates: list[tuple[float, Spot]] = []
    for index, (figure, size) in enumerate(zip(figures, sizes, strict=True)):
        # Of a crowd's arms, which are only a haze, those of the solid first copy can be taken.
        points = camera.to_pixels(figure.points[: 1 if figure.crowd else None]) - pixel
        gaps = np.linalg.norm(points[:, 1:], axis=-1) - size.bobs
        held = [spot.grip for spot in taken if spot.pendulum == index]
        gaps[:, [grip.outer - 1 for grip in held if grip.is_mass]] = np.inf
        copy, mass = _least(gaps)
        if gaps[copy, mass] <= _MASS_MARGIN * picture:
            spot = Spot(index, Grip.on_mass(mass + 1), int(shown[index][copy]))
            candidates.append((gaps[copy, mass] - 0.02 * picture, spot))

        skeleton = figure.skeleton
        if skeleton.magnets is not None:
            # A bob rests on a magnet, so the magnet is taken by what shows around it.
            rims = np.linalg.norm(points[0, 0] + skeleton.magnets * camera.stretch, axis=-1)
            rims -= magnet_radius(skeleton) * camera.scale
            if rims.min() < 0.012 * picture and gaps[copy, mass] > 0.004 * picture:
                candidates.append((-picture, Spot(index, PIVOT, magnet=int(rims.argmin()))))
        gap, on_pivot = _near_pivot(points[0, 0], skeleton, camera)
        if pivots and not any(grip.is_pivot for grip in held) and gap <= _PIVOT_MARGIN * picture:
            candidates.append((gap - _PIVOT_MARGIN * picture, Spot(index, on_pivot)))

        if figure.crowd and not held:
            every = max(1, len(figure.crowd.members) // _CROWD_SAMPLE)
            x, y = figure.crowd.tips[:, ::every] * camera.scale
            gaps = np.hypot(points[0, 0, 0] + x, points[0, 0, 1] - y)
            if gaps.min() <= _MASS_MARGIN * picture:
                copy = int(figure.crowd.members[::every][gaps.argmin()])
                spot = Spot(index, Grip.on_mass(len(size.bobs)), copy)
                candidates.append((gaps.min() - 0.02 * picture - size.bobs[-1], spot))

        pairs = np.concatenate([figure.skeleton.rods, figure.skeleton.bars])
        if len(pairs) and skeleton.magnets is None:
            starts, ends = replace(skeleton, rods=pairs).rod_ends(points, camera.stretch)
            ways = ends - starts
            along = -(starts * ways).sum(axis=-1) / ((ways * ways).sum(axis=-1) + 1e-12)
            fractions = np.clip(along, _NEAREST_THE_PIVOT * (pairs[:, 0] == 0), 1)
            gaps = np.linalg.norm(starts + fractions[..., None] * ways, axis=-1)
            gaps[(fractions > 0.9) & np.isin(pairs[:, 1], [grip.outer for grip in held])] = np.inf
            copy, rod = _least(gaps)
            if gaps[copy, rod] <= _ROD_MARGIN * picture + size.rod:
                grip = skeleton.grip_on_rod(rod, float(fractions[copy, rod]))
                candidates.append((gaps[copy, rod], Spot(index, grip, int(shown[index][copy]))))
    return min(candidates, key=lambda candidate: candidate[0])[1] if candidates else None


def _near_pivot(pivot: Floats, skeleton: Skeleton, camera: Camera) -> tuple[float, Grip]:
    """`pivot` is in pixels from the pointer. A row is taken anywhere along its axle."""
    half = 0.0 if skeleton.roots is None else float(skeleton.roots[-1, 0]) * camera.scale
    along = float(np.clip(-pivot[0], -half, half))
    return float(np.hypot(pivot[0] + along, pivot[1])), Grip(0, 0, 0.0, (along / camera.scale, 0.0))


def _least(values: Floats) -> tuple[int, int]:
    return divmod(int(values.argmin()), int(values.shape[1]))
