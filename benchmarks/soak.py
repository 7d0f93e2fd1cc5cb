"""The kiosk run flat out, with visitors coming and going, to see whether anything creeps.

    python -m benchmarks.soak [--minutes 30] [--days 0]

`--days` starts every clock that far on. A lap is an edit of the exhibit and then the whole tour
once, with every visit counted, and always holds the same work. The first tenth of the run is
warm-up. Each lap also times one unchanging calculation. If that slows down too, a change in frame
time is the computer's doing and not the program's.
"""

import argparse
import functools
import gc
import json
import os
import random
import statistics
import tempfile
import threading
import time
from pathlib import Path
from unittest import mock

os.environ |= {
    "SDL_VIDEODRIVER": "dummy",
    "SDL_AUDIODRIVER": "dummy",
    "PYGAME_HIDE_SUPPORT_PROMPT": "1",
}

import numpy as np
import psutil
import pygame
import tomlkit

from app.game import round as game_round
from app.game.records import Records
from app.kiosk.aids import AIDS
from app.kiosk.exhibit import Source, last_good
from app.kiosk.guard import Guard
from app.kiosk.supervision.failures import Failures
from app.kiosk.usage.archive import Archive
from app.kiosk.usage.tally import Tally
from app.live import scene as live
from app.shell.kernel_sets import compile_all
from render.raster.canvas import new_surface
from scenes import library
from scenes.format.instruments import CARDS
from sim.runtime.simulation import Simulation

LOGO = """<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 2 2">
<circle cx="1" cy="1" r="1" fill="teal"/></svg>"""


class Soak:
    def __init__(self, folder: Path, days: float, size: tuple[int, int] = (1920, 1080)) -> None:
        self._values = {
            "name": "The Museum of Long Runs",
            "logo": "logo.svg",
            "scene": {
                "double": {"weights": "logo.svg", "backdrop": "logo.svg"},
                "spherical-double": {"weights": "logo.svg"},
            },
            "scenes": [scene.name for scene in library.bundled()],
            "instruments": list(CARDS),
            "scene_seconds": 1,
            "idle_seconds": 1,
            "sound": True,
        }
        (folder / "logo.svg").write_text(LOGO)
        self._file = folder / "exhibit.toml"
        self._file.write_text(tomlkit.dumps(self._values))
        self._source = Source(folder, self._complain)
        self.tally = Tally(Archive(folder.with_name("usage")), self._complain)
        self.guard = Guard(*self._adopted(), self._hear, 0, Failures())
        self.resets = self.edits = self.holds = 0
        self.surface, self.times, self.changes, self._seconds = (
            new_surface(size),
            [],
            0,
            86400 * days,
        )
        self._player = None
        self._frames(1)

    def lap(self) -> None:
        """Each scene gets a visitor, who may use aids, then a reset, then its turn in the tour."""
        self._edit()
        chance, kiosk = random.Random(0), self.guard.kiosk
        for _ in self._source.exhibit.scenes:
            for aid in chance.sample(AIDS, chance.choice((0, 0, 1, 2))):
                kiosk.access.toggle(aid)
            self._frames(1)
            player = kiosk.player
            tip = player.session.view.framing.camera.to_pixels(
                player.session.live.figures()[0].points[0, -1]
            )
            self._frames(1, [self._finger(pygame.FINGERDOWN, tip)])
            for _ in range(4):
                tip = tip + [chance.gauss(0, 60), chance.gauss(0, 60)]  # noqa: RUF005 (an array)
                self._frames(1, [self._finger(pygame.FINGERMOTION, tip)])
            self.holds += bool(player.session.pointers.holding)
            self._frames(1, [self._finger(pygame.FINGERUP, tip)])
            key = chance.choice(b"lhegpcw\t")
            kinds = (pygame.KEYDOWN, pygame.KEYUP)
            self._frames(
                1, [pygame.Event(k, key=key, scancode=0, mod=0, unicode="") for k in kinds]
            )
            resets, index = kiosk.resets, player.session.playlist.index
            while kiosk.resets == resets or player.session.playlist.index == index:
                self._frames(1)
            self.resets += 1
        assert self.holds > self.resets / 4, "the finger misses the weights"

    def _edit(self) -> None:
        """And plays on until the edit is showing."""
        self.edits += 1
        accent = f"#ff{0x80 + self.edits % 0x60:02x}40"
        self._file.write_text(tomlkit.dumps(self._values | {"accent": accent}))
        assert self._source.refresh()
        self.guard.renew(self._adopted)
        kiosk = self.guard.kiosk
        while kiosk is self.guard.kiosk:
            self._frames(1)
        self._source.confirm(self._source.exhibit).join()

    def _adopted(self):
        return self._source.exhibit, self._source.exhibit.adopt()[0]

    def _complain(self, message: str) -> None:
        raise AssertionError(message)

    def _frames(self, count: int, events=()) -> None:
        for _ in range(count):
            if self.guard.kiosk and self.guard.kiosk.player is not self._player:
                self._player = self.guard.kiosk.player
                self._player.seconds += self._seconds
                self._player.session.playback.clock = lambda: time.perf_counter() + self._seconds
            began = time.perf_counter()
            self.guard.frame(events, 1.0, 1 / 30, self.surface)
            self.times.append(time.perf_counter() - began)
            self.tally.update(1 / 30, True)

    def _finger(self, kind: int, pixel) -> pygame.Event:
        stage = self.guard.kiosk.view.scene_area
        pixel = (pixel + stage.topleft).clip(stage.topleft, stage.bottomright)
        x, y = (pixel / self.surface.size).tolist()
        return pygame.Event(kind, touch_id=1, finger_id=1, x=x, y=y)

    def _hear(self, word: str, detail: object) -> None:
        assert word in ("scene", "passed", "usage", "edited") or "edited" in detail, detail
        if word == "usage":
            self.tally.hear(json.loads(detail))
        self.changes += word == "passed"


