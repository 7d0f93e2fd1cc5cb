"""A scene as the text of a file that loads to the same scene."""

from collections.abc import Mapping
from typing import Any

import tomlkit
from tomlkit.items import InlineTable

from assets.catalogue import DEFAULT_LANGUAGE
from scenes import vocabulary
from scenes.scene import Entry, Scene, Translations
from sim import keys
from sim.parameter import Shape

_LONGEST_INLINE_LIST = 4


def text_of(scene: Scene) -> str:
    """Keys that have their default are left out."""
    document = tomlkit.document()
    document["format"] = vocabulary.FORMAT
    for key, words in (
        (key, getattr(scene, key)) for key in ("title", "caption", "about", "group")
    ):
        if words or key == "title":
            document[key] = _words(words)
    if scene.order != vocabulary.ORDER.default:
        document["order"] = _plain(scene.order)
    document["gravity"] = _plain(scene.models[0].gravity)
    if scene.instruments:
        document["instruments"] = list(scene.instruments)
    if scene.view:
        view = {"center": scene.view.center, "height": scene.view.height}
        document["view"] = {key: _plain(value) for key, value in view.items() if value is not None}
    if scene.plots:
        document["plot"] = [{k: v for k, v in vars(plot).items() if v} for plot in scene.plots]
    tables = tomlkit.aot()
    for entry in scene.entries:
        tables.append(_pendulum(entry))
    document["pendulum"] = tables
    return tomlkit.dumps(document)


def _pendulum(entry: Entry) -> dict[str, Any]:
    model = entry.model
    table: dict[str, Any] = {"model": model.name}
    drive = {}
    for parameter in (*model.parameters, *keys.COMMON):
        value = model.links if parameter.key == "links" else model.values[parameter.key]
        if parameter.shape is Shape.PER_LINK and isinstance(value, tuple) and len(set(value)) == 1:
            value = value[0]
        if parameter in keys.DRIVE:
            if value != parameter.default:
                drive[parameter.key.removeprefix("drive.")] = _plain(value)
        elif value != parameter.default:
            table[parameter.key] = _plain(value)
    if drive:
        table["drive"] = _inline({"amplitude": [0, 0], "frequency": 1} | drive)
    if entry.color:
        table["color"] = entry.color
    if entry.label:
        table["label"] = _words(entry.label)
    if entry.trail != vocabulary.TRAIL.default:
        table["trail"] = _plain(entry.trail)
    return table


def _plain(value: Any) -> Any:
    if isinstance(value, tuple):
        items, array = [_plain(each) for each in value], tomlkit.array()
        if len(items) <= _LONGEST_INLINE_LIST:
            return items
        for first in range(0, len(items), _LONGEST_INLINE_LIST):
            array.add_line(*items[first : first + _LONGEST_INLINE_LIST])
        array.add_line(indent="")
        return array
    return int(value) if isinstance(value, float) and value.is_integer() else value


def _words(words: Translations) -> object:
    return words[DEFAULT_LANGUAGE] if list(words) == [DEFAULT_LANGUAGE] else _inline(words)


def _inline(values: Mapping[str, Any]) -> InlineTable:
    table = tomlkit.inline_table()
    table.update(values)
    return table
