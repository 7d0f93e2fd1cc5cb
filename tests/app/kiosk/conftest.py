import pygame
import pytest

from app.kiosk.exhibit import load_exhibit
from app.kiosk.kiosk import Kiosk
from app.session.playlist import Playlist
from render.raster.canvas import new_surface
from tests.helpers import Visitor, pixels_of


class Public(Visitor):
    """Visits a kiosk."""

    def __init__(self, path, size=(960, 600)):
        exhibit = load_exhibit(path)
        self.kiosk = Kiosk(exhibit, Playlist(exhibit.scenes), exhibit.languages or ["en"], size)
        self.events, self.size, self.held = self.kiosk, size, False
        self.surface = new_surface(size)
        self.wait(1 / 60)

    @property
    def player(self):
        return self.kiosk.player

    def wait(self, seconds, step=1 / 60):
        for _ in range(round(seconds / step)):
            self.player.session.playback.clock = lambda: 0.0
            self.kiosk.update(step, self.size)

    def look(self):
        self.kiosk.update(0, self.size)
        self.kiosk.draw(self.surface)
        return pixels_of(self.surface)

    def tap(self, control):
        for kind in (pygame.FINGERDOWN, pygame.FINGERUP):
            self.finger(kind, 99, self.kiosk.view.bar.cells[control].center)
        self.wait(0.4)


@pytest.fixture
def public_at(scene_file):
    made = []

    def make(text, **options):
        made.append(Public(scene_file(text, "exhibit.toml"), **options))
        return made[-1]

    yield make
    for public in made:
        public.kiosk.close()
