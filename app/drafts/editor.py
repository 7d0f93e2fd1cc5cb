"""What the builder's gestures work on: the draft, its undo stack and the selection."""

from collections.abc import Sequence

import numpy as np

from app.drafts.draft import Draft, LinkId
from app.drafts.undo import UndoStack
from scenes.scene import Scene
from sim.arrays import Floats


class Editor:
    def __init__(self, draft: Draft) -> None:
        self.undo_stack = UndoStack(draft)
        self.draft = draft
        """What is shown: the undo stack's present, or what a drag is making of it."""
        self._selected = draft.tip_of(draft.editable[0])
        self.has_grown = self.has_played = False
        self.played: Scene | None = None
        """What is running, made from the draft. None while the draft is being edited."""

    @property
    def selected(self) -> LinkId:
        return self.draft.nearest(self._selected)

    def play(self) -> Scene:
        self.played, self.has_played = self.draft.scene, True
        return self.played

    def resume(self, scene: Scene, starts: Sequence[Floats]) -> None:
        """Whatever the lab has changed since it was played becomes one more edit."""
        played, self.played = self.played, None
        if played and (
            scene.models != played.models
            or not all(map(np.array_equal, starts, (model.start() for model in scene.models)))
        ):
            self.commit(Draft.of(scene, starts))

    def select(self, at: LinkId) -> None:
        self._selected = at

    def commit(self, draft: Draft) -> None:
        self._go_to(self.undo_stack.then(draft))

    def revert(self) -> None:
        self._go_to(self.undo_stack)

    def undo(self) -> None:
        self._go_to(self.undo_stack.undone())

    def redo(self) -> None:
        self._go_to(self.undo_stack.redone())

    def remove_selected(self) -> None:
        self.commit(self.draft.without(self.selected))

    def add_pendulum(self) -> None:
        self.commit(self.draft.with_another_pendulum())
        self.select(self.draft.tip_of(self.draft.editable[-1]))

    def _go_to(self, undo_stack: UndoStack) -> None:
        self.undo_stack, self.draft = undo_stack, undo_stack.present
