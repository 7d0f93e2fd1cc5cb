"""Scene files whose every key is drawn from its whole allowed range."""

import math
import random
from pathlib import Path

from hypothesis import assume, note
from hypothesis import strategies as st

from scenes.format import vocabulary
from scenes.format.instruments import INSTRUMENTS
from scenes.format.schema import build_scene
from sim.core import keys
from sim.core.parameter import MOST_POINTS, FaultsError, Shape
from sim.models.registry import MODELS
from tests.random_formulas import mechanism


def _number(parameter, chance):
    """An end of the range, an ordinary value, or any order of magnitude in between."""
    low, high = parameter.low, parameter.high
    if parameter.words and chance.random() < 0.3:
        return chance.choice(parameter.words)
    kind = chance.random()
    if kind < 0.15:
        number = chance.choice([low, high, max(low, 0)])
    elif kind < 0.45:
        number = chance.uniform(*(parameter.usual or (low, high)))
    else:
        least = low if low > 0 else 1e-9
        number = math.exp(chance.uniform(math.log(least), math.log(high)))
        number *= chance.choice([-1, 1]) if low < 0 else 1
    number = min(max(number, low), high)
    return round(number) if parameter.shape is Shape.COUNT else number


def _value(parameter, chance, links=1):
    def numbers(count):
        return [_number(parameter, chance) for _ in range(count)]

    match parameter.shape:
        case Shape.SWITCH:
            return chance.random() < 0.8
        case Shape.POINT:
            return numbers(2)
        case Shape.POINTS:
            return [numbers(2) for _ in range(chance.randint(1, MOST_POINTS))]
        case Shape.PER_LINK if chance.random() < 0.5:
            return numbers(links)
    return _number(parameter, chance)


def _pendulum(name, chance, most_masses):
    own = () if name == "custom" else MODELS[name].parameters
    common = [each for each in keys.COMMON if each not in (keys.METHOD, keys.STEP)]
    parameters = (*own, *common, vocabulary.TRAIL)
    links = _value(keys.LINKS, chance) if chance.random() < 0.25 else chance.randint(1, 4)
    links = min(links, most_masses) if parameters[0].key == "links" else 1
    share = chance.choice([0.15, 0.5, 0.9])
    table = {p.key: _value(p, chance, links) for p in parameters if chance.random() < share}
    if parameters[0].key == "links":
        table["links"] = links
    masses = table["points"] if isinstance(table.get("points"), int) else links
    if "copies" in table:
        table["copies"] = max(min(table["copies"], most_masses // masses), 1)
    drive = {p.key.removeprefix("drive."): table.pop(p.key) for p in keys.DRIVE if p.key in table}
    if "amplitude" in drive:
        table["drive"] = {"frequency": 1} | drive
    torque = {p.key.partition(".")[2]: table.pop(p.key) for p in keys.TORQUE if p.key in table}
    if torque:
        table["torque"] = torque
    if chance.random() < 0.3:
        table["color"] = chance.choice(vocabulary.COLOR_NAMES)
    if chance.random() < 0.2:
        table["label"] = "W" * chance.choice([1, 12, vocabulary.LONGEST_TEXT])
    return {"model": name, **table, **(mechanism(chance) if name == "custom" else {})}


def scene_document(seed, model=None, most_masses=20_000):
    """The values of a scene file. They may conflict with each other, and so be refused."""
    chance = random.Random(seed)
    count = chance.choice([1] * 12 + [2, 2, 3, chance.randint(4, vocabulary.MOST_PENDULUMS)])
    names = [model or chance.choice(list(MODELS)) for _ in range(count)]
    if count > 3:  # among so many different ones, one would always be refused
        tables = [_pendulum(names[0], chance, most_masses // count)] * count
    else:
        tables = [_pendulum(name, chance, most_masses // count) for name in names]
    document = {"pendulum": tables}
    for parameter in (keys.GRAVITY, vocabulary.ORDER):
        if chance.random() < 0.5:
            document[parameter.key] = _value(parameter, chance)
    view = vocabulary.VIEW_KEYS
    document["view"] = {p.key: _value(p, chance) for p in view if chance.random() < 0.2}

    first = tables[0]
    suits = {
        "map": not {"drive", "torque"} & set(first)
        and (names[0] == "magnetic" or (names[0] in ("chain", "compound") and first["links"] == 2)),
        "drive": "drive" in first,
        "distance": count > 1 or first.get("copies", 1) > 1,
    }
    share = chance.choice([0, 0.2, 0.7])
    document["instruments"] = [
        name
        for name in INSTRUMENTS
        if suits.get(name, True) and chance.random() < (0.5 if name == "map" else share)
    ]
    quantities = ["angle1", "rate1", "x1", "vy1", "length1", "energy", "separation", "lyapunov"]
    document["plot"] = [
        {
            "kind": chance.choice(vocabulary.PLOT_KINDS),
            "x": chance.choice(quantities),
            "y": chance.choice(quantities),
        }
        for _ in range(chance.choice([0, 0, 1, vocabulary.MOST_PLOTS]))
    ]
    return document


def scene_documents(model=None, most_masses=20_000):
    """Drawn by seed, since Hypothesis's own numbers crowd around a few simple values."""
    return st.integers(0, 2**32).map(lambda seed: scene_document(seed, model, most_masses))


@st.composite
def accepted_scenes(draw, model=None, most_masses=20_000):
    note(document := draw(scene_documents(model, most_masses)))
    try:
        return build_scene(Path("random.toml"), document)
    except FaultsError:
        return assume(False)
