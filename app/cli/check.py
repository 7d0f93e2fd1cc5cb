"""`pendularium check`: every fault in some files, all at once."""

import sys
from collections.abc import Sequence
from pathlib import Path

from app.system.terminal import abandon, has_lost_reader, say
from scenes import library
from scenes.format.document import Document, SceneError, read_document
from scenes.format.radians import radian_hints
from scenes.scene import Scene
from sim.core.parameter import Fault
from sim.models.custom.hints import hints_for
from sim.models.custom.model import Custom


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
                _report(f"{path if library.is_folder(name) else name}: ok")
            except SceneError as error:
                problems += str(error).splitlines()
    if problems:
        raise SceneError("\n".join(dict.fromkeys(problems)))


def _report(line: str) -> None:
    """The status must still tell of faults after the reader has had enough."""
    try:
        print(line, flush=True)
    except OSError as error:
        if not has_lost_reader(error):
            raise
        abandon(sys.stdout)


def _hint(document: Document, hints: list[Fault]) -> None:
    for hint in (*document.hints, *hints):
        say(document.located(Fault(hint.key, f"hint: {hint.message}")))


def _hints_for(scene: Scene) -> list[Fault]:
    return [*radian_hints(scene), *_challenge_hints(scene)] + [
        hint.within(f"pendulum {number}")
        for number, model in enumerate(scene.models, 1)
        if isinstance(model, Custom)
        for hint in hints_for(model)
    ]


def _challenge_hints(scene: Scene) -> list[Fault]:
    if not scene.challenges:
        return []
    from app.game.trial import hints_for_levels

    return hints_for_levels(scene)


def _check_one(document: Document) -> None:
    if not document.is_exhibit:
        _hint(document, _hints_for(library.scene_of(document)))
        return
    from app.kiosk.exhibit import exhibit_of, review
    from app.system.languages import usable_languages

    exhibit = exhibit_of(document)
    offered = exhibit.adopt()[0]
    hints = [
        *review.dim_colors(exhibit),
        *review.missing_translations(exhibit, offered),
        *review.missing_characters(exhibit, offered),
    ]
    _hint(document, list(dict.fromkeys(hints)))
    for hint in review.unusable_entries(exhibit, document.path.parent):
        say(hint)
    for scene in {scene.path: scene for scene in exhibit.scenes if scene.stamp}.values():
        _hint(read_document(scene.path), _hints_for(scene))
    withheld = usable_languages(exhibit.languages, exhibit.translations)[1]
    faults = [document.located(Fault("languages", message)) for message in withheld]
    if faults or exhibit.problems:
        raise SceneError("\n".join([*faults, *exhibit.problems]))
