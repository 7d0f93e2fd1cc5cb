"""Rewrites the manual's generated tables and pictures: python -m docs.generate [--pictures]"""

import json
import os
import re
import sys
from collections.abc import Iterable
from pathlib import Path

from sim.core.parameter import Parameter

DOCS = Path(__file__).parent


def _with_defaults(parameters: Iterable[Parameter]) -> list[tuple[str, str, str]]:
    return [
        (f"`{p.key}`", f"{p.meaning}; by default {str(p.default).lower()}", p.allowed)
        for p in parameters
    ]


def _table(names: tuple[str, ...], rows: Iterable[Iterable[str]]) -> str:
    lines = [names, ["---"] * len(names), *rows]
    return "\n".join("| " + " | ".join(line) + " |" for line in lines)


def tables() -> dict[str, str]:
    from app.input.steering.layout import hand_rows, pad_rows
    from app.kiosk import exhibit
    from app.kiosk.exhibit import keys as exhibit_keys
    from app.kiosk.input import buttons
    from app.shell.keys import KEYS
    from assets.catalogue import Catalogue, entries_of
    from scenes import library
    from scenes.format import challenge_values, challenges, document, syntax, vocabulary
    from scenes.format.instruments import INSTRUMENTS
    from sim.analysis import quantities
    from sim.core import keys, model
    from sim.core.parameter import Parameter
    from sim.formula import syntax as formula
    from sim.models import spring
    from sim.models.chain import MOST_DRY_LINKS, MOST_FRICTION
    from sim.models.compound import FARTHEST_CENTRE, MOST_INERTIA
    from sim.models.custom import curves, mechanism
    from sim.models.custom import keys as custom
    from sim.models.hinged import MOST_TORQUE
    from sim.models.registry import MODELS

    def described(parameters: Iterable[Parameter], others: dict | None = None, required=()) -> str:
        def default(parameter: Parameter) -> str:
            value = parameter.default
            if parameter.key in required:
                return "required"
            if value in ("", ()):
                return ""
            if isinstance(parameter, challenge_values.Box):
                value = [value[:2], value[2:]]
            return json.dumps(value).replace(".0,", ",").replace(".0]", "]")

        rows = ((f"`{p.key}`", p.meaning, p.allowed, default(p)) for p in parameters)
        plain = ((f"`{key}`", *about, "") for key, about in (others or {}).items() if about)
        return _table(("Key", "Meaning", "Allowed", "Default"), [*plain, *rows])

    limits = (
        ("File size", document.LARGEST_FILE, " bytes"),
        ("Keys and headings in a file", document.MOST_STATEMENTS, ""),
        ("Nesting of lists, tables or dotted keys", syntax.DEEPEST, ""),
        ("Pendulums", vocabulary.MOST_PENDULUMS, ""),
        ("Links of one pendulum", keys.MOST_LINKS, ""),
        ("Copies × masses, in the whole scene", model.MOST_MASSES, ""),
        (
            "A spring's stiffness ÷ the lighter of the masses at its ends",
            spring.MOST_STIFFNESS_PER_MASS,
            " /s²",
        ),
        ("A magnet's strength ÷ (mass × gap³)", spring.MOST_STIFFNESS_PER_MASS, " /s²"),
        ("A drive's frequency", keys.DRIVE[1].high, " Hz"),
        (
            "A drive's amplitude × (2π × frequency)² ÷ the shortest link's length",
            model.HARDEST_SHAKE,
            " /s²",
        ),
        ("`friction` ÷ (the lightest mass × the shortest length²)", MOST_FRICTION, " /s"),
        ("`drag` × the pendulum's length ÷ the lightest mass", model.MOST_DRAG, ""),
        ("A torque ÷ the first link's moment of inertia about the pivot", MOST_TORQUE, " /s²"),
        ("`center_of_mass` ÷ the link's length", FARTHEST_CENTRE, ""),
        ("`inertia` ÷ (the link's mass × its length²)", MOST_INERTIA, ""),
        ("Links of a pendulum with `dry_friction`", MOST_DRY_LINKS, ""),
    )
    words = Catalogue()
    caps = ((" or ".join(f"`{cap}`" for cap in caps), does) for caps, does in KEYS.rows(words))
    return {
        "keys": _table(("Key", "Action"), caps),
        "hand": _table(
            ("Key", "Action"), ((f"`{cap}`", does) for (cap,), does in hand_rows(words))
        ),
        "gamepad": _table(("Control", "Action"), ((cap, does) for (cap,), does in pad_rows(words))),
        "bundled": _table(
            ("Name", "Caption"), ((f"`{s.name}`", s.caption["en"]) for s in library.bundled())
        ),
        "scene": described([keys.GRAVITY, vocabulary.ORDER], vocabulary.SCENE_KEYS),
        "instruments": _table(
            ("Name", "Shows"),
            (
                (f'`"{name}"`', what)
                for name, what in ((name, each.meaning) for name, each in INSTRUMENTS.items())
            ),
        ),
        "view": _table(
            ("Key", "Meaning", "Allowed"),
            ((f"`{p.key}`", p.meaning, p.allowed) for p in vocabulary.VIEW_KEYS),
        ),
        "tour": _table(
            ("Key", "Meaning", "Allowed"),
            ((f"`{p.key}`", p.meaning, p.allowed) for p in vocabulary.TOUR_KEYS),
        ),
        "plot": _table(
            ("Key", "Meaning", "Allowed"),
            [
                ("`kind`", "What sort of plot it is", vocabulary.quoted(vocabulary.PLOT_KINDS)),
                (
                    "`x`, `y`",
                    "The quantity on each axis",
                    vocabulary.quoted(q.name for q in quantities.QUANTITIES if q.mass in ("", "1")),
                ),
                *_with_defaults(vocabulary.PLOT_SWITCHES),
            ],
        ),
        "lab": _table(
            ("Key", "Meaning", "Allowed"),
            (
                (f"`{key}`", *what) if what else _with_defaults([vocabulary.EXPERIMENT])[0]
                for key, what in vocabulary.LAB_KEYS.items()
            ),
        ),
        "sweep": _table(
            ("Key", "Meaning", "Allowed"),
            [
                ("`vary`", "The setting that is swept; required", "a setting's name"),
                *((f"`{p.key}`", f"{p.meaning}; required", p.allowed) for p in vocabulary.ENDS),
                *_with_defaults(vocabulary.SWEEP_KEYS),
            ],
        ),
        "challenge": described([challenges.FRAME, challenges.HAND], challenges.COMMON_KEYS),
        "kinds": "\n\n".join(
            f'### `kind = "{name}"`\n\n{kind.task}'
            + f" It needs a pendulum with {kind.needs}." * bool(kind.needs)
            + f"\n\n{described(kind.parameters, required=kind.required)}"
            for name, kind in challenges.KINDS.items()
        ),
        "exhibit": described(exhibit.PARAMETERS, exhibit.OTHER_KEYS),
        "kiosk_words": _table(
            ("In `[kiosk]`", "Its English"),
            (
                (f"`{key.removeprefix('kiosk.')}`", str(english))
                for key, english in entries_of("en").items()
                if key.startswith("kiosk.")
            ),
        ),
        "exhibit_scene": described(exhibit_keys.SCENE_PARAMETERS, exhibit_keys.SCENE_KEYS),
        "buttons": _table(
            ("Command", "Default keys and buttons"),
            ((f"`{name}`", vocabulary.quoted(usual)) for name, usual in buttons.COMMANDS.items()),
        ),
        "limits": _table(
            ("What", "At most"),
            (
                (
                    what,
                    f"{most:,.0f}{unit}"
                    if most < 1e8
                    else f"{most:.0e}{unit}".replace("e+", "e").replace("e0", "e"),
                )
                for what, most, unit in limits
            ),
        ),
        "formula_limits": _table(
            ("What", "At most"),
            (
                (what, f"{most:,}")
                for what, most in (
                    *((table.capitalize(), most) for table, most in custom.MOST.items()),
                    ("Points; or rods, bars, strings or springs", custom.MOST_ROWS),
                    ("Plates, carts, pulleys or curves", custom.MOST_PARTS),
                    ("Corners of a plate", custom.MOST_CORNERS),
                    ("Arithmetic operations in all the curves", curves.MOST_OPERATIONS),
                    ("Characters in a name", formula.LONGEST_NAME),
                    ("Characters in a formula", formula.LONGEST_FORMULA),
                    ("Characters in all of a pendulum's formulas", mechanism.MOST_CHARACTERS),
                    ("Levels of brackets, powers or signs", formula.DEEPEST_NESTING),
                    ("Arithmetic operations in the equations of motion", mechanism.MOST_OPERATIONS),
                )
            ),
        ),
        "custom_tables": _table(
            ("Key", "Meaning"), ((f"`{key}`", meaning) for key, meaning in custom.NAMED.items())
        ),
        "point": described(custom.POINT_KEYS),
        "curve": described(custom.CURVE_KEYS),
        "common": described([*keys.COMMON, vocabulary.TRAIL], vocabulary.LOOK_KEYS),
        "models": "\n\n".join(
            f'### `model = "{name}"`\n\n{kind.summary}\n\n{described(kind.parameters)}'
            for name, kind in MODELS.items()
        ),
    }


def refreshed(page: str, current: dict[str, str]) -> str:
    return re.sub(
        r"(<!-- generated: (\w+) -->\n).*?(<!-- end -->)",
        lambda match: f"{match[1]}{current[match[2]]}\n{match[3]}",
        page,
        flags=re.DOTALL,
    )


if __name__ == "__main__":
    os.environ["SDL_VIDEODRIVER"] = "dummy"
    import pygame

    pygame.display.init()
    current = tables()
    for path in DOCS.glob("*.md"):
        path.write_text(refreshed(path.read_text("utf-8"), current), "utf-8", newline="\n")
    if "--pictures" in sys.argv:
        from docs.pictures import draw_all

        draw_all(DOCS / "images")
