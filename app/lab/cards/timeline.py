"""Scrubbing through the recent past."""

from collections.abc import Iterator

from app.lab.cards.card import Card
from app.lab.context import LabContext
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
            try:
                seconds = abs(float(typed.replace(",", ".")))
            except ValueError:
                seconds = -1
            if not 0 <= seconds <= kept:
                return words("lab.range", low=0, high=f"{int(100 * kept) / 100} s")
            seek(newest - seconds * TICKS_PER_SECOND)
            return None

        yield [
            Slider(
                words("lab.seconds_back"),
                words("unit.seconds", value=f"{(newest - now) / TICKS_PER_SECOND:.2f}"),
                (now - oldest) / max(newest - oldest, 1),
                lambda position: seek(oldest + position * (newest - oldest)),
                lambda steps: seek(now + steps * _STEP_TICKS),
                enter,
                key="timeline",
            )
        ]
        play = words("lab.play" if playback.paused else "lab.pause")
        yield [
            Button(words("lab.back"), lambda: seek(now - TICKS_PER_SECOND), key="back"),
            Button(
                play, lambda: playback.set_paused(not playback.paused, context.live), key="play"
            ),
            Button(words("lab.latest"), lambda: seek(newest), key="latest"),
            Button(words("lab.again"), context.live.restart, key="again"),
        ]
