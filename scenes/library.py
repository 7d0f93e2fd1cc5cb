"""Finding scene files and reading them."""

import os
import tomllib
from pathlib import Path

from scenes.scene import Scene
from scenes.schema import build_scene
from sim.parameter import FaultsError, suggestion

BUNDLED = Path(__file__).parent
LARGEST_FILE = 2_000_000


class SceneError(Exception):
    """A scene cannot be used. Each line of the message names the file and the mend."""


def bundled() -> list[Scene]:
    return load_folder(BUNDLED)


def find(name: str) -> Scene:
    """The scene in the file `name`, or else the bundled one of that name."""
    names = _bundled_names()
    if os.path.exists(name) and not os.path.isdir(name):  # noqa: PTH110, PTH112 (these never raise)
        return load(Path(name))
    if name in names:
        return load(BUNDLED / f"{name}.toml")
    if is_folder(name):
        raise SceneError(f"{name}: this is a folder; name one scene file in it")
    raise SceneError(
        f"{name}: no such file or bundled scene; {suggestion(name, names)}"
        f"the bundled scenes are {', '.join(names)}"
    )


def find_all(name: str) -> list[Scene]:
    """Like `find`, but `name` may also be a folder."""
    return load_folder(Path(name)) if is_folder(name) else [find(name)]


def is_folder(name: str) -> bool:
    """A bundled scene's name never means a folder that happens to share it."""
    return os.path.isdir(name) and name not in _bundled_names()  # noqa: PTH112


def load_folder(folder: Path) -> list[Scene]:
    scenes, problems = [], []
    for path in sorted(folder.glob("[!.]*.[tT][oO][mM][lL]")):
        try:
            scenes.append(load(path))
        except SceneError as error:
            problems.append(str(error))
    if problems:
        raise SceneError("\n".join(problems))
    if not scenes:
        raise SceneError(f"{folder}: no scenes in this folder; their names must end in .toml")
    return sorted(scenes, key=lambda scene: scene.order)


def load(path: Path) -> Scene:
    text = _read(path)
    try:
        document = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise SceneError(
            f"{path}: not valid TOML: {error}; each line should look like key = value, "
            "with text in straight quotes"
        ) from None
    try:
        return build_scene(path, document)
    except FaultsError as error:
        lines = (f"{path}: {fault.key}: {fault.message}" for fault in error.faults)
        raise SceneError("\n".join(lines)) from None


def _read(path: Path) -> str:
    try:
        with path.open("rb") as file:
            data = file.read(LARGEST_FILE + 1)
    except OSError as error:
        raise SceneError(f"{path}: cannot be read: {error.strerror}") from None
    if len(data) > LARGEST_FILE:
        raise SceneError(f"{path}: too large for a scene; keep it under {LARGEST_FILE:,} bytes")
    try:
        return data.decode("utf-16" if data[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig")
    except UnicodeDecodeError:
        raise SceneError(f"{path}: not UTF-8 text; save it again with the encoding UTF-8") from None


def _bundled_names() -> list[str]:
    return sorted(path.stem for path in BUNDLED.glob("*.toml"))
