"""Notices angles that were probably meant in radians."""

import math
from decimal import Decimal

from scenes.scene import Scene
from sim.core import keys
from sim.core.parameter import Fault


def radian_hints(scene: Scene) -> list[Fault]:
    hints = []
    for number, model in enumerate(scene.models, 1):
        for parameter in (*model.parameters, *keys.DRIVE):
            if not parameter.unit.startswith("degrees"):
                continue
            value = model.values[parameter.key]
            items = [float(each) for each in (value if isinstance(value, tuple) else [value])]
            if max(map(abs, items)) < 7 and (found := next(filter(_is_part_of_pi, items), None)):
                message = (
                    f"{found} looks like radians, but this key is in {parameter.unit}; "
                    f"for that, write {round(math.degrees(found))}"
                )
                hints.append(Fault(f"pendulum {number}, {parameter.key}", message))
    return hints


def _is_part_of_pi(number: float) -> bool:
    """A round angle in radians, to the last digit given. Fewer digits need a rounder angle."""
    decimals = -int(Decimal(repr(number)).as_tuple().exponent)
    if decimals < 2 or (decimals == 2 and round(100 * number) % 5 == 0):
        return False
    steps = (30, 45) if decimals == 2 else (10, 15) if decimals == 3 else (5,)
    nearest = (step * round(math.degrees(number) / step) for step in steps)
    error = 10.0 ** -min(decimals, 6)
    return any(angle and abs(math.radians(angle) - number) < error for angle in nearest)
