"""Raw pointers for kernels. Unlike arrays, they cost nothing to pass or to slice."""

from collections.abc import Callable
from typing import Any, Protocol

from llvmlite import ir
from numba import types
from numba.extending import intrinsic


class Pointer(Protocol):
    """Consecutive numbers in memory. Nothing checks the index."""

    def __getitem__(self, index: int, /) -> float: ...
    def __setitem__(self, index: int, value: float, /) -> None: ...


def _pointer_to(_: Any, array: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return context.make_array(array)(context, builder, values[0]).data

    return types.CPointer(array.dtype)(array), generate


def _after(_: Any, pointer: Any, count: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.gep(values[0], [values[1]], inbounds=True)

    return pointer(pointer, types.intp), generate


def _call(_: Any, address: Any, arguments: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        unpacked = [builder.extract_value(values[1], i) for i in range(len(arguments))]
        function = ir.FunctionType(ir.VoidType(), [value.type for value in unpacked])
        builder.call(builder.inttoptr(values[0], function.as_pointer()), unpacked)
        return context.get_dummy_value()

    return types.void(types.intp, arguments), generate


def _prefetch(_: Any, pointer: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        byte, whole = ir.IntType(8).as_pointer(), ir.IntType(32)
        kind = ir.FunctionType(ir.VoidType(), [byte, whole, whole, whole])
        function = builder.module.declare_intrinsic("llvm.prefetch.p0", fnty=kind)
        to_read, locality, data = whole(0), whole(2), whole(1)
        builder.call(function, [builder.bitcast(values[0], byte), to_read, locality, data])
        return context.get_dummy_value()

    return types.void(pointer), generate


pointer_to: Callable[[Any], Pointer] = intrinsic(_pointer_to)
"""The first element of a contiguous array."""

after: Callable[[Pointer, int], Pointer] = intrinsic(_after)
"""The pointer moved on by a number of elements."""

prefetch: Callable[[Pointer], None] = intrinsic(_prefetch)
"""Begin to fetch memory that will soon be read. It need not exist."""

call: Callable[[int, tuple[Any, ...]], None] = intrinsic(_call)
"""Call the callback at an address. The tuple must match its signature exactly."""
