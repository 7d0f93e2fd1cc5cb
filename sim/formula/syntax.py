"""Reads a formula into a tree that keeps the way it was written.

sum     = product {("+" | "-") product}
product = signed {("*" | "/") signed}
signed  = ("+" | "-") signed | power
power   = atom ["^" signed]
atom    = number | name ["'"] | name "(" sum {"," sum} ")" | "(" sum ")"
"""

import math
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

LONGEST_FORMULA = 20_000
DEEPEST_NESTING = 50
LONGEST_NAME = 40

FUNCTIONS = {
    **dict.fromkeys(("sin", "cos", "tan", "asin", "acos", "atan", "sinh", "cosh", "tanh"), 1),
    **dict.fromkeys(("exp", "log", "sqrt", "abs"), 1),
    **dict.fromkeys(("atan2", "min", "max"), 2),
}
"""Each with its number of arguments. `min` and `max` may have more."""

_RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹"
_TOKEN = re.compile(
    r"(?P<space>[\s\u200b\ufeff]+)"
    r"|(?P<number>(?:\d+\.?\d*|\.\d+)(?:[eE][-+−]?\d+)?)"
    rf"|(?P<raised>⁻?[{_RAISED}]+)"
    r"|(?P<fraction>[½¼¾⅓⅔])"
    rf"|(?P<name>(?:[^\W{_RAISED}½¼¾⅓⅔]|[\u0300-\u036f])+)"
    r"|(?P<mark>\*\*|.)",
    re.DOTALL,
)
_MARKS = {
    **dict.fromkeys("·⋅∙×∗", "*"),
    **dict.fromkeys("−–‐‑", "-"),
    **dict.fromkeys("′’´", "'"),
    **dict.fromkeys("÷∕⁄", "/"),
    "**": "^",
    "″": '"',
}
_ADVICE = {
    "=": 'a formula has no "="; write only its right-hand side',
    "|": "write abs(x) for |x|",
    "√": "write sqrt(x) for √x",
    "\\": "this is not LaTeX; write sin(theta) and (a)/(b), with no backslash",
    '"': "a formula cannot use an acceleration",
    **dict.fromkeys("[]{}", "use round brackets"),
    **dict.fromkeys("<>", "there are no comparisons; use min(a, b) or max(a, b)"),
}
_DOT_ABOVE = "\u0307"


class FormulaError(ValueError):
    """What is wrong at one place in a formula, and how to fix it."""

    def __init__(self, at: int, message: str) -> None:
        super().__init__(message)
        self.at = at
        """The index of a character."""


@dataclass(frozen=True)
class Number:
    at: int
    value: float
    text: str


@dataclass(frozen=True)
class Name:
    at: int
    name: str
    is_rate: bool = False


@dataclass(frozen=True)
class Call:
    at: int
    function: str
    arguments: tuple["Tree", ...]


@dataclass(frozen=True)
class Power:
    at: int
    base: "Tree"
    exponent: "Tree"


@dataclass(frozen=True)
class Sum:
    at: int
    terms: tuple[tuple[str, "Tree"], ...]
    """Each with its sign. A negation is a sum of one term."""


@dataclass(frozen=True)
class Product:
    at: int
    factors: tuple[tuple[str, "Tree"], ...]
    """Each after its "*" or "/"."""


Tree: TypeAlias = Number | Name | Call | Power | Sum | Product


class _Token(NamedTuple):
    kind: str
    """"number", "name", "raised", "end", or else the mark itself."""
    text: str
    at: int


def canonical(name: str) -> str:
    """Letters that look alike, such as µ and μ or x₁ and x1, make the same name."""
    return unicodedata.normalize("NFKC", name)


def is_name(text: str) -> bool:
    found = _TOKEN.match(text[:LONGEST_NAME])
    return bool(found and found.lastgroup == "name" and found[0] == text)


