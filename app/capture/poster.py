"""A PNG file of any size, drawn and compressed a strip at a time.

Pillow and SDL can only save a picture that is all in memory, so the few chunks are written here.
"""

import struct
import zlib
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pygame
from numpy.typing import NDArray

from app.capture.progress import progress_bar
from render.raster.strips import strips_of

_SIGNATURE = b"\x89PNG\r\n\x1a\n"
_METRES_PER_INCH = 0.0254
_FROM_THE_LEFT = 1
"""The filter that stores each pixel as a difference from the one before it."""


def write_poster(
    draft: Path, size: tuple[int, int], dpi: int, draw: Callable[[pygame.Surface], None]
) -> None:
    packer, per_metre = zlib.compressobj(3), round(dpi / _METRES_PER_INCH)
    with (
        draft.open("wb") as file,
        ThreadPoolExecutor(1) as writer,  # compresses one strip while the next is drawn
        progress_bar(size[1]) as bar,
    ):

        def write(kind: bytes, data: bytes) -> None:
            checksum = zlib.crc32(data, zlib.crc32(kind))
            file.write(struct.pack(">I", len(data)) + kind + data + struct.pack(">I", checksum))

        def write_rows(rows: NDArray[np.uint8]) -> None:
            write(b"IDAT", packer.compress(rows.data))

        file.write(_SIGNATURE)
        write(b"IHDR", struct.pack(">IIBBBBB", *size, 8, 2, 0, 0, 0))  # 8-bit RGB
        write(b"sRGB", b"\0")
        written: Future[None] = writer.submit(
            write, b"pHYs", struct.pack(">IIB", per_metre, per_metre, 1)
        )
        for rows in map(_filtered, strips_of(size, draw)):
            written.result()
            written = writer.submit(write_rows, rows)
            bar.update(len(rows))
        written.result()
        write(b"IDAT", packer.flush())
        write(b"IEND", b"")


def _filtered(strip: NDArray[np.uint8]) -> NDArray[np.uint8]:
    rows = np.empty((len(strip), 1 + 3 * strip.shape[1]), np.uint8)
    rows[:, 0], rows[:, 1:4] = _FROM_THE_LEFT, strip[:, 0]
    for channel in range(3):
        levels = strip[..., channel]
        np.subtract(levels[:, 1:], levels[:, :-1], out=rows[:, 4 + channel :: 3])
    return rows
