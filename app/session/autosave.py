"""Saves, as scenes, the builds that would otherwise be lost when the program ends."""

from collections import deque
from pathlib import Path

from app.capture.capture import Capture
from app.live.hud import Hud
from app.session.kept_work import MOST_KEPT
from app.session.work import Work
from sim.core.model import Model


class Autosave:
    def __init__(self, hud: Hud) -> None:
        self._hud = hud
        self._asked: list[Model] | None = None
        self._saved: deque[list[Model]] = deque(maxlen=MOST_KEPT)

    def note_saving(self, work: Work | None) -> None:
        self._asked = work.latest.models if work else None

    def note_written(self, path: Path | None) -> None:
        """A build counts as saved only once its file is there."""
        if path and path.suffix == ".toml" and self._asked:
            self._saved.append(self._asked)
            self._asked = None

    def finish(self, capture: Capture) -> None:
        for path in capture.close():
            self.note_written(path)

    def keep(self, work: Work, folder: Path) -> None:
        """With a capture of its own, so that no queue of other saves can turn it away."""
        if work.is_built and work.latest.models not in self._saved:
            capture = Capture(self._hud)
            capture.saver.folder = folder
            self.note_saving(work)
            capture.save_scene(work.for_saving)
            self.finish(capture)
