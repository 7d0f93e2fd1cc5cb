"""Frames to MP4 or GIF, through the ffmpeg that comes with imageio-ffmpeg."""

import contextlib
import errno
import os
import signal
import subprocess
import sys
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from pathlib import Path
from typing import IO

import imageio_ffmpeg
import psutil
import pygame

from app.system.errors import UserError
from app.system.files import draft_in
from app.system.stopping import SIGNALS
from app.system.terminal import has_lost_reader
from app.system.write_errors import ADVICE
from render.raster.canvas import pixels_of
from render.raster.yuv import YuvFrame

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
def mp4(
    draft: Path, size: tuple[int, int], fps: Fraction, is_live: bool = False, loop_frames: int = 0
) -> Iterator[Callable[[pygame.Surface], object]]:
    """Yields a function that adds a frame, which must be a `new_surface` of an `even` size.

    A live recording is encoded in haste, and yields the processor to the window. A loop's last
    frame is encoded afresh, as its first is, so that the two have the same rounding errors.
    """
    yuv, source = YuvFrame(size), _source(f"yuv420p {_COLORS}", size, fps)
    target = f"-c:v libx264 {_LIVE if is_live else CAREFUL} {_COLORS} -movflags +faststart -f mp4"
    if loop_frames:
        target = f"-force_key_frames expr:eq(n,{loop_frames - 1}) {target}"
    with _ffmpeg([*source, *target.split(), f"file:{draft}"], is_live) as pipe:
        yield lambda frame: pipe.write(yuv.of(pixels_of(frame)))


@contextlib.contextmanager
def gif(
    draft: Path, size: tuple[int, int], fps: Fraction
) -> Iterator[Callable[[pygame.Surface], object]]:
    """As `mp4`, for any size. The palette must see every frame first, so they wait on disk."""
    with draft_in(draft.parent) as spool, draft_in(draft.parent) as colors:
        frames, palette = f"file:{spool}", f"file:{colors}"
        with _ffmpeg([*_source("bgr0", size, fps), *_LOSSLESS.split(), frames]) as pipe:
            yield lambda frame: pipe.write(pixels_of(frame).data)
        for step in (
            ["-vf", "palettegen", "-c:v", "png", "-f", "image2pipe", palette],
            ["-i", palette, "-lavfi", _DITHER, "-r", str(fps), "-f", "gif", f"file:{draft}"],
        ):
            with _ffmpeg(["-i", frames, *step]):
                pass


def _source(kind: str, size: tuple[int, int], fps: Fraction) -> list[str]:
    return f"-f rawvideo -pix_fmt {kind} -s {size[0]}x{size[1]} -framerate {fps} -i -".split()


@contextlib.contextmanager
def _ffmpeg(arguments: Sequence[str], is_background: bool = False) -> Iterator[IO[bytes]]:
    """Raises OSError if the file cannot be written, and UserError for any other failure."""
    try:
        process = _start(["-y", "-nostdin", "-loglevel", "error", "-xerror", *arguments])
    except (RuntimeError, OSError):
        raise UserError("the video encoder does not start; reinstall imageio-ffmpeg") from None
    assert process.stdin
    assert process.stderr
    try:
        if sys.platform == "linux":  # a wider pipe lets drawing and encoding overlap
            import fcntl

            with contextlib.suppress(OSError):
                fcntl.fcntl(process.stdin, fcntl.F_SETPIPE_SZ, 1 << 20)
        if is_background:
            with contextlib.suppress(psutil.Error):
                psutil.Process(process.pid).nice(0x40 if sys.platform == "win32" else 8)
        try:
            yield process.stdin
            process.stdin.close()
        except OSError as error:
            if not has_lost_reader(error):  # if it has, its own complaint says more
                raise
        complaint = process.stderr.read().decode(errors="replace").strip()
        _raise_for(process.wait(), complaint)
    finally:
        process.kill()
        process.wait()  # Windows cannot remove a draft that is still open
        process.stderr.close()
        with contextlib.suppress(OSError):
            process.stdin.close()


def _start(arguments: list[str]) -> subprocess.Popen[bytes]:
    """Deaf to Ctrl+C and to the terminal's closing: we decide whether its file is finished."""
    pipe = subprocess.PIPE
    if sys.platform == "win32":
        command = [imageio_ffmpeg.get_ffmpeg_exe(), *arguments]
        own_console = subprocess.CREATE_NO_WINDOW
        return subprocess.Popen(command, stdin=pipe, stderr=pipe, creationflags=own_console)
    else:  # noqa: RET505 (the type checker needs it)
        before = signal.pthread_sigmask(signal.SIG_BLOCK, SIGNALS)  # a child inherits this
        try:
            program = imageio_ffmpeg.get_ffmpeg_exe()  # which runs it once, as a trial
            return subprocess.Popen([program, *arguments], stdin=pipe, stderr=pipe)
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _raise_for(status: int, complaint: str) -> None:
    """Some versions exit with 0 after failing to write the end of the file."""
    if sys.platform != "win32" and status == -signal.SIGXFSZ:
        complaint = os.strerror(errno.EFBIG)
    for number in ADVICE:
        if number != errno.EINVAL and os.strerror(number) in complaint:
            raise OSError(number, os.strerror(number))
    if status:
        reason = complaint.splitlines()[-1].split(": ")[-1] if complaint else "it was stopped"
        raise UserError(f"the video encoder failed: {reason}; try again, or with a smaller size")