def parse(text: str) -> Tree:
    """Raises FormulaError."""
    if len(text) > LONGEST_FORMULA:
        fix = f"use at most {LONGEST_FORMULA:,}, and name what repeats in definitions"
        raise FormulaError(LONGEST_FORMULA, f"the formula has {len(text):,} characters; {fix}")
    return _Parser(text).whole()


def _tokens(text: str) -> Iterator[_Token]:
    for found in _TOKEN.finditer(text):
        kind, word, at = str(found.lastgroup), found[0], found.start()
        if kind == "name":
            yield from _name_tokens(word, at)
        elif kind == "mark":
            mark = _MARKS.get(word) or canonical(word)
            if mark not in tuple("+-*/^(),'°"):
                shown = word if word.isprintable() else ascii(word)[1:-1]
                raise FormulaError(at, _ADVICE.get(mark, f'"{shown}" has no meaning in a formula'))
            yield _Token(mark, word, at)
        elif kind != "space":
            yield _Token("number" if kind == "fraction" else kind, word, at)
    yield _Token("end", "", len(text))


def _name_tokens(word: str, at: int) -> Iterator[_Token]:
    """Newton's dot over a letter means the same as a prime after the name."""
    if len(word) > LONGEST_NAME:
        raise FormulaError(at, f"this name is too long; use at most {LONGEST_NAME} characters")
    letters = unicodedata.normalize("NFD", word)
    yield _Token("name", canonical(letters.replace(_DOT_ABOVE, "")), at)
    yield from [_Token("'", "'", at)] * letters.count(_DOT_ABOVE)


