"""Work per frame and memory of the real program, and which scenes miss the targets.

    python -m benchmarks.frames [--seconds 20] [--size 1920x1080] [--fps N] [--earlier FOLDER]
                                [SCENE ...]

FOLDER is a checkout of an earlier version, which takes turns with this one in the scenes that it
has. It runs at its own frame rate. With no display, SDL's dummy driver stands in for one.

The peer is what pygame's own anti-aliased lines and circles take to draw the same scene, with no
physics and at most 1,000 members of a crowd.
"""

import argparse
import json
import os
import subprocess
import sys
import time
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import psutil

from app.cli.arguments import picture_size

ROOT = Path(__file__).parent.parent
SIZE = (1920, 1080)
COMPILE_ALL = "from app.shell.kernel_sets import compile_all; compile_all()"
LAB = Path(__file__).with_name("energy-and-two-plots.toml")
FAST_MILLISECONDS = 8
"""The target for the median, unless there is a crowd, and for p99, or else twice the median."""


def has_display() -> bool:
    if driver := os.environ.get("SDL_VIDEODRIVER"):
        return driver not in ("dummy", "offscreen")
    return sys.platform != "linux" or any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY")))


def played(
    scene: str,
    seconds: float,
    size: tuple[int, int] = SIZE,
    folder: Path = ROOT,
    arguments: Sequence[str] = (),
) -> tuple[dict[str, float], float]:
    """The statistics of the program in `folder`, and its peak memory in MB."""
    command = [sys.executable, str(folder / "main.py"), scene, "--size", "{}x{}".format(*size)]
    command += ["--quit-after", str(seconds), "--stats", *arguments]
    environment = ({} if has_display() else {"SDL_VIDEODRIVER": "dummy"}) | {
        name: value for name, value in os.environ.items() if value or name != "SDL_VIDEODRIVER"
    }
    process, peak = psutil.Popen(command, stdout=subprocess.PIPE, env=environment), 0
    while process.poll() is None:
        peak = max(peak, process.memory_info().rss)
        time.sleep(0.25)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command)
    return json.loads(process.communicate()[0]), peak / 1e6


def compile_all(folder: Path = ROOT) -> None:
    """Or the window would compile while it is timed. The first release does so as it starts."""
    if (folder / "app/shell/kernel_sets.py").is_file():
        subprocess.run([sys.executable, "-c", COMPILE_ALL], cwd=folder, check=True)


def misses(stats: dict[str, float]) -> list[str]:
    median, p99 = stats["work_ms_median"], stats["work_ms_p99"]
    is_slow = median >= FAST_MILLISECONDS and "fewest_members" not in stats
    return ["median"] * is_slow + ["p99"] * (p99 > 2 * median and p99 >= FAST_MILLISECONDS)


def plain_pygame_milliseconds(name: str, size: tuple[int, int] = SIZE) -> float:
    import pygame

    from scenes import library
    from sim.runtime.simulation import Simulation

    scene, surface = library.find(name), pygame.Surface(size)
    unit, centre = min(size) / 1080, np.divide(size, 2)
    simulation = Simulation(model.changed(copies=min(model.copies, 1000)) for model in scene.models)
    paths: list[list[np.ndarray]] = [[] for _ in scene.entries]
    for _ in range(round(60 * max(1, *(entry.trail for entry in scene.entries)))):
        simulation.advance(5)
        for path, pendulum in zip(paths, simulation.pendulums, strict=True):
            points = pendulum.model.figure(
                pendulum.interpolated(np.arange(pendulum.model.copies))
            ).points
            path.append(
                points[..., :2] * [1, -1] * 480 * unit / pendulum.model.skeleton.reach + centre
            )
    trails = [np.array(path)[:, :, -1].swapaxes(0, 1).tolist() for path in paths]
    times = []
    for _ in range(20):
        began = time.perf_counter()
        surface.fill("black")
        for entry, path, tips in zip(scene.entries, paths, trails, strict=True):
            for points, trail in zip(path[-1].tolist(), tips, strict=True):
                if entry.trail:
                    pygame.draw.aalines(surface, "gold", False, trail)
                pygame.draw.aalines(surface, "white", False, points)
                for point in points:
                    pygame.draw.aacircle(surface, "gold", point, 10 * unit)
        times.append(time.perf_counter() - began)
    return 1000 * float(np.median(times))


def _row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def _work(stats: dict[str, float]) -> list[str]:
    return [f"{stats['work_ms_median']:.1f}", f"{stats['work_ms_p99']:.1f}"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scenes", nargs="*")
    parser.add_argument("--seconds", type=float, default=20)
    parser.add_argument("--size", type=picture_size, default=SIZE, metavar="WxH")
    parser.add_argument("--fps", metavar="N")
    parser.add_argument("--earlier", type=Path, metavar="FOLDER")
    options = parser.parse_args()
    earlier, size, seconds = options.earlier, options.size, options.seconds
    if earlier and not (earlier / "main.py").is_file():
        parser.error(f"{earlier} has no main.py")
    if not seconds > 0:
        parser.error("--seconds must be more than 0")
    os.environ["PYGAME_HIDE_SUPPORT_PROMPT"] = "1"
    from scenes import library

    for folder in filter(None, (ROOT, earlier)):
        compile_all(folder)
    if not has_display():
        print("There is no display, so the frames are drawn but not shown.\n")
    columns = ["Scene", "Members", "Speed", "Frames/s", "Median ms", "p99 ms", "Memory MB"]
    columns += ["Plain pygame ms", *["Earlier median ms", "Earlier p99 ms"] * bool(earlier)]
    _row(*columns)
    _row(*["---"] * len(columns))
    missed = []
    for name in options.scenes or [*(scene.name for scene in library.bundled()), str(LAB)]:
        stats, memory = played(
            name, seconds, size, ROOT, ["--fps", options.fps] * bool(options.fps)
        )
        before = ["", ""] * bool(earlier)
        if earlier and (earlier / "scenes" / f"{name}.toml").is_file():
            before = _work(played(name, seconds, size, earlier)[0])
        wall, label = stats["wall_seconds"], f"`{Path(name).stem}`"
        _row(
            *(label, stats.get("fewest_members", ""), f"{stats['sim_seconds'] / wall:.2f}×"),
            *(f"{stats['frames'] / wall:.0f}", *_work(stats), f"{memory:.0f}"),
            *(f"{plain_pygame_milliseconds(name, size):.1f}", *before),
        )
        missed += [f"{label} ({' and '.join(found)})"] if (found := misses(stats)) else []
    print(f"\nThese miss a target: {', '.join(missed)}." if missed else "\nAll meet the targets.")


if __name__ == "__main__":
    main()
