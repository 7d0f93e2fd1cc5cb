"""A user's picture: a logo, a backdrop, or the face of a weight."""

import functools
import io
import math
import warnings
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import pygame

if TYPE_CHECKING:
    from PIL.Image import Image

MOST_BYTES, MOST_PIXELS = 30_000_000, 50_000_000
_MOST_ASPECT = 30
_SVG_SIDE, _LARGEST_WEIGHT = 1024, 4096


class PictureError(ValueError):
    """Says what is wrong with the file, and the fix."""


@dataclass(frozen=True, eq=False)
class Picture:
    """It holds the file's bytes, so nothing that later happens to the file can spoil it."""

    data: bytes = field(repr=False)
    is_svg: bool
    aspect: float
    """Width over height."""
    is_opaque: bool

    @classmethod
    def load(cls, path: Path) -> "Picture":
        """Raises PictureError."""
        try:
            if path.stat().st_size > MOST_BYTES:
                raise PictureError(f"it is over {MOST_BYTES // 10**6} MB; save a smaller one")
            data, is_svg = path.read_bytes(), path.suffix.lower() == ".svg"
        except OSError as error:
            raise PictureError(f"it cannot be read: {error.strerror}") from None
        try:
            image = _decoded(data, is_svg, (_SVG_SIDE, _SVG_SIDE))
        except PictureError:
            raise
        except Exception:  # a damaged file can make a decoder raise almost anything
            raise PictureError(
                "it is damaged, or is another kind of file; save it again as PNG, JPEG or SVG"
            ) from None
        if not 1 / _MOST_ASPECT < image.width / image.height < _MOST_ASPECT:
            raise PictureError(f"one side is over {_MOST_ASPECT} times the other; crop it")
        if not image.getbbox():
            raise PictureError("all of it is transparent; save it again as PNG")
        return cls(
            data, is_svg, image.width / image.height, image.getchannel("A").getextrema()[0] == 255
        )

    def fitted(self, width: float, height: float) -> pygame.Surface:
        """As large as fits in that box. The surface is shared, so do not draw on it."""
        width = min(width, height * self.aspect)
        return _scaled(self, (max(round(width), 1), max(round(width / self.aspect), 1)))

    def covering(self, size: tuple[int, int]) -> pygame.Surface:
        """Its middle, filling `size`. This is shared too."""
        return _scaled(self, size)

    def as_weight(self, diameter: float) -> pygame.Surface:
        """A picture with no outline of its own, such as a photograph, is cut to a disc."""
        side = min(max(round(diameter), 1), _LARGEST_WEIGHT)
        level = 1 << (side - 1).bit_length()  # the camera changes `side` in every frame
        image = _weight(self, level)
        return pygame.transform.smoothscale(image, [max(n * side // level, 1) for n in image.size])


@functools.lru_cache(maxsize=64)
def _weight(picture: Picture, side: int) -> pygame.Surface:
    if not picture.is_opaque:
        return picture.fitted(side, side)
    disc = picture.covering((side, side)).copy()
    offsets = np.arange(side) - (side - 1) / 2
    inside = np.clip(side / 2 - np.hypot(offsets, offsets[:, None]), 0, 1)
    pygame.surfarray.pixels_alpha(disc)[...] = 255 * inside
    return disc


@functools.lru_cache(maxsize=6)
def _scaled(picture: Picture, size: tuple[int, int]) -> pygame.Surface:
    from PIL import Image, ImageOps

    width = math.ceil(max(size[0], size[1] * picture.aspect))
    whole = _decoded(picture.data, picture.is_svg, (width, math.ceil(width / picture.aspect)))
    image = ImageOps.fit(whole, size, Image.Resampling.LANCZOS)
    return pygame.image.frombytes(image.tobytes("raw", "BGRA"), size, "BGRA")


def _decoded(data: bytes, is_svg: bool, size: tuple[int, int]) -> "Image":
    """Upright and in RGBA. `size` is the least that is needed."""
    from PIL import Image, ImageOps

    if is_svg:
        import charset_normalizer
        import resvg_py

        svg = str(charset_normalizer.from_bytes(data).best()).removeprefix("\ufeff")
        data = resvg_py.svg_to_bytes(svg, width=size[0], height=size[1], dpi=96)
    too_large = PictureError(f"it has over {MOST_PIXELS // 10**6} million pixels; shrink it")
    try:
        with warnings.catch_warnings(action="ignore"):
            image = Image.open(io.BytesIO(data), formats=("PNG", "JPEG"))
    except Image.DecompressionBombError:
        raise too_large from None
    if image.width * image.height > MOST_PIXELS:
        raise too_large
    image.draft(None, (max(size),) * 2)
    upright = ImageOps.exif_transpose(image)
    if upright.mode.startswith("I"):  # 16-bit grey, which converting would clip to white
        upright = upright.point(lambda level: level / 257)
    return upright.convert("RGBA")
