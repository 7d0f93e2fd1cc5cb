"""Expressions as a graph in which equal parts are one node, and calculus on that graph."""

import functools
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

import numpy as np

MOST_WORK = 250_000
"""Steps of algebra for one mechanism."""

OPERATIONS: dict[str, Callable[..., Any]] = {
    "add": np.add,
    "subtract": np.subtract,
    "multiply": np.multiply,
    "negative": np.negative,
    "reciprocal": np.reciprocal,
    "power": np.power,
    "if_less": lambda a, b, then, otherwise: np.where(a < b, then, otherwise),
    **{name: getattr(np, name) for name in ("sin", "cos", "sinh", "cosh", "tanh", "exp", "log")},
    **{name: getattr(np, "arc" + name[1:]) for name in ("asin", "acos", "atan", "atan2")},
    "sqrt": np.sqrt,
    "abs": np.abs,
}


class TooLargeError(ValueError):
    """The equations would take too long to derive or to compile."""


class Node:
    """A number, a symbol, or one of OPERATIONS on other nodes."""

    __slots__ = ("arguments", "graph", "index", "operation", "symbols", "value")

    def __init__(
        self, graph: "Graph", operation: str, arguments: tuple["Node", ...], value: float | None
    ) -> None:
        self.graph, self.operation, self.arguments, self.value = graph, operation, arguments, value
        self.index = graph.size
        """Greater than that of any argument."""
        graph.size += 1
        self.symbols = 0
        """One bit for each symbol that it depends on."""
        for argument in arguments:
            self.symbols |= argument.symbols

    def __add__(self, other: "Node") -> "Node":
        return self.graph.apply("add", self, other)

    def __sub__(self, other: "Node") -> "Node":
        return self.graph.apply("subtract", self, other)

    def __mul__(self, other: "Node") -> "Node":
        return self.graph.apply("multiply", self, other)

    def __truediv__(self, other: "Node") -> "Node":
        return self * self.graph.apply("reciprocal", other)

    def __neg__(self) -> "Node":
        return self.graph.apply("negative", self)

    def __pow__(self, other: "Node") -> "Node":
        return self.graph.apply("power", self, other)

    def __bool__(self) -> bool:
        """False for the number zero."""
        return self.value != 0


class Graph:
    def __init__(self) -> None:
        self.size = self._symbols = 0
        self.work = 0
        """Steps of algebra so far."""
        self._nodes: dict[object, Node] = {}
        self.zero, self.one, self.half = self.number(0), self.number(1), self.number(0.5)

    def number(self, value: float) -> Node:
        if value not in self._nodes:
            self._nodes[value] = Node(self, "number", (), float(value))
        return self._nodes[value]

    def symbol(self) -> Node:
        node = Node(self, "symbol", (), None)
        node.symbols = 1 << self._symbols
        self._symbols += 1
        return node

    def apply(self, operation: str, *arguments: Node) -> Node:
        """Raises TooLargeError."""
        self.work += 1
        if self.work > MOST_WORK:
            raise TooLargeError
        if (simpler := self._simplified(operation, *arguments)) is not None:
            return simpler
        if operation in ("add", "multiply") and arguments[0].index > arguments[1].index:
            arguments = arguments[::-1]
        key = (operation, *arguments)
        if (node := self._nodes.get(key)) is None:
            node = self._nodes[key] = Node(self, operation, arguments, None)
        return node

    def sum(self, terms: Iterable[Node]) -> Node:
        return sum(terms, self.zero)

    def dot(self, first: Iterable[Node], second: Iterable[Node]) -> Node:
        return self.sum(a * b for a, b in zip(first, second, strict=True) if a and b)

    def derivatives(self, nodes: Sequence[Node], rates: Mapping[Node, Node]) -> list[Node]:
        """How fast each of `nodes` changes while the symbols change at `rates`."""
        found = dict(rates)
        for node in in_order(nodes, symbols_of(rates)):
            if node.arguments:
                found[node] = self._chain_rule(
                    node, *(found.get(a, self.zero) for a in node.arguments)
                )
        return [found.get(node, self.zero) for node in nodes]

    def partials(self, nodes: Sequence[Node], symbol: Node) -> list[Node]:
        return self.derivatives(nodes, {symbol: self.one})

    def without(self, node: Node, symbols: Iterable[Node]) -> Node:
        """`node` with `symbols` set to zero."""
        found = dict.fromkeys(symbols, self.zero)
        for each in in_order([node], symbols_of(found)):
            if each.arguments:
                found[each] = self.apply(each.operation, *(found.get(a, a) for a in each.arguments))
        return found.get(node, node)

    def _simplified(self, operation: str, a: Node, *others: Node) -> Node | None:
        b = others[0] if others else a
        if a.value is not None and all(other.value is not None for other in others):
            with np.errstate(all="ignore"):
                value = float(OPERATIONS[operation](a.value, *(other.value for other in others)))
            if np.isfinite(value):  # anything else stays a node, so that its cause can be named
                return self.number(value)
        match operation:
            case "multiply" if a.value == 0 or b.value == 1:
                return a
            case "multiply" if b.value == 0 or a.value == 1:
                return b
            case "multiply" if a.operation == "negative":
                return -(a.arguments[0] * b)
            case "multiply" if b.operation == "negative":
                return -(a * b.arguments[0])
            case "add" | "subtract" if b.value == 0:
                return a
            case "add" if a.value == 0:
                return b
            case "subtract" if a.value == 0:
                return -b
            case "subtract" if a is b:
                return self.zero
            case "negative" if a.operation == "negative":
                return a.arguments[0]
            case "power" if b.value in (0, 1):
                return a if b.value else self.one
            case "if_less" if others[1] is others[2]:
                return others[1]
        return None

    def _chain_rule(self, node: Node, *changes: Node) -> Node:
        """The change of `node`, given those of its arguments."""
        (a, da), (b, db) = (node.arguments[0], changes[0]), (node.arguments[-1], changes[-1])
        apply, zero, one = self.apply, self.zero, self.one
        match node.operation:
            case "add" | "subtract" | "negative":
                return apply(node.operation, *changes)
            case "multiply":
                return da * b + a * db
            case "power":
                by_exponent = node * apply("log", a) * db if db else zero
                return b * a ** (b - one) * da + by_exponent
            case "if_less":
                return apply("if_less", *node.arguments[:2], *changes[2:])
            case "abs":
                return apply("if_less", zero, a, da, apply("if_less", a, zero, -da, zero))
            case "atan2":
                return (b * da - a * db) / (a * a + b * b)
        return _SLOPES[node.operation](self, a, node) * da


