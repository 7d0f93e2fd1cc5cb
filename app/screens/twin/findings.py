"""What a fit found, or why it found nothing, as rows of words."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from app.lab.numbers import written
from app.recordings.recording import MisfitError
from app.screens.twin.job import Outcome
from app.screens.twin.widgets import COLUMN, Fact, Heading, Result
from assets.catalogue import Catalogue
from render.ticks import tidied
from render.ui.widgets import Note, Row

if TYPE_CHECKING:
    from app.fitting.twin import Twin
    from sim.analysis.fit.uncertainty import Estimate

_FLAG = re.compile(r"--(model|run|time|signal|from|to|unit|rate|length|simple|spring)\b")


def findings(twin: "Twin", words: Catalogue, is_stale: bool) -> list[Row]:
    """Two large numbers, and then the lesser ones. They fade while new ones are on their way."""
    tone = "line" if is_stale else "text"
    fit, constants = twin.fit, twin.fit.constants
    names = ("slow_period", "fast_period") if fit.periods[1:] else ("period",)
    large = list(zip(names, fit.periods, strict=False))
    if twin.gravity:
        large.append(("gravity", twin.gravity))
    else:
        large += [
            (n, constants[k]) for k, n in (("L", "effective"), ("ω", "omega")) if k in constants
        ]
    facts = {}
    if lengths := [_plus_minus(constants[k]) for k in ("L1", "L2") if k in constants]:
        facts["effectives"] = lengths
    if fit.friction:
        kinds, rivals = fit.friction.kinds, fit.friction.rivals
        lines = [
            f"{words(f'twin.{kind}')} {_two_figures(strength.value, strength.unit)}"
            for kind in kinds
            if (strength := constants.get(kind))
        ]
        others = " ".join(words("twin.or", kinds=_kinds(each, words)) for each in rivals)
        facts["friction"] = (lines or [_kinds(kinds, words)]) + [others] * bool(others)
    errors = [
        words("twin.over", error=_error(twin, each.error), seconds=f"{each.seconds:.3g}")
        for each in fit.forecasts[-2:]
    ]
    if errors:
        facts["forecast"] = errors
    least = COLUMN * (len(facts) == len(large))
    doubts = {"rough": twin.is_rough, "odd_gravity": twin.has_odd_gravity}
    return [
        [_result(words(f"twin.{name}"), estimate, tone) for name, estimate in large],
        [Fact(words(f"twin.{name}"), lines, tone, least) for name, lines in facts.items()],
        *([Note(words(f"twin.{name}"), "tension")] for name, is_so in doubts.items() if is_so),
    ]


def verdict(outcome: Outcome, words: Catalogue) -> Iterator[Row]:
    """For an outcome without a scene. The command's flags are named as the choosers are."""
    if outcome.twin:
        heading, cause = "misfit", words(f"misfit.{outcome.twin.fit.failure}")
    else:
        path, error = outcome.choices.path, outcome.error
        cause = str(error).removeprefix(f"{path}: ").replace(str(path), f"“{path.name}”")
        heading = "undecided" if outcome.recording or _FLAG.search(cause) else "unreadable"
        if isinstance(error, MisfitError):
            heading, cause = "misfit", error.cause
        cause = in_window_terms(cause, words)
    yield [Heading(words(f"twin.{heading}"), "tension", 2.2)]
    yield [Note(cause, "text")]


def assumptions(twin: "Twin", words: Catalogue) -> Iterator[Row]:
    from app.fitting.report import notes_of

    return ([Note(in_window_terms(note, words))] for note in notes_of(twin))


def in_window_terms(message: str, words: Catalogue) -> str:
    message = re.sub(r", such as --signal \d+", "", message)
    message = re.sub(r"--model (simple|spring)", r"--\1", message)
    message = _FLAG.sub(lambda flag: f"“{words(f'chooser.{flag[1]}')}”", message)
    return message[:1].upper() + message[1:] + "." * (not message.endswith("."))


def _plus_minus(estimate: "Estimate") -> str:
    from app.fitting.report import plus_minus  # it brings in SciPy's solvers, as a fit has by now

    return tidied(plus_minus(estimate))


def _two_figures(value: float, unit: str) -> str:
    return written(float(f"{value:.2g}"), unit, 6, trim=True)


def _result(label: str, estimate: "Estimate", tone: str) -> Result:
    value, _, rest = _plus_minus(estimate).partition(" ")
    return Result(label, f"{value} {estimate.unit}", rest, tone)


def _kinds(kinds: tuple[str, ...], words: Catalogue) -> str:
    return " + ".join(words(f"twin.{kind}") for kind in kinds or ("no_friction",))


def _error(twin: "Twin", error: float) -> str:
    return _two_figures(error * twin.to_unit, twin.unit)
