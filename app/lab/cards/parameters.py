"""The panel's page of sliders: the scene's few, and the rest behind More."""

import contextlib
import functools
from collections.abc import Iterator
from dataclasses import replace

from app.lab.cards.card import Card
from app.lab.context import LabContext
from app.lab.dock.menus import choice
from app.lab.numbers import number_slider, number_typed
from app.lab.settings import Settings, label_of
from render.ui.widgets import Button, Field, Note, Row
from scenes.scene import SliderChoice
from sim.analysis.settings import Setting
from sim.core import keys
from sim.core.parameter import FaultsError, Shape

_GRAVITIES = {"zero": 0.0, "moon": 1.62, "mars": 3.71, "earth": 9.81, "jupiter": 24.79}
_USUAL = ("length", "stiffness", "strength", "mass", "angle", "gravity", "damping")
_MOST_USUAL = 6
_NEAR_ENOUGH = 0.01
"""How far off a guess at a hidden value may be, as a share of it."""


class Parameters(Card):
    def __init__(self, context: LabContext, settings: Settings) -> None:
        super().__init__("parameters", context)
        self._settings, self._shows_more = settings, False
        self._chosen_link = 0
        """From 1; 0 means every link."""
        self._guesses: dict[str, float] = {}
        self._first: dict[int, tuple[SliderChoice, ...]] = {}

    @property
    def first(self) -> tuple[SliderChoice, ...]:
        """The sliders before More. They are chosen once, so that none comes or goes in use."""
        index = self.context.index
        if index not in self._first:
            self._first[index] = self.context.live.scene.lab.sliders or self._usual()
        return self._first[index]

    def rows(self) -> Iterator[Row]:
        for slider in self.first:
            if setting := self._settings.find(slider.name):
                yield from self._rows_for(setting, slider.ends)
        more = self.words("lab.fewer" if self._shows_more else "lab.more")
        yield [Button(more, self._toggle_more, key="more")]
        if self._shows_more:
            yield from self._rest()

    def _usual(self) -> tuple[SliderChoice, ...]:
        acting = {each.name: each for each in self._settings.acting()}
        constants = [name for name in acting if name.startswith("constants.")]
        forcing = [n for n in acting if n.startswith(("drive.", "torque.")) and acting[n].value]
        names = [*forcing, *constants[:4], *(name for name in _USUAL if name in acting)]
        return tuple(map(SliderChoice, names[:_MOST_USUAL]))

    def _rest(self) -> Iterator[Row]:
        """Whatever makes other sliders come or go stands above them."""
        context, words, model = self.context, self.words, self.context.model
        shown = {slider.name for slider in self.first}
        acting = [each for each in self._settings.acting() if each.name not in shown]
        is_mapped = "map" in context.live.scene.instruments
        for setting in acting:
            is_barred = is_mapped and setting.name.startswith("torque.")
            is_later = setting.is_start or setting.name.startswith(("drive.", "step", "method"))
            if not (is_barred or is_later or setting.parameter.shape is Shape.PER_LINK):
                yield from self._rows_for(setting)
        link = self._chosen_link - 1 if 0 < self._chosen_link <= model.links > 1 else None
        if model.links > 1:
            numbered = {str(n): words("lab.link", number=n) for n in range(1, model.links + 1)}
            labels = {"0": words("lab.every_link"), **numbered}
            yield [choice(labels, str(0 if link is None else link + 1), self._choose_link, "link")]
        own = [each for each in self._settings.all(link).values() if each.name not in shown]
        for setting in own:
            if setting.parameter.shape is Shape.PER_LINK and not setting.is_start:
                yield from self._rows_for(setting)
        if starts := [each for each in own if each.is_start]:
            yield [Note(words("lab.start"))]
            for row in (row for setting in starts for row in self._rows_for(setting)):
                yield [replace(each, follows=True) for each in row]
        if not is_mapped:
            label = words(f"parameter.{keys.DRIVE[3].key}")
            yield [Button(label, self._switch_drive, model.shake > 0, key=keys.DRIVE[3].key)]
        for prefix in ("drive.", "method", "step"):
            yield from (r for s in acting if s.name.startswith(prefix) for r in self._rows_for(s))

    def _rows_for(self, setting: Setting, ends: tuple[float, float] | None = None) -> Iterator[Row]:
        words, name, parameter = self.words, setting.name, setting.parameter
        label, accept = label_of(name, words), functools.partial(self._settings.set, name)
        if self.context.hides(name):
            yield from self._guess_rows(setting, label)
        elif parameter.shape is Shape.WORD:
            labels = {word: words(f"lab.{word}_method") for word in parameter.words}
            named = words("lab.named", name=label, value=labels[str(setting.value)])
            yield [choice(labels, str(setting.value), self._choose_method, name, named)]
        else:
            parameter = replace(parameter, usual=ends or parameter.usual)
            yield [number_slider(parameter, label, setting.value, accept, words, name)]
            if name == "gravity":
                yield [
                    Button(
                        words(f"lab.{n}"),
                        functools.partial(accept, g),
                        setting.value == g,
                        key=n,
                        follows=True,
                    )
                    for n, g in _GRAVITIES.items()
                ]

    def _guess_rows(self, setting: Setting, label: str) -> Iterator[Row]:
        """A hidden value is never shown, but a guess at it can be checked."""
        words, name, value = self.words, setting.name, setting.value

        def enter(typed: str) -> str | None:
            if (guess := number_typed(typed)) is None:
                return words("lab.not_a_number")
            self._guesses[name] = guess
            return None

        if isinstance(value, int | float):
            guess, verdict = self._guesses.get(name), "guess"
            if guess is not None:
                is_right = abs(guess - value) <= _NEAR_ENOUGH * abs(value)
                verdict = "right" if is_right else "too_high" if guess > value else "too_low"
            yield [Field(label, "?" if guess is None else f"{guess:g} ?", enter, key=name)]
            yield [
                Note(
                    words(f"lab.{verdict}"),
                    "quiet_text" if guess is None else "accent",
                    follows=True,
                )
            ]

    def _choose_method(self, method: str) -> None:
        try:
            self._settings.set("method", method)
        except FaultsError as error:
            self.context.notify("lab.conflict", reason=error.faults[0].message)

    def _switch_drive(self) -> None:
        model, (amplitude, _, _, running) = self.context.model, keys.DRIVE
        changes: dict[str, object] = {running.key: not model.shake}
        if not model.has_drive:
            changes[amplitude.key] = (0.0, float(f"{0.05 * model.span:.2g}"))
        with contextlib.suppress(FaultsError):
            self._settings.edit({self.context.index: model.changed(**changes)})

    def _toggle_more(self) -> None:
        self._shows_more = not self._shows_more

    def _choose_link(self, number: str) -> None:
        self._chosen_link = int(number)
