"""Seeded random input, over every scene and panel, in the ordinary window and in the kiosk.

    python -m benchmarks.monkey [--events 1000000] [--seed 1]

It stops at the first exception, non-finite state or stuck grab. Time is pretended, so that a seed
repeats however fast the computer is; only the background jobs' progress varies.
"""

import argparse
import itertools
import os
import random
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

os.environ |= {"SDL_VIDEODRIVER": "dummy", "PYGAME_HIDE_SUPPORT_PROMPT": "1"}

import numpy as np
import pygame

from app.game.records import Records
from app.input.steering import pads
from app.kiosk.aids import AIDS
from app.kiosk.exhibit import TOUR, exhibit_of
from app.kiosk.kiosk import Kiosk
from app.session.playlist import Playlist
from app.shell.events import Events
from app.shell.keys import KEYS
from app.shell.player import Player
from assets.catalogue import Catalogue, languages
from render.raster.canvas import new_surface
from render.theme import Theme
from scenes import library
from scenes.format.document import Document
from scenes.format.instruments import CARDS
from sim.runtime.commands import Release

SIZES = [(120, 120), (640, 360), (800, 600), (450, 800), (961, 541), (1280, 200), (1280, 720)]
SCENE_KEYS = [pygame.K_LEFT, *[pygame.K_RIGHT] * 4, pygame.K_r]
BOUND_KEYS = [key for binding in KEYS.bindings for key in binding.keys if key not in SCENE_KEYS]
BOUND_KEYS += [*b"0123456789.-+=?e", pygame.K_LSHIFT, pygame.K_F4]
HAND_KEYS = [pygame.K_UP, pygame.K_DOWN, pygame.K_RETURN, pygame.K_z]
PICTURE = str(Path(__file__).resolve().parents[1] / "docs/images/hoop.jpg")
BRANDING = {
    "name": "The Museum",
    "logo": PICTURE,
    "accent": "teal",
    "backdrop": PICTURE,
    "scene": {name: {"weights": PICTURE} for name in TOUR[::2]},
}
DEAD_KEY = 1 << 30
WINDOW_EVENTS = [
    *(pygame.WINDOWFOCUSLOST, pygame.WINDOWFOCUSGAINED, pygame.WINDOWLEAVE),
    *(pygame.WINDOWMINIMIZED, pygame.WINDOWCLOSE),
]


