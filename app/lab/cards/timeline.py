"""Scrubbing through the recent past."""

import math
from collections.abc import Iterator

from app.lab.cards.card import Card
from app.lab.context import LabContext
from app.lab.numbers import number_typed
from render.ui.widgets import Button, Row, Slider
from sim.tick import TICKS_PER_SECOND

_STEP_TICKS = 30


class Timeline(Card):
    def __init__(self, context: LabContext) -> None:
        super().__init__("timeline", context)

    def rows(self) -> Iterator[Row]:
        context, words, playback = self.context, self.words, self.context.playback
        history = context.simulation.history
        assert history
        oldest, newest = history.oldest, history.newest
        now = min(context.simulation.tick + playback.paused * playback.ticks_owed, newest)

        def seek(tick: float) -> None:
            playback.seek(context.live, min(max(round(tick), history.oldest), history.newest))

        def enter(typed: str) -> str | None:
            kept = (newest - oldest) / TICKS_PER_SECOND
            seconds = abs(number) if (number := number_typed(typed)) is not None else math.inf
            if seconds > kept:
                return words("lab.range", low=0, high=f"{int(100 * kept) / 100} s")
            seek(newest - seconds * TICKS_PER_SECOND)
            return None

        play = "play" if playback.paused else "pause"
        yield [
            Slider(
                words("lab.seconds_back"),
                words("unit.seconds", value=f"{(newest - now) / TICKS_PER_SECOND:.2f}"),
                enter,
                (now - oldest) / max(newest - oldest, 1),
                lambda position: seek(oldest + position * (newest - oldest)),
                lambda steps: seek(now + steps * _STEP_TICKS),
                key="timeline",
            ),
            Button(words("lab.again"), context.live.restart, icon="reset", key="again"),
            Button(
                words("lab.back"), lambda: seek(now - TICKS_PER_SECOND), icon="previous", key="back"
            ),
            Button(
                words(f"lab.{play}"),
                lambda: playback.set_paused(not playback.paused, context.live),
                icon=play,
                key="play",
            ),
            Button(words("lab.latest"), lambda: seek(newest), icon="step", key="latest"),
        ]
