"""Lanes: several numbers that travel through a kernel as one SIMD value.

Arithmetic, `abs`, `min`, `max`, `math.sqrt` and `rint` act on every lane, and plain numbers are
broadcast. Code that does not branch on its data therefore compiles unchanged for a float or for
lanes, and is annotated as `float`. LLVM splits lanes to fit the processor's registers.
"""

import math
import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.typeconv import Conversion
from numba.extending import (
    intrinsic,
    lower_builtin,
    lower_cast,
    models,
    register_model,
    type_callable,
)

from sim.native.pointers import Pointer

_NUMBERS = (types.Float, types.Integer)
FUSABLE = ("contract",)


class Lanes(types.Type):  # type: ignore[misc]
    """The Numba type of `width` floats of type `number`. `rough` lets functions cut corners."""

    def __init__(self, number: Any, width: int, rough: bool = False) -> None:
        self.rough = rough
        self.number = number
        self.width = width
        super().__init__(name=f"{number}x{width}{'rough' if rough else ''}")

    def can_convert_from(self, context: Any, other: Any) -> Any:
        return Conversion.safe if isinstance(other, _NUMBERS) else None

    def unify(self, context: Any, other: Any) -> Any:
        return self if isinstance(other, _NUMBERS) else None


class _LanesModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, lanes: Lanes) -> None:
        element = manager.lookup(lanes.number).get_value_type()
        super().__init__(manager, lanes, ir.VectorType(element, lanes.width))


def _broadcast(context: Any, builder: Any, source: Any, lanes: Lanes, value: Any) -> Any:
    empty = ir.Constant(context.get_value_type(lanes), ir.Undefined)
    number = context.cast(builder, value, source, lanes.number)
    first = builder.insert_element(empty, number, ir.IntType(32)(0))
    all_first = ir.Constant(ir.VectorType(ir.IntType(32), lanes.width), None)
    return builder.shuffle_vector(first, empty, all_first)


def _define(function: Any, arity: int, emit: Callable[..., Any]) -> None:
    """Teach Numba `function` for lanes; `emit(builder, *values)` writes its instructions."""

    def signature_for(*operands: Any) -> Any:
        lanes = {operand for operand in operands if isinstance(operand, Lanes)}
        if len(lanes) != 1 or not all(isinstance(o, (Lanes, *_NUMBERS)) for o in operands):
            return None
        result = lanes.pop()
        return result(*[result] * arity)

    typers = {1: lambda a: signature_for(a), 2: lambda a, b: signature_for(a, b)}
    type_callable(function)(lambda context: typers[arity])
    lower_builtin(function, *[Lanes] * arity)(
        lambda context, builder, signature, values: emit(builder, *values)
    )


def _instruction(name: str) -> Callable[..., Any]:
    return lambda builder, *values: getattr(builder, name)(*values, flags=FUSABLE)


def llvm_function(name: str) -> Callable[..., Any]:
    def emit(builder: Any, value: Any) -> Any:
        vector = value.type
        full_name = f"llvm.{name}.v{vector.count}{vector.element.intrinsic_name}"
        prototype = ir.FunctionType(vector, [vector])
        function = cgutils.get_or_insert_function(builder.module, prototype, full_name)
        return builder.call(function, [value])

    return emit


def _choice(comparison: str) -> Callable[..., Any]:
    return lambda builder, a, b: builder.select(builder.fcmp_ordered(comparison, a, b), a, b)


