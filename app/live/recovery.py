"""What to do when the motion cannot go on."""

from app.live.playback import Playback
from app.live.scene import LiveScene
from sim.integrate.step_control import TooFastError
from sim.runtime.commands import Stop

_AT_ONCE = 30
"""Ticks."""


class Recovery:
    def __init__(self, live: LiveScene, playback: Playback, may_stop: bool) -> None:
        """In an exhibit nothing may stand still, so a failed formula starts again."""
        self._live, self._playback, self._may_stop = live, playback, may_stop
        self._failed_at: int | None = None

    def recover(self, error: TooFastError) -> str | None:
        """The simulation stands at its last good state. If that has failed too, go further back.

        Returns the key of the notice to show. A formula would only fail again, so its pendulum is
        stopped, and says why for as long as it stands.
        """
        simulation, last = self._live.simulation, self._failed_at
        self._playback.reset_pacing()
        if self._may_stop and error.cause and error.pendulum is not None:
            self._live.send(Stop(simulation.tick, error.pendulum, str(error)))
            return None
        self._failed_at = simulation.tick
        if last is None or abs(simulation.tick - last) > _AT_ONCE:
            return "notice.went_back"
        if simulation.time > 0:
            self._live.restart()
            return "notice.restarted"
        self._playback.set_paused(True, self._live)
        return "notice.stopped"
