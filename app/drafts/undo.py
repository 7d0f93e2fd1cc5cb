"""Undo and redo."""

from dataclasses import dataclass

from app.drafts.draft import Draft

_MOST_STEPS = 200


@dataclass(frozen=True)
class UndoStack:
    present: Draft
    past: tuple[Draft, ...] = ()
    future: tuple[Draft, ...] = ()

    @property
    def has_steps(self) -> bool:
        return bool(self.past or self.future)

    def then(self, draft: Draft) -> "UndoStack":
        if draft == self.present:
            return self
        return UndoStack(draft, (*self.past, self.present)[-_MOST_STEPS:])

    def undone(self) -> "UndoStack":
        if not self.past:
            return self
        return UndoStack(self.past[-1], self.past[:-1], (self.present, *self.future))

    def redone(self) -> "UndoStack":
        if not self.future:
            return self
        return UndoStack(self.future[0], (*self.past, self.present), self.future[1:])
