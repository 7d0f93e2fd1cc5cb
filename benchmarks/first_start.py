"""How long `double` takes to start, beside an earlier version of the program.

    python -m benchmarks.first_start FOLDER [--runs 3] [--seconds 10]

FOLDER is a checkout of the earlier version. The two take turns, on two cores, and each figure is a
median. A start is timed from launch to exit, for a run of one frame. The frames are those of the
first seconds of play, while anything left over is being compiled.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil

from benchmarks.frames import COMPILE_ALL

ROOT = Path(__file__).parent.parent
ROWS = (
    "Start with an empty cache, s",
    "Start with a full cache, s",
    "Frames/s after a first start",
    "Frames/s with a full cache",
    "p99 of a frame's work after a first start, ms",
    "p99 of a frame's work with a full cache, ms",
)


def play(checkout: Path, cache: str, seconds: float) -> tuple[float, dict[str, float]]:
    """The seconds from launch to exit, and the program's own statistics."""
    command = [sys.executable, "main.py", "double", "--size", "1920x1080", "--stats"]
    began = time.perf_counter()
    output = subprocess.check_output(
        [*command, "--quit-after", str(seconds)],
        cwd=checkout,
        env={**os.environ, "NUMBA_CACHE_DIR": cache},
    )
    return time.perf_counter() - began, json.loads(output)


def measure(checkout: Path, seconds: float) -> list[float]:
    """A figure for each of ROWS."""
    with tempfile.TemporaryDirectory() as first, tempfile.TemporaryDirectory() as second:
        cold, _ = play(checkout, first, 0)
        _, busy = play(checkout, second, seconds)
        if checkout is ROOT:  # it may have quit before all was compiled
            environment = {**os.environ, "NUMBA_CACHE_DIR": second}
            subprocess.run(
                [sys.executable, "-c", COMPILE_ALL], cwd=ROOT, env=environment, check=True
            )
        warm, _ = play(checkout, second, 0)
        _, calm = play(checkout, second, seconds)
    rates = [stats["frames"] / stats["wall_seconds"] for stats in (busy, calm)]
    return [cold, warm, *rates, busy["work_ms_p99"], calm["work_ms_p99"]]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("earlier", type=Path, metavar="FOLDER")
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--seconds", type=float, default=10)
    options = parser.parse_args()
    if hasattr(process := psutil.Process(), "cpu_affinity"):  # macOS has none
        process.cpu_affinity(process.cpu_affinity()[:2])
    runs = [
        [measure(checkout, options.seconds) for checkout in (options.earlier, ROOT)]
        for _ in range(options.runs)
    ]
    print("| | Earlier | Now | Ratio |\n| --- | --- | --- | --- |")
    for row, name in enumerate(ROWS):
        earlier, now = (statistics.median(run[side][row] for run in runs) for side in (0, 1))
        print(f"| {name} | {earlier:.2f} | {now:.2f} | {now / earlier:.0%} |")


if __name__ == "__main__":
    main()
