"""`pendularium check`: every fault in some files, all at once."""

from collections.abc import Sequence
from pathlib import Path

from scenes import library
from scenes.document import Document, SceneError, read_document
from sim.parameter import Fault


def check(names: Sequence[str]) -> None:
    """Prints a line for each sound file, and raises SceneError for all the others."""
    problems = []
    for name in names:
        paths: list[Path] = []
        try:
            paths = library.paths_of(name)
        except SceneError as error:
            problems += str(error).splitlines()
        for path in paths:
            try:
                _check_one(read_document(path))
                print(f"{path if library.is_folder(name) else name}: ok")
            except SceneError as error:
                problems += str(error).splitlines()
    if problems:
        raise SceneError("\n".join(dict.fromkeys(problems)))


def _check_one(document: Document) -> None:
    if not document.is_exhibit:
        library.scene_of(document)
        return
    from app.kiosk.exhibit import exhibit_of
    from app.languages import usable_languages

    exhibit = exhibit_of(document)
    withheld = usable_languages(list(exhibit.languages))[1]
    document.raise_for(Fault("languages", message) for message in withheld)
    if exhibit.problems:
        raise SceneError("\n".join(exhibit.problems))
