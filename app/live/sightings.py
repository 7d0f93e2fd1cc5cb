"""Where the weights have just been seen. People press on the picture of a moment ago."""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from app.live.scene import LiveScene, Spot
from render.world.camera import Camera
from render.world.painter import Sizes
from sim.arrays import Floats, Ints, Point, spread
from sim.core.figure import Figure
from sim.core.skeleton import Grip, Pins, Skeleton

REACTION_SECONDS = 0.35
"""Of wall time: a quarter of a second is usual, and children are slower."""
_USUAL_REACTION = 0.23
_TIMING_COST, _INNER_COST = 0.25, 0.02
"""Where paths cross, the likelier weight wins. It counts as farther off, in shares of the picture,
by this for each second from the usual reaction time, and by this if it is not a tip."""
_MOST_WEIGHTS = 1000
"""Followed in one scene. Copies beyond that are sampled."""


@dataclass(frozen=True, eq=False)
class _Sample:
    """The weights that are followed on one pendulum."""

    rows: Ints
    """Of its figure's points."""
    masses: Ints
    members: Ints
    """Places in its crowd's cloud."""
    labels: Ints
    """The pendulum, the copy and the mass of each weight, in the order of `places`."""
    is_tip: NDArray[np.bool_]

    @classmethod
    def of(cls, index: int, figure: Figure, shown: Ints, most: int) -> "_Sample":
        masses, crowd = weights_of(figure.skeleton), figure.crowd
        rows = spread(1 if crowd else max(most // len(masses), 1), len(shown))
        members = spread(most, len(crowd.members)) if crowd else rows[:0]
        labels = [(index, copy, mass) for copy in shown[rows].tolist() for mass in masses.tolist()]
        if crowd:
            tip = len(figure.skeleton.bob_masses)
            labels += [(index, copy, tip) for copy in crowd.members[members].tolist()]
        table = np.array(labels)
        return cls(rows, masses, members, table, np.isin(table[:, 2], figure.skeleton.tips))

    def places(self, figure: Figure) -> Floats:
        places = figure.points[self.rows[:, None], self.masses].reshape(-1, figure.points.shape[-1])
        if not figure.crowd:
            return places
        return np.vstack([places, figure.crowd.tips.at(self.members).T + figure.points[0, 0]])


class Sightings:
    def __init__(self, live: LiveScene) -> None:
        self._live, self._seconds, self._tick = live, 0.0, 0
        self._frames: deque[tuple[float, NDArray[np.complex64]]] = deque()
        """When each picture was shown, and the pixel of each weight in it, as x + iy."""
        self._samples: list[_Sample] = []
        self._run: object = None
        self._crowds: list[int] = []

    def forget(self) -> None:
        self._frames.clear()

    def note(self, elapsed: float, figures: Sequence[Figure], camera: Camera) -> None:
        """Call it once a frame, with what is about to be drawn."""
        live, frames = self._live, self._frames
        crowds = [len(figure.crowd.members) for figure in figures if figure.crowd]
        if self._is_outdated or crowds != self._crowds:
            most = max(_MOST_WEIGHTS // len(figures), 1)
            self._samples = [_Sample.of(i, f, live.shown[i], most) for i, f in enumerate(figures)]
            self.forget()
        self._run, self._crowds = (live.scene.models, live.simulation.start_tick), crowds
        self._tick, self._seconds = live.simulation.tick, self._seconds + elapsed
        pairs = zip(self._samples, figures, strict=True)
        seen = np.concatenate([camera.to_plane(each.places(figure)) for each, figure in pairs])
        pixels = camera.with_orbit(None).to_pixels(seen)
        frames.append((self._seconds, (pixels[:, 0] + 1j * pixels[:, 1]).astype(np.complex64)))
        while len(frames) > 2 and frames[0][0] < self._seconds - REACTION_SECONDS:
            frames.popleft()

    def nearest(
        self,
        pixel: Point,
        margin: float,
        sizes: Sequence[Sizes],
        picture: float,
        taken: Sequence[Spot],
    ) -> Spot | None:
        """The likeliest of the free weights that have come within `margin` pixels of `pixel`."""
        if len(self._frames) < 2 or self._is_outdated:
            return None
        paths = np.array([pixels for _, pixels in self._frames]) - np.complex64(complex(*pixel))
        starts, ways = paths[:-1], np.diff(paths, axis=0)
        # A quick weight jumps by more than its own size between pictures.
        along = -(starts * ways.conj()).real / (np.abs(ways) ** 2 + 1e-6)
        gaps = np.abs(starts + along.clip(0, 1) * ways)
        gaps -= np.concatenate(
            [size.bobs[s.labels[:, 2] - 1] for s, size in zip(self._samples, sizes, strict=True)]
        )
        labels = np.concatenate([sample.labels for sample in self._samples])
        for spot in taken:
            if spot.grip.is_mass:
                gaps[:, (labels[:, 0] == spot.pendulum) & (labels[:, 2] == spot.grip.outer)] = (
                    np.inf
                )
        if not (is_near := gaps <= margin).any():
            return None
        ages = self._seconds - np.array([seconds for seconds, _ in self._frames])[1:, None]
        is_inner = ~np.concatenate([sample.is_tip for sample in self._samples])
        doubts = _TIMING_COST * np.abs(ages - _USUAL_REACTION) + _INNER_COST * is_inner
        costs = np.where(is_near, gaps + doubts * picture, np.inf).min(axis=0)
        pendulum, copy, mass = labels[costs.argmin()].tolist()
        return Spot(pendulum, Grip.on_mass(mass), copy)

    @property
    def _is_outdated(self) -> bool:
        """After an edit, a restart or a rewind, the weights may have jumped."""
        simulation = self._live.simulation
        run = (self._live.scene.models, simulation.start_tick)
        return run != self._run or simulation.tick < self._tick


def weights_of(skeleton: Skeleton) -> Ints:
    """The points that someone would aim for: not those that are fixed, hidden or mere pins."""
    pins = [joint for part in skeleton.all(Pins) for joint in part.joints.tolist()]
    bare = [joint for joint in pins if not skeleton.extents[joint - 1]]
    others = np.array([*skeleton.fixed, *skeleton.hidden, *bare], np.int64)
    weights = np.setdiff1d(np.arange(len(skeleton.bob_masses)) + 1, others)
    return weights if len(weights) else skeleton.tips
