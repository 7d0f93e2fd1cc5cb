"""Screenshots, data and scenes from the window, written in the background."""

import io
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path

import pygame

from app.system.errors import UserError
from app.system.files import own_folder, write_new

_MOST_PENDING = 12
"""Someone leaning on the key must not fill the memory."""


def png_of(surface: pygame.Surface) -> bytes:
    data = io.BytesIO()
    pygame.image.save(surface, data, "png")
    return data.getvalue()


def outcome_of(save: Future[Path]) -> Path | UserError:
    """Waits for it."""
    try:
        return save.result()
    except UserError as error:
        return error


class Saver:
    def __init__(self) -> None:
        self.folder = own_folder()
        self._writer = ThreadPoolExecutor(1)
        self._pending: list[Future[Path]] = []

    def save(
        self, name: str, ending: str, contents: Callable[[], bytes], dated: bool = True
    ) -> None:
        """Raises UserError if too many are waiting."""
        if sum(not save.done() for save in self._pending) >= _MOST_PENDING:
            raise UserError("earlier saves are still being written; try again in a moment")
        self._pending.append(self._writer.submit(self._write, name, ending, contents, dated))

    def finished(self) -> Path | UserError | None:
        """The outcome of one save that has ended since this was last asked."""
        if not (self._pending and self._pending[0].done()):
            return None
        return outcome_of(self._pending.pop(0))

    def close(self) -> None:
        self._writer.shutdown()

    def _write(self, name: str, ending: str, contents: Callable[[], bytes], dated: bool) -> Path:
        return write_new(
            self.folder, name, ending, lambda draft: draft.write_bytes(contents()), dated
        )
