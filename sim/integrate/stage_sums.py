"""The sums that make a Runge–Kutta stage for a block, written out as LLVM code.

A coordinate's slope is its rate, so only the accelerations a are kept. With the weights W, the
rates change by h·Wa, and the coordinates by h·(c·rate + h·W²a), where c is the sum of W's row.

Each stage has a loop of its own, without its zeros. It takes a few lanes at a time, so that the
weights stay in registers and each acceleration is loaded once.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from sim.arrays import Floats
from sim.core.equations import LANES
from sim.native.lanes import FUSABLE, llvm_function
from sim.native.pointers import Pointer

_WIDTH = 8
_PARTS = LANES // _WIDTH
_VECTOR = ir.VectorType(ir.DoubleType(), _WIDTH)


def stage_sums(
    weights: Floats, errors: Floats
) -> Callable[[int, Pointer, Pointer, Pointer, int, int, Pointer], None]:
    """A kernel function (stage, row, step, accelerations, half, pitch, out) that writes a state.

    It has `half` coordinates, and each stage's accelerations begin `pitch` after the last's. The
    stage after the last of `weights` is the error for each second, by all the rows of `errors`.
    """

    def build(
        _: Any, stage: Any, row: Any, step: Any, slopes: Any, half: Any, pitch: Any, out: Any
    ) -> Any:
        def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            done = builder.append_basic_block()
            switch = builder.switch(values[0], done)
            for number in range(1, len(weights) + 1):
                switch.add_case(number, case := builder.append_basic_block())
                builder.position_at_end(case)
                with cgutils.for_range(builder, builder.mul(values[4], _whole(_PARTS))) as loop:
                    part = _Part(builder, loop.index, weights[:-1], *values[1:])
                    if number < len(weights):
                        part.write_stage(weights[number])
                    else:
                        part.write_error(errors)
                builder.branch(done)
            builder.position_at_end(done)
            return context.get_dummy_value()

        return types.void(types.int64, row, step, slopes, types.int64, types.int64, out), generate

    function: Callable[[int, Pointer, Pointer, Pointer, int, int, Pointer], None] = intrinsic(build)
    return function


def _whole(number: int) -> Any:
    return ir.IntType(64)(number)


class _Part:
    """Writes the code for some lanes of one coordinate and its rate."""

    def __init__(self, builder: Any, index: Any, stages: Floats, *values: Any) -> None:
        self._builder, self._index, self._stages = builder, index, stages
        self._row, step, self._slopes, self._half, self._pitch, self._out = values
        lanes = builder.and_(index, _whole(_PARTS - 1))
        self._step = builder.load(builder.gep(builder.bitcast(step, _VECTOR.as_pointer()), [lanes]))

    def write_stage(self, weights: Floats) -> None:
        place, rate = (self._builder.load(each) for each in self._pair(self._row))
        once, twice = self._sums(weights)
        mean_rate = self._plus(self._plus(None, float(weights.sum()), rate), self._step, twice)
        self._store(self._plus(place, self._step, mean_rate), self._plus(rate, self._step, once))

    def write_error(self, errors: Floats) -> None:
        size, of_place, of_rate = llvm_function("fabs"), None, None
        for once, twice in map(self._sums, errors):
            of_place = self._plus(of_place, self._step, size(self._builder, twice))
            of_rate = self._plus(of_rate, 1.0, size(self._builder, once))
        self._store(of_place, of_rate)

    def _sums(self, weights: Floats) -> tuple[Any, Any]:
        """Wa and W²a. None stands for zero."""
        builder, squared, sums = self._builder, weights @ self._stages, [None, None]
        for stage, pair in enumerate(zip(weights.tolist(), squared.tolist(), strict=True)):
            first = builder.gep(self._slopes, [builder.mul(self._pitch, _whole(stage))])
            for which in np.flatnonzero(np.abs(pair) > 1e-12):
                sums[which] = self._plus(sums[which], pair[which], builder.load(self._own(first)))
        return sums[0], sums[1]

    def _plus(self, total: Any, factor: Any, term: Any) -> Any:
        if term is None:
            return total
        factor = _VECTOR([factor] * _WIDTH) if isinstance(factor, float) else factor
        product = self._builder.fmul(factor, term, flags=FUSABLE)
        return product if total is None else self._builder.fadd(total, product, flags=FUSABLE)

    def _own(self, lanes: Any) -> Any:
        return self._builder.gep(self._builder.bitcast(lanes, _VECTOR.as_pointer()), [self._index])

    def _pair(self, state: Any) -> tuple[Any, Any]:
        return self._own(state), self._own(self._builder.gep(state, [self._half]))

    def _store(self, *values: Any) -> None:
        for value, place in zip(values, self._pair(self._out), strict=True):
            self._builder.store(value, place)
