"""Lanes in which each has its own parameters, and not only its own state.

The equations, the derivative and the stepper are compiled once more, unchanged, with lanes in place
of their constants. They may branch on whether a constant is zero, and count with one. So systems
share a block only if they have the same `shape_of`, and then the first lane answers for all.
"""

import functools
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable
from numba.np.arrayobj import populate_array

from sim.arrays import Floats, aligned_empty
from sim.core.equations import BLOCK, LANES, Equations
from sim.formula.graph import Node
from sim.formula.native_code import Routine
from sim.integrate.derivative import System
from sim.native.jit import address_of
from sim.native.lanes import Lanes, lanes_reader


class _Varied(Lanes):
    """A type of its own, so that other lanes still refuse to compile a branch on their data."""

    def __init__(self) -> None:
        super().__init__(types.float64, LANES)
        self.name += "varied"


_VARIED = _Varied()
_VECTOR = ir.VectorType(ir.DoubleType(), LANES)
as_varied = lanes_reader(_VARIED)


def _define(function: Any, result: Any, emit: Callable[[Any, Any], Any]) -> None:
    type_callable(function)(lambda context: lambda value: result if value == _VARIED else None)
    lower_builtin(function, _Varied)(lambda _, builder, __, values: emit(builder, *values))


def _first(builder: Any, value: Any) -> Any:
    return builder.extract_element(value, ir.IntType(32)(0))


def _floor(builder: Any, value: Any) -> Any:
    prototype, name = ir.FunctionType(_VECTOR, [_VECTOR]), f"llvm.floor.v{LANES}f64"
    return builder.call(cgutils.get_or_insert_function(builder.module, prototype, name), [value])


register_model(_Varied)(lambda manager, kind: models.PrimitiveModel(manager, kind, _VECTOR))
_define(bool, types.boolean, lambda b, v: b.fcmp_unordered("!=", _first(b, v), _VECTOR.element(0)))
_define(int, types.int64, lambda b, v: b.fptosi(_first(b, v), ir.IntType(64)))
_define(np.floor, _VARIED, _floor)


def addresses_of(equations: Equations) -> tuple[int, int]:
    """As `Equations.block_addresses`, but with constants in lanes."""
    functions: tuple[Any, Any] = equations.accelerate, equations.locate
    return _addresses_of(*functions)


@functools.lru_cache(maxsize=128)
def _addresses_of(accelerate: Any, locate: Any) -> tuple[int, int]:
    own, count = types.CPointer(_VARIED), types.intp

    def address(function: Any, *arguments: Any) -> int:
        if isinstance(function, Routine):
            return _with_varied_constants(function).address_for(BLOCK)
        return address_of(function, types.void(count, *arguments))

    return address(accelerate, own, own, own, count, own, own, own), address(locate, own, own, own)


@dataclass(frozen=True, eq=False, kw_only=True)
class _VariedRoutine(Routine):
    """It reads the constants of another routine as inputs, and takes the same steps."""

    same_steps: list[Node]

    @cached_property
    def steps(self) -> list[Node]:
        return self.same_steps


_varied_routines: WeakKeyDictionary[Routine, Routine] = WeakKeyDictionary()
"""Their code must stay for as long as a model has the original."""


def _with_varied_constants(routine: Routine) -> Routine:
    inputs = {**routine.inputs, **routine.constants}
    varied = _VariedRoutine(
        routine.arguments, {}, inputs, routine.outputs, routine.added, same_steps=routine.steps
    )
    return _varied_routines.setdefault(routine, varied)


def shape_of(system: System) -> Hashable:
    """Its addresses, counts, switches and lengths, and which of its constants are zero."""
    fields = (len(each) if isinstance(each, np.ndarray) else each for each in system)
    plain = (bool(each) if isinstance(each, float) else each for each in fields)
    return (*plain, system.tolerance, (system.constants == 0).tobytes())


def side_by_side(values: Sequence[Any]) -> Floats:
    """Numbers or arrays, with one more axis for the lanes. The last fills any spare lanes."""
    block = aligned_empty((*np.shape(values[0]), LANES), np.float64)
    block[..., : len(values)] = np.transpose(values)
    block[..., len(values) :] = block[..., len(values) - 1, None]
    return block


def stacked(systems: Sequence[System]) -> System:
    """Systems of one shape as one, for `in_lanes`."""
    fields = (
        side_by_side(own) if isinstance(own[0], float | np.ndarray) else own[0]
        for own in zip(*systems, strict=True)
    )
    return System._make(fields)._replace(tolerance=systems[0].tolerance)


def _in_lanes(_: Any, system: Any) -> Any:
    def kind_of(field: Any) -> Any:
        if not isinstance(field, types.Array):
            return field
        return _VARIED if field.ndim == 1 else types.Array(_VARIED, 1, "C")

    result = types.BaseTuple.from_types([kind_of(field) for field in system], System)

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        def converted(value: Any, field: Any, kind: Any) -> Any:
            if kind == field:
                return value
            array = context.make_array(field)(context, builder, value)
            data = builder.bitcast(array.data, _VECTOR.as_pointer())
            if kind == _VARIED:
                return builder.load(data)
            view, size = context.make_array(kind)(context, builder), 8 * LANES
            rows = builder.extract_value(array.shape, 0)
            populate_array(view, data, [rows], [rows.type(size)], size, None)
            return view._getvalue()

        fields = cgutils.unpack_tuple(builder, values[0])
        return context.make_tuple(builder, result, list(map(converted, fields, system, result)))

    return result(system), generate


in_lanes: Callable[[System], System] = intrinsic(_in_lanes)
"""In a kernel: a `stacked` system, with the last axis of each of its arrays seen as lanes."""
