"""A pendulum's normal modes, each a button that starts it."""

import functools
from collections.abc import Iterator

from app.lab.background import ModeFinder
from app.lab.cards.card import Card
from app.lab.context import LabContext
from app.lab.dock.menus import choice
from app.lab.numbers import number_slider, written
from render.ui.widgets import Button, Note, Row
from sim.analysis.modes import Mode
from sim.core.parameter import Parameter, Value

_SIZE = Parameter("mode_size", "", "%", 1e-3, 50, 20, usual=(0.1, 50))
_PER_PAGE = 6


class Modes(Card):
    has_columns = True

    def __init__(self, context: LabContext) -> None:
        super().__init__("modes", context)
        self.finder = ModeFinder()
        self._percent, self._page = 20.0, 0
        self._started: tuple[Mode, int] | None = None

    def rows(self) -> Iterator[Row]:
        words, modes = self.words, self.finder.modes_of(self.context.model)
        if not modes:
            yield [Note(words("lab.measuring" if modes is None else f"lab.{self.finder.why_none}"))]
            return
        first = self._page % -(-len(modes) // _PER_PAGE) * _PER_PAGE
        page = modes[first : first + _PER_PAGE]
        for number, mode in enumerate(page, first + 1):
            frequency, period = (
                written(mode.frequency, "Hz", 5, uncertainty=mode.uncertainty),
                written(
                    1 / mode.frequency, "s", 5, uncertainty=mode.uncertainty / mode.frequency**2
                ),
            )
            label = words("lab.mode", number=number, frequency=frequency, period=period)
            is_running = self._started == (mode, self.context.pendulum.disturbed_at)
            yield [
                Button(
                    label,
                    functools.partial(self._start, mode),
                    is_running,
                    key=f"mode{number - first}",
                )
            ]
        if (count := len(modes)) > _PER_PAGE:
            labels = {
                str(n): words("lab.page", count=last - n, first=n + 1, last=last, all=count)
                for n in range(0, count, _PER_PAGE)
                for last in [min(n + _PER_PAGE, count)]
            }
            yield [choice(labels, str(first), self._turn_page, "modes.page")]
        yield [number_slider(_SIZE, words("lab.mode_size"), self._percent, self._resize, words)]

    def _start(self, mode: Mode) -> None:
        context = self.context
        context.live.place(
            context.index, context.model.at_rest() + self._percent / 100 * mode.shape
        )
        self._started = (mode, context.pendulum.disturbed_at)

    def _resize(self, percent: Value) -> None:
        assert isinstance(percent, float)
        self._percent = percent
        if (
            self._started
            and self._started[1] == self.context.pendulum.disturbed_at
            and self._started[0] in (self.finder.modes_of(self.context.model) or [])
        ):
            self._start(self._started[0])

    def _turn_page(self, first: str) -> None:
        self._page = int(first) // _PER_PAGE
