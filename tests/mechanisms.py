"""Scenes written as formulas, which the tests of the lab and of the map share."""

import tomllib

from sim.models.custom.model import Custom

CART = """
[[pendulum]]
model = "custom"
constants = { M = 2.0, m = 0.5, l = 1.0, k = 8.0 }
coordinates = { X = 0.0, "θ" = "2*pi/3" }
rates = { X = 0.5 }
potential = "k*X^2/2"
rods = [["cart", "bob"]]
point = [
    { name = "cart", at = ["X", 0], mass = "M" },
    { name = "bob", at = ["X + l*sin(θ)", "-l*cos(θ)"], mass = "m" },
]
"""
HOOP = """
[[pendulum]]
model = "custom"
constants = { R = 0.5, w = 6.0 }
coordinates = { a = 0.2 }
point = [{ at = ["R*sin(a)*cos(w*t)", "-R*cos(a)", "R*sin(a)*sin(w*t)"], mass = 0.2 }]
"""
ATWOOD = """
[[pendulum]]
model = "custom"
constants = { M = 3.0, m = 1.0 }
coordinates = { r = 1.0, theta = "pi/2" }
lagrangian = "(M + m)*r'^2/2 + m*r^2*theta'^2/2 - g*r*(M - m*cos(theta))"
point = [{ at = ["r*sin(theta)", "-r*cos(theta)"], mass = "m" }]
"""
DOUBLE = """
[[pendulum]]
model = "custom"
coordinates = { a = "120°", b = "120°" }
rods = [["pivot", "upper"], ["upper", "lower"]]
point = [
    { name = "upper", at = ["sin(a)", "-cos(a)"], mass = 1 },
    { name = "lower", at = ["sin(a) + sin(b)", "-cos(a) - cos(b)"], mass = 1 },
]
"""
FORCED = """
[[pendulum]]
model = "custom"
constants = { k = 9.0, c = 1.0, F = 2.0, w = 2.0 }
coordinates = { x = 0.3 }
potential = "k*x^2/2"
forces = { x = "F*cos(w*t) - c*x'" }
point = [{ at = ["x", 0], mass = 1 }]
"""


def model_of(text, **changes):
    table = tomllib.loads(text)["pendulum"][0]
    del table["model"]
    return Custom(**table).changed(**changes)
