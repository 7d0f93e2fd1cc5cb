import random
from pathlib import Path

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from scenes import library
from scenes.format.document import SceneError, document_of
from scenes.format.schema import build_scene
from scenes.format.writing import text_of
from sim.core import keys
from sim.core.parameter import FaultsError, Shape
from sim.integrate.step_control import TooFastError
from sim.models.registry import MODELS
from sim.runtime.simulation import Simulation
from tests.random_formulas import mechanism

SAMPLES = [path.read_text("utf-8") for path in library.files_in(library.BUNDLED)]
SCRAPS = st.sampled_from(
    [*"[]{}=,.\"'#\n-\\\0é", '"""', "nan", "1e999", "[view]", "[[plot]]", "a.b"]
)


def loaded(data):
    return library.scene_of(document_of(Path("a.toml"), data))


@st.composite
def damaged(draw):
    text = draw(st.sampled_from(SAMPLES))
    for _ in range(draw(st.integers(1, 4))):
        at = draw(st.integers(0, len(text)))
        text = text[:at] + draw(SCRAPS | st.text(max_size=3)) + text[at + draw(st.integers(0, 9)) :]
    return text.encode()


@settings(max_examples=600)
@given(damaged() | st.binary(max_size=40))
def test_any_file_loads_or_is_refused_with_its_name_and_a_line(data):
    try:
        lines = ["a.toml: line "] * len(loaded(data).entries)
    except SceneError as error:
        lines = str(error).split("\n")
    assert lines
    assert all(line.startswith("a.toml: line ") for line in lines)


def allowed_values(parameter, links):
    low, high = parameter.low, parameter.high
    number = st.sampled_from([low, high]) | st.floats(*(parameter.usual or (low, high)))
    point = st.lists(number, min_size=2, max_size=2)
    single = number | st.sampled_from(parameter.words) if parameter.words else number
    return {
        Shape.NUMBER: single,
        Shape.COUNT: st.just(links) if parameter.key == "links" else st.integers(1, 3),
        Shape.PER_LINK: single | st.lists(single, min_size=links, max_size=links),
        Shape.POINT: point,
        Shape.POINTS: st.lists(point, min_size=1, max_size=3),
        Shape.SWITCH: st.booleans(),
        Shape.WORD: st.sampled_from(parameter.words or [None]),
    }[parameter.shape]


@st.composite
def scenes(draw, name):
    parameters = (*(() if name == "custom" else MODELS[name].parameters), *keys.COMMON)
    links = draw(st.integers(1, 6)) if parameters[0].key == "links" else 1
    values = {parameter.key: allowed_values(parameter, links) for parameter in parameters}
    table = {"model": name, "label": draw(st.text(max_size=5))}
    if name == "custom":
        table |= mechanism(random.Random(draw(st.integers(0, 2**32))))
    table |= draw(st.fixed_dictionaries({}, optional=values))
    if any(key.startswith("drive.") for key in table):
        table = {"drive.amplitude": [0, 0.1], "drive.frequency": 2} | table
    document = {
        "title": {"en": draw(st.text(max_size=9)), "fr": "é"},
        "gravity": draw(allowed_values(keys.GRAVITY, 1)),
        "view": {"height": draw(st.floats(0.1, 9))},
        "plot": [{"kind": "phase", "x": "y1"}],
        "pendulum": [table],
    }
    try:
        return build_scene(Path("a.toml"), document)
    except FaultsError:
        return assume(False)


@pytest.mark.parametrize("name", MODELS)
@given(data=st.data())
def test_any_accepted_scene_steps_without_nan(name, data):
    (model,) = data.draw(scenes(name)).models
    simulation = Simulation([model])
    for _ in range(10):  # slices, since one tick of an extreme scene can take minutes
        try:
            simulation.work(3)
        except TooFastError as error:
            assume(not error.cause)
            raise
    states = simulation.pendulums[0].states
    assert np.isfinite(model.motion(states)).all()
    assert np.isfinite(model.energy(states).total).all()
    assert np.isfinite(list(vars(model.envelope(states)).values())).all()


@pytest.mark.parametrize("name", MODELS)
@given(data=st.data())
def test_saving_and_loading_round_trips(name, data):
    scene = data.draw(scenes(name))
    again = loaded(text_of(scene).encode())
    assert (again.title, again.view, again.plots) == (scene.title, scene.view, scene.plots)
    assert again.entries[0].label == scene.entries[0].label
    one, other = scene.models[0], again.models[0]
    assert other.start().tolist() == one.start().tolist()
    assert other.equations.constants.tolist() == one.equations.constants.tolist()
    assert [other.values[p.key] for p in keys.COMMON] == [one.values[p.key] for p in keys.COMMON]
