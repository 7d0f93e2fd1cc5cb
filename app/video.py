"""Frames to MP4 or GIF, through the ffmpeg that comes with imageio-ffmpeg."""

import contextlib
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from pathlib import Path
from typing import IO

import imageio_ffmpeg
import psutil
import pygame

from app.errors import UserError
from app.files import replacing
from render.canvas import pixels_of
from render.yuv import YuvFrame

_COLORS = "-color_range tv -colorspace bt709 -color_primaries bt709 -color_trc iec61966-2-1"
# A still backdrop gains little from looking ahead, which would cost a third of the time.
CAREFUL = "-preset superfast -qp 16 -bf 0 -x264-params scenecut=0:weightp=0"
_LIVE = "-preset ultrafast -qp 18 -threads 1"
_LOSSLESS = "-c:v libx264rgb -qp 0 -preset ultrafast -f matroska"
_DITHER = "paletteuse=dither=bayer:bayer_scale=4:diff_mode=rectangle"


def even(size: tuple[int, int]) -> tuple[int, int]:
    """H.264 for browsers keeps colour in squares of two pixels."""
    return size[0] + size[0] % 2, size[1] + size[1] % 2


@contextlib.contextmanager
def video(
    path: Path, size: tuple[int, int], fps: Fraction, is_live: bool = False
) -> Iterator[Callable[[pygame.Surface], None]]:
    """Yields a function that adds a frame, which must be a `new_surface` of `size`.

    A live recording is encoded in haste, and yields the processor to the window.
    """
    is_gif, yuv = path.suffix.lower() == ".gif", YuvFrame(even(size))
    kind = "bgr0" if is_gif else f"yuv420p {_COLORS}"
    source = f"-f rawvideo -pix_fmt {kind} -s {size[0]}x{size[1]} -framerate {fps} -i -".split()
    with replacing(path) as draft, contextlib.ExitStack() as stack:
        if is_gif:
            # The palette must see every frame first, so the frames wait on disk.
            spool = Path(
                stack.enter_context(tempfile.TemporaryDirectory(prefix=".", dir=draft.parent))
            )
            frames, palette = f"file:{spool / 'frames'}", f"file:{spool / 'palette'}"
            target = [*_LOSSLESS.split(), frames]
        else:
            pace = _LIVE if is_live else CAREFUL
            target = [
                *f"-c:v libx264 {pace} {_COLORS} -movflags +faststart -f mp4".split(),
                f"file:{draft}",
            ]
        with _ffmpeg(path, source + target, is_live) as pipe:

            def add(frame: pygame.Surface) -> None:
                pipe.write(pixels_of(frame).data if is_gif else yuv.of(pixels_of(frame)))

            yield add
        if is_gif:
            for step in (
                ["-vf", "palettegen", "-c:v", "png", "-f", "image2pipe", palette],
                ["-i", palette, "-lavfi", _DITHER, "-r", str(fps), "-f", "gif", f"file:{draft}"],
            ):
                with _ffmpeg(path, ["-i", frames, *step], is_live):
                    pass


@contextlib.contextmanager
def _ffmpeg(path: Path, arguments: Sequence[str], is_humble: bool) -> Iterator[IO[bytes]]:
    try:
        program = imageio_ffmpeg.get_ffmpeg_exe()
    except RuntimeError:
        raise UserError(f"{path}: the video encoder is missing; reinstall imageio-ffmpeg") from None
    command = [program, "-y", "-nostdin", "-loglevel", "error", "-xerror", *arguments]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert process.stdin
        assert process.stderr
        try:
            if sys.platform == "linux":  # a wider pipe lets drawing and encoding overlap
                import fcntl

                with contextlib.suppress(OSError):
                    fcntl.fcntl(process.stdin, fcntl.F_SETPIPE_SZ, 1 << 20)
            if is_humble:
                with contextlib.suppress(psutil.Error):
                    psutil.Process(process.pid).nice(0x40 if sys.platform == "win32" else 8)
            with contextlib.suppress(BrokenPipeError):  # its own complaint says more
                yield process.stdin
                process.stdin.close()
            complaint = process.stderr.read().decode(errors="replace").strip()
            if process.wait():
                reason = (
                    complaint.splitlines()[-1].split(": ")[-1] if complaint else "it was stopped"
                )
                raise UserError(
                    f"{path}: cannot be written: {reason}; choose another place or make room"
                )
        finally:
            process.kill()
            with contextlib.suppress(OSError):
                process.stdin.close()
