import html
import re

import pygame
import pytest
from hypothesis import given
from hypothesis import strategies as st

from render.text import formulas, mathml
from sim.formula.syntax import parse

SHAPES = {
    "mfrac": "[{}|{}]",
    "msup": "{}^{}",
    "msub": "{}_{}",
    "msubsup": "{}_{}^{}",
    "mover": "{}{}",
    "msqrt": "√{}",
}


def read(xml):
    """MathML as one line: [above|below] is a fraction, and {…} a group."""
    stack = [[]]
    for closing, tag, empty, text in re.findall(r"<(/?)(\w+)[^>]*?(/?)>([^<]*)", xml):
        if closing:
            parts = stack.pop()
            whole = SHAPES[tag].format(*parts) if tag in SHAPES else "".join(parts)
            stack[-1].append(f"{{{whole}}}" if tag == "mrow" else whole)
        elif not empty:
            stack.append([html.unescape(text)] * bool(text))
    return "".join(stack[0])


def piece_of(text):
    return mathml.formula(parse(text))


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("m1*l^2*theta1'^2/2", "[1|2]m_1l^2θ˙_1^2"),
        ("1/2*k*((x_a))^2", "[1|2]kx_a^2"),
        ("g/l*sin(phi) + 2*pi/3", "[g|l]sinφ+[{2π}|3]"),
        ("sin(x)*l + sin(x)^2*cos(y) + cos(w*t)", "sin(x)l+sin^2xcosy+cos(wt)"),
        ("a - (b - c) + (d - e)", "a−(b−c)+d−e"),
        ("a - -b*(c*d) + a*-b", "a+bcd+a(−b)"),
        ("-x^2 + (-x)^2 + (x^2)^3", "−x^2+{(−x)}^2+{(x^2)}^3"),
        ("a/b/c + a/(b/c) + (a/b)^2", "[a|{bc}]+[a|[b|c]]+{([a|b])}^2"),
        ("x*2 + 2*(1/3) + 2*3", "x⋅2+2⋅[1|3]+2⋅3"),
        ("sqrt(x + 1)*abs(y) - log(z)", "√{x+1}|y|−lnz"),
        ("1.5e-08*twist' + Omega^(3/2)", "1.5×10^−8twist′+Ω^{3/2}"),
    ],
)
def test_a_formula_is_written_with_only_the_brackets_that_it_needs(typed, expected):
    assert read(piece_of(typed).xml) == expected


def ink(image):
    return int(pygame.surfarray.array_alpha(image).sum())


def test_a_long_formula_is_broken_and_loses_nothing():
    piece = piece_of("k*(" + " + ".join(f"a{i}*x^{i}" for i in range(12)) + ")^2")
    whole, broken = formulas.laid_out(piece, 100), formulas.laid_out(piece, 10)
    assert (whole.lines, broken.lines > 3, broken.width <= 10) == (1, True, True)
    assert ink(broken.drawn(30, (9, 9, 9))) == pytest.approx(ink(whole.drawn(30, (9, 9, 9))), 0.02)


FORMULAS = st.recursive(
    st.sampled_from(["x", "theta_1'", "_", "a__b", "2.5", "1e3", "½", "30°", "len'", "é", "x_1a"]),
    lambda inner: st.builds(
        str.format,
        st.sampled_from(
            ["{}+{}", "-({})*{}", "({})/({})", "({})^({})", "sqrt({})-abs({})", "max({},{})"]
        ),
        inner,
        inner,
    ),
    max_leaves=8,
)


@given(FORMULAS, st.sampled_from([3, 12]))
def test_any_formula_is_drawn_within_its_image(text, width):
    if formulas.can_be_set(piece := piece_of(text)):
        alpha = pygame.surfarray.array_alpha(formulas.laid_out(piece, width).drawn(40, (0, 0, 0)))
        assert alpha.max() > 128
        assert max(alpha[-1].max(), alpha[:, 0].max(), alpha[:, -1].max()) < 200


def test_what_would_take_too_long_is_not_typeset():
    assert not formulas.can_be_set(piece_of("x^(1+" * 24 + "x" + ")" * 24))


def test_nested_negative_products_are_each_turned_into_mathml_once():
    assert piece_of("a*(-b/c*" * 40 + "x" + ")" * 40).xml.count("<mfrac>") == 40
