"""Sizes a scene's figures, and draws them in layers."""

import functools
import itertools
import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from render.picture import Picture
from render.raster.canvas import Canvas
from render.raster.spark_lists import LARGEST_RADIUS, Sparks
from render.theme import Theme, linear
from render.world.camera import Camera
from render.world.floor import Floor, draw_floor, draw_shadows, draw_stand
from render.world.painter import BODIES, LINKS, PINS, SOLID_COPIES, STAND, Painter, Sizes
from render.world.parts import fixtures
from sim.arrays import Floats, as_xyz
from sim.core.cloud import Cloud, Places
from sim.core.figure import Figure
from sim.core.skeleton import Brackets, Rods, Skeleton

_BOB_PER_REACH = 0.052
_FACE_GROWTH, _MOST_FACES = 1.8, 40
_FINGERTIP = 0.019
"""Its radius, as a share of the picture: 11 mm across on a 24-inch screen."""


def bob_room(skeleton: Skeleton) -> float:
    """The radius in metres of the heaviest bob, if this figure were alone."""
    return min(_BOB_PER_REACH * skeleton.reach, 0.44 * skeleton.spacing)


@functools.lru_cache(maxsize=128)
def _proportions(skeleton: Skeleton) -> tuple[float, Floats]:
    """The heaviest bob's mass, and each bob's radius as a share of its."""
    masses, heaviest = skeleton.bob_masses, float(skeleton.bob_masses.max())
    return heaviest, np.maximum(np.sqrt(masses / (heaviest or 1)), 0.22) * (masses > 0)


def _reach(figure: Figure) -> float:
    """A bead is sized for its wire, however near the pivot it starts."""
    reach = figure.skeleton.reach
    for curve in () if figure.curves is None else figure.curves:
        if len(points := curve[np.isfinite(curve).all(axis=-1)]):
            reach = max(reach, float(np.linalg.norm(points - points.mean(axis=0), axis=-1).max()))
    return reach


def sizes_of(
    figures: Sequence[Figure], camera: Camera, picture: float, for_fingers: bool = False
) -> list[Sizes]:
    """Bobs' areas follow their masses across the scene. `picture` is its shorter side.

    Bobs that are `for_fingers` stop shrinking once the camera is so far back that a full-sized
    one is as small as a fingertip.
    """
    heaviest = max(_proportions(figure.skeleton)[0] for figure in figures) or 1.0
    sizes, reaches = [], [_reach(figure) for figure in figures]
    shortest: dict[bytes, float] = {}
    # Bobs that share a pivot must clear each other.
    for figure, own in zip(figures, reaches, strict=True):
        pivot = figure.points[0, 0].tobytes()
        shortest[pivot] = min(shortest.get(pivot, math.inf), 1.1 * own)
    longest = min(max(reaches), max(shortest.values()))
    scale, fingertip = camera.scale, _FINGERTIP * picture
    if for_fingers:
        row = float(np.ptp([figure.points[0, 0, 0] for figure in figures]))
        scale = max(scale, fingertip / (_BOB_PER_REACH * max(longest, row / 2)))
    for figure, own in zip(figures, reaches, strict=True):
        skeleton = figure.skeleton
        own_heaviest, shares = _proportions(skeleton)
        own_heaviest = own_heaviest or heaviest
        reach = min(longest * max(math.sqrt(own_heaviest / heaviest), 0.4), 2.2 * own)
        largest = min(_BOB_PER_REACH * reach, 0.44 * skeleton.spacing) * scale
        largest = min(largest, 0.042 * picture)
        if figure.crowd:
            largest *= 0.6
        elif len(figure.points) > SOLID_COPIES:
            largest *= 0.45
        largest = max(largest, 0.0012 * picture, 0.6)
        rod = max(min(0.135 * largest, 0.0042 * picture), 0.0011 * picture, 0.5)
        bobs = largest * shares
        if skeleton.radii is not None:
            true = np.maximum(
                skeleton.radii * camera.scale, np.minimum(skeleton.radii * scale, fingertip)
            )
            if len(figure.points) > SOLID_COPIES:  # they would hide each other
                true = np.minimum(true, largest)
            bobs = np.where(np.isnan(true), bobs, true)
        sizes.append(Sizes(bobs, rod, largest, picture))
    return sizes


def with_faces(
    sizes: Sequence[Sizes], figures: Sequence[Figure], camera: Camera, faces: Sequence[Picture]
) -> list[Sizes]:
    """Deals `faces` out to the bobs, which grow so that the pictures can be made out."""
    if not faces:
        return list(sizes)
    dealt, result = itertools.cycle(faces), []
    for size, figure in zip(sizes, figures, strict=True):
        skeleton, count = figure.skeleton, int(np.count_nonzero(size.bobs))
        is_single = len(figure.points) <= SOLID_COPIES and not figure.crowd
        if is_single and count <= _MOST_FACES:
            room = 0.5 * skeleton.spacing * camera.scale / size.largest
            is_free = skeleton.radii is None and len(figures) <= SOLID_COPIES
            growth = min(max(room, 1), _FACE_GROWTH) if is_free else 1
            size = replace(size, bobs=growth * size.bobs, faces=(*itertools.islice(dealt, count),))
        result.append(size)
    return result


