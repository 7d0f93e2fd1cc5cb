"""The keys of a scene file, and the step from parsed TOML to a Scene."""

import re
from collections.abc import Mapping
from pathlib import Path

import assets
from assets.catalogue import DEFAULT_LANGUAGE
from scenes.scene import Entry, PlotChoice, Scene, Translations, View
from sim import keys
from sim.chaos_map import can_be_mapped
from sim.model import MOST_MASSES, Model
from sim.parameter import (
    Fault,
    FaultsError,
    Parameter,
    Shape,
    not_allowed,
    read_all,
    suggestion,
    unknown_keys,
)
from sim.quantities import quantities_of
from sim.registry import MODELS

FORMAT = 1
MOST_PENDULUMS = 100
LONGEST_TEXT = 400
NEEDS_TWO_LINKS = (
    'needs a first pendulum with model = "chain" and links = 2, or model = "magnetic", and no drive'
)

ORDER = Parameter("order", "Place among the scenes of a folder, lowest first", "", -1e6, 1e6, 1000)
CENTER = Parameter(
    "center", "The point at the middle of the window", "m", -1e6, 1e6, (0.0, 0.0), Shape.POINT
)
HEIGHT = Parameter("height", "The distance shown from top to bottom", "m", 1e-6, 1e6, 5)
TRAIL = Parameter("trail", "Time until the trail has faded away; 0 for none", "s", 0, 600, 3)

INSTRUMENTS = (
    "clock",
    "period",
    "distance",
    "map",
    "parameters",
    "energy",
    "measure",
    "modes",
    "chaos",
    "timeline",
    "velocities",
    "forces",
    "ruler",
    "protractor",
    "builder",
    "drive",
)
PLOT_KINDS = ("time", "phase", "section", "spectrum")
MOST_PLOTS = 2
COLOR_NAMES = (*assets.read("themes", "dark")["palette"], "steel", "rainbow", "dusk")

_SCENE_KEYS = (
    "format",
    "title",
    "caption",
    "order",
    "group",
    "gravity",
    "instruments",
    "view",
    "plot",
    "pendulum",
)
_LOOK_KEYS = ("model", "color", "label", "trail")


def build_scene(path: Path, document: Mapping[str, object]) -> Scene:
    """Raises FaultsError with every fault found."""
    _check_format(document.get("format", FORMAT))
    faults = unknown_keys(document, _SCENE_KEYS)
    numbers = read_all((ORDER, keys.GRAVITY), document, faults)
    order = numbers["order"]
    assert isinstance(order, int | float)
    scene = Scene(
        path=path,
        title=_text("title", document.get("title", path.stem), faults),
        caption=_text("caption", document.get("caption", {}), faults),
        order=order,
        group=_text("group", document.get("group", {}), faults),
        view=_view(document["view"], faults) if "view" in document else None,
        instruments=_instruments(document.get("instruments", []), faults),
        plots=_plots(document.get("plot", []), faults),
        entries=_entries(document.get("pendulum"), numbers["gravity"], faults),
    )
    if faults := faults or conflicts(scene) + _plot_conflicts(scene):
        raise FaultsError(faults)
    return scene


def conflicts(scene: Scene) -> list[Fault]:
    models, faults = scene.models, []
    if (masses := sum(model.copies * model.equations.count for model in models)) > MOST_MASSES:
        mend = f"the scene has {masses:,} masses in all; use at most {MOST_MASSES:,}"
        faults.append(Fault("copies", mend))
    if "map" in scene.instruments and not can_be_mapped(models[0]):
        faults.append(Fault("instruments", f'"map" {NEEDS_TWO_LINKS}'))
    if "drive" in scene.instruments and not any(model.has_drive for model in models):
        faults.append(Fault("instruments", '"drive" needs a pendulum with a drive to switch'))
    if "distance" in scene.instruments and len(models) == models[0].copies == 1:
        faults.append(Fault("instruments", '"distance" needs two to compare; add copies = 2'))
    return faults


def _plot_conflicts(scene: Scene) -> list[Fault]:
    names = tuple(quantity.name for quantity in quantities_of(scene.models[0]))
    return [
        not_allowed(f"plot {number}, {key}", name, f"one of {_quoted(names)}")
        for number, plot in enumerate(scene.plots, 1)
        for key, name in (("x", plot.x), ("y", plot.y))
        if name and name not in names
    ]


def _plots(given: object, faults: list[Fault]) -> tuple[PlotChoice, ...]:
    tables = [given] if isinstance(given, dict) else given
    if (
        not isinstance(tables, list)
        or len(tables) > MOST_PLOTS
        or not all(isinstance(t, dict) for t in tables)
    ):
        faults.append(not_allowed("plot", given, f"up to {MOST_PLOTS} [[plot]] tables"))
        return ()
    for number, table in enumerate(tables, 1):
        found = unknown_keys(table, ("kind", "x", "y"))
        if table.get("kind", "time") not in PLOT_KINDS:
            found.append(not_allowed("kind", table["kind"], f"one of {_quoted(PLOT_KINDS)}"))
        faults.extend(_within(f"plot {number}", found))
    return tuple(
        PlotChoice(str(t.get("kind", "time")), str(t.get("x", "")), str(t.get("y", "")))
        for t in tables
    )


