"""A user's picture: a logo, a backdrop, or the face of a weight."""

import functools
import io
import math
import warnings
import weakref
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING
from xml.etree import ElementTree

import numpy as np
import pygame

if TYPE_CHECKING:
    from PIL.Image import Image

MOST_BYTES, MOST_PIXELS = 30_000_000, 50_000_000
_MOST_ASPECT = 30
_SVG_SIDE, _LARGEST_WEIGHT = 2048, 4096
_WHOLE_SCREEN, _PART_OF_SCREEN = (3840, 2880), (2560, 1600)
"""About what is kept of a backdrop, and of any other picture. The first is the least size at which
a 4:3 photograph covers a 4K screen."""
_UNITS = {"px": 1, "in": 96, "cm": 96 / 2.54, "mm": 96 / 25.4, "pt": 96 / 72, "pc": 16}
"""In SVG's pixels."""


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
    reduced: "Image" = field(repr=False)
    """For screens, since decoding a large photograph would stop the frames for seconds."""

    @classmethod
    def load(cls, path: Path, is_backdrop: bool = False) -> "Picture":
        """Raises PictureError."""
        try:
            if path.stat().st_size > MOST_BYTES:
                raise PictureError(f"it is over {MOST_BYTES // 10**6} MB; save a smaller one")
            data, is_svg = path.read_bytes(), path.suffix.lower() == ".svg"
        except OSError as error:
            raise PictureError(f"it cannot be read: {error.strerror}") from None
        key, kept = (data, is_svg, is_backdrop), _WHOLE_SCREEN if is_backdrop else _PART_OF_SCREEN
        if known := _in_use.get(key):
            return known
        try:
            image = _decoded(data, is_svg, (_SVG_SIDE if is_svg else min(kept),) * 2)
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
        aspect, is_opaque = image.width / image.height, image.getchannel("A").getextrema()[0] == 255
        side = math.sqrt(math.prod(kept) * max(aspect, 1 / aspect))
        (reduced := image.convert("RGBa")).thumbnail((side, side))
        return _in_use.setdefault(key, cls(data, is_svg, aspect, is_opaque, reduced))

    def fitted(self, width: float, height: float) -> pygame.Surface:
        """As large as fits in that box. The surface is shared, so do not draw on it."""
        width = min(width, height * self.aspect)
        return _scaled(self, (max(round(width), 1), max(round(width / self.aspect), 1)))

    def covering(self, size: tuple[int, int]) -> pygame.Surface:
        """Its middle, filling `size`. This is shared too."""
        return _scaled(self, size)

    def rows_covering(self, size: tuple[int, int], rows: range) -> pygame.Surface:
        """Some rows of `covering`, without the memory for the rest."""
        if self.is_svg and (cropped := _cropped_svg(self, size, rows)):
            return _surface_of(_decoded(cropped, True, (size[0], len(rows))))
        return _rows_of(_held(self), size, rows)

    def as_weight(self, diameter: float) -> pygame.Surface:
        """A picture with no outline of its own, such as a photograph, is cut to a disc."""
        side = min(max(round(diameter), 1), _LARGEST_WEIGHT)
        level = 1 << (side - 1).bit_length()  # the camera changes `side` in every frame
        image = _weight(self, level)
        return pygame.transform.smoothscale(image, [max(n * side // level, 1) for n in image.size])


_in_use: weakref.WeakValueDictionary[object, Picture] = weakref.WeakValueDictionary()
"""Caches keep an edited exhibit's old themes for a while, so its versions share their pictures."""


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
    if picture.is_svg and (size[0] > picture.reduced.width or size[1] > picture.reduced.height):
        return picture.rows_covering(size, range(size[1]))
    return _rows_of(picture.reduced, size, range(size[1]), reducing_gap=2)


def _rows_of(
    whole: "Image", size: tuple[int, int], rows: range, reducing_gap: float | None = None
) -> pygame.Surface:
    """Of its middle, scaled to fill `size`. Pillow's `reducing_gap` makes a small one quick."""
    from PIL import Image

    scale = min(whole.width / size[0], whole.height / size[1])
    left, top = (max(whole.size[i] - scale * size[i], 0) / 2 for i in (0, 1))
    box = (
        left,
        top + scale * rows.start,
        whole.width - left,
        min(top + scale * rows.stop, whole.height),
    )
    scaled = whole.resize((size[0], len(rows)), Image.Resampling.LANCZOS, box, reducing_gap)
    return _surface_of(scaled.convert("RGBA"))


def _surface_of(image: "Image") -> pygame.Surface:
    return pygame.image.frombytes(image.tobytes("raw", "BGRA"), image.size, "BGRA")


@functools.lru_cache(maxsize=1)
def _held(picture: Picture) -> "Image":
    """With every pixel, and premultiplied, or each resizing would copy all of it to do that."""
    side = 2 * _SVG_SIDE if picture.is_svg else MOST_PIXELS
    return _decoded(picture.data, picture.is_svg, (side, side)).convert("RGBa")


def _cropped_svg(picture: Picture, size: tuple[int, int], rows: range) -> bytes | None:
    """A drawing that holds the picture's own, and shows only some rows. None if it has no size."""
    try:
        root = ElementTree.fromstring(_text_of(picture.data).lstrip())
        if "viewBox" not in root.attrib:
            root.set("viewBox", f"0 0 {_pixels(root, 'width')} {_pixels(root, 'height')}")
    except (ElementTree.ParseError, ValueError):
        return None
    width = max(size[0], size[1] * picture.aspect)
    height = width / picture.aspect
    place = {"x": (size[0] - width) / 2, "y": (size[1] - height) / 2}
    root.attrib |= {k: str(v) for k, v in (place | {"width": width, "height": height}).items()}
    root.set("overflow", "visible")  # clipping is eight times slower
    outer = ElementTree.Element(root.tag, viewBox=f"0 {rows.start} {size[0]} {len(rows)}")
    outer.append(root)
    return ElementTree.tostring(outer, "unicode").encode()


def _pixels(svg: ElementTree.Element, side: str) -> float:
    length = svg.get(side, "").strip()
    return float(length[:-2]) * _UNITS[length[-2:]] if length[-2:] in _UNITS else float(length)


def _text_of(svg: bytes) -> str:
    import charset_normalizer

    return str(charset_normalizer.from_bytes(svg).best()).removeprefix("\ufeff")


def _decoded(data: bytes, is_svg: bool, size: tuple[int, int]) -> "Image":
    """Upright and in RGBA. `size` is the least that is needed."""
    from PIL import Image, ImageOps

    if is_svg:
        import resvg_py

        data = resvg_py.svg_to_bytes(_text_of(data), width=size[0], height=size[1], dpi=96)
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
