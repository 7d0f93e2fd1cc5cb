"""A user's picture: a logo, a backdrop, or the face of a weight."""

import functools
import io
import warnings
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

import pygame

if TYPE_CHECKING:
    from PIL.Image import Image

MOST_BYTES, MOST_PIXELS = 30_000_000, 50_000_000
_SVG_SIDE = 256


class PictureError(ValueError):
    """Says what is wrong with the file, and the fix."""


@dataclass(frozen=True, eq=False)
class Picture:
    """It holds the file's bytes, so nothing that later happens to the file can spoil it."""

    data: bytes = field(repr=False)
    is_svg: bool
    aspect: float
    """Width over height."""

    @classmethod
    def load(cls, path: Path) -> "Picture":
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
        if not image.getbbox():
            raise PictureError("all of it is transparent; save it again as PNG")
        return cls(data, is_svg, image.width / image.height)

    def fitted(self, width: float, height: float) -> pygame.Surface:
        """As large as fits in that box. The surface is shared, so do not draw on it."""
        width = min(width, height * self.aspect)
        return _scaled(self, (max(round(width), 1), max(round(width / self.aspect), 1)))


@functools.lru_cache(maxsize=8)
def _scaled(picture: Picture, size: tuple[int, int]) -> pygame.Surface:
    from PIL.Image import Resampling

    image = _decoded(picture.data, picture.is_svg, size).resize(size, Resampling.LANCZOS)
    return pygame.image.frombytes(image.tobytes("raw", "BGRA"), size, "BGRA")


def _decoded(data: bytes, is_svg: bool, size: tuple[int, int]) -> "Image":
    """Upright and in RGBA. `size` is the least that is needed."""
    from PIL import Image, ImageOps

    if is_svg:
        import resvg_py

        svg = data.decode("utf-8-sig", "replace")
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
    return ImageOps.exif_transpose(image).convert("RGBA")
