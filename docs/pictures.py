"""The manual's pictures, all drawn by the program itself."""

import re
import tempfile
import time
from collections.abc import Callable
from fractions import Fraction
from pathlib import Path
from unittest import mock

import pygame

from app.cli.record import RecordOptions, record
from app.input.actions import Action
from app.kiosk.exhibit import load_exhibit
from app.kiosk.kiosk import Kiosk
from app.lab.notebook.book import Notebook
from app.session.playlist import Playlist
from app.shell.player import Player
from assets.catalogue import Catalogue
from render.raster.canvas import new_surface
from render.theme import Theme
from scenes import library

GALLERY = {
    "million": 19,
    "chaos-map": 8,
    "magnets": 5,
    "soliton": 2,
    "wave": 3,
    "driven-chaos": 5,
    "rainbow": 24,
    "inverted-triple": 3,
    "metronomes": 3,
    "spherical-double": 7,
    "hoop": 4,
    "stars": 22.15,
    "paint": 26,
}


def find_g(player: Player) -> None:
    """The first of the lessons."""
    lab = player.session.view.lab
    for length in (0.25, 0.5, 1.0, 1.5, 2.0):
        lab.settings.set("length", length)
        for _ in range(80):
            player.update(0.1, player.session.size)
        lab.notebook.record()
    lab.arrangement.open("notebook")
    for key in ("size", "graph", "y", "y.squared", "line"):
        player.update(0, player.session.size)
        lab.dock.work(f"notebook.{key}")


def window_picture(
    scene: str, seconds: float, prepare: Callable[[Player], object] = bool
) -> pygame.Surface:
    surface = new_surface((1280, 720))
    playlist = Playlist(library.bundled())
    playlist.index = [each.name for each in playlist.scenes].index(scene)
    player = Player(playlist, Theme.load("dark"), Catalogue(), surface.size)
    player.session.playback.clock = lambda: 0.0
    player.session.view.handling.has_grabbed = True
    prepare(player)
    for _ in range(round(60 * seconds)):
        player.update(1 / 60, surface.size)
    while player.session.view.is_working:
        time.sleep(0.1)
    player.update(0, surface.size)
    player.draw(surface)
    player.close()
    return surface


def kiosk_picture() -> pygame.Surface:
    surface, exhibit = new_surface((1280, 720)), load_exhibit(None)
    kiosk = Kiosk(exhibit, Playlist(exhibit.scenes), ["en", "fr"], surface.size)
    kiosk.player.session.playback.clock = lambda: 0.0
    for _ in range(round(60 * 23.2)):
        kiosk.update(1 / 60, surface.size)
        kiosk.draw(surface)
    kiosk.close()
    return surface


def open_example(player: Player) -> None:
    player.act(Action.TWIN)
    while not player.screens.main.live:
        time.sleep(0.1)
        player.update(0, player.session.size)


def draw_twin(folder: Path) -> None:
    pygame.image.save(window_picture("double", 6.1, open_example), folder / "twin.jpg")


def draw_parts(folder: Path) -> None:
    """From the example that stands beside it in the manual."""
    page = Path(__file__).with_name("mechanisms.md").read_text("utf-8")
    (example,) = re.findall(r'title = "Drawing parts".*?(?=```)', page, re.DOTALL)
    with tempfile.TemporaryDirectory() as scratch:
        (path := Path(scratch, "parts.toml")).write_text(example, "utf-8")
        take = RecordOptions(Fraction("0.2"), size=(960, 540))
        record(library.load(path), take, Catalogue(), still := Path(scratch, "still.png"))
        pygame.image.save(pygame.image.load(still), folder / "parts.jpg")


def draw_lessons(folder: Path) -> None:
    for name in ("order-to-chaos", "bifurcation"):
        pygame.image.save(window_picture(name, 12), folder / f"{name}.jpg")
    with mock.patch.object(Notebook, "personal", Notebook):  # not the reader's own
        pygame.image.save(
            window_picture("mystery-planet", 1.4, find_g), folder / "mystery-planet.jpg"
        )


def draw_all(folder: Path) -> None:
    words = Catalogue()
    take = RecordOptions(Fraction(8), Fraction(25), (800, 450), start=Fraction(7))
    record(library.find("double"), take, words, folder / "double.gif")
    takes = {
        name: RecordOptions(Fraction(str(at)), size=(960, 540)) for name, at in GALLERY.items()
    }
    takes["triple"] = RecordOptions(Fraction(240), size=(960, 540), long_exposure=True)
    with tempfile.TemporaryDirectory() as scratch:
        for name, take in takes.items():
            record(library.find(name), take, words, still := Path(scratch, "still.png"))
            pygame.image.save(pygame.image.load(still), folder / f"{name}.jpg")
    draw_lessons(folder)
    pygame.image.save(kiosk_picture(), folder / "kiosk.jpg")
    draw_parts(folder)
    draw_twin(folder)