def own_megabytes(process: psutil.Process) -> float:
    """Without libraries' pages, which the system may drop at any time and so hide a leak."""
    memory = process.memory_info()
    return (memory.rss - getattr(memory, "shared", 0)) / 1e6


def peer_milliseconds() -> float:
    times = []
    for _ in range(31):
        began = time.perf_counter()
        sum(range(200_000))
        times.append(time.perf_counter() - began)
    return 1000 * statistics.median(times)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=float, default=30)
    parser.add_argument("--days", type=float, default=0)
    options = parser.parse_args()
    Records.personal = Records.daily = Records  # in memory, and not among the real scores
    pygame.display.init()
    compile_all()
    gc.freeze()
    live.Simulation = functools.partial(Simulation, tick=round(300 * 86400 * options.days))
    # A try at a challenge always counts from zero, however old the exhibit is.
    begin = game_round.BeatingScene.__init__
    game_round.BeatingScene.__init__ = mock.patch.object(live, "Simulation", Simulation)(begin)
    scratch = tempfile.TemporaryDirectory()
    last_good.stored_file = Path(scratch.name, "data").joinpath
    (folder := Path(scratch.name, "exhibit")).mkdir()
    soak, process, began, laps = Soak(folder, options.days), psutil.Process(), time.monotonic(), []
    count_files = getattr(process, "num_fds", None) or process.num_handles
    print("Minute, scene changes, idle resets, MB, threads, files, median ms, peer ms")
    while (minutes := (time.monotonic() - began) / 60) < options.minutes:
        soak.times.clear()
        soak.lap()
        peer = peer_milliseconds()  # by its end, cancelled background work has stopped
        threads = max(process.num_threads(), threading.active_count())
        lap = (
            own_megabytes(process),
            threads,
            count_files(),
            1000 * statistics.median(soak.times),
            peer,
        )
        laps += [lap] * (minutes >= options.minutes / 10)
        row = ((time.monotonic() - began) / 60, soak.changes, soak.resets, *lap)
        print(", ".join(f"{value:.6g}" for value in np.round(row, 2)), flush=True)
    soak.guard.close()
    soak.tally.close()
    scratch.cleanup()
    laps = laps or [lap]  # a very short run has only its warm-up
    third = max(len(laps) // 3, 1)
    for name, values in zip(
        ("MB", "Threads", "Files", "Median ms", "Peer ms"), zip(*laps, strict=True), strict=True
    ):
        early, late = statistics.median(values[:third]), statistics.median(values[-third:])
        print(
            f"{name}: first third {early:.4g}, last third {late:.4g}, "
            f"range {min(values):.4g} to {max(values):.4g}"
        )


if __name__ == "__main__":
    main()
