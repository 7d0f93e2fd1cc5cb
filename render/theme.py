"""Colours, from the files in assets/themes."""

import functools
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, TypeAlias

import numpy as np

import assets
from sim.arrays import Floats

if TYPE_CHECKING:
    from render.picture import Picture

Rgb: TypeAlias = tuple[int, int, int]

# Björn Ottosson's matrices, from Oklab through cone responses to linear sRGB.
_OKLAB_TO_CONES = np.array(
    [[1, 0.39633778, 0.21580376], [1, -0.10556135, -0.06385417], [1, -0.08948418, -1.29148555]]
)
_CONES_TO_RGB = np.array(
    [
        [4.07674166, -3.30771159, 0.23096993],
        [-1.26843800, 2.60975740, -0.34131940],
        [-0.00419609, -0.70341861, 1.70761470],
    ]
)


_HUE_RANGES = {"rainbow": (20, 320), "dusk": (85, -125)}
"""Oklab hues in degrees: red round to violet, and gold through pink to blue."""


def rgb(code: str) -> Rgb:
    red, green, blue = bytes.fromhex(code.removeprefix("#"))
    return red, green, blue


def linear(color: Rgb) -> Floats:
    """A colour as amounts of light. The rasteriser takes the display's gamma to be 2."""
    return np.array([(level / 255) * (level / 255) for level in color])


def from_linear(light: Floats) -> Rgb:
    red, green, blue = np.rint(255 * np.sqrt(light.clip(0, 1))).astype(int).tolist()
    return red, green, blue


def from_oklab(lab: Floats) -> Floats:
    """Amounts of light for Oklab colours on the last axis."""
    light: Floats = np.clip((lab @ _OKLAB_TO_CONES.T) ** 3 @ _CONES_TO_RGB.T, 0, 1) ** (2 / 2.2)
    return light


def contrast(first: Rgb | Floats, second: Rgb) -> Floats:
    """WCAG's ratio, from 1 to 21. `first` may be many colours, on its last axis."""

    def luminance(color: Rgb | Floats) -> Floats:
        level = np.asarray(color, np.float64) / 255
        light = np.where(level <= 0.04045, level / 12.92, ((level + 0.055) / 1.055) ** 2.4)
        return np.asarray(light @ (0.2126, 0.7152, 0.0722) + 0.05)

    ratio = luminance(first) / luminance(second)
    return np.maximum(ratio, 1 / ratio)


def mixed(first: Rgb, second: Rgb, share: float) -> Rgb:
    """That `share` of the way from `first` to `second`."""
    red, green, blue = (round(a + share * (b - a)) for a, b in zip(first, second, strict=True))
    return red, green, blue


@dataclass(frozen=True)
class Backdrop:
    picture: "Picture"
    strength: float
    """Its opacity over the ground."""


@dataclass(frozen=True)
class ScenePictures:
    backdrop: Backdrop | None = None
    """In place of the theme's."""
    weights: tuple["Picture", ...] = ()
    """For the scene's weights in order, repeated if there are more of those."""


@dataclass(frozen=True, eq=False)
class Theme:
    name: str
    ground: Rgb
    ground_edge: Rgb
    panel: Rgb
    line: Rgb
    text: Rgb
    quiet_text: Rgb
    accent: Rgb
    rod: Rgb
    mount: Rgb
    spring: Rgb
    tension: Rgb
    compression: Rgb
    hot: Rgb
    floor: Rgb
    shadow: Rgb
    floor_light: float
    shadow_ink: float
    glow: float
    exposure: float
    fade_power: float
    hue_lightness: float
    palette: Mapping[str, Rgb]
    scale: float = 1.0
    """How much larger than usual the words and controls are."""
    backdrop: Backdrop | None = None
    scene_pictures: Mapping[str, ScenePictures] = field(default_factory=dict)
    """By the scene's name."""

    @classmethod
    def load(cls, name: str) -> "Theme":
        values = assets.read("themes", name)
        values |= {key: rgb(value) for key, value in values.items() if isinstance(value, str)}
        values["palette"] = {key: rgb(value) for key, value in values["palette"].items()}
        return cls(name, **values)

    def colors(self, color: str | None, index: int, copies: int) -> Floats:
        """Linear colours, one for each copy of the scene's pendulum number `index`."""
        if color is None and copies > 1:
            color = "rainbow"
        if color in _HUE_RANGES:
            return self._hues(*_HUE_RANGES[color], copies)
        if color is None:
            color = list(self.palette)[index % len(self.palette)]
        if color == "steel":
            return np.tile(linear(self.rod), (copies, 1))
        return np.tile(linear(self.palette.get(color) or rgb(color)), (copies, 1))

    def magnet_colors(self, count: int) -> Floats:
        if count > len(self.palette):
            return self._hues(*_HUE_RANGES["rainbow"], count)
        return np.array([linear(color) for color in self.palette.values()])[:count]

    def _hues(self, first: float, last: float, count: int) -> Floats:
        """All at one lightness, so that no copy stands out."""
        hues = np.radians(np.linspace(first, last, count))
        lightness = np.full(count, self.hue_lightness)
        return from_oklab(np.stack([lightness, 0.19 * np.cos(hues), 0.19 * np.sin(hues)], axis=-1))


@functools.lru_cache(maxsize=32)
def ink_on(face: Rgb, theme: Theme) -> Rgb:
    """The theme's text or its ground, whichever stands out more."""
    return max(theme.text, theme.ground, key=lambda ink: float(contrast(ink, face)))


@functools.lru_cache(maxsize=4)
def accent_ink(theme: Theme) -> Rgb:
    """For large words and rims. A museum's accent may be too near its ground to be seen."""
    return theme.accent if contrast(theme.accent, theme.ground_edge) >= 3 else theme.text


@functools.lru_cache(maxsize=10)
def flat(theme: Theme, has_glow: bool = True) -> Theme:
    """With a ground of one colour. The same object each time, since pictures are cached by it."""
    return replace(theme, ground_edge=theme.ground, glow=theme.glow if has_glow else 0.0)
