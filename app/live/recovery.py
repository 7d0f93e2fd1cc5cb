"""What to do when the motion overflows."""

from app.live.playback import Playback
from app.live.scene import LiveScene

_AT_ONCE = 30
"""Ticks."""


class Recovery:
    def __init__(self, live: LiveScene, playback: Playback) -> None:
        self._live, self._playback = live, playback
        self._failed_at: int | None = None

    def recover(self) -> str:
        """The simulation stands at its last good state. If that has failed too, go further back.

        Returns the key of the notice to show.
        """
        simulation, last = self._live.simulation, self._failed_at
        self._playback.reset_pacing()
        self._failed_at = simulation.tick
        if last is None or abs(simulation.tick - last) > _AT_ONCE:
            return "notice.went_back"
        if simulation.time > 0:
            self._live.restart()
            return "notice.restarted"
        self._playback.set_paused(True, self._live)
        return "notice.stopped"
