"""What happens while nobody is there: when the hand demonstrates, and the scene changes."""

from collections.abc import Callable

import numpy as np

from app.input.actions import Action
from app.kiosk.touring.demo_hand import DemoHand
from app.screens.challenge.screen import ChallengeScreen
from app.session.session import Session
from scenes.scene import Scene
from sim.arrays import places

_DEMONSTRATE_AT = 0.45
"""A share of the scene's time, unless its file says. Until then it tells its own story."""
_STILL_SECONDS = 2.5
_STILL_SHARE = 0.04
"""A pendulum is still if its masses keep within this share of its length."""
_LOOK_SECONDS = 0.2


def is_timed(scene: Scene) -> bool:
    """Whether it is an experiment that a throw would spoil."""
    return "clock" in scene.instruments and scene.tour.throw is None


class Tour:
    """For one scene."""

    def __init__(self, session: Session, demo_hand: DemoHand, seconds: float) -> None:
        self._session, self._demo_hand, self._seconds = session, demo_hand, seconds
        self._age = self._still_for = self._since_look = 0.0
        self._has_demonstrated, cues = is_timed(session.live.scene), session.live.scene.tour
        self._demonstrate_at = _DEMONSTRATE_AT * seconds if cues.throw is None else cues.throw
        self._pose = np.zeros(0)
        self._game = session.screens[Action.CHALLENGE]
        if isinstance(self._game, ChallengeScreen):  # it has a hand of its own
            self._game.tour()
        elif cues.start:
            session.playback.skip(cues.start)

    @property
    def is_over(self) -> bool:
        return self._age >= self._seconds

    def update(self, elapsed: float) -> None:
        if self._session.playback.is_skipping:
            return
        self._age += elapsed
        if self._game:
            return
        self._still_for = 0.0 if self._demo_hand.is_busy else self._still_for + elapsed
        self._since_look += elapsed
        if self._since_look >= _LOOK_SECONDS:
            self._look()
        is_due = self._age > self._demonstrate_at and not self._has_demonstrated
        if (is_due or self._still_for > _STILL_SECONDS) and not self._demo_hand.is_busy:
            self._has_demonstrated = True
            self._demo_hand.perform()

    def go_on(self, seconds_for: Callable[[Scene], float], build: Scene | None = None) -> "Tour":
        """Open a visitor's `build`, or else the playlist's next scene. Returns its tour."""
        session = self._session
        if build:
            session.present(build, afresh=True)
        else:
            session.show(session.playlist.index + 1, afresh=True)
        session.kept_work.clear()  # what the hand built is nobody's work
        return Tour(session, self._demo_hand, seconds_for(build or session.playlist.current))

    def _look(self) -> None:
        """From the pivots, so that a mere tremble from a drive is not taken for motion."""
        pose = np.concatenate(
            [
                places(each.model.equations.motion(each.states[0])).ravel()
                / each.model.skeleton.reach
                for each in self._session.live.simulation.pendulums
            ]
        )
        self._since_look = 0.0
        if pose.shape != self._pose.shape or np.abs(pose - self._pose).max() > _STILL_SHARE:
            self._pose, self._still_for = pose, 0.0
