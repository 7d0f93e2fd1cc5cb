"""Recognises a copy of a bundled scene by what it holds, whatever its file is called."""

import functools

from assets.catalogue import DEFAULT_LANGUAGE
from scenes import library
from scenes.scene import Scene


def original_of(scene: Scene) -> str | None:
    """The name of the bundled scene whose explanation is true of this one.

    The builder drops the caption of what it has changed, so a rebuilt scene has no original.
    """
    if scene.path.parent == library.BUNDLED and scene.caption:
        return scene.name
    return next((each.name for each in originals() if _is_copy(scene, each)), None)


def _is_copy(scene: Scene, original: Scene) -> bool:
    """With the caption, any pose and any settings will do. Without it, nothing may differ."""
    if scene.caption.get(DEFAULT_LANGUAGE) == original.caption[DEFAULT_LANGUAGE]:
        is_for_building = "builder" in scene.instruments and "builder" in original.instruments
        return is_for_building or _parts(scene) == _parts(original)
    return (
        scene.instruments == original.instruments
        and _parts(scene) == _parts(original)
        and [m.values for m in scene.models] == [m.values for m in original.models]
    )


def _parts(scene: Scene) -> list[object]:
    return [(m.name, m.layout, m.equations.count, m.copies, m.has_drive) for m in scene.models]


@functools.cache
def originals() -> list[Scene]:
    """The bundled scenes, read once."""
    return library.bundled()
