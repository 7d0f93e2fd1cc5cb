import json
from collections import Counter

import pygame
import pytest

from app.kiosk.exhibit import load_exhibit
from app.kiosk.guard import Guard
from app.kiosk.supervision.failures import Failures
from app.kiosk.usage.archive import Archive
from app.kiosk.usage.tally import Tally
from render.raster.canvas import new_surface


class Guarded:
    """A guard, with a tally that hears it as the supervisor's would."""

    def __init__(self, path, folder):
        self._archive, exhibit = Archive(folder), load_exhibit(path)
        self.tally, self.surface = Tally(self._archive, pytest.fail), new_surface((320, 240))
        self.guard = Guard(exhibit, exhibit.languages or ["en"], self._hear, 0, Failures())
        self.frame(0.01)

    def frame(self, seconds, *events):
        if self.guard.kiosk:
            self.guard.kiosk.session.playback.clock = lambda: 0.0
        self.guard.frame(events, 1, seconds, self.surface)
        self.tally.update(seconds, True)

    def wait(self, seconds, step=0.5):
        for _ in range(count := max(round(seconds / step), 1)):
            self.frame(seconds / count)

    def key(self, key, kinds=(pygame.KEYDOWN, pygame.KEYUP)):
        self.frame(0.01, *(pygame.Event(k, key=key, scancode=0, mod=0, unicode="") for k in kinds))

    def counts(self):
        self.tally.close()
        months = [self._archive.read(month)[0] for month in self._archive.months()]
        counts = sum((day for month in months for day in month.days.values()), Counter())
        return {key: count for key, count in counts.items() if key != "running"}

    def _hear(self, word, detail):
        assert word != "failed", detail
        if word == "usage":
            self.tally.hear(json.loads(detail))


@pytest.fixture
def guarded(scene_file, tmp_path):
    made = []

    def make(text):
        made.append(Guarded(scene_file(text, "exhibit.toml"), tmp_path / "usage"))
        return made[-1]

    yield make
    for each in made:
        each.guard.close()