class Monkey:
    def __init__(
        self, seed: int, in_kiosk: bool, folder: Path, player: Player | None = None
    ) -> None:
        pygame.display.init()
        self.chance, self.folder, self.counts = random.Random(seed), folder, Counter[str]()
        self.surface, self.places, self.seen = new_surface((800, 600)), {}, set()
        self._keys_down: list[tuple[int, int]] = []
        playlist, self.kiosk = Playlist(library.bundled()), None
        if in_kiosk:
            values = {"instruments": list(CARDS), "idle_seconds": 4, "scene_seconds": 3}
            exhibit = exhibit_of(Document(folder / "exhibit.toml", values | BRANDING))
            self.kiosk = Kiosk(exhibit, playlist, languages(), self.surface.size)
        else:
            words = Catalogue(self.chance.choice(languages()))
            self._player = player or Player(playlist, Theme.load("dark"), words, self.surface.size)
        self.front = self.kiosk or self._player
        self.handle = (self.kiosk or Events(self._player)).handle
        self._clock = itertools.count(0, 0.0004).__next__

    @property
    def player(self) -> Player:
        return self.kiosk.player if self.kiosk else self._player

    def run(self, events: int) -> None:
        self.play(events)
        self.front.close()

    def visit_every_scene(self, events: int) -> None:
        """Random keys alone seldom get to the end of so long a list."""
        scenes = range(len(self.player.session.playlist.scenes))
        for index in scenes:
            self.player.screens.close("gallery")
            self.player.session.show(index)
            self._frame(1 / 60)
            self.play(events // len(scenes))
        self.front.close()

    def play(self, events: int, keys: bool = True) -> None:
        end = self.counts["events"] + events
        while self.counts["events"] < end:
            for event in itertools.chain(*(self._burst() for _ in range(4))):
                if event.type in (pygame.KEYDOWN, *pads.EVENTS) and not keys:
                    continue
                self.counts["events"] += 1
                self.player.session.capture.saver.folder = self.folder
                self.handle(event)
            self._frame(self.chance.choice([0, 1 / 60, 1 / 60, 1 / 60, 0.04, 0.5]))
            if self.chance.random() < 0.003:
                self._walk_away()
        self._walk_away()

    def _frame(self, elapsed: float) -> None:
        self.player.session.playback.clock = self._clock
        self.front.update(elapsed, self.surface.size)
        player = self.player
        if self.chance.random() < 0.3:
            self.front.draw(self.surface)
        for pendulum in player.session.live.simulation.pendulums:
            assert np.isfinite(pendulum.motion(0)).all(), "a state is not finite"
        assert "too fast" not in player.session.hud.notice or player.session.words.language != "en"
        if self.kiosk:
            assert player.running
            assert not player.fullscreen
            assert not any(self.folder.iterdir())
        lab = player.session.view.lab
        self.seen |= {
            player.session.live.scene.name,
            *(lab.arrangement.opened if lab.is_shown else ()),
        }
        panels = {
            "gallery": player.screens["gallery"],
            "builder": player.screens["build"],
            "help": player.screens["help"],
        }
        self.seen |= {name for name, is_open in panels.items() if is_open}
        self.counts["frames"] += 1
        self.counts["frames with a grab"] += bool(player.session.pointers.holding)

    def _walk_away(self) -> None:
        """Everybody lifts, though in the kiosk some lifts are lost. No hand may be left holding."""
        for finger in range(12):
            if not (self.kiosk and self.chance.random() < 0.2):
                self.handle(self._finger(pygame.FINGERUP, finger))
        self.handle(pygame.Event(pygame.MOUSEMOTION, pos=(0, 0), buttons=(0, 0, 0)))
        if self.kiosk:
            resets = self.kiosk.resets
            for _ in range(9):
                self._frame(0.5)
            assert self.kiosk.tour, "the exhibit did not reset"
            self.counts["idle resets"] += self.kiosk.resets - resets
            self.kiosk.demo_hand.stop()
        else:
            for pad in range(2):
                self.handle(pygame.Event(pygame.JOYDEVICEREMOVED, instance_id=pad))
            for key, scancode in self._keys_down:
                self.handle(pygame.Event(pygame.KEYUP, key=key, scancode=scancode, mod=0))
            self._keys_down.clear()
            for _ in range(25):  # a throw plays out
                if self.player.hand.throw:
                    self._frame(0.1)
        assert not self.player.session.pointers.gestures, "a gesture is stuck"
        simulation = self.player.session.live.simulation
        if not simulation.is_replaying:
            releases = {
                command.hand for command in simulation._queue if isinstance(command, Release)
            }
            assert {hand for each in simulation.pendulums for hand in each.hands} <= releases

    def _burst(self) -> Iterator[pygame.Event]:
        chance, roll = self.chance, self.chance.random()
        who = chance.randrange(12) if chance.random() < 0.4 else chance.randrange(2)
        if roll < 0.62:
            for _ in range(chance.randint(1, 5)):
                x, y = self.places.get(who, (0, 0))
                stride = chance.choice([1, 10, 40, 400])
                self.places[who] = (x + chance.gauss(0, stride), y + chance.gauss(0, stride))
                yield (
                    self._finger(pygame.FINGERMOTION, who)
                    if who
                    else self._mouse(pygame.MOUSEMOTION)
                )
        elif roll < 0.74:
            self.places[who] = self._target()
            yield (
                self._finger(pygame.FINGERDOWN, who) if who else self._mouse(pygame.MOUSEBUTTONDOWN)
            )
            if chance.random() < 0.4:
                yield (
                    self._finger(pygame.FINGERUP, who) if who else self._mouse(pygame.MOUSEBUTTONUP)
                )
        elif roll < 0.88:
            yield self._finger(pygame.FINGERUP, who) if who else self._mouse(pygame.MOUSEBUTTONUP)
        elif roll < 0.95:
            yield from self._key()
        elif roll < 0.97:
            yield self._pad()
        elif roll < 0.985:
            yield pygame.Event(pygame.MOUSEWHEEL, precise_y=chance.gauss(0, 4))
        elif roll < 0.99:
            yield self._pad()
        elif roll < 0.997:
            yield pygame.Event(chance.choice(WINDOW_EVENTS))
        else:
            self.surface = new_surface(chance.choice(SIZES))
            yield pygame.Event(pygame.WINDOWRESIZED)

    def _pad(self) -> pygame.Event:
        chance, roll, pad = self.chance, self.chance.random(), self.chance.randrange(2)
        if roll < 0.4:
            axis, value = chance.randrange(4), chance.choice([0, chance.uniform(-1, 1)])
            return pygame.Event(pygame.JOYAXISMOTION, instance_id=pad, axis=axis, value=value)
        if roll < 0.5:
            way = (chance.choice([-1, 0, 0, 1]), chance.randint(-1, 1))
            return pygame.Event(pygame.JOYHATMOTION, instance_id=pad, hat=0, value=way)
        if roll < 0.52:
            return pygame.Event(pygame.JOYDEVICEREMOVED, instance_id=pad)
        kind = chance.choice([pygame.JOYBUTTONDOWN, pygame.JOYBUTTONUP])
        button = chance.choice([0, 0, 2, chance.randrange(12)])
        return pygame.Event(kind, instance_id=pad, button=button)

    def _key(self) -> Iterator[pygame.Event]:
        chance = self.chance
        key = chance.choice(SCENE_KEYS if chance.random() < 0.04 else BOUND_KEYS)
        if (
            key in (pygame.K_v, pygame.K_s, pygame.K_x, pygame.K_TAB, pygame.K_w)
            and chance.random() < 0.8
        ):
            key = pygame.K_ESCAPE  # or most of the run would go on saving and browsing
        mod = chance.choice([0] * 7 + [pygame.KMOD_LSHIFT, pygame.KMOD_LCTRL, pygame.KMOD_LALT])
        typed = chr(key) if 32 <= key < 127 else ""
        scancode = 1000 + key
        if chance.random() < 0.05:  # any layout: any cap in any position, with or without AltGr
            scancode, typed = chance.randrange(100), chance.choice("йς-é;ß?İ")
            key = chance.choice([ord(typed), DEAD_KEY])
            mod |= chance.choice([0, 0, pygame.KMOD_RALT])
        if is_held := chance.random() < (0.4 if key in HAND_KEYS else 0.05):
            self._keys_down = [*dict.fromkeys([*self._keys_down, (key, scancode)])]
        for kind in (pygame.KEYDOWN, pygame.KEYUP)[: 2 - is_held]:
            yield pygame.Event(kind, key=key, scancode=scancode, mod=mod, unicode=typed)

    def _target(self) -> tuple[float, float]:
        """Often something that can be pressed, since blind presses mostly miss."""
        chance, player, (width, height) = self.chance, self.player, self.surface.size
        targets = [(chance.uniform(0, width), chance.uniform(0, 0.8 * height))]
        if builder := player.screens["build"]:
            targets += [
                knob.centre for knob in (*builder.layout.handles, *builder.layout.toolbar.buttons)
            ]
        elif chance.random() < 0.7:
            points = chance.choice(player.session.live.figures()).points[0]
            targets = player.session.view.framing.camera.to_pixels(points).tolist()
        elif player.session.view.lab.is_shown:
            area = chance.choice(
                [pane.area for pane in player.session.view.lab.dock.panes.values()]
                or [player.session.view.area]
            )
            targets = [
                (chance.uniform(area.left, area.right), chance.uniform(area.top, area.bottom))
            ]
        x, y = chance.choice(targets)
        if self.kiosk:
            view = self.kiosk.view
            if chance.random() < 0.01:  # the limit on presses seldom lets one through a menu
                self.kiosk.access.toggle(chance.choice(AIDS))
                self.counts["aids switched"] += 1
            if chance.random() < (0.5 if view.menu else 0.03):
                return chance.choice(list(view.bar.cells.values())).center
            x, y = max(x, 0) + view.scene_area.left, y + view.scene_area.top
        return (x, height - 20) if chance.random() < 0.02 else (x, y)

    def _mouse(self, kind: int) -> pygame.Event:
        chance, place = self.chance, self.places.get(0, (0, 0))
        return pygame.Event(
            kind,
            pos=(round(place[0]), round(place[1])),
            button=chance.choice([1] * 8 + [2, 3, 4]),
            buttons=(chance.random() < 0.98, 0, 0),
            touch=chance.random() < 0.05,
            clicks=chance.choice([1, 1, 2]),
        )

    def _finger(self, kind: int, finger: int) -> pygame.Event:
        x, y = np.clip(np.divide(self.places.get(finger, (0, 0)), self.surface.size), 0, 1).tolist()
        return pygame.Event(kind, touch_id=1, finger_id=finger, x=x, y=y)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--events", type=int, default=1_000_000, help="shared between the modes")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    Records.personal = Records.daily = Records  # in memory, and not among the real scores
    everything = {*(scene.name for scene in library.bundled()), *CARDS, "gallery", "builder"}
    for in_kiosk in (False, True):
        with tempfile.TemporaryDirectory() as folder:
            began, monkey = time.perf_counter(), Monkey(options.seed, in_kiosk, Path(folder))
            monkey.visit_every_scene(options.events // 2)
            print(
                f"{'kiosk' if in_kiosk else 'window'}: no fault in {dict(monkey.counts)}, "
                f"{time.perf_counter() - began:.0f} s; "
                f"never seen: {everything - monkey.seen or 'nothing'}",
                flush=True,
            )


if __name__ == "__main__":
    main()
