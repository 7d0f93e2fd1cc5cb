"""What the user has made of one scene: a build, the lab's settings, a pose."""

import contextlib
from dataclasses import dataclass

from app.live.scene import LiveScene
from app.screens.builder.screen import Builder
from app.session.scene_view import SceneView
from scenes.saving import starting_at
from scenes.scene import Scene
from sim.arrays import Floats
from sim.core.parameter import FaultsError


@dataclass(frozen=True, eq=False)
class Work:
    """It holds no simulation, trails or recordings, and so is small."""

    scene: Scene
    poses: dict[int, Floats]
    builder: Builder | None

    @classmethod
    def of(cls, show: SceneView, builder: Builder | None) -> "Work | None":
        if not (show.is_changed or (builder and builder.editor.history.has_steps)):
            return None
        return cls(show.live.scene, show.poses, builder)

    @property
    def is_built(self) -> bool:
        return bool(self.builder and self.builder.editor.history.past)

    @property
    def latest(self) -> Scene:
        """An open builder is ahead of the stage."""
        builder = self.builder
        return builder.editor.history.present.scene if builder and builder.is_open else self.scene

    def pose(self, live: LiveScene) -> None:
        for index, state in self.poses.items():
            live.place(index, state)

    def for_saving(self) -> Scene:
        """A scene that starts from the poses."""
        if self.builder and self.builder.is_open:
            return self.latest
        models = self.scene.models
        for index, state in self.poses.items():
            with contextlib.suppress(FaultsError):  # a push harder than a file may start with
                models[index] = starting_at(models[index], state)
        return self.scene.with_models(models)
