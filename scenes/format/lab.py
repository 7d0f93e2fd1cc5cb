"""The tables that set up the lab: [lab], [sweep] and [[plot]]."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from typing import Any

from scenes.format.instruments import CARDS, DISPLAYS, OVERLAYS
from scenes.format.vocabulary import (
    ENDS,
    EXPERIMENT,
    LAB_KEYS,
    MOST_NAMES,
    MOST_PLOTS,
    PLOT_KINDS,
    PLOT_SWITCHES,
    READINGS,
    SWEEP_KEYS,
    quoted,
)
from scenes.scene import LabChoice, PlotChoice, Scene, SliderChoice, SweepChoice
from sim.analysis.quantities import coordinate_pairs, quantities_of, quantity_named
from sim.analysis.settings import names_of
from sim.core.model import Model
from sim.core.parameter import Fault, named, not_allowed, not_named, read_all, unknown_keys
from sim.formula.syntax import canonical

_Table = Mapping[str, object]


def with_lab(scene: Scene, document: _Table, faults: list[Fault]) -> Scene:
    """Names are those of the scene's first pendulum."""
    model, found = scene.models[0] if scene.entries else None, dict[str, list[Fault]]()
    tables = {name: _table(name, document, faults) for name in ("lab", "sweep")}
    scene = replace(
        scene,
        plots=_plots(document.get("plot", []), model, faults),
        lab=_lab(tables["lab"], model, found.setdefault("lab", [])),
        sweep=_sweep(tables["sweep"], model, found.setdefault("sweep", []))
        if "sweep" in document
        else None,
    )
    faults += (fault.within(name) for name, own in found.items() for fault in own)
    return scene


def suited(scene: Scene) -> Scene:
    """Without whatever names a part that its first pendulum no longer has."""
    model, lab, sweep = scene.models[0], scene.lab, scene.sweep
    names = names_of(model)
    lab = replace(
        lab,
        sliders=tuple(slider for slider in lab.sliders if slider.name in names),
        hide=tuple(name for name in lab.hide if name in _hideable(model)),
        reading=lab.reading * bool(lab.reading in READINGS or quantity_named(model, lab.reading)),
    )
    plots = (p for p in scene.plots if all(quantity_named(model, n) for n in (p.x, p.y) if n))
    sweep = sweep if sweep and sweep.vary in _sweepable(model) else None
    return replace(scene, lab=lab, sweep=sweep, plots=tuple(plots))


def _table(name: str, document: _Table, faults: list[Fault]) -> _Table:
    if isinstance(given := document.get(name, {}), dict):
        return given
    faults.append(not_allowed(name, given, f"a [{name}] table"))
    return {}


def _lab(table: _Table, model: Model | None, faults: list[Fault]) -> LabChoice:
    faults += unknown_keys(table, LAB_KEYS)
    if "half" in table and "full" in table:
        faults.append(Fault("full", "only one display can be large; remove half or full"))
    hideable, reading = _hideable(model) if model else None, table.get("reading", "")
    return LabChoice(
        sliders=tuple(_slider(each, model, faults) for each in _listed("sliders", table, faults)),
        reading=named(reading)
        if named(reading) in READINGS
        else _quantity("reading", reading, model, faults, READINGS),
        experiment=bool(read_all([EXPERIMENT], table, faults)["experiment"]),
        hide=tuple(_name("hide", n, hideable, faults) for n in _listed("hide", table, faults)),
        half=_name("half", table["half"], DISPLAYS, faults) if "half" in table else "",
        full=_name("full", table["full"], DISPLAYS, faults) if "full" in table else "",
    )


def _slider(given: object, model: Model | None, faults: list[Fault]) -> SliderChoice:
    table, found = given if isinstance(given, dict) else {"key": given}, list[Fault]()
    found += unknown_keys(table, ("key", "from", "to"))
    name = _name("sliders", table.get("key", ""), names_of(model) if model else None, faults)
    ends = _ends(table, found) if table.keys() & {"from", "to"} else None
    faults += (replace(fault, key=f"sliders, {fault.key}") for fault in found)
    return SliderChoice(name, ends)


