"""Turns the tree of a formula into MathML, as a mathematician would write it."""

import html
import itertools
import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from sim.formula.syntax import Call, Name, Number, Power, Product, Sum, Tree

THIN, MEDIUM, THICK = 0.14, 0.22, 0.28
"""Spaces in ems: round a function, a sign, and "="."""
_FUNCTIONS = {"log": "ln", "asin": "arcsin", "acos": "arccos", "atan": "arctan"}
_TRIGONOMETRIC = ("sin", "cos", "tan", "sinh", "cosh", "tanh")
_GREEK = {
    unicodedata.name(letter).split()[-1].lower().replace("lamda", "lambda"): letter
    for letter in "αβγδεζηθικλμνξπρστυφχψω"
}
_GREEK |= {name.title(): letter.upper() for name, letter in _GREEK.items()}


@dataclass(frozen=True)
class Piece:
    """Something that is set on one line."""

    xml: str
    parts: tuple["Piece", ...] = ()
    """The same in smaller pieces, for a line that is too short."""
    gap: float = 0.0
    """Ems before it, unless it begins a line."""


def row(pieces: Iterable[Piece]) -> Piece:
    parts = tuple(pieces)
    if len(parts) == 1:
        return parts[0]
    spaced = (_space(part.gap * bool(i)) + part.xml for i, part in enumerate(parts))
    return Piece("".join(spaced), parts)


def spaced(piece: Piece, gap: float) -> Piece:
    return replace(piece, gap=gap)


def prefixed(xml: str, piece: Piece) -> Piece:
    """No line breaks after `xml`."""
    first, rest = piece.parts[:1], piece.parts[1:]
    parts = (*(prefixed(xml, each) for each in first), *rest)
    return Piece(xml + piece.xml, parts, piece.gap)


def suffixed(piece: Piece, xml: str) -> Piece:
    parts = (*piece.parts[:-1], *(suffixed(each, xml) for each in piece.parts[-1:]))
    return Piece(piece.xml + xml, parts, piece.gap)


def mark(character: str, after: float = 0.0) -> str:
    """A sign or a bracket, with no space but that `after` it."""
    return f'<mo stretchy="false" lspace="0" rspace="0">{character}</mo>{_space(after)}'


def bracketed(piece: Piece, left: str = "(", right: str = ")") -> Piece:
    """The brackets grow to fit a fraction, unless a line breaks between them."""
    plain = suffixed(prefixed(mark(left), piece), mark(right))
    if "<mfrac" not in piece.xml:
        return plain
    left, right = (mark(each).replace("false", "true") for each in (left, right))
    return replace(plain, xml=f"<mrow>{left}{piece.xml}{right}</mrow>")


def listed(pieces: Sequence[Piece], gap: float = THICK) -> Piece:
    with_commas = [*(suffixed(piece, mark(",")) for piece in pieces[:-1]), pieces[-1]]
    return row(spaced(piece, gap) for piece in with_commas)


def equation(left: str, right: Piece) -> Piece:
    return prefixed(left + _space(THICK) + mark("=", THICK), right)


def name(text: str, is_rate: bool = False, power: str = "") -> str:
    """theta1 is θ₁, and x_a has the subscript a. A rate has a dot."""
    stem, _, index = text.partition("_")
    if not (stem and index):
        found = re.fullmatch(r"(\D+)(\d+)", text)
        stem, index = (found[1], found[2]) if found else (text, "")
    xml = _italic(stem := _GREEK.get(stem, stem))
    if is_rate and len(stem) > 1:  # a dot would be lost over a word
        xml = name(text) + mark("′")
        return f"<msup>{_one(mark('(') + xml + mark(')'))}{power}</msup>" if power else xml
    if is_rate:
        xml = f'<mover accent="true">{xml}<mo>˙</mo></mover>'
    if index and power:
        return f"<msubsup>{xml}{subscript(index)}{power}</msubsup>"
    if index or power:
        return f"<msub>{xml}{subscript(index)}</msub>" if index else f"<msup>{xml}{power}</msup>"
    return xml


def subscript(text: str) -> str:
    """A letter is a variable, but a word is a label, and stands upright."""
    text = re.sub(r"[a-zA-Z]+", lambda word: _GREEK.get(word[0], word[0]), text).replace("_", ",")
    if re.fullmatch(r"[^\W\d]\d*", text):
        return _one(_italic(text[0]) + f"<mn>{text[1:]}</mn>" * bool(text[1:]))
    return f"<mtext>{html.escape(text)}</mtext>"


