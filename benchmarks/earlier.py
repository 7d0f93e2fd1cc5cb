"""Crowds and long chains, beside an earlier version of the program.

    python -m benchmarks.earlier FOLDER [--runs 3] [--seconds 30]

FOLDER is a checkout of that version. The two take turns, and each figure is a median.
"""

import argparse
import json
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks import frames

PHYSICS = {
    "`butterfly`, one core": "on_one_core(CROWD)",
    "The same flung, all cores": "ours(CROWD.changed(angular_velocity=[900, -1500]), 10)",
    "A 2 m chain of 500 links": "ours(level_chain(500), 10)",
}
"""In the names of `benchmarks.compare`, which every version has."""


def measured(folder: Path, work: str) -> tuple[float, float]:
    """The speed and the energy error."""
    code = f"from benchmarks.compare import *; r = {work}; print([r.speed, float(r.error)])"
    return tuple(json.loads(subprocess.check_output([sys.executable, "-c", code], cwd=folder)))


def compare_physics(folders: tuple[Path, Path], runs: int) -> None:
    for name, work in PHYSICS.items():
        turns = [[measured(folder, work) for folder in folders] for _ in range(runs)]
        then, now = (statistics.median_low(own) for own in zip(*turns, strict=True))
        cells = (
            f"{float(f'{speed:.3g}'):,.10g}×, error {error:.0e}" for speed, error in (then, now)
        )
        print(f"| {name} | {' | '.join(cells)} | {now[0] / then[0]:.1f} |", flush=True)


def compare_window(folders: tuple[Path, Path], runs: int, seconds: float) -> None:
    text = (frames.ROOT / "scenes/butterfly.toml").read_text("utf-8").split("[[pendulum]]")[1]
    text = text.replace("100_000", "1_000_000").replace("1e-6", "1e-7")
    with tempfile.TemporaryDirectory() as scratch:
        (scene := Path(scratch, "many.toml")).write_text(f"[[pendulum]]{text}", "utf-8")
        turns = [
            [frames.played(str(scene), seconds, folder=folder)[0] for folder in folders]
            for _ in range(runs)
        ]
    cells, medians = [], []
    for own in zip(*turns, strict=True):
        members = sorted(stats["fewest_members"] for stats in own)
        rate = statistics.median(stats["frames"] / stats["wall_seconds"] for stats in own)
        medians.append(statistics.median_low(members))
        cells.append(f"{medians[-1]:,} ({members[0]:,} to {members[-1]:,}) at {rate:.0f} frames/s")
    name = "Members left of 1,000,000 copies of `butterfly`, at 1920×1080"
    print(f"| {name} | {' | '.join(cells)} | {medians[1] / medians[0]:.1f} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, metavar="FOLDER")
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--seconds", type=float, default=30)
    options = parser.parse_args()
    if not (options.folder / "benchmarks/compare.py").is_file():
        parser.error(f"{options.folder} has no benchmarks/compare.py")
    folders = (options.folder.resolve(), frames.ROOT)
    for folder in folders:
        frames.compile_all(folder)
    print("| Work | Earlier | Now | Ratio |\n| --- | --- | --- | --- |")
    compare_physics(folders, options.runs)
    compare_window(folders, options.runs, options.seconds)


if __name__ == "__main__":
    main()
