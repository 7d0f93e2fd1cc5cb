"""What a scene's instruments and legend say at present."""

import math

from app.live.scene import LiveScene
from assets.catalogue import Catalogue
from render.theme import Theme
from render.ticks import tidied
from render.ui.hud import LegendRow, Reading
from sim.analysis.period import Period, period_of
from sim.arrays import as_xyz, places
from sim.runtime.pendulum import Pendulum

ERROR_TICKS, _TURN_TICKS = 60, 10


def readings(live: LiveScene, words: Catalogue) -> list[Reading]:
    def seconds(value: float, places: int) -> str:
        return words("unit.seconds", value=f"{value:.{places}f}" if math.isfinite(value) else "∞")

    found = []
    if "clock" in live.scene.instruments:
        found.append(Reading(words("instrument.clock"), seconds(live.simulation.time, 2)))
    if "period" in live.scene.instruments and not live.scene.lab.hides("exact"):
        periods = (_period(pendulum) for pendulum in live.simulation.pendulums)
        if period := next(filter(None, periods), None):
            if period.amplitude is None:
                label = words("instrument.turn_period")
            else:
                label = words(
                    "instrument.exact_period", angle=f"{math.degrees(period.amplitude):.1f}"
                )
            small = Reading(words("instrument.small_angle_period"), seconds(period.small_angle, 4))
            found += [Reading(label, seconds(period.exact, 4)), small]
    if "distance" in live.scene.instruments:
        first, second = (as_xyz(places(live.motion_at(spot))) for spot in live.rivals)
        found.append(
            Reading(words("instrument.distance"), _length(math.dist(first, second), words))
        )
    return found


def shortfalls(live: LiveScene, words: Catalogue) -> list[str]:
    """A line for each crowd that is running with fewer members than its scene asks for."""
    return [
        words("status.members", shown=f"{len(each.crowd.members):,}", all=f"{each.model.copies:,}")
        for each in live.simulation.pendulums
        if each.crowd and len(each.crowd.members) < each.model.copies
    ]


def _length(metres: float, words: Catalogue) -> str:
    units = (("metres", 1.0), ("millimetres", 1e-3), ("micrometres", 1e-6), ("nanometres", 1e-9))
    name, size = next((unit for unit in units if metres >= unit[1]), units[-1])
    return words(f"unit.{name}", value=f"{metres / size:.2f}")


class EnergyErrors:
    """Digits that changed in every frame could not be read, so each is renewed a few times a
    second, in its turn. It is renewed at once after a disturbance, or if time stands still."""

    def __init__(self) -> None:
        self._kept: dict[int, tuple[object, float]] = {}
        self._ticks: dict[int, int] = {}

    def of(self, index: int, pendulum: Pendulum) -> float:
        tick = pendulum.tick
        is_still, self._ticks[index] = self._ticks.get(index) == tick, tick
        turn = (tick + index * _TURN_TICKS) // ERROR_TICKS
        now = (pendulum, pendulum.model, pendulum.disturbed_at, turn)
        if is_still or self._kept.get(index, (None,))[0] != now:
            self._kept[index] = (now, pendulum.energy_imbalance)
        return self._kept[index][1]


def legend(
    live: LiveScene, words: Catalogue, theme: Theme, errors: EnergyErrors
) -> list[LegendRow]:
    rows, is_race = [], any(model.has_fixed_step for model in live.scene.models)
    for index, (entry, pendulum, colors) in enumerate(
        zip(live.scene.entries, live.simulation.pendulums, live.colors(theme), strict=True)
    ):
        if label := words.pick(entry.label):
            if pendulum.has_blown_up:
                note = words("lab.blown_up")
            elif is_race:
                note = _energy_error(errors.of(index, pendulum), words)
            else:
                period = None if live.scene.lab.hides("exact") else _period(pendulum)
                note = words("instrument.period", value=f"{period.exact:.3f}") if period else ""
            rows.append(LegendRow(label, note, entry.model.skeleton, colors[0]))
    return rows


def _energy_error(joules: float, words: Catalogue) -> str:
    digits = (
        f"{joules:.3f}"[:5].rstrip(".")
        if 0.01 <= joules < 1e5
        else f"{joules:.0e}"
        if joules
        else "0"
    )
    return words("instrument.energy_error", value=words.decimals(tidied(digits)))


def _period(pendulum: Pendulum) -> Period | None:
    return period_of(pendulum.model, pendulum.states[0])
