"""The version of an exhibit that should be showing: the latest that works."""

import queue
import threading
import time
from collections.abc import Callable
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
        """A version is broken if it is refused, or leaves out more files than the last good one."""
        last_good, folder = LastGood(path), Folder(path.parent)
        folder.note(path)
        exhibit = None
        try:
            file = folder.note(main_file(path))
            folder.path = file.parent
            exhibit = exhibit_of(read_document(file), folder)
            fault = "\n".join(exhibit.problems)
        except SceneError as error:
            fault = str(error)
        finally:
            self._read_at = folder.seen
        good = good or (last_good.load() if fault else None)
        if good and (not exhibit or len(exhibit.problems) > len(good.problems)):
            self._warnings.put(f"showing the last good version of the exhibit:\n{fault}")
            return good
        if not exhibit:
            raise SceneError(fault)
        for problem in exhibit.problems:
            self._warnings.put(f"skipping a file: {problem}")
        try:
            last_good.keep(file, folder)
        except UserError as error:
            self._warnings.put(f"there is no copy to fall back on: {error}")
        return exhibit
