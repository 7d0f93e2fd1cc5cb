"""What the builder's gestures work on: the draft, its undo stack and the selection."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from app.drafts.draft import Draft, LinkId
from app.drafts.starters import Starter
from app.drafts.undo import UndoStack
from scenes.scene import Scene
from sim.arrays import Floats


class Editor:
    def __init__(self, draft: Draft) -> None:
        self.undo_stack = UndoStack(draft)
        self.draft = draft
        """What is shown: the undo stack's present, or what a drag is making of it."""
        self._selected = draft.tip_of(draft.editable[0])
        self._tried: tuple[str, int] | None = None
        """If the latest step chose a shape or a colour: which, and for which pendulum."""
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

    def shape(self, starter: Starter) -> None:
        pendulum = self.selected.pendulum
        self._try(self.draft.shaped(pendulum, starter), "shape")
        self.select(self.draft.tip_of(pendulum))
        self.has_grown = True

    def color(self, name: str) -> None:
        self._try(self.draft.colored(self.selected.pendulum, name), "color")

    def _try(self, draft: Draft, kind: str) -> None:
        """Choices of one kind in a row are one step, so one undo brings back what they replaced."""
        if draft == self.draft:
            return
        stack, pendulum = self.undo_stack, self.selected.pendulum
        if self._tried == (kind, pendulum):
            stack = replace(stack.undone(), future=())
        self._go_to(stack.then(draft))
        self._tried = (kind, pendulum) if draft != stack.present else None

    def _go_to(self, undo_stack: UndoStack) -> None:
        if undo_stack is not self.undo_stack:
            self._tried = None
        self.undo_stack, self.draft = undo_stack, undo_stack.present
