"""`pendularium check`: every fault in some files, all at once."""

from collections.abc import Sequence
from pathlib import Path

from scenes import library
from scenes.document import SceneError


def check(names: Sequence[str]) -> None:
    """Prints a line for each sound file, and raises SceneError for all the others."""
    problems = []
    for name in names:
        try:
            paths = (
                library.files_in(Path(name)) if library.is_folder(name) else [library.path_of(name)]
            )
        except SceneError as error:
            problems.append(str(error))
            continue
        for path in paths:
            try:
                library.load(path)
                print(f"{name if len(paths) == 1 and not library.is_folder(name) else path}: ok")
            except SceneError as error:
                problems.append(str(error))
    if problems:
        raise SceneError("\n".join(problems))
