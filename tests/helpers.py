"""Ways to run the program from a test."""

import os
import subprocess
import sys
import time
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

import numpy as np
import pygame

from app.session.playlist import Playlist
from app.session.rules import Rules
from app.shell.events import Events
from app.shell.player import Player
from assets.catalogue import Catalogue
from render.raster.canvas import new_surface
from render.theme import Theme
from render.ui.widgets import Note
from sim.runtime.sampling import Schedule, sample

ROOT = Path(__file__).parent.parent
COMMAND = [sys.executable, str(ROOT / "main.py")]


def run_command(*arguments, unset=(), **options):
    environment = {key: value for key, value in os.environ.items() if key not in unset}
    return subprocess.run(
        [*COMMAND, *map(str, arguments)],
        capture_output=True,
        text=True,
        env=environment,
        timeout=200,
        **options,
    )


def path_of(model, seconds, every):
    """Times, and the first copy's states at them."""
    batches = list(sample([model], Schedule(Fraction(str(seconds)), Fraction(str(every)))))
    times = np.concatenate([times for times, _ in batches])
    return times, np.concatenate([states[0][:, 0] for _, states in batches])


def pixels_of(surface):
    """Shaped (x, y, channel)."""
    return pygame.surfarray.array3d(surface).astype(int)


class Visitor:
    """Drives a player with real events, at 60 frames a second of pretended time."""

    def __init__(self, *scenes, size=(960, 540), paused=False, theme="dark", scale=1, warmup=None):
        playlist = Playlist.from_names([str(scene) for scene in scenes])
        self.player = Player(
            playlist,
            replace(Theme.load(theme), scale=scale),
            Catalogue(),
            size,
            Rules(starts_paused=paused),
            warmup=warmup,
        )
        self.session.playback.clock = lambda: 0.0  # a busy test machine must not slow the motion
        self.events, self.size, self.held = Events(self.player), size, False

    @property
    def session(self):
        return self.player.session

    @property
    def simulation(self):
        return self.session.live.simulation

    @property
    def pendulum(self):
        return self.simulation.pendulums[0]

    def motion(self, point=-1):
        return self.pendulum.motion(0)[point]

    def pixel(self, place):
        """Of a place, or of a place and a velocity."""
        place = place if len(place) < 4 else place[: len(place) // 2]
        return tuple(self.session.view.framing.camera.to_pixels(np.array(place, float)))

    def send(self, kind, **fields):
        self.events.handle(pygame.Event(kind, **fields))

    def key(self, key, unicode="", scancode=0, mod=0):
        for kind in (pygame.KEYDOWN, pygame.KEYUP):
            self.send(kind, key=key, unicode=unicode, scancode=scancode, mod=mod)

    def finger(self, kind, number, pixel):
        x, y = np.divide(pixel, self.size).tolist()
        self.send(kind, touch_id=1, finger_id=number, x=x, y=y)

    def press(self, pixel, button=1):
        self.move(pixel)
        self.held = True
        self.send(pygame.MOUSEBUTTONDOWN, pos=pixel, button=button)

    def move(self, pixel):
        self.last = pixel
        self.send(pygame.MOUSEMOTION, pos=pixel, buttons=(self.held, 0, 0))

    def lift(self, button=1):
        self.held = False
        self.send(pygame.MOUSEBUTTONUP, pos=self.last, button=button)

    def drag(self, places):
        """One place, in metres, each frame."""
        for place in places:
            self.move(self.pixel(place))
            self.wait(1 / 60)

    def wait(self, seconds):
        for _ in range(round(seconds * 60)):
            self.player.update(1 / 60, self.size)

    def look(self):
        surface = new_surface(self.size)
        self.player.update(0, self.size)
        self.player.draw(surface)
        return pixels_of(surface)


class Teacher(Visitor):
    """Works the lab's controls by their keys, with real presses."""

    @property
    def lab(self):
        return self.session.view.lab

    def place_of(self, key):
        """Scrolled into view, from behind More or from another tab if need be."""
        self.wait(1 / 60)
        dock = self.lab.dock
        for opener in ("tab.parameters", "more", "tab.measure", "tab.show"):
            is_open = opener == "more" and dock.find("drive.running")
            if not dock.find(key) and dock.find(opener) and not is_open:
                self.tap(opener)
        dock.reveal(key)
        self.wait(1 / 60)
        return dock.find(key).place

    def click(self, pixel):
        self.press(pixel)
        self.lift()
        self.wait(1 / 60)

    def tap(self, *keys):
        """At the right, where a slider has its number."""
        for key in keys:
            area = self.place_of(key)
            self.click((area.right - self.lab.dock.style.size, area.centery))

    def on_track(self, key, position):
        area = self.place_of(key)
        track = self.lab.dock.find(key).widget.track(area, self.lab.dock.style)
        return track.left + position * track.width, track.centery

    def type(self, key, text):
        self.tap(key)
        for character in text:
            self.key(ord(character), character)
        self.key(pygame.K_RETURN)
        self.wait(1 / 60)

    def dial(self, key, number):
        """As `type`, with the pointer alone."""
        self.tap(key, *(f"pad.{character}" for character in str(number)), "pad.ok")

    def open_everything(self):
        """More than a user can have open at once, though a scene can."""
        self.lab.show(True)
        self.lab.arrangement.opened = list(self.lab.arrangement.offered)

    def finish(self):
        """Wait for the lab's background work."""
        self.wait(0.4)
        while self.lab.is_working:
            time.sleep(0.01)
            self.wait(1 / 60)
        self.wait(1 / 60)

    def notes(self):
        return [each.widget.words for each in self.lab.dock.placed if isinstance(each.widget, Note)]

    def skip(self, seconds):
        end = self.simulation.tick + round(300 * seconds)
        while self.simulation.tick < end:
            self.session.live.work(min(end - self.simulation.tick, 60))
        self.wait(1 / 60)
