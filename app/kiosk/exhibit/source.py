"""The version of an exhibit that should be showing: the latest that works."""

import queue
import threading
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from app.kiosk.exhibit.exhibit import Exhibit
from app.kiosk.exhibit.folder import Folder, Stamp, main_file, stamp
from app.kiosk.exhibit.last_good import LastGood
from app.kiosk.exhibit.reading import exhibit_of, load_exhibit
from app.system.errors import UserError
from scenes.format.document import SceneError, read_document

_POLL_SECONDS = 1.0


class Source:
    def __init__(self, path: Path | None, warn: Callable[[str], None]) -> None:
        """Raises SceneError if the exhibit is broken and has never worked here.

        `warn` hears of broken edits and of files that are left out, on the caller's own thread.
        """
        self._path, self._warn = path, warn
        self._warnings: queue.SimpleQueue[str] = queue.SimpleQueue()
        self._read_at: dict[Path, Stamp] = {}
        self._last_seen: dict[Path, Stamp] = {}
        self._unkept: tuple[Exhibit, Callable[[], None]] | None = None
        self._lock, self._polled_at = threading.Lock(), time.monotonic()
        self._latest = self.exhibit = self._read(path, None) if path else load_exhibit(None)
        self._take()

    def poll(self) -> bool:
        """Says, once, that `exhibit` is new. It never waits, and may be called in every frame."""
        if time.monotonic() > self._polled_at + _POLL_SECONDS and not self._lock.locked():
            self._polled_at = time.monotonic()
            threading.Thread(target=self._look, args=(True,), daemon=True).start()
        return self._take()

    def refresh(self) -> bool:
        """As `poll`, but it looks now, and waits for any edit to be read."""
        self._look(must_settle=False)
        return self._take()

    def confirm(self, shown: Exhibit) -> threading.Thread | None:
        """That version has been drawn, so it is good. The thread copies it, if it is new."""
        if not ((unkept := self._unkept) and unkept[0] is shown):
            return None
        self._unkept, thread = None, threading.Thread(target=self._keep, args=unkept[1:])
        thread.start()
        return thread

    def _take(self) -> bool:
        while not self._warnings.empty():
            self._warn(self._warnings.get())
        before, self.exhibit = self.exhibit, self._latest
        return self.exhibit is not before

    def _look(self, must_settle: bool) -> None:
        """Files are saved and copied bit by bit, so a change may have to last for a poll."""
        with self._lock:
            before, self._last_seen = self._last_seen, {path: stamp(path) for path in self._read_at}
            is_settled = self._last_seen == before or not must_settle
            if self._path and self._last_seen != self._read_at and is_settled:
                self._latest = self._read(self._path, self._latest)

    def _read(self, path: Path, good: Exhibit | None) -> Exhibit:
        """A version is broken if it is refused, or leaves out a file that the good one does not.

        So is an empty file, which is what a power cut or a full disk makes of a save.
        """
        folder, exhibit, is_empty = Folder(path.parent), None, False
        folder.note(path)
        try:
            file = folder.note(main_file(path))
            folder.path, document = file.parent, read_document(file)
            exhibit, is_empty = exhibit_of(document, folder), not document.values
            fault = f"{file}: the file is empty" if is_empty else "\n".join(exhibit.problems)
        except SceneError as error:
            fault = str(error)
        finally:
            self._read_at = folder.seen
        good = good or (LastGood(path).load() if fault else None)
        if good and (not exhibit or is_empty or _left_out(exhibit) - _left_out(good)):
            self._warnings.put(f"an edit is broken, so the last good version is used:\n{fault}")
            return good
        if not exhibit:
            raise SceneError(fault)
        for problem in exhibit.problems:
            self._warnings.put(f"skipping a file: {problem}")
        self._unkept = None if is_empty else (exhibit, partial(LastGood(path).keep, file, folder))
        return exhibit

    def _keep(self, keep: Callable[[], None]) -> None:
        try:
            keep()
        except UserError as error:
            self._warnings.put(f"there is no copy to fall back on: {error}")


def _left_out(exhibit: Exhibit) -> set[str]:
    """Each problem begins with its file's path."""
    return {Path(problem.partition(": ")[0]).name for problem in exhibit.problems}
