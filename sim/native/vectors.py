"""Vectors: numbers of one array, read and written as lanes.

A loop over these is SIMD code for certain. LLVM's own vectoriser must first rule out that the
pointers overlap, and gives up if there are many.
"""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from sim.native.lanes import Lanes
from sim.native.pointers import Pointer

_LANE = ir.IntType(32)


def _whole(context: Any, builder: Any, lanes: Lanes, pointer: Any, index: Any) -> Any:
    kind = context.get_value_type(lanes).as_pointer()
    return builder.bitcast(builder.gep(pointer, [index]), kind)


def _spaced(builder: Any, lanes: Lanes, pointer: Any, index: Any, gap: Any) -> list[Any]:
    # The mask hides that the index counts evenly, or LLVM would keep a counter for each lane.
    first = builder.gep(pointer, [builder.and_(index, index.type(2**31 - 1))])
    return [builder.gep(first, [builder.mul(gap, gap.type(k))]) for k in range(lanes.width)]


def vector_reader(width: int) -> Callable[[Pointer, int], float]:
    """A kernel function (pointer, index) → the `width` numbers from `index` on."""
    lanes = Lanes(types.float64, width)

    def read(_: Any, pointer: Any, index: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            return builder.load(_whole(context, builder, lanes, *values), align=8)

        return lanes(pointer, types.intp), generate

    reader: Callable[[Pointer, int], float] = intrinsic(read)
    return reader


def spaced_reader(width: int) -> Callable[[Pointer, int, int], float]:
    """A kernel function (pointer, index, gap) → `width` numbers, `gap` apart, from `index` on."""
    lanes = Lanes(types.float64, width)

    def read(_: Any, pointer: Any, index: Any, gap: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            vector = context.get_value_type(lanes)(ir.Undefined)
            for k, place in enumerate(_spaced(builder, lanes, *values)):
                vector = builder.insert_element(vector, builder.load(place), _LANE(k))
            return vector

        return lanes(pointer, types.intp, types.intp), generate

    reader: Callable[[Pointer, int, int], float] = intrinsic(read)
    return reader


def _put(_: Any, pointer: Any, index: Any, lanes: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        builder.store(values[2], _whole(context, builder, lanes, *values[:2]), align=8)
        return context.get_dummy_value()

    return types.void(pointer, types.intp, lanes), generate


def _put_spaced(_: Any, pointer: Any, index: Any, gap: Any, lanes: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        for k, place in enumerate(_spaced(builder, lanes, *values[:3])):
            builder.store(builder.extract_element(values[3], _LANE(k)), place)
        return context.get_dummy_value()

    return types.void(pointer, types.intp, types.intp, lanes), generate


def _aligned(_: Any, pointer: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        address = builder.ptrtoint(values[0], ir.IntType(64))
        skip = builder.and_(builder.neg(builder.lshr(address, address.type(3))), address.type(7))
        return builder.gep(values[0], [skip])

    return pointer(pointer), generate


aligned: Callable[[Pointer], Pointer] = intrinsic(_aligned)
"""The pointer moved on to a cache line, by up to seven numbers. Vectors are faster from there."""

put: Callable[[Pointer, int, float], None] = intrinsic(_put)
"""Write a vector, from an index on."""

put_spaced: Callable[[Pointer, int, int, float], None] = intrinsic(_put_spaced)
"""Write a vector, from an index on, with its numbers a gap apart."""
