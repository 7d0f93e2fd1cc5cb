"""A scene as the API's users hold it, and the ways to name one."""

import os
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeAlias

from pendularium._values import key_of, plain, shown
from scenes import library
from scenes.format.document import Document, SceneError, document_from, read_document
from scenes.overrides import Override


class Scene:
    """A scene that has been read and checked. It never changes. `load` makes one."""

    def __init__(self, document: Document, overrides: tuple[Override, ...] = ()) -> None:
        self._document, self._overrides = document, overrides
        self._models = library.scene_of(document, overrides).models

    @property
    def name(self) -> str:
        """Its file's name without the ending, or "scene" if it came from a dict."""
        return self._document.path.stem

    def to_dict(self) -> dict[str, Any]:
        """A new dict shaped like the scene's file, with the changes that `set` made."""
        return library.overridden(self._document, self._overrides).values

    def __reduce__(self) -> tuple[Any, ...]:
        """Models hold this process's addresses, so another process builds its own."""
        return Scene, (self._document, self._overrides)

    def __repr__(self) -> str:
        parts = [
            f"{model.name} with {model.equations.count} mass{'es' * (model.equations.count > 1)}"
            + f" in {model.copies:,} copies" * (model.copies > 1)
            for model in self._models[:4]
        ]
        more = f" and {len(self._models) - 4} more" if self._models[4:] else ""
        return f"<Scene {self.name!r}: {', '.join(parts)}{more}>"


Source: TypeAlias = str | os.PathLike[str] | Mapping[str, Any] | Scene


def load(scene: Source, set: Mapping[str, Any] | None = None) -> Scene:
    """Read and check a scene. Raises SceneError, which lists every fault with its fix.

    `scene` is a bundled scene's name, a path, a dict shaped like a scene file, or a Scene.

    `set` gives values in place of the scene's own. A key is top-level ("gravity"), the first
    pendulum's ("length", "drive.frequency"), or another pendulum's ("p2.length").
    """
    overrides = _overrides_of(set)
    if isinstance(scene, Scene):
        return Scene(scene._document, scene._overrides + overrides) if overrides else scene
    if isinstance(scene, Mapping):
        try:
            return Scene(document_from(Path("scene"), plain(scene, "scene")), overrides)
        except SceneError as error:
            if "[[pendulum]]" not in str(error):
                raise
            example = '{"pendulum": [{"model": "chain", "length": 1}]}'
            raise SceneError(f"{error}\nscene: in a dict, [[pendulum]] is {example}") from None
    if isinstance(scene, str | os.PathLike):
        name = os.fsdecode(scene)
        name = name if os.path.lexists(name) else os.path.expanduser(name)  # noqa: PTH111
        document = read_document(library.path_of(name))
        if document.path.parent == library.BUNDLED:  # messages then give its name, not a long path
            document = replace(document, path=Path(document.path.stem))
        return Scene(document, overrides)
    raise SceneError(
        f'scene: found {shown(scene)}; use a bundled scene\'s name such as "double", a path, '
        "or a dict shaped like a scene file"
    )


def _overrides_of(given: object) -> tuple[Override, ...]:
    if given is None:
        return ()
    if not isinstance(given, Mapping):
        raise SceneError(f'set: found {shown(given)}; use a dict, such as {{"length": 2}}')
    sources = {key: f'set["{key_of(key, "set")[:80]}"]' for key in given}
    return tuple(Override(key, plain(given[key], name), name) for key, name in sources.items())
