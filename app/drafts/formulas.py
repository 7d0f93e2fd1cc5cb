"""A draft that no built-in model can express, written as a custom model, and read back from one.

Every number is a named constant. So a drag compiles nothing, the lab has a slider for each, and
the names alone tell which links there are.
"""

import functools
import itertools
import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from app.drafts.link import UNIFORM, Bar, Link
from sim.arrays import Floats
from sim.models.custom import keys
from sim.models.custom.model import Custom

MOST_LINKS = 12
"""The equations of a longer one would take seconds to derive."""
CART = 0.2
"""Half its length, over the pendulum's."""


def keys_for(links: Sequence[Link], cart: float | None) -> dict[str, Any]:
    """`cart` is the mass of the cart that the links hang from, if there is one."""
    given: dict[str, Any] = {}
    points: list[dict[str, Any]] = []
    spins, stores = [], []
    x, y, above = "", "", "pivot"
    if cart:
        given |= {"constants.M": cart, "coordinates.x": 0.0}
        points.append({"name": "cart", "at": ("x", 0.0), "mass": "M", "radius": f"{CART}*rail"})
        x, above = "x", "cart"
    for i, link in enumerate(links, 1):
        given |= {f"constants.L{i}": link.length, f"constants.m{i}": link.mass}
        if link.stiffness:
            given[f"constants.k{i}"] = link.stiffness
            given[f"coordinates.dx{i}"] = link.span * math.sin(link.angle)
            given[f"coordinates.dy{i}"] = -link.span * math.cos(link.angle)
            stores.append(f"k{i}*(sqrt(dx{i}^2 + dy{i}^2) - L{i})^2/2")
            end = _plus(x, f"dx{i}"), _plus(y, f"dy{i}")
        else:
            given[f"coordinates.θ{i}"] = link.angle
            end = _along(x, y, f"L{i}", i)
        if link.bar:
            is_uniform = link.bar == UNIFORM
            given[f"constants.c{i}"] = f"L{i}/2" if is_uniform else link.centre
            given[f"constants.I{i}"] = f"m{i}*L{i}^2/12" if is_uniform else link.inertia
            spins.append(f"I{i}*θ{i}'^2/2")
            points.append({"name": f"centre{i}", "at": _along(x, y, f"c{i}", i), "mass": f"m{i}"})
        x, y, name = f"x{i}", f"y{i}", f"end{i}"
        given[f"definitions.{x}"], given[f"definitions.{y}"] = end
        points.append({"name": name, "at": (x, y)} | ({} if link.bar else {"mass": f"m{i}"}))
        drawn = (above, name, f"L{i}") if link.stiffness else (above, name)
        given[f"{link.kind}s"] = (*given.get(f"{link.kind}s", ()), drawn)
        above = name
    if cart:
        # The cart runs freely between two buffers, without which a throw would lose it for ever.
        given["constants.rail"] = " + ".join(f"L{i + 1}" for i in range(len(links)))
        masses = " + ".join(f"m{i + 1}" for i in range(len(links)))
        given["constants.buffer"] = f"5000*(M + {masses})/rail"
        stores.append("buffer*max(0, abs(x) - rail)^3")
        given["carts"] = ("cart",)
        for side, sign in (("left", "-"), ("right", "")):
            ends, x = (
                {side: "0.05*rail", f"{side}_foot": "-0.15*rail"},
                f"{sign}{1.02 + CART:g}*rail",
            )
            # The tip stays last, since the last point leaves the trail.
            points[-1:-1] = [{"name": end, "at": (x, y), "radius": 0.0} for end, y in ends.items()]
            given["bars"] = (*given.get("bars", ()), tuple(ends))
    energies = {"kinetic": " + ".join(spins), "potential": " + ".join(stores)}
    return given | {key: text for key, text in energies.items() if text} | {"point": tuple(points)}


def _plus(start: str, term: str) -> str:
    return f"{start} + {term}" if start else term


def _along(x: str, y: str, distance: str, link: int) -> tuple[str, str]:
    drop = f"{distance}*cos(θ{link})"
    return _plus(x, f"{distance}*sin(θ{link})"), f"{y} - {drop}" if y else f"-{drop}"


@functools.lru_cache(maxsize=64)
def parts_of(model: Custom) -> tuple[tuple[Link, ...], float | None]:
    """Its links, hanging down, and its cart. No links unless the builder would write it just so."""
    constants = {
        name: model.given[f"constants.{name}"] for name in keys.names_in("constants", model.given)
    }
    numbers = {name: value for name, value in constants.items() if isinstance(value, float)}
    if any(not 1e-6 <= value <= 1e12 for name, value in numbers.items() if name[0] in "LmkM"):
        return (), None
    links = []
    for i in itertools.takewhile(
        lambda i: {f"L{i}", f"m{i}"} <= numbers.keys(), itertools.count(1)
    ):
        length, mass = numbers[f"L{i}"], numbers[f"m{i}"]
        bar = UNIFORM if f"I{i}" in constants else None
        if {f"c{i}", f"I{i}"} <= numbers.keys():
            bar = Bar.of(length, mass, numbers[f"c{i}"], numbers[f"I{i}"])
        links.append(Link(length, mass, 0.0, None if bar else numbers.get(f"k{i}"), bar=bar))
    cart = numbers.get("M")
    if not (cart or {"bar", "spring"} <= {link.kind for link in links}):
        return (), None
    is_same = 0 < len(links) <= MOST_LINKS and _form(keys_for(links, cart)) == _form(model.given)
    return (tuple(links), cart) if is_same else ((), None)


def _form(given: Mapping[str, Any]) -> dict[str, Any]:
    """The model's own keys, apart from the numbers that posing and the lab's sliders change."""
    form = {}
    for key, value in given.items():
        table = key.partition(".")[0]
        if table in keys.OWN and table not in ("rates", "ranges"):
            is_number = table == "constants" and not isinstance(value, str)
            form[key] = None if is_number or table == "coordinates" else value
    return form


def posed(model: Custom, state: Floats) -> tuple[tuple[Link, ...], float]:
    """The links as they are in `state`, and how far the cart has moved."""
    at, links = dict(zip(model.coordinates, state.tolist(), strict=False)), []
    for i, link in enumerate(parts_of(model)[0], 1):
        if link.stiffness:
            x, y = at[f"dx{i}"], at[f"dy{i}"]
            strain = min(max(math.hypot(x, y) / link.length - 1, -0.95), 1e3 / link.length)
            links.append(replace(link, angle=math.atan2(x, -y), strain=strain))
        else:
            links.append(replace(link, angle=math.remainder(at[f"θ{i}"], math.tau)))
    return tuple(links), at.get("x", 0.0)
