import numpy as np
import pytest

from scenes import library
from sim.arrays import places
from tests.helpers import ROOT, path_of

CASES = sorted((ROOT / "tests/reference").glob("*.toml"))


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.stem)
def test_last_mass_follows_the_reference(case):
    expected = np.loadtxt(case.with_suffix(".csv"), delimiter=",", skiprows=1)
    (model,) = library.load(case).models
    _, states = path_of(model, expected[-1, 0], 0.5)
    assert np.abs(places(model.motion(states))[:, -1] - expected[:, 1:]).max() < 1e-6


@pytest.mark.parametrize(
    ("bundled", "case"),
    [("double", "double"), ("rainbow", "six-links"), ("double-spring",) * 2, ("two-bars",) * 2],
)
def test_bundled_scenes_are_their_reference_cases(bundled, case):
    expected = np.loadtxt(ROOT / f"tests/reference/{case}.csv", delimiter=",", skiprows=1)
    (model,) = library.find(bundled).models
    _, states = path_of(model, expected[-1, 0], 0.5)
    assert model.motion(states)[-1, -1, :2] == pytest.approx(expected[-1, 1:], abs=1e-6)
