"""Time and peak memory of posters, beside the same pictures drawn whole and saved by SDL.

    python -m benchmarks.posters [--maps]

A map takes minutes at A0, so it is measured only with --maps. The peer needs several GB.
"""

import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import psutil
from PIL import Image

MAIN = str(Path(__file__).parent.parent / "main.py")
SUBJECTS = (
    "double --seconds 12",
    "double --seconds 120 --long-exposure",
    "butterfly --seconds 9",
    "driven-chaos --seconds 20",
    "double --seconds 12 --exhibit museum",
)
_LOGO = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 2 2"><circle cx="1" cy="1" r="1" fill="teal"/></svg>'  # noqa: E501


def measured(arguments: list[str]) -> str:
    """It is sampled often, since a strip lasts only for a moment."""
    began, process, peak = time.perf_counter(), psutil.Popen([sys.executable, *arguments]), 0
    while process.poll() is None:
        try:
            peak = max(peak, process.memory_info().rss)
        except psutil.Error:
            continue
        time.sleep(0.005)
    assert process.returncode == 0
    return f"{time.perf_counter() - began:.0f} s, {peak / 1e6:.0f} MB"


def draw_whole(arguments: list[str]) -> None:
    """The peer: `record` as it makes a small picture."""
    from dataclasses import replace

    from app.cli.arguments import parse
    from app.cli.record import record
    from app.cli.record_request import request_of

    given = parse(arguments)
    subject, options, words = request_of(given)
    record(subject, replace(options, dpi=None), words, given.output)


def make_museum(folder: Path) -> None:
    """With a backdrop of 12 million pixels, as a phone's photograph has."""
    folder.mkdir()
    blotches = np.random.default_rng(0).integers(0, 255, (30, 40, 3), np.uint8)
    Image.fromarray(blotches).resize((4000, 3000)).save(folder / "hall.jpg")
    (folder / "logo.svg").write_text(_LOGO)
    (folder / "exhibit.toml").write_text(
        'name = "Museum"\nlogo = "logo.svg"\nbackdrop = "hall.jpg"'
    )


def main() -> None:
    subjects = [*SUBJECTS, *["chaos-map --seconds 5"] * ("--maps" in sys.argv)]
    print("| `record` | 1920×1080 | A4 | A2 | A0 | A0, drawn whole |\n" + "| --- " * 6 + "|")
    with tempfile.TemporaryDirectory() as scratch:
        make_museum(museum := Path(scratch, "museum"))
        for subject in subjects:
            words = [str(museum) if word == "museum" else word for word in subject.split()]
            command = ["record", *words, "-o", f"{scratch}/poster.png", "--size"]
            for size in ("64x64", "5000x64"):  # compiles whatever is needed
                measured([MAIN, *command, size])
            cells = [measured([MAIN, *command, size]) for size in ("1920x1080", "A4", "A2", "A0")]
            cells.append(measured(["-m", __spec__.name, *command, "A0"]))
            print(f"| `{subject}` | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    draw_whole(sys.argv[1:]) if sys.argv[1:2] == ["record"] else main()
