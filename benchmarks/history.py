"""Memory that rewinding takes after two minutes of play, beside the same scene without it.

python -m benchmarks.history
"""

import multiprocessing
import os

import psutil


def measure(name: str, rewinds: bool) -> tuple[float, float]:
    """Megabytes in use, and seconds that can be rewound."""
    from app.lab.context import LabContext
    from app.live.playback import Playback
    from app.live.scene import LiveScene
    from assets.catalogue import Catalogue
    from render.theme import Theme
    from scenes import library

    live = LiveScene(library.find(name), rewinds=rewinds)
    if rewinds:
        LabContext(live, Playback(paused=False), Catalogue(), Theme.load("dark"))
    while live.simulation.time < 120:
        live.work(15)
    history = live.simulation.history
    seconds = (history.newest - history.oldest) / 300 if history else 0
    return psutil.Process().memory_info().rss / 1e6, seconds


if __name__ == "__main__":
    os.environ["PYGAME_HIDE_SUPPORT_PROMPT"] = "1"
    print("| Scene | Seconds of history | MB with it | MB without |\n| --- | --- | --- | --- |")
    with multiprocessing.get_context("spawn").Pool(1, maxtasksperchild=1) as fresh:
        for name in ("double", "rod-race", "rainbow", "butterfly"):
            without, (used, seconds) = (
                fresh.apply(measure, (name, each)) for each in (False, True)
            )
            print(f"| `{name}` | {seconds:.0f} | {used:.0f} | {without[0]:.0f} |", flush=True)
