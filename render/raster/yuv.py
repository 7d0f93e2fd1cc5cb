"""Pixels as video keeps them: BT.709 luma, then two planes of colour at half the resolution."""

import numpy as np
from numpy.typing import NDArray

from render.raster.pixels import Pixels
from sim.native.jit import kernel


@kernel
def to_yuv(pixels: Pixels, luma: NDArray[np.uint8], chroma: NDArray[np.uint8]) -> None:
    """The matrix is in fixed point, for the limited range 16 to 235."""
    whole = np.int32
    for row in range(luma.shape[0]):
        source, out = pixels[row], luma[row]
        for x in range(len(out)):
            p = source[x]
            red, green, blue = whole(p >> 16 & 255), whole(p >> 8 & 255), whole(p & 255)
            out[x] = whole(11966 * red + 40254 * green + 4064 * blue + 1081344) >> 16
        if row % 2:
            above, blueness, redness = pixels[row - 1], chroma[0, row // 2], chroma[1, row // 2]
            for x in range(len(blueness)):
                a, b, c, d = above[2 * x], above[2 * x + 1], source[2 * x], source[2 * x + 1]
                both = (a & 0xFF00FF) + (b & 0xFF00FF) + (c & 0xFF00FF) + (d & 0xFF00FF)
                green = whole((a & 0xFF00) + (b & 0xFF00) + (c & 0xFF00) + (d & 0xFF00)) >> 8
                red, blue = whole(both) >> 16, whole(both & 0xFFFF)
                blueness[x] = whole(-6596 * red - 22188 * green + 28784 * blue + 33685504) >> 18
                redness[x] = whole(28784 * red - 26145 * green - 2639 * blue + 33685504) >> 18


class YuvFrame:
    def __init__(self, size: tuple[int, int]) -> None:
        """Both sides must be even."""
        width, height = size
        self._bytes = np.empty(width * height * 3 // 2, np.uint8)
        self._luma = self._bytes[: width * height].reshape(height, width)
        self._chroma = self._bytes[width * height :].reshape(2, height // 2, width // 2)

    def of(self, pixels: Pixels) -> memoryview:
        """Valid until the next call."""
        to_yuv(pixels, self._luma, self._chroma)
        return self._bytes.data
