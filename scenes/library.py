"""Finding scene files and reading them."""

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
    names = sorted(path.stem for path in BUNDLED.glob("*.toml"))
    if _is(Path(name), "file"):
        return load(Path(name))
    if name in names:
        return load(BUNDLED / f"{name}.toml")
    if _is(Path(name), "folder"):
        raise SceneError(f"{name}: this is a folder; name one scene file in it")
    raise SceneError(
        f"{name}: no such file or bundled scene; {suggestion(name, names)}"
        f"the bundled scenes are {', '.join(names)}"
    )


def find_all(name: str) -> list[Scene]:
    """Like `find`, but `name` may also be a folder."""
    if _is(Path(name), "folder") and not _is(BUNDLED / f"{name}.toml", "file"):
        return load_folder(Path(name))
    return [find(name)]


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
        return build_scene(path.stem, document)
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


def _is(path: Path, kind: str) -> bool:
    try:
        return path.is_dir() if kind == "folder" else path.exists() and not path.is_dir()
    except OSError:  # such as a name too long for the file system
        return False
