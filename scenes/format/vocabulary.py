"""The keys and names of a scene file that are no model's. The loader and the manual read this."""

from collections.abc import Iterable

import assets
from scenes.scene import Scene, SweepChoice
from sim.analysis.sweep import MEASURES
from sim.core.parameter import Parameter, Shape
from sim.models.registry import MODELS

FORMAT = 1
MOST_PENDULUMS = 100
MOST_PLOTS = 2
MOST_NAMES = 30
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
PLOT_SWITCHES = tuple(
    Parameter(key, meaning, "", 0, 1, default, Shape.SWITCH)
    for key, meaning, default in (
        ("compare", "Draws every pendulum and copy, up to eight, and not only one", False),
        ("radians", "Shows angles in radians", False),
        ("contours", "Draws curves of equal energy on a phase portrait", True),
    )
)
READINGS = ("period", "amplitude", "stopwatch")
EXPERIMENT = Parameter(
    "experiment",
    "Any change starts the motion again, and the picture keeps its scale",
    "",
    0,
    1,
    False,
    Shape.SWITCH,
)
ENDS = (
    Parameter("from", "The lowest value, in the slider's unit", "", -1e9, 1e9, 0),
    Parameter("to", "The highest value", "", -1e9, 1e9, 1),
)
SWEEP_KEYS = (
    Parameter("count", "How many values are tried", "", 2, 2000, SweepChoice.count, Shape.COUNT),
    Parameter("measure", "What is plotted", "", 0, 0, SweepChoice.measure, Shape.WORD, MEASURES),
    Parameter(
        "settle", "How long each runs before it is measured", "s", 0, 1e4, SweepChoice.settle
    ),
    Parameter("seconds", "How long each is measured", "s", 0.01, 1e4, SweepChoice.seconds),
    Parameter("open", "Whether the scene opens with it showing", "", 0, 1, True, Shape.SWITCH),
)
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
    "lab": ("Sets up the lab for a lesson", "a [lab] table"),
    "sweep": ("Opens a sweep", "a [sweep] table"),
    "challenge": (
        "Makes the scene a game; see [Challenges](challenges.md)",
        "a [[challenge]] table for each level",
    ),
    "pendulum": (
        "The pendulums, which pass through each other",
        f"1 to {MOST_PENDULUMS} [[pendulum]] tables",
    ),
}
LAB_KEYS = {
    "sliders": (
        "The sliders that are shown first. The others wait behind **More**",
        f"a list of up to {MOST_NAMES} settings, each a name or "
        '{ key = "length", from = 0.2, to = 2 }',
    ),
    "reading": (
        "The large number beside the pendulum",
        f"{quoted(READINGS)}, or a plot's quantity",
    ),
    "experiment": None,
    "hide": (
        "What pupils may not see",
        'a list of settings, instruments, and "exact" for the answers from formulas',
    ),
    "half": ("A display that opens over half the window", "a display's name"),
    "full": ("A display that opens over the whole window", "a display's name"),
}
LOOK_KEYS = {
    "model": ("The type of pendulum; required", f"one of {quoted(MODELS)}"),
    "color": ("The colour of its masses. Pendularium's own names adapt to the theme. `rainbow` and "
              "`dusk` give each copy its own hue, or each mass of a single row", COLORS),
    "label": ("A name for the legend, which lists as many as fit", WORDS),
    "trail": None,
}  # fmt: skip
