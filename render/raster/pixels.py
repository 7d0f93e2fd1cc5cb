"""Cells: runs of eight pixels that the rasteriser treats as one SIMD value."""

from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic
from numpy.typing import NDArray

from sim.native.jit import inlined
from sim.native.lanes import FUSABLE, Lanes, lanes_reader
from sim.native.pointers import Pointer, after, prefetch

Pixels: TypeAlias = NDArray[np.uint32]

CELL = 8
_CACHE_LINE = 16
"""Pixels."""
_FLOATS = Lanes(types.float32, CELL)
_WORDS = ir.VectorType(ir.IntType(32), CELL)
_SHIFTS = (16, 8, 0)  # pixels are 0xAARRGGBB

as_cells = lanes_reader(_FLOATS)


def _words(value: int) -> Any:
    return ir.Constant(_WORDS, [value] * CELL)


def _at(builder: Any, pointer: Any) -> Any:
    return builder.bitcast(pointer, _WORDS.as_pointer())


def _centres(_: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return ir.Constant(context.get_value_type(_FLOATS), [i + 0.5 for i in range(CELL)])

    return _FLOATS(), generate


def _read(_: Any, source: Any) -> Any:
    result = types.UniTuple(_FLOATS, 3)

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        words = builder.load(_at(builder, values[0]), align=4)
        levels = [builder.and_(builder.lshr(words, _words(by)), _words(255)) for by in _SHIFTS]
        floats = [builder.sitofp(level, context.get_value_type(_FLOATS)) for level in levels]
        return context.make_tuple(builder, result, floats)

    return result(source), generate


def _write(_: Any, target: Any, red: Any, green: Any, blue: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        words = _words(0xFF000000)
        for level, by in zip(values[1:], _SHIFTS, strict=True):
            words = builder.or_(words, builder.shl(builder.fptosi(level, _WORDS), _words(by)))
        builder.store(words, _at(builder, values[0]), align=4)
        return context.get_dummy_value()

    return types.void(target, _FLOATS, _FLOATS, _FLOATS), generate


def _copy(_: Any, source: Any, target: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        words = builder.load(_at(builder, values[0]), align=4)
        builder.store(words, _at(builder, values[1]), align=4)
        return context.get_dummy_value()

    return types.void(source, target), generate


def _pixels_at(_: Any, address: Any) -> Any:
    result = types.CPointer(types.uint32)

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.inttoptr(values[0], context.get_value_type(result))

    return result(types.int64), generate


def _add_to(_: Any, target: Any, cell: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        place = builder.bitcast(values[0], values[1].type.as_pointer())
        total = builder.fadd(builder.load(place, align=4), values[1], flags=FUSABLE)
        builder.store(total, place, align=4)
        return context.get_dummy_value()

    return types.void(target, _FLOATS), generate


def _take_sums(_: Any, source: Any) -> Any:
    result = types.UniTuple(_FLOATS, 4)

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        whole = ir.VectorType(ir.FloatType(), 4 * CELL)
        place = builder.bitcast(values[0], whole.as_pointer())
        sums = builder.load(place, align=4)
        builder.store(ir.Constant(whole, None), place, align=4)
        picks = (ir.Constant(_WORDS, list(range(first, 4 * CELL, 4))) for first in range(4))
        planes = [builder.shuffle_vector(sums, sums, pick) for pick in picks]
        return context.make_tuple(builder, result, planes)

    return result(source), generate


centres: Callable[[], float] = intrinsic(_centres)
"""0.5, 1.5, … 7.5: where a cell's pixels lie from its left edge."""

read_cell: Callable[[Pointer], tuple[float, float, float]] = intrinsic(_read)
"""Red, green and blue, from 0 to 255."""

write_cell: Callable[[Pointer, float, float, float], None] = intrinsic(_write)
"""Store red, green and blue, rounded down. Each must be in [0, 256)."""

copy_cell: Callable[[Pointer, Pointer], None] = intrinsic(_copy)

pixels_at: Callable[[int], Pointer] = intrinsic(_pixels_at)

add_to: Callable[[Pointer, float], None] = intrinsic(_add_to)
"""Add to eight floats, which need not begin on a cell's boundary."""

take_sums: Callable[[Pointer], tuple[float, float, float, float]] = intrinsic(_take_sums)
"""Split a cell of four-float pixels into its four planes, and clear it."""


@inlined
def fetch_row(pixels: Pointer, left: int, right: int) -> None:
    for x in range(left, right, _CACHE_LINE):
        prefetch(after(pixels, x))
