"""Whatever is saved opens again."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scenes import library
from scenes.format.document import LARGEST_FILE, SceneError, document_of
from scenes.format.schema import build_scene
from scenes.format.vocabulary import MOST_PENDULUMS
from scenes.format.writing import text_of
from scenes.saving import file_of, starting_at
from scenes.scene import PlotChoice, View
from sim.core.keys import MOST_LINKS
from sim.core.parameter import FaultsError, Shape
from sim.models.registry import MODELS
from tests.random_scenes import accepted_scenes

WORDS = st.text(max_size=30) | st.text("\\\"'#[]=tnbfheau\n\x7f\u2028−６“", max_size=12)


def reopened(scene):
    return library.scene_of(document_of(Path("a.toml"), file_of(scene)))


def physics_of(model):
    shapes = {parameter.key: parameter.shape for parameter in model.parameters}
    return {
        key: model.per_link(key).tolist() if shapes.get(key) is Shape.PER_LINK else value
        for key, value in model.values.items()
        if key != "links"
    }


@settings(max_examples=100)
@given(accepted_scenes(most_masses=2000), WORDS, st.tuples(st.floats(), st.floats(), st.floats(0)))
def test_any_scene_opens_again_with_any_words_and_any_view(scene, words, view):
    title = build_scene(scene.path, {"title": words, "pendulum": {"model": "rod"}}).title
    scene = replace(scene, title=title, view=View(view[:2], view[2] or None))
    again = reopened(scene)
    assert (again.title, again.instruments, again.plots) == (title, scene.instruments, scene.plots)
    assert list(map(physics_of, again.models)) == list(map(physics_of, scene.models))


@settings(max_examples=100)
@given(accepted_scenes(most_masses=2000))
def test_any_first_moment_can_be_saved(scene):
    again = reopened(scene.with_models([starting_at(m, m.start()) for m in scene.models]))
    for one, other in zip(scene.models, again.models, strict=True):
        places = one.motion(one.start())[:, :2]
        error = 1e-8 * (1 + np.abs(places).max())
        assert np.abs(other.motion(other.start())[:, :2] - places).max() <= error


def test_the_largest_scene_fits_a_file():
    chance, values = np.random.default_rng(0), {}
    for parameter in MODELS["spring"].parameters:
        if parameter.shape is Shape.PER_LINK:
            sign = -1 if parameter.low < 0 and parameter.key != "stretch" else 1
            values[parameter.key] = (sign * chance.uniform(1e-4, 2e-4, MOST_LINKS)).tolist()
    scene = build_scene(Path("a.toml"), {"pendulum": {"model": "spring", **values}})
    assert len(text_of(scene)) * MOST_PENDULUMS < LARGEST_FILE
    again = reopened(replace(scene, entries=scene.entries * 16))
    assert [physics_of(model) for model in again.models] == [physics_of(scene.models[0])] * 16


def test_what_is_only_shown_gives_way():
    scene = replace(
        library.find("triple"),
        title={"en": "x" * 900},
        view=View((3e7, 1.0), 2e8),
        instruments=("map", "clock", "distance"),
        plots=(PlotChoice("time", "", "angle7"), PlotChoice("time", "", "angle3")),
    )
    again = reopened(scene)
    assert (again.view, again.instruments) == (View((1e6, 1), 1e6), ("clock",))
    assert (again.title, again.plots) == ({"en": "x" * 800}, scene.plots[1:])


def test_whole_turns_are_dropped_but_a_spin_is_never_changed():
    model = MODELS["chain"]()
    assert starting_at(model, np.radians([3.6e6 + 20, 0])).per_link("angle") == pytest.approx([20])
    with pytest.raises(FaultsError, match="angular_velocity"):
        starting_at(model, np.radians([0, 2e6]))


def test_a_file_that_would_not_open_is_never_offered():
    scene = library.find("double")
    with pytest.raises(SceneError, match="at most 100"):
        file_of(replace(scene, entries=scene.entries * 101))


def test_every_bundled_game_can_be_saved_with_its_levels():
    for scene in (scene for scene in library.bundled() if scene.challenges):
        levels = (
            [physics_of(each.entry.model) for each in s.challenges]
            for s in (scene, reopened(scene))
        )
        assert next(levels) == next(levels)
