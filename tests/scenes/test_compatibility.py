"""Frozen files. What each should give is worked out from its text."""

from math import pi

import pytest

from scenes import library
from scenes.scene import PlotChoice, View
from tests.helpers import ROOT

FOLDER = ROOT / "tests/scenes/version-1"


def test_every_key_keeps_its_meaning():
    from sim.runtime.simulation import Simulation

    scene = library.load(FOLDER / "every-key.toml")
    assert (scene.title["fr"], scene.group, scene.order) == ("Toutes les clés", {"en": "Tests"}, 5)
    assert (len(scene.instruments), scene.view) == (16, View((1, -1), 7))
    assert scene.plots == (
        PlotChoice("phase", "angle2", "rate2"),
        PlotChoice("spectrum", "", "kinetic"),
    )
    assert [entry.color for entry in scene.entries[:3]] == ["#102030", "dusk", "#ff6347"]
    assert (scene.entries[0].label, scene.entries[0].trail) == ({"en": "Chain"}, 7)
    first = scene.models[0]
    assert (first.gravity, first.damping, first.copies, first.masses.total) == (
        3.71,
        0.1,
        3,
        6,
    )

    tips = [(2, -1, 2 * pi, 0), (0, 2.5, 0, 0), (0, -1.5, 0, -2), (-2.25, 0, 0, 0), (3, 0, 0, 0)]
    tips.append((pi / 10, -pi / 5, pi / 5, pi / 10))
    stored = [0, 0, 25 * 0.5**2 / 2, 60 * 0.25**2 / 2, 2 * (2.5 * pi) ** 2]
    stored.append(-0.5 / abs(complex(abs(complex(pi / 10, -pi / 5) - 1j), 0.1)))
    stored[-1] -= 0.5 / abs(complex(abs(complex(pi / 10, -pi / 5) - 1), 0.1))
    for each, tip, energy in zip(Simulation(scene.models).pendulums, tips, stored, strict=True):
        assert each.motion(0)[-1] == pytest.approx(tip, abs=1e-12)
        assert each.model.energy(each.states[0]).elastic == pytest.approx(energy)


def test_a_file_from_notepad():
    scene = library.load(FOLDER / "notepad.toml")
    (model,) = scene.models
    assert (scene.title, scene.entries[0].color) == ({"en": "Balançoire"}, "#ff0000")
    assert model.motion(model.start())[:, 0] == pytest.approx([0, 1 / 3, 2 / 3, 1])


def test_a_saved_moment():
    import tomllib

    (model,) = (scene := library.load(FOLDER / "saved.toml")).models
    (written,) = tomllib.loads((FOLDER / "saved.toml").read_text("utf-8"))["pendulum"]
    assert model.start() * 180 / pi == pytest.approx(written["angle"] + written["angular_velocity"])
    assert model.number("drive.phase") == written["drive"]["phase"]
    assert (scene.instruments, len(scene.plots)) == (("drive", "energy"), 1)
