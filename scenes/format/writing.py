"""A scene as the text of a file that loads to the same scene."""

from collections.abc import Mapping
from typing import Any

import tomlkit

from assets.catalogue import DEFAULT_LANGUAGE
from scenes.format import vocabulary
from scenes.format.formulas import REPEATED_PARTS
from scenes.scene import Entry, LabChoice, PlotChoice, Scene, Translations
from sim.core import keys
from sim.core.parameter import Shape

_ITEMS_IN_A_LINE = 4


def text_of(scene: Scene) -> str:
    """Keys that have their default are left out."""
    top: dict[str, Any] = {"format": vocabulary.FORMAT}
    for key in ("title", "caption", "about", "group"):
        if (words := getattr(scene, key)) or key == "title":
            top[key] = _words(words)
    if scene.order != vocabulary.ORDER.default:
        top["order"] = scene.order
    top["gravity"] = scene.models[0].gravity
    if scene.instruments:
        top["instruments"] = scene.instruments
    tables = [_lines(top)]
    if scene.view:
        fixed = {key: value for key, value in vars(scene.view).items() if value is not None}
        tables.append("[view]\n" + _lines(fixed))
    if cues := {key: value for key, value in vars(scene.tour).items() if value is not None}:
        tables.append("[tour]\n" + _lines(cues))
    for plot in scene.plots:
        tables.append("[[plot]]\n" + _lines(_changed(plot, PlotChoice(""))))
    if lab := _changed(scene.lab, LabChoice()):
        sliders = [
            {"key": s.name, **_ends(s.ends)} if s.ends else s.name for s in scene.lab.sliders
        ]
        tables.append("[lab]\n" + _lines(lab | ({"sliders": sliders} if sliders else {})))
    if sweep := scene.sweep:
        rest = {each.key: getattr(sweep, each.key) for each in vocabulary.SWEEP_KEYS}
        tables.append("[sweep]\n" + _lines({"vary": sweep.vary, **_ends(sweep.ends), **rest}))
    for table in (_pendulum(entry, bool(scene.challenges)) for entry in scene.entries):
        parts = [(key, row) for key in REPEATED_PARTS for row in table.pop(key, ())]
        tables.append("[[pendulum]]\n" + _lines(table))
        tables += (f"[[pendulum.{key}]]\n" + _lines(row) for key, row in parts)
    tables += ("[[challenge]]\n" + _lines(level.given) for level in scene.challenges)
    return "\n".join(tables)


def _changed(choice: object, usual: object) -> dict[str, Any]:
    return {key: value for key, value in vars(choice).items() if value != getattr(usual, key)}


def _ends(ends: tuple[float, float]) -> dict[str, float]:
    return dict(zip(("from", "to"), ends, strict=True))


def _pendulum(entry: Entry, has_levels: bool) -> dict[str, Any]:
    """A level may give lists of another length, so for its sake lists stay lists."""
    model = entry.model
    table: dict[str, Any] = {"model": model.name}
    for parameter in (*model.parameters, *keys.COMMON):
        value = model.values[parameter.key]
        may_shorten = parameter.shape is Shape.PER_LINK and not has_levels
        if parameter.key == "links" and not has_levels:
            value = model.links
        elif may_shorten and isinstance(value, tuple) and len(set(value)) == 1:
            value = value[0]
        if value != parameter.default:
            outer, _, key = parameter.key.rpartition(".")
            (table.setdefault(outer, {}) if outer else table)[key] = value
    if "drive" in table:
        table["drive"] = {"amplitude": [0, 0], "frequency": 1} | table["drive"]
    if entry.color:
        table["color"] = entry.color
    if entry.label:
        table["label"] = _words(entry.label)
    if entry.trail != vocabulary.TRAIL.default:
        table["trail"] = entry.trail
    return table


def _words(words: Translations) -> object:
    return words[DEFAULT_LANGUAGE] if list(words) == [DEFAULT_LANGUAGE] else words


def _lines(table: Mapping[str, Any]) -> str:
    return "".join(f"{key} = {_written(value)}\n" for key, value in table.items())


def _key(key: str) -> str:
    return tomlkit.key(key).as_string()


def _written(value: Any) -> str:
    """Lists are laid out here, since tomlkit takes minutes over the largest scenes."""
    if isinstance(value, float):
        return repr(float(value)).removesuffix(".0")
    if isinstance(value, Mapping):
        return (
            f"{{ {', '.join(f'{_key(key)} = {_written(each)}' for key, each in value.items())} }}"
        )
    if not isinstance(value, tuple | list):
        return str(tomlkit.item(value).as_string())
    items, step = [_written(each) for each in value], _ITEMS_IN_A_LINE
    rows = [", ".join(items[first : first + step]) for first in range(0, len(items), step)]
    return f"[{''.join(rows)}]" if len(rows) <= 1 else "[\n    " + ",\n    ".join(rows) + ",\n]"