def _sweep(table: _Table, model: Model | None, faults: list[Fault]) -> SweepChoice:
    faults += unknown_keys(table, ("vary", "from", "to", *(each.key for each in SWEEP_KEYS)))
    if "vary" not in table:
        faults.append(Fault("vary", 'missing; name what is swept, as in vary = "angle"'))
        return SweepChoice("", (0, 1))
    vary = _name("vary", table["vary"], _sweepable(model) if model else None, faults)
    values: dict[str, Any] = read_all(SWEEP_KEYS, table, faults)
    return SweepChoice(vary, _ends(table, faults), int(values.pop("count")), **values)


def _ends(table: _Table, faults: list[Fault]) -> tuple[float, float]:
    before = len(faults)
    faults += (Fault(p.key, "missing; give both from and to") for p in ENDS if p.key not in table)
    low, high = read_all(ENDS, table, faults).values()
    assert isinstance(low, int | float)
    assert isinstance(high, int | float)
    if low >= high and len(faults) == before:
        faults.append(not_allowed("to", table["to"], f"a number above from, which is {low:g}"))
    return low, high


def _plots(given: object, model: Model | None, faults: list[Fault]) -> tuple[PlotChoice, ...]:
    tables = [given] if isinstance(given, dict) else given
    if (
        not isinstance(tables, list)
        or len(tables) > MOST_PLOTS
        or not all(isinstance(t, dict) for t in tables)
    ):
        faults.append(not_allowed("plot", given, f"up to {MOST_PLOTS} [[plot]] tables"))
        return ()
    plots = []
    for number, table in enumerate(tables, 1):
        found = unknown_keys(table, ("kind", "x", "y", *(each.key for each in PLOT_SWITCHES)))
        kind = _name("kind", table.get("kind", "time"), PLOT_KINDS, found)
        x, y = (_quantity(axis, table.get(axis, ""), model, found) for axis in "xy")
        switches = {key: bool(on) for key, on in read_all(PLOT_SWITCHES, table, found).items()}
        plots.append(PlotChoice(kind, x, y, **switches))
        faults += (fault.within(f"plot {number}") for fault in found)
    return tuple(plots)


def _quantity(
    key: str, given: object, model: Model | None, faults: list[Fault], others: Sequence[str] = ()
) -> str:
    """A coordinate's name keeps its case, and any other name may be in either."""
    if not isinstance(given, str):
        faults.append(not_allowed(key, given, "a name in quotes"))
    if not (model and isinstance(given, str)):
        return ""
    typed = canonical(given[:100]).strip()
    kind, bar, rest = typed.partition("_")
    own = {each.name for pair in coordinate_pairs(model) for each in pair}
    name = kept if (kept := kind.lower() + bar + rest) in own else typed.lower()
    if name and not quantity_named(model, name):
        names = (*others, *(quantity.name for quantity in quantities_of(model)))
        faults.append(not_named(key, name, names, f"one of {quoted(names)}"))
    return name


def _listed(key: str, table: _Table, faults: list[Fault]) -> list[object]:
    given = table.get(key, [])
    items = given if isinstance(given, list) else [given]
    if len(items) > MOST_NAMES:
        faults.append(Fault(key, f"found a list of {len(items)}; use at most {MOST_NAMES}"))
    return items[:MOST_NAMES]


def _name(key: str, given: object, names: Collection[str] | None, faults: list[Fault]) -> str:
    """As it is spelt in `names`, which is None if they are not known."""
    if isinstance(given, str) and given in (names or ()):
        return given
    found = next((name for name in names or () if named(name) == named(given)), "")
    if names and not found:
        faults.append(not_named(key, given, names, f"one of {quoted(names)}"))
    return found


def _hideable(model: Model) -> list[str]:
    return ["exact", *names_of(model), *CARDS, *OVERLAYS]


def _sweepable(model: Model) -> list[str]:
    return [name for name in names_of(model) if name != "method"]
