"""How often a modelled player catches the weight that they aim for.

    python -m benchmarks.catching [--presses 100] [SCENE ...]

The player sends a finger's events to the real program. The late player presses where the tip was a
reaction time ago, and the early one where it is going to be. The choosy one is late too, but aims
for any of the weights. The peer is the same presses when only what is under the finger is taken.
"""

import argparse
import math
import os
import statistics
import time
from dataclasses import dataclass
from unittest import mock

os.environ["SDL_VIDEODRIVER"] = "dummy"
os.environ["PYGAME_HIDE_SUPPORT_PROMPT"] = "1"

import numpy as np
import pygame

from app.live.gestures import Hold
from app.live.scene import Spot
from app.live.sightings import Sightings, weights_of
from app.session.playlist import Playlist
from app.session.rules import Rules
from app.shell.events import Events
from app.shell.player import Player
from assets.catalogue import Catalogue
from render.theme import Theme
from sim.arrays import Floats
from sim.core.skeleton import Grip

SCENES = ("double", "triple", "simple", "magnets", "spherical-double", "cart")
SIZE, FRAME = (1920, 1080), 1 / 60
DELAY, DELAY_SPREAD = 0.25, 0.05
"""Seconds: the mean and the standard deviation of the reaction time."""
JITTER = 0.02 * min(SIZE)
"""The standard deviation of the aim along each axis, in pixels."""
PATIENCE = 0.6
"""Seconds for which the finger stays down."""


@dataclass(frozen=True)
class Attempt:
    tick: int
    """Of the scene left alone, at which the player's run begins."""
    delay: float
    """Seconds from the weight's passing to the press; negative for an early press."""
    error: Floats
    choice: float = 1.0
    """Which weight is aimed for, from 0 for the first to 1 for the last."""


class ModelPlayer:
    def __init__(self, scene: str) -> None:
        rules = Rules(is_locked=True)
        self._player = Player(
            Playlist.from_names([scene]), Theme.load("dark"), Catalogue(), SIZE, rules
        )
        self._session, self._events = self._player.session, Events(self._player)
        self._session.playback.clock = lambda: 0.0  # no frame is ever late
        self._live = self._session.live
        self._weights = weights_of(self._live.scene.models[0].skeleton).tolist()
        self.play(2)  # the camera settles

    def play(self, seconds: float) -> None:
        for _ in range(round(seconds / FRAME)):
            self._player.update(FRAME, SIZE)

    def attempt(self, attempt: Attempt) -> tuple[bool, bool]:
        """Whether the finger ends up with the weight that it aimed for, and with any weight."""
        mass = self._weights[math.ceil(attempt.choice * len(self._weights)) - 1]
        aim = Spot(0, Grip.on_mass(mass))
        passing = 0.6
        self._begin(attempt.tick)
        self.play(passing)
        seen = self._session.view.framing.camera.to_pixels(self._live.place_of(aim))
        self._begin(attempt.tick)
        self.play(passing + attempt.delay)
        self._finger(pygame.FINGERDOWN, seen + attempt.error)
        self.play(PATIENCE)
        grips = [g.spot.grip for g in self._session.pointers.holding if isinstance(g, Hold)]
        self._finger(pygame.FINGERUP, seen + attempt.error)
        return aim.grip in grips, any(grip.is_mass for grip in grips)

    def microseconds_a_frame(self) -> float:
        """What remembering the weights costs."""
        sightings, camera, times = Sightings(self._live), self._session.view.framing.camera, []
        for _ in range(120):
            self.play(FRAME)
            began = time.perf_counter()
            sightings.note(FRAME, self._live.figures_and_sizes(camera, min(SIZE))[0], camera)
            times.append(time.perf_counter() - began)
        return 1e6 * statistics.median(times)

    def close(self) -> None:
        self._player.close()

    def _begin(self, tick: int) -> None:
        self._live.restart()
        self._live.simulation.advance(tick)
        self._session.playback.reset_pacing()

    def _finger(self, kind: int, pixel: Floats) -> None:
        x, y = (pixel / SIZE).tolist()
        self._events.handle(pygame.Event(kind, touch_id=1, finger_id=1, x=x, y=y))


def attempts(count: int, is_early: bool = False, is_choosy: bool = False) -> list[Attempt]:
    chance = np.random.default_rng(int(is_early))
    late = chance.normal(DELAY, DELAY_SPREAD, count)
    delays = -chance.uniform(0.1, 0.5, count) if is_early else late
    ticks, errors = chance.integers(3000, size=count), chance.normal(0, JITTER, (count, 2))
    choices = 1 - is_choosy * chance.random(count)
    return list(map(Attempt, ticks.tolist(), delays.tolist(), errors, choices.tolist()))


def shares(player: ModelPlayer, tried: list[Attempt]) -> str:
    aimed, anything = np.mean([player.attempt(each) for each in tried], axis=0)
    return f"{aimed:.0%} ({anything:.0%})"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scenes", nargs="*", default=SCENES)
    parser.add_argument("--presses", type=int, default=100)
    options = parser.parse_args()
    pygame.display.init()
    print(
        "| Scene | Late | Late, peer | Early | Early, peer | Choosy | Choosy, peer | µs a frame |"
    )
    print("| --- " * 8 + "|")
    for scene in options.scenes:
        player, cells = ModelPlayer(scene), []
        for kind in ({}, {"is_early": True}, {"is_choosy": True}):
            tried = attempts(options.presses, **kind)
            cells.append(shares(player, tried))
            with mock.patch.object(Sightings, "nearest", return_value=None):
                cells.append(shares(player, tried))
        cost = player.microseconds_a_frame()
        print(f"| `{scene}` | {' | '.join(cells)} | {cost:.0f} |", flush=True)
        player.close()


if __name__ == "__main__":
    main()
