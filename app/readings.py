"""What a scene's instruments and legend say at present."""

import math

from app.stage import Stage
from assets.catalogue import Catalogue
from render.hud import LegendRow, Reading
from render.theme import Theme
from sim.pendulum import Pendulum
from sim.period import Period, period_of


def readings(stage: Stage, words: Catalogue) -> list[Reading]:
    def seconds(value: float, places: int) -> str:
        return words("unit.seconds", value=f"{value:.{places}f}" if math.isfinite(value) else "∞")

    found = []
    if "clock" in stage.scene.instruments:
        found.append(Reading(words("instrument.clock"), seconds(stage.simulation.time, 2)))
    if "period" in stage.scene.instruments:
        periods = (_period(pendulum) for pendulum in stage.simulation.pendulums)
        if period := next(filter(None, periods), None):
            if period.amplitude is None:
                label = words("instrument.turn_period")
            else:
                label = words(
                    "instrument.exact_period", angle=f"{math.degrees(period.amplitude):.1f}"
                )
            small = Reading(words("instrument.small_angle_period"), seconds(period.small_angle, 4))
            found += [Reading(label, seconds(period.exact, 4)), small]
    return found


def legend(stage: Stage, words: Catalogue, theme: Theme) -> list[LegendRow]:
    rows = []
    for entry, pendulum, colors in zip(
        stage.scene.entries, stage.simulation.pendulums, stage.colors(theme), strict=True
    ):
        if label := words.pick(entry.label):
            period = _period(pendulum)
            note = words("instrument.period", value=f"{period.exact:.3f}") if period else ""
            rows.append(LegendRow(label, note, entry.model.skeleton, colors[0]))
    return rows


def _period(pendulum: Pendulum) -> Period | None:
    return period_of(pendulum.model, pendulum.states[0])
