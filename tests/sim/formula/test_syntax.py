import math
import random

import pytest

from sim.core.parameter import FaultsError
from sim.formula.graph import evaluated
from sim.formula.scope import Scope, Uses
from sim.formula.syntax import DEEPEST_NESTING, LONGEST_FORMULA
from tests.random_formulas import formula

VALUES = {"x": 0.7, "θ": -0.4, "theta1": 0.2, "m": 2.0, "M": 5.0, "l": 3.0, "μ": 0.1}


def value_of(text):
    """x, θ and theta1 are coordinates, each with the rate 10."""
    scope = Scope()
    given = {scope.gravity: 9.81, scope.time: 4.0}
    for name, value in VALUES.items():
        node = scope.coordinate() if name in ("x", "θ", "theta1") else scope.graph.symbol()
        scope.define(name, name, node)
        given[node] = value
    given |= dict.fromkeys(scope.rates.values(), 10.0)
    node = scope.read("key", text, Uses.RATES)
    return evaluated([node], given)[node]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("-x^2", -0.49),
        ("-x**2", -0.49),
        ("2^3^2", 512),
        ("2^-1*4", 2),
        ("1 - 2 - 3", -4),
        ("8/4/2", 1),
        ("M - m", 3),
        ("x'^2/2", 50),
        ("g*t + pi", 39.24 + math.pi),
        ("max(1, 3, 2) + min(x, θ)", 2.6),
        ("1e-3 + .5 + 2.", 2.501),
        ("½·m·l²·θ′² − m×g÷2", 900 - 9.81),
        ("x⁻¹ + 180° + π", 1 / 0.7 + math.tau),
        ("ẋ + θ̇ + x’", 30),
        ("µ + theta₁", 0.3),
        ("\u00a0１＋２\n+ 3\u200b", 6),
    ],
)
def test_a_formula_means_what_it_does_on_paper(text, expected):
    assert value_of(text) == pytest.approx(expected, rel=1e-14)


@pytest.mark.parametrize(
    ("text", "at", "advice"),
    [
        ("1 + 2x", 5, "write 2*x"),
        ("x'x", 2, "write x'*x"),
        ("(1 + x)(2)", 7, "an operator is missing"),
        ("m*sin theta", 2, "write sin(theta)"),
        ("m*(1 + sin(x)", 2, 'never closed; add ")"'),
        ("sin(x))", 6, "closes nothing"),
        ("m*thetta1", 2, 'did you mean "theta1"'),
        ("cos(theta)", 4, 'did you mean "θ"'),
        ("L", 0, 'did you mean "l"'),
        ("mgl", 0, "did you mean m*g*l"),
        ("lsinθ", 0, "did you mean l*sin(θ)"),
        ("x_dot", 0, "write x'"),
        ("k*x", 0, "add it to constants"),
        ("l(1 + x)", 0, "write l*("),
        ("x(t)", 0, "without (t)"),
        ("ln(x)", 0, "write log"),
        ("arcsin(x)", 0, "write asin"),
        ("sin^2(x)", 3, "sin(x)^2"),
        ("e^x", 0, "exp(x)"),
        ("0,5*x", 1, "0.5"),
        ("sqrt(0,5)", 0, "a point for decimals"),
        ("L = x", 2, "right-hand side"),
        ("x''", 2, "acceleration"),
        ("m'", 0, "has no rate"),
        ("(l*x)'", 5, "definitions"),
        ("x +", 3, 'missing after "+"'),
        ("[x]", 0, "round brackets"),
        (r"\frac{1}{2}", 0, "LaTeX"),
        ("1e999", 0, "too large"),
        (" ", 0, "empty"),
        ("__import__('os')", 0, "not a function"),
        ("x.real", 1, "no meaning"),
        ("(" * 5000 + "x", DEEPEST_NESTING + 1, "nested too deeply"),
        ("-" * 5000 + "x", DEEPEST_NESTING + 1, "nested too deeply"),
        ("x^" * 5000 + "x", 2 * DEEPEST_NESTING + 2, "nested too deeply"),
        ("x+" * LONGEST_FORMULA, LONGEST_FORMULA, "use at most"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_mistake_is_pointed_at_with_its_fix(text, at, advice):
    with pytest.raises(FaultsError) as caught:
        value_of(text)
    [fault] = caught.value.faults
    assert (fault.at, advice in fault.message) == (at, True), fault.message


def test_the_longest_and_deepest_formulas_work():
    assert value_of("+".join("x" * (LONGEST_FORMULA // 2))) == pytest.approx(7000)
    assert value_of("abs(" * DEEPEST_NESTING + "θ" + ")" * DEEPEST_NESTING) == 0.4


def test_any_text_is_a_formula_or_is_refused_at_one_of_its_characters():
    chance, outcomes = random.Random(1), set()
    odd = [*"()()+-*/^,.'e²⁻½°θẋ̇ ٣①Ⅷ௰\x00\ud800𝑥ﷺ", "sin", "max", "1e", "**"]
    for _ in range(5000):
        letters = list(formula(chance, ["x", "θ'", "m"], 2))
        for _ in range(chance.randint(0, 3)):
            at = chance.randrange(len(letters) + 1)
            any_letter = chr(chance.randrange(chance.choice([0x80, 0x3000, 0x20000])))
            letters[at : at + chance.randint(0, 2)] = chance.choice([*odd, *[any_letter] * 20])
        text, faults = "".join(letters), ()
        try:
            value_of(text)
        except FaultsError as error:
            faults = error.faults
        assert all(0 <= fault.at <= len(text) for fault in faults)
        outcomes.add(bool(faults))
    assert outcomes == {True, False}