class _Parser:
    def __init__(self, text: str) -> None:
        self._tokens, self._index, self._depth = list(_tokens(text)), 0, 0

    def whole(self) -> Tree:
        if self._next.kind == "end":
            raise FormulaError(0, "the formula is empty; write one, or remove the key")
        tree = self._sum()
        if self._next.kind != "end":
            raise self._unexpected()
        return tree

    @property
    def _next(self) -> _Token:
        return self._tokens[self._index]

    def _take(self, *kinds: str) -> _Token | None:
        if (token := self._next).kind not in kinds:
            return None
        self._index += 1
        return token

    def _sum(self) -> Tree:
        at, terms = self._next.at, [("+", self._product())]
        while sign := self._take("+", "-"):
            terms.append((sign.kind, self._product()))
        return Sum(at, tuple(terms)) if len(terms) > 1 else terms[0][1]

    def _product(self) -> Tree:
        at, factors = self._next.at, [("*", self._signed())]
        while operator := self._take("*", "/"):
            factors.append((operator.kind, self._signed()))
        return Product(at, tuple(factors)) if len(factors) > 1 else factors[0][1]

    def _signed(self) -> Tree:
        if self._depth > DEEPEST_NESTING:
            fix = f"use at most {DEEPEST_NESTING} levels, and name the inner parts in definitions"
            raise FormulaError(self._next.at, f"nested too deeply; {fix}")
        self._depth += 1
        if sign := self._take("+", "-"):
            tree = self._signed()
            tree = Sum(sign.at, (("-", tree),)) if sign.kind == "-" else tree
        else:
            tree = self._power()
        self._depth -= 1
        return tree

    def _power(self) -> Tree:
        base = self._atom()
        if raised := self._take("raised"):
            digits = canonical(raised.text)
            return Power(raised.at, base, _number(raised._replace(text=digits)))
        if caret := self._take("^"):
            return Power(caret.at, base, self._signed())
        return base

    def _atom(self) -> Tree:
        if token := self._take("number"):
            number = _number(token)
            if self._take("°"):
                return Number(token.at, math.radians(number.value), number.text + "°")
            return number
        if token := self._take("name"):
            return self._call(token) if token.text in FUNCTIONS else self._name(token)
        if token := self._take("("):
            tree = self._sum()
            self._close(token)
            return tree
        before = self._tokens[self._index - 1] if self._index else None
        place = f'after "{before.text}"' if before else f'before "{self._next.text}"'
        raise FormulaError(self._next.at, f"a number or a name is missing {place}")

    def _name(self, token: _Token) -> Name:
        is_rate = bool(self._take("'"))
        if self._next.kind == "'":
            raise FormulaError(self._next.at, _ADVICE['"'])
        if self._next.kind == "(" and not is_rate:
            raise FormulaError(token.at, _not_a_function(token.text, self._tokens[self._index + 1]))
        return Name(token.at, token.text, is_rate)

    def _call(self, name: _Token) -> Call:
        function = name.text
        if not (opening := self._take("(")):
            if self._next.kind in ("^", "raised"):
                raise FormulaError(self._next.at, f"put the power last, as in {function}(x)^2")
            argument = self._next.text if self._next.kind in ("name", "number") else "x"
            raise FormulaError(name.at, f"{function} needs brackets; write {function}({argument})")
        arguments = [self._sum()]
        while self._take(","):
            arguments.append(self._sum())
        self._close(opening)
        wanted = FUNCTIONS[function]
        if len(arguments) != wanted and not (function in ("min", "max") and len(arguments) > 2):
            form = (
                f"{function}(x), with a point for decimals" if wanted == 1 else f"{function}(a, b)"
            )
            raise FormulaError(name.at, f"found {len(arguments)} in the brackets; write {form}")
        return Call(name.at, function, tuple(arguments))

    def _close(self, opening: _Token) -> None:
        if self._next.kind == "end":
            raise FormulaError(opening.at, 'this bracket is never closed; add ")"')
        if not self._take(")"):
            raise self._unexpected()

    def _unexpected(self) -> FormulaError:
        """For a token that follows a whole value."""
        before, token = self._tokens[self._index - 1 : self._index + 1]
        left = before.text
        if before.kind in ("'", "raised"):
            left = self._tokens[self._index - 2].text + left
        left, right = left.replace(")", "(…)"), token.text.replace("(", "(…)")
        after = self._tokens[min(self._index + 1, len(self._tokens) - 1)]
        message = {
            ")": 'this bracket closes nothing; remove it, or add "(" before it',
            "'": "only a name can have a rate; name this part in definitions, and write name'",
            "°": "only a number can be in degrees; multiply by pi/180",
            ",": f"use a point for decimals, as in {before.text}.{after.text}"
            if before.kind == after.kind == "number"
            else "a comma belongs only between a function's arguments",
        }.get(token.kind, f"an operator is missing; to multiply, write {left}*{right}")
        if token.kind in ("^", "raised"):
            message = "put brackets round the first power"
        return FormulaError(token.at, message)


def _number(token: _Token) -> Number:
    text = token.text.replace("−", "-")
    value = unicodedata.numeric(text) if len(text) == 1 else float(text)
    if not math.isfinite(value):
        raise FormulaError(token.at, "this number is too large; keep it under 1e308")
    return Number(token.at, value, text)


def _not_a_function(name: str, argument: _Token) -> str:
    bare = re.sub(r"^(arc|ar)", "a", name.lower())
    others = {"ln": "log", "sen": "sin", "tg": "tan", "fabs": "abs", "racine": "sqrt"}
    if (meant := others.get(bare, bare)) in FUNCTIONS:
        return f'there is no function "{name}"; write {meant}'
    forms = {"sign": "tanh(x/0.001)", "sgn": "tanh(x/0.001)", "pow": "x^y", "cot": "1/tan(x)"}
    if bare in forms:
        return f'there is no function "{name}"; write {forms[bare]}'
    if argument.text == "t":
        return f"write {name} without (t); or to multiply, write {name}*(t…)"
    known = f". The functions are {', '.join(FUNCTIONS)}" if len(name) > 2 else ""
    return f'"{name}" is not a function; to multiply, write {name}*(…){known}'
