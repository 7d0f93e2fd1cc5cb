"""Numbers in the lab: how they are written, and the sliders that set them."""

import math
from collections.abc import Callable

from assets.catalogue import Catalogue
from render.ticks import fixed, tidied
from render.ui.widgets import Slider
from sim.analysis.signals import Estimate
from sim.core.parameter import FaultsError, Parameter, Shape, Value

_UNITS = {"degrees": "°", "degrees/s": "°/s", "1/s": "/s"}
_NOTCH = 0.04
"""The share of a logarithmic track that means zero, where zero is allowed."""


def written(
    value: float, unit: str = "", figures: int = 4, trim: bool = False, uncertainty: float = 0.0
) -> str:
    """With a fixed number of significant figures, or with `trim` no more than it needs.

    The last figure is never worth less than twice the `uncertainty`.
    """
    if not math.isfinite(value):
        return "…"
    if uncertainty and value:
        known = math.floor(math.log10(abs(value))) - math.ceil(math.log10(2 * uncertainty)) + 1
        figures = min(max(known, 1), figures)
    digits = f"{value + 0.0:{'' if trim else '#'}.{figures}g}".replace(".e", "e").rstrip(".")
    return f"{tidied(digits)}{'' if unit.startswith('°') else ' '}{unit}".rstrip()


def with_uncertainty(estimate: Estimate, unit: str, least: float = 0.0) -> str:
    """Such as "9.81 ± 0.02 m/s²". No uncertainty is stated as under `least`, or under 1 in 10⁵."""
    value, uncertainty = estimate.value, estimate.uncertainty
    uncertainty = max(uncertainty, least, 1e-5 * abs(value))
    if not 0 < uncertainty < math.inf:
        return written(value, unit)
    power = math.floor(math.log10(uncertainty))
    if not -7 <= power <= 3:
        number = written(value, "", 6, uncertainty=uncertainty / 20)
        return f"{number} ± {written(uncertainty, unit, 1)}"
    places = max(-power, 0)
    return f"{fixed(value, places)} ± {fixed(uncertainty, places)} {unit}".rstrip()


def unit_of(parameter: Parameter) -> str:
    return _UNITS.get(parameter.unit, parameter.unit)


def number_typed(typed: str) -> float | None:
    """With either decimal mark."""
    try:
        number = float(typed.replace(",", "."))
    except ValueError:
        return None
    return number if math.isfinite(number) else None


def number_slider(
    parameter: Parameter,
    label: str,
    value: Value | None,
    accept: Callable[[Value], object],
    words: Catalogue,
    key: str = "",
) -> Slider:
    """`value` is None where links differ. `accept` may raise FaultsError to refuse."""
    assert parameter.usual
    low, high = parameter.usual
    unit, is_count = unit_of(parameter), parameter.shape is Shape.COUNT
    is_linear = low <= 0 or high <= 40 * low
    notch = _NOTCH * (parameter.low <= 0 and not is_linear)
    top = 1 - _NOTCH * bool(parameter.words)

    def value_at(position: float) -> Value:
        if position > top:
            return parameter.words[0]
        share = max(position - notch, 0) / (top - notch)
        if is_linear:
            places = 0 if is_count else 2 - math.floor(math.log10((high - low) or 1) + 0.3)
            return round(low + share * (high - low), places)
        number = 0.0 if position < notch / 2 else float(f"{low * (high / low) ** share:.2g}")
        return round(number) if is_count else number

    def position_of(given: Value | None) -> float:
        if not isinstance(given, int | float):
            return 1.0 if given else 0.5
        if is_linear:
            return (given - low) / (high - low)
        share = math.log(given / low) / math.log(high / low) if given > 0 else -1.0
        return min(max(notch + share * (top - notch), 0), top)

    def offer(given: Value) -> str | None:
        try:
            allowed = parameter.read(given)
        except FaultsError:
            limits = (
                written(limit, trim=True, figures=7) for limit in (parameter.low, parameter.high)
            )
            form = "lab.whole_range" if is_count else "lab.range"
            return words(form, low=next(limits), high=f"{next(limits)} {unit}".rstrip())
        try:
            if allowed != value:
                accept(allowed)
        except FaultsError as error:
            return words("lab.conflict", reason=error.faults[0].message)
        return None

    def nudge(steps: int) -> str | None:
        """Move along the track until the value changes."""
        position, step = position_of(value), steps / (72 if low < 0 else 100)
        while 0 <= (position := position + step) <= 1 and value_at(position) == value:
            step = math.copysign(0.005, step)
        new = value_at(min(max(position, 0), 1))
        if (
            isinstance(new, int | float)
            and isinstance(value, int | float)
            and (new - value) * steps < 0
        ):
            return None  # it was typed beyond this end of the track
        return offer(new)

    def enter(typed: str) -> str | None:
        number = number_typed(typed)
        return offer(typed if number is None else number)

    if isinstance(value, int | float):
        shown = written(value, unit, 6, trim=True)
    else:
        shown = words(f"lab.{value}" if value else "lab.various")
    return Slider(
        label,
        shown,
        enter,
        position_of(value),
        lambda at: offer(value_at(at)),
        nudge,
        key=key or parameter.key,
    )
