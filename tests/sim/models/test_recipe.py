"""The manual's recipe for a new model works when it is followed."""

import importlib.util
import math
import re

import numpy as np
import pygame
import pytest

from sim.analysis.modes import normal_modes
from sim.models.registry import MODELS
from sim.runtime.simulation import Simulation
from tests.helpers import ROOT


@pytest.fixture(scope="module")
def bead(tmp_path_factory):
    path, page = tmp_path_factory.mktemp("recipe") / "bead.py", ROOT / "docs/new-model.md"
    path.write_text(re.search(r"```python\n(.*?)```", page.read_text("utf-8"), re.S)[1], "utf-8")
    module = importlib.util.module_from_spec(
        spec := importlib.util.spec_from_file_location("bead", path)
    )
    spec.loader.exec_module(module)
    with pytest.MonkeyPatch.context() as patch:
        patch.setitem(MODELS, "bead", module.Bead)
        patch.setattr("sim.native.jit.cached", lambda compiled: compiled)  # it is not in the source
        yield module.Bead


def test_it_swings_like_a_pendulum_and_its_copies_differ(bead):
    assert normal_modes(bead(length=2))[0].frequency == pytest.approx(
        math.sqrt(9.81 / 2) / math.tau
    )
    simulation = Simulation([bead(x=0.8, copies=300, nudge=0.01)])
    simulation.advance(900)
    assert simulation.pendulums[0].energy_error().max() < 1e-5
    assert np.ptp(simulation.pendulums[0].every_state(0)[:, 0]) > 0.01


def test_it_is_held_measured_and_posed(bead, scene_file, teacher_in):
    teacher = teacher_in(scene_file('[[pendulum]]\nmodel = "bead"\nx = 0.8'))
    for card in teacher.lab.cards:
        teacher.lab.arrangement.toggle(card)
    teacher.lab.overlays.shown |= {"velocities", "forces"}
    teacher.wait(0.5)
    teacher.look()
    teacher.press(teacher.pixel(teacher.motion()))
    teacher.drag([(0.4, -0.92)] * 40)
    assert teacher.motion()[:2] == pytest.approx([0.4, -0.92], abs=0.02)
    teacher.lift()
    assert teacher.pendulum.energy_error().max() < 1e-7

    teacher.key(pygame.K_SPACE)
    teacher.look()
    teacher.press(teacher.pixel(teacher.motion()))
    teacher.drag([(-0.6, -0.82)])
    assert teacher.motion() == pytest.approx([-0.6, -0.82, 0, 0], abs=1e-4)
