"""Scenes from the whole allowed range of every key. `benchmarks.campaign` tries many more."""

from pathlib import Path

import pytest
from hypothesis import given, settings

from app.shell.kernel_sets import compile_all
from scenes import library
from scenes.format.schema import build_scene
from sim.models.registry import MODELS
from tests.random_scenes import accepted_scenes
from tests.scene_checks import check_energy, check_frames


@pytest.fixture(scope="module", autouse=True)
def _warm():
    compile_all()


def scene_of(pendulum, **keys):
    return build_scene(Path("a.toml"), {"pendulum": [pendulum], **keys})


@pytest.mark.parametrize("name", MODELS)
def test_a_scene_runs_with_its_energy_accounted_for_or_is_refused_by_name(name):
    settings(max_examples=10)(given(accepted_scenes(name, most_masses=3000))(check_energy))()


@pytest.mark.parametrize("name", MODELS)
def test_a_frames_drawing_is_bounded_and_compiles_nothing(name):
    settings(max_examples=8)(given(accepted_scenes(name, most_masses=3000))(check_frames))()


@pytest.mark.parametrize("name", MODELS)
@pytest.mark.parametrize("copies", [1, 5, 300])
def test_default_keys_compile_nothing(name, copies):
    check_frames(scene_of({"model": name, "copies": copies}))


def test_the_bundled_scenes_compile_nothing():
    for scene in library.bundled():
        check_frames(scene)


def test_a_map_of_a_million_turns_has_few_labels():
    check_frames(scene_of({"model": "magnetic", "length": 1e-6, "plate": 0.6}, instruments=["map"]))


def test_many_pendulums_share_what_a_frame_may_draw():
    springs = {"model": "spring", "links": 3, "copies": 150, "nudge": 1, "angle": 90, "trail": 300}
    check_frames(build_scene(Path("a.toml"), {"pendulum": [springs] * 60}))
