"""A twin's result, as a report to read and as plain data."""

import math
import textwrap
from collections.abc import Iterator, Sequence
from typing import Any

from app.fitting.candidate import label_of
from app.fitting.twin import Twin
from app.recordings.recording import Kind
from sim.analysis.fit.mechanisms import GRAVITY
from sim.analysis.fit.result import Failure
from sim.analysis.fit.stretch import MOST_PERIODS
from sim.analysis.fit.uncertainty import Estimate

_MODELS = {
    "simple": "a simple or physical pendulum",
    "double": "a double pendulum",
    "spring": "a mass on a spring, or a torsion pendulum",
    "custom": "the scene's mechanism",
}
_FAILURES = {
    Failure.NOISE: "no steady swing stands out from the noise; check the column with --signal",
    Failure.SHORT: "it swings freely for less than two periods; record for longer",
    Failure.SHAPE: "its swings are not shaped like those of {model}; {other}",
    Failure.STEP: "{model} cannot keep step with it; {other}",
    Failure.GROWTH: "its swing grows, so something drives it; choose a free swing with --from",
    Failure.UNDETERMINED: "the motion does not fix the period; record a longer or wider swing",
}
_TOO_MANY = "the motion does not fix all of these constants; fit fewer, and keep one mass as it is"
_OTHER = "try another --model, or choose a stretch without handling with --from and --to"
_ODD_GRAVITY = (
    "Check that the length is in metres and reaches the middle of the bob, that the string is "
    "light, and that the signal comes once in each swing."
)
_CONSTANTS = {
    "L": "Effective length",
    "ω": "Angular frequency",
    "L1": "Upper effective length",
    "L2": "Lower effective length",
    "arm": "Pivot to elbow",
    "ratio": "Ratio of moments",
}
_JOINTS = {"": "", "1": ", upper", "2": ", lower"}
_LABEL_WIDTH = 24


def failure_of(twin: Twin) -> str:
    """ "" if it fits."""
    failure, model = twin.fit.failure, _MODELS[twin.fit.hypothesis.name]
    if not failure:
        return ""
    cause, other = _FAILURES[failure], _OTHER
    if twin.request.scene:
        cause = _TOO_MANY if failure is Failure.UNDETERMINED else cause
        other = "start from nearer constants with --set, or fit others"
    return f"this does not fit: {cause.format(model=model, other=other)}"


def data_of(twin: Twin) -> dict[str, Any]:
    """What `--json` prints."""
    fit, scale, time = twin.fit, twin.to_unit, twin.run.time
    constants = {**fit.constants, **({"g": twin.gravity} if twin.gravity else {})}
    data: dict[str, Any] = {
        "file": str(twin.recording.path),
        "fits": not fit.failure,
        "model": fit.hypothesis.name,
        "periods": [each.value for each in fit.periods],
        "period_uncertainties": [each.uncertainty for each in fit.periods],
        "constants": {name: each._asdict() for name, each in constants.items()},
        "run": twin.run_number,
        "time": time and time.name,
        "signal": [column.name for column in twin.source.columns],
        "from": fit.start,
        "to": fit.end,
        "unit": twin.unit,
        "residual": fit.error * scale,
        "forecasts": [each._replace(error=each.error * scale)._asdict() for each in fit.forecasts],
        "notes": list(notes_of(twin)),
    }
    if friction := fit.friction:
        data["friction"] = {
            "kinds": list(friction.kinds),
            "rivals": [list(kinds) for kinds in friction.rivals],
            "residuals": {kind: error * scale for kind, error in friction.errors.items()},
        }
    return data | ({"reason": failure_of(twin)} if fit.failure else {})


def text_of(twin: Twin) -> str:
    parts = (
        [_chosen(twin)]
        if twin.fit.failure
        else [_found(twin), _friction(twin), _quality(twin), _chosen(twin)]
    )
    model, path = _MODELS[twin.fit.hypothesis.name], twin.recording.path
    blocks = [f"{path.name}: {failure_of(twin) or model}"]
    blocks += ("\n".join(_line(*row) for row in rows) for rows in parts)
    blocks += ["\n".join(textwrap.fill(note, 96) for note in notes_of(twin))]
    return "\n\n".join(filter(None, blocks)) + "\n"


