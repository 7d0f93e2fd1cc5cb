"""Sliders for whatever the chosen pendulum's model declares."""

import contextlib
import functools
import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from app.lab.cards.card import Card
from app.lab.context import LabContext
from app.lab.numbers import number_slider
from render.ui.widgets import Button, Choice, Note, Row
from scenes.format.schema import conflicts
from sim.arrays import Floats
from sim.core import keys
from sim.core.editing import carried, edited
from sim.core.parameter import FaultsError, Parameter, Shape, Value
from sim.models.custom.model import Custom
from sim.models.hinged import DRY_FRICTION
from sim.runtime.commands import Edit

_GRAVITIES = {"zero": 0.0, "moon": 1.62, "mars": 3.71, "earth": 9.81, "jupiter": 24.79}
_RARER_FORCES = (keys.DRAG, DRY_FRICTION, *keys.TORQUE)


class Parameters(Card):
    def __init__(self, context: LabContext) -> None:
        super().__init__("parameters", context)
        self._chosen_link = 0
        """From 1; 0 means every link."""
        self._shows_forces: bool | None = None
        """Until someone chooses, those that the pendulum has are shown."""

    @property
    def _link(self) -> int | None:
        is_one = 0 < self._chosen_link <= self.context.model.links > 1
        return self._chosen_link - 1 if is_one else None

    def rows(self) -> Iterator[Row]:
        model, words = self.context.model, self.words
        start = model.described(self.context.simulation.starts[self.context.index])
        offered = [p for p in (*model.parameters, *keys.COMMON) if p.usual and p not in keys.DRIVE]
        constants = [p for p in offered if p.key.startswith("constants.")]
        offered = [p for p in offered if not p.key.startswith("constants.")]
        yield from map(self._slider, constants)
        yield self._slider(keys.GRAVITY)
        yield [
            Button(
                words(f"lab.{name}"),
                functools.partial(self.set, "gravity", g),
                model.gravity == g,
                key=name,
            )
            for name, g in _GRAVITIES.items()
        ]
        usual = (p for p in offered if p.shape is not Shape.PER_LINK and p not in _RARER_FORCES)
        yield from map(self._slider, usual)
        yield from self._force_rows([p for p in _RARER_FORCES if p in offered])
        if model.links > 1:
            link = self._link
            label = words("lab.every_link") if link is None else words("lab.link", number=link + 1)
            yield [Choice(label, self._step_link, key="link")]
        per_link = [p for p in offered if p.shape is Shape.PER_LINK]
        yield from (self._slider(p) for p in per_link if p.key not in start)
        yield [Note(words("lab.start"))]
        yield from (self._slider(p, start[p.key]) for p in per_link if p.key in start)
        yield from self._named_starts(start)

    def _named_starts(self, start: dict[str, Floats]) -> Iterator[Row]:
        """Each coordinate that the user has named, and its rate. Angles are in degrees."""
        model = self.context.model
        scales, first = model.equations.scales.reshape(2, -1), model.start().reshape(2, -1)
        for i, each in enumerate(model.named_coordinates):
            factor = math.degrees(1) if each.unit == "°" else 1.0
            for half, (key, label, unit) in enumerate(
                (
                    (f"coordinates.{each.name}", each.name, each.unit),
                    (f"rates.{each.name}", each.rate_name, each.rate_unit),
                )
            ):
                most = 2 * factor * max((1 + half) * scales[half, i], abs(first[half, i]))
                most = 180 * math.ceil(most / 180) if factor > 1 else float(f"{most:.1g}")
                most = 180 if each.wraps and not half else most
                parameter = Parameter(key, label, unit, -1e9, 1e9, 0, usual=(-most, most))

                def accept(new: Value, key: str = key, factor: float = factor) -> None:
                    assert isinstance(new, float)
                    self.set(key, new / factor)

                value = float(f"{factor * start[key]:.12g}")
                yield [number_slider(parameter, label, value, accept, self.words)]

    def set(self, key: str, value: Value, link: int | None = None) -> None:
        """Raises FaultsError, having changed nothing, if the scene would not be allowed."""
        context, simulation = self.context, self.context.simulation
        if isinstance(context.model, Custom) and key.startswith("constants."):
            value = context.model.constant(
                key, value
            )  # what is typed, such as 2*pi, stays a number
        described = context.model.described(simulation.starts[context.index])
        if key in described:
            described[key][... if link is None else link] = value
            start = context.model.starting_from({k: each.tolist() for k, each in described.items()})
            context.live.place(context.index, start)
            return
        models = context.live.scene.models
        changed = range(len(models)) if key == "gravity" else [context.index]
        for index in changed:
            old, models[index] = models[index], edited(models[index], key, value, link)
            for state in (simulation.starts[index], simulation.pendulums[index].states[0]):
                carried(state, old, models[index])  # to refuse now what could not be carried over
        if faults := conflicts(context.live.scene.with_models(models)):
            raise FaultsError(faults)
        for index in changed:
            context.live.send(Edit(simulation.tick, index, models[index]))

    def _force_rows(self, rarer: list[Parameter]) -> Iterator[Row]:
        """A button offers the drive, and another the rarer forces."""
        model, is_mapped = self.context.model, "map" in self.context.live.scene.instruments
        is_open = self._shows_forces
        if is_open is None:
            is_open = any(model.values[p.key] != p.default for p in rarer)
            self._shows_forces = is_open or None  # a slider taken to zero must not vanish

        def show() -> None:
            self._shows_forces = not is_open

        more = Button(self.words("lab.more_forces"), show, is_open, key="more_forces")
        yield [more] if is_mapped else [self._drive_button(), more]
        yield from self._drive_rows()
        if not is_open:
            return
        # A torque is of interest up to about that of the weight, held out level.
        most = float(f"{2 * model.energy_scale or 1:.1g}")
        for parameter in rarer:
            if parameter in keys.TORQUE and is_mapped:
                continue
            if parameter in keys.TORQUE and parameter.unit == "N·m":
                parameter = replace(parameter, usual=(-most * ("steady" in parameter.key), most))
            yield self._slider(parameter)

    def _drive_button(self) -> Button:
        model, (amplitude, _, _, running) = self.context.model, keys.DRIVE
        is_on = model.shake > 0

        def switch() -> None:
            with contextlib.suppress(FaultsError):
                if not model.has_drive:
                    self.set(amplitude.key, (0.0, float(f"{0.05 * model.span:.2g}")))
                self.set(running.key, not is_on)

        return Button(self.words(f"parameter.{running.key}"), switch, is_on, key=running.key)

    def _drive_rows(self) -> Iterator[Row]:
        model, (amplitude, frequency, _, _) = self.context.model, keys.DRIVE
        if model.has_drive:
            one_axis = replace(amplitude, shape=Shape.NUMBER)
            for axis, value in enumerate(np.array(model.values[amplitude.key]).tolist()):
                label = self.words(f"parameter.{amplitude.key}", axis="xy"[axis])
                accept = functools.partial(self.set, amplitude.key, link=axis)
                key = f"{amplitude.key}.{'xy'[axis]}"
                yield [number_slider(one_axis, label, value, accept, self.words, key)]
            yield self._slider(frequency)

    def _slider(self, parameter: Parameter, values: np.ndarray | None = None) -> Row:
        model, key, link = self.context.model, parameter.key, None
        value: Value | None = model.values[key]
        if parameter.shape is Shape.PER_LINK:
            link, each = self._link, (model.per_link(key) if values is None else values.round(10))
            value = float(each[link or 0]) if link is not None or (each == each[0]).all() else None
            value = parameter.words[0] if value == np.inf else value
        elif key == "links":
            value = model.links
        name = f"parameter.{key}"
        label = self.words(name) if name in self.words else parameter.meaning
        return [
            number_slider(parameter, label, value, lambda new: self.set(key, new, link), self.words)
        ]

    def _step_link(self, step: int) -> None:
        self._chosen_link = (self._chosen_link + step) % (self.context.model.links + 1)
