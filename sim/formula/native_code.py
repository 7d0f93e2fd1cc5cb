"""Compiles nodes of a graph to machine code, for one state or for a block of them in lanes.

The code is written as LLVM's own text, from operations and numbers alone: no name or other text
from a scene file reaches it.
"""

import math
import struct
import weakref
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import llvmlite.binding as llvm

from sim.core.equations import LANES
from sim.formula.graph import Node, in_order, symbols_of
from sim.native import trig
from sim.native.jit import this_machine
from sim.native.lanes import Lanes

Slot = tuple[int, int]
"""An argument that points to some numbers, and an index into those."""

_ARITHMETIC = {"add": "fadd", "subtract": "fsub", "multiply": "fmul"}
_INSTRUCTIONS = {"sqrt": "sqrt", "abs": "fabs", "rint": "rint"}
_HIGHEST_PLAIN_POWER = 64
_LONG = 8000
"""Instructions. Optimising more than this, or putting it in vectors, would take LLVM seconds."""


@dataclass(frozen=True, eq=False)
class Routine:
    """A C function of some pointers. Its addresses are valid for as long as it is kept."""

    arguments: int
    constants: Mapping[Node, Slot]
    """Where the caller puts what is `fixed`. These are the same in every lane."""
    inputs: Mapping[Node, Slot]
    outputs: Mapping[Slot, Node]
    added: Mapping[Slot, Node] = field(default_factory=dict)
    """Outputs that are added to what is there."""
    _compiled: dict[Lanes | None, "_Compiled"] = field(default_factory=dict)

    @cached_property
    def steps(self) -> list[Node]:
        """All that depends on the inputs."""
        return in_order([*self.outputs.values(), *self.added.values()], symbols_of(self.inputs))

    @property
    def fixed(self) -> list[Node]:
        """What it needs that depends on no input, apart from plain numbers."""
        needed = [*self.outputs.values(), *self.added.values()]
        needed += [argument for node in self.steps for argument in node.arguments]
        varying = symbols_of(self.inputs)
        return [node for node in needed if node.value is None and not node.symbols & varying]

    def address_for(self, lanes: Lanes | None) -> int:
        """Compiled for a block, or else for one state."""
        if lanes not in self._compiled:
            # Wide vectors give the processor independent work, but long code runs out of registers.
            width = 1 if lanes is None else 16 if len(self.steps) < 300 else 8
            code = _Writer(width, lanes).function(self)
            is_long = code.count("\n") > _LONG
            if is_long and width > 1:
                code = _Writer(1, lanes).function(self)
            compiled = _Compiled(code, optimise=not is_long)
            self._compiled.setdefault(lanes, compiled)  # another thread may have been first
        return self._compiled[lanes].address


class _Compiled:
    def __init__(self, code: str, optimise: bool) -> None:
        context = llvm.create_context()
        engine = llvm.create_mcjit_compiler(
            llvm.parse_assembly(code, context), this_machine(optimise)
        )
        engine.finalize_object()
        self.address = int(engine.get_function_address("routine"))
        # The engine has to go before its context. At exit, a thread may still be in the code.
        weakref.finalize(self, _close, engine, context).atexit = False


def _close(*resources: Any) -> None:
    for resource in resources:
        resource.close()


