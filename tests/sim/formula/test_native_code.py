"""The graph and its machine code, against Python's own arithmetic on the same text."""

import ctypes
import math
import random

import numpy as np
import pytest

from sim.core.equations import BLOCK, LANES
from sim.formula.graph import evaluated
from sim.formula.native_code import Routine
from sim.formula.scope import Scope, Uses
from tests.random_formulas import formula


def in_python(text, x, y):
    names = {**vars(math), "x": x, "y": y, "k": 1.3}
    try:
        value = eval(text.replace("^", "**"), names)
    except (ArithmeticError, ValueError, TypeError):
        return math.nan
    return value if isinstance(value, float) and abs(value) < 1e4 else math.nan


def compiled(text, states, lanes):
    """The value and its slope along x, for each column of `states`."""
    scope = Scope()
    x, y, k = scope.coordinate(), scope.coordinate(), scope.graph.symbol()
    scope.names |= {"x": x, "y": y, "k": k}
    node, slots = scope.read("key", text, Uses.RATES), {}
    outputs = {(2, 0): node, (2, 1): scope.graph.partials([node], x)[0]}
    routine = Routine(3, slots, {x: (1, 0), y: (1, 1)}, outputs)
    slots |= {each: (0, index) for index, each in enumerate(routine.fixed)}
    values = evaluated(routine.fixed, {k: 1.3})
    constants = np.array([values[each] for each in routine.fixed], float)
    function = ctypes.CFUNCTYPE(None, *[ctypes.c_void_p] * 3)(routine.address_for(lanes))

    def run(state):
        out = np.zeros_like(state)
        function(constants.ctypes.data, state.ctypes.data, out.ctypes.data)
        return out

    return run(states) if lanes else np.array([run(each.copy()) for each in states.T]).T


@pytest.mark.parametrize("lanes", [None, BLOCK], ids=["one", "lanes"])
def test_random_formulas_and_their_slopes(lanes):
    chance, compared = random.Random(2), 0
    states = np.random.default_rng(0).uniform(-1.5, 1.5, (2, LANES))
    for _ in range(120):
        text = formula(chance, ["x", "x", "y", "k"])
        found = compiled(text, states, lanes)
        for (x, y), (value, slope) in zip(states.T.tolist(), found.T, strict=True):
            far, before, here, after, beyond = (
                in_python(text, x + step * 1e-6, y) for step in range(-2, 3)
            )
            expected = (after - before) / 2e-6
            if abs((beyond - far) / 4e-6 - expected) < 1e-6:  # smooth here
                error = 1e-7 if "asin" in text or "acos" in text else 1e-11  # steep at ±1
                assert value == pytest.approx(here, rel=1e-9, abs=error), text
                if math.isfinite(slope):  # not so for sqrt(x - x), say
                    assert slope == pytest.approx(expected, rel=1e-5, abs=1e-5), text
                    compared += 1
    assert compared > 2000


@pytest.mark.parametrize("lanes", [None, BLOCK], ids=["one", "lanes"])
def test_a_contact_has_no_force_and_no_nan_while_it_is_open(lanes):
    states = np.zeros((2, LANES))
    states[0, :2] = -1, 4
    values, slopes = compiled("max(0, x)^2.5 + max(0, sqrt(x^2 + y^2) - 9)^2", states, lanes)
    assert (values[:3].tolist(), slopes[:3].tolist()) == ([0, 32, 0], [0, 20, 0])
