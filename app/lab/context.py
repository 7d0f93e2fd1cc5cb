"""What every instrument works on: the running scene, the chosen pendulum and its record."""

from app.lab.recording import Recording
from app.live.playback import Playback
from app.live.scene import LiveScene
from assets.catalogue import Catalogue
from render.theme import Theme
from sim.analysis.signals import Samples
from sim.arrays import Floats
from sim.core.model import Model
from sim.runtime.pendulum import Pendulum
from sim.tick import TICKS_PER_SECOND

_ALWAYS_RECORDED = 3
"""The first pendulums of a scene. A later one is recorded only while it is the chosen one."""


class LabContext:
    def __init__(self, live: LiveScene, playback: Playback, words: Catalogue, theme: Theme) -> None:
        self.live, self.simulation = live, live.simulation
        self.playback, self.words, self.theme = playback, words, theme
        self.index = 0
        recorded = range(min(len(live.scene.entries), _ALWAYS_RECORDED))
        self._recordings = {index: Recording(live.scene.models[index]) for index in recorded}
        live.watchers.append(self._record)
        self.simulation.when_future_is_lost.append(self._forget_after)

    @property
    def pendulum(self) -> Pendulum:
        return self.simulation.pendulums[self.index]

    @property
    def model(self) -> Model:
        return self.pendulum.model

    @property
    def color(self) -> Floats:
        color: Floats = self.live.colors(self.theme)[self.index][0]
        return color

    def stop_recording(self) -> None:
        self.live.watchers.remove(self._record)

    def choose(self, index: int) -> None:
        if self.index >= _ALWAYS_RECORDED:
            del self._recordings[self.index]
        self.index = index % len(self.simulation.pendulums)
        self._recordings.setdefault(self.index, Recording(self.model))

    def recent(self, seconds: float, undisturbed: bool = False) -> Samples:
        """The quantities at each tick since the clock began or else the last disturbance."""
        simulation, pendulum = self.simulation, self.pendulum
        since = pendulum.disturbed_at if undisturbed else simulation.start_tick
        if undisturbed and pendulum.hands:
            since = simulation.tick
        after = max(simulation.tick - seconds * TICKS_PER_SECOND, since)
        return self._recordings[self.index].between(after, simulation.tick)

    def _record(self) -> None:
        for index, recording in self._recordings.items():
            pendulum = self.simulation.pendulums[index]
            if len(pendulum.path):
                recording.add(pendulum, self.simulation.start_tick)

    def _forget_after(self, tick: int) -> None:
        for recording in self._recordings.values():
            recording.forget_after(tick)