def _register() -> None:
    register_model(Lanes)(_LanesModel)
    for number in _NUMBERS:
        lower_cast(number, Lanes)(_broadcast)
    for plain, in_place, name in (
        (operator.add, operator.iadd, "fadd"),
        (operator.sub, operator.isub, "fsub"),
        (operator.mul, operator.imul, "fmul"),
        (operator.truediv, operator.itruediv, "fdiv"),
    ):
        _define(plain, 2, _instruction(name))
        _define(in_place, 2, _instruction(name))
    _define(operator.neg, 1, _instruction("fneg"))
    _define(min, 2, _choice("<"))
    _define(max, 2, _choice(">"))
    _define(abs, 1, llvm_function("fabs"))
    _define(math.sqrt, 1, llvm_function("sqrt"))
    _define(rint, 1, llvm_function("rint"))
    type_callable(rint)(lambda context: lambda a: a if a == types.float64 else None)
    lower_builtin(rint, types.float64)(
        lambda context, builder, signature, values: builder.call(
            builder.module.declare_intrinsic("llvm.rint", [values[0].type]), values
        )
    )


def rint(value: float) -> float:
    """The nearest whole number, as a float."""
    return float(np.rint(value))


def _is_rough(_: Any, value: Any) -> Any:
    rough = isinstance(value, Lanes) and value.rough
    return types.boolean(value), lambda context, *_: context.get_constant(types.boolean, rough)


is_rough: Callable[[float], bool] = intrinsic(_is_rough)
"""Known when compiling, so a branch on it costs nothing."""


def _largest(_: Any, value: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        if not isinstance(value, Lanes):
            return values[0]
        vector = values[0].type
        name = f"llvm.vector.reduce.fmax.v{vector.count}{vector.element.intrinsic_name}"
        prototype = ir.FunctionType(vector.element, [vector])
        return builder.call(cgutils.get_or_insert_function(builder.module, prototype, name), values)

    return (value.number if isinstance(value, Lanes) else value)(value), generate


largest: Callable[[float], float] = intrinsic(_largest)
"""Of all the lanes, as a plain number. A loop may go on until no lane has work left."""


def _if_less(_: Any, a: Any, b: Any, then: Any, otherwise: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.select(builder.fcmp_ordered("<", *values[:2]), *values[2:])

    lanes = a if isinstance(a, Lanes) else b
    return lanes(*[lanes] * 4), generate


if_less: Callable[[float, float, float, float], float] = intrinsic(_if_less)
"""(a, b, then, otherwise), lane by lane. A NaN gives `otherwise`."""


def _to_single(_: Any, value: Any) -> Any:
    result = Lanes(types.float32, value.width)
    return result(value), lambda context, builder, signature, values: builder.fptrunc(
        values[0], context.get_value_type(result)
    )


to_single: Callable[[float], float] = intrinsic(_to_single)


def rough_power(exponent: float) -> Callable[[float], float]:
    """A kernel function for a small power of positive lanes, good to 7%.

    Read as a whole number, the top of a float's bits is nearly a straight line in its logarithm.
    """

    def build(_: Any, value: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            words = ir.VectorType(ir.IntType(64), value.width)
            # The top 32 bits, as the last digits of a float near 2⁵², where those count units.
            top = builder.lshr(builder.bitcast(values[0], words), words([32] * value.width))
            floats, one = values[0].type, 1023 << 20
            near = builder.bitcast(builder.or_(top, words([1075 << 52] * value.width)), floats)
            scaled = builder.fmul(near, floats([exponent] * value.width))
            shift = floats([(1 - exponent) * (2**52 + one)] * value.width)
            top = builder.bitcast(builder.fadd(scaled, shift), words)
            return builder.bitcast(builder.shl(top, words([32] * value.width)), floats)

        return value(value), generate

    function: Callable[[float], float] = intrinsic(build)
    return function


def lanes_reader(lanes: Lanes) -> Callable[[Any], Pointer]:
    """A kernel function that views an array from `aligned_zeros` as consecutive `lanes`."""

    def view(_: Any, array: Any) -> Any:
        result = types.CPointer(lanes)

        def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            data = context.make_array(array)(context, builder, values[0]).data
            return builder.bitcast(data, context.get_value_type(result))

        return (result(array), generate) if array.dtype == lanes.number else None

    reader: Callable[[Any], Pointer] = intrinsic(view)
    return reader


_register()
