"""The equations of `chain.py` for one state of a long chain, in vector instructions.

Solving for the tensions link by link would wait for a division at each. Here the chain is cut into
eight segments, which are solved side by side, one in each lane, and then joined exactly.

Entry i of `shear` and `stretch` is wᵢsᵢ₊₁ and wᵢcᵢ₊₁: how a tension in one of the links that meet
at mass i accelerates that mass across and along the other.

The last vector of a loop over the links overlaps the one before it, and must give the same again.
"""

import numpy as np

from sim.arrays import Floats
from sim.native.jit import inlined
from sim.native.pointers import Pointer, after
from sim.native.trig import sincos
from sim.native.vectors import aligned, put, put_spaced, spaced_reader, vector_reader

FEWEST_LINKS = 64
"""A shorter chain gains little, and its scratch might not hold the 6n + 106 numbers used here."""

_LANES = 8
_read, _spaced = vector_reader(_LANES), spaced_reader(_LANES)
_WIDE = 16
"""A sine is a long series of steps, so more of them must be under way at once."""
_wide = vector_reader(_WIDE)
_RESCALED_EVERY = 16
"""Links. Each multiplies the bottom of a ratio by give + w, which is between 1e-6 and 2e6."""


def more_constants(w: Floats) -> Floats:
    """After the chain's own: each wᵢ₋₁ + wᵢ, then every segment's first w, its second and so on."""
    segments = np.pad(w, (0, -len(w) % _LANES), "edge").reshape(_LANES, -1)
    return np.append(w + np.append(0, w[:-1]), segments.T)


def accelerate(
    n: int,
    constants: Pointer,
    gravity: Pointer,
    state: Pointer,
    pushed: int,
    forces: Pointer,
    out: Pointer,
    scratch: Pointer,
) -> None:
    length, w, inverse_length = constants, after(constants, n), after(constants, 2 * n)
    friction, rate = constants[3 * n], after(state, n)
    rows = (n + _LANES - 1) // _LANES
    pitch = (rows + 1) * _LANES  # with room for a zero before and after
    shear = aligned(after(scratch, 1))
    stretch, along, spare = after(shear, pitch), after(shear, 2 * pitch), after(shear, 3 * pitch)

    for start in range(0, n, _WIDE):
        i = min(start, n - _WIDE)
        s, c = sincos(_wide(state, i + 1) - _wide(state, i))
        put(shear, i, _wide(w, i) * s)
        put(stretch, i, _wide(w, i) * c)
        put(along, i, _wide(length, i) * _wide(rate, i) * _wide(rate, i))
    # The tip, and any links that fill the last segment, are joined to nothing below.
    zeros = 0.0 * _read(length, 0)
    put(shear, n - 1, zeros)
    put(stretch, n - 1, zeros)
    put(along, n, zeros)
    shear[-1] = stretch[-1] = 0.0

    is_forced = pushed != 0 or friction != 0
    if is_forced:
        end_force, own_x, own_y = spare, after(spare, pitch), after(spare, 2 * pitch)
        if friction:
            out[n] -= friction * _rub(n, friction, rate, inverse_length, own_x, end_force)
        if pushed:
            own_x[-1] = own_y[-1] = 0.0
            for start in range(0, n, _LANES):
                i = min(start, n - _LANES)
                put(own_x, i, _read(w, i) * _spaced(forces, 2 * i, 2))
                put(own_y, i, _read(w, i) * _spaced(forces, 2 * i + 1, 2))
        for start in range(0, n, _LANES):
            i = min(start, n - _LANES)
            lengthwise, across = _read(length, i) * _read(rate, i) * _read(rate, i), zeros
            if friction:
                above, below = _read(end_force, i - 1), _read(end_force, i + 1)
                lengthwise += _read(shear, i) * below - _read(shear, i - 1) * above
                across = _read(constants, 3 * n + 1 + i) * _read(end_force, i)
                across -= _read(stretch, i) * below + _read(stretch, i - 1) * above
            if pushed:
                sine, cosine = sincos(_read(state, i))
                x, y = _read(own_x, i) - _read(own_x, i - 1), _read(own_y, i) - _read(own_y, i - 1)
                lengthwise += x * sine - y * cosine
                across += x * cosine + y * sine
            put(along, i, lengthwise)
            put(out, i, across)
    first_sine, first_cosine = sincos(state[0])
    along[0] += gravity[0] * first_sine - gravity[1] * first_cosine

    _solve(rows, after(constants, 4 * n + 1), shear, stretch, along, spare)
    tension = along
    tension[-1] = 0.0
    last_across = _read(out, n - _LANES)  # before the vector that it overlaps is replaced
    for start in range(0, n, _LANES):
        i = min(start, n - _LANES)
        pull = _read(shear, i) * _read(tension, i + 1) - _read(shear, i - 1) * _read(tension, i - 1)
        if is_forced:
            pull += _read(out, i) if i == start else last_across
        put(out, i, pull * _read(inverse_length, i))
    out[0] += (gravity[0] * first_cosine + gravity[1] * first_sine) * inverse_length[0]


