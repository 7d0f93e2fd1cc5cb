"""The chosen pendulum's settings: their names in words, and the one way to change them."""

from collections.abc import Iterator, Mapping

from app.lab.context import LabContext
from app.lab.numbers import unit_of, written
from assets.catalogue import Catalogue
from scenes.format.schema import conflicts
from scenes.saving import starting_at
from sim.analysis.settings import NUMBERED_LINKS, Setting, settings_of
from sim.core import keys
from sim.core.editing import carried
from sim.core.model import Model
from sim.core.parameter import FaultsError, Value
from sim.models.custom.model import Custom
from sim.runtime.commands import Edit

Values = Mapping[str, tuple[float | str, str]]
"""By name, each with its unit."""


def label_of(name: str, words: Catalogue) -> str:
    table, _, own = name.partition(".")
    if table in ("constants", "coordinates", "rates"):
        return own + "′" * (table == "rates")
    if f"parameter.{name}" in words:
        return words(f"parameter.{name}", axis="")
    key, _, part = name.rpartition(".")
    if key == keys.DRIVE[0].key:
        return words(f"parameter.{key}", axis=part)
    return f"{label_of(key, words)} {part}" if key else name


def value_in_words(value: float | str, unit: str, words: Catalogue) -> str:
    if isinstance(value, str):
        return words(f"lab.{value}") if f"lab.{value}" in words else value
    return words.decimals(written(value, unit, 5, trim=True))


class Settings:
    def __init__(self, context: LabContext) -> None:
        self._context = context
        self._known: dict[int | None, dict[str, Setting]] = {}
        self._known_for: object = None

    def all(self, link: int | None = None) -> dict[str, Setting]:
        context = self._context
        start = context.simulation.starts[context.index]
        if self._known_for != (now := (context.model, start.tobytes())):
            self._known, self._known_for = {}, now
        if link not in self._known:
            self._known[link] = settings_of(context.model, start, link)
        return self._known[link]

    def find(self, name: str) -> Setting | None:
        number = name.rpartition(".")[2]
        is_link = number.isdecimal() and 0 < int(number) <= self._context.model.links
        return self.all().get(name) or (self.all(int(number) - 1).get(name) if is_link else None)

    def acting(self) -> Iterator[Setting]:
        """Without those that make no difference at present, such as an absent drive's frequency."""
        model = self._context.model
        idle = {
            "drive": not model.has_drive,
            "torque.frequency": not model.values.get("torque.amplitude"),
            "step": not any(each.has_fixed_step for each in self._context.live.scene.models),
            "nudge": model.copies == 1,
        }
        for name, setting in self.all().items():
            if not (idle.get(name) or idle.get(name.partition(".")[0])):
                yield setting

    def values(self) -> Values:
        """Of all that pupils may see. Where links differ, each of the first few has its own.

        Once a hand or an edit has changed the motion, its start says nothing, and is left out.
        """
        found, model = {}, self._context.model
        is_as_set_up = self._context.pendulum.disturbed_at <= self._context.simulation.start_tick
        for whole in (each for each in self.acting() if is_as_set_up or not each.is_start):
            names = [f"{whole.name}.{n + 1}" for n in range(min(model.links, NUMBERED_LINKS))]
            for each in [whole] if whole.value is not None else filter(None, map(self.find, names)):
                if isinstance(each.value, int | float | str) and not self._context.hides(each.name):
                    is_off = each.name.startswith(keys.DRIVE[0].key) and not model.shake
                    found[each.name] = (0.0 if is_off else each.value, unit_of(each.parameter))
        return found

    def set_up(self) -> Model:
        """The model that starts as the pendulum does. Raises FaultsError if there is none."""
        model, start = self._context.model, self._context.simulation.starts[self._context.index]
        return model if (start == model.start()).all() else starting_at(model, start)

    def set(self, name: str, value: Value) -> None:
        """Raises FaultsError, having changed nothing, if the scene would not be allowed."""
        context, setting = self._context, self.find(name)
        assert setting
        if isinstance(context.model, Custom) and name.startswith("constants."):
            value = context.model.constant(name, value)  # a typed 2*pi stays a number
        if not setting.is_start:
            is_shared = name in ("gravity", "step")
            models = context.live.scene.models
            changed = range(len(models)) if is_shared else [context.index]
            self.edit({index: setting.applied(models[index], value) for index in changed})
            return
        assert isinstance(value, float)
        described = context.model.described(context.simulation.starts[context.index])
        place = ... if setting.index is None else setting.index
        described[setting.parameter.key][place] = value / setting.factor
        start = context.model.starting_from({key: each.tolist() for key, each in described.items()})
        context.live.place(context.index, start)

    def edit(self, changed: Mapping[int, Model]) -> None:
        """Give pendulums other models. Raises FaultsError as `set` does."""
        live, simulation = self._context.live, self._context.simulation
        models = live.scene.models
        for index, model in changed.items():
            for state in (simulation.starts[index], simulation.pendulums[index].states[0]):
                carried(state, models[index], model)  # to refuse now what could not be carried over
            models[index] = model
        if faults := conflicts(live.scene.with_models(models)):
            raise FaultsError(faults)
        for index, model in changed.items():
            live.send(Edit(simulation.tick, index, model))
        if live.scene.lab.experiment:
            live.restart()