def formula(tree: Tree) -> Piece:
    return summed(terms(tree))


def terms(tree: Tree, is_negative: bool = False) -> list[tuple[bool, Piece]]:
    """Each with whether it is subtracted. Only a sum that is subtracted keeps its brackets."""
    match tree:
        case Sum() if len(tree.terms) == 1 or not is_negative:
            return [
                each
                for sign, term in tree.terms
                for each in terms(term, is_negative ^ (sign == "-"))
            ]
        case Product(factors=[(_, Sum(terms=[("-", first)])), *others]):
            return terms(Product(tree.at, (("*", first), *others)), not is_negative)
    return [(is_negative, _product(tree) if isinstance(tree, Product) else _factor(tree))]


def summed(signed: Sequence[tuple[bool, Piece]]) -> Piece:
    (is_negative, first), *others = signed
    later = (spaced(prefixed(mark("+−"[minus], MEDIUM), piece), MEDIUM) for minus, piece in others)
    return row([prefixed(mark("−"), first) if is_negative else first, *later])


def _product(tree: Product) -> Piece:
    """Each "/" puts what comes before it over a line. A plain number below moves to the front."""
    groups: list[tuple[list[Tree], list[Tree]]] = [([], [])]
    for operator, factor in _flattened(tree):
        if operator == "*" and groups[-1][1]:
            groups.append(([], []))
        groups[-1][operator == "/"].append(factor)
    factors: list[Tree] = []
    for above, below in groups:
        is_numeric = all(isinstance(each, Number) for each in below)
        has_number = isinstance(above[0], Number)
        rest = above[has_number:]
        if below and is_numeric and rest and (len(rest) > 1 or isinstance(rest[0], Power)):
            top = above[0] if has_number else Number(tree.at, 1, "1")
            factors += [_quotient([top], below), *rest]
        else:
            factors += [_quotient(above, below)] if below else above
    if len(factors) == 1:
        return _fraction(*groups[0]) if groups[0][1] else _factor(factors[0])
    return _side_by_side(factors)


def _flattened(tree: Product) -> Iterator[tuple[str, Tree]]:
    """a·(b·c) needs no brackets."""
    for operator, factor in tree.factors:
        if operator == "*" and isinstance(factor, Product) and "/" not in dict(factor.factors):
            yield from _flattened(factor)
        else:
            yield operator, factor


def _quotient(above: Sequence[Tree], below: Sequence[Tree]) -> Product:
    return Product(0, (*(("*", each) for each in above), *(("/", each) for each in below)))


def _fraction(above: Sequence[Tree], below: Sequence[Tree]) -> Piece:
    top, bottom = (formula(_quotient(e, ()) if e[1:] else e[0]) for e in (above, below))
    whole = Piece(f"<mfrac>{_one(top.xml)}{_one(bottom.xml)}</mfrac>")
    if not (top.parts or bottom.parts):
        return whole
    top, bottom = (bracketed(each) if each.parts else each for each in (top, bottom))
    return replace(whole, parts=(top, prefixed(mark("/"), bottom)))


def _side_by_side(factors: Sequence[Tree]) -> Piece:
    """A dot goes only where a number would otherwise run into what is before it."""
    pieces = []
    for i, factor in enumerate(factors):
        is_closed = i + 1 == len(factors) or _is_function(factors[i + 1])
        piece = _factor(factor, is_closed)
        if i and (_begins_with_number(factor) or _is_mixed_number(factors[i - 1], factor)):
            piece = spaced(prefixed(mark("⋅", MEDIUM), piece), MEDIUM)
        elif i:
            piece = spaced(piece, THIN if any(map(_is_word, factors[i - 1 : i + 1])) else 0.04)
        pieces.append(piece)
    return row(pieces)


