"""One try at a level: what all kinds of challenge share."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar, Literal, Self

import numpy as np

from app.game.finger import BEAT, BEAT_TICKS, Driver, Finger, following, rounded
from app.live.scene import LiveScene
from render.raster.canvas import Canvas
from render.theme import Theme
from render.world.camera import Camera
from scenes.format.challenge_values import LONGEST_HAND
from scenes.format.challenges import KINDS
from scenes.scene import Challenge, Scene
from sim.arrays import Floats, places
from sim.core.figure import Bounds
from sim.runtime.pendulum import Pendulum


@dataclass(frozen=True, eq=False)
class Event:
    """Something to see and hear."""

    name: Literal["gain", "crash", "win"]
    place: Floats


@dataclass(frozen=True, eq=False)
class Pen:
    """All that a round needs to draw itself."""

    canvas: Canvas
    camera: Camera
    theme: Theme
    picture: float
    """The picture's shorter side, in pixels."""
    clock: float = 0.0
    """Seconds, for things that sway. With reduced motion it stands still."""

    @property
    def unit(self) -> float:
        return self.picture / 1080


class BeatingScene(LiveScene):
    """Its strides end on the beat, so the rules see the same states at any frame rate."""

    def __init__(self, scene: Scene, on_beat: Callable[["BeatingScene"], None]) -> None:
        super().__init__(scene)
        self._on_beat, self._next_beat = on_beat, 0

    def work(self, ticks: int) -> int:
        if self.simulation.tick == self._next_beat:
            self._next_beat += BEAT_TICKS
            self._on_beat(self)
        return super().work(min(ticks, self._next_beat - self.simulation.tick))

    def hold_still(self) -> None:
        """Rounds pose and edit in mid-frame, and the picture must go on smoothly."""
        self.abandon_stride()


class Round(ABC):
    """Nothing moves until `driver` is set. The same fingers then always give the same round."""

    score_unit: ClassVar[str] = "seconds"
    """As the catalogue names it."""
    lingers: ClassVar[bool] = False
    """Whether its last picture is the reward, and so stays until the next try."""
    makes_picture: ClassVar[bool] = False
    """Whether that picture is the player's own work."""

    def __init__(self, scene: Scene, level: Challenge, previous: Self | None = None) -> None:
        """`previous` is the last try at this level."""
        self.level, self.model = level, level.entry.model
        self.is_race = KINDS[level.kind].is_race
        self.live = BeatingScene(scene.of_level(level), self._beat)
        self.driver: Driver | None = None
        self.fingers: list[Finger] = []
        self.score = 0.0
        self.stars: int | None = None
        """Once it is over: 0 if it was lost."""
        self.events: list[Event] = []
        self._set_up(previous)
        self.handle_at_start = self.handle

    # What each kind provides.

    @abstractmethod
    def _set_up(self, previous: Self | None) -> None: ...

    @abstractmethod
    def _play(self, finger: Finger) -> None:
        """Judge the beat that has ended, and send the commands for the next."""

    @abstractmethod
    def _extent(self) -> Bounds:
        """All that must be in sight."""

    @abstractmethod
    def _show_how(self) -> Driver:
        """The demonstration for a level that has no `hand`."""

    @property
    def handle(self) -> Floats | None:
        """What the player should take hold of now."""
        return None

    @property
    def wants_press(self) -> bool:
        """Whether a press would be part of this round, and not the start of another."""
        return self.stars is None

    @property
    def is_working(self) -> bool:
        """In the background."""
        return False

    def update(self, elapsed: float) -> None:  # noqa: B027 (few kinds need it)
        """Once a frame, for what is only shown. It must not change the outcome."""

    def draw(self, pen: Pen) -> None:
        self.live.draw(pen.canvas, pen.camera, pen.theme, pen.picture)

    def close(self) -> None:  # noqa: B027 (few kinds have background work)
        """Stop any background work."""

    # What each kind gets.

    @cached_property
    def frame(self) -> Bounds:
        return self.level.box("frame") or self._extent()

    @property
    def pendulum(self) -> Pendulum:
        return self.live.simulation.pendulums[-1]

    @property
    def tip(self) -> Floats:
        return places(self.pendulum.motion(0)[-1])

    @property
    def drawn_points(self) -> Floats:
        """The pivot and the masses, between ticks."""
        return places(self.pendulum.motion(0, self.live.between))

    @property
    def seconds(self) -> float:
        """Since the first press."""
        return max(len(self.fingers) - 1, 0) * BEAT

    def stars_for(self, score: float) -> int:
        sign = -1 if self.is_race else 1
        return sum(sign * (score - mark) > -1e-9 for mark in self.level.marks)

    def demonstration(self) -> Driver:
        return following(path) if (path := self.level.values["hand"]) else self._show_how()

    def play_out(self, driver: Driver, most_seconds: float = math.inf) -> Self:
        """To the end at once, with no picture."""
        self.driver = driver
        while self.stars is None and self.seconds < most_seconds:
            self.live.work(BEAT_TICKS)
        return self

    def end(self, is_done: bool) -> None:
        """`is_done` says whether the task was carried out. The score then sets the stars."""
        self.stars = self.stars_for(self.score) if is_done else 0
        if self.stars:
            self.events.append(Event("win", self.tip))

    def _beat(self, live: BeatingScene) -> None:
        if live is not self.live or self.stars is not None or not self.driver:
            return
        self.fingers.append(rounded(self.driver()))
        self._play(self.fingers[-1])
        is_late = self.is_race and self.score > self.level.marks[0]
        if self.stars is None and (is_late or self.seconds >= LONGEST_HAND - 1):
            self.end(False)

    def _around(self, *others: Floats, above: float = 1.0) -> Bounds:
        """The pendulum's reach, though only this share of it `above` the pivot, and `others`."""
        model, reach = self.model, self.model.skeleton.reach
        corners = model.pivot + reach * np.array([[-1, -1], [1, above]])
        start = places(model.motion(model.start()))
        return Bounds.around(np.vstack([corners, start, *others])).padded(0.12 * reach)
