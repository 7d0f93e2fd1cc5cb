"""A custom model's formulas, as the equations that would be written on a blackboard."""

import itertools
import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from render.text import mathml
from render.text.mathml import Piece
from sim.formula.syntax import canonical, parse
from sim.models.custom.mechanism import Formulas, Text
from sim.models.custom.model import Custom

_LONGEST = 1500
"""Characters in a formula that is still typeset."""
_SHORT = 28
_PLACE = '<mi mathvariant="bold">r</mi>'
_I = mathml.subscript("i")


@dataclass(frozen=True)
class Statement:
    heading: str
    """The key of the words over it and others of its kind. The Lagrangian itself has none."""
    plain: str
    """As typed, for when it cannot be typeset."""
    piece: Piece | None


def statements_of(model: Custom, hidden: Collection[str] = ()) -> Iterator[Statement]:
    """The constants whose keys are `hidden` are given no value."""
    formulas = model.mechanism.formulas
    names = [name for name, _ in (*formulas.constants, *formulas.definitions)]
    names = [canonical(name) for name in (*names, *formulas.coordinates)]
    tables: Any = model.values["point"]
    points = [
        (point.get("name") or str(number), point)
        for number, point in enumerate(tables, 1)
        if formulas.lagrangian is None and point.get("mass")
    ]
    # A point's mass is m with its label, unless the user means something else by that.
    is_taken = any(
        re.fullmatch(rf"m_?{re.escape(label)}", name) and name != canonical(str(point["mass"]))
        for label, point in points
        for name in names
    )
    mass = mathml.name("μ" if is_taken else "m")
    yield _lagrangian(formulas, "ℒ" if "L" in names else "L", mass if points else "")
    for label, point in points:
        index, at = mathml.subscript(label), point["at"]
        plain = f"r[{label}] = ({', '.join(map(_typed, at))}), m[{label}] = {_typed(point['mass'])}"
        if len(plain) > _LONGEST:
            yield Statement("points", plain, None)
            continue
        place = mathml.bracketed(mathml.listed([_formula(each) for each in at]))
        pieces = [mathml.equation(f"<msub>{_PLACE}{index}</msub>", place)]
        if (own := f"<msub>{mass}{index}</msub>") != _formula(point["mass"]).xml:
            pieces.append(mathml.equation(own, _formula(point["mass"])))
        yield Statement("points", plain, mathml.listed(pieces, 0.9))
    yield from _gathered(
        _equation("definitions", name, mathml.name(canonical(name)), text)
        for name, text in (*formulas.constants, *formulas.definitions)
        if text is not None
    )
    for name, text in zip(formulas.coordinates, formulas.forces, strict=True):
        if text:
            left = f"<msub>{mathml.name('Q')}{mathml.name(canonical(name))}</msub>"
            yield _equation("forces", f"Q[{name}]", left, text)
    yield from _gathered(
        _equation(
            "constants", name, mathml.name(canonical(name)), model.number(f"constants.{name}")
        )
        for name, text in formulas.constants
        if text is None and f"constants.{name}" not in hidden
    )


def _gathered(statements: Iterable[Statement]) -> Iterator[Statement]:
    """Short ones share their lines."""
    for is_short, group in itertools.groupby(statements, lambda each: len(each.plain) <= _SHORT):
        run = list(group)
        if is_short:
            pieces = mathml.listed([each.piece for each in run if each.piece], 0.8)
            run = [Statement(run[0].heading, ", ".join(each.plain for each in run), pieces)]
        yield from run


def _lagrangian(formulas: Formulas, letter: str, mass: str) -> Statement:
    """`mass` is the symbol for a point's mass, if any point has one."""
    if formulas.lagrangian is not None:
        return _equation("", letter, mathml.name(letter), formulas.lagrangian)
    extras = [
        (minus, text) for minus, text in enumerate((formulas.kinetic, formulas.potential)) if text
    ]
    plain = f"{letter} =" + " Σ (m·|r′|²/2 − m·g·y)" * bool(mass)
    plain += "".join(f" {'+−'[minus]} ({_typed(text)})" for minus, text in extras)
    if len(plain) > _LONGEST:
        return Statement("", plain, None)
    terms = [(False, _sum_over_points(mass))] if mass else []
    for minus, text in extras:
        terms += [(own != minus, piece) for own, piece in mathml.terms(parse(_typed(text)))]
    return Statement("", plain, mathml.equation(mathml.name(letter), mathml.summed(terms)))


def _sum_over_points(mass: str) -> Piece:
    own, bar = f"<msub>{mass}{_I}</msub>", mathml.mark("|")
    velocity = f'<msub><mover accent="true">{_PLACE}<mo>˙</mo></mover>{_I}</msub>'
    half = '<mfrac><mn>1</mn><mn>2</mn></mfrac><mspace width="0.1em"/>'
    kinetic = Piece(f"{half}{own}{bar}{velocity}<msup>{bar}<mn>2</mn></msup>")
    weight = Piece(own + mathml.name("g") + mathml.name("y_i"))
    inside = mathml.bracketed(mathml.summed([(False, kinetic), (True, weight)]))
    return mathml.prefixed(f"<munder><mo>∑</mo>{_I}</munder>", inside)


def _equation(heading: str, plain: str, left: str, text: Text) -> Statement:
    piece = mathml.equation(left, _formula(text)) if len(_typed(text)) <= _LONGEST else None
    return Statement(heading, f"{plain} = {_typed(text)}", piece)


def _formula(text: Text) -> Piece:
    return mathml.formula(parse(_typed(text)))


def _typed(text: Text) -> str:
    return " ".join(text.split()) if isinstance(text, str) else f"{text:.7g}"