def _factor(tree: Tree, is_closed: bool = True) -> Piece:
    """`is_closed` if nothing follows that could be read as more of a function's argument."""
    match tree:
        case Number():
            digits, _, power = tree.text.lower().partition("e")
            if not power or "°" in power:
                return Piece(f"<mn>{html.escape(tree.text)}</mn>")
            power = re.sub(r"^\+?(-?)0*(?=\d)", r"\1", power).replace("-", "−")
            ten = f"<msup><mn>10</mn><mn>{power}</mn></msup>"
            return Piece(ten if digits == "1" else f"<mn>{digits}</mn>{mark('×')}{ten}")
        case Name():
            return Piece(name(tree.name, tree.is_rate))
        case Call():
            return _call(tree, is_closed)
        case Power():
            return _power(tree, is_closed)
    signed = terms(tree)
    if isinstance(tree, Product) and len(signed) == 1 and not signed[0][0]:
        piece = signed[0][1]
        is_fraction = _one(piece.xml) == piece.xml
        return piece if is_fraction or is_closed else bracketed(piece)
    return bracketed(summed(signed))


def _power(tree: Power, is_closed: bool) -> Piece:
    base, exponent = tree.base, tree.exponent
    raised = _one(formula(exponent).xml)
    match exponent:
        case Product(factors=[(_, Number() as top), ("/", Number() as bottom)]):
            raised = _one(_factor(top).xml + mark("/") + _factor(bottom).xml)
    if isinstance(base, Name):
        return Piece(name(base.name, base.is_rate, raised))
    is_whole = isinstance(exponent, Number) and exponent.text.isdecimal()
    if isinstance(base, Call) and base.function in _TRIGONOMETRIC and is_whole:
        return _call(base, is_closed, raised)
    is_plain = isinstance(base, Number) and re.fullmatch(r"[\d.]+", base.text)
    if is_plain or (isinstance(base, Call) and base.function in ("abs", "min", "max")):
        return _raised(_factor(base), raised)
    return _raised(bracketed(formula(base)), raised)


def _raised(base: Piece, raised: str) -> Piece:
    parts = (*base.parts[:-1], *(_raised(each, raised) for each in base.parts[-1:]))
    return Piece(f"<msup>{_one(base.xml)}{raised}</msup>", parts, base.gap)


def _call(tree: Call, is_closed: bool, raised: str = "") -> Piece:
    inside = listed([formula(each) for each in tree.arguments])
    if tree.function == "abs":
        return bracketed(inside, "|", "|")
    if tree.function == "sqrt":
        parts = _raised(bracketed(inside), "<mn>1/2</mn>").parts
        return Piece(f"<msqrt>{_one(inside.xml)}</msqrt>", parts)
    word = f"<mtext>{_FUNCTIONS.get(tree.function, tree.function)}</mtext>"
    word = f"<msup>{word}{raised}</msup>" if raised else word
    if is_closed and len(tree.arguments) == 1 and isinstance(tree.arguments[0], Name):
        return prefixed(word + _space(THIN), inside)
    return prefixed(word, bracketed(inside))


def _is_function(tree: Tree) -> bool:
    if isinstance(tree, Power):
        return isinstance(tree.base, Call) and tree.base.function in _TRIGONOMETRIC
    return isinstance(tree, Call) and tree.function not in ("abs", "sqrt")


def _is_word(tree: Tree) -> bool:
    """Whether it would run into a letter beside it."""
    base = tree.base if isinstance(tree, Power) else tree
    if isinstance(base, Name):
        stem = re.split(r"[_\d]", base.name)[0]
        return len(_GREEK.get(stem, stem)) != 1
    return isinstance(base, Call)


def _begins_with_number(tree: Tree) -> bool:
    if isinstance(tree, Product):
        return _begins_with_number(tree.factors[0][1])
    return isinstance(tree.base if isinstance(tree, Power) else tree, Number)


def _is_mixed_number(first: Tree, second: Tree) -> bool:
    return isinstance(first, Number) and isinstance(second, Product)


def _one(xml: str) -> str:
    """As one element. Rows are kept few, since each doubles the time that typesetting takes."""
    depths = itertools.accumulate(
        -1 if closing else 0 if empty else 1
        for closing, empty in re.findall(r"<(/?)[^>]*?(/?)>", xml)
    )
    return xml if list(depths).count(0) == 1 else f"<mrow>{xml}</mrow>"


def _italic(text: str) -> str:
    return f'<mi mathvariant="italic">{html.escape(text)}</mi>'


def _space(ems: float) -> str:
    return f'<mspace width="{ems}em"/>' if ems else ""
