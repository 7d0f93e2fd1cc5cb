"""What to do when the motion overflows."""

from app.live.playback import Playback
from app.live.scene import Stage

_AT_ONCE = 30
"""Ticks."""


class Recovery:
    def __init__(self, stage: Stage, playback: Playback) -> None:
        self._stage, self._playback = stage, playback
        self._failed_at: int | None = None

    def recover(self) -> str:
        """The simulation stands at its last good state. If that has failed too, go further back.

        Returns the key of the notice to show.
        """
        simulation, last = self._stage.simulation, self._failed_at
        self._playback.begin_scene()
        self._failed_at = simulation.tick
        if last is None or abs(simulation.tick - last) > _AT_ONCE:
            return "notice.went_back"
        if simulation.time > 0:
            self._stage.restart()
            return "notice.restarted"
        self._playback.set_paused(True, self._stage)
        return "notice.stopped"
