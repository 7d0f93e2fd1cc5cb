"""Finds what a pointer is on."""

from collections.abc import Sequence

import numpy as np

from app.live.scene import Spot
from render.world.camera import Camera
from render.world.painter import Sizes
from render.world.parts.fixtures import magnet_radius
from sim.arrays import Floats, Ints, Point, as_point
from sim.core.figure import Figure
from sim.core.skeleton import (
    PIVOT,
    Axle,
    Brackets,
    Discs,
    Grip,
    Links,
    Magnets,
    Pins,
    Plates,
    Skeleton,
)

MASS_MARGIN, _ROD_MARGIN = 0.05, 0.028
"""How far outside a mass or a rod a press still takes it, as a share of the picture."""
_PIVOT_MARGIN = 0.026
_PIN_HANDICAP = 0.032
"""A point without a bob counts as this much farther off, so that a weight beside it wins."""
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
        skeleton, solid = figure.skeleton, 1 if figure.crowd else len(figure.points)
        points = camera.to_pixels(skeleton.joints(figure.points)) - pixel
        gaps = np.linalg.norm(points[:solid, 1 : len(size.bobs) + 1], axis=-1)
        gaps -= np.maximum(size.bobs, 0.7 * camera.scale * skeleton.extents)
        for pins in skeleton.all(Pins):
            is_bare = skeleton.extents[pins.joints - 1] == 0
            gaps[:, pins.joints - 1] += _PIN_HANDICAP * picture * is_bare
        gaps[:, [joint - 1 for joint in (*skeleton.fixed, *skeleton.hidden)]] = np.inf
        held = [spot.grip for spot in taken if spot.pendulum == index]
        gaps[:, [grip.outer - 1 for grip in held if grip.is_mass]] = np.inf
        copy, mass = _least(gaps)
        if gaps[copy, mass] <= MASS_MARGIN * picture:
            spot = Spot(index, Grip.on_mass(mass + 1), int(shown[index][copy]))
            candidates.append((gaps[copy, mass] - 0.02 * picture, spot))

        for magnets in skeleton.all(Magnets):
            # A bob rests on a magnet, so the magnet is taken by what shows around it.
            rims = np.linalg.norm(points[0, magnets.joints], axis=-1)
            rims -= magnet_radius(skeleton) * camera.scale
            if rims.min() < 0.012 * picture and gaps[copy, mass] > 0.004 * picture:
                grip = skeleton.grip(int(magnets.joints[rims.argmin()]), 0, 0.0)
                candidates.append((-picture, Spot(index, grip, magnet=int(rims.argmin()))))
        gap, on_pivot = _near_pivot(points[0], skeleton, camera)
        if skeleton.fixed and gaps[copy, mass] <= max(gap, 0):
            gap = np.inf
        if pivots and not any(grip.is_pivot for grip in held) and gap <= _PIVOT_MARGIN * picture:
            candidates.append((gap - _PIVOT_MARGIN * picture, Spot(index, on_pivot)))

        if figure.crowd and not held:
            every = max(1, len(figure.crowd.members) // _CROWD_SAMPLE)
            tips = figure.crowd.tips.at(slice(None, None, every)).T + figure.points[0, 0]
            gaps = np.hypot(*(camera.to_pixels(tips) - pixel).T)
            if gaps.min() <= MASS_MARGIN * picture:
                copy = int(figure.crowd.members[::every][gaps.argmin()])
                spot = Spot(index, Grip.on_mass(len(size.bobs)), copy)
                candidates.append((gaps.min() - 0.02 * picture - size.bobs[-1], spot))

        if len(pairs := _rigid_pairs(skeleton)):
            starts, ends = points[:, pairs[:, 0]], points[:, pairs[:, 1]]
            ways = ends - starts
            along = -(starts * ways).sum(axis=-1) / ((ways * ways).sum(axis=-1) + 1e-12)
            is_fixed = (pairs[:, 0] == 0) | (pairs[:, 0] > len(size.bobs))
            is_fixed |= np.isin(pairs[:, 0], skeleton.fixed)
            fractions = np.clip(along, _NEAREST_THE_PIVOT * is_fixed, 1)
            gaps = np.linalg.norm(starts + fractions[..., None] * ways, axis=-1)
            gaps[(fractions > 0.9) & np.isin(pairs[:, 1], [grip.outer for grip in held])] = np.inf
            # A crowd's other arms are only a haze, so they count as being at the edge of reach.
            haze, edge = gaps[solid:], _ROD_MARGIN * picture
            haze[haze < edge] = edge + 1e-3 * haze[haze < edge]
            copy, rod = _least(gaps)
            if gaps[copy, rod] > _ROD_MARGIN * picture and _is_on_plate(points[copy], skeleton):
                gaps[copy, rod] = _ROD_MARGIN * picture
            if gaps[copy, rod] <= _ROD_MARGIN * picture + size.rod:
                grip = skeleton.grip(
                    int(pairs[rod, 0]), int(pairs[rod, 1]), float(fractions[copy, rod])
                )
                candidates.append((gaps[copy, rod], Spot(index, grip, int(shown[index][copy]))))
    return min(candidates, key=lambda candidate: candidate[0])[1] if candidates else None


def _rigid_pairs(skeleton: Skeleton) -> Ints:
    """The lines along which a hand can take it. The second end of each is free to move."""
    found = [part.joints for part in skeleton.all(Links) if part.is_rigid]
    found += [part.joints for part in skeleton.all(Discs)]
    for part in skeleton.all(Plates):
        found.append(part.joints[:, np.transpose(np.triu_indices(part.joints.shape[1], 1))])
    pairs = np.concatenate([np.zeros((0, 2), np.int64), *(each.reshape(-1, 2) for each in found)])
    is_fixed = np.isin(pairs, (0, *skeleton.fixed))
    pairs = np.where(is_fixed[:, 1:], pairs[:, ::-1], pairs)
    return pairs.compress(~is_fixed.all(axis=1) & (pairs[:, 0] != pairs[:, 1]), axis=0)


def _is_on_plate(joints: Floats, skeleton: Skeleton) -> bool:
    """`joints` are in pixels from the pointer. A plate that cannot move does not count."""
    z, fixed = joints @ np.array([1, 1j]), (0, *skeleton.fixed)
    for part in (*skeleton.all(Plates), *skeleton.all(Discs)):
        corners = z[part.joints[~np.isin(part.joints, fixed).all(axis=1)]]
        if isinstance(part, Discs):
            is_inside = abs(corners[:, 0]) <= abs(corners[:, 1] - corners[:, 0])
        else:  # its edge winds round the pointer
            is_inside = abs(np.angle(np.roll(corners, 1, axis=1) * corners.conj()).sum(axis=1)) > 3
        if is_inside.any():
            return True
    return False


def _near_pivot(joints: Floats, skeleton: Skeleton, camera: Camera) -> tuple[float, Grip]:
    """`joints` are in pixels from the pointer. A row is taken anywhere along its axle, and a
    mechanism by any of its brackets."""
    pivot, axles = joints[0], skeleton.all(Axle)
    if not (axles or skeleton.is_from_above):
        brackets = [joint for part in skeleton.all(Brackets) for joint in part.joints.tolist()]
        if not brackets:
            return np.inf, PIVOT
        nearest = min(brackets, key=lambda joint: np.hypot(*joints[joint]))
        root = as_point((joints[nearest] - pivot) / camera.stretch)
        return float(np.hypot(*joints[nearest])), Grip(0, 0, 0.0, root)
    half = max((joints[axle.joints[-1], 0] - pivot[0] for axle in axles), default=0.0)
    along = float(np.clip(-pivot[0], -half, half))
    return float(np.hypot(pivot[0] + along, pivot[1])), Grip(0, 0, 0.0, (along / camera.scale, 0.0))


def _least(values: Floats) -> tuple[int, int]:
    return divmod(int(values.argmin()), int(values.shape[1]))
