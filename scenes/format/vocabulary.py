"""The keys and names of a scene file that are no model's. The loader and the manual read this."""

from collections.abc import Iterable

import assets
from scenes.scene import Scene
from sim.core.parameter import Parameter, Shape
from sim.models.registry import MODELS

FORMAT = 1
MOST_PENDULUMS = 100
MOST_PLOTS = 2
LONGEST_TEXT = 800

ORDER = Parameter(
    "order", "Place among the scenes of a folder, lowest first", "", -1e6, 1e6, Scene.LAST
)
CENTER = Parameter(
    "center", "The point at the middle of the window", "m", -1e6, 1e6, (0.0, 0.0), Shape.POINT
)
HEIGHT = Parameter("height", "The distance shown from top to bottom", "m", 1e-6, 1e6, 5)
AZIMUTH = Parameter(
    "azimuth",
    "In three dimensions, how far round to the right the eye is",
    "degrees",
    -360,
    360,
    25,
)
ELEVATION = Parameter(
    "elevation", "In three dimensions, how steeply the eye looks down", "degrees", 0, 90, 24
)
VIEW_KEYS = (CENTER, HEIGHT, AZIMUTH, ELEVATION)
TOUR_KEYS = (
    Parameter("start", "How far into its motion the scene begins", "s", 0, 600, 0),
    Parameter("throw", "How long it shows before the demonstration hand comes", "s", 0, 86400, 0),
)
TRAIL = Parameter("trail", "Time until the trail has faded away; 0 for none", "s", 0, 600, 3)

PLOT_KINDS = ("time", "phase", "section", "spectrum")
COLOR_NAMES = (*assets.read("themes", "dark")["palette"], "steel", "rainbow", "dusk")


def quoted(names: Iterable[str]) -> str:
    return ", ".join(f'"{name}"' for name in names)


WORDS = f'up to {LONGEST_TEXT} characters in quotes, or {{ en = "...", fr = "..." }}'
COLORS = f'"#rrggbb", a CSS colour such as "red", or one of {quoted(COLOR_NAMES)}'

# Each key with its meaning and what it allows; None for one that a Parameter describes.
SCENE_KEYS = {
    "format": ("The file format's version", f"{FORMAT}, which is also the default"),
    "title": ("The heading; by default, the file's name", WORDS),
    "caption": ("A sentence under the title", WORDS),
    "about": ('What an exhibit answers to "What am I seeing?"', WORDS),
    "group": ("Its heading in the gallery", WORDS),
    "order": None,
    "gravity": None,
    "instruments": ("What is open at the start", "a list of the names below"),
    "view": ("Fixes the camera", "a [view] table"),
    "tour": ("How an exhibit's tour shows it", "a [tour] table"),
    "plot": ("Opens plots", f"up to {MOST_PLOTS} [[plot]] tables"),
    "challenge": (
        "Makes the scene a game; see [Challenges](challenges.md)",
        "a [[challenge]] table for each level",
    ),
    "pendulum": (
        "The pendulums, which pass through each other",
        f"1 to {MOST_PENDULUMS} [[pendulum]] tables",
    ),
}
LOOK_KEYS = {
    "model": ("The type of pendulum; required", f"one of {quoted(MODELS)}"),
    "color": ("The colour of its masses. Pendularium's own names adapt to the theme. `rainbow` and "
              "`dusk` give each copy its own hue, or each mass of a single row", COLORS),
    "label": ("A name for the legend, which lists as many as fit", WORDS),
    "trail": None,
}  # fmt: skip
