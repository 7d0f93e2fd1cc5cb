"""Work per frame and memory of the real program, at 1920×1080.

    python -m benchmarks.frames [--seconds 20] [SCENE ...]

It needs a display; under Xvfb, run it with `xvfb-run -s "-screen 0 1920x1080x24"`. The peer is
what pygame's own anti-aliased lines and circles take to draw the same scene, with no physics
and at most 1,000 members of a crowd.
"""

import argparse
import json
import os
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import psutil

PROGRAM = [sys.executable, str(Path(__file__).parent.parent / "main.py"), "--size", "1920x1080"]
COMPILE_ALL = "from app.shell.kernel_sets import compile_all; compile_all()"
LAB = Path(__file__).with_name("energy-and-two-plots.toml")


def played(scene: str, seconds: float) -> tuple[dict[str, float], float]:
    """The program's own statistics, and its peak memory in MB."""
    command = [*PROGRAM, scene, "--quit-after", str(seconds), "--stats"]
    process, peak = psutil.Popen(command, stdout=subprocess.PIPE), 0
    while process.poll() is None:
        peak = max(peak, process.memory_info().rss)
        time.sleep(0.25)
    return json.loads(process.stdout.read()), peak / 1e6


def plain_pygame_milliseconds(name: str) -> float:
    import pygame

    from scenes import library
    from sim.runtime.simulation import Simulation

    scene, surface = library.find(name), pygame.Surface((1920, 1080))
    simulation = Simulation(model.changed(copies=min(model.copies, 1000)) for model in scene.models)
    paths: list[list[np.ndarray]] = [[] for _ in scene.entries]
    for _ in range(round(60 * max(1, *(entry.trail for entry in scene.entries)))):
        simulation.advance(5)
        for path, pendulum in zip(paths, simulation.pendulums, strict=True):
            points = pendulum.model.figure(
                pendulum.interpolated(np.arange(pendulum.model.copies))
            ).points
            path.append(
                points[..., :2] * [1, -1] * 480 / pendulum.model.skeleton.reach + [960, 540]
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
                    pygame.draw.aacircle(surface, "gold", point, 10)
        times.append(time.perf_counter() - began)
    return 1000 * float(np.median(times))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scenes", nargs="*")
    parser.add_argument("--seconds", type=float, default=20)
    options = parser.parse_args()
    os.environ["PYGAME_HIDE_SUPPORT_PROMPT"] = "1"
    from scenes import library

    print(
        "| Scene | Members | Speed | Frames/s | Median ms | p99 ms | Memory MB | Plain pygame ms |"
    )
    print("| --- | --- | --- | --- | --- | --- | --- | --- |")
    subprocess.run([sys.executable, "-c", COMPILE_ALL], check=True)
    for name in options.scenes or [*(scene.name for scene in library.bundled()), str(LAB)]:
        stats, memory = played(name, options.seconds)
        wall, members = stats["wall_seconds"], stats.get("fewest_members", "")
        print(
            f"| `{Path(name).stem}` | {members} | {stats['sim_seconds'] / wall:.2f}× "
            f"| {stats['frames'] / wall:.0f} "
            f"| {stats['work_ms_median']:.1f} | {stats['work_ms_p99']:.1f} | {memory:.0f} "
            f"| {plain_pygame_milliseconds(name):.1f} |",
            flush=True,
        )


if __name__ == "__main__":
    main()
