"""Spares the work of drawing what stands still, such as a mount or a row of stars."""

import functools
from collections.abc import Callable, Hashable
from typing import Concatenate, ParamSpec

import numpy as np

from render.raster.canvas import Canvas
from render.raster.marks import Marks

_Given = ParamSpec("_Given")
MOST_KEPT = 8
"""Calls of one function."""


def repeatable(
    draw: Callable[Concatenate[Canvas, _Given], None],
) -> Callable[Concatenate[Canvas, _Given], None]:
    """A call with the same arguments as a recent one adds the same marks again.

    `draw` must only add marks, and depend only on arguments that are arrays or immutable.
    """

    @functools.lru_cache(maxsize=MOST_KEPT)
    def kept_for(key: Hashable) -> list[Marks]:
        return []

    @functools.wraps(draw)
    def repeated(canvas: Canvas, /, *given: _Given.args, **named: _Given.kwargs) -> None:
        if kept := kept_for((*map(_value_of, (*given, *named.values())), *named)):
            canvas.room_for(len(kept[0]))[:] = kept[0]
            canvas.keep(len(kept[0]))
            return
        first = canvas.count
        draw(canvas, *given, **named)
        if (marks := canvas.flat_marks_from(first)) is not None:
            kept.append(marks)

    return repeated


def _value_of(given: object) -> Hashable:
    return (given.shape, given.dtype, given.tobytes()) if isinstance(given, np.ndarray) else given
