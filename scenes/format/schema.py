"""The keys of a scene file, and the step from parsed TOML to a Scene."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import webcolors

from assets.catalogue import DEFAULT_LANGUAGE
from scenes.format.challenges import MOST_LEVELS, challenge_of
from scenes.format.instruments import INSTRUMENTS
from scenes.format.lab import with_lab
from scenes.format.vocabulary import (
    COLOR_NAMES,
    COLORS,
    FORMAT,
    LONGEST_TEXT,
    LOOK_KEYS,
    MOST_PENDULUMS,
    ORDER,
    SCENE_KEYS,
    TOUR_KEYS,
    TRAIL,
    VIEW_KEYS,
    WORDS,
    quoted,
)
from scenes.scene import Challenge, Entry, Scene, TourCues, Translations, View, name_of
from sim.core import keys
from sim.core.model import MOST_MASSES, Model
from sim.core.parameter import (
    Fault,
    FaultsError,
    Parameter,
    Shape,
    flattened,
    named,
    not_allowed,
    not_named,
    read_all,
    unknown_keys,
)
from sim.models.registry import MODELS

_PARAMETERS = {p.key: p for model in MODELS.values() for p in (*model.parameters, *keys.COMMON)}
_TABLES = dict.fromkeys(key for model in MODELS.values() for key in model.tables)
_PENDULUM_KEYS = (*_TABLES, *LOOK_KEYS, *_PARAMETERS)


def build_scene(path: Path, document: Mapping[str, object]) -> Scene:
    """Raises FaultsError with every fault found."""
    check_format(document.get("format", FORMAT))
    faults = [
        Fault(fault.key, "this belongs under a [[pendulum]]")
        if fault.key in _PENDULUM_KEYS
        else fault
        for fault in unknown_keys(document, SCENE_KEYS)
    ]
    numbers = read_all((ORDER, keys.GRAVITY), document, faults)
    order = numbers["order"]
    assert isinstance(order, int | float)
    scene = Scene(
        path=path,
        title=translations_in("title", document.get("title", name_of(path)), faults),
        caption=translations_in("caption", document.get("caption", {}), faults),
        about=translations_in("about", document.get("about", {}), faults),
        order=order,
        group=translations_in("group", document.get("group", {}), faults),
        view=_view(document["view"], faults) if "view" in document else None,
        instruments=names_in("instruments", document.get("instruments", []), INSTRUMENTS, faults),
        plots=(),
        entries=_entries(document.get("pendulum"), numbers["gravity"], faults),
        tour=TourCues(**_table("tour", document.get("tour", {}), TOUR_KEYS, faults)),
    )
    tables = document.get("pendulum")
    is_whole = len(scene.entries) == (len(tables) if isinstance(tables, list) else 1)
    scene = with_lab(scene if is_whole else replace(scene, entries=()), document, faults)
    if scene.entries:
        faults += conflicts(scene)
        first = tables[0] if isinstance(tables, list) else tables
        assert isinstance(first, dict)
        levels = _challenges(document.get("challenge", []), first, numbers["gravity"], faults)
        scene = replace(scene, challenges=levels)
    if faults:
        raise FaultsError(faults)
    return scene


def conflicts(scene: Scene) -> list[Fault]:
    models, faults = scene.models, []
    if (masses := sum(model.copies * model.equations.count for model in models)) > MOST_MASSES:
        fix = f"the scene has {masses:,} masses in all; use at most {MOST_MASSES:,}"
        faults.append(Fault("copies", fix))
    faults += [
        Fault("instruments", f'"{name}" {INSTRUMENTS[name].needs}')
        for name in scene.instruments
        if not INSTRUMENTS[name].suits(models)
    ]
    return faults


def check_format(given: object) -> None:
    """A newer file's other keys may mean anything, so nothing more is said of it."""
    try:
        Parameter("format", "", "", FORMAT, FORMAT, FORMAT, Shape.COUNT).read(given)
    except FaultsError:
        allowed = f"{FORMAT}; a higher number needs a newer Pendularium"
        raise FaultsError([not_allowed("format", given, allowed)]) from None


def names_in(
    key: str, given: object, names: Collection[str], faults: list[Fault]
) -> tuple[str, ...]:
    """A list of any of `names`, or one alone."""
    items, allowed = given if isinstance(given, list) else [given], f"any of {quoted(names)}"
    faults.extend(
        not_named(key, each, names, allowed) for each in items[:50] if named(each) not in names
    )
    if len(items) > 50:
        faults.append(Fault(key, f"found a list of {len(items)}; give each name once"))
    return tuple(dict.fromkeys(named(each) for each in items if named(each) in names))


def translations_in(key: str, given: object, faults: list[Fault]) -> Translations:
    translations = given if isinstance(given, dict) else {DEFAULT_LANGUAGE: given}
    for code in translations:
        if not re.fullmatch(r"[a-z]{2,3}([-_][a-z0-9]{2,8})*", code):
            fix = 'not a language; use a code such as "en", or move this line above the heading'
            faults.append(Fault(f"{key}.{code[:80]}", fix))
    if all(isinstance(text, str) and len(text) <= LONGEST_TEXT for text in translations.values()):
        return {
            language: re.sub(r"[\x00-\x20\x7f]+", " ", str(text)).strip()
            for language, text in translations.items()
        }
    faults.append(not_allowed(key, given, WORDS))
    return {}


