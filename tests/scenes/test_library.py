import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from scenes import library
from scenes.format.document import SceneError
from scenes.format.schema import build_scene
from sim.core.parameter import FaultsError
from sim.models.registry import MODELS

CHAIN = '[[pendulum]]\nmodel = "chain"\n'


def test_the_bundled_scenes_start_with_double_and_each_has_one_sentence():
    scenes = library.bundled()
    assert scenes[0].name == "double"
    assert {scene.name for scene in scenes} >= {
        "triple", "simple", "rainbow", "rope", "three-masses", "rod-race", "spring", "resonance",
        "double-spring",
    }  # fmt: skip
    for scene in scenes:
        assert scene.title["en"] != scene.name
        assert scene.caption["en"].endswith((".", "?"))
        assert ". " not in scene.caption["en"]


def test_rainbow_is_fifty_copies_a_ten_thousandth_of_a_radian_apart():
    (model,) = library.find("rainbow").models
    assert model.copies_of(model.start(), np.arange(model.copies))[
        :, 0
    ] - np.pi / 4 == pytest.approx(1e-4 * np.arange(50))


def test_only_the_model_is_required(scene_file):
    scene = library.load(scene_file(CHAIN))
    (model,) = scene.models
    assert (scene.title, scene.view, model.gravity, model.links) == ({"en": "scene"}, None, 9.81, 1)
    assert model.motion(model.start())[1].tolist() == [0, -1, 0, 0]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (CHAIN + "mass = -1", ["pendulum 1, mass", "found -1", "from 1e-6 to 1000000 kg"]),
        (CHAIN + "length = [1, nan]", ["length", "found nan"]),
        (CHAIN + "length = true", ["length", "found true"]),
        (CHAIN + "lenght = 2", ["lenght", 'did you mean "length"']),
        (CHAIN + "links = 2001", ["links", "from 1 to 2000"]),
        (CHAIN + "links = 2.5", ["links", "whole number"]),
        (CHAIN + "length = [1, 1]\nangle = [1, 2, 3]", ["angle", "list of 3", "links 2"]),
        (CHAIN + "pivot = 3", ["pivot", "[x, y]"]),
        (CHAIN + "stiffness = 3", ["stiffness", "unknown key"]),
        (CHAIN + "gravity = 1", ["gravity", "above the first [[pendulum]]"]),
        (CHAIN + 'color = "#12"', ["color", "#rrggbb"]),
        (CHAIN + "friction = 1e6", ["friction", "at most"]),
        (CHAIN + "links = 2000\ncopies = 9000", ["copies", "at most"]),
        (CHAIN + '[[pendulum]]\nmodel = "chian"', ["pendulum 2, model", '"chain"?', '"rod"']),
        ("[[pendulum]]\nmass = 1", ["model", "missing"]),
        ('[[pendulum]]\nmodel = "rod"\npoints = "many"', ["points", '"uniform"']),
        ('[[pendulum]]\nmodel = "rod"\nangle = [1, 2]', ["angle", "one number"]),
        ('[[pendulum]]\nmodel = "spring"\nstretch = -1', ["stretch", "no length"]),
        ("format = 2\n" + CHAIN, ["format", "newer"]),
        ("gravity = -1\n" + CHAIN, ["gravity", "from 0"]),
        ("title = 5\n" + CHAIN, ["title", "quotes"]),
        ('instruments = ["x"]\n' + CHAIN, ["instruments", '"clock"']),
        ("[view]\nheight = 0\n" + CHAIN, ["view, height"]),
        ("", ["pendulum", "none found"]),
        ("title = ", ["not valid TOML"]),
        ("a = " + "[" * 5000, ["nested too deeply"]),
    ],
    ids=lambda value: value[0] if isinstance(value, list) else "",
)
def test_a_fault_names_the_file_the_key_and_the_fix(scene_file, text, expected):
    path = scene_file(text)
    with pytest.raises(SceneError) as error:
        library.load(path)
    for part in [str(path), *expected]:
        assert part in str(error.value)


def test_every_fault_is_reported_at_once(scene_file):
    with pytest.raises(SceneError) as error:
        library.load(scene_file("gravity = -1\n" + CHAIN + "mass = 0\ntrail = -1\nangel = 3"))
    assert len(str(error.value).splitlines()) == 4


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_files_saved_by_notepad_load(tmp_path, encoding):
    path = tmp_path / "é é.toml"
    path.write_text('title = "Été"\n' + CHAIN, encoding=encoding, newline="\r\n")
    assert library.load(path).title == {"en": "Été"}


def test_a_folder_is_sorted_by_order_and_then_by_name(scene_file, tmp_path):
    for name, order in (("a", ""), ("b", ""), ("c", "order = 1\n")):
        scene_file(order + CHAIN, f"{name}.toml")
    assert [scene.name for scene in library.load_folder(tmp_path)[0]] == ["c", "a", "b"]


ANYTHING = st.recursive(
    st.floats() | st.integers() | st.booleans() | st.text(max_size=5) | st.integers(1, 3),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=2), inner),
    max_leaves=4,
)


@pytest.mark.parametrize("name", MODELS)
@given(data=st.data())
def test_any_values_load_with_a_finite_start_or_are_refused(name, data):
    keys = [parameter.key for parameter in MODELS[name].parameters]
    keys += ["pivot", "copies", "color", "label", "trail", "self"]
    table = data.draw(st.dictionaries(st.sampled_from(keys), ANYTHING, max_size=2))
    try:
        scene = build_scene(library.BUNDLED / "x.toml", {"pendulum": [{"model": name, **table}]})
    except FaultsError as error:
        refused = error.faults
    else:
        refused = ()
        assert np.isfinite(scene.models[0].start()).all()
    assert all(fault.key.startswith("pendulum 1, ") for fault in refused)
