"""The scenes that an exhibit file lists, and what its [scene.NAME] tables change in them."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from app.kiosk.exhibit.folder import Folder
from app.kiosk.exhibit.keys import (
    MOST_SCENES,
    OTHER_KEYS,
    SCENE_KEYS,
    SCENE_PARAMETERS,
    faults_of_table,
)
from app.kiosk.exhibit.look import Files
from app.kiosk.exhibit.wording import TEXTS, OwnTexts
from render.theme import Backdrop, ScenePictures
from scenes import library
from scenes.format.document import SceneError, read_document
from scenes.scene import Scene
from sim.core.parameter import Fault, named, not_allowed, read_all, suggestion

MOST_WEIGHTS = 40


def scenes_in(given: object, folder: Folder, faults: list[Fault]) -> tuple[list[Scene], list[str]]:
    """Those that load, and what is wrong with the others."""
    names = given if isinstance(given, list) else [given]
    if not 0 < len(names) <= MOST_SCENES or not all(
        isinstance(name, str) and name for name in names
    ):
        faults.append(
            not_allowed("scenes", given, f"a list in quotes of {OTHER_KEYS['scenes'][1]}")
        )
        return [], []
    scenes, problems = [], []
    for name in map(folder.locate, map(str, names)):
        if "*" in name and not os.path.lexists(folder.path / name):
            faults.append(
                not_allowed("scenes", name, "the folder's name alone, for all its scenes")
            )
            continue
        try:
            paths = library.paths_of(name, folder.path)
        except SceneError as error:
            faults.append(Fault("scenes", str(error)))
            continue
        for path in paths:
            try:
                if (
                    not (document := read_document(folder.note(path))).is_exhibit
                    or path.name in name
                ):
                    scenes.append(library.scene_of(document))
            except SceneError as error:
                problems.append(str(error))
    if not (scenes or problems or faults):
        faults.append(Fault("scenes", "these folders hold no scenes"))
    return scenes, problems


@dataclass
class Changes:
    """Each is by the scene's name."""

    scenes: list[Scene]
    pictures: dict[str, ScenePictures] = field(default_factory=dict)
    seconds: dict[str, float] = field(default_factory=dict)
    unused: list[Fault] = field(default_factory=list)
    """Tables for scenes that are not in the tour. A scene may have been taken out for a while."""


def changes_in(
    given: Mapping[str, Any],
    scenes: list[Scene],
    files: Files,
    usual: Backdrop | None,
    strength: Any,
    own_texts: OwnTexts,
    faults: list[Fault],
) -> Changes:
    changes, tables = Changes([*map(own_texts.labelled, scenes)]), given.get("scene", {})
    if not (isinstance(tables, dict) and all(isinstance(t, dict) for t in tables.values())):
        allowed = f'{OTHER_KEYS["scene"][1]}; or did you mean "scenes"?'
        faults.append(not_allowed("scene", tables, allowed))
        return changes
    for name, table in tables.items():
        heading, found = f"scene.{name}", list[Fault]()
        known = (*SCENE_KEYS, *(parameter.key for parameter in SCENE_PARAMETERS))
        faults += faults_of_table(heading, table, known)
        numbers: Mapping[str, Any] = read_all(
            SCENE_PARAMETERS, {"backdrop_strength": strength} | table, found
        )
        texts = {k: own_texts.read(k, table[k], found) for k in TEXTS if k in table}
        faults += [fault.within(heading) for fault in found]
        pictures = _pictures_in(heading, table, files, usual, numbers["backdrop_strength"], faults)
        places = [
            i
            for i, scene in enumerate(scenes)
            if named(scene.name) == named(name.removesuffix(".toml"))
        ]
        if not places:
            nearest = suggestion(name, (scene.name for scene in scenes))
            changes.unused.append(
                Fault(heading, f"the tour has no such scene; {nearest}this table does nothing")
            )
        for place in places:
            scene = changes.scenes[place] = own_texts.reworded(changes.scenes[place], texts)
            changes.pictures[scene.name] = pictures
            if "seconds" in table:
                changes.seconds[scene.name] = numbers["seconds"]
    return changes


def _pictures_in(
    heading: str,
    table: Mapping[str, Any],
    files: Files,
    usual: Backdrop | None,
    strength: float,
    faults: list[Fault],
) -> ScenePictures:
    names = table.get("weights", [])
    names = names if isinstance(names, list) else [names]
    if len(names) > MOST_WEIGHTS:
        faults.append(
            Fault(f"{heading}, weights", f"found {len(names)}; use at most {MOST_WEIGHTS}")
        )
    weights = (files.picture(f"{heading}, weights", name) for name in names[:MOST_WEIGHTS])
    backdrop = files.backdrop(f"{heading}, backdrop", table.get("backdrop"), strength)
    return ScenePictures(
        backdrop or (usual and replace(usual, strength=strength)), tuple(filter(None, weights))
    )
