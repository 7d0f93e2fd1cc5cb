import pygame
import pytest

from app.kiosk.aids import AIDS
from app.kiosk.exhibit import load_exhibit
from app.kiosk.kiosk import Kiosk
from app.kiosk.offers import MENUS
from app.session.playlist import Playlist
from render.raster.canvas import new_surface
from tests.helpers import Visitor, pixels_of


class Public(Visitor):
    """Visits a kiosk. Pixels count from the stage's corner, as the player's do."""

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

    def send(self, kind, **fields):
        left, top = self.kiosk.view.scene_area.topleft
        if "pos" in fields:
            fields["pos"] = (fields["pos"][0] + left, fields["pos"][1] + top)
        elif "finger_id" in fields:
            fields["x"] += left / self.size[0]
            fields["y"] += top / self.size[1]
        super().send(kind, **fields)

    def place_of(self, control):
        view = self.kiosk.view
        return view.bar.cells[control].move(-view.scene_area.left, -view.scene_area.top).center

    def tap(self, control):
        """From its menu, if it is in one."""
        if control not in (*self.kiosk.view.bar.cells, *MENUS):
            menu = "access" if control in AIDS else "more"
            assert menu != self.kiosk.view.menu, f"no {control} is offered"
            self.tap(menu)
        place = self.place_of(control)
        for kind in (pygame.FINGERDOWN, pygame.FINGERUP):
            self.finger(kind, 99, place)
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