class _Writer:
    def __init__(self, width: int, lanes: Lanes | None) -> None:
        self._width, self._in_lanes = width, lanes is not None
        self._is_rough = lanes is not None and lanes.rough
        self._declarations: set[str] = set()
        self._type = "double" if width == 1 else f"<{width} x double>"
        self._lines: list[str] = []
        self._sines: dict[str, tuple[str, str]] = {}

    def function(self, routine: Routine) -> str:
        """A block is worked through `width` lanes at a time."""
        values: dict[Node, str] = {}

        def value_of(node: Node) -> str:
            if node.value is not None:
                return self._number(node.value)
            if node not in values:
                values[node] = (
                    self._emit(
                        f"load {self._type}, ptr {self._place(routine.inputs[node])}, align 8"
                    )
                    if node in routine.inputs
                    else self._shared(routine.constants[node])
                )
            return values[node]

        for node in routine.steps:
            if node.arguments:
                values[node] = self._operation(node, [value_of(each) for each in node.arguments])
        results = {slot: value_of(node) for slot, node in routine.outputs.items()}
        for slot, node in routine.added.items():
            before = self._emit(f"load {self._type}, ptr {self._place(slot)}, align 8")
            results[slot] = self._arithmetic("fadd", before, value_of(node))
        for slot, result in results.items():
            place = self._place(slot)
            self._lines.append(f"store {self._type} {result}, ptr {place}, align 8")
        arguments = ", ".join(f"ptr %argument{number}" for number in range(routine.arguments))
        body = self._lines
        if self._in_lanes:
            body = [
                *("br label %loop", "loop:", "%lane = phi i64 [0, %entry], [%next, %loop]"),
                *body,
                *(f"%next = add i64 %lane, {self._width}", f"%more = icmp ult i64 %next, {LANES}"),
                *("br i1 %more, label %loop, label %done", "done:"),
            ]
        heading = f"define void @routine({arguments}) nounwind {{"
        return "\n".join([heading, "entry:", *body, "ret void", "}", *sorted(self._declarations)])

    def _emit(self, instruction: str) -> str:
        name = f"%v{len(self._lines)}"
        self._lines.append(f"{name} = {instruction}")
        return name

    def _place(self, slot: Slot) -> str:
        start, index = f"%argument{slot[0]}", slot[1]
        if self._in_lanes:
            start, index = (
                self._emit(f"getelementptr double, ptr {start}, i64 %lane"),
                index * LANES,
            )
        return self._emit(f"getelementptr double, ptr {start}, i64 {index}")

    def _shared(self, slot: Slot) -> str:
        place = self._emit(f"getelementptr double, ptr %argument{slot[0]}, i64 {slot[1]}")
        # Volatile, or every constant would be moved out of the loop and then on to the stack.
        value = self._emit(f"load {'volatile' * self._in_lanes} double, ptr {place}")
        if self._width == 1:
            return value
        first = self._emit(f"insertelement {self._type} poison, double {value}, i32 0")
        mask = f"<{self._width} x i32> zeroinitializer"
        return self._emit(f"shufflevector {self._type} {first}, {self._type} poison, {mask}")

    def _number(self, value: float) -> str:
        bits = "0x" + struct.pack(">d", value).hex()
        return bits if self._width == 1 else f"<{', '.join([f'double {bits}'] * self._width)}>"

    def _arithmetic(self, instruction: str, a: str, b: str) -> str:
        return self._emit(f"{instruction} contract {self._type} {a}, {b}")

    def _operation(self, node: Node, given: list[str]) -> str:
        operation, kind = node.operation, self._type
        if operation in _ARITHMETIC:
            return self._arithmetic(_ARITHMETIC[operation], *given)
        if operation in _INSTRUCTIONS:
            return self._instruction(operation, given[0])
        match operation:
            case "negative":
                return self._emit(f"fneg contract {kind} {given[0]}")
            case "reciprocal":
                return self._arithmetic("fdiv", self._number(1), given[0])
            case "if_less":
                test = self._emit(f"fcmp olt {kind} {given[0]}, {given[1]}")
                truth = kind.replace("double", "i1")
                return self._emit(f"select {truth} {test}, {kind} {given[2]}, {kind} {given[3]}")
            case "sin" | "cos":
                if given[0] not in self._sines:
                    self._sines[given[0]] = self._sine_and_cosine(given[0])
                return self._sines[given[0]][operation == "cos"]
            case "power":
                exponent = node.arguments[1].value
                if exponent and abs(exponent) <= _HIGHEST_PLAIN_POWER and not exponent % 0.5:
                    return self._plain_power(given[0], exponent)
                return self._library("pow", given)
        return self._library(operation, given)

    def _instruction(self, operation: str, value: str) -> str:
        suffix = "f64" if self._width == 1 else f"v{self._width}f64"
        function = f"{self._type} @llvm.{_INSTRUCTIONS[operation]}.{suffix}"
        self._declarations.add(f"declare {function}({self._type})")
        return self._emit(f"call {function}({self._type} {value})")

    def _library(self, name: str, given: list[str]) -> str:
        """A function of C's mathematical library, which takes one lane at a time."""
        self._declarations.add(f"declare double @{name}({', '.join(['double'] * len(given))})")

        def call(numbers: list[str]) -> str:
            return self._emit(f"call double @{name}({', '.join(f'double {n}' for n in numbers)})")

        if self._width == 1:
            return call(given)
        result = "poison"
        for lane in range(self._width):
            own = call([self._emit(f"extractelement {self._type} {v}, i32 {lane}") for v in given])
            result = self._emit(f"insertelement {self._type} {result}, double {own}, i32 {lane}")
        return result

    def _plain_power(self, base: str, exponent: float) -> str:
        """By squaring, and a square root for a half."""
        whole = int(abs(exponent))
        result = self._instruction("sqrt", base) if exponent % 1 else ""
        while whole:
            if whole % 2:
                result = self._arithmetic("fmul", result, base) if result else base
            whole //= 2
            base = self._arithmetic("fmul", base, base) if whole else ""
        return self._arithmetic("fdiv", self._number(1), result) if exponent < 0 else result

    def _sine_and_cosine(self, angle: str) -> tuple[str, str]:
        """By the same fits as `trig.sincos`."""

        def times(a: str, b: str) -> str:
            return self._arithmetic("fmul", a, b)

        def polynomial(coefficients: Sequence[float], x: str) -> str:
            total = self._number(coefficients[-1])
            for coefficient in coefficients[-2::-1]:
                total = self._arithmetic("fadd", times(total, x), self._number(coefficient))
            return total

        def fit(coefficients: Sequence[float]) -> str:
            if self._is_rough:
                return polynomial(coefficients, z)
            even, odd = polynomial(coefficients[::2], z2), polynomial(coefficients[1::2], z2)
            return self._arithmetic("fadd", even, times(z, odd))

        turns = times(angle, self._number(1 / math.tau))
        r = self._arithmetic("fsub", turns, self._instruction("rint", turns))
        z = times(r, r)
        z2 = times(z, z)
        sine, cosine = trig.ROUGH_FITS if self._is_rough else trig.FITS
        twice_sine = times(r, fit(sine))
        return times(twice_sine, fit(cosine)), polynomial((1, -0.5), times(twice_sine, twice_sine))
