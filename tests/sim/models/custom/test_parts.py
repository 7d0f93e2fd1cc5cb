"""The drawing keys, and the skeleton that they describe."""

import tomllib
from pathlib import Path

import numpy as np
import pytest

from scenes import library
from scenes.format.document import SceneError
from scenes.format.schema import build_scene
from scenes.saving import file_of
from sim.core import skeleton
from sim.models.custom.model import Custom

CART = """[[pendulum]]
model = "custom"
constants = { l = 1.0 }
coordinates = { x = 0, a = 1 }
{keys}
[[pendulum.point]]
name = "cart"
at = ["x", 0]
mass = 2
[[pendulum.point]]
name = "bob"
at = ["x + l*sin(a)", "-l*cos(a)"]
mass = 1
{last}
"""


@pytest.fixture
def load(scene_file):
    def loaded(keys="", last=""):
        return library.load(scene_file(CART.replace("{keys}", keys).replace("{last}", last)))

    return loaded


def parts_of(model):
    return {type(part).__name__: part.joints.tolist() for part in model.skeleton.parts}


def test_without_drawing_keys_the_parts_are_guessed_and_empty_lists_stop_that(load):
    assert parts_of(load().models[0]) == {"Carts": [1], "Rods": [[1, 2]], "Pins": [1]}
    assert parts_of(load("rods = []\ncarts = []").models[0]) == {}
    point = {"at": ["r*sin(a)", "-r*cos(a)"], "mass": 1}
    swinging = Custom(coordinates={"r": 1, "a": 1}, point=[point])
    assert parts_of(swinging) == {"Brackets": [0], "Cords": [[0, 1]]}
    bare = Custom(coordinates={"a": 1, "b": 0}, lagrangian="a'^2 + b'^2 + cos(a) + cos(b)")
    assert parts_of(bare) == {"Brackets": [0], "Rods": [[0, 1], [1, 2]]}
    assert bare.skeleton.bob_masses.all()


def test_a_fixed_point_gets_a_bracket_only_if_something_that_moves_hangs_from_it(load):
    points = '[[pendulum.point]]\nname = "wall"\nat = [-2, 0]\n'
    points += '[[pendulum.point]]\nname = "foot"\nat = [-2, -1]'
    (model,) = load('springs = ["cart", "wall", "1.5*l"]\nbars = ["wall", "foot"]', points).models
    parts = parts_of(model)
    assert (parts["Brackets"], parts["Springs"], parts["Frame"]) == ([3], [[3, 1]], [[3, 4]])
    assert model.skeleton.fixed == (3, 4)
    longer = model.changed(constants={"l": 2})
    assert longer.skeleton.all(skeleton.Springs)[0].rest_lengths.tolist() == [3]


def test_a_cart_far_down_its_rail_is_no_larger_and_a_rail_may_slope(load):
    (model,) = load().models
    assert model.changed(coordinates={"x": 500}).skeleton.reach == pytest.approx(1)
    point = {"name": "c", "at": ["-4*u", "3*u"], "mass": 1}
    sloping = Custom(coordinates={"u": 0}, point=[point], carts=["c"])
    assert sloping.skeleton.all(skeleton.Carts)[0].ways[0] == pytest.approx([0.8, -0.6])


def test_a_string_passes_over_both_pulleys_and_turns_them_by_its_travel():
    (model,) = library.find("atwood").models
    (cords,), (pulleys,) = (model.skeleton.all(k) for k in (skeleton.Cords, skeleton.Pulleys))
    assert cords.joints.tolist() == [[1, 3], [1, 2], [2, 4]]
    assert cords.offsets.tolist() == [[-0.045, 0], [0.045, 0.045], [0.045, 0]]
    # The weight on the left sinks by a metre, and both turn counter-clockwise.
    assert np.array([1, 0, -1]) @ pulleys.turning == pytest.approx([1 / 0.045] * 2)


def test_a_curve_follows_its_parameter_the_coordinates_and_the_pivot(load):
    curve = '[[pendulum.curve]]\nparameter = "u"\nat = ["x + u", "sqrt(u)"]\nfrom = -1\nto = "a"'
    (model,) = load("pivot = [10, 20]", curve).models
    (points,) = model.figure(np.array([[3.0, 4, 0, 0]])).curves
    assert points[-1].tolist() == [17, 22]
    assert np.isnan(points[0]).all()
    assert "NaN" not in model.why_stuck(model.start())  # a gap in a curve is no fault in the motion


@pytest.mark.parametrize(
    ("keys", "last", "expected"),
    [
        ('carts = ["crat"]', "", ["line 5", "carts", 'did you mean "cart"']),
        ('carts = ["bob"]', "", ["carts", "point 2 leaves a straight line"]),
        ('carts = ["pivot"]', "", ["carts", "stays still"]),
        ("carts = 3", "", ["carts", '["cart"]']),
        (f"pulleys = {['bob'] * 21}", "", ["pulleys", "up to 20"]),
        ('carts = "cart"\npulleys = "cart"', "", ["pulleys", "is a cart"]),
        ('plates = [["bob"]]', "", ["plates", "2 to 12 names"]),
        ('plates = [["bob", "cart", "bob"]]', "", ["plates", "joined to itself"]),
        ('rods = [["cart", "bob", 1]]', "", ["rods", "pairs of names"]),
        ('strings = [["cart", "bob", "-l"]]', "", ["strings", "length comes to -1"]),
        ('springs = [["cart", "bob", "x"]]', "", ["springs", "use only constants"]),
        ("", 'radius = "-l"', ["line 14", "point 2, radius", "comes to -1"]),
        ("", "radius = l/2", ["radius", "double quotes"]),
        ("", "[[pendulum.curve]]\nto = 1", ["curve 1, at", "missing"]),
        ("", '[[pendulum.curve]]\nat = ["s", "x\'"]', ["line 15", "x' cannot be used"]),
        ("", '[[pendulum.curve]]\nat = ["s", 0, 0]', ["curve 1, at", "no point has"]),
        ("", '[[pendulum.curve]]\nat = [0, 0]\nparameter = "a"', ["parameter", "taken"]),
        ("", '[[pendulum.curve]]\nat = ["log(-1 - s)", 0]', ["curve 1, at", "no finite place"]),
        ("", "[[pendulum.curve]]\nat = [0, 0]\n" * 21, ["curve", "up to 20"]),
        (
            "",
            f'[[pendulum.curve]]\nat = ["{"+".join(f"sin({n}*s)" for n in range(400))}", 0]',
            ["curve", "1,000 operations"],
        ),
    ],
    ids=lambda value: value[-1] if isinstance(value, list) else "",
)
def test_a_fault_names_its_key_and_a_fix(load, keys, last, expected):
    with pytest.raises(SceneError) as error:
        load(keys, last)
    for part in expected:
        assert part in str(error.value)


def test_every_drawing_key_survives_saving(load):
    keys = """rods = []
    carts = []
    pulleys = "cart"
    strings = [["cart", "bob", "2*l"], ["pivot", "cart"]]
    springs = [["pivot", "bob", 0.5]]
    plates = [["pivot", "cart", "bob"], ["cart", "bob"]]"""
    scene = load(keys, 'radius = 0.1\n[[pendulum.curve]]\nat = ["s", "t"]\nfrom = 1\nto = "2*l"')
    (reopened,) = build_scene(Path("a.toml"), tomllib.loads(file_of(scene).decode())).models
    assert reopened.values == scene.models[0].values
    assert parts_of(reopened) == parts_of(scene.models[0])
