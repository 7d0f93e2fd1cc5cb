"""An exhibit file: its keys, and the step from a document to an Exhibit."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path

import assets
from app.kiosk.buttons import COMMANDS, KEY_NAMES, is_button
from app.session.rules import Rules
from app.system.errors import UserError
from app.system.languages import language_code
from assets.catalogue import languages
from render.picture import Picture
from render.theme import Theme
from render.ui.brand import Brand
from scenes import library
from scenes.format.document import Document, SceneError, read_document
from scenes.format.instruments import CARDS
from scenes.format.schema import check_format, names_in
from scenes.format.vocabulary import FORMAT, quoted
from scenes.scene import Scene
from sim.core.parameter import (
    Fault,
    FaultsError,
    Parameter,
    Shape,
    Value,
    named,
    not_allowed,
    not_named,
    read_all,
    unknown_keys,
)

TOUR = (
    "double", "butterfly", "stars", "wave", "kapitza", "paint", "rainbow", "magnets", "balance",
    "rope", "soliton", "build", "crane", "double-spring", "chaos-map", "which-magnet", "beats",
    "inverted-triple", "pump", "bungee", "rod-race", "copy-me", "driven-chaos", "cradle",
)  # fmt: skip
MOST_SCENES = 200
_LARGE_TEXT = 1.3
_STAFF_KEYS = ("ctrl", "shift", "q")


def _switch(key: str, meaning: str, default: bool = False) -> Parameter:
    return Parameter(key, meaning, "", 0, 1, default, Shape.SWITCH)


PARAMETERS = (
    Parameter("scene_seconds", "How long each scene shows while nobody plays", "s", 1, 86400, 45),
    Parameter(
        "idle_seconds", "How long after the last input the exhibit resets", "s", 1, 86400, 60
    ),
    Parameter(
        "countdown_seconds",
        "How long a countdown shows before the reset; at most half of `idle_seconds`",
        "s",
        0,
        600,
        10,
    ),
    _switch("builder", "Whether visitors may build", default=True),
    Parameter("display", "Which screen to fill, from 1", "", 1, 64, 1, Shape.COUNT),
    Parameter("staff_seconds", "How long `staff_keys` must be held", "s", 0.5, 60, 3),
    _switch("sound", "A soft chime as each weight swings through its lowest point, and for wins"),
    Parameter("volume", "How loud the sound is", "", 0, 1, 0.3),
    _switch("large_text", "Words are about a third larger"),
    _switch("high_contrast", "White and strong colours on black, in place of `theme`"),
    _switch("reduced_motion", "Scenes play at half speed, and nothing ripples"),
)
_BUTTON = 'a key such as "a", "f1", "space" or "ctrl", or a gamepad\'s "button 0"'
OTHER_KEYS = {
    "format": ("The file format's version", f"{FORMAT}, which is also the default"),
    "scenes": ("The tour; by default, twenty-four bundled scenes",
               f"up to {MOST_SCENES} bundled names, files or folders, relative to this file"),
    "languages": ("The languages offered; a reset returns to the first. By default all are "
                  "offered, starting with the system's",
                  'a list of codes, such as ["en", "fr", "ja"]'),
    "instruments": ("What the lab offers; by default there is no lab", f"any of {quoted(CARDS)}"),
    "theme": ('The colours; by default "dark"', f"one of {quoted(assets.names('themes'))}"),
    "staff_keys": (f"Held together, they exit; by default {quoted(_STAFF_KEYS)}",
                   f"a list, each {_BUTTON}"),
    "buttons": ("Arcade buttons",
                f"a [buttons] table, with a list for any of {', '.join(COMMANDS)}"),
}  # fmt: skip
_KEYS = ("name", "logo", *OTHER_KEYS, *(parameter.key for parameter in PARAMETERS))


@dataclass(frozen=True)
class Exhibit:
    scenes: list[Scene]
    problems: list[str]
    """What is wrong with the scene files that were left out."""
    languages: tuple[str, ...]
    rules: Rules
    theme: Theme
    staff_keys: frozenset[str]
    commands: Mapping[str, str]
    """By the name of the button."""
    presses: frozenset[str]
    """The buttons that press with the steered hand while it is up, whatever else they do."""
    values: Mapping[str, Value]
    longer: Mapping[str, float]
    """Scenes that need more than the usual time, if the file has not set one."""
    brand: Brand

    def seconds_for(self, scene: Scene) -> float:
        return self.longer.get(scene.name, self.number("scene_seconds"))

    def number(self, key: str) -> float:
        value = self.values[key]
        assert isinstance(value, int | float)
        return value


def load_exhibit(path: Path | None) -> Exhibit:
    """Raises SceneError. Without a file, this is the usual tour."""
    return exhibit_of(read_document(path) if path else Document(library.BUNDLED / "tour"))


def exhibit_of(document: Document) -> Exhibit:
    given = document.values
    try:
        check_format(given.get("format", FORMAT))
    except FaultsError as error:
        document.raise_for(error.faults)
    if "pendulum" in given:
        fix = f'this is a scene; an exhibit file lists it, as in scenes = ["{document.path.name}"]'
        document.raise_for([Fault("pendulum", fix)])
    faults = unknown_keys(given, _KEYS)
    values = read_all(PARAMETERS, given, faults)
    instruments = names_in("instruments", given.get("instruments", []), CARDS, faults)
    rules = Rules(True, instruments, bool(values["builder"]), bool(values["reduced_motion"]))
    tour = [name for name in TOUR if rules.builder or name != "build"]
    scenes, problems = _scenes(given.get("scenes", tour), document.path.parent, faults)
    themes = assets.names("themes")
    if (theme := named(given.get("theme", "dark"))) not in themes:
        faults.append(not_named("theme", given["theme"], themes, OTHER_KEYS["theme"][1]))
    theme = "contrast" if values["high_contrast"] or theme not in themes else theme
    staff_keys = _buttons("staff_keys", given.get("staff_keys", list(_STAFF_KEYS)), faults)
    for key in ("staff_keys", "languages"):
        if given.get(key) == []:
            faults.append(Fault(key, "found an empty list; name at least one, or remove the line"))
    commands, presses = _commands(given.get("buttons", {}), staff_keys, faults)
    rules = replace(rules, hand="hand" in commands.values())
    if staff_keys and set(staff_keys) <= {*commands, *presses}:
        faults.append(
            Fault("staff_keys", "visitors have all these buttons; add one that they lack")
        )
    if not rules.builder and any("builder" in scene.instruments for scene in scenes):
        faults.append(Fault("builder", "a scene here is for building; remove it, or use true"))
    exhibit = Exhibit(
        scenes,
        problems,
        _languages(given.get("languages", []), faults),
        rules,
        replace(Theme.load(theme), scale=_LARGE_TEXT if values["large_text"] else 1.0),
        frozenset(staff_keys),
        commands,
        presses,
        values,
        {} if "scene_seconds" in given else {"wave": 62 / rules.speed},
        _brand(given, document.path.parent),
    )
    try:
        document.raise_for(faults)
    except SceneError as error:
        raise SceneError("\n".join([str(error), *problems])) from None
    if not scenes:
        raise SceneError("\n".join(problems))
    return exhibit


def _brand(given: Mapping[str, object], folder: Path) -> Brand:
    name, logo = given.get("name"), given.get("logo")
    return Brand(
        {"en": str(name)} if name else {}, Picture.load(folder / str(logo)) if logo else None
    )


def _scenes(given: object, folder: Path, faults: list[Fault]) -> tuple[list[Scene], list[str]]:
    names = given if isinstance(given, list) else [given]
    if not 0 < len(names) <= MOST_SCENES or not all(
        isinstance(name, str) and name for name in names
    ):
        faults.append(
            not_allowed("scenes", given, f"a list in quotes of {OTHER_KEYS['scenes'][1]}")
        )
        return [], []
    scenes, problems = [], []
    for name in map(str, names):
        if "*" in name and not os.path.lexists(folder / name):
            faults.append(
                not_allowed("scenes", name, "the folder's name alone, for all its scenes")
            )
            continue
        try:
            paths = library.paths_of(_portable(name, folder), folder)
        except SceneError as error:
            faults.append(Fault("scenes", str(error)))
            continue
        for path in paths:
            try:
                if not (document := read_document(path)).is_exhibit or path.name in name:
                    scenes.append(library.scene_of(document))
            except SceneError as error:
                problems.append(str(error))
    if not (scenes or problems or faults):
        faults.append(Fault("scenes", "these folders hold no scenes"))
    return scenes, problems


def _portable(name: str, folder: Path) -> str:
    """Either slash separates folders, and ~ is the home folder unless a file here is so named."""
    name = name.replace("\\", "/")
    if "\0" in name or os.path.lexists(folder / name):
        return name
    return os.path.expanduser(name)  # noqa: PTH111 (this leaves an unknown user alone)


def _languages(given: object, faults: list[Fault]) -> tuple[str, ...]:
    codes = []
    for each in given[:50] if isinstance(given, list) else [given]:
        try:
            codes.append(language_code(named(each)))
        except UserError:
            faults.append(not_allowed("languages", each, f"any of {quoted(languages())}"))
    return tuple(dict.fromkeys(codes))


def _buttons(key: str, given: object, faults: list[Fault]) -> list[str]:
    names = []
    for each in given[:50] if isinstance(given, list) else [given]:
        if is_button(name := named(each)):
            names.append(name)
        else:
            allowed = 'a list, such as ["ctrl", "q"]' if "+" in name else _BUTTON
            faults.append(not_named(key, each, KEY_NAMES, allowed))
    return names


def _commands(
    given: object, staff_keys: list[str], faults: list[Fault]
) -> tuple[dict[str, str], frozenset[str]]:
    """A command that is not mentioned keeps those of its usual buttons that are still free.

    `press` is returned apart, since it may share a button with another command.
    """
    if not isinstance(given, dict):
        faults.append(not_allowed("buttons", given, OTHER_KEYS["buttons"][1]))
        return {}, frozenset()
    for fault in unknown_keys(given, COMMANDS):
        fix = "move this line above [buttons]" if fault.key in _KEYS else fault.message
        faults.append(Fault(f"buttons, {fault.key}", fix))
    chosen: dict[str, str] = {}
    for command in (key for key in given if key in COMMANDS and key != "press"):
        for name in _buttons(f"buttons, {command}", given[command], faults):
            if chosen.setdefault(name, command) != command:
                fix = f'"{name}" already means {chosen[name]}; choose another'
                faults.append(Fault(f"buttons, {command}", fix))
    presses = _buttons("buttons, press", given.get("press", []), faults)
    usual = {
        name: each
        for each, names in COMMANDS.items()
        for name in names
        if each not in (*given, "press") and not (each == "hand" and name in staff_keys)
    }
    commands = usual | chosen
    if "press" not in given:
        free = (name for name in COMMANDS["press"] if name not in staff_keys)
        presses = [name for name in free if commands.get(name, "throw") == "throw"]
    return commands, frozenset(presses)
