"""Finding scene files and reading them."""

import os
from collections.abc import Container, Sequence
from dataclasses import replace
from pathlib import Path

from scenes.format.document import Document, SceneError, read_document
from scenes.format.schema import build_scene
from scenes.format.vocabulary import SCENE_KEYS
from scenes.overrides import Overridden, Override
from scenes.scene import Scene
from sim.core.parameter import Fault, FaultsError, suggestion

BUNDLED = Path(__file__).parent


def bundled() -> list[Scene]:
    return _in_order([load(path) for path in files_in(BUNDLED)])


def find(name: str, overrides: Sequence[Override] = ()) -> Scene:
    return load(path_of(name), overrides)


def path_of(name: str, folder: Path = Path()) -> Path:
    """The file `name`, looked for from `folder`, or else the bundled scene of that name."""
    names, path = _bundled_names(), folder / name
    if os.path.exists(path) and not os.path.isdir(path):  # noqa: PTH110, PTH112 (these never raise)
        return path
    if name.strip().lower() in names:
        return BUNDLED / f"{name.strip().lower()}.toml"
    if os.path.isdir(path):  # noqa: PTH112
        raise SceneError(f"{name}: this is a folder; name one scene file in it")
    if "*" in name or "?" in name:
        raise SceneError(f"{name}: no such file, and none that matches; check the folder's name")
    neighbours = [str(Path(name).with_name(each.name)) for each in listing(path.parent)]
    raise SceneError(
        f"{name}: no such file or bundled scene; {suggestion(name, names + neighbours)}"
        f"the bundled scenes are {', '.join(names)}"
    )


def paths_of(name: str, folder: Path = Path()) -> list[Path]:
    """As `path_of`, but `name` may also be a folder of files."""
    if os.path.isdir(folder / name) and name not in _bundled_names():  # noqa: PTH112
        return files_in(folder / name)
    return [path_of(name, folder)]


def is_bundled(name: str) -> bool:
    return name in _bundled_names()


def is_folder(name: str) -> bool:
    """A bundled scene's name never means a folder that happens to share it."""
    return os.path.isdir(name) and name not in _bundled_names()  # noqa: PTH112


def files_in(folder: Path) -> list[Path]:
    """Raises SceneError if there are none."""
    if paths := listing(folder):
        return paths
    raise SceneError(f"{folder}: no scenes in this folder; their names must end in .toml")


def load_folder(
    folder: Path, skip: Container[Path] = (), overrides: Sequence[Override] = ()
) -> tuple[list[Scene], list[str]]:
    """The scenes that load, and what is wrong with the others."""
    scenes, problems = [], []
    for path in (path for path in listing(folder) if path not in skip):
        try:
            if not (document := read_document(path)).is_exhibit:
                scenes.append(scene_of(document, overrides))
        except SceneError as error:
            problems.append(str(error))
    return _in_order(scenes), problems


def load(path: Path, overrides: Sequence[Override] = ()) -> Scene:
    return scene_of(read_document(path), overrides)


def scene_of(document: Document, overrides: Sequence[Override] = ()) -> Scene:
    if document.is_exhibit:
        raise SceneError(
            f"{document.path}: line 1: this is an exhibit, not a scene; run it with kiosk"
        )
    changed = overridden(document, overrides) if overrides else None
    try:
        scene = build_scene(document.path, (changed or document).values)
    except FaultsError as error:
        # The file's own faults come first, since they may be the cause of the others.
        own = _faults_of(document) if changed else error.faults
        document.raise_for(fault for fault in error.faults if fault in own)
        assert changed
        lines = (f"{document.path}: {changed.explain(fault)}" for fault in error.faults)
        raise SceneError("\n".join(lines)) from None
    document.raise_for([])
    return replace(scene, stamp=document.stamp, overrides=tuple(overrides))


def overridden(document: Document, overrides: Sequence[Override]) -> Overridden:
    try:
        return Overridden(document.values, overrides, SCENE_KEYS)
    except SceneError as error:
        raise SceneError(f"{document.path}: {error}") from None


def _faults_of(document: Document) -> Sequence[Fault]:
    try:
        build_scene(document.path, document.values)
    except FaultsError as error:
        return error.faults
    return ()


def listing(folder: Path) -> list[Path]:
    """Notepad may have added ".txt" to a name."""
    try:
        return sorted(
            path
            for path in folder.iterdir()
            if path.name.lower().endswith((".toml", ".toml.txt"))
            and not path.name.startswith((".", "~$"))
            and os.path.isfile(path)  # noqa: PTH113
        )
    except (OSError, ValueError):
        return []


def _in_order(scenes: list[Scene]) -> list[Scene]:
    return sorted(scenes, key=lambda scene: scene.order)


def _bundled_names() -> list[str]:
    return [path.stem for path in listing(BUNDLED)]