def _view(given: object, faults: list[Fault]) -> View | None:
    values = _table("view", given, VIEW_KEYS, faults)
    return View(**values) if given and values else None


def _table(
    name: str, given: object, parameters: Sequence[Parameter], faults: list[Fault]
) -> dict[str, Any]:
    """A key that is not given has the value None."""
    if not isinstance(given, dict):
        usual = " and ".join(parameter.key for parameter in parameters[:2])
        faults.append(not_allowed(name, given, f"a [{name}] table with {usual}"))
        return {}
    found = unknown_keys(given, (parameter.key for parameter in parameters))
    values = read_all(parameters, given, found)
    faults.extend(_within(name, found))
    return {key: values[key] if key in given else None for key in values}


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
        entries.append(_entry(table, gravity, found))
        faults.extend(_within(f"pendulum {number}", found))
    return tuple(filter(None, entries))


def _entry(table: Mapping[str, object], gravity: object, faults: list[Fault]) -> Entry | None:
    model = _model(table, gravity, faults)
    color = _color(table.get("color"), faults)
    label = translations_in("label", table.get("label", {}), faults)
    trail = read_all([TRAIL], table, faults)["trail"]
    assert isinstance(trail, int | float)
    return Entry(model, color, label, trail) if model else None


def _challenges(
    given: object, pendulum: Mapping[str, object], gravity: object, faults: list[Fault]
) -> tuple[Challenge, ...]:
    tables = [given] if isinstance(given, dict) else given
    if not (isinstance(tables, list) and all(isinstance(t, dict) for t in tables)):
        faults.append(not_allowed("challenge", given, "a [[challenge]] table for each level"))
        return ()
    if len(tables) > MOST_LEVELS:
        faults.append(Fault("challenge", f"found {len(tables)}; use at most {MOST_LEVELS}"))
        return ()

    def entry_with(changes: Mapping[str, object], found: list[Fault]) -> Entry | None:
        table = flattened(pendulum, _TABLES) | flattened(changes, _TABLES)
        own = read_all([keys.GRAVITY], {"gravity": table.pop("gravity", gravity)}, found)
        return _entry(table, own["gravity"], found)

    levels = []
    for number, table in enumerate(tables, 1):
        found: list[Fault] = []
        caption = translations_in("caption", table.get("caption", {}), found)
        levels.append(challenge_of(table, caption, entry_with, found))
        faults.extend(_within(f"challenge {number}", found))
    return tuple(filter(None, levels))


def _model(table: Mapping[str, object], gravity: object, faults: list[Fault]) -> Model | None:
    name = named(table.get("model"))
    table = _flat(table, MODELS.get(name, Model).tables, faults)
    if name not in MODELS:
        allowed = f"one of {quoted(MODELS)}"
        if "model" not in table:
            faults.append(Fault("model", f"missing; use {allowed}"))
        elif links := {"simple": 1, "single": 1, "double": 2, "triple": 3}.get(name):
            faults.append(not_allowed("model", table["model"], f'"chain", with links = {links}'))
        else:
            faults.append(not_named("model", table["model"], MODELS, allowed))
        faults.extend(unknown_keys(table, _PENDULUM_KEYS))
        read_all((keys.LINKS, keys.LENGTH, keys.MASS, keys.ANGLE, *keys.COMMON), table, faults)
        return None

    kind = MODELS[name]
    try:
        physical = [parameter.key for parameter in (*kind.parameters_for(table), *keys.COMMON)]
    except FaultsError as error:
        faults.extend(error.faults)
        return None
    misplaced = [key for key in table if key in SCENE_KEYS]
    faults.extend(Fault(key, "move this line above the first [[pendulum]]") for key in misplaced)
    faults.extend(
        unknown_keys(
            (k for k in table if k not in misplaced), (*physical, *kind.tables, *LOOK_KEYS)
        )
    )
    try:
        return kind(gravity=gravity, **{k: table[k] for k in physical if k in table})
    except FaultsError as error:
        faults.extend(error.faults)
        return None


def _flat(
    table: Mapping[str, object], tables: Collection[str], faults: list[Fault]
) -> dict[str, object]:
    flat, form = flattened(table, tables), "{ amplitude = [x, y], frequency = Hz }"
    for key in tables:
        if key in flat:
            allowed = form if key == "drive" else "a table, such as { name = 1 }"
            faults.append(not_allowed(key, flat.pop(key), allowed))
    if any(key.startswith("drive.") for key in flat):
        missing = (key for key in ("amplitude", "frequency") if f"drive.{key}" not in flat)
        faults.extend(Fault("drive", f"has no {key}; use {form}") for key in missing)
    return flat


def _color(given: object, faults: list[Fault]) -> str | None:
    if given is None or _color_name(given) in COLOR_NAMES:
        return _color_name(given) or None
    if not (code := css_color(given)):
        faults.append(not_named("color", given, (*COLOR_NAMES, *webcolors.names()), COLORS))
    return code


def css_color(given: object) -> str | None:
    """As "#rrggbb"."""
    name = _color_name(given)
    try:
        return str((webcolors.normalize_hex if name[:1] == "#" else webcolors.name_to_hex)(name))
    except ValueError:
        return None


def _color_name(given: object) -> str:
    return re.sub(r"[ _-]", "", named(given))


def _within(table: str, faults: list[Fault]) -> list[Fault]:
    return [fault.within(table) for fault in faults]
