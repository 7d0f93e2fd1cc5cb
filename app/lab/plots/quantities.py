"""Which quantity an axis shows, and the menu that chooses another."""

import functools
from collections.abc import Callable, Iterator
from dataclasses import replace

from app.lab.context import LabContext
from app.lab.dock.menus import choice
from app.lab.numbers import number_slider
from app.lab.plots.axes import name_of
from render.ui.widgets import Menu, Row
from scenes.scene import PlotChoice
from sim.analysis.quantities import (
    Quantity,
    coordinate_pairs,
    main_coordinate,
    quantity_named,
)
from sim.core.model import Model
from sim.core.parameter import Parameter, Shape, Value


@functools.lru_cache(maxsize=64)
def chosen_quantity(model: Model, given: PlotChoice, axis: str) -> Quantity:
    """The chosen one; or else what suits the kind of plot and the model."""
    is_alone = given.kind in ("time", "spectrum")
    usual = {"x": "angle1", "y": "angle1" if is_alone else "rate1"}
    if given.kind == "section":
        if model.links > 1:
            usual = {"x": "angle2", "y": "rate2"}
        elif not model.strobe_frequency:
            usual = {"x": "length1", "y": "vy1"}
    if pairs := coordinate_pairs(model):
        main = pairs.pop(main_coordinate(model))
        # On the section the main coordinate is always the same, unless time is the trigger.
        is_fixed = given.kind == "section" and pairs and not model.strobe_frequency
        value, rate = pairs[0] if is_fixed else main
        usual = {"x": value.name, "y": (value if is_alone else rate).name}
    found = quantity_named(model, getattr(given, axis)) or quantity_named(model, usual[axis])
    assert found
    return found


def quantity_menu(
    context: LabContext, chosen: Quantity, accept: Callable[[str], None], axis: str, key: str
) -> Menu:
    """It lists the quantities of one mass at a time, under a slider that chooses the mass."""
    words, count = context.words, context.model.equations.count
    mass = count if chosen.mass == "_tip" else int(chosen.mass or 1)

    def choose_mass(number: Value) -> None:
        assert isinstance(number, float)
        accept(f"{chosen.kind if chosen.mass else 'angle'}{number:.0f}")

    def above() -> Iterator[Row]:
        if count > 1:
            masses = Parameter(f"{key}.mass", "", "", 1, count, 1, Shape.COUNT, usual=(1, count))
            yield [number_slider(masses, words("lab.which_mass"), mass, choose_mass, words)]

    def listing() -> Menu:
        """Only when it is wanted, since naming every quantity is slow."""
        labels = {each.name: name_of(each, words) for each in _listed(context.quantities(), mass)}
        return choice(labels, chosen.name, accept, key, label, above)

    label = f"{'↑' if axis == 'y' else '→'} {name_of(chosen, words)}"
    return Menu(label, rows=lambda: listing().rows(), step=lambda by: listing().adjust(by), key=key)


def _listed(offered: list[Quantity], mass: int) -> list[Quantity]:
    own = [replace(each, mass=str(mass)) for each in offered if each.mass == "1"]
    return [
        *(q for q in offered if q.label),
        *own,
        *(q for q in offered if not (q.mass or q.label)),
    ]