@inlined
def _rub(
    n: int, friction: float, rate: Pointer, inverse_length: Pointer, slip: Pointer, force: Pointer
) -> float:
    """Write the `force` across each link's end that friction amounts to. Returns Σ slip²."""
    for start in range(0, n - 1, _LANES):
        i = min(start, n - 1 - _LANES)
        put(slip, i, _read(rate, i + 1) - _read(rate, i))
    slip[-1] = slip[n - 1] = force[-1] = force[n] = 0.0
    squares, whole = 0.0, n - n % _LANES
    for i in range(0, whole, _LANES):
        squares += _read(slip, i) * _read(slip, i)
    put(force, 0, squares)
    total = 0.0
    for i in range(_LANES):
        total += force[i]
    for i in range(whole, n):
        total += slip[i] * slip[i]
    for start in range(0, n, _LANES):
        i = min(start, n - _LANES)
        put(force, i, friction * (_read(slip, i) - _read(slip, i - 1)) * _read(inverse_length, i))
    return total


@inlined
def _solve(
    rows: int, w: Pointer, shear: Pointer, stretch: Pointer, along: Pointer, spare: Pointer
) -> None:
    """Replace `along` with the tensions. Each segment has `rows` links."""
    ends, table = spare, after(spare, 4 * _LANES)  # four vectors, and then three for each row

    # A link turns `give` into (w·give + shear²)/(give + w), so a segment turns it into
    # (a·give + b)/(c·give + d). All the terms are positive, and so nothing cancels.
    a, b, c, d = 1.0, 0.0, 0.0, 1.0
    for first in range(0, rows, _RESCALED_EVERY):
        for row in range(first, min(first + _RESCALED_EVERY, rows)):
            own, bend = _read(w, row * _LANES), _spaced(shear, row, rows)
            bend *= bend
            put(table, 3 * _LANES * row, bend)
            a, b, c, d = own * a + bend * c, own * b + bend * d, a + own * c, b + own * d
        scale = 1.0 / (c + d)
        a, b, c, d = a * scale, b * scale, c * scale, d * scale
    _put_four(ends, a, b, c, d)
    handed = 0.0  # from one segment to the next: here, the give above each
    for k in range(_LANES):
        end = after(ends, k)
        above = end[0] * handed + end[_LANES]
        end[0], handed = handed, above / (end[2 * _LANES] * handed + end[3 * _LANES])

    # Eliminate downwards, as in `chain.py`. What the segment above adds to the right side is not
    # yet known, so call it x. That leaves Tᵢ = aloneᵢ + shareᵢ·x + couplingᵢ·Tᵢ₊₁, and for the
    # segment's first link T = first_alone + first_share·x + reach·(the next segment's first T).
    top, bottom = _read(ends, 0), 1.0  # `give` as a ratio, so that no link waits for a division
    carried, reach, first_alone, first_share = 0.0, 1.0, 0.0, 0.0
    for first in range(0, rows, _RESCALED_EVERY):
        for row in range(first, min(first + _RESCALED_EVERY, rows)):
            entry, own = after(table, 3 * _LANES * row), _read(w, row * _LANES)
            diagonal = top + own * bottom
            inverse = bottom / diagonal
            top, bottom = own * top + _read(entry, 0) * bottom, diagonal
            right_side = _spaced(along, row, rows) + carried
            alone, share = right_side * inverse, reach * inverse
            coupling = _spaced(stretch, row, rows) * inverse
            put(entry, 0, alone)
            put(entry, _LANES, share)
            put(entry, 2 * _LANES, coupling)
            first_alone += reach * alone
            first_share += reach * share
            carried = coupling * right_side
            reach *= coupling
        top, bottom = top / bottom, 1.0
    _put_four(ends, carried, reach, first_alone, first_share)
    handed = 0.0  # each segment's x
    for k in range(_LANES):
        ends[k], handed = handed, ends[k] + ends[_LANES + k] * handed
    handed = 0.0  # the tension below each segment
    for k in range(_LANES - 1, -1, -1):
        end = after(ends, k)
        known = end[2 * _LANES] + end[3 * _LANES] * end[0]
        end[_LANES], handed = handed, known + end[_LANES] * handed

    x, tension = _read(ends, 0), _read(ends, _LANES)
    for row in range(rows - 1, -1, -1):
        entry = after(table, 3 * _LANES * row)
        tension = _read(entry, 0) + _read(entry, _LANES) * x + _read(entry, 2 * _LANES) * tension
        put_spaced(along, row, rows, tension)


@inlined
def _put_four(out: Pointer, first: float, second: float, third: float, fourth: float) -> None:
    put(out, 0, first)
    put(out, _LANES, second)
    put(out, 2 * _LANES, third)
    put(out, 3 * _LANES, fourth)
