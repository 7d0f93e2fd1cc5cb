"""`pendularium sweep`: one measurement for each of many values of a key, as a table or a plot."""

import contextlib
import math
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from tqdm import tqdm

from app.cli.arguments import Variation
from app.system.errors import UserError
from app.system.files import replacing
from app.system.terminal import say
from app.system.write_errors import check_disk, unknown_kind
from scenes.format.document import SceneError
from scenes.library import find
from scenes.overrides import Override
from scenes.scene import Scene
from scenes.sweeping import Variants, variants
from sim.analysis.quantities import main_coordinate
from sim.analysis.sweep.case import strobe_frequency
from sim.analysis.sweep.run import swept
from sim.arrays import Floats
from sim.runtime import table

MOST_SECONDS = 1e8
"""Simulated, for all the values together."""
MOST_POINTS = 1e7
_ROWS_AT_ONCE = 10_000


def scene_to_sweep(name: str, overrides: Sequence[Override], variation: Variation) -> Scene:
    """The key that varies may be all that it lacks, as when --set gives a drive no frequency."""
    try:
        return find(name, overrides)
    except SceneError:
        with contextlib.suppress(SceneError):
            first = Override(variation.key, variation.values[0], variation.source)
            return find(name, [*overrides, first])
        raise


def sweep(
    scene: Scene,
    variation: Variation,
    measure: str,
    settle: float,
    seconds: float,
    output: Path | None,
) -> None:
    kind = output.suffix.lower() if output else ".csv"
    if output and kind not in (".csv", ".png", ".svg"):
        raise unknown_kind(output, ".csv, .png or .svg")
    models = variants(scene, variation.key, variation.values, variation.source)
    _check_size(models, measure, settle, seconds)
    if output is None:
        sys.stdout.writelines(_csv(measure, _rows(models, measure, settle, seconds)))
        return
    check_disk(output, len(models))
    with replacing(output) as draft:
        rows = _rows(models, measure, settle, seconds)
        if kind == ".csv":
            with draft.open("w", encoding="utf-8", newline="") as file:
                file.writelines(_csv(measure, rows))
        else:
            draft.write_bytes(_picture(scene, models, measure, rows, kind == ".svg"))


def _check_size(models: Variants, measure: str, settle: float, seconds: float) -> None:
    fix = "use fewer values or fewer seconds"
    if (total := len(models) * (settle + seconds)) > MOST_SECONDS:
        found = f"this would simulate {total:,.0f} s in all"
        raise UserError(f"{found}, and the limit is {MOST_SECONDS:,.0f}; {fix}")
    if measure == "section":
        ends = (models[0], models[-1])
        hertz = sum(strobe_frequency(end) or end.typical_rate() / math.tau for end in ends) / 2
        if (points := len(models) * seconds * hertz) > MOST_POINTS:
            found = f"this would give about {points:,.0f} points"
            raise UserError(f"{found}, and the limit is {MOST_POINTS:,.0f}; {fix}")


def _rows(models: Variants, measure: str, settle: float, seconds: float) -> Floats:
    """The table, in the order of the values."""
    results: dict[int, Floats] = {}
    with tqdm(total=len(models), unit=" values", delay=1, leave=False, disable=None) as bar:
        for finished in swept(models, measure, settle, seconds):
            results.update(finished)
            bar.update(len(finished))
    found = [np.atleast_2d(results[index]) for index in range(len(models))]
    if missing := sum(bool(np.isnan(each).all()) for each in found):
        cause = "moved too fast to follow"
        if measure != "amplitude":
            cause = f"did not come round in {seconds:g} s, or {cause}"
        say(f"no {measure} for {missing} of {len(models)} values: the pendulum {cause}")
    values = np.repeat(models.values, [len(each) for each in found])
    return np.column_stack([values, np.concatenate(found)])


def _csv(measure: str, rows: Floats) -> Iterator[str]:
    yield f"value,{'angle,rate' if measure == 'section' else measure}\n"
    for start in range(0, len(rows), _ROWS_AT_ONCE):
        yield table.lines(rows[start : start + _ROWS_AT_ONCE])


def _picture(scene: Scene, models: Variants, measure: str, rows: Floats, is_svg: bool) -> bytes:
    from assets.catalogue import DEFAULT_LANGUAGE, Catalogue
    from render.paper.plots import picture_of
    from render.plot import Axis, Curve, Look, Plot
    from render.theme import Theme

    model, column = models[-1], 1
    named = model.named_coordinates[main_coordinate(model)] if model.coordinates else None
    name, unit = (named.name, named.unit) if named else ("angle", "°")
    if measure != "section":
        name, unit = measure, "s" if measure == "period" else unit
    elif not strobe_frequency(model):  # every point is then at the same angle
        name, unit, column = f"rate of {name}", f"{unit or 1}/s", 2

    low, high = min(models.values), max(models.values)
    spare = 0.02 * (high - low) or 0.1 * abs(low) or 1.0
    key_unit = models.parameter.unit.replace("degrees", "°")
    x = Axis(models.parameter.key, key_unit, low - spare, high + spare)
    y = Axis.around(name, unit, rows[:, column], 360 * (measure == "section" and unit == "°"))
    color = Theme.load("light").colors(scene.entries[models.pendulum].color, models.pendulum, 1)[0]
    looks = [Look.DOTS] if measure == "section" else [Look.FAINT, Look.DOTS]
    plot = Plot(x, y, [Curve(rows[:, [0, column]], color, look) for look in looks])
    title = Catalogue(DEFAULT_LANGUAGE).pick(scene.title)
    return picture_of(plot, "svg" if is_svg else "png", title)