def notes_of(twin: Twin) -> Iterator[str]:
    """What was assumed."""
    fit, source = twin.fit, twin.source
    hypothesis = fit.hypothesis
    if twin.is_rough:
        missed = f"the model misses {fit.trial.misfit:.0%} of the motion"
        yield f"The fit is rough: {missed}, so it may be further out than its uncertainties say."
    if twin.has_odd_gravity:
        yield f"This g is far from the Earth's {GRAVITY} m/s². {_ODD_GRAVITY}"
    yield from (*twin.run.notes, *source.notes)
    if hypothesis.reading == "radial":
        yield "The signal is taken as the pull along the string, which comes twice in each swing."
    elif (
        hypothesis.name == "simple" and (term := hypothesis.terms[1]).prior_sd > 0.1 * term.expected
    ):
        yield "The signal's scale is not known, so the width of the swing is an estimate."
        if source.kind is Kind.UNKNOWN:
            yield "If it is an angle, --unit deg or --unit rad gives a surer period."
    elif hypothesis.name == "simple" and not source.gain:
        unit = "radians" if term.expected == 1 else "degrees"
        yield f"The signal has no unit, and is taken as {unit}. Use --unit if that is wrong."
    if hypothesis.name == "simple" and hypothesis.reading == "acceleration":
        other = "If it is along the string, the period is twice as long."
        yield f"The signal is taken as the acceleration across the string. {other}"
    if source.is_height:
        yield "If this is the height of a pendulum's bob, the pendulum's period is twice as long."
    if hypothesis.name == "spring" and not source.gain:
        yield "The signal's scale is unknown, so the size of the twin is arbitrary."
    if fit.spikes:
        yield f"Stray samples left out: {fit.spikes}."
    if fit.end - fit.start > 0.97 * MOST_PERIODS * hypothesis.period:
        yield f"At most {MOST_PERIODS} periods are fitted. Use --from for later ones."
    if not (fit.failure or hypothesis.may_be_chaotic) and len(fit.trial.windows) > 1:
        restart = f"the fit starts afresh every {fit.window:.3g} s"
        yield f"The swing wanders, so {restart}. The twin will drift."


def plus_minus(estimate: Estimate) -> str:
    """The uncertainty has two figures, and the value as many decimals."""
    value, uncertainty, unit = estimate
    uncertainty = max(uncertainty, 1e-8 * abs(value), 1e-30)
    decimals = max(1 - math.floor(math.log10(uncertainty)), 0) if uncertainty < math.inf else 2
    return f"{value:.{decimals}f} ± {uncertainty:.{decimals}f} {unit}".strip()


def _found(twin: Twin) -> Iterator[tuple[str, str]]:
    fit = twin.fit
    for index, period in enumerate(fit.periods):
        label = "Periods of small swings" if fit.periods[1:] else "Period of small swings"
        yield "" if index else label, plus_minus(period)
    if fit.hypothesis.name == "simple" and fit.swings:
        for label, swing in (("First swing", fit.swings[0]), ("Last swing", fit.swings[-1])):
            yield label, f"{swing.period:.4f} s, at {math.degrees(swing.amplitude):.1f}°"
    if twin.gravity:
        yield "g", f"{plus_minus(twin.gravity)}, if the length is exactly {twin.request.length:g} m"
    for name, estimate in fit.constants.items():
        if twin.request.scene:
            yield name, plus_minus(estimate) + _if_vague(estimate)
        elif name in _CONSTANTS and not twin.gravity:
            given = f", taking g as {GRAVITY} m/s²" if name in ("L", "L1") else ""
            yield _CONSTANTS[name], plus_minus(estimate) + given + _if_vague(estimate)


def _if_vague(estimate: Estimate) -> str:
    is_vague = estimate.uncertainty > 0.5 * abs(estimate.value)
    return " (the motion does not fix this)" if is_vague else ""


def _friction(twin: Twin) -> Iterator[tuple[str, str]]:
    if not (friction := twin.fit.friction):
        return
    rivals = " or ".join(map(_listed, friction.rivals))
    yield "Friction", _listed(friction.kinds) + (rivals and f"; but {rivals} fits about as well")
    for name, estimate in twin.fit.constants.items():
        if kind := twin.fit.hypothesis.unknowns[name].friction:
            yield f"  {kind}{_JOINTS[name.removeprefix(kind)]}", plus_minus(estimate)
    errors = (f"{kind} {_error(twin, error)}" for kind, error in friction.errors.items())
    yield "Residual with one kind", "about " + ", ".join(errors)


def _quality(twin: Twin) -> Iterator[tuple[str, str]]:
    fit = twin.fit
    yield "Residual", f"{_error(twin, fit.error)} RMS, or {fit.error_share:.1%} of the signal"
    if fit.forecasts and fit.left_out:
        errors = (f"{_error(twin, each.error)} over {each.seconds:.3g} s" for each in fit.forecasts)
        yield "Forecast error", ", ".join(errors)
        yield "", f"RMS, by a fit that never saw {_times(*fit.left_out)}"


def _chosen(twin: Twin) -> Iterator[tuple[str, str]]:
    fit, run, runs = twin.fit, twin.run, len(twin.recording.runs)
    if runs > 1:
        yield "Run", f"{twin.run_number} of {runs}; choose another with --run"
    yield "Time", label_of(run.time) if run.time else "counted from the rows"
    kind = twin.source.columns[0].kind
    said = (
        ""
        if kind in (Kind.UNKNOWN, Kind.OTHER)
        else f", as {kind.value.replace('rate', 'rate of turn')}"
    )
    yield "Signal", ", ".join(map(label_of, twin.source.columns)) + said
    yield "Stretch", f"{_times(fit.start, fit.end)}, out of {_times(run.times[0], run.times[-1])}"


def _times(start: float, end: float) -> str:
    return f"{start:.2f} to {end:.2f} s"


def _error(twin: Twin, error: float) -> str:
    rounded = float(f"{error * twin.to_unit:.2g}")
    return f"{rounded:g}{'' if twin.unit == '°' else ' '}{twin.unit}".strip()


def _listed(kinds: Sequence[str]) -> str:
    return " + ".join(kinds) or "none that shows"


def _line(label: str, value: str) -> str:
    return f"{label:{_LABEL_WIDTH}} {value}"
