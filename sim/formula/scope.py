"""Gives a formula's names their meanings, and so turns its tree into nodes of a graph."""

import enum
import functools
import math
import re
import unicodedata
from dataclasses import dataclass

from sim.core.parameter import Fault, FaultsError, suggestion
from sim.formula.graph import Graph, Node, symbols_of
from sim.formula.syntax import (
    FUNCTIONS,
    LONGEST_NAME,
    Call,
    FormulaError,
    Name,
    Number,
    Power,
    Product,
    Sum,
    Tree,
    canonical,
    is_name,
    parse,
)

_RESERVED = {
    "t": "the time",
    "g": "the scene's gravity, which the key gravity sets",
    "pi": "3.14159…",
    "π": "3.14159…",
    **dict.fromkeys(FUNCTIONS, "a function"),
}


class Uses(enum.IntEnum):
    """What a formula may depend on. Each includes the one before."""

    CONSTANTS = 0
    COORDINATES = 1
    """And the time."""
    RATES = 2


@dataclass(frozen=True)
class Place:
    """A character in the formula of one key."""

    key: str
    text: str
    at: int

    def fault(self, message: str) -> Fault:
        return Fault(self.key, message, self.text, self.at)


class Scope:
    def __init__(self) -> None:
        self.graph = graph = Graph()
        self.gravity, self.time, self.clock_rate = graph.symbol(), graph.symbol(), graph.symbol()
        pi = graph.number(math.pi)
        self.names = {"g": self.gravity, "t": self.time, "pi": pi, "π": pi}
        self.rates = {self.time: self.clock_rate}
        """Of each coordinate, and of the time."""
        self.later: set[str] = set()
        """Names that are still to be defined."""
        self.places: dict[Node, Place] = {}
        """Where each part of a formula was first written."""

    def define(self, key: str, name: str, node: Node) -> None:
        """Raises FaultsError if `name` cannot be used."""
        own = canonical(name)
        if not is_name(name) or "\u0307" in unicodedata.normalize("NFD", name):
            fix = f"use up to {LONGEST_NAME} letters, digits and _, beginning with a letter"
            raise FaultsError([Fault(key, f"not a name; {fix}")])
        if own in _RESERVED:
            raise FaultsError([Fault(key, f'"{own}" already means {_RESERVED[own]}; rename this')])
        if own in self.names:
            raise FaultsError([Fault(key, f'"{own}" is named twice; rename one')])
        self.names[own] = node

    def coordinate(self) -> Node:
        node = self.graph.symbol()
        self.rates[node] = self.graph.symbol()
        return node

    def uses(self, node: Node) -> Uses:
        if node.symbols & symbols_of(self.rates.values()):
            return Uses.RATES
        return Uses.COORDINATES if node.symbols & symbols_of(self.rates) else Uses.CONSTANTS

    def read(self, key: str, formula: str | float, most: Uses) -> Node:
        """Raises FaultsError."""
        if not isinstance(formula, str):
            return self.graph.number(formula)
        try:
            return _Reader(self, key, formula, most).node(parse(formula))
        except FormulaError as error:
            raise FaultsError([Place(key, formula, error.at).fault(str(error))]) from None


@dataclass
class _Reader:
    scope: Scope
    key: str
    text: str
    most: Uses

    def node(self, tree: Tree) -> Node:
        graph = self.scope.graph
        match tree:
            case Number():
                return graph.number(tree.value)
            case Name():
                return self._name(tree)
            case Power():
                return self._noted(self.node(tree.base) ** self.node(tree.exponent), tree)
            case Call():
                return self._noted(self._call(tree), tree)
            case Sum():
                total = graph.zero
                for sign, term in tree.terms:
                    total = total + self.node(term) if sign == "+" else total - self.node(term)
                return total
            case Product():
                total = graph.one
                for operator, factor in tree.factors:
                    node = self.node(factor)
                    if operator == "/":
                        node = self._noted(graph.one / node, factor)
                    total = self._noted(total * node, tree)
                return total

    def _noted(self, node: Node, tree: Tree) -> Node:
        if node.arguments:
            self.scope.places.setdefault(node, Place(self.key, self.text, tree.at))
        return node

    def _call(self, call: Call) -> Node:
        apply, arguments = self.scope.graph.apply, [self.node(each) for each in call.arguments]
        match call.function:
            case "tan":
                return apply("sin", *arguments) / apply("cos", *arguments)
            case "min":
                return functools.reduce(lambda a, b: apply("if_less", b, a, b, a), arguments)
            case "max":
                return functools.reduce(lambda a, b: apply("if_less", a, b, b, a), arguments)
        return apply(call.function, *arguments)

    def _name(self, tree: Name) -> Node:
        scope, name = self.scope, tree.name
        if name not in scope.names:
            raise FormulaError(tree.at, self._unknown(name))
        node = scope.names[name]
        if tree.is_rate:
            if scope.uses(node) is not Uses.COORDINATES or node is scope.time:
                problem = "is already a rate" if scope.uses(node) is Uses.RATES else "has no rate"
                raise FormulaError(tree.at, f'"{name}" {problem}; only what moves takes a prime')
            if self.most is not Uses.CONSTANTS:  # or it is refused below, with no work wasted
                rates = scope.rates | {scope.time: scope.graph.one}
                [node] = scope.graph.derivatives([node], rates)
        if scope.uses(node) > self.most:
            allowed = "constants" if self.most is Uses.CONSTANTS else "constants, coordinates and t"
            shown = name + "'" * tree.is_rate
            raise FormulaError(tree.at, f"{shown} cannot be used here; use only {allowed}")
        return node

    def _unknown(self, name: str) -> str:
        names = self.scope.names
        if name in self.scope.later:
            return f'"{name}" is not known yet; a formula here can use only what comes before it'
        rate = re.fullmatch(r"d_?(.+?)(?:_?dt)?|(.+?)_?(?:dot|d|p|prime)", name)
        if rate and (moving := rate[1] or rate[2]) in names and self.scope.uses(names[moving]):
            return f'unknown name "{name}"; for the rate of {moving}, write {moving}\''
        same = [other for other in names if _spelt_out(other) == _spelt_out(name)]
        if same:
            return f'unknown name "{name}"; did you mean "{same[0]}"?'
        if parts := _split(name, (*names, *FUNCTIONS)):
            product = re.sub(rf"\b({'|'.join(FUNCTIONS)})\*(\w+)", r"\1(\2)", "*".join(parts))
            return f'unknown name "{name}"; did you mean {product}?'
        if name == "e":
            return 'unknown name "e"; write exp(x) for e^x'
        near = suggestion(name, (other for other in names if len(other) > 1))
        listed = ", ".join([other for other in names if other != "π"][:30])
        return f'unknown name "{name}"; {near}add it to constants, or use one of {listed}'


def _spelt_out(name: str) -> str:
    """The same for θ1, theta_1 and Theta1."""
    letters = (
        unicodedata.name(letter).split()[-1]
        if "Α" <= letter <= "ω" and letter.isalpha()
        else letter
        for letter in name
    )
    return "".join(letters).lower().replace("_", "").replace("lamda", "lambda")


def _split(word: str, names: tuple[str, ...]) -> list[str]:
    """`word` as a run of `names`, as in "mgl", or nothing."""
    runs: dict[int, list[str]] = {0: []}
    for start in range(len(word)):
        for name in names if start in runs else ():
            if word.startswith(name, start):
                runs.setdefault(start + len(name), [*runs[start], name])
    return runs.get(len(word), [])
