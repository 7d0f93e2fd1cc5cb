"""The keys of an exhibit file. The loader and the manual read this."""

from collections.abc import Iterable

import assets
from app.kiosk.input.buttons import COMMANDS
from scenes.format.instruments import CARDS
from scenes.format.vocabulary import FORMAT, WORDS, quoted
from sim.core.parameter import Fault, Parameter, Shape, unknown_keys

TOUR = (
    "double", "butterfly", "stars", "wave", "kapitza", "paint", "rainbow", "magnets", "balance",
    "rope", "soliton", "build", "crane", "double-spring", "chaos-map", "which-magnet", "beats",
    "inverted-triple", "pump", "bungee", "rod-race", "copy-me", "driven-chaos", "cradle",
)  # fmt: skip
MOST_SCENES = 200
LARGE_TYPE = 1.3
STAFF_KEYS = ("ctrl", "shift", "q")


def _switch(key: str, meaning: str, default: bool = False) -> Parameter:
    return Parameter(key, meaning, "", 0, 1, default, Shape.SWITCH)


PARAMETERS = (
    Parameter("scene_seconds", "How long each scene shows while nobody plays", "s", 1, 86400, 45),
    Parameter(
        "idle_seconds", "How long after the last input the exhibit resets", "s", 1, 86400, 60
    ),
    Parameter(
        "countdown_seconds",
        "How long a countdown shows before the reset; at most half of `idle_seconds`",
        "s",
        0,
        600,
        10,
    ),
    _switch("builder", "Whether visitors may build", default=True),
    Parameter("display", "Which screen to fill, from 1", "", 1, 64, 1, Shape.COUNT),
    Parameter("staff_seconds", "How long `staff_keys` must be held", "s", 0.5, 60, 3),
    _switch("sound", "A soft chime as each weight swings through its lowest point, and for wins"),
    Parameter("volume", "How loud the sound is", "", 0, 1, 0.3),
    _switch("large_text", "Words are about a third larger"),
    _switch("high_contrast", "White and strong colours on black, in place of `theme`"),
    _switch("reduced_motion", "Scenes play at half speed, and nothing ripples"),
    Parameter("backdrop_strength", "How strongly a backdrop shows", "", 0, 1, 0.3),
)
COLOR = '"#rrggbb", or a CSS colour such as "teal"'
PICTURE = "a PNG, JPEG or SVG file"
BUTTON = 'a key such as "a", "f1", "space" or "ctrl", or a gamepad\'s "button 0"'
OTHER_KEYS = {
    "format": ("The file format's version", f"{FORMAT}, which is also the default"),
    "name": ("The museum's name", WORDS),
    "logo": ("Shown beside the name", PICTURE),
    "accent": ("The colour of the main button and the invitation", COLOR),
    "palette": ("Any other colours", "a [palette] table"),
    "font": ("The type for all words", "a TTF or OTF file"),
    "backdrop": ("A picture behind every scene", PICTURE),
    "scene": ("Other words, pictures or time for one scene", "a table such as [scene.double]"),
    "scenes": ("The tour; by default, twenty-four bundled scenes",
               f"up to {MOST_SCENES} bundled names, files or folders, relative to this file"),
    "languages": ("The languages offered; a reset returns to the first. By default all are "
                  "offered, starting with the system's",
                  'a list of codes, such as ["en", "fr", "ja"]'),
    "written_in": ('The language of your own titles and captions; by default "en"',
                   "a language's code"),
    "instruments": ("What the lab offers; by default there is no lab", f"any of {quoted(CARDS)}"),
    "theme": ('The colours that `palette` leaves; by default "dark", or "light" with a light '
              "`ground`", f"one of {quoted(assets.names('themes'))}"),
    "staff_keys": (f"Held together, they exit; by default {quoted(STAFF_KEYS)}",
                   f"a list, each {BUTTON}"),
    "buttons": ("Arcade buttons",
                f"a [buttons] table, with a list for any of {', '.join(COMMANDS)}"),
}  # fmt: skip
KEYS = (*OTHER_KEYS, *(parameter.key for parameter in PARAMETERS))

SCENE_PARAMETERS = (
    Parameter(
        "seconds", "How long the tour shows it; by default, `scene_seconds`", "s", 1, 86400, 45
    ),
    Parameter("backdrop_strength", "By default, the exhibit's", "", 0, 1, 0.3),
)
SCENE_KEYS = {
    "title": ("In place of the scene's heading", WORDS),
    "caption": ("In place of the sentence under it", WORDS),
    "invitation": ("In place of the large words that say what to do", WORDS),
    "about": ('In place of its answer to "What am I seeing?"', WORDS),
    "backdrop": ("In place of the exhibit's", PICTURE),
    "weights": ("Pictures in place of its weights, in order", f"{PICTURE}, or a list of them"),
}


def faults_of_table(name: str, table: Iterable[str], known: Iterable[str]) -> list[Fault]:
    """For its unknown keys. One of the exhibit's own has only been written too far down."""
    return [
        Fault(
            f"{name}, {fault.key}",
            f"move this line above [{name}]" if fault.key in KEYS else fault.message,
        )
        for fault in unknown_keys(table, known)
    ]
