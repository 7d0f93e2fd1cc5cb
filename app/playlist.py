"""The scenes that the keys and the gallery move between."""

from dataclasses import dataclass

from scenes import library
from scenes.scene import Scene


@dataclass
class Playlist:
    scenes: list[Scene]
    index: int = 0

    @classmethod
    def from_names(cls, names: list[str]) -> "Playlist":
        """Several scenes, or a folder, play alone. One scene has the bundled ones for company."""
        chosen, problems = [], []
        for name in names:
            try:
                chosen += library.find_all(name)
            except library.SceneError as error:
                problems.append(str(error))
        if problems:
            raise library.SceneError("\n".join(problems))
        if len(chosen) > 1 or (names and library.is_folder(names[0])):
            return cls(chosen)
        bundled = library.bundled()
        paths = [scene.path for scene in bundled]
        if chosen and chosen[0].path in paths:
            return cls(bundled, paths.index(chosen[0].path))
        return cls(chosen + bundled)

    @property
    def current(self) -> Scene:
        return self.scenes[self.index]
