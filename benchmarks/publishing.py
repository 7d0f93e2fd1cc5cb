"""Speed and memory of `record` and `simulate`, and what a live clip costs the window.

    python -m benchmarks.publishing

The peer for video is the same encoder, with the same settings, fed its own moving test pattern.
"""

import gc
import os
import sys
import tempfile
import time
from pathlib import Path

import imageio_ffmpeg
import numpy as np
import psutil

PROGRAM = [sys.executable, str(Path(__file__).parent.parent / "main.py")]


def run(command: list[str]) -> tuple[float, float]:
    """Seconds, and the peak MB of the process with its children."""
    began, process, peak = time.perf_counter(), psutil.Popen(command), 0
    while process.poll() is None:
        try:
            peak = max(peak, sum(p.memory_info().rss for p in [process, *process.children()]))
        except psutil.Error:
            continue
        time.sleep(0.1)
    assert process.returncode == 0
    return time.perf_counter() - began, peak / 1e6


def live_frames(folder: Path, recording: bool) -> str:
    import pygame

    from app.input.actions import Action
    from app.session.playlist import Playlist
    from app.shell.kernel_sets import compile_all
    from app.shell.player import Player
    from assets.catalogue import Catalogue
    from render.raster.canvas import new_surface
    from render.theme import Theme

    pygame.display.init()
    compile_all()
    gc.freeze()
    surface, times = new_surface((1920, 1080)), []
    player = Player(Playlist.from_names([]), Theme.load("dark"), Catalogue(), surface.size)
    player.session.capture.saver.folder = folder
    for frame in range(660):
        began = time.perf_counter()
        if recording and frame == 60:
            player.act(Action.CLIP)
        player.update(1 / 60, surface.size)
        player.draw(surface)
        times.append(time.perf_counter() - began)
        time.sleep(max(1 / 60 - times[-1], 0))
    clip = player.session.capture.clip
    player.close()
    median, p99, worst = 1000 * np.quantile(times[60:], [0.5, 0.99, 1])
    repeats = f"; {clip.repeated} of {clip.frames} frames repeated" if clip else ""
    return f"median {median:.1f} ms, p99 {p99:.1f} ms, worst {worst:.1f} ms{repeats}"


def main() -> None:
    os.environ |= {"SDL_VIDEODRIVER": "dummy", "PYGAME_HIDE_SUPPORT_PROMPT": "1"}
    with tempfile.TemporaryDirectory() as folder:
        print("| Command | Seconds of motion | Speed | Peak MB |\n| --- | --- | --- | --- |")
        for words, ending, short in (
            ("record double", "mp4", 10),
            ("record double", "gif", 10),
            ("record double --long-exposure", "png", 60),
            ("simulate double", "csv", 600),
            ("simulate rainbow", "npz", 20),
        ):
            command = [*PROGRAM, *words.split(), "-o", f"{folder}/out.{ending}", "--seconds"]
            run([*command, "0.1"])
            for seconds in (short, 10 * short):
                wall, memory = run([*command, str(seconds)])
                print(f"| `{words}`, {ending} | {seconds} | {seconds / wall:.1f}× | {memory:.0f} |")
        from app.capture.video import CAREFUL

        pattern = "-f lavfi -i testsrc2=s=1920x1080:r=60:d=10 -c:v libx264"
        encoder = [
            imageio_ffmpeg.get_ffmpeg_exe(),
            "-v",
            "error",
            *pattern.split(),
            *CAREFUL.split(),
        ]
        wall, memory = run([*encoder, f"{folder}/peer.mp4"])
        print(f"| ffmpeg alone, on a test pattern | 10 | {10 / wall:.1f}× | {memory:.0f} |\n")
        print(f"Work per frame without a clip: {live_frames(Path(folder), False)}.")
        print(f"With one: {live_frames(Path(folder), True)}.")


if __name__ == "__main__":
    main()