def draw_figures(
    canvas: Canvas,
    camera: Camera,
    theme: Theme,
    figures: Sequence[Figure],
    colors: Sequence[Floats],
    sizes: Sequence[Sizes],
    picture: float,
    floor: Floor | None = None,
) -> None:
    """Mounts lie behind everything, then bars, links and bobs, so that no mass is hidden.

    In perspective there is a `floor`, and what is nearer lies in front.
    """
    if floor:
        draw_floor(canvas, camera, theme, floor, picture)
    boss = min(max(0.55 * max(size.largest for size in sizes), 0.009 * picture), 0.016 * picture)
    painters = []
    for figure, inks, size in zip(figures, colors, sizes, strict=True):
        if figure.crowd:
            thin = replace(size, rod=0.5 * size.rod)
            arms = Painter(canvas, camera, theme, figure, inks, thin, boss, True, len(figures))
            _draw_crowd(arms, figure.crowd, inks, picture, floor)
            figure, inks = replace(figure, points=figure.points[:1]), inks[:1]
        count = len(figures)
        painters.append(Painter(canvas, camera, theme, figure, inks, size, boss, count > 1, count))
        if floor:
            draw_shadows(canvas, camera, theme, floor, figure, size.bobs, size.rod)
    if floor:
        pivots = _draw_stands(canvas, camera, theme, floor, figures, boss)
        for painter in painters:
            painter.draw(STAND)
    else:
        pivots = _draw_mounts(canvas, camera, theme, figures, painters, boss)
    for figure, painter in zip(figures, painters, strict=True):
        if figure.torque:
            fixtures.draw_torque(canvas, theme, painter.joints[-1, 0], figure.torque, boss)
    if not floor and len(painters) > SOLID_COPIES and all(map(_is_one_bob, painters)):
        _draw_single_bobs(canvas, theme, painters, pivots, boss)
        return
    for layer in (BODIES, LINKS, PINS):
        for painter in painters:
            painter.draw(layer)
    canvas.balls(pivots, 0.52 * boss, linear(theme.rod))
    for painter in sorted(painters, key=lambda painter: -painter.sizes.bobs.max()):
        painter.bobs()


def _draw_mounts(
    canvas: Canvas,
    camera: Camera,
    theme: Theme,
    figures: Sequence[Figure],
    painters: Sequence[Painter],
    boss: float,
) -> Floats:
    """Returns their pixels."""
    hung = (
        tuple(place)
        for painter in painters
        for part in painter.skeleton.all(Brackets)
        for place in painter.joints[-1, part.joints].tolist()
    )
    pivots = np.array(list(dict.fromkeys(hung))).reshape(-1, 2)
    for figure, painter in zip(figures, painters, strict=True):
        if figure.track is not None:
            fixtures.draw_track(canvas, theme, camera.to_pixels(figure.track), boss)
        painter.draw(STAND)
    fixtures.draw_mounts(canvas, theme, pivots, boss)
    return pivots


def _draw_stands(
    canvas: Canvas,
    camera: Camera,
    theme: Theme,
    floor: Floor,
    figures: Sequence[Figure],
    boss: float,
) -> Floats:
    """In perspective, these take the place of mounts. Returns the projected pivots."""
    shifts = {
        tuple(place): figure.shift
        for figure in figures
        for part in figure.skeleton.all(Brackets)
        for place in as_xyz(figure.skeleton.joints(figure.points[0])[part.joints]).tolist()
    }
    for place, shift in shifts.items():
        draw_stand(canvas, camera, theme, floor, place, shift, boss)
    return camera.project(np.array(list(shifts)).reshape(-1, 3))


def _is_one_bob(painter: Painter) -> bool:
    kinds = [type(part) for part in painter.skeleton.parts]
    is_built_in = painter.skeleton.radii is None and not painter.sizes.faces
    return painter.joints.shape[:2] == (1, 2) and kinds == [Brackets, Rods] and is_built_in


def _draw_single_bobs(
    canvas: Canvas, theme: Theme, painters: Sequence[Painter], pivots: Floats, boss: float
) -> None:
    """Many simple pendulums at once, since each call to the canvas costs more than its marks."""
    painters = sorted(painters, key=lambda painter: -painter.sizes.largest)
    points = np.concatenate([painter.joints for painter in painters])
    colors = np.concatenate([painter.colors[0] for painter in painters])
    rods, radii = np.array([(painter.sizes.rod, painter.sizes.largest) for painter in painters]).T
    tints = 0.3 * linear(theme.rod) + 0.7 * colors
    canvas.strokes(points[:, 0], points[:, 1], rods, tints, shine=0.8)
    canvas.balls(pivots, 0.52 * boss, linear(theme.rod))
    canvas.glows(points[:, 1], 3.6 * radii, colors, 0.75 * theme.glow)
    canvas.balls(points[:, 1], radii, colors)


def _draw_crowd(
    arms: Painter, crowd: Cloud, colors: Floats, picture: float, floor: Floor | None
) -> None:
    """Every member's tip as a spark, and the sample's arms as faint light."""
    arms.beam_strength *= 0.4
    arms.draw(BODIES)
    arms.draw(LINKS)
    # Fewer members are drawn larger and brighter, so that the cloud keeps its glow.
    sparseness = math.sqrt(100_000 / len(crowd.members))
    wanted = 1.6 * sparseness**0.35 * picture / 1080
    radius = min(max(wanted, 1.0), LARGEST_RADIUS)
    strength = arms.theme.exposure * 0.26 * min(sparseness, 4) * (wanted / radius) ** 2
    camera = arms.camera
    if not (camera.orbit and floor):
        x, y = arms.joints[0, 0].tolist()
        view = (x, y, float(arms.scale))
        arms.canvas.sparks(Sparks(crowd.tips, view, colors, radius, strength))
        return
    tips: Any = (crowd.tips.at() + arms.places[0, 0, :, None].astype(np.float32)).T
    view = (float(camera.x), float(camera.y), float(camera.scale))
    for points, share in ((tips, 1.0), (floor.under(tips[::4]), 0.35)):
        seen: Any = np.ascontiguousarray(camera.orbit.project(points).T[:2], np.float32)
        arms.canvas.sparks(Sparks(Places.of(seen), view, colors, radius, share * strength))
