"""Round numbers, for axes and readouts."""

import math


def fixed(value: float, places: int) -> str:
    """With a true minus sign, and none before a value that rounds to zero."""
    return f"{round(value, places) + 0.0:.{places}f}".replace("-", "−")


def tidied(digits: str) -> str:
    """With a short exponent, and true minus signs."""
    return digits.replace("e-0", "e-").replace("e+0", "e").replace("e+", "e").replace("-", "−")


def ticks(low: float, high: float, most: float) -> list[tuple[float, str]]:
    """At most about `most` multiples of 1, 2 or 5 times a power of ten, each with its label."""
    rough = (high - low) / max(most, 1)
    power = math.floor(math.log10(rough))
    step = next(size * 10.0**power for size in (1, 2, 5, 10) if size * 10.0**power >= rough)
    return _multiples(low, high, step)


def degree_ticks(low: float, high: float, most: float) -> list[tuple[float, str]]:
    """As `ticks`, but wide ranges step by the usual parts of a turn."""
    rough = (high - low) / max(most, 1)
    if not 10 < rough <= 180:
        return ticks(low, high, most)
    return _multiples(low, high, next((s for s in (15, 30, 45, 90) if s >= rough), 180))


def _multiples(low: float, high: float, step: float) -> list[tuple[float, str]]:
    places = max(0, -math.floor(math.log10(step) + 1e-9))
    numbers = range(math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9) + 1)
    return [(n * step, fixed(n * step, places)) for n in numbers]
