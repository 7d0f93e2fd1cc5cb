"""The experiments of docs/classroom.md, done as it says, give the results that it prints."""

import pygame
import pytest

from tests.helpers import ROOT

PAGE = (ROOT / "docs/classroom.md").read_text("utf-8")


@pytest.mark.parametrize("angle", [5, 30, 90, 170])
def test_period_against_amplitude(teacher_in, angle):
    teacher = teacher_in("period")
    teacher.type("angle", str(angle))
    teacher.skip(10)
    periods = {name: each.value for name, each in teacher.lab.measure.periods().items()}
    assert periods["measured"] == pytest.approx(periods["exact"], rel=1e-7)
    assert f"| {angle}° | {periods['measured']:.4f} s |" in PAGE


def test_energy_on_the_moon(teacher_in):
    teacher = teacher_in("period", paused=True)
    teacher.type("angle", "90")
    assert f"{teacher.lab.cards['energy'].amounts()['energy']:.2f} J" in PAGE
    teacher.tap("moon")
    teacher.key(pygame.K_SPACE)
    teacher.skip(12)
    assert f"{teacher.lab.cards['measure'].periods()['measured'].value:.3f} s" in PAGE
    teacher.type("damping", "0.2")
    teacher.skip(60)
    books = teacher.lab.cards["energy"].amounts()
    assert f"{-books['edits']:.2f} J" in PAGE
    assert f"{books['dissipated']:.2f} J has been dissipated" in PAGE


@pytest.mark.parametrize("number", range(3))
def test_normal_modes(teacher_in, number):
    teacher = teacher_in("modes")
    teacher.type("mode_size", "2")
    teacher.tap(f"mode{number + 1}")
    teacher.skip(30)
    peak = float(teacher.lab.cards["plot"].plot().note.split()[1])
    listed = teacher.lab.cards["modes"].finder.modes_of(teacher.pendulum.model)[number].frequency
    assert peak == pytest.approx(listed, rel=1e-3)
    assert f"{listed:.3f} Hz" in PAGE


@pytest.mark.parametrize(("angle", "chaotic"), [(20, False), (45, False), (120, True)])
def test_order_to_chaos(teacher_in, angle, chaotic):
    teacher = teacher_in("order-to-chaos")
    teacher.type("angle", str(angle))
    teacher.key(pygame.K_c)
    teacher.wait(0.1)
    teacher.skip(60)
    assert ("No sign of chaos" not in teacher.lab.cards["chaos"].verdict()[-1]) == chaotic


@pytest.mark.parametrize("distance", ["1e-3", "1e-6", "1e-9"])
def test_prediction_horizon(teacher_in, distance):
    teacher = teacher_in("horizon")
    teacher.type("ghost", distance)
    teacher.tap("again")
    teacher.skip(20)
    probes = teacher.pendulum.probes
    assert f"| {distance} m | {probes.parted_after:.1f} s |" in PAGE
    assert f"first {probes.trusted_for:.0f} s" in PAGE
