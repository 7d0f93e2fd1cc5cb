"""The scenes that the keys and the gallery move between."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from app.session.pictures import Pictures
from app.system.files import own_folder
from scenes import library
from scenes.format.document import SceneError, stamp_of
from scenes.overrides import Override
from scenes.scene import Scene


@dataclass
class Playlist:
    scenes: list[Scene]
    index: int = 0
    problems: list[str] = field(default_factory=list)
    """Why some files of a folder were left out."""
    folder: Path | None = None
    """Where to look for the user's own scenes."""
    pictures: Pictures = field(default_factory=Pictures, compare=False)

    @classmethod
    def from_names(cls, names: list[str], overrides: Sequence[Override] = ()) -> "Playlist":
        """Several scenes, or a folder, play alone. One scene has the usual ones for company.

        `overrides` apply to the named scenes, or else to the one that opens first.
        """
        chosen: list[Scene] = []
        errors: list[str] = []
        left_out: list[str] = []
        for name in names:
            try:
                found = cls.of_file_or_folder(
                    Path(name) if library.is_folder(name) else library.path_of(name), overrides
                )
                chosen += found.scenes
                left_out += found.problems
            except SceneError as error:
                errors.append(str(error))
        if errors:
            raise SceneError("\n".join(errors + left_out))
        if len(chosen) > 1 or (names and library.is_folder(names[0])):
            return cls(chosen, problems=left_out)
        playlist = cls(library.bundled(), folder=own_folder())
        playlist.problems = playlist.look_for_own_scenes()
        if overrides and not chosen:
            chosen = [library.load(playlist.current.path, overrides)]
        if chosen:
            if (known := playlist.index_of(chosen[0].path)) is None:
                playlist.scenes.insert(0, chosen[0])
            else:  # its full path is what marks it as bundled, or as the user's own
                playlist.scenes[known] = replace(chosen[0], path=playlist.scenes[known].path)
            playlist.index = known or 0
        return playlist

    @classmethod
    def of_file_or_folder(cls, path: Path, overrides: Sequence[Override] = ()) -> "Playlist":
        """Raises SceneError if there is nothing to play."""
        if not os.path.isdir(path):  # noqa: PTH112 (this never raises)
            return cls([library.load(path, overrides)])
        library.files_in(path)
        scenes, problems = library.load_folder(path, overrides=overrides)
        if not scenes:
            raise SceneError(
                "\n".join(problems) or f"{path}: only exhibits here; name a folder of scenes"
            )
        return cls(scenes, problems=problems)

    @property
    def current(self) -> Scene:
        return self.scenes[self.index]

    def index_of(self, path: Path) -> int | None:
        paths = [scene.path.absolute() for scene in self.scenes]
        return paths.index(path.absolute()) if path.absolute() in paths else None

    def put(self, scene: Scene) -> int:
        """In place of the scene from the same file, or else at the end. Returns its index."""
        if (index := self.index_of(scene.path)) is None:
            index = len(self.scenes)
        self.scenes[index : index + 1] = [scene]
        return index

    def look_for_own_scenes(self) -> list[str]:
        """Add the new ones, and drop the deleted. Returns why any files do not load."""
        if not self.folder:
            return []
        current = self.current
        self.scenes[:] = [
            scene
            for scene in self.scenes
            if scene is current or scene.path.parent != self.folder or stamp_of(scene.path)
        ]
        self.index = self.scenes.index(current)
        scenes, problems = library.load_folder(
            self.folder, skip={scene.path for scene in self.scenes}
        )
        for scene in scenes:
            self.put(scene)
        return problems
