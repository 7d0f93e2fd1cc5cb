"""What the user has made of one scene: a build, the lab's settings, a pose."""

import contextlib
from dataclasses import dataclass

from app.drafts.editor import Editor
from app.live.scene import LiveScene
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
    editor: Editor | None

    @classmethod
    def of(cls, view: SceneView, editor: Editor | None) -> "Work | None":
        if not (view.is_changed or (editor and editor.undo_stack.has_steps)):
            return None
        return cls(view.live.scene, view.poses, editor)

    @property
    def is_built(self) -> bool:
        return bool(self.editor and self.editor.undo_stack.past)

    @property
    def latest(self) -> Scene:
        """A draft that has not been played is ahead of the running scene."""
        editor = self.editor
        return editor.undo_stack.present.scene if editor and not editor.played else self.scene

    def pose(self, live: LiveScene) -> None:
        for index, state in self.poses.items():
            live.place(index, state)

    def for_saving(self) -> Scene:
        """A scene that starts from the poses."""
        if self.editor and not self.editor.played:
            return self.latest
        models = self.scene.models
        for index, state in self.poses.items():
            with contextlib.suppress(FaultsError):  # a push harder than a file may start with
                models[index] = starting_at(models[index], state)
        return self.scene.with_models(models)