def _check_format(given: object) -> None:
    if type(given) not in (int, float) or given != FORMAT:
        allowed = f"{FORMAT}; a higher number needs a newer Pendularium"
        raise FaultsError([not_allowed("format", given, allowed)])


def _text(key: str, given: object, faults: list[Fault]) -> Translations:
    translations = given if isinstance(given, dict) else {DEFAULT_LANGUAGE: given}
    if all(isinstance(text, str) and len(text) <= LONGEST_TEXT for text in translations.values()):
        return {
            language: re.sub(r"[\x00-\x20\x7f]+", " ", str(text)).strip()
            for language, text in translations.items()
        }
    allowed = f'up to {LONGEST_TEXT} characters in quotes, or {{ en = "...", fr = "..." }}'
    faults.append(not_allowed(key, given, allowed))
    return {}


def _view(given: object, faults: list[Fault]) -> View | None:
    if not isinstance(given, dict):
        faults.append(not_allowed("view", given, "a [view] table with center and height"))
        return None
    found = unknown_keys(given, ("center", "height"))
    values = read_all((CENTER, HEIGHT), given, found)
    faults.extend(_within("view", found))
    center, height = values["center"], values["height"]
    assert isinstance(center, tuple)
    assert isinstance(height, int | float)
    if not given:
        return None
    return View(
        (center[0], center[1]) if "center" in given else None, height if "height" in given else None
    )


def _instruments(given: object, faults: list[Fault]) -> tuple[str, ...]:
    if isinstance(given, list) and all(name in INSTRUMENTS for name in given):
        return tuple(given)
    faults.append(not_allowed("instruments", given, f"a list of any of {_quoted(INSTRUMENTS)}"))
    return ()


def _entries(given: object, gravity: object, faults: list[Fault]) -> tuple[Entry, ...]:
    tables = [given] if isinstance(given, dict) else given
    if not (isinstance(tables, list) and tables and all(isinstance(t, dict) for t in tables)):
        faults.append(Fault("pendulum", 'none found; add a [[pendulum]] with model = "chain"'))
        return ()
    if len(tables) > MOST_PENDULUMS:
        faults.append(Fault("pendulum", f"found {len(tables)}; use at most {MOST_PENDULUMS}"))
        return ()
    entries = []
    for number, table in enumerate(tables, 1):
        found: list[Fault] = []
        model = _model(table, gravity, found)
        color = _color(table.get("color"), found)
        label = _text("label", table.get("label", {}), found)
        trail = read_all([TRAIL], table, found)["trail"]
        assert isinstance(trail, int | float)
        faults.extend(_within(f"pendulum {number}", found))
        if model:
            entries.append(Entry(model, color, label, trail))
    return tuple(entries)


def _model(table: Mapping[str, object], gravity: object, faults: list[Fault]) -> Model | None:
    name = table.get("model")
    if not isinstance(name, str) or name not in MODELS:
        allowed = f"one of {_quoted(tuple(MODELS))}"
        if name is None:
            faults.append(Fault("model", f"missing; use {allowed}"))
        else:
            fault = not_allowed("model", name, allowed)
            hint = suggestion(str(name), MODELS)
            faults.append(Fault("model", fault.message.replace("; use ", f"; {hint}use ", 1)))
        return None

    if isinstance(drive := table.get("drive", {}), dict):
        table = {k: v for k, v in table.items() if k != "drive"}
        table |= {f"drive.{key}": value for key, value in drive.items()}
    else:
        faults.append(not_allowed("drive", drive, "{ amplitude = [x, y], frequency = Hz }"))
        return None
    physical = [parameter.key for parameter in (*MODELS[name].parameters, *keys.COMMON)]
    misplaced = [key for key in table if key in _SCENE_KEYS]
    faults.extend(Fault(key, "move this line above the first [[pendulum]]") for key in misplaced)
    faults.extend(unknown_keys((k for k in table if k not in misplaced), (*physical, *_LOOK_KEYS)))
    try:
        return MODELS[name](gravity=gravity, **{k: table[k] for k in physical if k in table})
    except FaultsError as error:
        faults.extend(error.faults)
        return None


def _color(given: object, faults: list[Fault]) -> str | None:
    if isinstance(given, str) and (given in COLOR_NAMES or re.fullmatch(r"#[0-9a-fA-F]{6}", given)):
        return given
    if given is not None:
        faults.append(not_allowed("color", given, f'"#rrggbb", or one of {_quoted(COLOR_NAMES)}'))
    return None


def _within(table: str, faults: list[Fault]) -> list[Fault]:
    return [Fault(f"{table}, {fault.key}", fault.message) for fault in faults]


def _quoted(names: tuple[str, ...]) -> str:
    return ", ".join(f'"{name}"' for name in names)
