"""What every instrument works on: the running scene, the chosen pendulum and its record."""

from collections.abc import Callable, Collection
from typing import NamedTuple

from app.lab.recording import Recording
from app.live.playback import Playback
from app.live.scene import LiveScene
from assets.catalogue import Catalogue
from render.theme import Theme
from sim.analysis.quantities import Quantity, quantities_of
from sim.analysis.signals import Samples
from sim.arrays import Floats
from sim.core.model import Model
from sim.runtime.history import HORIZON
from sim.runtime.pendulum import Pendulum
from sim.tick import TICKS_PER_SECOND

_ALWAYS_RECORDED = 3
"""The first pendulums of a scene. A later one is recorded only while something shows it."""
_SHORT_HORIZON = 60 * TICKS_PER_SECOND
"""For what is recorded only to be plotted."""


class Source(NamedTuple):
    """What one recording follows."""

    pendulum: int
    copy: int = 0
    last_mass: int | None = None


class LabContext:
    def __init__(
        self,
        live: LiveScene,
        playback: Playback,
        words: Catalogue,
        theme: Theme,
        notify: Callable[..., None] = lambda key, **values: None,
    ) -> None:
        self.live, self.simulation = live, live.simulation
        self.playback, self.words, self.theme, self.notify = playback, words, theme, notify
        self.index = 0
        self._recordings: dict[Source, Recording] = {}
        self.record_also(())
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

    @property
    def run(self) -> object:
        """Equal for as long as the chosen pendulum is left alone."""
        return self.index, self.model, self.pendulum.disturbed_at

    def hides(self, name: str) -> bool:
        return self.live.scene.lab.hides(name)

    def quantities(self) -> list[Quantity]:
        """Those that pupils may see."""
        return [
            q for q in quantities_of(self.model) if not (q.unit == "J" and self.hides("energy"))
        ]

    def label_of(self, index: int) -> str:
        own = self.words.pick(self.live.scene.entries[index].label)
        return own or self.words("lab.pendulum", number=index + 1)

    def stop_recording(self) -> None:
        self.live.watchers.remove(self._record)

    def choose(self, index: int) -> None:
        self.index = index % len(self.simulation.pendulums)
        self.record_also(list(self._recordings))

    def record_also(self, sources: Collection[Source]) -> None:
        """From now on, in place of any that were asked for before."""
        models, old = self.live.scene.models, self._recordings
        usual = map(Source, (*range(min(len(models), _ALWAYS_RECORDED)), self.index))
        horizons = dict.fromkeys(sources, _SHORT_HORIZON) | dict.fromkeys(usual, HORIZON)
        self._recordings = {
            source: old.get(source) or Recording(models[source.pendulum], ticks, *source[1:])
            for source, ticks in horizons.items()
        }

    def recent(
        self, seconds: float, undisturbed: bool = False, source: Source | None = None, lag: int = 0
    ) -> Samples:
        """The quantities at each tick since the clock began or else the last disturbance, up to
        `lag` ticks ago."""
        recording, after, until = self._span(seconds, undisturbed, source, lag)
        return recording.between(after, until)

    def recent_rows(
        self, seconds: float, undisturbed: bool = False, source: Source | None = None, lag: int = 0
    ) -> Floats:
        """As `recent`, without the cost of the slopes."""
        recording, after, until = self._span(seconds, undisturbed, source, lag)
        return recording.rows(after, until)

    def measure(self, source: Source) -> None:
        """Now, so that `recent` will find the ticks so far ready."""
        if recording := self._recordings.get(source):
            recording.measure()

    def _span(
        self, seconds: float, undisturbed: bool, source: Source | None, lag: int
    ) -> tuple[Recording, float, int]:
        source, simulation = source or Source(self.index), self.simulation
        pendulum, until = simulation.pendulums[source.pendulum], simulation.tick - lag
        since = pendulum.disturbed_at if undisturbed else simulation.start_tick
        if undisturbed and pendulum.hands:
            since = until
        recording = self._recordings.get(source) or Recording(pendulum.model, 0, 0, None)
        return recording, max(until - seconds * TICKS_PER_SECOND, since), until

    def _record(self) -> None:
        for source, recording in self._recordings.items():
            pendulum = self.simulation.pendulums[source.pendulum]
            if len(pendulum.path):
                recording.add(pendulum, self.simulation.start_tick)
        # One at a time, so that they do not all fall due in the same frame.
        fullest = max(self._recordings.values(), key=lambda each: each.fullness)
        if fullest.fullness >= 1:
            fullest.relieve()

    def _forget_after(self, tick: int) -> None:
        for recording in self._recordings.values():
            recording.forget_after(tick)
