"""The menus that say what was chosen from the file, and let the user choose otherwise."""

from collections.abc import Callable, Iterator
from functools import partial

from app.lab.dock.menus import choice
from app.lab.numbers import number_typed, written
from app.recordings.recording import Column
from app.screens.twin.findings import assumptions
from app.screens.twin.study import Study
from app.screens.twin.widgets import Chooser
from assets.catalogue import Catalogue
from render.ui.widgets import Button, Field, Menu, Note, Row
from sim.analysis.fit import MODELS

_AUTO = "auto"
_UNITS = ("°", "rad", "°/s", "rad/s", "m", "cm", "mm", "m/s", "m/s²")
_MOST_LISTED, _LONGEST_NAME = 120, 26


class Choosers:
    """Made afresh for each frame."""

    def __init__(self, study: Study, words: Catalogue) -> None:
        self._study, self._words, self._request = study, words, study.choices.request
        self._twin = study.outcome.twin if study.outcome else None
        self._auto = words("chooser.auto")

    def menus(self) -> list[Menu]:
        return [Chooser(m.label, rows=m.rows, step=m.step, key=m.key) for m in self._menus()]

    def more(self) -> Menu:
        return Menu(self._words("chooser.more"), rows=self._rarer, key="choose.more", share=0.01)

    def _menus(self) -> Iterator[Menu]:
        recording = self._study.recording
        if recording:
            yield self._model()
            yield self._signal()
            if recording.runs[1:]:
                yield self._run(len(recording.runs))
        yield self._time()
        if recording:
            yield self._span()

    def _label(self, name: str, value: str) -> str:
        return self._words("chooser.chosen", name=self._words(f"chooser.{name}"), value=value)

    def _choice(
        self,
        name: str,
        labels: dict[str, str],
        chosen: str | None,
        used: str,
        accept: Callable[[str | None], object],
    ) -> Menu:
        """`used` names what the fit took, for when nothing is `chosen`."""
        labels = {_AUTO: self._auto, **labels}
        return choice(
            labels,
            chosen or _AUTO,
            lambda value: accept(None if value == _AUTO else value),
            f"choose.{name}",
            self._label(name, labels.get(chosen or used, chosen or self._auto)),
        )

    def _model(self) -> Menu:
        def accept(model: str | None) -> None:
            self._study.ask(model=model, length=self._request.length if model == "simple" else None)

        labels = {name: self._words(f"chooser.{name}") for name in MODELS}
        used = self._twin.fit.hypothesis.name if self._twin else _AUTO
        return self._choice("model", labels, self._request.model, used, accept)

    def _run(self, count: int) -> Menu:
        def accept(run: str | None) -> None:
            self._study.ask(run=run and int(run), signals=(), start=None, end=None)

        labels = {str(n): f"#{n}" for n in range(1, min(count, _MOST_LISTED) + 1)}
        used = str(self._twin.run_number) if self._twin else _AUTO
        chosen = str(self._request.run) if self._request.run else None
        return self._choice("run", labels, chosen, used, accept)

    def _time(self) -> Menu:
        """If the file could not be read, its columns are known only by number."""
        study, run = self._study, self._study.run
        if run:
            labels = self._listed([*filter(None, [run.time]), *run.columns])
        else:
            labels = {str(n): self._words("chooser.column", number=n) for n in range(1, 7)}
        used = str(run.time.number) if run and run.time else _AUTO
        accept = partial(study.read_with, rate=study.choices.rate)
        return self._choice("time", labels, study.choices.time, used, accept)

    def _signal(self) -> Menu:
        study, run, chosen = self._study, self._study.run, self._request.signals
        labels = self._listed(list(run.columns) if run else [])

        def toggle(number: str) -> None:
            others = tuple(each for each in chosen if each != number)
            study.ask(signals=others if number in chosen else (*others, number))

        def rows() -> Iterator[Row]:
            yield [Note(self._words("chooser.several"))]
            reset = partial(study.ask, signals=())
            yield [Button(self._auto, reset, not chosen, closes=True, key="choose.signal.auto")]
            for number, label in labels.items():
                action = partial(toggle, number)
                yield [Button(label, action, number in chosen, key=f"choose.signal.{number}")]

        used = [str(each.number) for each in self._twin.source.columns] if self._twin else []
        names = ", ".join(labels.get(number, number) for number in chosen or used)
        label = self._label("signal", _shortened(names, 2 * _LONGEST_NAME) or self._auto)
        return Menu(label, rows=rows, key="choose.signal")

    def _span(self) -> Menu:
        study, words, request = self._study, self._words, self._request
        start, end = request.start, request.end
        if self._twin:
            start = self._twin.fit.start if start is None else start
            end = self._twin.fit.end if end is None else end

        def enter(name: str, typed: str) -> str | None:
            ends = {"start": request.start, "end": request.end, name: number_typed(typed)}
            first, last = ends["start"], ends["end"]
            if ends[name] is None or (first is not None and last is not None and first >= last):
                return words("chooser.backwards")
            study.ask(**ends)
            return None

        def rows() -> Iterator[Row]:
            is_auto = request.start is None and request.end is None
            reset = partial(study.ask, start=None, end=None)
            yield [Button(self._auto, reset, is_auto, closes=True, key="choose.span.auto")]
            for label, name, time in (("from", "start", start), ("to", "end", end)):
                shown = "…" if time is None else f"{time:.2f} s"
                accept = partial(enter, name)
                yield [Field(words(f"chooser.{label}"), shown, accept, key=f"choose.{name}")]

        times = {n: "…" if t is None else f"{t:.1f}" for n, t in (("start", start), ("end", end))}
        value = self._auto if start is None and end is None else words("chooser.times", **times)
        return Menu(self._label("span", value), rows=rows, key="choose.span")

    def _rarer(self) -> Iterator[Row]:
        study, request, choices = self._study, self._request, self._study.choices
        if study.recording:
            units = {unit: unit for unit in _UNITS}
            yield [self._choice("unit", units, request.unit, _AUTO, lambda u: study.ask(unit=u))]
            yield self._number("length", request.length, "m", 1e3, self._give_length)
        yield self._number("rate", choices.rate, "Hz", 1e9, partial(study.read_with, choices.time))
        if self._twin:
            yield from assumptions(self._twin, self._words)

    def _give_length(self, length: float | None) -> None:
        self._study.ask(length=length, model="simple" if length else self._request.model)

    def _number(
        self,
        name: str,
        value: float | None,
        unit: str,
        most: float,
        accept: Callable[[float | None], object],
    ) -> Row:
        words, key = self._words, f"choose.{name}"

        def enter(typed: str) -> str | None:
            if (number := number_typed(typed)) is None or not 1e-3 <= number <= most:
                return words("lab.range", low="0.001", high=f"{most:,.0f} {unit}")
            accept(number)
            return None

        if not value:
            return [Field(words(f"chooser.{name}"), "…", enter, key=key)]
        return [
            Field(words(f"chooser.{name}"), written(value, unit, 6, trim=True), enter, key=key),
            Button(words("chooser.clear"), partial(accept, None), icon="bin", key=f"{key}.clear"),
        ]

    def _listed(self, columns: list[Column]) -> dict[str, str]:
        return {
            str(each.number): _shortened(each.heading, _LONGEST_NAME)
            or self._words("chooser.column", number=each.number)
            for each in sorted(columns, key=lambda each: each.number)[:_MOST_LISTED]
        }


def _shortened(name: str, most: int) -> str:
    """In the middle, since an axis or a unit often ends a heading."""
    return name if len(name) <= most else f"{name[: most // 2 - 2]}…{name[-most // 2 - 1 :]}"