_SLOPES: dict[str, Callable[[Graph, Node, Node], Node]] = {
    "reciprocal": lambda g, x, y: -(y * y),
    "sin": lambda g, x, y: g.apply("cos", x),
    "cos": lambda g, x, y: -g.apply("sin", x),
    "sinh": lambda g, x, y: g.apply("cosh", x),
    "cosh": lambda g, x, y: g.apply("sinh", x),
    "tanh": lambda g, x, y: g.one - y * y,
    "exp": lambda g, x, y: y,
    "log": lambda g, x, y: g.apply("exp", -y),  # 1/x, but with no value where log has none
    "sqrt": lambda g, x, y: g.half / y,
    "asin": lambda g, x, y: g.one / g.apply("sqrt", g.one - x * x),
    "acos": lambda g, x, y: -(g.one / g.apply("sqrt", g.one - x * x)),
    "atan": lambda g, x, y: g.one / (g.one + x * x),
}
"""dy/dx, for y = f(x)."""


def symbols_of(nodes: Iterable[Node]) -> int:
    bits = 0
    for node in nodes:
        bits |= node.symbols
    return bits


def in_order(roots: Iterable[Node], symbols: int | None = None) -> list[Node]:
    """All that `roots` need, each after its arguments; or only what depends on `symbols`."""
    found: set[Node] = set()
    waiting = list(roots)
    while waiting:
        node = waiting.pop()
        if node not in found and (symbols is None or node.symbols & symbols):
            found.add(node)
            waiting += node.arguments
    return sorted(found, key=lambda node: node.index)


def evaluated(roots: Iterable[Node], given: Mapping[Node, Any]) -> dict[Node, Any]:
    """The value of all that `roots` need, by NumPy. The symbols may be `given` as arrays."""
    values = dict(given)
    value_of = values.__getitem__
    with np.errstate(all="ignore"):
        for node in _needed_by(tuple(roots)):
            if node.arguments:
                values[node] = OPERATIONS[node.operation](*map(value_of, node.arguments))
            elif node.value is not None:
                values[node] = node.value
    return values


@functools.lru_cache(maxsize=64)
def _needed_by(roots: tuple[Node, ...]) -> list[Node]:
    """Kept, since a moving slider asks for the same nodes in every frame."""
    return in_order(roots)


def degree(root: Node, symbols: int) -> float | None:
    """n, if scaling all of `symbols` by λ plainly scales `root` by λⁿ."""
    degrees: dict[Node, float | None] = {}
    for node in in_order([root], symbols):
        parts = [degrees.get(argument, 0) for argument in node.arguments]
        match node.operation, parts:
            case "symbol", _:
                degrees[node] = 1
            case "multiply", [a, b] if a is not None and b is not None:
                degrees[node] = a + b
            case "power", [a, 0] if a is not None and (exponent := node.arguments[1].value):
                degrees[node] = a * exponent
            case "add" | "subtract" | "negative", _ if len(set(parts)) == 1:
                degrees[node] = parts[0]
            case _:
                degrees[node] = None
    return degrees.get(root, 0)
